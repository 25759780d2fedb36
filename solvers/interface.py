"""The interface that every solver implements."""

from __future__ import annotations

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextvars import ContextVar, copy_context
from dataclasses import KW_ONLY, dataclass, field, replace
from enum import StrEnum
from itertools import islice
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeAlias, TypeVar, cast

from solvers.clock import CLOCK, NO_CLOCK, clock_paused
from solvers.errors import BadAnswer
from solvers.instance import Instance
from solvers.reporting import unheard
from solvers.structure import Structure
from solvers.sudoku.puzzle import Puzzle, Rules
from solvers.sudoku.rule import Rule

if TYPE_CHECKING:  # NumPy stays out of the workers that can do without it: they restart faster
    from pathlib import Path

    from numpy.typing import NDArray

Model = TypeVar("Model")
Improved: TypeAlias = Callable[[Sequence[int]], None]
"""What a solver calls with each better solution, as soon as it has found it."""

DERIVED_SMALLEST = "derived smallest"
"""The lineage of every backend that leaves the task `smallest` to `derive_smallest`."""
FEW_VALUES = 32
"""While more values than this could be a variable's lowest, `derive_smallest` halves them."""
OWN_TIME = "reported_s"
"""The name under which `Answer.stats` holds the seconds that the solver says that it took."""
BUILD_TIME = "build_s"
"""The same for the seconds of its search in which a program was still building its model."""
TIME_LIMIT = ContextVar[float | None]("time limit", default=None)
"""The seconds that the attempt may take, for a solver that winds up by itself."""


class Task(StrEnum):
    """What is asked about a puzzle."""

    ANY = "any"
    SMALLEST = "smallest"
    UNIQUE = "unique"
    COUNT = "count"
    OPTIMAL = "optimal"

    def on(self, structure: Structure) -> Task:
        """Without an objective, `optimal` is `any`."""
        return Task.ANY if self is Task.OPTIMAL and not structure.goal else self

    def limit(self, count_limit: int) -> int:
        """How many solutions the search stops at."""
        return {Task.UNIQUE: 2, Task.COUNT: count_limit}.get(self, 1)


@dataclass(frozen=True)
class Query:
    """A task, the number of solutions to stop at, and the seconds that each puzzle may take."""

    task: Task
    limit: int
    timeout: float | None = None

    def on(self, structure: Structure) -> Query:
        """The same query, with the task that it comes to on such problems."""
        task = self.task.on(structure)
        return self if task is self.task else replace(self, task=task)


@dataclass(frozen=True)
class Answer:
    """A claim: `count` solutions, of which the first two are shown, flat or as rows.

    A solution of an instance is a flat list with a value for each of its variables. If there is an
    objective, one more value may follow: the objective that the solver claims for the solution.
    """

    count: int
    grids: Sequence[Sequence[Any]] = ()
    stats: Mapping[str, float] = field(default_factory=dict)
    """The solver's own counters, such as nodes or conflicts."""

    @staticmethod
    def collect(solutions: Iterable[Sequence[Any]], limit: int) -> Answer:
        """Count up to `limit` solutions, copying the first two as they come."""
        stream = islice(solutions, limit)
        grids = [_copy(grid) for grid in islice(stream, 2)]
        return Answer(len(grids) + sum(1 for _ in stream), grids)

    def with_stats(self, **stats: float) -> Answer:
        return Answer(self.count, self.grids, {**self.stats, **stats})


NO_SOLUTION = Answer(0)


def _copy(grid: Any) -> Any:
    """A snapshot of a grid, flat or as rows, for a search that goes on to reuse its storage.

    What is not a grid at all is left as it is, for the harness to report.
    """
    if hasattr(grid, "tolist"):
        grid = grid.tolist()
    if isinstance(grid, dict):
        return dict(grid)
    if not isinstance(grid, list | tuple | bytearray):
        return grid
    if not grid or not hasattr(grid[0], "__len__"):
        return tuple(grid)
    return tuple([tuple(row) if type(row) is list else _copy(row) for row in grid])


