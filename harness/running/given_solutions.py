"""Validating solutions that a user brings, of problems that are not all Sudoku.

A solver prints only the shown variables, but the check may need others too, such as those that
MiniZinc introduces. An engine then looks for their values, and the validator checks the whole.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from harness.formats.instances.answers import InstanceAnswer
from harness.formats.instances.solutions.splitting import Style, WrittenSolution
from harness.formats.instances.solutions.values import NOTHING, GivenSolution, from_text
from harness.formats.options import ReadOptions
from harness.formats.sudoku.blocks import read_sudoku
from harness.formats.sudoku.context import ReadContext
from harness.judging import filled_grids
from harness.judging.instances import find_fault, objective_of
from harness.judging.narrowed import Narrowed
from harness.records.blocks import AnyBlock, Block, is_sudoku, sudoku_only
from harness.records.errors import HarnessError, InputError
from harness.records.settings import Limits, Settings
from harness.running.solving import Workers
from solvers import Fault, Instance, Puzzle, Task
from solvers.model import Literal

LOOK_AHEAD = 100_000
"""After this many Sudoku puzzles, the rest of a file is taken to be Sudoku too, and not held."""
COMPLETION_SECONDS = 60.0


class Finding(NamedTuple):
    fault: Fault | None = None
    objective: int | None = None


def look_for_instances(problems: Iterator[AnyBlock]) -> tuple[bool, Iterator[AnyBlock]]:
    """Return whether any of these problems is not a Sudoku, and all of them again."""
    seen, puzzles = [], 0
    for block in problems:
        seen.append(block)
        puzzles += len(block)
        if not is_sudoku(block) or puzzles >= LOOK_AHEAD:
            break
    return not all(map(is_sudoku, seen)), chain(seen, problems)


def findings(
    solutions: Iterable[WrittenSolution],
    problems: Iterable[AnyBlock],
    options: ReadOptions,
    warn: Callable[[str], None],
) -> Iterator[Finding]:
    """Hold solution N to problem N, or every solution to the problem if there is only one."""
    stream: Iterator[Puzzle | Instance] = (each for block in problems for each in block.batch)
    with Workers(None, Limits(COMPLETION_SECONDS), warn) as workers:
        for written, problem in filled_grids.paired(solutions, stream, "solution", "problem"):
            if isinstance(problem, Instance):
                yield judge(from_text(written, problem), problem, workers)
            else:
                yield Finding(_fault_of_grid(written, problem, options, warn))


def _fault_of_grid(
    written: WrittenSolution, puzzle: Puzzle, options: ReadOptions, warn: Callable[[str], None]
) -> Fault | None:
    """Among other problems, a Sudoku's solution is one line."""
    if written.style is Style.NO_SOLUTION:
        return Fault(str(NOTHING.mismatch))
    context = ReadContext(written.source, options.for_filled_grids(True), warn)
    try:
        grids = list(sudoku_only(read_sudoku(iter([written.text]), context)))
    except InputError as error:
        raise written.error(f"expected a Sudoku's solution on one line: {error.cause}") from None
    return next(filled_grids.faults_against(grids, Block.of([puzzle], written.source)))


def validate_one(given: GivenSolution, instance: Instance, warn: Callable[[str], None]) -> Finding:
    with Workers(None, Limits(COMPLETION_SECONDS), warn) as workers:
        return judge(given, instance, workers)


def judge(given: GivenSolution, instance: Instance, workers: Workers) -> Finding:
    if unknown := given.unknown_names:
        more = f" and {len(unknown) - 3:,} more" if len(unknown) > 3 else ""
        workers.warn(
            f"the problem lacks these, so they are ignored: {', '.join(unknown[:3])}{more}"
        )
    if given.mismatch:
        return Finding(Fault(given.mismatch))
    for variable, (name, domain) in enumerate(instance.domains.items()):
        if (value := given.values.get(variable)) is None:
            if variable < instance.shown:
                return Finding(Fault(f"{name} has no value", (variable,)))
        elif value not in domain:
            return Finding(Fault(f"{name} is {value}, which is outside its domain", (variable,)))
    if len(given.values) < instance.width:
        return _by_completing(given, instance, workers)
    values = [given.values[variable] for variable in range(instance.width)]
    if fault := find_fault(instance, values):
        return Finding(fault)
    return _with_objective(objective_of(instance, values) if instance.goal else None, given)


def _by_completing(given: GivenSolution, instance: Instance, workers: Workers) -> Finding:
    fixed = Narrowed.of(instance, *(Literal(*pair) for pair in given.values.items()))
    best = _complete(fixed, Task.OPTIMAL, workers)
    if best.values is None:
        missing = instance.width - len(given.values)
        return Finding(Fault(f"no values of the {missing:,} hidden variables make it a solution"))
    if given.objective not in (None, best.objective):
        # The hidden variables may leave the objective some freedom.
        claimed = replace(fixed, objective_value=given.objective)
        if _complete(claimed, Task.ANY, workers).values is not None:
            return Finding(None, given.objective)
    return _with_objective(best.objective, given)


def _complete(instance: Narrowed, task: Task, workers: Workers) -> InstanceAnswer:
    (solved,) = workers.solve(Block.of_instance(instance, "solution"), Settings(task).query)
    answer = solved.instance_answer()
    if answer.count < 0 and answer.values is None:
        why = ": ".join(filter(None, solved.trouble(0)))
        raise HarnessError(
            "cannot tell whether a solution is valid, since the search for the values of its "
            f"hidden variables did not finish ({why})"
        )
    return answer


def _with_objective(objective: int | None, given: GivenSolution) -> Finding:
    if given.objective in (None, objective):
        return Finding(None, objective)
    return Finding(Fault(f"its objective is {objective}, not {given.objective} as it says"))
