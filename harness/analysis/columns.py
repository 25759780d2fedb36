"""Every score and count, defined once. The terminal, the exports and the page all read `COLUMNS`.

A new score is one row. It names a statistic, and the measure that the statistic is taken over:

    Column("cpu_s", "CPU", "seconds", {"scores": "always"}, Percentile(50), cpu_seconds, note="...")

The page carries each measure's values, so that it can take the statistic again under a filter.
"""

from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np

from harness.analysis.objectives import Optimised
from harness.analysis.result_arrays import STATUSES, ResultArray
from harness.analysis.scores import Count, GeometricMean, Mean, Percentile, Statistic
from harness.records.attempts import Array

Measure = Callable[[ResultArray, Optimised | None], Array | None]
"""Gives a number for each solver and problem of one block, with NaN where there is none.

Its second argument is what the solvers reached, if the block's problem was optimised. It returns
None for a block to which it does not apply.
"""
TableName = Literal["ranking", "scores", "pairs", "details"]
Format = Literal["seconds", "count", "number", "points", "percent", "megabytes", "factor", "ratio"]
Mark = Literal["at_least", "batch", "declined", "either_declined"]
When = Literal[
    "always", "if_any", "if_measured", "by_time", "if_unsolved", "if_comparable", "if_declined"
]
"""`Summary.columns` says what each of these means."""


@dataclass(frozen=True)
class Column:
    key: str
    """Its name in JSON and CSV."""
    heading: str
    format: Format
    shown: Mapping[TableName, When]
    """The tables that have it. The terminal prints the ranking."""
    statistic: Statistic | None = None
    """Without one, the value is the attribute `key` of a `Standing`, or of a pair's `Ratios`."""
    measure: Measure | None = None
    """What the statistic is taken over, if that is not the solver's times."""
    _: KW_ONLY
    note: str = ""
    """A sentence that goes under each table that has the column."""
    meaning: str = ""
    """The page's explanation, if that is not the note. `{noun}` stands for puzzle or problem."""
    term: str = ""
    """What the page lists that explanation under, if not the heading."""
    marks: tuple[Mark, ...] = ()
    counts: str = ""
    """If it counts problems, the page's words for just those."""
    needs_objectives: bool = False
    """Whether it exists only if some problem was optimised."""
    needs_all_solvers: bool = False
    """Whether its measure compares the solvers, so that the page must drop it if one is hidden."""


JUDGED = (
    "Counts of attempts. Every solution is validated. A claim that no solution can settle, such as "
    '"there is none", is unconfirmed unless an independent engine agrees or a proof is checked.'
)
STOPPED = "The attempt was stopped at the limit on time, or on memory."
UNANSWERED = (
    "The solver's process died; it raised an exception; it said that it does not take such a "
    "{noun}."
)
PERCENTILES = "The time within which it solved 50%, 90% and 99% of the {noun}s that it took."
POINTS = (
    "The MiniZinc Challenge's complete score. On each {noun}, a solver takes a point from each "
    "rival that did worse, and equal results split the point by time. Higher is better."
)
OPTIMISED = (
    "The optimisation problems that it searched to the end, and those on which no solver found a "
    "better objective."
)
BOTH_SOLVED = (
    "Ratios over the {noun}s that both solved: that of the summed times, and the geometric mean of "
    "the ratios on each. Like PAR-2, they describe only this run: a few slow {noun}s that it lacks "
    "could reverse them."
)
PHASES = (
    "The time that it takes to make its model of the {noun}, and the time that it then takes to "
    "solve it."
)


def _attempts(status: str, when: When, meaning: str, heading: str = "") -> Column:
    """The column that counts the attempts with this status."""
    heading = heading or STATUSES[status].name
    return Column(status, heading, "count", {"ranking": when}, meaning=meaning)


