"""The format of `run.sqlite`. Opening a run never executes code from it.

Outside the table `run`, rows are only ever added. Each holds many attempts in blobs, because a
SQL row for each attempt would take longer than a fast solver does. A blob holds text, JSON or named
arrays: see `blobs`. A blob that would hold nothing is NULL.

A reader passes over any table, array, JSON key or key of the `run` table that it does not know, so
a new optional one needs no new format. The exceptions are settings and families, without which the
rows would be misread: a run that has an unknown one is refused as too new.
"""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from harness.records.errors import StoreError

FILE_NAME = "run.sqlite"
VERSION = 3
APPLICATION_ID = 0x5355444F  # "SUDO"

HEADER_TABLES = (
    """CREATE TABLE run (key TEXT PRIMARY KEY, json TEXT NOT NULL)""",
    """CREATE TABLE hosts (name TEXT PRIMARY KEY, json TEXT NOT NULL)""",
)
"""The keys of `run` are:

    settings, entrants   the fields of `Settings`, and of each `Entrant`
    puzzles, digest      how many puzzles there are, and their `Digest`
    command, jobs        how the run was started
    started, version     when, and by which version of this program
    commit               the fields of the working folder's `Commit`, or null. Optional
    tags                 {name: text}: the user's labels. Optional
    origin               the fields of `Origin`. Optional
    warnings             [text]: what the readers said of the input. Optional
    known                the fields of each `KnownResult`. Optional
    by                   [field]: those by which its reports show the times. Optional
    unread               the fields of each `Unread` problem. Optional
    shard                the fields of the `Shard` that it is, or null. Optional
    sittings             the fields of each `Sitting`. Optional
    rearranged           true if it has gained problems or was merged, so that they may be in
                         another order than its command gives. Optional
"""

BLOCKS = """CREATE TABLE blocks (
    id INTEGER PRIMARY KEY,
    first INTEGER NOT NULL,     -- the index in the run of its first puzzle
    size INTEGER NOT NULL,
    isomorph INTEGER NOT NULL,
    rival INTEGER NOT NULL,     -- which of the rival models made it, from 0
    model TEXT NOT NULL,        -- JSON: the name of the model that made it, or null
    family TEXT NOT NULL,
    parameters TEXT NOT NULL,   -- JSON object, such as {"size": 9, "fill": 0.4}
    goal TEXT,                  -- 'minimise' or 'maximise', if there is an objective
    width INTEGER NOT NULL,     -- how many values a solution shows
    value_type TEXT NOT NULL,   -- a NumPy integer type that holds them: '|u1' for Sudoku
    blank INTEGER NOT NULL,     -- the value that stands for none in `cells`: 0 for Sudoku
    source TEXT NOT NULL,       -- JSON string
    compiler TEXT NOT NULL,     -- the one that made its instance, or ''
    digest TEXT NOT NULL,       -- the SHA-256 of its structure
    length INTEGER NOT NULL,    -- the bytes of its structure, and of its bulk data
    code BLOB NOT NULL,         -- a digest of the code of the user's own classes, or empty
    recipe TEXT,                -- a digest of all that the compiler made it from
    place INTEGER,              -- in a shard: where, in the whole input, it was cut from
    columns BLOB NOT NULL,      -- arrays: line_steps, and perhaps the counts that the file claimed
    ids BLOB,                   -- JSON list
    cells BLOB,                 -- arrays, size x width, each optional: givens, claimed solutions
    structure BLOB NOT NULL     -- text: what the puzzles share, as their family writes it
)"""
"""The structure may be megabytes. It comes last, so that SQLite need not page through it to reach
the other fields. A line step is a puzzle's line number less the one before."""

FILES = (
    """CREATE TABLE files (
    digest TEXT NOT NULL,       -- the SHA-256 of the file's bytes
    piece INTEGER NOT NULL,     -- from 0
    content BLOB NOT NULL,      -- the pieces, joined, are a zlib stream of those bytes
    PRIMARY KEY (digest, piece)
)""",
    """CREATE TABLE block_files (
    block INTEGER NOT NULL REFERENCES blocks,
    role TEXT NOT NULL,         -- 'source_file', or the field of the instance that it holds
    digest TEXT NOT NULL,
    PRIMARY KEY (block, role)
) WITHOUT ROWID""",
)
"""The files that instances were read from, and their bulk data, each once however many blocks
have it."""

PIECE = 64 << 20
"""The bytes in a piece of a file. SQLite refuses a blob of over a gigabyte."""

