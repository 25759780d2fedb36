"""An attempt that was wrong, crashed or raised, with everything needed to reproduce it."""

import json
import shlex
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, NamedTuple, TypeAlias

from typing_extensions import TypeVar

from harness.formats import plugins
from harness.formats.instances.answers import solution_line
from harness.formats.instances.as_json import instance_to_json
from harness.formats.invocation import program
from harness.formats.sudoku.rules_json import puzzle_to_json
from harness.judging.validator import find_fault
from harness.records.attempts import Attempts
from harness.records.errors import BrokenRule
from harness.records.outcomes import Outcome
from harness.store.unloaded import UnloadedInstance
from solvers import Grid, Instance, Puzzle, Query, Rules, Task, family_classes
from solvers.sudoku.notation import line_form
from solvers.sudoku.unloaded import UnloadedRule

Given = TypeVar("Given", bound=Puzzle | Instance)
Posed = TypeVar("Posed", bound=Puzzle | Instance, default=Puzzle, covariant=True)

LONGEST_ECHO = 2000
"""An instance whose text is longer than this is replayed from the run that stores it."""
LARGEST_DRAWING = 10_000
"""In characters."""


class StoredAt(NamedTuple):
    """Where a run keeps a problem, and what makes one of its isomorphs again."""

    folder: Path
    number: int
    """Its index in the run."""
    isomorph: int
    seed: int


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
    """`wrong`, `crash` or `error`."""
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
    with_proofs: bool = False
    """Whether its run had --prove, without which the fault may not show."""
    cause: str = ""
    """From `check`: the same words for all the failures that probably come from one bug."""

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
    def text(self) -> str:
        """The puzzle on one line, in a form that keeps its rules."""
        return _one_line(self.puzzle)

    @property
    def variables(self) -> dict[str, int]:
        """On an instance, the name and the value of each variable that shows the fault."""
        if not (isinstance(self.puzzle, Instance) and self.grid and self.marked):
            return {}
        names = list(self.puzzle.domains)
        return {names[at]: self.grid[at] for at in self.marked if 0 <= at < len(names)}

    @property
    def drawing(self) -> str | None:
        """On an instance, its family's picture of a wrong answer, if that can be drawn."""
        if not (isinstance(self.puzzle, Instance) and self.grid and self.kind == "wrong"):
            return None
        domains = self.puzzle.domains.values()
        with suppress(Exception):  # A user's `draw` may expect a valid solution.
            if all(value in domain for value, domain in zip(self.grid, domains, strict=True)):
                drawn = self.puzzle.draw(self.grid)
                return drawn if isinstance(drawn, str) and len(drawn) <= LARGEST_DRAWING else None
        return None

    @property
    def replay(self) -> str:
        """A shell command that runs and judges this one attempt again."""
        words = [*program(), "compare", "-", "-s", self.spec, "--no-report"]
        if self.query.task is not Task.ANY or isinstance(self.puzzle, Instance):
            words += ["--task", self.query.task]
        if self.query.task is Task.COUNT:
            words += ["--limit", str(self.query.limit)]
        if self.query.timeout and self.query.timeout > 10:
            words += ["--timeout", f"{self.query.timeout:g}"]
        if self.with_proofs:
            words.append("--prove")
        if isinstance(self.puzzle, Instance):
            return self._replay_instance(self.puzzle, words)
        if any(isinstance(rule, UnloadedRule) for rule in self.puzzle.rules.extras):
            words += ["--plugin", "FILE_OF_YOUR_RULES.py"]
        feed = ["printf", r"%s\n", *map(_one_line, self.before)] if self.before else ["echo"]
        return f"{shlex.join([*feed, self.text])} | {shlex.join(words)}"

    def _replay_instance(self, instance: Instance, compare: list[str]) -> str:
        plugin, text = _plugin_for(instance), self.text
        feed = shlex.join(["printf", r"%s\n", text])
        if len(text) > LONGEST_ECHO and (stored := self.stored):
            convert = [*program(), "convert", str(stored.folder.absolute()), "--format", "jsonl"]
            feed = f"{shlex.join(convert + plugin)} | sed -n {stored.number + 1}p"
            if stored.isomorph:
                compare += ["--isomorphs", str(stored.isomorph + 1), "--seed", str(stored.seed)]
        return f"{feed} | {shlex.join(compare + plugin)}"

    def as_json(self) -> dict[str, object]:
        more: dict[str, object] = {}
        if isinstance(puzzle := self.puzzle, Instance):
            givens, solution = None, self.grid and solution_line(puzzle, self.grid)
            more = {"family": puzzle.family, "variables": self.variables, "drawing": self.drawing}
        else:
            givens = line_form(puzzle.cells, puzzle.rules.size)
            solution = self.grid and line_form(self.grid, puzzle.rules.size)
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


def _grid_to_show(
    puzzle: Puzzle | Instance, grids: list[Grid]
) -> tuple[Grid | None, tuple[int, ...]]:
    """The first invalid grid and the cells that show its fault, or else the first grid."""
    rules, givens = (puzzle, ()) if isinstance(puzzle, Instance) else (puzzle.rules, puzzle.cells)
    try:
        for grid in grids:
            if fault := find_fault(rules, grid, givens):
                return grid, fault.cells
    except BrokenRule:  # A user's rule is not loaded, so of two grids either may be at fault.
        return (grids[0] if len(grids) == 1 else None), ()
    return next(iter(grids), None), ()


def _plugin_for(instance: Instance) -> list[str]:
    """The flag that loads a user's own family, unless `program` has it already."""
    cls, file = type(instance), None
    if cls is not UnloadedInstance:
        if family_classes.is_built_in(cls) or plugins.loaded:
            return []
        if cls.__module__ != "__main__":  # To import a script would run it.
            file = getattr(sys.modules.get(cls.__module__), "__file__", None)
    return ["--plugin", file or "FILE_OF_YOUR_FAMILY.py"]


def _one_line(puzzle: Puzzle | Instance) -> str:
    if isinstance(puzzle, Instance):
        return json.dumps(instance_to_json(puzzle), separators=(",", ":"))
    if puzzle.rules == Rules.classic(9):
        return line_form(puzzle.cells, 9)
    return json.dumps(puzzle_to_json(puzzle), separators=(",", ":"))
