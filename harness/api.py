"""What the commands do, for Python. Bad input raises `HarnessError`; warnings go to `warnings`."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict, Unpack

from harness.analysis.summary import Summary, summarise
from harness.families import suites
from harness.families.every_family import EVERY_FAMILY
from harness.formats import python_values
from harness.formats.options import ReadOptions, RuleSet
from harness.formats.python_values import Puzzles
from harness.judging import filled_grids
from harness.records.blocks import AnyBlock, sudoku_only
from harness.records.errors import HarnessError
from harness.records.settings import Limits, Settings
from harness.report import rows, tables, words
from harness.running.given_solutions import look_for_instances, validate_one
from harness.running.race import Quiet, RunOptions, race
from harness.running.solving import Solved, solve_blocks
from harness.running.specs import SolverLike, Solvers, spec_of, specs_of
from harness.store.reader import RunReader
from harness.store.stored_puzzles import puzzles_of_run
from solvers import Instance, Puzzle, Task
from solvers.errors import unknown

if TYPE_CHECKING:
    import pandas


class Reading(TypedDict, total=False):
    """The flags `--rules`, `--box`, `--symbols`, `--skip-bad` and `--model`."""

    rules: str
    box: tuple[int, int]
    symbols: str
    skip_bad: bool
    model: str | os.PathLike[str]


@dataclass(frozen=True)
class Solution:
    """The result of solving one problem. Its solution has been validated."""

    puzzle: Puzzle | Instance = field(repr=False)
    """It is not printed, since an instance may hold megabytes."""
    outcome: str
    """`finished`, `timeout`, `memout`, `crash`, `error`, `skipped`, or `wrong` for a bad grid."""
    count: int | None
    """The solutions found, up to the task's limit; None unless it finished."""
    grid: list[list[int]] | None
    """The solution of a Sudoku."""
    detail: str = ""
    values: dict[str, int] | None = None
    """The solution of any other problem. After a time-out, it is the best that was found."""
    objective: int | None = None


@dataclass(frozen=True)
class Validation:
    """True for a solution. If not, `reason` says why, and `cells` in which cells or variables."""

    reason: str | None = None
    cells: tuple[int, ...] = ()
    objective: int | None = None

    def __bool__(self) -> bool:
        return self.reason is None


