"""An attempt that was wrong, crashed or raised, with everything needed to reproduce it."""

import json
import shlex
from dataclasses import dataclass
from typing import Generic, TypeAlias

from typing_extensions import TypeVar

from harness.formats.instances.answers import solution_line
from harness.formats.instances.as_json import instance_to_json
from harness.formats.invocation import program
from harness.formats.sudoku.rules_json import puzzle_to_json
from harness.judging.validator import find_fault
from harness.records.attempts import Attempts
from harness.records.errors import BrokenRule
from harness.records.outcomes import Outcome
from solvers import Grid, Instance, Puzzle, Query, Rules, Task
from solvers.sudoku.notation import line_form
from solvers.sudoku.unloaded import UnloadedRule

Given = TypeVar("Given", bound=Puzzle | Instance)
Posed = TypeVar("Posed", bound=Puzzle | Instance, default=Puzzle, covariant=True)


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
    def replay(self) -> str:
        """A shell command that runs and judges this one attempt again."""
        words = [*program(), "compare", "-", "-s", self.spec, "--no-report"]
        if self.query.task is not Task.ANY or isinstance(self.puzzle, Instance):
            words += ["--task", self.query.task]
        if self.query.task is Task.COUNT:
            words += ["--limit", str(self.query.limit)]
        if self.query.timeout and self.query.timeout > 10:
            words += ["--timeout", f"{self.query.timeout:g}"]
        extras = self.puzzle.rules.extras if isinstance(self.puzzle, Puzzle) else ()
        if any(isinstance(rule, UnloadedRule) for rule in extras):
            words += ["--plugin", "FILE_OF_YOUR_RULES.py"]
        feed = ["printf", r"%s\n", *map(_one_line, self.before)] if self.before else ["echo"]
        return f"{shlex.join([*feed, self.text])} | {shlex.join(words)}"

    def as_json(self) -> dict[str, object]:
        if isinstance(puzzle := self.puzzle, Instance):
            givens, solution = None, self.grid and solution_line(puzzle, self.grid)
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


def _one_line(puzzle: Puzzle | Instance) -> str:
    if isinstance(puzzle, Instance):
        return json.dumps(instance_to_json(puzzle), separators=(",", ":"))
    if puzzle.rules == Rules.classic(9):
        return line_form(puzzle.cells, 9)
    return json.dumps(puzzle_to_json(puzzle), separators=(",", ":"))
