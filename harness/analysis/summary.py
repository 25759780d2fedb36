"""Who leads a run, by how much, and how surely."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from harness.analysis import batches, challenge, ranking, scores
from harness.analysis.caching import ScoredRun
from harness.analysis.columns import COLUMNS, Column, TableName, columns_of
from harness.analysis.conditions import conditions
from harness.analysis.intervals import Ratio, fewest_samples, is_uneven
from harness.analysis.measurements import Measurements, Totals, measure
from harness.analysis.ranking import Group, Lead
from harness.analysis.ratios import SMALL_LEAD, Ratios, ratios_of
from harness.analysis.result_arrays import STATUSES
from harness.analysis.scaling import Scaling, scaling
from harness.records.blocks import noun_for
from harness.records.entrants import Entrant
from harness.records.fields import Field
from harness.records.known import KnownResult
from harness.records.origin import Commit
from harness.records.settings import Settings
from harness.records.unread import Unread
from harness.store.reader import RunReader
from solvers.instance import SUDOKU


@dataclass(kw_only=True)
class Standing(Totals):
    """One solver's results. A score is None if it cannot be worked out from these times."""

    entrant: Entrant
    position: int
    """Its place on the command line, which gives it its colour."""
    declined: int
    """How many puzzles it declined."""
    solved: int
    total_s: float
    """The total time of the puzzles that it solved."""
    unproved: int
    best: int
    """The optimisation problems on which it only found a solution, and those on which no solver did
    better."""
    statistics: dict[str, float | None] = field(default_factory=dict)
    """By key, the values of the columns that name a statistic."""
    par2_s: float | None = None
    borda: float | None = None
    """Its points, as the MiniZinc Challenge gives them."""
    incomplete: float | None = None
    area_s: float | None = None
    points_as_published: float | None = None
    incomplete_as_published: float | None = None
    contribution: float | None = None
    rank: int | None = None
    to_best: Ratio | None = None
    """Its PAR-2 over the winner's."""
    cache_speed_up: float | None
    """If it seems to cache answers, what it gains. Its scores then come from first attempts."""
    may_cache: bool
    """Whether its repeats are much faster, but not in a way that shows a cache."""

    @property
    def label(self) -> str:
        return self.entrant.label

    @property
    def points(self) -> float | None:
        return self.borda

    def value(self, column: Column) -> Any:
        if column.statistic:
            return self.statistics.get(column.key)
        return self.tally[column.key] if column.key in STATUSES else getattr(self, column.key)

    @property
    def failures(self) -> int:
        return self.tally["wrong"] + self.tally["crash"] + self.tally["error"]

    @property
    def tried(self) -> bool:
        return self.tally.total() > self.tally["skipped"] + self.tally["pending"]


@dataclass(frozen=True)
class Pair:
    """How many times as long `behind` takes as `ahead`, which is ranked above it."""

    ahead: Standing
    behind: Standing
    ratios: Ratios
    lead: Lead | None = None
    """In a run that is ranked by points."""
    points_where_both_took: tuple[float, float] | None = None
    """Theirs against each other alone, if either declined problems in such a run."""

    @property
    def any_declined(self) -> bool:
        return bool(self.ahead.declined or self.behind.declined)

    @property
    def is_batched(self) -> bool:
        return self.ahead.amortised or self.behind.amortised


