"""The format of `run.sqlite`. It changes only by migrations that keep every row.

Rows are only ever added. Each holds many attempts in blobs, because a SQL row for each attempt
would take longer than a fast solver does. Every blob is a zlib stream, whose checksum reveals
damage; grids are stored in it uncompressed, for speed. Opening a run never executes code from it.
"""

import json
import math
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from harness.records.attempts import Array
from harness.records.errors import StoreError
from harness.store.lock import NoLocks, require_locks

FILE_NAME = "run.sqlite"
VERSION = 1
APPLICATION_ID = 0x5355444F  # "SUDO"

STORED_ROW = np.dtype(
    [
        ("outcome", "u1"),
        ("witnesses", "u1"),
        ("amortised", "?"),
        ("count", "<i8"),
        ("build_s", "<f8"),
        ("total_s", "<f8"),
        ("cpu_s", "<f8"),
        ("calibration_s", "<f4"),
    ]
)

TABLES = """
CREATE TABLE run (key TEXT PRIMARY KEY, json TEXT NOT NULL);

CREATE TABLE hosts (name TEXT PRIMARY KEY, json TEXT NOT NULL);

CREATE TABLE blocks (
    id INTEGER PRIMARY KEY,
    first INTEGER NOT NULL,     -- the index in the run of its first puzzle
    size INTEGER NOT NULL,
    isomorph INTEGER NOT NULL,
    rules TEXT NOT NULL,        -- JSON, with the keys of the puzzle format and the size
    source TEXT NOT NULL,       -- JSON string
    lines BLOB NOT NULL,        -- int64: each line number less the one before
    ids BLOB,                   -- JSON list
    counts BLOB,                -- int64, -1 for none: what the file claimed
    cells BLOB NOT NULL,        -- uint8, size x cells
    solutions BLOB              -- uint8, zeros for none: what the file claimed
);

CREATE TABLE attempts (
    block INTEGER NOT NULL REFERENCES blocks,
    lane INTEGER NOT NULL,      -- the series: solver * repeats + repeat
    start INTEGER NOT NULL,     -- within the block
    size INTEGER NOT NULL,
    host TEXT NOT NULL,
    rows BLOB NOT NULL,         -- STORED_ROW
    notes BLOB NOT NULL,        -- JSON: see `attempt_blobs`
    stats BLOB NOT NULL,        -- float64, names x size
    grids BLOB NOT NULL,        -- uint8: the witnesses of each row, end to end
    UNIQUE (block, lane, start)
);

CREATE TABLE verdicts (
    block INTEGER NOT NULL REFERENCES blocks,
    start INTEGER NOT NULL,
    size INTEGER NOT NULL,
    verdicts BLOB NOT NULL,     -- uint8, series x size
    notes BLOB NOT NULL,        -- JSON: {"reasons": [{offset: text}], "file": {offset: text}}
    UNIQUE (block, start)
)
"""


def pack(array: Array, compress: bool = True) -> bytes:
    return zlib.compress(np.ascontiguousarray(array).tobytes(), int(compress))


def unpack(blob: bytes, dtype: Any, *shape: int) -> Array:
    data = zlib.decompress(blob)
    if len(data) != np.dtype(dtype).itemsize * math.prod(shape):
        raise ValueError("a stored array has the wrong size")
    return np.frombuffer(data, dtype).reshape(shape)


def pack_json(value: object) -> bytes:
    return zlib.compress(json.dumps(value).encode(), 1)


def unpack_json(blob: bytes) -> Any:
    return json.loads(zlib.decompress(blob))


def connect(path: Path, create: bool = False) -> sqlite3.Connection:
    """Open a run's database, for writing if that is allowed.

    Even a reader may have to write: it rolls back the journal that a killed writer left.
    """
    require_locks(path)
    address = f"{path.resolve().as_uri()}?mode={'rwc' if create else 'rw'}"
    database = sqlite3.connect(address, uri=True, timeout=60, isolation_level=None)
    database.execute("PRAGMA trusted_schema = OFF")
    return database


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn an error from a run's file into a `StoreError` that names the cause and what to do."""
    try:
        yield
    except OSError as error:
        raise StoreError(f"{path}: {error.strerror}") from error
    except (sqlite3.Error, zlib.error, ValueError, LookupError, TypeError) as error:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith("SQLITE_IOERR") and name.endswith("LOCK"):
            raise NoLocks(path.parent) from error
        if name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            cause = "the disk is full or failing. What was stored is safe: make room, then --resume"
        elif name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
            cause = "cannot be opened or written: check the folder's permissions"
        elif name.startswith("SQLITE_BUSY"):
            cause = "is locked by another program"
        else:
            cause = f"is damaged, or is not a run ({error})"
        raise StoreError(f"{path}: {cause}") from error