class Solver(ABC, Generic[Model]):
    """A backend. Only `search` is required; the fields of a dataclass are its options.

    The harness times `build` and `search` and ranks by their sum.
    """

    starts_processes: ClassVar[bool] = False
    """Whether each call runs a program, whose start-up cost the harness then measures."""
    has_cpu_time: ClassVar[bool] = True
    """False if it works in a process that stays alive, whose processor time cannot be counted."""

    @property
    def engine(self) -> str | None:
        """The name of the search engine behind it, if other backends may use that engine too."""
        return None

    def thread_count(self) -> int | None:
        """How many threads it searches with, if it knows. 0 stands for one on each core."""
        return None

    def lineages(self, rules: Structure, task: Task) -> frozenset[str]:
        """Names for the code that decides its answers: its engine, and any shared encoder.

        Two backends confirm each other's claims only if they have no lineage in common.
        """
        names = {self.engine} if self.engine else set()
        if task is Task.SMALLEST and type(self).smallest is Solver.smallest:
            names.add(DERIVED_SMALLEST)
        return frozenset(names)

    def version(self) -> str:
        """The engine's version. Raises `Unavailable` if it cannot run here."""
        return ""

    def sources(self) -> Sequence[Path]:
        """Files other than Python modules that decide its answers. A change to one stops a run."""
        return ()

    def understands(self, rule: Rule) -> bool:
        """Whether it obeys this rule of `rules.extras`. If not, it is not given the puzzle."""
        return False

    def declines(self, rules: Rules, task: Task) -> str | None:
        """The reason why it does not take such puzzles, if there is one."""
        return None

    def declines_instance(self, instance: Instance, task: Task) -> str | None:
        """The same for a problem of another family. Return None, and `build` is given it."""
        return "takes only Sudoku"

    def build(self, puzzle: Puzzle) -> Model:
        """Make what `search` works on: by default, the puzzle itself."""
        return cast("Model", puzzle)

    @abstractmethod
    def search(self, model: Model, limit: int) -> Answer:
        """Find solutions until there are `limit` of them, or no more."""

    def smallest(self, model: Model, puzzle: Puzzle) -> Answer:
        """The first solution in row-major order. It is derived by trying values as givens."""
        rules = puzzle.rules

        def search(start: list[int], values: Sequence[int]) -> Answer:
            cell, (value,) = len(start), values
            cells = [given or fixed for given, fixed in zip(puzzle.cells, start, strict=False)]
            cells += puzzle.cells[cell:]
            peers = (peer for group in rules.groups_of[cell] for peer in rules.groups[group])
            if any(cells[peer] == value for peer in peers):
                return Answer(0)
            cells[cell] = value
            return self.search(self.build(Puzzle(rules, tuple(cells))), 2)

        domains = (() if given else rules.values for given in puzzle.cells)
        return derive_smallest(self.search(model, 2), domains, search, limit=2, at_once=1)

    def optimise(self, model: Model, puzzle: Any, improved: Improved) -> Answer:
        """Pass each better solution to `improved`, and return the last once it is known to be best.

        A solver that stops without knowing that raises `GaveUp`.
        """
        raise NotImplementedError

    def solve(
        self, puzzle: Puzzle | Instance, task: Task | str = Task.ANY, limit: int = 1000
    ) -> Answer:
        """Build and search in this process, with no validation. `limit` applies to `count`.

        Another solver may call this during its attempt, whose clock and bound stay as they are.
        """
        if isinstance(puzzle, Instance):
            task = Task(task).on(puzzle)
            reason = why_declined(self, puzzle, task)
        elif isinstance(puzzle, Puzzle):
            task, reason = Task(task).on(puzzle.rules), _unknown_rules(self, puzzle.rules)
        else:
            task, reason = Task(task), None
        if reason:
            raise ValueError(f"{type(self).__name__} {reason}")

        def off_the_clock() -> Answer:
            CLOCK.set(NO_CLOCK)
            model = self.build(cast("Puzzle", puzzle))
            return answer_query(self, model, puzzle, Query(task, task.limit(limit)))

        with unheard():
            return copy_context().run(off_the_clock)


class AsStated:
    """A problem in the hands of a program that reads the problem's own format.

    Its methods are called with the clock stopped. A `Stream` runs it while the program lives.
    """

    def search(self, limit: int) -> Answer:
        raise NotImplementedError

    def smallest(self) -> Answer:
        raise NotImplementedError

    def optimise(self, improved: Improved) -> Answer:
        raise NotImplementedError


def answer_query(
    solver: Solver[Model],
    model: Model,
    puzzle: Any,
    query: Query,
    improved: Improved = lambda solution: None,
) -> Answer:
    """Call the method that does the query's task."""
    TIME_LIMIT.set(query.timeout)
    if isinstance(model, AsStated):
        with clock_paused():
            if query.task is Task.OPTIMAL:
                return model.optimise(improved)
            return model.smallest() if query.task is Task.SMALLEST else model.search(query.limit)
    if query.task is Task.SMALLEST:
        return solver.smallest(model, puzzle)
    if query.task is Task.OPTIMAL:
        return solver.optimise(model, puzzle, improved)
    return solver.search(model, query.limit)


def why_declined(solver: Solver[Any], structure: Structure, task: Task) -> str | None:
    """The reason why a solver must not be given such problems, if there is one."""
    if isinstance(structure, Rules):
        return _unknown_rules(solver, structure) or solver.declines(structure, task)
    method = {Task.SMALLEST: "smallest", Task.OPTIMAL: "optimise"}.get(task)
    lacks_it = method and getattr(type(solver), method) is getattr(Solver, method)
    no_method = f"has no method {method}, which the task {task} needs" if lacks_it else None
    return solver.declines_instance(cast("Instance", structure), task) or no_method


def takes_batches(solver: Solver[Any], structure: Structure, task: Task) -> bool:
    """Whether `search_batch` answers such puzzles."""
    return (
        isinstance(structure, Rules)
        and isinstance(solver, BatchSolver)
        and solver.wants_batches()
        and (solver.finds_smallest or task is not Task.SMALLEST)
    )