@dataclass(frozen=True)
class Summary:
    folder: Path | None
    """None if the run is not kept."""
    settings: Settings
    size: int
    hosts: dict[str, dict[str, Any]]
    measurements: Measurements
    standings: list[Standing]
    """The ranked solvers in order, then the others."""
    pairs: list[Pair]
    """Each ranked solver against the one just above it."""
    against_best: list[Pair]
    """Each ranked solver but the first against the first."""
    virtual_best: dict[str, float] | None
    """By key, some scores of a solver that had the best time on each puzzle."""
    copied_puzzles: int
    """How many puzzles the input has more than once. They are not looked for in every run."""
    noun: str
    """What its problems are called."""
    all_sudoku: bool
    """If so, its JSON has fewer keys, and its page has another title."""
    groups: dict[Field, list[Group]]
    """Its families and its models. Each list is empty unless there are several."""
    commit: Commit | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    scalings: list[Scaling] = field(default_factory=list)
    """One for each field that was asked for."""
    selection: str = ""
    """Which problems of the run these are, if not all."""
    warnings: Sequence[str] = ()
    """What the readers said of the run's input."""
    conditions: Sequence[str] = ()
    """In sentences, how its attempts were not all made alike."""
    unread: Sequence[Unread] = ()
    known: Sequence[KnownResult] = ()

    @property
    def by_points(self) -> bool:
        """Whether problems were optimised, so that the ranks come from points and not PAR-2."""
        return bool(self.measurements.optimised)

    @property
    def has_groups(self) -> bool:
        return any(self.groups.values())

    @property
    def ranked(self) -> list[Standing]:
        return [standing for standing in self.standings if standing.rank]

    @property
    def caching(self) -> list[int]:
        """The positions of the solvers that were found to cache answers."""
        return [standing.position for standing in self.standings if standing.cache_speed_up]

    @property
    def fewest_samples(self) -> int:
        """What an interval needs. It grows with the number of pairs of solvers."""
        return fewest_samples(math.comb(len(self.ranked), 2))

    @property
    def puzzles(self) -> int:
        """How many puzzles are judged. Only those are scored."""
        return int(self.measurements.times.shape[1])

    @property
    def exit_status(self) -> int:
        if any(standing.failures for standing in self.standings):
            return 1
        is_measured = any(standing.tried for standing in self.standings)
        return 0 if is_measured or not self.size else 4  # Only a shard can have no problems.

    def has(self, column: Column) -> bool:
        return self.by_points or not column.needs_objectives

    def columns(self, table: TableName) -> list[Column]:
        """The columns that a table has in this run."""
        holds = {
            "always": True,
            "by_time": not self.by_points,
            "if_unsolved": not self.by_points and any(s.solved < self.puzzles for s in self.ranked),
            # Over several groups, each solver's median may be that of quite other problems.
            "if_comparable": not (self.by_points and self.has_groups),
            "if_declined": any(pair.any_declined for pair in self.pairs),
        }

        def is_shown(column: Column) -> bool:
            if (when := column.shown[table]) == "if_any":
                return any(standing.value(column) for standing in self.standings)
            if when == "if_measured":
                return any(standing.value(column) is not None for standing in self.standings)
            return holds[when]

        return [column for column in columns_of(table) if self.has(column) and is_shown(column)]

    def without_its_run(self) -> "Summary":
        """The same summary, with nothing that refers to the run's folder."""
        failures = [replace(failure, stored=None) for failure in self.measurements.failures]
        measurements = replace(self.measurements, failures=failures)
        return replace(self, folder=None, measurements=measurements)


def summarise(run: RunReader, by: Sequence[Field] = ()) -> Summary:
    scored, timeout = ScoredRun(run), run.settings.timeout
    measured = scored.read(partial(measure, run), join=True)
    standings = [_standing(at, scored, measured) for at in range(len(run.entrants))]
    sound = [standing.position for standing in standings if not standing.tally["wrong"]]
    order = list(ranking.rank(measured, sound, timeout))
    ranked = [standings[position] for position in order]
    unranked = [standing for standing in standings if standing.position not in order]

    timed, best = [standing for standing in ranked if not standing.amortised], None
    if len(timed) > 1:
        times = [measured.times[standing.position] for standing in timed]
        shares = zip(timed, scores.borda(times), scores.contributions(times, timeout), strict=True)
        for standing, borda, contribution in shares:
            standing.borda, standing.contribution = borda, contribution
        fastest = scores.virtual_best(times)
        best = {"solved": scores.solved(fastest), "par2_s": scores.par2(fastest, timeout)}
    if measured.optimised:
        _add_challenge_scores(ranked, measured, timeout)

    pairs = _pairs(ranked, scored, measured)
    for at, standing in enumerate(ranked):
        standing.rank, standing.to_best = at + 1, pairs[0, at].ratios.par2 if at else Ratio(1.0)
    families = {kind.family for kind in run.kinds.values()}
    groups = {
        by: ranking.groups(measured, by, order, timeout) for by in (Field.FAMILY, Field.MODEL)
    }
    return Summary(
        run.folder,
        run.settings,
        run.size,
        run.hosts,
        measured,
        standings=ranked + unranked,
        pairs=[pairs[at - 1, at] for at in range(1, len(ranked))],
        against_best=[pairs[0, at] for at in range(1, len(ranked))],
        virtual_best=best,
        copied_puzzles=scored.copied_puzzles,
        noun=noun_for(families),
        all_sudoku=families <= {SUDOKU},
        groups=groups,
        commit=run.commit,
        tags=run.tags,
        scalings=[scaling(run, scored, each, sound) for each in dict.fromkeys(by or run.by)],
        selection=run.selection,
        warnings=run.warnings,
        conditions=conditions(run, noun_for(families)),
        unread=run.unread,
        known=run.known,
    )


