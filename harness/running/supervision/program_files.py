"""Noticing that a program was rebuilt, or its script edited, while a run is under way."""

from collections.abc import Mapping
from pathlib import Path

from harness.isolation.identity import file_digest


class ProgramFiles:
    def __init__(self, digests: Mapping[Path, bytes]) -> None:
        self._digests = dict(digests)
        self._unchanged_at: dict[Path, tuple[int, ...]] = {}

    def changed(self) -> list[Path]:
        return [path for path in self._digests if self._has_changed(path)]

    def _has_changed(self, path: Path) -> bool:
        """A file is read only if its status has changed since it was last read."""
        try:
            status = path.stat()
            stamp = status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
            if self._unchanged_at.get(path) != stamp and file_digest(path) != self._digests[path]:
                return True
        except OSError:
            return True
        self._unchanged_at[path] = stamp
        return False
