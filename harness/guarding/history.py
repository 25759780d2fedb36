"""A solver's trend over stored runs or over commits, and the places where it got worse.

Each point is held to two earlier ones. The *reference* is the latest whose answers had not broken,
which shows a sudden step. The *baseline* is the first, which shows small steps that add up.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Generic, Literal, TypeVar

from harness.analysis.diff import Change, diff
from harness.guarding.copies import Copies, Unusable
from harness.guarding.gate import Gate
from harness.guarding.repository import Revision
from harness.records.errors import HarnessError
from harness.store.reader import NoRun, RunReader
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
    """Against the reference. Like the next, it is None if there is nothing to compare."""
    overall: Change | None = None
    """Against the baseline."""
    reference: str | None = None
    """The name of the point that `step` is against."""
    is_baseline: bool = False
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


@dataclass(frozen=True)
class History:
    points: list[Point]
    regressions: list[Regression]
    threshold: float

    @property
    def exit_status(self) -> int:
        """As for `diff`."""
        if self.regressions:
            return 1 if any(each.kind == "wrong" for each in self.regressions) else 3
        return 0 if any(point.step and point.step.is_tested for point in self.points) else 4


class Trend(Generic[Held]):
    """Takes the versions of one solver in order. `compare` is given an old one and a new one."""

    def __init__(self, compare: Callable[[Held, Held], Change | None]) -> None:
        self._compare = compare
        self.baseline: Held | None = None
        self.reference: Held | None = None
        self._reference_name: str | None = None
        self.points: list[Point] = []
        self.regressions: list[Regression] = []
        self._broken = 0.0
        """On how many puzzles the latest point fails and the reference does not."""
        self._is_slower_than = {"previous": False, "baseline": False}
        """Whether that has been said already, and has held ever since."""

    def add_unusable(self, point: Point, reason: str) -> None:
        self.points.append(point := replace(point, unusable=reason))
        if self.baseline is not None and not self.points[-2].unusable:
            self.regressions.append(Regression(point, "wrong"))

    def add(self, point: Point, version: Held) -> None:
        if self.baseline is None or self.reference is None:
            self.baseline = self.reference = version
            self._reference_name = point.name
            self.points.append(replace(point, is_baseline=True))
            return
        step = self._compare(self.reference, version)
        overall = step if self.reference is self.baseline else self._compare(self.baseline, version)
        self.points.append(
            point := replace(point, step=step, overall=overall, reference=self._reference_name)
        )
        if step and step.broken > self._broken:
            self.regressions.append(Regression(point, "wrong"))
        said = self._is_slower_than
        if step and step.has_regressed and not said["previous"]:
            self.regressions.append(Regression(point, "slower"))
            said["previous"] = said["baseline"] = True
        elif overall and overall.has_regressed and not said["baseline"]:
            self.regressions.append(Regression(point, "slower", "baseline"))
            said["baseline"] = True
        elif overall and overall.verdict in ("same", "faster"):
            said["baseline"] = False
        self._broken = step.broken if step else self._broken
        if step and not step.broken:
            self.reference, self._reference_name, said["previous"] = version, point.name, False


def over_commits(copies: Copies, label: str, revisions: Sequence[Revision], gate: Gate) -> History:
    def compare(old: Spec, new: Spec) -> Change | None:
        timed = replace(gate, tell=lambda doing: gate.tell(f"{place}: {doing}"))
        return next(iter(timed.compare(old, new).diff.changes), None)

    trend, kept = Trend(compare), list[Spec]()
    for number, revision in enumerate(revisions, 1):
        point = Point(label, revision.id, revision.subject)
        gate.tell(place := f"commit {number} of {len(revisions)}")
        try:
            kept.append(copies.solver_at(revision))
        except Unusable as error:
            trend.add_unusable(point, str(error))
            continue
        trend.add(point, kept[-1])
        for spec in [each for each in kept if each not in (trend.baseline, trend.reference)]:
            copies.remove(spec)
            kept.remove(spec)
    if trend.baseline is None:
        raise HarnessError(
            f"no commit can be used. In the last, {label} {trend.points[-1].unusable}"
        )
    return History(trend.points, trend.regressions, gate.threshold)


def over_runs(folders: Sequence[Path], threshold: float, warn: Callable[[str], None]) -> History:
    """The runs are put in the order in which they were started. Solvers are matched by label."""

    def trend_of(label: str) -> Trend[Path]:
        def compare(old: Path, new: Path) -> Change | None:
            with RunReader(old) as before, RunReader(new) as after:
                found = diff(before, after, (label, label), threshold)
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
    )


def _stored(
    folders: Sequence[Path], warn: Callable[[str], None]
) -> Iterator[tuple[datetime, Path, list[Point]]]:
    for folder in dict.fromkeys(folders):
        try:
            with RunReader(folder) as run:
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
