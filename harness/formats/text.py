"""Turning a file's bytes into lines of text: unpacking, decoding, and splitting."""

import codecs
import io
import re
import zlib
from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import IO, AnyStr, NamedTuple

from harness.records.errors import InputError

PIECE = 1 << 20
LONGEST_LINE = 1 << 20
LARGEST_DOCUMENT = 1 << 28
"""The limit for formats that are read whole. Files with a puzzle on each line have none."""
LARGEST_UNPACKED = 1 << 33
HIGHEST_COMPRESSION = 600
"""Real puzzles compress about 3 to 1, and one repeated puzzle 300 to 1. More is only padding."""


class Packing(NamedTuple):
    name: str
    module: str
    magic: bytes
    """A pattern for the first bytes of such a file."""
    always_allowed: int = 64 * PIECE
    """How much may be unpacked at any ratio. All but gzip can shrink a real table 1,000-fold."""


PACKINGS = (
    Packing("gzip", "gzip", rb"\x1f\x8b", 8 * PIECE),
    Packing("xz", "lzma", rb"\xfd7zXZ\x00"),
    Packing("lzma", "lzma", rb"\x5d\x00\x00"),
    Packing("bzip2", "bz2", rb"BZh[1-9](1AY&SY|\x17rE8P\x90)"),
)
LONGEST_MAGIC = 10

Chunk = tuple[int, list[str]]
"""Some lines, and the number of the first."""

TO_ASCII = (
    {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}  # full-width forms
    | dict.fromkeys(map(ord, "\u00a0\u2007\u2009\u202f\u3000"), " ")
    | dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060"))
    | dict.fromkeys(map(ord, "\u00b7\u2022\u2219\u25a1\u30fb"), ".")
    | dict.fromkeys(map(ord, "\u2013\u2212"), "-")
    | dict.fromkeys(map(ord, "\u2018\u2019"), "'")
    | dict.fromkeys(map(ord, "\u201c\u201d"), '"')
    | {0x2026: "..."}  # what a word processor makes of three blanks
)
TO_ASCII_IN_JSON = {code: new for code, new in TO_ASCII.items() if new not in ('"', ord('"'))}
"""Curly quotes inside a JSON string must not end it."""


class _PeekedStream:
    """A stream with its first bytes, which were read already, put back in front."""

    def __init__(self, head: bytes, rest: IO[bytes]) -> None:
        self._head, self._rest, self.consumed = head, rest, 0

    def read(self, size: int = -1) -> bytes:
        data, self._head = self._head[:size], self._head[size:]
        data = data or self._rest.read(size)
        self.consumed += len(data)
        return data

    def seek(self, offset: int) -> None:
        raise OSError("not seekable")


def read_pieces(stream: IO[bytes], source: str) -> Iterator[bytes]:
    """Yield a stream's content in pieces of `PIECE` bytes, unpacked if it is compressed."""
    try:
        head = stream.read(LONGEST_MAGIC)
        if packing := next((each for each in PACKINGS if re.match(each.magic, head)), None):
            yield from _unpacked(_PeekedStream(head, stream), packing, source)
        else:
            yield head + stream.read(PIECE - len(head))
            yield from iter(lambda: stream.read(PIECE), b"")
    except OSError as error:
        raise InputError(source, None, error.strerror or str(error)) from None


def _unpacked(raw: _PeekedStream, packing: Packing, source: str) -> Iterator[bytes]:
    try:
        library = import_module(packing.module)
    except ImportError:
        cause = f"this Python was built without {packing.module}: unpack the file first"
        raise InputError(source, None, cause) from None
    unpacked = 0
    try:
        with library.open(raw, "rb") as packed:
            while piece := packed.read(PIECE):
                unpacked += len(piece)
                allowed = packing.always_allowed + HIGHEST_COMPRESSION * raw.consumed
                if unpacked > min(LARGEST_UNPACKED, allowed):
                    limits = f"{HIGHEST_COMPRESSION} times its size, or {LARGEST_UNPACKED >> 30} GB"
                    raise InputError(source, None, f"it unpacks past the limit: {limits}")
                yield piece
    except (EOFError, OSError, zlib.error, getattr(library, "LZMAError", EOFError)) as error:
        if isinstance(error, OSError) and error.errno:  # The disk is at fault, and not the data.
            raise
        cause = f"the {packing.name} data is damaged or cut off: {error}"
        raise InputError(source, None, cause) from None


