"""What broke, and what got slower or faster, between two runs or two solvers of one run."""

from collections import defaultdict
from dataclasses import dataclass, field, replace

import numpy as np

from harness.analysis import gate
from harness.analysis.batches import sample_starts
from harness.analysis.breakdown import names
from harness.analysis.caching import ScoredRun
from harness.analysis.first_meetings import puzzle_keys
from harness.analysis.result_arrays import per_puzzle
from harness.isolation.machine import hardware
from harness.records.attempts import Array
from harness.records.errors import HarnessError
from harness.records.outcomes import Outcome, Verdict
from harness.store.reader import RunReader
from solvers.errors import unknown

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
    """Puzzles on which it now runs out of time or memory."""
    speed: gate.Speed
    statistics: dict[str, tuple[float, float]]
    """The old and new totals of each search statistic that changed."""


@dataclass(frozen=True)
class Diff:
    changes: list[Change]
    warnings: list[str] = field(default_factory=list)

    @property
    def exit_status(self) -> int:
        if any(change.broken for change in self.changes):
            return 1
        if not self.changes:
            return 4
        return 3 if any(change.speed.verdict == "slower" for change in self.changes) else 0


class Side:
    """A run's columns, each with a row for each solver and a column for each judged puzzle."""

    def __init__(self, run: RunReader, isomorphs: int) -> None:
        self.run = run
        parts: dict[str, list[Array]] = defaultdict(list)
        counters: list[dict[str, Array]] = []
        for results in ScoredRun(run):
            batch, first = run.puzzles(results.entries[0].id).batch, results.entries[0].first
            shared, judged = np.s_[:, :isomorphs], results.judged
            times = np.where(results.failed, np.nan, results.times)
            paces = results.timings["calibration_s"]
            columns = {
                "key": puzzle_keys(batch),
                "index": first + np.arange(len(batch)),
                "failed": results.failed.any(axis=(1, 2)),
                "wrong": (results.verdicts == Verdict.WRONG).any(axis=(1, 2)),
                "tried": (results.outcomes != Outcome.SKIPPED).any(axis=(1, 2)),
                "amortised": results.column("amortised").any(axis=(1, 2)),
                "time": per_puzzle(times[shared]),
                "paced": per_puzzle(np.where(np.isfinite(times), times / paces, times)[shared]),
                "repeats": times[:, 0],
                "batches": results.batches[:, 0],
            }
            for name, values in columns.items():
                parts[name].append(values[..., judged])
            stats = {
                name
                for block_results in results.by_isomorph
                for series in block_results.all_series
                for name in series.stats
            }
            counters.append({n: per_puzzle(results.statistic(n)[shared])[:, judged] for n in stats})
        self.columns = {name: np.concatenate(each, axis=-1) for name, each in parts.items()}
        self.columns["key"] = _tell_twins_apart(self.columns["key"])
        self.statistics = {
            name: np.concatenate(
                [c.get(name, t * np.nan) for c, t in zip(counters, parts["time"], strict=True)], 1
            )
            for name in sorted({name for each in counters for name in each})
        }

    def solver(self, label: str) -> int:
        labels = [entrant.label for entrant in self.run.entrants]
        if label not in labels:
            raise HarnessError(f"{self.run.folder}: {unknown('solver', label, labels)}")
        return labels.index(label)


def _tell_twins_apart(keys: Array) -> Array:
    """The second copy of a puzzle is paired with the second copy."""
    order = np.argsort(keys, kind="stable")
    copy = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    keys[order] += copy.astype(np.uint64)
    return keys