ATTEMPTS = """CREATE TABLE attempts (
    block INTEGER NOT NULL REFERENCES blocks,
    series INTEGER NOT NULL,    -- (solver * seeds + seed) * repeats + repeat
    start INTEGER NOT NULL,     -- within the block
    size INTEGER NOT NULL,
    host TEXT NOT NULL,
    claimant TEXT,              -- JSON: {"lineages": [name], "trusted": bool}, to judge them by
    columns BLOB NOT NULL,      -- arrays: ATTEMPT_COLUMNS, and perhaps decomposed
    details BLOB,               -- JSON: {offset: text}
    improvements BLOB,          -- JSON: {offset: [[seconds, objective], ...]}, in order of time
    stats BLOB,                 -- arrays: each of the solver's own counters, NaN for none
    grids BLOB,                 -- arrays: witnesses, the grids of each attempt in turn
    UNIQUE (block, series, start)
)"""
"""An offset counts attempts from the row's `start`. `decomposed` names the kinds of constraint that
the engine got in pieces, in all of the row's attempts."""

ATTEMPT_COLUMNS = (
    "outcome",  # an `Outcome`
    "witnesses",  # how many grids it has: 0, 1 or 2. A time-out or a crash may have some
    "count",  # NO_COUNT for none
    "objective",  # of its first grid, if that is valid, as we work it out; NO_OBJECTIVE for none
    "claimed_objective",  # of the same grid, by the solver's own account
    "bound",  # it claims that no solution has a better objective; NO_OBJECTIVE for none
    "seed",  # its engine's, which tells replicates apart; NO_SEED for none
    "amortised",  # whether its times are equal shares of a batch's
    "starts_batch",  # whether it is the first amortised attempt of its batch
    "batch_mates",  # for a failure that shows only in a batch, the puzzles before it
    "checker",  # which of `CHECKERS` verified the solver's own proofs
    "peak_mb",  # the most memory that it held; NaN if that is not known
    "build_s",  # this and the rest are in seconds, NaN for none
    "total_s",
    "cpu_s",
    "reported_s",  # by the solver's own account
    "calibration_s",
)
"""A column is left out if it would hold only its value for none, or else only zeros."""

LOGS = """CREATE TABLE logs (
    block INTEGER NOT NULL REFERENCES blocks,
    position INTEGER NOT NULL,  -- within the block
    series INTEGER NOT NULL,
    printed BLOB NOT NULL,      -- JSON string
    PRIMARY KEY (block, position, series)
)"""
"""What each attempt printed, under `--logs`, if it printed anything."""

VERDICTS = """CREATE TABLE verdicts (
    block INTEGER NOT NULL REFERENCES blocks,
    series INTEGER NOT NULL,    -- how many the run had
    start INTEGER NOT NULL,
    size INTEGER NOT NULL,
    columns BLOB NOT NULL,      -- arrays, series x size: verdict, basis
    backers BLOB,               -- arrays, series x size: by engine, the verdicts that rest on it
    notes BLOB NOT NULL,        -- JSON: {"reasons": [{offset: text}], "file": {offset: text}}
    UNIQUE (block, series, start)
)"""
"""A backer is a solver, a referee or a checker of proofs. The notes may also have "unproved",
which says by offset why a proof failed. When a run gains a solver, its puzzles are judged again,
and the row with the most series holds."""

MARKS = (f"PRAGMA user_version = {VERSION}", f"PRAGMA application_id = {APPLICATION_ID}")
STATEMENTS = (*HEADER_TABLES, BLOCKS, *FILES, ATTEMPTS, LOGS, VERDICTS, *MARKS)


class TooNew(Exception):
    """The run has something that only a later version knows. The message says what."""


def connect(path: Path, how: str = "mode=rw") -> sqlite3.Connection:
    """Open a run's database. `how` holds SQLite's parameters for a URI."""
    address = f"{path.resolve().as_uri()}?{how}"
    database = sqlite3.connect(address, uri=True, timeout=60, isolation_level=None)
    database.execute("PRAGMA trusted_schema = OFF")
    return database


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn an error from a run's file into a `StoreError` that names the cause and what to do."""
    try:
        yield
    except TooNew as error:
        raise StoreError(
            f"{path}: was written by a newer sudoku-harness ({error}). Upgrade to open it"
        ) from error
    except OSError as error:
        raise StoreError(f"{path}: {error.strerror}") from error
    except (sqlite3.Error, zlib.error, ValueError, LookupError, TypeError) as error:
        name = getattr(error, "sqlite_errorname", "")
        if name.startswith("SQLITE_IOERR") and name.endswith("LOCK"):
            cause = "its file system has stopped granting locks. What was stored is safe"
        elif name.startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            cause = "the disk is full or failing. What was stored is safe: make room, then --resume"
        elif name.startswith(("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")):
            cause = "cannot be opened or written: check the folder's permissions"
        elif name.startswith("SQLITE_BUSY"):
            cause = "is locked by another program"
        else:
            cause = f"is damaged, or is not a run ({error})"
        raise StoreError(f"{path}: {cause}") from error
