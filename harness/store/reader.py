"""Reading a stored run, which may still be growing."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np

from harness.formats.sudoku.rules_json import rules_from_json
from harness.records.attempts import Array, Attempts
from harness.records.blocks import Block
from harness.records.entrants import Entrant
from harness.records.errors import StoreError
from harness.records.outcomes import Outcome, Verdict
from harness.records.settings import Settings
from harness.store import schema
from harness.store.attempt_blobs import Blobs, decode
from harness.store.schema import explained, unpack, unpack_json
from solvers import Batch, Task


class NoRun(StoreError):
    """The folder holds no run. It may hold the empty file of one that never began."""


class BlockEntry(NamedTuple):
    id: int
    first: int
    size: int
    isomorph: int


@dataclass
class BlockResults:
    """Every attempt on one block: a series for each solver and repeat, a column for each puzzle."""

    all_series: list[Attempts]
    hosts: Array
    verdicts: Array
    judged: Array
    """Which puzzles have their final verdicts."""
    file_faults: dict[int, str] = field(default_factory=dict)

    def enter(self, columns: Array, verdicts: Array, reasons: list[dict[Any, str]]) -> None:
        """Fill in the verdicts on these puzzles. A reason becomes its attempt's detail."""
        self.verdicts[:, columns] = verdicts
        for series, texts in zip(self.all_series, reasons, strict=True):
            series.mark_wrong(columns[list(map(int, texts))], texts.values())


class RunReader:
    """The run as it stood when it was opened."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.parent if folder.name == schema.FILE_NAME else folder
        self.path = self.folder / schema.FILE_NAME
        with explained(self.path):
            if not self.path.is_file():
                raise NoRun(f"{folder}: not a run: there is no {schema.FILE_NAME} in it")
            self._database = schema.connect(self.path)
            try:
                self._read_header()
            except BaseException:
                self.close()
                raise

    def _read_header(self) -> None:
        if not self._select("SELECT name FROM sqlite_master"):
            raise NoRun(f"{self.path}: holds no run: it was stopped before anything was stored")
        ((version,),) = self._select("PRAGMA user_version")
        if version > schema.VERSION:
            raise StoreError(
                f"{self.path}: was written by a newer sudoku-harness (format {version}; "
                f"this one reads up to {schema.VERSION}). Upgrade to open it"
            )
        about = {key: json.loads(value) for key, value in self._select("SELECT * FROM run")}
        self.settings = Settings(**about["settings"] | {"task": Task(about["settings"]["task"])})
        self.entrants = [Entrant(**entrant) for entrant in about["entrants"]]
        self.size: int = about["puzzles"]
        self.digest: str = about["digest"]
        self.command: str = about["command"]
        self.started: str = about["started"]
        self.version: str = about["version"]
        self.jobs: int = about["jobs"]
        ((self._last_attempt, self._last_verdict),) = self._select(
            "SELECT (SELECT max(rowid) FROM attempts), (SELECT max(rowid) FROM verdicts)"
        )
        self.hosts = {name: json.loads(text) for name, text in self._select("SELECT * FROM hosts")}
        listed = self._select("SELECT id, first, size, isomorph FROM blocks ORDER BY id")
        self.blocks = [BlockEntry(*row) for row in listed]
        if sum(block.size for block in self.blocks) != self.size * self.settings.isomorphs:
            raise ValueError("puzzles are missing")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def _select(self, sql: str, *arguments: object) -> list[Any]:
        """Fetch all rows at once, so that a writer is not kept waiting for the lock."""
        return self._database.execute(sql, arguments).fetchall()

    @property
    def series_count(self) -> int:
        return len(self.entrants) * self.settings.repeat

    def attempts_stored(self) -> int:
        with explained(self.path):
            return int(self._select("SELECT total(size) FROM attempts")[0][0])

    def verify(self) -> None:
        """Read the whole run, grids included. Raises `StoreError` if any of it is damaged."""
        with explained(self.path):
            if (found := self._select("PRAGMA integrity_check(1)")[0][0]) != "ok":
                raise ValueError(found.splitlines()[-1])
            for block in self.blocks:
                self.puzzles(block.id)
                results = self.results(block.id)
                for attempts in results.all_series:
                    if attempts.with_outcome(Outcome.PENDING)[results.judged].any():
                        raise ValueError("attempts are missing")

    def has_attempts(self, block: int) -> bool:
        sql = "SELECT 1 FROM attempts WHERE block = ? AND rowid <= ? LIMIT 1"
        with explained(self.path):
            return bool(self._select(sql, block, self._last_attempt))

    def unjudged(self) -> Iterator[tuple[int, int, int]]:
        """Yield the block, start and stop of each range of puzzles that has no verdicts yet."""
        sql = "SELECT start, size FROM verdicts WHERE block = ? AND rowid <= ? ORDER BY start"
        for block in self.blocks:
            with explained(self.path):
                judged = self._select(sql, block.id, self._last_verdict)
            reached = 0
            for start, size in [*judged, (block.size, 0)]:
                if start > reached:
                    yield block.id, reached, start
                reached = start + size

    def puzzles(self, block: int) -> Block:
        with explained(self.path):
            ((size, rules, source, lines, ids, counts, cells, solutions),) = self._select(
                "SELECT size, rules, source, lines, ids, counts, cells, solutions"
                " FROM blocks WHERE id = ?",
                block,
            )
            described = json.loads(rules)
            rules = rules_from_json(described, described["size"])
            return Block(
                Batch(rules, unpack(cells, np.uint8, size, rules.area)),
                json.loads(source),
                unpack(lines, "<i8", size).cumsum(),
                ids=ids and np.array(unpack_json(ids), object),
                solutions=solutions and unpack(solutions, np.uint8, size, rules.area),
                counts=counts and unpack(counts, "<i8", size),
            )

    def attempts(self, block: int, grids: bool = True) -> BlockResults:
        """A block's attempts, with no verdicts. Leaving out the grids saves most of the work."""
        with explained(self.path):
            ((size, rules),) = self._select("SELECT size, rules FROM blocks WHERE id = ?", block)
            area = json.loads(rules)["size"] ** 2 if grids else 0
            shape = (self.series_count, size)
            all_series = [Attempts.pending(size, area) for _ in range(self.series_count)]
            results = BlockResults(
                all_series, np.full(shape, None), np.zeros(shape, "u1"), np.zeros(size, bool)
            )
            for series, start, length, host, *blobs in self._select(
                f"SELECT lane, start, size, host, rows, notes, stats, {'grids' if grids else 0}"
                " FROM attempts WHERE block = ? AND rowid <= ?",
                block,
                self._last_attempt,
            ):
                decode(Blobs(*blobs), all_series[series], slice(start, start + length))
                results.hosts[series, start : start + length] = host
            return results

    def results(self, block: int, grids: bool = True) -> BlockResults:
        """A block's attempts with their verdicts, and the reasons among their details."""
        results = self.attempts(block, grids)
        with explained(self.path):
            for start, size, verdicts, blob in self._select(
                "SELECT start, size, verdicts, notes FROM verdicts WHERE block = ? AND rowid <= ?",
                block,
                self._last_verdict,
            ):
                columns, notes = np.arange(start, start + size), unpack_json(blob)
                verdicts = unpack(verdicts, np.uint8, self.series_count, size)
                results.enter(columns, verdicts, notes["reasons"])
                results.judged[columns] = True
                results.file_faults |= {start + int(k): v for k, v in notes["file"].items()}
            if results.verdicts.max() > max(Verdict):
                raise ValueError("unknown verdict")
        return results