def _unknown_rules(solver: Solver[Any], rules: Rules) -> str | None:
    """A solver's own `declines` cannot be asked, since it may be older than the rules."""
    if not rules.extras:
        return None
    names = sorted({rule.name for rule in rules.extras if not solver.understands(rule)})
    return f"does not know the rule{'s' * (len(names) > 1)} {', '.join(names)}" if names else None


def derive_smallest(
    first: Answer,
    domains: Iterable[Sequence[int]],
    search: Callable[[list[int], Sequence[int]], Answer],
    limit: int = 1,
    at_once: int | None = None,
) -> Answer:
    """Variable by variable, ask for a solution with a lower value than the best one has.

    `first` answers a search for two solutions. `search(start, values)` looks for `limit` solutions
    that begin with `start` and go on with one of the values, of which it takes `at_once` at most.
    """
    if first.count < 2:
        return Answer(first.count, [_copy(grid) for grid in first.grids[:1]])
    best = min(map(_flat, first.grids))
    for variable, domain in enumerate(domains):
        lower = domain[: bisect_left(domain, best[variable])]
        asked = lower[:at_once]
        while asked:
            if (found := search(best[:variable], asked)).count:
                best = min(map(_flat, found.grids))
                if found.count < limit:  # It is the only solution that is left.
                    return Answer(1, [tuple(best)])
                lower = asked[: bisect_left(asked, best[variable], hi=len(asked) - 1)]
            else:
                lower = lower[len(asked) :]
            asked = (lower[: len(lower) // 2] if len(lower) > FEW_VALUES else lower)[:at_once]
    return Answer(1, [tuple(best)])


def _flat(grid: Any) -> list[int]:
    """A flat copy, since the next search may overwrite the grid."""
    grid = _copy(grid)
    has_rows = len(grid) and hasattr(grid[0], "__len__")
    return [value for row in grid for value in row] if has_rows else list(grid)


@dataclass(frozen=True)
class Batch:
    """Problems that share their structure, with a row of `cells` (uint8) for the givens of each.

    An instance has no givens, so its batch has one empty row.
    """

    structure: Structure
    cells: NDArray[Any]

    @staticmethod
    def of(*problems: Puzzle | Instance) -> Batch:
        import numpy as np

        structures, givens = zip(*(each.structure_and_givens() for each in problems), strict=True)
        return Batch(structures[0], np.array(givens, dtype=np.uint8))

    @property
    def rules(self) -> Rules:
        """The structure of a batch of Sudoku, which is the only kind that a `BatchSolver` gets."""
        return cast("Rules", self.structure)

    def __len__(self) -> int:
        return len(self.cells)

    def __iter__(self) -> Iterator[Any]:
        return map(self.puzzle, range(len(self)))

    def __getitem__(self, which: slice | NDArray[Any]) -> Batch:
        return Batch(self.structure, self.cells[which])

    def puzzle(self, index: int) -> Any:
        """The `Puzzle` or the `Instance` of one row."""
        return self.structure.with_givens(self.cells[index].tolist())

    def isomorph(self, number: int, seed: int) -> Batch:
        """The same problems in another form. The rest of the batch has no effect on any one."""
        return Batch(*self.structure.isomorph(self.cells, number, seed))


@dataclass(frozen=True)
class Answers:
    """The answers to a batch, as arrays with a row for each puzzle."""

    counts: NDArray[Any]
    grids: NDArray[Any]
    """Shape (puzzles, 1 or 2, cells). Of each puzzle's grids, the first `count` matter."""
    _: KW_ONLY
    stats: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    timed_out: NDArray[Any] | None = None
    """Marks the puzzles that were given up at the time limit."""


class BatchSolver(Solver[Puzzle]):
    """A backend that takes many puzzles at once. Its times are shares of a batch."""

    keeps_time: ClassVar[bool] = False
    """Whether it gives up each puzzle at `query.timeout` by itself."""
    finds_smallest: ClassVar[bool] = False
    """Whether `search_batch` does `smallest`. If not, that is derived puzzle by puzzle."""

    @abstractmethod
    def search_batch(self, batch: Batch, query: Query) -> Answers | Sequence[Answer | BadAnswer]:
        """Answer every puzzle of the batch, in order."""

    def wants_batches(self) -> bool:
        """If not, it is given one puzzle at a time, and is timed on each."""
        return True

    def search(self, model: Puzzle, limit: int) -> Answer:
        return self._one(model, Query(Task.ANY if limit == 1 else Task.COUNT, limit))

    def smallest(self, model: Puzzle, puzzle: Puzzle) -> Answer:
        if self.finds_smallest:
            return self._one(puzzle, Query(Task.SMALLEST, 1))
        return super().smallest(model, puzzle)

    def _one(self, puzzle: Puzzle, query: Query) -> Answer:
        found = self.search_batch(Batch.of(puzzle), query)
        if isinstance(found, Answers):
            count = int(found.counts[0])
            grids = [tuple(grid) for grid in found.grids[0, :count].tolist()]
            return Answer(count, grids, {name: float(v[0]) for name, v in found.stats.items()})
        if isinstance(found[0], BadAnswer):
            raise found[0]
        return found[0]
