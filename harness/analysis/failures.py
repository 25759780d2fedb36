"""An attempt that was wrong, crashed or raised, with everything needed to reproduce it."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Generic, TypeAlias

import numpy as np
from typing_extensions import TypeVar

from harness.analysis.commands import Shell, StoredAt, judging_flags, limit_flags, spec_of
from harness.formats.invocation import here
from harness.records.attempts import Attempts
from harness.records.blocks import Block
from harness.records.outcomes import Outcome, Verdict
from harness.records.shards import MOST_SHARDS
from harness.store.reader import RunReader
from harness.store.results import BlockResults
from harness.store.tables import BlockEntry
from solvers import Grid, Instance, Puzzle, Query
from solvers.errors import FaultyClass
from solvers.structure import Structure, left_out

Given = TypeVar("Given", bound=Puzzle | Instance)
Posed = TypeVar("Posed", bound=Puzzle | Instance, default=Puzzle, covariant=True)

LARGEST_DRAWING = 10_000
"""In characters."""
LARGEST_PIPED = 1 << 20
"""The stored bytes of the largest instance that is replayed by way of JSON."""
GRID = r"(?=[A-Z.]{0,35}\d)[\dA-Z.]{16,}"
QUOTED = r"""'[^']*'|"[^"]*"|\[[^\]]*\]"""
SOLUTION = r"(?:(?<=this is one: )|(?<=this is smaller: )).*"
PARTICULARS = re.compile(rf"{SOLUTION}|{GRID}|0x\w+|\br\d+c\d+|(?<!line )\b\d+|{QUOTED}")
"""What differs between two messages of one fault: solutions, numbers, cells and quoted values."""
LISTS = re.compile(r"[-.…]*…(?:(?:,? and |, ?| )?[-.…]*…)*")


@dataclass(frozen=True)
class Failure(Generic[Posed]):
    """A plain `Failure` is on a Sudoku. An `AnyFailure` may be on an instance."""

    solver: str
    spec: str
    name: str
    """The puzzle's id."""
    puzzle: Posed
    query: Query
    kind: str
    """`wrong`, `crash` or `error`. The page also describes a `timeout` or `memout` like this."""
    reason: str
    grid: Grid | None
    """A grid that the solver gave. If it gave an invalid one, this is it."""
    marked: tuple[int, ...]
    """The cells that show the fault."""
    batch_mates: int = 0
    """If it fails only in a batch, how many puzzles came before it in that batch."""
    before: tuple[Posed, ...] = ()
    """Puzzles that the solver must meet first for the fault to show."""
    stored: StoredAt | None = None
    flags: Sequence[str] = ()
    """Flags of its run, such as --prove, without which the fault may not show."""
    shell: Shell = field(default_factory=lambda: Shell(here()), compare=False)
    cause: str = ""
    """From `check`: the same words for all the failures that probably come from one bug."""
    variation: Mapping[str, str] = field(default_factory=dict, compare=False)
    """From `check`: the options in `spec` that it added to the user's."""

    @staticmethod
    def of(
        solver: str,
        spec: str,
        name: str,
        puzzle: Given,
        query: Query,
        attempt: Attempts,
    ) -> "Failure[Given]":
        """Describe one failed attempt. The attempt's detail becomes the reason."""
        row = attempt.rows[0]
        grids = [tuple(grid) for grid in attempt.grids[0, : row["witnesses"]].tolist()]
        grid, marked = _grid_to_show(puzzle, grids)
        kind = "wrong" if not attempt.broke[0] else str(Outcome(row["outcome"]))
        reason, mates = attempt.details[0] or "", int(row["batch_mates"])
        return Failure(solver, spec, name, puzzle, query, kind, reason, grid, marked, mates)

    @property
    def structure(self) -> Structure:
        return self.puzzle.structure_and_givens()[0]

    @property
    def givens(self) -> Grid:
        return self.puzzle.structure_and_givens()[1]

    @property
    def text(self) -> str:
        """The puzzle on one line, in a form that keeps its rules."""
        return self.structure.stated_line(self.givens)

    @property
    def variables(self) -> dict[str, int]:
        """The name and the value of each variable that shows the fault."""
        if not (self.grid and self.marked):
            return {}
        names, blank = list(self.structure.domains), left_out(self.structure)
        marked = (at for at in self.marked if 0 <= at < len(names) and self.grid[at] != blank)
        return {names[at]: self.grid[at] for at in marked}

    @property
    def drawing(self) -> str | None:
        """Its family's picture of a wrong answer, if that can be drawn."""
        return drawing_of(self.structure, self.grid) if self.grid and self.kind == "wrong" else None

    @property
    def replay(self) -> str:
        """A shell command that runs and judges this one attempt again."""
        flags = [*limit_flags(self.query, self.kind == "timeout"), *self.flags]
        puzzles = [*self.before, self.puzzle]
        return self.shell.replay(self.spec, puzzles, self.query, flags, self.stored)

    def as_json(self) -> dict[str, object]:
        """A problem without givens cannot be shown in a line, so its fault is spelt out."""
        givens, solution = (
            self.structure.value_lines(np.array([row]))[0] if row else None
            for row in (self.givens, self.grid)
        )
        more: dict[str, object] = {}
        if not givens:
            family = self.structure.family
            more = {"family": family, "variables": self.variables, "drawing": self.drawing}
        return {
            "solver": self.solver,
            "puzzle": self.name,
            "givens": givens,
            "task": self.query.task,
            "kind": self.kind,
            "reason": self.reason,
            "solution": solution,
            "replay": self.replay,
            **more,
        }


