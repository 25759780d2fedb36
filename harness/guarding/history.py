"""A solver's trend over stored runs or over commits, and the places where it got worse.

Each point is held to the one before it, which shows a sudden step, and to the *baseline*, the
first, which shows small steps that add up.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Generic, Literal, NamedTuple, TypeVar

from harness.analysis.diff import Change, diff
from harness.analysis.failures import AnyFailure
from harness.analysis.summary import summarise
from harness.guarding.copies import Unusable
from harness.guarding.gate import Gate
from harness.guarding.repository import Revision
from harness.records.errors import HarnessError
from harness.store.reader import NoRun
from harness.store.rivals import Rivals
from harness.store.subset import Subset
from solvers.spec import Spec

Held = TypeVar("Held")


@dataclass(frozen=True)
class Point:
    """One solver in one commit, or in one run."""

    solver: str
    commit: str | None
    about: str
    """The commit's subject, or when the run started."""
    run: str | None = None
    dirty: bool | None = False
    tags: Mapping[str, str] = field(default_factory=dict)
    step: Change | None = None
    """Against the point before. Like the next, it is None if there is nothing to compare."""
    overall: Change | None = None
    """Against the baseline."""
    reference: str | None = None
    """The name of the point that `step` is against."""
    is_baseline: bool = False
    is_broken: bool = False
    """Whether its answers broke here, or broke earlier and are not mended yet."""
    unusable: str | None = None
    """Why the solver cannot be built or loaded there."""

    @property
    def name(self) -> str:
        commit = self.commit and self.commit[:8] + "+" * bool(self.dirty)
        return " ".join(filter(None, [commit, self.run and Path(self.run).name]))


@dataclass(frozen=True)
class Regression:
    point: Point
    kind: Literal["wrong", "slower"]
    against: Literal["previous", "baseline"] = "previous"

    @property
    def change(self) -> Change | None:
        return self.point.step if self.against == "previous" else self.point.overall


@dataclass(frozen=True)
class History:
    points: list[Point]
    regressions: list[Regression]
    threshold: float
    failures_of: Callable[[Point], Sequence[AnyFailure]]
    """Some of a version's failures, whether or not they are new."""

    def example_of(self, regression: Regression) -> AnyFailure | None:
        """A failure that shows the regression, if it is one of answers."""
        if regression.kind != "wrong" or not (change := regression.change):
            return None
        failures = self.failures_of(regression.point)
        names = [example.rpartition(": ")[0] for example in change.examples]
        return next((each for each in failures if each.name in names), None)

    @property
    def exit_status(self) -> int:
        """As for `diff`."""
        if self.regressions:
            return 1 if any(each.kind == "wrong" for each in self.regressions) else 3
        return 0 if any(point.step and point.step.is_tested for point in self.points) else 4


class Named(NamedTuple, Generic[Held]):
    name: str
    version: Held


@dataclass
class Series(Generic[Held]):
    """What is remembered of the versions that met the same problems."""

    baseline: Named[Held]
    sound: Named[Held]
    """The latest version whose answers had not broken."""
    previous: Named[Held]
    is_slower: bool = False
    """Whether a slowdown has been named, and the solver has not caught up since."""


class Trend(Generic[Held]):
    """Takes the versions of one solver in order.

    `compare` is given an old one, a new one, and whether to time the puzzles that both get wrong.
    It returns None if they have no problem in common.
    """

    def __init__(self, compare: Callable[[Held, Held, bool], Change | None]) -> None:
        self._compare = compare
        self.series: list[Series[Held]] = []
        self.points: list[Point] = []
        self.regressions: list[Regression] = []

    def add_unusable(self, point: Point, reason: str) -> None:
        self.points.append(point := replace(point, unusable=reason))
        if self.series and not self.points[-2].unusable:
            self.regressions.append(Regression(point, "wrong"))

    def add(self, point: Point, version: Held) -> None:
        this = Named(point.name, version)
        for series in reversed(self.series):
            was_broken = series.previous is not series.sound
            if step := self._confirmed(series.previous.version, version, was_broken):
                self._extend(series, point, this, step)
                return
        self.series.append(Series(this, this, this))
        self.points.append(replace(point, is_baseline=True))

    def _confirmed(self, old: Held, new: Held, was_broken: bool) -> Change | None:
        """Among many versions, chance would accuse some. So a suspect is compared a second time."""
        change = self._compare(old, new, was_broken)
        if not (change and (change.has_regressed or (was_broken and change.broken))):
            return change
        again = self._compare(old, new, was_broken) or change
        is_erratic = was_broken and again.examples != change.examples
        return replace(again, broken=0 if is_erratic else change.broken, examples=change.examples)

    def _extend(self, series: Series[Held], point: Point, this: Named[Held], step: Change) -> None:
        baseline, sound, previous = series.baseline, series.sound, series.previous
        was_broken = previous is not sound
        broke = step.broken > (step.mended if was_broken else 0)
        compare = self._compare if series.is_slower or step.has_regressed else self._confirmed
        overall = step if previous is baseline else compare(baseline.version, this.version, False)
        is_broken = bool(overall and overall.broken)
        point = replace(point, step=step, overall=overall, reference=previous.name)
        if was_broken:
            since = overall if sound is baseline else compare(sound.version, this.version, False)
            is_broken |= bool(since and since.broken)
            # A wrong answer can be quick, so mending it may cost the time that it had saved.
            is_excused = step.mended and step.has_regressed and not (since and since.has_regressed)
            is_named = self.regressions[-1].kind == "slower"
            if not broke and (is_excused or (step.mended and not step.is_tested and not is_named)):
                point = replace(point, step=since, reference=sound.name)
        self.points.append(point := replace(point, is_broken=is_broken or broke))
        if broke or (is_broken and not was_broken):
            self.regressions.append(Regression(point, "wrong", "previous" if broke else "baseline"))
        self._name_slowdown(series, point)
        series.previous, series.sound = this, sound if point.is_broken else this

    def _name_slowdown(self, series: Series[Held], point: Point) -> None:
        step, overall = point.step, point.overall
        if step and step.has_regressed:
            self.regressions.append(Regression(point, "slower"))
            series.is_slower = True
        elif overall and overall.has_regressed and not series.is_slower:
            self.regressions.append(Regression(point, "slower", "baseline"))
            series.is_slower = True
        elif overall and not overall.has_regressed and overall.speed.verdict in ("same", "faster"):
            series.is_slower = False


