"""Reading a stored run, which may still be growing."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import fields, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Self, TypeVar

from harness.records.blocks import Block
from harness.records.entrants import Claimant, Entrant
from harness.records.errors import StoreError
from harness.records.fields import Field, short_model_names
from harness.records.judgement import Judgement, together
from harness.records.known import KnownResult
from harness.records.origin import Commit, Origin, Sitting
from harness.records.settings import Settings
from harness.records.shards import Shard
from harness.records.unread import Unread
from harness.store import schema
from harness.store.access import reading
from harness.store.format_1 import Format1Tables
from harness.store.format_2 import Format2Tables
from harness.store.joined import read_joined
from harness.store.results import BlockResults
from harness.store.schema import TooNew, explained
from harness.store.stored_block import StoredBlock, Values
from harness.store.tables import BlockEntry, BlockKind, Labels, Tables
from solvers import Instance, Task

Record = TypeVar("Record", Commit, Entrant, KnownResult, Origin, Shard, Sitting, Unread)
OLDER_TABLES = {1: Format1Tables, 2: Format2Tables}


class NoRun(StoreError):
    """The folder holds no run. It may hold the empty file of one that never began."""


class RunReader:
    """The run as it stood when it was opened."""

    is_whole = True
    """False if some solvers or problems are left out."""
    chosen_by: Sequence[str] = ()
    """The fields by which problems are left out."""
    selection = ""
    """In words, which problems of the run these are, if not all."""
    models: Mapping[str, str] = {}
    """The rival models that its entrants are paired with, by their short names."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.parent if folder.name == schema.FILE_NAME else folder
        self.path = self.folder / schema.FILE_NAME
        with explained(self.path):
            if not self.path.is_file():
                raise NoRun(f"{folder}: not a run: there is no {schema.FILE_NAME} in it")
            self._open = ExitStack()
            try:
                self._database = self._open.enter_context(reading(self.path))
                with self.in_one_go():  # The run may be being extended.
                    self._read_header()
            except BaseException:
                self.close()
                raise

    def _read_header(self) -> None:
        if not self._database.execute("SELECT name FROM sqlite_master").fetchall():
            raise NoRun(f"{self.path}: holds no run: it was stopped before anything was stored")
        ((version,),) = self._database.execute("PRAGMA user_version").fetchall()
        if version > schema.VERSION:
            raise TooNew(f"format {version}; this one reads up to {schema.VERSION}")
        self.is_in_older_format: bool = version < schema.VERSION
        self._tables = OLDER_TABLES.get(version, Tables)(self._database)
        about = {key: json.loads(value) for key, value in self._tables.select("SELECT * FROM run")}
        self.settings = _settings(about["settings"])
        self.entrants = [_record(Entrant, entrant) for entrant in about["entrants"]]
        self._labels = [entrant.label for entrant in self.entrants]
        self.size: int = about["puzzles"]
        self.digest: str = about["digest"]
        self.command: str = about["command"]
        self.started: str = about["started"]
        self.version: str = about["version"]
        self.jobs: int = about["jobs"]
        self.commit = _record(Commit, about["commit"]) if about.get("commit") else None
        self.tags: dict[str, str] = about.get("tags", {})
        self.origin = _record(Origin, about.get("origin", {}))
        self.warnings: list[str] = about.get("warnings", [])
        self.known = [_record(KnownResult, each) for each in about.get("known", [])]
        self.by = [field for name in about.get("by", []) for field in Field if field == name]
        self.unread = [_record(Unread, each) for each in about.get("unread", [])]
        self.shard = _record(Shard, about["shard"]) if about.get("shard") else None
        self.is_rearranged: bool = about.get("rearranged", False)
        self.sittings = [_record(Sitting, each) for each in about.get("sittings", [])]
        if self.is_in_older_format:
            how = self.started, self.command, self.version, self.jobs
            self.sittings = [Sitting(*how, self._labels)]
        ((self._last_attempt, self._last_verdict),) = self._tables.select(
            "SELECT (SELECT max(rowid) FROM attempts), (SELECT max(rowid) FROM verdicts)"
        )
        self.hosts = {
            name: json.loads(text) for name, text in self._tables.select("SELECT * FROM hosts")
        }
        self.blocks = self._tables.entries()
        self._sizes = {block.id: block.size for block in self.blocks}
        stored = sum(block.size for block in self.blocks if not block.rival)
        if stored != self.size * self.settings.isomorphs:
            raise ValueError("puzzles are missing")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._open.close()

    @contextmanager
    def in_one_go(self) -> Iterator[None]:
        """Take the file's lock once for many small reads. No writer can commit meanwhile."""
        with explained(self.path):
            self._database.execute("BEGIN")
        try:
            yield
        finally:
            self._database.rollback()

    @property
    def series_count(self) -> int:
        return len(self.entrants) * self.settings.tries

    @property
    def has_objectives(self) -> bool:
        return any(kind.goal for kind in self.kinds.values())

    @cached_property
    def kinds(self) -> dict[int, BlockKind]:
        """By the block's id. No structure is read, however large."""
        with explained(self.path):
            kinds = {at: kind for at, kind in self._tables.kinds().items() if at in self._sizes}
        names = short_model_names(kind.model for kind in kinds.values())
        return {
            at: kind._replace(short_model=names.get(kind.model or "")) for at, kind in kinds.items()
        }

    @cached_property
    def _shared_ids(self) -> set[str]:
        with explained(self.path):
            counts = Counter(chain.from_iterable(self._tables.ids()))
        return {name for name, count in counts.items() if name and count > 1}

    def name_of(self, block: Block | StoredBlock | Labels, index: int) -> str:
        """A puzzle's id. If another puzzle of the run has the same, its file and line follow."""
        if block.ids is not None and block.ids[index] in self._shared_ids:
            return f"{block.id(index)} ({block.source}:{block.lines[index]})"
        return block.id(index)

    def attempts_stored(self) -> int:
        with explained(self.path):
            return int(self._tables.select("SELECT total(size) FROM attempts")[0][0])

    def attempts_planned(self) -> int:
        return sum(entry.size for entry in self.blocks) * self.series_count

    def verify(self) -> None:
        """Read the whole run, grids included. Raises `StoreError` if any of it is damaged."""
        with explained(self.path):
            if (found := self._tables.select("PRAGMA integrity_check(1)")[0][0]) != "ok":
                raise ValueError(found.splitlines()[-1])
            for block in self.blocks:
                self.puzzles(block.id)
                self.results(block.id)

    def has_attempts(self, block: int) -> bool:
        sql = "SELECT 1 FROM attempts WHERE block = ? AND rowid <= ? LIMIT 1"
        with explained(self.path):
            return bool(self._tables.select(sql, block, self._last_attempt))

    def claimants(self, block: int) -> list[Claimant | None]:
        """What each solver's claims on this block rest on, or None if that is not stored."""
        found: list[Claimant | None] = [None] * len(self.entrants)
        with explained(self.path):
            for series, claimant in self._tables.claimants(block, self._last_attempt):
                solver = series // self.settings.tries
                named = replace(claimant, name=self.entrants[solver].label)
                found[solver] = together(named, found[solver])
        return found

    def judgements(self, block: int) -> list[tuple[int, Judgement]]:
        """The start of each range of puzzles that has its final verdicts, and those verdicts."""
        with explained(self.path):
            stored = self._tables.verdicts(block, self._last_verdict)
            return [(at, each) for at, each in stored if len(each.verdicts) == self.series_count]

    def unjudged(self) -> Iterator[tuple[int, int, int]]:
        """Yield the block, start and stop of each range of puzzles that has no verdicts yet."""
        for block in self.blocks:
            with explained(self.path):
                judged = self._tables.judged(block.id, self._last_verdict, self.series_count)
            reached = 0
            for start, size in [*judged, (block.size, 0)]:
                if start > reached:
                    yield block.id, reached, start
                reached = start + size

    def stored_block(self, block: int) -> StoredBlock:
        with explained(self.path):
            return self._tables.block(block)

    def recipes(self) -> dict[str, int]:
        """The id of each block that has a recipe, by that recipe."""
        with explained(self.path):
            return self._tables.recipes()

    def hosts_of_solvers(self) -> dict[str, set[str]]:
        """By each stored solver's label, the hosts that made its attempts."""
        found = defaultdict[str, set[str]](set)
        with explained(self.path):
            for series, host in self._tables.hosts_of_series(self._last_attempt):
                found[self._labels[series // self.settings.tries]].add(host)
        return dict(found)

    def labels(self, block: int) -> Labels:
        """No structure is read, however large."""
        with explained(self.path):
            return self._tables.labels(block)

    def logs(self, block: int) -> Iterator[tuple[int, int, str]]:
        """Yield the position in the block, the series and the output of each attempt with a log."""
        with explained(self.path):
            yield from self._tables.logs(block)

    def puzzles(self, block: int) -> Block:
        return self.parsed(self.stored_block(block))

    def sketch(self, block: int) -> Instance:
        """An instance that is only to be shown. See `StoredBlock.sketch`."""
        with explained(self.path):
            return self._tables.block(block).sketch()

    def parsed(self, stored: StoredBlock) -> Block:
        """The problems of a block that has been read already."""
        with explained(self.path):
            return stored.puzzles()

    def given_to(self, solver: int, entry: BlockEntry) -> BlockEntry:
        """The block that holds these problems as the entrant at this position got them."""
        return entry

    def gathered(
        self, block: int, read: "Callable[[RunReader, int], BlockResults]"
    ) -> BlockResults:
        """The results of a block, from what `read` finds in the run as it is stored."""
        return read(self, block)

    def attempts(self, block: int, grids: bool = True) -> BlockResults:
        """A block's attempts, with no verdicts. Leaving out the grids saves most of the work."""
        with explained(self.path):
            values = self._tables.values(block) if grids else Values(width=0)
            size = self._sizes[block]
            results = BlockResults.pending(self.series_count, size, values.width, values.type)
            for stored in self._tables.attempts(block, self._last_attempt, grids):
                stored.fill(results.all_series[stored.series])
                results.hosts[stored.series, stored.part] = stored.host
                results.decomposed[stored.series] = [
                    *map(str, stored.columns.get("decomposed", ()))
                ]
            return results

    def results(self, block: int, grids: bool = True) -> BlockResults:
        """A block's attempts with their verdicts, and the reasons among their details."""
        results = self.attempts(block, grids)
        with explained(self.path):
            for start, judgement in self._tables.verdicts(block, self._last_verdict):
                results.enter_stored(start, judgement)
            results.require_sound()
        return results

    def joined_results(self, first: int, count: int) -> BlockResults:
        """Those of so many instances, from the block `first` on. May raise `NotAlike`."""
        blocks, last = range(first, first + count), (self._last_attempt, self._last_verdict)
        with explained(self.path):
            results = read_joined(self._tables, blocks, self.series_count, *last)
            results.require_sound()
        return results


def _settings(stored: dict[str, Any]) -> Settings:
    if unknown := stored.keys() - {each.name for each in fields(Settings)}:
        raise TooNew(f"it has the setting {min(unknown)!r}")
    if stored["task"] not in tuple(Task):
        raise TooNew(f"it has the task {stored['task']!r}")
    return replace(Settings(**stored), task=Task(stored["task"]))


def _record(kind: type[Record], stored: dict[str, Any]) -> Record:
    """Make a record from its stored fields, passing over any that a later version added."""
    return kind(**{each.name: stored[each.name] for each in fields(kind) if each.name in stored})
