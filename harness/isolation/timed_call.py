"""One timed call of a solver, in whichever process this is."""

from __future__ import annotations

import math
import sys
import time
import traceback
from collections.abc import Callable, Iterable, Sequence
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple

from harness.isolation.answers import BadValue, FlatAnswer, flatten, is_plain, solution_bytes
from harness.records import reported
from harness.records.outcomes import NO_COUNT, NO_OBJECTIVE, Outcome
from solvers import Answers, BadAnswer, Batch, BatchSolver, GaveUp, Instance, Puzzle, Query, Solver
from solvers.clock import CLOCK, Clock
from solvers.errors import AskedToStop, Crashed, Declined, Killed
from solvers.interface import BUILD_TIME, NO_SOLUTION, OWN_TIME, answer_query
from solvers.machine_faults import MachineFault, require_room
from solvers.model import TooLarge
from solvers.problem_solver import posed
from solvers.structure import Structure
from solvers.sudoku.puzzle import TOO_LARGE

if TYPE_CHECKING:
    from harness.records.attempts import Attempts

LONGEST_DETAIL = 1000
FINISHED = int(Outcome.FINISHED)
FLAT_NO_SOLUTION = FlatAnswer(0, b"", None)
BRIEF = 1e-4
"""Seconds in which little memory can be filled, and no process run."""

OnPause = Callable[[bool, float], None]
"""It is told whether the clock is now paused, and the seconds that it shows."""


class Record(NamedTuple):
    """One attempt, in types that `marshal` takes."""

    outcome: int
    count: int = NO_COUNT  # type: ignore[assignment]
    grids: bytes = b""
    build_s: float = math.nan
    total_s: float = math.nan
    cpu_s: float = math.nan
    stats: dict[str, float] | None = None
    detail: str | None = None
    claimed_objective: int = NO_OBJECTIVE
    bound: int = NO_OBJECTIVE

    def without_answer(self, outcome: Outcome) -> Record:
        """The same attempt, if it has passed a limit."""
        return Record(
            int(outcome), total_s=self.total_s, cpu_s=self.cpu_s, stats=self.stats, bound=self.bound
        )


if sys.platform == "win32":
    cpu_seconds = time.process_time
else:
    from resource import RUSAGE_CHILDREN, getrusage

    _children_s, _last_read = 0.0, -math.inf

    def cpu_seconds() -> float:
        """Ours, and that of the children that have ended. None has, if we looked just now."""
        global _children_s, _last_read
        if (now := time.perf_counter()) > _last_read + BRIEF:
            children = getrusage(RUSAGE_CHILDREN)
            _children_s = children.ru_utime + children.ru_stime
        _last_read = now
        return time.process_time() + _children_s


class Stopwatch(Clock):
    """Adds up the wall-clock and processor time of the `with` blocks in which it is used."""

    def __init__(self, on_pause: OnPause | None = None) -> None:
        self._on_pause, self._lock = on_pause, Lock()
        self.wall_s = self.cpu_s = self._started = 0.0
        self.is_paused = False

    def seconds(self) -> float:
        with self._lock:
            return self.wall_s + (0 if self.is_paused else time.perf_counter() - self._started)

    def set_paused(self, paused: bool) -> None:
        with self._lock:
            self.is_paused = paused
            if paused:
                self.__exit__()
            if self._on_pause:
                self._on_pause(paused, self.wall_s)
            if not paused:
                self.__enter__()

    def reset(self) -> None:
        self.wall_s = self.cpu_s = 0.0

    def __enter__(self) -> None:
        self.cpu_s -= cpu_seconds()
        self._started = time.perf_counter()

    def __exit__(self, *_: object) -> None:
        self.wall_s += time.perf_counter() - self._started
        self.cpu_s += cpu_seconds()