class Run:
    """A stored run. Get one from `compare` or `open_run`."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        with RunReader(Path(folder)) as reader:
            self.folder = reader.folder

    def __repr__(self) -> str:
        return f"<Run {self.folder}: {self.headline}>"

    @cached_property
    def _summary(self) -> Summary:
        with RunReader(self.folder) as reader:
            return summarise(reader)

    @property
    def headline(self) -> str:
        """One sentence that says who won, by how much and how surely."""
        return words.headline(self._summary)

    @property
    def ok(self) -> bool:
        """Whether something was measured, and no solver was wrong, crashed or raised."""
        return self._summary.exit_status == 0

    def summary(self) -> dict[str, Any]:
        """What `compare --json` prints."""
        return tables.as_json(self._summary)

    def rows(self) -> Iterator[dict[str, Any]]:
        """A dictionary for each attempt, as `export` gives them."""
        with RunReader(self.folder) as reader:
            yield from rows.rows(reader)

    def dataframe(self) -> pandas.DataFrame:
        """The same rows as a pandas DataFrame."""
        import pandas

        return pandas.DataFrame(self.rows(), columns=list(rows.FIELDS)).astype(
            dict.fromkeys(("count", "seed", "objective"), "Int64")
        )

    def report(self) -> Path:
        """Write `report.html`, and return its path."""
        from harness.report.page import write_report

        with RunReader(self.folder) as reader:
            return write_report(reader, summarise(reader))


def open_run(folder: str | os.PathLike[str]) -> Run:
    """Open a run folder, finished or not. No code is run."""
    return Run(folder)


def read(source: Puzzles, **reading: Unpack[Reading]) -> list[Any]:
    """Each `Puzzle` or `Instance` in a file, folder, run, suite, text, list or array."""
    return [p for block in _blocks(source, _options(reading)) for p in block.batch]


def compare(
    puzzles: Puzzles | None = None,
    solvers: Solvers | None = None,
    *,
    task: Task | str = "optimal",
    limit: int = 1000,
    timeout: float = 10.0,
    memory: float | None = None,
    jobs: int = 1,
    repeat: int = 1,
    isomorphs: int = 1,
    first: int | None = None,
    sample: int | None = None,
    seed: int = 0,
    referee: str = "auto",
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    report: bool = True,
    cluster: str | None = None,
    prove: bool = False,
    proofs: str | os.PathLike[str] | None = None,
    tags: Mapping[str, object] | None = None,
    **reading: Unpack[Reading],
) -> Run:
    """Run solvers on puzzles; judge and store every attempt. The keywords are the flags.

    `solvers` are specs, functions, or `Solver` classes or instances; a mapping gives them labels.
    """
    prove = bool(prove) or proofs is not None
    settings = Settings(
        _task(task), limit, timeout, memory, repeat, isomorphs, first, sample, seed, referee, prove
    )
    folder, kept = (None if each is None else Path(each) for each in (out, proofs))
    run_options = RunOptions(
        folder, resume, jobs, cluster, kept, {str(k): str(v) for k, v in (tags or {}).items()}
    )
    if puzzles is None:
        puzzles = reading.get("model") or suites.DEFAULT
    blocks, specs = _blocks(puzzles, _options(reading)), specs_of(solvers)
    run = Run(
        race(
            blocks,
            EVERY_FAMILY,
            specs,
            settings,
            run_options,
            "harness.compare(...), from Python",
            Quiet(python_values.warn),
        )
    )
    if report:
        run.report()
    return run


def solve_all(
    puzzles: Puzzles,
    solver: SolverLike | None = None,
    *,
    task: Task | str = "optimal",
    limit: int = 1000,
    timeout: float | None = None,
    memory: float | None = None,
    **reading: Unpack[Reading],
) -> list[Solution]:
    """Solve each puzzle, by default with the fastest solver that takes it."""
    query, limits = Settings(_task(task), limit).query, Limits(timeout, memory)
    spec = None if solver is None else spec_of(solver)
    blocks = _blocks(puzzles, _options(reading))
    solved = solve_blocks(blocks, spec, query, limits, python_values.warn)
    return [solution for each in solved for solution in _solutions(each)]


def _solutions(solved: Solved) -> Iterator[Solution]:
    for at, count in enumerate(solved.counts.tolist()):
        puzzle = solved.block.batch.puzzle(at)
        outcome, detail = solved.trouble(at) if count < 0 else ("finished", "")
        solution = Solution(puzzle, outcome, None if count < 0 else count, None, detail)
        if isinstance(puzzle, Instance):
            answer = solved.instance_answer()
            solution = replace(solution, values=answer.named, objective=answer.objective)
        elif count > 0:
            grid = solved.attempts.grids[at, 0].reshape(puzzle.rules.size, -1).tolist()
            solution = replace(solution, grid=grid)
        yield solution


def solve(
    puzzle: Puzzles,
    solver: SolverLike | None = None,
    *,
    task: Task | str = "optimal",
    limit: int = 1000,
    timeout: float | None = None,
    memory: float | None = None,
    **reading: Unpack[Reading],
) -> Solution:
    """Solve exactly one puzzle. The arguments are those of `solve_all`."""
    puzzles = read(puzzle, **reading)
    if len(puzzles) != 1:
        raise HarnessError(f"solve takes one puzzle, not {len(puzzles)}: use solve_all")
    return solve_all(puzzles, solver, task=task, limit=limit, timeout=timeout, memory=memory)[0]


def validate(grid: Any, puzzle: Puzzles | None = None, **reading: Unpack[Reading]) -> Validation:
    """Whether one filled grid is valid and, given a `puzzle`, keeps its rules and givens.

    For a problem of another family, `grid` is its solution: a mapping by name, the values in order,
    or a solver's output as text or in a file.
    """
    options = _options(reading)
    if puzzle is None:
        grids = sudoku_only(_blocks(grid, options.for_filled_grids(False)))
        faults = list(filled_grids.faults(grids))
    else:
        has_instances, problems = look_for_instances(_blocks(puzzle, options))
        if has_instances:
            return _validate_values(grid, [each for block in problems for each in block.batch])
        grids = sudoku_only(_blocks(grid, options.for_filled_grids(True)))
        faults = list(filled_grids.faults_against(grids, sudoku_only(problems)))
    if len(faults) != 1:
        raise HarnessError(f"validate takes one grid, not {len(faults)}")
    return Validation(faults[0].reason, faults[0].cells) if faults[0] else Validation()


def _validate_values(solution: object, problems: list[Any]) -> Validation:
    if len(problems) != 1:
        raise HarnessError(f"validate takes one problem, not {len(problems)}")
    given = python_values.solution_of(solution, problems[0])
    fault, objective = validate_one(given, problems[0], python_values.warn)
    return Validation(fault.reason, fault.cells) if fault else Validation(objective=objective)


def _blocks(puzzles: Puzzles, options: ReadOptions) -> Iterator[AnyBlock]:
    return python_values.blocks_of(puzzles, options, suites.FILES, puzzles_of_run)


def _task(name: str) -> Task:
    if name not in tuple(Task):
        raise HarnessError(unknown("task", name, Task))
    return Task(name)


def _options(reading: Reading) -> ReadOptions:
    if strange := reading.keys() - Reading.__annotations__.keys():
        raise TypeError(f"unexpected keyword argument {strange.pop()!r}")
    rules = reading.get("rules", "classic")
    if rules not in tuple(RuleSet):
        raise HarnessError(unknown("rules", rules, RuleSet))
    box, symbols, model = reading.get("box"), reading.get("symbols"), reading.get("model")
    return ReadOptions(
        RuleSet(rules),
        box and (box[0], box[1]),
        symbols,
        reading.get("skip_bad", False),
        model=Path(model) if model else None,
    )
