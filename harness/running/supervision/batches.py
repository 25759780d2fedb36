"""Running a solver that takes many puzzles at once, and finding the puzzle that fails a batch."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from harness.isolation.limits import Allowance, LimitEnforcer, WorkerLost
from harness.isolation.messages import RunBatch
from harness.isolation.timed_call import Record, collect
from harness.records.attempts import Attempts
from harness.records.outcomes import Outcome
from harness.running.chunks import ChunkSizer
from harness.running.supervision.retries import retried
from solvers import Batch, Query

HANG_FACTOR = 4
"""Treat a batch as hung if it ran this many times as long as its two halves together."""


def batch_sizer(timeout: float | None) -> ChunkSizer:
    """A batch has the time limit of one attempt, so it should take well under that."""
    return ChunkSizer(seconds=min(0.5, (timeout or math.inf) / 3), size=64, growth=16)


def allow_for_startup(sizer: ChunkSizer, startup_s: float, timeout: float | None) -> None:
    """Make batches long enough that a program's start-up is a small part of each."""
    sizer.seconds = min(max(sizer.seconds, 20 * startup_s), (timeout or math.inf) / 3)


@dataclass(frozen=True)
class Batches:
    worker: Callable[[], LimitEnforcer]
    query: Query
    memory: int
    sizer: ChunkSizer
    keeps_time: bool
    """Whether the solver gives up each puzzle at the time limit by itself."""

    def run(self, batch: Batch) -> Iterator[Attempts]:
        while len(batch):
            size = len(batch) if self.keeps_time else self.sizer.size
            part, batch = batch[:size], batch[size:]
            seconds = self.query.timeout
            if seconds and self.keeps_time:  # Only a backstop. It may search each puzzle twice.
                seconds = 2 * seconds * len(part) + 1
            yield self._bisect(part, seconds)

    def _bisect(self, batch: Batch, seconds: float | None) -> Attempts:
        """Run a batch. If it fails as a whole, halve it until the puzzle at fault stands alone."""
        result, timeout = self._call(batch, seconds), self.query.timeout
        if isinstance(result, Attempts):
            return result
        failed = collect([result], batch.rules.area)
        if len(batch) == 1:
            return failed
        # Giving up early on several puzzles costs only another halving.
        brief = timeout and min(timeout, 0.25 + self.sizer.seconds)
        halves = batch[: len(batch) // 2], batch[len(batch) // 2 :]
        attempts = Attempts.join(
            [self._bisect(h, brief if len(h) > 1 else timeout) for h in halves]
        )
        if result.outcome == Outcome.MEMOUT or not all(attempts.rows["count"] >= 0):
            return attempts
        if result.outcome == Outcome.TIMEOUT:
            if result.total_s < HANG_FACTOR * attempts.rows["total_s"].sum():
                return attempts  # it was only too much for one batch
            if seconds != timeout:
                return self._bisect(batch, timeout)
        # Each half is fine alone, so the fault lies in taking several. It must not go unseen.
        failed.details[0] = f"only in a batch of {len(batch)}: {failed.details[0] or 'it hung'}"
        failed.rows["batch_mates"] = len(batch) - 1
        attempts[-1:] = failed
        return attempts

    def _call(self, batch: Batch, seconds: float | None) -> Attempts | Record:
        """Return the attempts, or else one record for the failure of the whole batch."""
        request = RunBatch(batch, self.query, self.memory)

        def call() -> Attempts | Record:
            worker, start = self.worker(), time.monotonic()
            try:
                return worker.call(request, Allowance(seconds, self.memory)).result
            except WorkerLost as lost:
                lost.blameless |= lost.attempt < 0
                raise
            finally:
                self.sizer.note(len(batch), time.monotonic() - start)

        try:
            return retried(call)
        except WorkerLost as lost:
            return lost.as_record()
