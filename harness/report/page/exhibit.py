"""One problem as a page shows it, with the answers and the faults that are added to it."""

import re
from collections.abc import Iterable

from harness.analysis.failures import SOLUTION, AnyFailure
from harness.formats.printable import printable
from harness.report.views import view_of
from harness.report.views.general import Place
from harness.report.views.text import Json
from solvers import Grid, Instance, Puzzle

REFUTED_BY_A_SOLUTION = re.compile("this is one: |this is smaller: |found a valid solution")


class Exhibit:
    def __init__(self, problem: Puzzle | Instance) -> None:
        self._problem, self._view = problem, view_of(problem.structure_and_givens()[0].family)
        self._answers: dict[Grid, int] = {}
        self._broken: set[Place] = set()

    def add_answer(self, values: Grid | None) -> int | None:
        """Return its number. Equal answers share one."""
        return self._answers.setdefault(values, len(self._answers)) if values else None

    def add_failure(self, failure: AnyFailure, valid: Iterable[Grid] = ()) -> Json:
        """Return what the attempt needs to show its fault.

        `valid` has other solvers' solutions, best first, in case the reason does not spell one out.
        """
        view, problem, grid, reason = self._view, self._problem, failure.grid, failure.reason
        if place := view.broken_line(problem, reason):
            self._broken.add(place)
        refutation = None
        if REFUTED_BY_A_SOLUTION.search(reason):
            words = re.search(SOLUTION, reason)
            refutation = words and view.solution_in(problem, words[0])
            refutation = refutation or next((each for each in valid if each != grid), None)
        return {
            "answer": self.add_answer(grid),
            "refutation": self.add_answer(refutation),
            "marked": view.marked(problem, grid) if grid and failure.marked else None,
            "broken": place and (printable(place.file), place.line),
            "offending": printable(view.offending_values(failure)) or None,
            "replay": printable(failure.replay),
        }

    def as_json(self) -> Json:
        return self._view.for_page(self._problem, self._answers, self._broken)
