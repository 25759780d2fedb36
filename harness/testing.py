"""Checks for your own test suite: of a solver, and of a rule or a family."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from harness.checking import checks, instance_lowering, lowering, output, saved
from harness.checking.options import CheckOptions
from harness.checking.scope import Scope
from harness.families import suites
from harness.formats import python_values
from harness.formats.options import ReadOptions
from harness.running.specs import SolverLike, spec_of
from harness.store.stored_puzzles import puzzles_of_run
from solvers import Instance, Rules

__all__ = ["assert_correct", "assert_lowering_matches"]


def assert_correct(
    solver: SolverLike,
    *,
    budget: float = 20.0,
    tasks: Iterable[str] = (),
    sizes: Iterable[int] | int = (),
    rules: Iterable[str] = (),
    puzzles: python_values.Puzzles = (),
    timeout: float = 10.0,
    seed: int = 0,
    out: str | os.PathLike[str] = saved.FOLDER,
    families: Iterable[str] = (),
) -> None:
    """Check a function, `Solver` or spec. Raises AssertionError with each failure, shrunk."""
    __tracebackhide__ = True
    scope = Scope.chosen(*map(_listed, (tasks, sizes, rules, families)))
    files = list(python_values.blocks_of(puzzles, ReadOptions(), suites.FILES, puzzles_of_run))
    options = CheckOptions(scope, budget, timeout, seed=seed)
    (checked,) = checks.check(
        [spec_of(solver)], files, options, folder=Path(out), warn=python_values.warn
    )
    if checked.status:
        raise AssertionError(output.as_text(checked))


def assert_lowering_matches(rules: Rules | Instance) -> None:
    """Raises AssertionError with values on which `check` and `lower` disagree.

    Of Sudoku's rules, it tests the extras. Of an instance, it also tests `objective`, `reduce` and
    `disguise`. The test is exhaustive on a 4x4 grid, and on up to 20,000 assignments.
    """
    __tracebackhide__ = True
    found = (
        instance_lowering.mismatch(rules)
        if isinstance(rules, Instance)
        else lowering.mismatch(rules)
    )
    if found:
        raise AssertionError(found)


def _listed(given: Any) -> tuple[Any, ...]:
    return (given,) if isinstance(given, str | int) else tuple(given)
