"""An attempt that was wrong, crashed or raised, with everything needed to reproduce it."""

import json
import shlex
from dataclasses import dataclass

from harness.formats.invocation import program
from harness.formats.sudoku.rules_json import puzzle_to_json
from harness.judging.validator import find_fault
from harness.records.attempts import Attempts
from harness.records.errors import BrokenRule
from harness.records.outcomes import Outcome
from solvers import Grid, Puzzle, Query, Rules, Task
from solvers.sudoku.notation import line_form
from solvers.sudoku.unloaded import UnloadedRule


@dataclass(frozen=True)
class Failure:
    solver: str
    spec: str
    name: str
    """The puzzle's id."""
    puzzle: Puzzle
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
    before: tuple[Puzzle, ...] = ()
    """Puzzles that the solver must meet first for the fault to show."""

    @staticmethod
    def of(
        solver: str, spec: str, name: str, puzzle: Puzzle, query: Query, attempt: Attempts
    ) -> "Failure":
        """Describe one failed attempt. The attempt's detail becomes the reason."""
        row = attempt.rows[0]
        grids = [tuple(grid) for grid in attempt.grids[0, : row["witnesses"]].tolist()]
        grid, marked = _grid_to_show(puzzle, grids)
        kind = "wrong" if row["outcome"] == Outcome.FINISHED else str(Outcome(row["outcome"]))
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
        if self.query.task is not Task.ANY:
            words += ["--task", self.query.task]
        if self.query.task is Task.COUNT:
            words += ["--limit", str(self.query.limit)]
        if self.query.timeout and self.query.timeout > 10:
            words += ["--timeout", f"{self.query.timeout:g}"]
        if any(isinstance(rule, UnloadedRule) for rule in self.puzzle.rules.extras):
            words += ["--plugin", "FILE_OF_YOUR_RULES.py"]
        feed = ["printf", r"%s\n", *map(_one_line, self.before)] if self.before else ["echo"]
        return f"{shlex.join([*feed, self.text])} | {shlex.join(words)}"

    def as_json(self) -> dict[str, object]:
        size = self.puzzle.rules.size
        return {
            "solver": self.solver,
            "puzzle": self.name,
            "givens": line_form(self.puzzle.cells, size),
            "task": self.query.task,
            "kind": self.kind,
            "reason": self.reason,
            "solution": self.grid and line_form(self.grid, size),
            "replay": self.replay,
        }


def _grid_to_show(puzzle: Puzzle, grids: list[Grid]) -> tuple[Grid | None, tuple[int, ...]]:
    """The first invalid grid and the cells that show its fault, or else the first grid."""
    try:
        for grid in grids:
            if fault := find_fault(puzzle.rules, grid, puzzle.cells):
                return grid, fault.cells
    except BrokenRule:  # A user's rule is not loaded, so of two grids either may be at fault.
        return (grids[0] if len(grids) == 1 else None), ()
    return next(iter(grids), None), ()


def _one_line(puzzle: Puzzle) -> str:
    if puzzle.rules == Rules.classic(9):
        return line_form(puzzle.cells, 9)
    return json.dumps(puzzle_to_json(puzzle), separators=(",", ":"))