def _standing(position: int, scored: ScoredRun, measured: Measurements) -> Standing:
    times, timeout = measured.times[position], scored.run.settings.timeout
    standing = Standing(
        **vars(measured.totals[position]),
        entrant=scored.run.entrants[position],
        position=position,
        declined=scores.declined(times),
        solved=scores.solved(times),
        total_s=scores.total(times),
        unproved=measured.unproved(position),
        best=sum(problem.has_best(position) for problem in measured.optimised.values()),
        cache_speed_up=scored.caches.get(position),
        may_cache=position in scored.may_cache,
    )
    if has_times := len(times) > 0 and standing.tried:
        standing.par2_s = scores.par2(times, timeout)
    own = ((key, values[position]) for key, values in measured.measures.items())
    measures = {key: values for key, values in own if scores.declined(values) < len(values)}
    for column in COLUMNS:
        # Equal shares of a batch's time say nothing of the spread, so few columns take them.
        takes_times = has_times and (not standing.amortised or "batch" in column.marks)
        values = measures.get(column.key) if column.measure else times if takes_times else None
        if column.statistic and values is not None:
            value = column.statistic.of(values, timeout)
            standing.statistics[column.key] = None if math.isnan(value) else value
    return standing


def _add_challenge_scores(ranked: list[Standing], measured: Measurements, timeout: float) -> None:
    """Points need a rival."""
    order = [standing.position for standing in ranked]
    found = {"area_s": challenge.areas(measured, order, timeout)}
    if len(order) > 1:
        found |= {
            "borda": challenge.points(measured, order),
            "incomplete": challenge.points(measured, order, complete=False),
            "points_as_published": challenge.points_as_published(measured, order),
            "incomplete_as_published": challenge.points_as_published(measured, order, False),
        }
    for key, by_problem in found.items():
        for standing, total in zip(ranked, by_problem.sum(axis=1).tolist(), strict=True):
            setattr(standing, key, total)


def _pairs(
    ranked: list[Standing], scored: ScoredRun, measured: Measurements
) -> dict[tuple[int, int], Pair]:
    """Each solver against the first and against the one above it, by their places in `ranked`."""
    timeout, comparisons = scored.run.settings.timeout, math.comb(len(ranked), 2)
    wanted = {(a, b) for b in range(1, len(ranked)) for a in (0, b - 1)}
    positions = {(a, b): (ranked[b].position, ranked[a].position) for a, b in wanted}
    amortised = [positions[a, b] for a, b in wanted if ranked[a].amortised or ranked[b].amortised]
    batched = batches.by_batch(scored, amortised, timeout, scored.caches)
    pairs = {}
    for (a, b), (slow, fast) in positions.items():
        times = measured.times[slow], measured.times[fast]
        found = ratios_of(*times, timeout, comparisons, batched.get((slow, fast)))
        pair = Pair(ranked[a], ranked[b], found)
        pairs[a, b] = _with_lead(pair, measured, comparisons) if measured.optimised else pair
    return pairs


def _with_lead(pair: Pair, measured: Measurements, comparisons: int) -> Pair:
    ours, theirs = ranking.duel(measured, [pair.ahead.position, pair.behind.position])
    better, worse = (int((a > SMALL_LEAD * b).sum()) for a, b in ((ours, theirs), (theirs, ours)))
    # The puzzles of one batch share a time, so their points are not independent samples.
    uneven = None if pair.is_batched else is_uneven(better, worse, comparisons)
    lead = Lead((pair.ahead.borda or 0) - (pair.behind.borda or 0), better, worse, uneven)
    duel = (float(ours.sum()), float(theirs.sum())) if pair.any_declined else None
    return replace(pair, lead=lead, points_where_both_took=duel)
