"""What broke, and what got slower or faster, between two runs or two solvers of one run."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from harness.analysis.gate import Speed, compare_speed
from harness.analysis.losses import Losses, find_losses
from harness.analysis.versions import RunColumns, Version, line_up
from harness.isolation.machine import hardware
from harness.store.reader import RunReader

EXAMPLES = 10


@dataclass(frozen=True)
class Change:
    """One solver, before and after."""

    old: str
    new: str
    puzzles: int
    broken: int
    """Puzzles on which it is now wrong, crashes or raises, and did not before."""
    examples: list[str]
    mended: int
    newly_unsolved: int
    """Puzzles on which it now runs out of time or memory, whether or not they fail the gate."""
    lost: Losses
    speed: Speed
    statistics: dict[str, tuple[float, float]]
    """The old and new totals of each search statistic that changed."""
    caching: list[str]
    """Which of `old` and `new` seem to cache answers, and are timed by first meetings alone."""


@dataclass(frozen=True)
class Diff:
    changes: list[Change]
    threshold: float
    """The smallest slowdown that counts, as a fraction."""
    warnings: list[str] = field(default_factory=list)

    @property
    def exit_status(self) -> int:
        if any(change.broken for change in self.changes):
            return 1
        if any(change.lost.count or change.speed.verdict == "slower" for change in self.changes):
            return 3
        return 4 if all(change.speed.verdict == "untested" for change in self.changes) else 0


def diff(old: RunReader, new: RunReader, pair: tuple[str, str] | None, threshold: float) -> Diff:
    """Solvers are paired by label, unless `pair` names the old one and the new."""
    was, now = old.settings.query, new.settings.query
    if (was.task, was.limit) != (now.task, now.limit):
        asked = f"{was.task} (limit {was.limit}), then {now.task} (limit {now.limit})"
        return Diff([], threshold, [f"the runs have different tasks: {asked}"])
    same_isomorphs = old.settings.seed == new.settings.seed
    isomorphs = min(old.settings.isomorphs, new.settings.isomorphs) if same_isomorphs else 1
    before = RunColumns(old, isomorphs)
    after = before if old.path.samefile(new.path) else RunColumns(new, isomorphs)

    labels = [[entrant.label for entrant in run.entrants] for run in (old, new)]
    pairs = [pair] if pair else [(label, label) for label in labels[1] if label in labels[0]]
    versions = (line_up(before, after, *each) for each in pairs)
    changes = [_change(a, b, threshold) for a, b in versions if len(b.index)]
    warnings = list(_warnings(before, after))
    if not pair and (alone := sorted(set(labels[0]) ^ set(labels[1]))):
        warnings.append(f"in one run only, and so not compared: {', '.join(alone)}")
    return Diff(changes, threshold, warnings)


def _warnings(before: RunColumns, after: RunColumns) -> Iterator[str]:
    old, new = before.run, after.run
    machines = [sorted({hardware(host) for host in run.hosts.values()}) for run in (old, new)]
    if machines[0] != machines[1]:
        old_kind, new_kind = (" and ".join(kinds) for kinds in machines)
        yield f"the machines differ: {old_kind}, then {new_kind}. Times may mislead"
    if old.settings.memory != new.settings.memory:
        yield "the runs have different memory limits, which may explain a new memory-out"
    for columns in dict.fromkeys((before, after)):
        if len(columns.keys) < columns.run.size:
            yield f"{columns.run.folder} is not finished: only its judged puzzles are compared"


def _change(old: Version, new: Version, threshold: float) -> Change:
    broken = (new.failed & ~old.failed) | (new.wrong & ~old.wrong)
    kinds = np.where(new.wrong[broken][:EXAMPLES], "is wrong", "crashes or raises")
    speed = compare_speed(old, new, threshold)
    lost = find_losses(old, new, speed.drift)
    if unsolved := lost.timeout.count + lost.memout.count:
        speed = replace(speed, verdict="slower", remedy=None)
    return Change(
        old.label,
        new.label,
        puzzles=len(new.index),
        broken=int(broken.sum()),
        examples=[f"{n}: {k}" for n, k in zip(new.ids(broken, EXAMPLES), kinds, strict=True)],
        mended=int((old.failed & np.isfinite(new.time)).sum()),
        newly_unsolved=unsolved + lost.near_limit.count,
        lost=lost,
        speed=speed,
        statistics=_changed_statistics(old, new),
        caching=[age for age, version in (("old", old), ("new", new)) if version.caches],
    )


def _changed_statistics(old: Version, new: Version) -> dict[str, tuple[float, float]]:
    changed = {}
    for name in sorted(old.statistics.keys() & new.statistics.keys()):
        was, now = old.statistics[name], new.statistics[name]
        both = np.isfinite(was) & np.isfinite(now)
        if (was[both] != now[both]).any():
            changed[name] = float(was[both].sum()), float(now[both].sum())
    return changed