AnyFailure: TypeAlias = Failure[Puzzle | Instance]


def stored_failure(
    run: RunReader,
    entry: BlockEntry,
    block: Block,
    results: BlockResults,
    series: int,
    at: int,
    shell: Shell,
) -> AnyFailure:
    """Describe the attempt of one series on the puzzle at one place of a block."""
    solver, number = divmod(series, run.settings.tries)
    entrant, attempt = run.entrants[solver], results.all_series[series][at : at + 1]
    name = run.name_of(block, at) + (f" (isomorph {entry.isomorph})" if entry.isomorph else "")
    spec = spec_of(run, entrant, number // run.settings.repeat)
    query = run.settings.query.on(block.batch.structure)
    failure = Failure.of(entrant.label, spec, name, block.batch.puzzle(at), query, attempt)
    is_wrong = results.verdicts[series, at] == Verdict.WRONG
    number = (entry.first + at) * max(1, len(run.models)) + entrant.rival
    is_large = run.kinds[entry.id].length > LARGEST_PIPED
    shard = f"{entry.first + 1}/{run.size if run.is_whole else MOST_SHARDS}" if is_large else ""
    return replace(
        failure,
        kind="wrong" if is_wrong else str(Outcome(attempt.rows["outcome"][0])),
        before=tuple(block.batch[max(0, at - failure.batch_mates) : at]),
        stored=StoredAt(run.folder, number, entry.isomorph, run.settings.seed, shard),
        flags=judging_flags(run.settings),
        shell=shell,
    )


def drawing_of(structure: Structure, values: Grid) -> str | None:
    """The family's picture of these values, if it has one and they can be drawn."""
    with suppress(Exception):  # A user's `draw` may expect a valid solution.
        domains = structure.domains.values()
        if all(value in domain for value, domain in zip(values, domains, strict=True)):
            drawn = structure.draw(values)
            return drawn if isinstance(drawn, str) and len(drawn) <= LARGEST_DRAWING else None
    return None


def _grid_to_show(
    puzzle: Puzzle | Instance, grids: list[Grid]
) -> tuple[Grid | None, tuple[int, ...]]:
    """The first invalid grid and the cells that show its fault, or else the first grid."""
    structure, givens = puzzle.structure_and_givens()
    try:
        for grid in grids:
            if fault := structure.fault_in(grid, givens):
                return grid, fault.cells
    except FaultyClass:  # A user's rule is not loaded, so of two grids either may be at fault.
        return (grids[0] if len(grids) == 1 else None), ()
    return next(iter(grids), None), ()


def without_particulars(reason: str) -> str:
    """A reason's first line, with an ellipsis for each particular or list of them.

    Two failures for which this is the same were given the same reason.
    """
    return LISTS.sub("…", PARTICULARS.sub("…", reason.partition("\n")[0]))
