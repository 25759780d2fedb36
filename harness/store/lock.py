"""The lock that keeps a second writer out of a run's folder."""

import sqlite3
from contextlib import suppress
from pathlib import Path

from harness.records.errors import StoreError

LOCK_NAME = "run.lock"


class FolderLock:
    """SQLite's own lock on an empty file. It works on every system, and ends with its process."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / LOCK_NAME
        self._database = sqlite3.connect(self._path, timeout=0, isolation_level=None)
        try:
            self._database.execute("PRAGMA journal_mode = OFF")
            self._database.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            self._database.close()
            if error.sqlite_errorname == "SQLITE_BUSY":
                raise StoreError(f"{folder}: another process is writing this run") from None
            raise

    def release(self) -> None:
        with suppress(OSError):
            self._path.unlink()
        self._database.close()