def over_commits(revisions: Sequence[Revision], gate: Gate) -> History:
    def compare(old: Spec, new: Spec, wrong_too: bool) -> Change | None:
        timed = replace(gate, tell=lambda doing: gate.tell(f"{place}: {doing}"))
        comparison = timed.compare(old, new, wrong_too)
        failures.setdefault(revision.id, comparison.failures)
        return next(iter(comparison.diff.changes), None)

    trend, kept, label = Trend(compare), list[Spec](), gate.copies.spec.label
    failures: dict[str | None, list[AnyFailure]] = {}
    for number, revision in enumerate(revisions, 1):
        point = Point(label, revision.id, revision.subject)
        gate.tell(place := f"commit {number} of {len(revisions)}")
        try:
            kept.append(gate.copies.solver_at(revision))
        except Unusable as error:
            trend.add_unusable(point, str(error))
            continue
        trend.add(point, kept[-1])
        needed = [each.version for s in trend.series for each in (s.baseline, s.sound, s.previous)]
        for spec in [each for each in kept if each not in needed]:
            gate.copies.remove(spec)
            kept.remove(spec)
    if not trend.series:
        raise HarnessError(
            f"no commit can be used. In the last, {label} {trend.points[-1].unusable}"
        )
    return History(trend.points, trend.regressions, gate.threshold, lambda it: failures[it.commit])


def over_runs(folders: Sequence[Path], threshold: float, warn: Callable[[str], None]) -> History:
    """The runs are put in the order in which they were started. Solvers are matched by label."""

    def trend_of(label: str) -> Trend[Path]:
        def compare(old: Path, new: Path, wrong_too: bool) -> Change | None:
            with Rivals(old) as before, Rivals(new) as after:
                found = diff(before, after, (label, label), threshold, wrong_too=wrong_too)
            for warning in found.warnings:
                warn(f"{old} and {new}: {warning}")
            return next(iter(found.changes), None)

        return Trend(compare)

    trends: dict[str, Trend[Path]] = {}
    for _, folder, points in sorted(_stored(folders, warn), key=lambda each: each[0]):
        for point in points:
            trends.setdefault(point.solver, trend_of(point.solver)).add(point, folder)
    if not trends:
        raise HarnessError("none of the folders holds a run")
    return History(
        [point for trend in trends.values() for point in trend.points],
        [each for trend in trends.values() for each in trend.regressions],
        threshold,
        _stored_failures,
    )


def _stored_failures(point: Point) -> list[AnyFailure]:
    with Subset(Path(point.run or ""), [point.solver], {}) as run:
        return summarise(run).measurements.failures


def _stored(
    folders: Sequence[Path], warn: Callable[[str], None]
) -> Iterator[tuple[datetime, Path, list[Point]]]:
    for folder in dict.fromkeys(folders):
        try:
            with Rivals(folder) as run:
                commit, dirty = (run.commit.id, run.commit.dirty) if run.commit else (None, None)
                when = run.started[:16].replace("T", " ")
                points = [
                    Point(entrant.label, commit, when, str(run.folder), dirty, run.tags)
                    for entrant in run.entrants
                ]
        except NoRun as error:
            if not folder.exists():
                raise
            warn(f"{error}; passed over")  # as for results/failures, which results/* matches
            continue
        yield datetime.fromisoformat(run.started), run.folder, points
