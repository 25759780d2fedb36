"""Whether a new version of a solver is as right and as fast as an old one.

Both first do every puzzle once, in an ordinary run that is refereed. The puzzles that both solved
are then timed again and again, in `rounds`.
"""

import math
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import psutil

from harness.analysis.diff import EXAMPLES, Change, Diff, diff
from harness.analysis.failures import AnyFailure
from harness.analysis.intervals import Ratio
from harness.analysis.result_arrays import result_arrays
from harness.analysis.speed import Speed, decide
from harness.analysis.summary import summarise
from harness.families.every_family import EVERY_FAMILY
from harness.guarding.rounds import Rounds, Timing
from harness.records.attempts import Array
from harness.records.blocks import AnyBlock
from harness.records.entrants import Entrant
from harness.records.errors import HarnessError
from harness.records.settings import Settings
from harness.running.race import Quiet, RunOptions, race
from harness.running.supervision.options import Supervision
from harness.store.reader import RunReader
from solvers.spec import Spec

TURN_SECONDS, BATCH_SECONDS = 0.002, 0.05
"""A turn holds puzzles that take at least this long, so that changing workers costs little."""
LONGEST_TURN = 1 / 8
"""A turn that takes both versions more than this share of the budget is not repeated."""


@dataclass(frozen=True)
class Comparison:
    diff: Diff
    """It has one change, unless neither version took any of the puzzles."""
    entrants: Sequence[Entrant] = ()
    """The old version and the new."""
    total: Ratio | None = None
    """New total time over old."""
    rounds: int = 0
    timed_once: int = 0
    """How many puzzles took too long to be repeated."""
    failures: list[AnyFailure] = field(default_factory=list)
    """Some of the new version's, whether or not the old one had them too."""
    typical_s: float | None = None
    """The new version's median time for a puzzle, or for a batch."""


@dataclass(frozen=True)
class Gate:
    blocks: Sequence[AnyBlock]
    settings: Settings
    threshold: float
    budget: float
    core: int | None
    warn: Callable[[str], None]
    tell: Callable[[str], None]

    def __post_init__(self) -> None:
        if not 0 <= self.budget < math.inf:
            raise HarnessError(f"--budget must be 0 or more seconds, not {self.budget}")

    def compare(self, old: Spec, new: Spec) -> Comparison:
        specs = [replace(old, label="old"), replace(new, label="new")]
        self.tell("checking the answers")
        with tempfile.TemporaryDirectory(prefix="sudoku-harness-") as scratch:
            options = RunOptions(Path(scratch), core=self.core)
            race(self.blocks, EVERY_FAMILY, specs, self.settings, options, "gate", Quiet(self.warn))
            with RunReader(Path(scratch)) as run:
                found = diff(run, run, ("old", "new"), self.threshold, pinned=True)
                failures = [f for f in summarise(run).measurements.failures if f.solver == "new"]
                turns, entrants = list(_turns(run)), run.entrants
        if not found.changes:
            return Comparison(found, entrants)

        most = LONGEST_TURN * self.budget
        short = [turn for turn, times in turns if times.sum() <= most]
        long = np.hstack([np.empty((2, 0)), *(times for _, times in turns if times.sum() > most)])
        supervision = Supervision(self.warn, EVERY_FAMILY, core=self.core)
        rounds = Rounds(specs, entrants, self.settings, supervision)
        timing = rounds.run(short, self.threshold, self.budget, self.tell)
        change = replace(
            self._with_rounds(found.changes[0], timing, long), old=new.label, new=new.label
        )
        calls = [[times[1].sum()] if entrants[1].batches else times[1] for _, times in turns]
        return Comparison(
            replace(found, changes=[change]),
            entrants,
            timing.total,
            timing.rounds,
            long.shape[1],
            [replace(failure, solver=new.label, stored=None) for failure in failures],
            float(np.median(np.hstack(calls))) if calls else None,
        )

    def _with_rounds(self, change: Change, timing: Timing, long: Array) -> Change:
        """The first run's verdict on speed stands only if there were too few rounds for one."""
        flaky = [f"{name}: fails only sometimes: {why}" for name, why in timing.failures.items()]
        examples = [*change.examples, *flaky][:EXAMPLES]
        change = replace(change, broken=change.broken + len(flaky), examples=examples)
        speed = change.speed
        if timing.verdict != "untested":
            speed = Speed(timing.verdict, timing.typical, drift=1.0)
            once = decide(long[0], long[1], 1.0, self.threshold)
            if once.verdict == "slower" and speed.verdict != "slower":
                speed = once
            elif once.ratio and once.ratio.value > 1 + self.threshold and speed.verdict != "slower":
                speed = replace(speed, verdict="inconclusive")
        if change.lost.timeout.count or change.lost.memout.count:
            speed = replace(speed, verdict="slower")
        is_open = speed.verdict in ("inconclusive", "untested") and speed.ratio
        return replace(change, speed=replace(speed, remedy="more_budget" if is_open else None))


def _turns(run: RunReader) -> Iterator[tuple[AnyBlock, Array]]:
    """Yield the puzzles that both versions solved, a turn at a time, with both rows of times."""
    startup_s = max(entrant.startup_s or 0 for entrant in run.entrants)
    for results in result_arrays(run):
        times = results.times[:, 0, 0]
        solved = np.flatnonzero(np.isfinite(times).all(axis=0))
        least = max(BATCH_SECONDS, 20 * startup_s) if results.amortised.any() else TURN_SECONDS
        block, start, seconds = run.puzzles(results.entries[0].id), 0, 0.0
        for end, took in enumerate(times[0, solved].tolist(), 1):
            if (seconds := seconds + took) >= least or end == len(solved):
                turn = solved[start:end]
                yield block[turn], times[:, turn]
                start, seconds = end, 0.0


def quietest_core(warn: Callable[[str], None]) -> int | None:
    """Of the cores that this process may use, the one that is least busy just now."""
    if not hasattr(os, "sched_setaffinity"):
        warn("this system cannot pin a process to a core, so the times are less steady")
        return None
    loads = dict(enumerate(psutil.cpu_percent(interval=0.1, percpu=True)))
    return min(os.sched_getaffinity(0), key=lambda core: (loads.get(core, 0), -core))
