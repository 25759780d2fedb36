"""Timing two versions of a solver in turn on one core, until it is clear whether one is slower.

A *turn* is a few puzzles that one version does just before the other. A *round* is about half a
second of turns, in a new pair of workers. Two processes with the same code can differ by a few
percent for as long as they live, so only whole rounds count as independent samples.
"""

import math
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from itertools import cycle, islice
from random import Random

import numpy as np

from harness.analysis.intervals import Ratio, Samples
from harness.analysis.speed import SpeedVerdict, verdict_on
from harness.judging.judge import judge
from harness.records.attempts import Array, Attempts
from harness.records.blocks import AnyBlock
from harness.records.entrants import Claimant, Entrant
from harness.records.outcomes import Outcome, Verdict
from harness.records.settings import Settings
from harness.running.starting import prepare_all
from harness.running.supervision.options import Supervision
from harness.running.supervision.supervisor import Supervisor
from solvers.spec import Spec

ROUND_SECONDS = 0.5


@dataclass
class Timing:
    """What the rounds have shown so far. Its ratios are of new time over old."""

    threshold: float
    rounds: int = 0
    failures: dict[str, str] = field(default_factory=dict)
    """By puzzle, how the new version failed there, though it had answered rightly before."""
    _logs: Samples = field(default_factory=Samples)
    _totals: Samples = field(default_factory=Samples)

    def add_round(self, old: Array, new: Array) -> None:
        self.rounds += 1
        self._logs.add(np.log(new / old).sum(keepdims=True), np.array([len(old)]))
        self._totals.add(new.sum(keepdims=True), old.sum(keepdims=True))

    @property
    def typical(self) -> Ratio | None:
        """The geometric mean, in which every puzzle has the same weight."""
        logs = self._logs.ratio()
        return logs and logs.exp()

    @property
    def total(self) -> Ratio | None:
        """The ratio of the sums, which shows a slowdown that only the hardest puzzles have."""
        return self._totals.ratio()

    @property
    def verdict(self) -> SpeedVerdict:
        """A few puzzles make up most of the total, so that is noisy, and must prove its case."""
        typical, total = (self._verdict_on(each) for each in (self.typical, self.total))
        if typical == "slower" or self._is_wholly_slower(self.total):
            return "slower"
        return "inconclusive" if total == "slower" else typical

    @property
    def is_clear(self) -> bool:
        """Whether to stop early. That takes more than a verdict does, since it is asked often."""
        if self._is_wholly_slower(self.typical) or self._is_wholly_slower(self.total):
            return True
        typical, total = self.typical, self.total
        if not (typical and total and typical.low and typical.high):
            return False
        faster = 1 / (1 + self.threshold)
        is_settled = typical.high < faster or typical.value > faster
        return is_settled and max(typical.high, total.value) <= 1 + self.threshold

    def _is_wholly_slower(self, ratio: Ratio | None) -> bool:
        return bool(ratio and ratio.low and ratio.low > 1 + self.threshold)

    def _verdict_on(self, ratio: Ratio | None) -> SpeedVerdict:
        if not (ratio and ratio.low and ratio.high):
            return "untested"
        return verdict_on(ratio.value, ratio.low, ratio.high, self.threshold)


@dataclass(frozen=True)
class Rounds:
    specs: Sequence[Spec]
    """The old version and the new, as are the entrants."""
    entrants: Sequence[Entrant]
    settings: Settings
    supervision: Supervision

    def run(
        self, turns: list[AnyBlock], threshold: float, budget: float, tell: Callable[[str], None]
    ) -> Timing:
        timing, deadline = Timing(threshold), time.monotonic() + budget
        random = Random(self.settings.seed)
        coming, left_to_meet = cycle(random.sample(turns, len(turns))), len(turns)
        # A worker meets no puzzle twice, in case it caches answers. A program starts afresh anyway.
        may_repeat = all(entrant.starts_processes for entrant in self.entrants)
        while turns and time.monotonic() < deadline and not timing.failures:
            if left_to_meet <= 0 and timing.is_clear:
                break
            tell(f"timing, round {timing.rounds + 1}")
            offered = islice(coming, None if may_repeat else len(turns))
            times = list(self._round(offered, random.choice([0, 1]), timing.failures))
            left_to_meet -= len(times)
            if (both := np.hstack(times)).size:
                timing.add_round(*both)
        return timing

    def _round(
        self, turns: Iterator[AnyBlock], first: int, failures: dict[str, str]
    ) -> Iterator[Array]:
        """For each turn, yield a row of old times and a row of new ones."""
        with ExitStack() as stack:
            workers = [
                stack.enter_context(
                    Supervisor(spec, self.settings.limits, self.supervision, expected=e)
                )
                for spec, e in zip(self.specs, self.entrants, strict=True)
            ]
            end = math.inf
            for number, turn in enumerate(turns, first):
                query = self.settings.query.on(turn.batch.rules)
                if end == math.inf:
                    prepare_all(workers, turn.batch.rules, query)
                    end = time.monotonic() + ROUND_SECONDS
                order = -1 if number % 2 else 1
                attempts = [each.run_all(turn.batch, query) for each in workers[::order]][::order]
                yield self._times(turn, attempts, failures)
                if time.monotonic() > end:
                    return

    def _times(self, turn: AnyBlock, attempts: list[Attempts], failures: dict[str, str]) -> Array:
        """Judge the answers, and return the times of the puzzles on which neither failed."""
        query = self.settings.query.on(turn.batch.rules)
        judgement = judge(turn, query, [(Claimant(), each) for each in attempts])
        failed = (judgement.verdicts == Verdict.WRONG) | [each.broke for each in attempts]
        for at in np.flatnonzero(failed[1] & ~failed[0]).tolist():
            failures[turn.id(at)] = judgement.reasons[1].get(at) or attempts[1].details[at] or ""
        finished = np.array([each.with_outcome(Outcome.FINISHED) for each in attempts])
        times = np.where(finished, [a.rows["total_s"] for a in attempts], self.settings.timeout)
        kept: Array = times[:, finished.any(axis=0) & ~failed.any(axis=0) & (times > 0).all(axis=0)]
        return kept