def attempt(
    solver: Solver[Any],
    puzzle: Puzzle | Instance,
    query: Query,
    report: Callable[[bytes], None] = lambda data: None,
    on_pause: OnPause | None = None,
) -> Record:
    """`report` is given each solution that the solver passes on while it optimises."""
    stopwatch, (structure, _) = Stopwatch(on_pause), puzzle.structure_and_givens()

    def improved(solution: Sequence[int]) -> None:
        values, claimed = solution_bytes(solution, structure)
        report(reported.packed(stopwatch.seconds(), values, claimed))

    outer_clock = CLOCK.set(stopwatch)
    try:
        given = posed(solver, puzzle, query.task)
        with stopwatch:
            model = solver.build(given)
            build_s = stopwatch.seconds()
            answer = answer_query(solver, model, given, query, improved)
        count, grids, stats, claimed = _read(answer, structure, stopwatch)
    except AskedToStop as error:
        record = failure(error, max(stopwatch.wall_s, query.timeout or 0))
    except Exception as error:
        record = failure(error, stopwatch.wall_s)
    else:
        wall_s, cpu_s = stopwatch.wall_s, stopwatch.cpu_s if solver.has_cpu_time else math.nan
        if stats and BUILD_TIME in stats:
            build_s = min(build_s + stats.pop(BUILD_TIME), wall_s)
        record = Record(FINISHED, count, grids, build_s, wall_s, cpu_s, stats, None, claimed)
    finally:
        CLOCK.reset(outer_clock)
    if query.timeout is not None and record.total_s > query.timeout:
        record = record.without_answer(Outcome.TIMEOUT)
    if record.count == NO_COUNT and record.outcome != Outcome.SKIPPED and solver.has_cpu_time:
        return record._replace(cpu_s=stopwatch.cpu_s)
    return record


def attempt_batch(solver: BatchSolver, batch: Batch, query: Query) -> Attempts:
    """Each attempt gets an equal share of the time. The solver's exceptions pass through."""
    stopwatch = Stopwatch()
    with stopwatch:
        answers = _evaluated(solver.search_batch(batch, query))
    attempts = attempts_from(answers, batch, query, stopwatch)
    rows, finished = attempts.rows, attempts.with_outcome(Outcome.FINISHED)
    rows["amortised"] = finished
    rows["starts_batch"][finished.nonzero()[0][:1]] = True
    # Their shares include the time that the others ran before timing out.
    rows["mistimed"] = finished & ~finished.all()
    times = {"build_s": 0, "total_s": stopwatch.wall_s, "cpu_s": stopwatch.cpu_s}
    for name, seconds in times.items():
        rows[name][finished] = seconds / len(batch)
    return attempts


def attempts_from(
    answers: object, batch: Batch, query: Query, stopwatch: Stopwatch | None = None
) -> Attempts:
    """Untimed attempts that hold these answers, which are `Answers` or else a list."""
    if isinstance(answers, Answers) and batch.structure.given_width:
        return _from_arrays(answers, batch, query)
    if not isinstance(answers, list) or len(answers) != len(batch):
        raise BadAnswer(f"it did not return one answer for each of {len(batch)} puzzles")
    records = [_from_answer(each, batch.structure, stopwatch or Stopwatch()) for each in answers]
    return collect(records, batch.structure)


def _read(answer: object, structure: Structure, stopwatch: Stopwatch) -> FlatAnswer:
    if answer is NO_SOLUTION:
        return FLAT_NO_SOLUTION
    if is_plain(answer):
        return flatten(answer, structure)
    with stopwatch:
        return flatten(answer, structure)


def _evaluated(answers: object) -> object:
    """A batch's answers in real arrays or a real list, in case they are computed on demand."""
    import numpy as np

    if isinstance(answers, Answers):
        late = None if answers.timed_out is None else np.asarray(answers.timed_out, bool)
        counts, grids = np.asarray(answers.counts), np.asarray(answers.grids)
        return Answers(counts, grids, stats=answers.stats, timed_out=late)
    return list(answers) if isinstance(answers, list | tuple) else answers


def failure(error: BaseException, seconds: float) -> Record:
    """The attempt that ended with this exception, unless the solver is not to blame for it."""
    rule_out_the_machine(error)
    if isinstance(error, BadAnswer):
        shown, detail = error.solution if type(error) is BadValue else b"", str(error)
        return Record(FINISHED, NO_COUNT, shown, 0.0, seconds, detail=detail[:LONGEST_DETAIL])
    if isinstance(error, MemoryError):
        return Record(int(Outcome.MEMOUT), total_s=seconds, detail="MemoryError")
    if isinstance(error, GaveUp):
        detail = ": ".join(filter(None, ["it gave up", str(error)[:LONGEST_DETAIL]]))
        return Record(int(Outcome.TIMEOUT), total_s=seconds, detail=detail)
    if isinstance(error, TooLarge | Declined):
        return Record(int(Outcome.SKIPPED), detail=str(error)[:LONGEST_DETAIL])
    if isinstance(error, Crashed):
        return Record(int(Outcome.CRASH), total_s=seconds, detail=str(error)[:LONGEST_DETAIL])
    return Record(int(Outcome.ERROR), total_s=seconds, detail=describe_error(error))