def diff(old: RunReader, new: RunReader, pair: tuple[str, str] | None, threshold: float) -> Diff:
    """Solvers are paired by label, unless `pair` names the old one and the new."""
    was, now = old.settings.query, new.settings.query
    if (was.task, was.limit) != (now.task, now.limit):
        asked = f"{was.task} (limit {was.limit}), then {now.task} (limit {now.limit})"
        return Diff([], [f"the runs have different tasks: {asked}"])
    interleaved = old.path.samefile(new.path)
    same_disguises = old.settings.seed == new.settings.seed
    isomorphs = min(old.settings.isomorphs, new.settings.isomorphs) if same_disguises else 1
    before = Side(old, isomorphs)
    after = before if interleaved else Side(new, isomorphs)

    labels = [[entrant.label for entrant in run.entrants] for run in (old, new)]
    pairs = [pair] if pair else [(label, label) for label in labels[1] if label in labels[0]]
    changes = [_change(before, after, each, threshold) for each in pairs]
    warnings = []
    machines = [sorted({hardware(host) for host in run.hosts.values()}) for run in (old, new)]
    if machines[0] != machines[1]:
        old_kind, new_kind = (" and ".join(kinds) for kinds in machines)
        warnings.append(f"the machines differ: {old_kind}, then {new_kind}. Times may mislead")
    if not pair and (alone := sorted(set(labels[0]) ^ set(labels[1]))):
        warnings.append(f"in one run only, and so not compared: {', '.join(alone)}")
    for run, side in ((old, before), (new, after))[: 1 if interleaved else 2]:
        if len(side.columns["key"]) < run.size:
            warnings.append(f"{run.folder} is not finished: only its judged puzzles are compared")
    return Diff([change for change in changes if change.puzzles], warnings)


def _change(before: Side, after: Side, pair: tuple[str, str], threshold: float) -> Change:
    a, b = before.solver(pair[0]), after.solver(pair[1])
    _, left, right = np.intersect1d(
        before.columns["key"], after.columns["key"], return_indices=True
    )
    order = np.argsort(right)
    tried = (before.columns["tried"][a, left] & after.columns["tried"][b, right])[order]
    left, right = left[order][tried], right[order][tried]
    old, new = (
        {k: v[solver][..., chosen] for k, v in side.columns.items() if v.ndim > 1}
        for side, solver, chosen in ((before, a, left), (after, b, right))
    )
    broken = (new["failed"] & ~old["failed"]) | (new["wrong"] & ~old["wrong"])
    examples = names(after.run, after.columns["index"][right][broken][:EXAMPLES])
    kinds = np.where(new["wrong"][broken][:EXAMPLES], "is wrong", "crashes or raises")

    statistics = {}
    for name in before.statistics.keys() & after.statistics.keys():
        was, now = before.statistics[name][a, left], after.statistics[name][b, right]
        both = np.isfinite(was) & np.isfinite(now)
        if (was[both] != now[both]).any():
            statistics[name] = float(was[both].sum()), float(now[both].sum())
    limit = min(before.run.settings.timeout, after.run.settings.timeout)
    speed = _speed(old, new, limit, threshold)
    lost = int((np.isinf(new["time"]) & (old["time"] < limit)).sum())
    if lost and speed.verdict == "untested" and speed.ratio and speed.ratio.value > 2:
        speed = replace(speed, verdict="slower")  # too few samples to test, but past all doubt
    return Change(
        *pair,
        puzzles=len(left),
        broken=int(broken.sum()),
        examples=[f"{name}: {kind}" for name, kind in zip(examples, kinds, strict=True)],
        mended=int((old["failed"] & ~new["failed"]).sum()),
        newly_unsolved=lost,
        speed=speed,
        statistics=dict(sorted(statistics.items())),
    )


def _speed(
    old: dict[str, Array], new: dict[str, Array], limit: float, threshold: float
) -> gate.Speed:
    was, now, drift = old["time"], new["time"], 1.0
    timed = np.isfinite(old["paced"]) & np.isfinite(new["paced"]) & (was > 0) & (now > 0)
    if timed.any():
        # Each pair is corrected by the calibrations that were run beside those very attempts.
        drifts = (now[timed] / new["paced"][timed]) / (was[timed] / old["paced"][timed])
        drift = float(np.exp(np.log(drifts).mean()))
        correction = np.full(len(now), drift)
        correction[timed] = drifts
        now = now / correction
    if old["amortised"].any() or new["amortised"].any():
        was, now = _by_batch(old, new, limit)
        return gate.judge_speed(was, now / drift, drift, threshold)
    return gate.judge_speed(*gate.censor(was, now, limit), drift, threshold)


def _by_batch(old: dict[str, Array], new: dict[str, Array], limit: float) -> tuple[Array, Array]:
    """A batch is timed once, so it is one sample, however many puzzles share that time."""
    sums = []
    for repeat in range(min(len(old["repeats"]), len(new["repeats"]))):
        times = gate.censor(old["repeats"][repeat], new["repeats"][repeat], limit)
        starts = sample_starts(old["batches"][repeat], new["batches"][repeat])
        sums.append(np.add.reduceat(np.where(np.isfinite(times).all(axis=0), times, 0), starts, 1))
    was, now = np.concatenate(sums, axis=1)
    return was, now
