"""Giving a program a file of its own for text that is compressed, or comes from a pipe."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from harness.formats.text import decode, join_whole, read_pieces, unpacked_name
from harness.records.errors import InputError


@contextmanager
def as_plain_file(
    path: Path | None, suffix: str, text: Iterator[str] | None = None, source: str | None = None
) -> Iterator[Path]:
    """Yield `path` itself if it will do, or else a copy of its text. Errors name the original."""
    if path and path.name == unpacked_name(path):
        yield path
        return
    source = source or str(path)
    with ExitStack() as stack:
        if text is None:
            text = decode(read_pieces(stack.enter_context(Path(source).open("rb")), source), source)
        name = Path(unpacked_name(path) if path else source).with_suffix(suffix)
        copy = Path(stack.enter_context(TemporaryDirectory()), name)
        copy.write_text(join_whole(text, "", source), encoding="utf-8")
        try:
            yield copy
        except InputError as error:
            place, cause = (each.replace(str(copy), source) for each in (error.source, error.cause))
            raise InputError(place, error.line, cause) from None