def unpacked_name(path: Path) -> str:
    """The name of a file, without an extension that says how it is compressed."""
    return re.sub(r"(?i)\.(gz|xz|lzma|bz2)$", "", path.name)


def decode(data: Iterable[bytes], source: str) -> Iterator[str]:
    """Decode each piece, replace look-alike characters, and make every line end a `\\n`."""
    data = iter(data)
    head = next(data, b"")
    wide = _wide_encoding(head)
    decoder = codecs.getincrementaldecoder(wide or "utf-8")("replace" if wide else "strict")
    fallbacks, held = [("cp949", "strict"), ("cp1252", "replace")], ""
    for piece in chain([head], data, [None]):
        while True:
            try:
                text = held + decoder.decode(piece or b"", final=piece is None)
                break
            except UnicodeDecodeError:
                encoding, errors = fallbacks.pop(0)
                piece = (decoder.getstate()[0] + piece) if piece else None
                decoder = codecs.getincrementaldecoder(encoding)(errors)
        if "\0" in text:
            raise InputError(
                source, None, "not a text file, an xlsx workbook, or gzip, xz, lzma or bzip2 data"
            )
        held = "\r" if text.endswith("\r") and piece is not None else ""
        text = text.removesuffix(held).replace("\x1a", "")
        if "\r" in text:
            text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
        if not text.isascii():
            text = text.translate(TO_ASCII_IN_JSON if '":' in text else TO_ASCII)
        yield text


def _wide_encoding(head: bytes) -> str | None:
    if head.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    even, odd = head[0:400:2].count(0), head[1:400:2].count(0)
    if max(even, odd) > len(head[:400]) // 4 and not min(even, odd):
        return "utf-16-be" if even else "utf-16-le"
    return None


def line_chunks(text: Iterable[str], source: str, longest: int = LONGEST_LINE) -> Iterator[Chunk]:
    """Split pieces of text into whole lines. Refuse a line of more than `longest` characters."""
    first, unfinished = 1, ""
    for piece in text:
        lines = (unfinished + piece).split("\n")
        if len(lines[0]) > longest:
            raise InputError(source, first, f"a line longer than {longest:,} characters")
        unfinished = lines.pop()
        if lines:
            yield first, lines
            first += len(lines)
    if unfinished:
        yield first, [unfinished]


def join_whole(parts: Iterable[AnyStr], empty: AnyStr, source: str) -> AnyStr:
    """Join all the parts of a file, or refuse it if it is too large to hold in memory."""
    held, size = [], 0
    for part in parts:
        held.append(part)
        if (size := size + len(part)) > LARGEST_DOCUMENT:
            cause = f"larger than {LARGEST_DOCUMENT >> 20} MB, the limit for a file of this format"
            raise InputError(source, None, cause)
    return empty.join(held)


def without_comments(text: str, comment: str) -> str:
    """Remove what the pattern `comment` matches, but keep its line breaks.

    `re.sub` would hold a string for every match, which may take many times the text's memory.
    """
    kept, end = io.StringIO(), 0
    for match in re.finditer(comment, text):
        kept.write(text[end : match.start()] + "\n" * match[0].count("\n"))
        end = match.end()
    return kept.getvalue() + text[end:]


def numbered_lines(text: Iterator[str], source: str) -> Iterator[tuple[int, str]]:
    """Each line with its number, for readers that take one line at a time."""
    return (line for first, lines in line_chunks(text, source) for line in enumerate(lines, first))