def _of_optimised(value: Callable[[Optimised, int], float | None]) -> Measure:
    """The measure that has this value for an optimisation problem and a solver's position."""

    def measure(results: ResultArray, problem: Optimised | None) -> Array | None:
        if not problem:
            return None
        return np.array([[value(problem, solver)] for solver in range(results.solvers)], float)

    return measure


def _reaches_known(problem: Optimised, solver: int) -> bool | None:
    if (known := problem.known[solver]) is None or known.objective is None:
        return None
    return problem.pooled[solver].cost(problem.goal) <= problem.goal.sign * known.objective


def _peak_memory(results: ResultArray, _: Optimised | None) -> Array | None:
    peaks: Array = np.fmax.reduce(results.column("peak_mb"), axis=(1, 2))
    return None if np.isnan(peaks).all() else peaks


IN_BOTH: Mapping[TableName, When] = {"ranking": "always", "scores": "always"}
IF_MEASURED: Mapping[TableName, When] = {"ranking": "if_measured", "scores": "if_measured"}

COLUMNS = [
    _attempts("correct", "always", JUDGED),
    _attempts("wrong", "always", JUDGED),
    _attempts("timeout", "always", STOPPED),
    _attempts("unconfirmed", "if_any", JUDGED),
    _attempts("memout", "if_any", STOPPED, heading="memory"),
    _attempts("crash", "if_any", UNANSWERED),
    _attempts("error", "if_any", UNANSWERED),
    _attempts("skipped", "if_any", UNANSWERED),
    Column("solved", "solved", "count", {"scores": "always"}, counts="those that {solver} solved"),
    Column(
        "median_s", "median", "seconds", {"ranking": "if_comparable", "scores": "always"},
        Percentile(50), meaning=PERCENTILES, marks=("batch",),
    ),
    Column("p90_s", "p90", "seconds", {"scores": "always"}, Percentile(90), meaning=PERCENTILES),
    Column("p99_s", "p99", "seconds", {"scores": "always"}, Percentile(99), meaning=PERCENTILES),
    Column(
        "total_s", "total", "seconds", {"ranking": "by_time"}, marks=("at_least", "batch"),
        meaning="The sum of its times on the {noun}s that it solved.",
    ),
    # A total leaves out unsolved puzzles, so without PAR-2 it would seem to contradict the ratio.
    Column(
        "par2_s", "PAR-2", "seconds", {"ranking": "if_unsolved", "scores": "always"},
        marks=("batch", "declined"),
        meaning="Its mean time, where each unsolved or declined {noun} costs twice the time limit. "
        "Lower is better. It decides the rank, unless problems were optimised.",
    ),
    Column(
        "to_best", "vs best", "ratio", {"ranking": "by_time"}, marks=("either_declined",),
        meaning="Its PAR-2 over the first solver's. If every {noun} was solved, that is also the "
        "ratio of their totals.",
    ),
    Column(
        "geomean_s", "geomean", "seconds", {"scores": "always"}, GeometricMean(shift=10e-6),
        marks=("at_least",), note="The geometric mean is shifted by 10.0 µs.",
        meaning="The geometric mean of its times, shifted by 10 µs. An unsolved or declined {noun} "
        "counts as the time limit.",
    ),
    Column("borda", "Borda", "points", {"scores": "always"}, meaning=POINTS),
    Column(
        "points", "points", "points", {"ranking": "always"}, marks=("declined",), meaning=POINTS,
        needs_objectives=True,
    ),
    Column(
        "proved", "finished", "count", {"ranking": "always"}, Count(),
        _of_optimised(lambda problem, solver: problem.pooled[solver].proved), meaning=OPTIMISED,
        counts="where {solver} finished", needs_objectives=True,
    ),
    Column("unproved", "unfinished", "count", {}, needs_objectives=True),
    Column(
        "best", "best", "count", {"ranking": "always"}, meaning=OPTIMISED,
        counts="where {solver} has the best objective", needs_objectives=True,
    ),
    Column(
        "incomplete", "incomplete", "points", IN_BOTH, needs_objectives=True,
        note="Incomplete: the same points, but with no reward for finishing.",
        meaning="The MiniZinc Challenge's incomplete score: the same as the points, except that a "
        "finished search is no better than an unfinished one with the same objective.",
    ),
    Column(
        "area_s", "area", "seconds", IN_BOTH, needs_objectives=True,
        note="Area: lower for finding good solutions early.",
        meaning="The MiniZinc Challenge's area score. Each second counts in full until its first "
        "solution, and then from 3/4 down to 1/4 as its objective nears the best, until it "
        "finishes. Lower is better.",
    ),
    Column(
        "time_to_best_s", "time to best", "seconds", IN_BOTH, Percentile(50),
        _of_optimised(lambda problem, solver: problem.pooled[solver].found_s),
        note="Time to best: the median time at which it found its own best solution.",
        needs_objectives=True,
    ),
    Column(
        "gap_to_bound", "bound gap", "percent", IF_MEASURED, Mean(),
        _of_optimised(lambda problem, solver: problem.pooled[solver].gap_to_bound),
        note="Bound gap: the mean distance from its objective to its own bound, where it stopped "
        "with both.",
        needs_objectives=True,
    ),
    Column(
        "at_known", "at known", "count", IF_MEASURED, Count(), _of_optimised(_reaches_known),
        note="At known: how many of the known objectives it equals or beats.",
        counts="where {solver} equals or beats the known objective", needs_objectives=True,
    ),
    Column(
        "gap_to_known", "known gap", "percent", IF_MEASURED, Mean(),
        _of_optimised(Optimised.gap_to_known),
        note="Known gap: how much worse than the known one its objective is, on average, where it "
        "has a solution.",
        needs_objectives=True,
    ),
    Column("points_as_published", "points as published", "points", {}, needs_objectives=True),
    Column(
        "incomplete_as_published", "incomplete as published", "points", {}, needs_objectives=True
    ),
    Column(
        "contribution", "VBS loss", "factor", {"scores": "always"}, term="virtual best, VBS loss",
        note="VBS loss is how many times worse the virtual best solver's PAR-2 would be without "
        "the solver.",
        meaning="The virtual best solver (VBS) has the fastest solver's time on each {noun}. VBS "
        "loss is how many times worse its PAR-2 would be without this solver, so 1.00× means that "
        "this solver adds nothing.",
    ),
    Column("par2", "PAR-2", "ratio", {"pairs": "always"}),
    Column("both_took", "PAR-2 where both took", "ratio", {"pairs": "if_declined"}),
    Column("total", "total time", "ratio", {"pairs": "always"}, meaning=BOTH_SOLVED),
    Column("typical", "geometric mean", "ratio", {"pairs": "always"}, meaning=BOTH_SOLVED),
    Column(
        "median", "median ratio", "ratio", {"pairs": "always"},
        meaning="The middle one of the ratios on the {noun}s that both took and either solved, "
        "where an unsolved one counts as the time limit. If a solver is timed by the batch, it is "
        "that of the ratios on the batches.",
    ),
    Column(
        "mean_build_s", "build", "seconds", {"details": "always"}, meaning=PHASES,
        note="Building makes its model of the problem.",
    ),
    Column("mean_search_s", "search", "seconds", {"details": "always"}, meaning=PHASES),
    Column(
        "peak_mb", "peak memory", "megabytes", {"scores": "if_measured", "details": "if_measured"},
        Percentile(100), _peak_memory, note="Peak memory is the most that any attempt held.",
    ),
]  # fmt: skip


def column(key: str) -> Column:
    return next(each for each in COLUMNS if each.key == key)


def columns_of(table: TableName) -> list[Column]:
    """All that a table can have, in order. The ranking starts with the points and the counts."""
    found = [each for each in COLUMNS if table in each.shown]
    if table == "ranking":
        found.sort(key=lambda each: (each.key != "points", each.format != "count"))
    return found