def rule_out_the_machine(error: BaseException) -> None:
    """Raise `MachineFault` or `Killed` if the exception may have come from outside the solver."""
    if isinstance(error, MachineFault | Killed):
        raise error
    if not isinstance(error, GaveUp | Declined | TooLarge | MemoryError):
        require_room("".join(traceback.format_exception(error, limit=0)))  # with its causes


def describe_error(error: BaseException) -> str:
    """The exception on one line, with the place where it was raised."""
    if isinstance(error, SyntaxError):
        return f"SyntaxError: {error.msg} ({error.filename}, line {error.lineno})"
    said = traceback.format_exception_only(error)[0].strip()[:LONGEST_DETAIL]
    *_, (frame, line) = traceback.walk_tb(error.__traceback__)
    name = frame.f_code.co_filename.replace("\\", "/").rpartition("/")[2]
    return f"{said} ({name}, line {line})"


def collect(records: Iterable[tuple[Any, ...]], structure: Structure) -> Attempts:
    """Turn records into `Attempts`. One from the journal has two more fields."""
    import numpy as np

    from harness.records.attempts import Attempts

    names = (*Record._fields, "calibration_s", "peak_mb")
    width, value_type = structure.width, structure.value_type
    columns = dict(zip(names, zip(*records, strict=True), strict=False))
    grids, stats = columns.pop("grids"), columns.pop("stats")
    attempts = Attempts.pending(len(grids), width, value_type)
    attempts.details[:] = columns.pop("detail")
    for name, values in columns.items():
        attempts.rows[name] = values
    if length := width * attempts.grids.itemsize:
        attempts.rows["witnesses"] = [len(data) // length for data in grids]
    else:  # A problem with no variables may have one solution, which has no values.
        attempts.rows["witnesses"] = attempts.rows["count"].clip(0, 2)
    padded = b"".join([data.ljust(2 * length, b"\0") for data in grids])
    attempts.grids[:] = np.frombuffer(padded, value_type).reshape(attempts.grids.shape)
    for name in dict.fromkeys(name for each in stats if each for name in each):
        attempts.stats[name] = np.array([(each or {}).get(name, np.nan) for each in stats])
    if OWN_TIME in attempts.stats:
        attempts.rows["reported_s"] = attempts.stats.pop(OWN_TIME)
    return attempts


def _from_answer(answer: object, structure: Structure, stopwatch: Stopwatch) -> Record:
    try:
        count, grids, stats, claimed = _read(answer, structure, stopwatch)
    except BadAnswer as error:
        return failure(error, math.nan)
    return Record(FINISHED, count, grids, stats=stats, claimed_objective=claimed)


def _from_arrays(answers: Answers, batch: Batch, query: Query) -> Attempts:
    import numpy as np

    from harness.records.attempts import Attempts

    size, width = len(batch), batch.structure.width
    counts, grids = answers.counts, answers.grids
    if counts.shape != (size,) or grids.shape not in ((size, 1, width), (size, 2, width)):
        raise BadAnswer(f"its arrays have the shapes {counts.shape} and {grids.shape}")
    if counts.dtype.kind not in "iub" or grids.dtype.kind not in "iu":
        raise BadAnswer("its counts and grids are not integers")
    attempts = Attempts.pending(size, width)
    rows, slots = attempts.rows, grids.shape[1]
    rows["outcome"], rows["count"] = FINISHED, counts
    rows["witnesses"] = np.clip(counts, 0, slots)
    attempts.grids[:, :slots] = (
        grids if grids.dtype == np.uint8 else np.where(grids >> 8, TOO_LARGE, grids)
    )
    for name, values in answers.stats.items():
        attempts.stats[str(name)] = np.asarray(values, float).reshape(size)
    if answers.timed_out is not None and (late := answers.timed_out).any():
        limit = query.timeout or math.nan
        attempts[late] = Attempts.pending(int(late.sum()), width).ended(Outcome.TIMEOUT, "", limit)
    return attempts
