"""The file that an instance was read from, for programs that read its format themselves."""

import hashlib
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from types import ModuleType

PIECE = 1 << 16


@dataclass(frozen=True)
class SourceFile:
    """The user's bytes, as they were once any archive was unpacked. They are held compressed."""

    digest: str
    """The SHA-256 of the bytes."""
    packed: bytes = field(compare=False, repr=False)
    """A zlib stream of them."""

    @staticmethod
    def of(content: bytes) -> "SourceFile":
        return SourceFile(
            hashlib.sha256(content).hexdigest(), _quickest_zlib().compress(content, 1)
        )

    def content(self) -> bytes:
        try:
            return bytes(_quickest_zlib().decompress(self.packed))
        except _quickest_zlib().error as error:
            raise zlib.error(str(error)) from None

    def start(self, length: int) -> bytes:
        """Its first bytes. The rest is not unpacked."""
        return bytes(_quickest_zlib().decompressobj().decompress(self.packed, length))

    def size(self) -> int:
        """How many bytes it has. They are counted a piece at a time."""
        if len(self.packed) <= PIECE:
            return len(self.content())
        unpack, starts = (
            _quickest_zlib().decompressobj().decompress,
            range(0, len(self.packed), PIECE),
        )
        return sum(len(unpack(self.packed[start : start + PIECE])) for start in starts)

    def is_intact(self) -> bool:
        return hashlib.sha256(self.content()).hexdigest() == self.digest


class Recording:
    """Makes a `SourceFile` of the pieces that pass through it, so that a pipe is read only once."""

    def __init__(self, pieces: Iterable[bytes]) -> None:
        self._pieces, self._packed = iter(pieces), bytearray()
        self._hash, self._packer = hashlib.sha256(), _quickest_zlib().compressobj(1)

    def __iter__(self) -> Iterator[bytes]:
        for piece in self._pieces:
            self._hash.update(piece)
            self._packed += self._packer.compress(piece)
            yield piece

    def finish(self) -> SourceFile:
        """Take in whatever the reader left unread, and return the whole."""
        for _ in self:
            pass
        return SourceFile(self._hash.hexdigest(), bytes(self._packed + self._packer.flush()))


@cache
def _quickest_zlib() -> ModuleType:
    """ISA-L reads and writes zlib streams two to three times as fast, where it is installed."""
    try:
        return import_module("isal.isal_zlib")
    except ImportError:
        return zlib
