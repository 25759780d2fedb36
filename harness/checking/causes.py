"""Telling a solver's failures apart by their likely cause, so that one bug cannot hide another."""

from collections.abc import Callable

from harness.analysis.failures import AnyFailure
from harness.analysis.reasons import without_particulars
from solvers import Instance, Puzzle, Task

CLASHING_GIVENS = "it fails on givens that clash"
ON_UNSOLVABLE = " on a puzzle that has no solution"
ON_FULL, ON_EMPTY = " on a full grid", " on the empty grid"


def likely_cause(failure: AnyFailure, count: int, has_solution: Callable[[Puzzle], bool]) -> str:
    """Describe what went wrong, and on what kind of puzzle. `count` is the solver's claim."""
    puzzle, symptom = failure.puzzle, _symptom(failure, count)
    if isinstance(puzzle, Instance):
        return symptom
    if puzzle.used() is None:
        return CLASHING_GIVENS
    if count and not has_solution(puzzle):
        is_a_grid = failure.kind == "wrong" and count > 0
        return ("it gives a grid" if is_a_grid else symptom) + ON_UNSOLVABLE
    return symptom + (ON_FULL if all(puzzle.cells) else "" if any(puzzle.cells) else ON_EMPTY)


def is_on_bad_input(cause: str) -> bool:
    """Whether --assume-valid would have spared the solver this failure."""
    return cause == CLASHING_GIVENS or cause.endswith(ON_UNSOLVABLE)


def rank(cause: str) -> tuple[bool, bool]:
    """Failures on ordinary puzzles matter the most, and come first."""
    return is_on_bad_input(cause), cause.endswith((ON_FULL, ON_EMPTY))


def _symptom(failure: AnyFailure, count: int) -> str:
    if failure.kind != "wrong":
        said = without_particulars(failure.reason)
        return f"it {'raises' if failure.kind == 'error' else 'crashes:'} {said}"
    if failure.marked:
        return _fault(failure)
    if count <= 0:
        return "it says there is no solution" if count == 0 else "it gives no usable answer"
    if failure.query.task in (Task.UNIQUE, Task.COUNT):
        return "it miscounts"
    return "it gives a wrong solution" if failure.query.task is Task.ANY else "it misses the best"


def _fault(failure: AnyFailure) -> str:
    if isinstance(failure.puzzle, Puzzle) and failure.grid and len(failure.marked) == 1:
        (cell,) = failure.marked
        if not 1 <= failure.grid[cell] <= failure.puzzle.rules.size:
            return "it leaves a cell without a proper value"
        if failure.puzzle.cells[cell] not in (0, failure.grid[cell]):
            return "it changes a given"
    return "it breaks a rule"
