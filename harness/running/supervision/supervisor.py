"""One solver, kept in a warm worker that is replaced whenever it fails."""

import math
import threading
import time
from collections.abc import Generator, Iterator, Mapping
from dataclasses import replace
from typing import Self

import numpy as np

from harness.isolation.limits import LimitEnforcer, WorkerLost
from harness.isolation.machine import MB, memory_bytes
from harness.isolation.timed_call import Record, collect
from harness.records.attempts import Attempts
from harness.records.entrants import Entrant
from harness.records.errors import HarnessError
from harness.records.outcomes import Outcome
from harness.records.settings import Limits
from harness.running.chunks import ChunkSizer
from solvers import Batch, Query, Rules, Task
from solvers.spec import Spec

RETRIES = 4
"""How often an attempt is run again when its worker seems to have been killed from outside."""
HANG_FACTOR = 4
"""A batch that was stopped after this many times what its halves take did not just run long."""


class CannotLoad(HarnessError):
    def __init__(self, label: str, reason: str) -> None:
        super().__init__(label, reason)
        self.label, self.reason = label, reason

    def __str__(self) -> str:
        return f"solver {self.label}: {self.reason}"


def _warm_up_puzzle() -> Batch:
    """A 9x9 grid with a third of its cells blank, which any solver finishes at once."""
    row, column = np.divmod(np.arange(81), 9)
    grid = (3 * row + row // 3 + column) % 9 + 1
    cells = np.where((row + 2 * column + column // 3) % 4 == 0, 0, grid)
    return Batch(Rules.classic(9), cells.astype(np.uint8)[None])


class Supervisor:
    """Whatever the solver does, each puzzle given to `run` gets exactly one attempt back."""

    def __init__(
        self,
        spec: Spec,
        limits: Limits,
        *,
        expected: Entrant | None = None,
        files: Mapping[str, bytes] | None = None,
        stop: threading.Event | None = None,
        warm: bool = True,
        jobs: int = 1,
    ) -> None:
        self.spec, self.limits = spec, limits
        self._entrant, self._files, self._warm = expected, files or {}, warm
        self._stop = stop or threading.Event()
        self._memory = int(limits.memory * MB) if limits.memory else memory_bytes() // 2 // jobs
        self._watch: LimitEnforcer | None = None
        self._plan: tuple[tuple[Rules, Task], tuple[Record | None, bool]] | None = None
        self._sizer = ChunkSizer(
            seconds=min(0.5, (limits.timeout or math.inf) / 3), size=64, growth=16
        )
        self._startup_s: float | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._watch:
            self._watch.close()

    def describe(self) -> Entrant:
        """Start the solver. Raises `CannotLoad` if that fails."""
        self._ready()
        return replace(self.entrant, startup_s=self._startup_s)

    @property
    def entrant(self) -> Entrant:
        """What the solver said of itself when it was first started."""
        assert self._entrant
        return self._entrant

    def declines(self, rules: Rules, query: Query) -> str | None:
        declined = self._planned(rules, query)[0]
        return declined.detail if declined and declined.outcome == Outcome.SKIPPED else None

    def takes_batches(self, rules: Rules, query: Query) -> bool:
        return self._planned(rules, query)[1]

    def run_all(self, batch: Batch, query: Query) -> Attempts:
        return Attempts.join(list(self.run(batch, query)))

    def run(self, batch: Batch, query: Query) -> Generator[Attempts, None, None]:
        """Attempts on consecutive puzzles, as they come."""
        query = replace(query, timeout=self.limits.timeout)
        declined, batched = self._planned(batch.rules, query)
        if declined:
            outcome, detail = Outcome(declined.outcome), declined.detail or ""
            yield Attempts.ended(len(batch), batch.rules.area, outcome, detail, math.nan)
        else:
            yield from (self._in_batches if batched else self._one_by_one)(batch, query)

    def _one_by_one(self, batch: Batch, query: Query) -> Iterator[Attempts]:
        retries = 0
        while len(batch):
            done = 0
            try:
                for attempts in self._ready().run_each(batch, query):
                    done, retries = done + len(attempts), 0
                    yield attempts
            except WorkerLost as loss:
                mid_attempt = loss.attempt == done and not loss.blameless
                if mid_attempt or (retries >= RETRIES and not done):
                    done, retries = done + 1, 0
                    yield _lost(loss, batch)
                else:
                    retries += 1
            batch = batch[done:]

    def _in_batches(self, batch: Batch, query: Query) -> Iterator[Attempts]:
        keeps_time = self.entrant.keeps_time
        while len(batch):
            size = len(batch) if keeps_time else self._sizer.size
            part, batch = batch[:size], batch[size:]
            seconds = query.timeout
            if seconds and keeps_time:  # only a backstop: the solver may run each puzzle twice
                seconds = 2 * seconds * len(part) + 1
            yield self._bisect(part, query, seconds)

    def _bisect(self, batch: Batch, query: Query, seconds: float | None) -> Attempts:
        """Run a batch. If it fails as a whole, halve it until the puzzle at fault stands alone."""
        result = self._one_batch(batch, query, seconds)
        if isinstance(result, Attempts):
            return result
        failed = collect([result], batch.rules.area)
        if len(batch) == 1:
            return failed
        halves = []
        for half in (batch[: len(batch) // 2], batch[len(batch) // 2 :]):
            # Giving up early on several puzzles costs only another halving.
            brief = query.timeout and min(query.timeout, 0.25 + self._sizer.seconds)
            halves.append(self._bisect(half, query, brief if len(half) > 1 else query.timeout))
        attempts = Attempts.join(halves)
        if result.outcome == Outcome.MEMOUT or not all(attempts.rows["count"] >= 0):
            return attempts
        if result.outcome == Outcome.TIMEOUT:
            if result.total_s < HANG_FACTOR * attempts.rows["total_s"].sum():
                return attempts  # it was only too much for one batch
            if seconds != query.timeout:
                return self._bisect(batch, query, query.timeout)
        # Each half is fine alone, so the fault lies in taking several. It must not go unseen.
        failed.details[0] = f"only in a batch of {len(batch)}: {failed.details[0] or 'it hung'}"
        failed.rows["batch_mates"] = len(batch) - 1
        attempts[-1:] = failed
        return attempts

    def _one_batch(self, batch: Batch, query: Query, seconds: float | None) -> Attempts | Record:
        for retries in range(RETRIES + 1):
            watch, start = self._ready(), time.monotonic()
            try:
                result = watch.run_batch(batch, query, seconds)
            except WorkerLost as loss:
                result = Record(loss.outcome, total_s=loss.seconds, detail=loss.detail or None)
                if (loss.blameless or loss.attempt < 0) and retries < RETRIES:
                    continue
            break
        self._sizer.note(len(batch), time.monotonic() - start)
        return result

    def _planned(self, rules: Rules, query: Query) -> tuple[Record | None, bool]:
        key, retries = (rules, query.task), 0
        while not self._plan or self._plan[0] != key:
            try:
                self._plan = key, self._ready().plan(rules, query)
            except WorkerLost as loss:
                retries += 1
                if retries > RETRIES or loss.outcome is not Outcome.CRASH:
                    detail = f"in declines(): {loss.detail or 'it did not return'}"
                    self._plan = key, (Record(Outcome.CRASH, detail=detail), False)
        return self._plan[1]

    def _ready(self) -> LimitEnforcer:
        """A worker that is loaded, and warm if the solver survives being warmed."""
        retries = 0
        while not (self._watch and self._watch.fit):
            self._watch = watch = LimitEnforcer(self._memory, self._stop)
            try:
                self._load(watch)
            except WorkerLost as loss:
                retries += 1
                if not loss.blameless or retries > RETRIES:
                    cause = loss.detail or "it did not finish"
                    raise CannotLoad(self.spec.label, f"while loading, {cause}") from None
                continue
            if self._warm:
                self._warm_up(watch)
        return self._watch

    def _load(self, watch: LimitEnforcer) -> None:
        identity = watch.load(self.spec, self._files, memory_bytes() // 2)
        if isinstance(identity, str):
            watch.close()
            raise CannotLoad(self.spec.label, identity)
        loaded = Entrant(**identity)
        if self._entrant and (difference := self._entrant.difference(loaded)):
            watch.close()
            raise CannotLoad(
                self.spec.label, f"not the solver that this run began with: {difference}"
            )
        self._entrant = self._entrant or loaded

    def _warm_up(self, watch: LimitEnforcer) -> None:
        """Get lazy imports and compilation done off the clock, and time a program's start-up."""
        puzzle, query = _warm_up_puzzle(), Query(Task.ANY, 1, self.limits.timeout)
        measure = self.entrant.starts_processes and self._startup_s is None
        times = list[float]()
        try:
            if watch.plan(puzzle.rules, query)[0]:
                return
            for _ in range(3 if measure else 1):
                if watch.fit:
                    times += [a.rows["total_s"][0] for a in watch.run_each(puzzle, query)]
            self._warm = watch.fit
        except WorkerLost as loss:
            self._warm = loss.blameless
        if measure and watch.fit:
            self._startup_s = float(min(times))
            longest = (self.limits.timeout or math.inf) / 3
            self._sizer.seconds = min(max(self._sizer.seconds, 20 * self._startup_s), longest)


def _lost(loss: WorkerLost, batch: Batch) -> Attempts:
    return Attempts.ended(1, batch.rules.area, loss.outcome, loss.detail, loss.seconds)
