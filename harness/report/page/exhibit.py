"""One problem as a page shows it, with the answers and the faults that are added to it."""

import re
from collections.abc import Iterable

from harness.analysis.failures import SOLUTION, AnyFailure
from harness.formats.printable import printable
from harness.report.views import view_of
from harness.report.views.general import Place
from harness.report.views.text import Json
from solvers import Grid, Instance, Puzzle

BETTER = re.compile(r"found a valid solution with the objective (-?\d+)")


class Exhibit:
    def __init__(self, problem: Puzzle | Instance) -> None:
        self._problem, self._view = problem, view_of(problem.structure_and_givens()[0].family)
        self._answers: dict[Grid, int] = {}
        self._broken: set[Place] = set()

    def add_answer(self, values: Grid | None) -> int | None:
        """Return its number. Equal answers share one."""
        return self._answers.setdefault(values, len(self._answers)) if values else None

    def add_failure(self, failure: AnyFailure, valid: Iterable[tuple[Grid, int]] = ()) -> Json:
        """Return what the attempt needs to show its fault.

        `valid` has other solvers' solutions with their objectives, in case the reason does not
        spell out the one that refutes it.
        """
        view, problem, grid = self._view, self._problem, failure.grid
        if place := view.broken_line(problem, failure.reason):
            self._broken.add(place)
        refutation = self._refutation(failure, valid)
        return {
            "answer": self.add_answer(grid),
            "refutation": self.add_answer(refutation),
            "marked": view.marked(problem, grid) if grid and failure.marked else None,
            "broken": place and (printable(place.file), place.line),
            "offending": printable(view.offending_values(failure)) or None,
            "replay": printable(failure.replay),
        }

    def _refutation(self, failure: AnyFailure, valid: Iterable[tuple[Grid, int]]) -> Grid | None:
        words = re.search(SOLUTION, failure.reason)
        if words and (spelt_out := self._view.solution_in(self._problem, words[0])):
            return spelt_out
        if better := BETTER.search(failure.reason):
            return next((each for each, objective in valid if objective == int(better[1])), None)
        is_any_enough = "it says there is no solution, but" in failure.reason
        return next((each for each, _ in valid), None) if is_any_enough else None

    def as_json(self) -> Json:
        return self._view.for_page(self._problem, self._answers, self._broken)
