"""Getting lazy imports and compilation done off the clock, and timing a program's start-up."""

from dataclasses import replace
from functools import partial

from harness.isolation import messages
from harness.isolation.limits import Allowance, LimitEnforcer, WorkerLost
from harness.isolation.timed_call import Record
from harness.records.family import Family
from harness.records.outcomes import Outcome
from harness.running.supervision.lifecycle import Lifecycle
from harness.running.supervision.options import Supervision
from harness.running.supervision.retries import retried
from solvers import Query, Rules

EXTRA_SECONDS = 10.0
"""How much longer than an attempt a warm-up may take."""
STARTUP_CALLS = 3


class WarmUp:
    """Warms each new worker once for each size, rule set and task that it meets."""

    def __init__(self, lifecycle: Lifecycle, supervision: Supervision, memory: int) -> None:
        self._lifecycle, self._supervision, self._memory = lifecycle, supervision, memory
        self._warmed: dict[str, LimitEnforcer] = {}
        self._given_up: set[str] = set()
        self.startup_s: float | None = None
        """For a program, the time that it takes over a warm-up puzzle."""

    def worker(self, rules: Rules, query: Query) -> LimitEnforcer:
        """Return a worker that is warm for such puzzles, unless the solver fails to warm up."""
        family, kind = self._supervision.family, f"{rules}, {query.task}"
        if family and kind not in self._given_up:
            allowed = replace(query, timeout=query.timeout and query.timeout + EXTRA_SECONDS)
            try:
                failure = retried(partial(self._warm, kind, family, rules, allowed))
            except WorkerLost as lost:
                failure = lost.as_record()
            if failure:
                self._give_up(kind, failure)
        return self._lifecycle.worker()

    def _warm(self, kind: str, family: Family, rules: Rules, query: Query) -> Record | None:
        """Return the record of the failure, if there is one."""
        worker = self._lifecycle.worker()
        if self._warmed.get(kind) is worker:
            return None
        self._warmed[kind], allowance = worker, Allowance(query.timeout, self._memory)
        measuring = self._lifecycle.entrant.starts_processes and self.startup_s is None
        for batch in family.warm_up_puzzles(rules):
            offer = messages.Offer(batch.rules, query.task)
            acceptance = self._lifecycle.call(offer, allowance, "in declines()")
            if acceptance.refusal:
                continue
            calls = STARTUP_CALLS if measuring else 1
            request = messages.WarmUp(batch.puzzle(0), query, acceptance.in_batches, calls)
            record = self._lifecycle.call(request, allowance, "warming up").record
            if record.outcome != Outcome.FINISHED:
                return record
            if measuring:
                self.startup_s = record.total_s
            break
        return None

    def _give_up(self, kind: str, failure: Record) -> None:
        self._given_up.add(kind)
        self._lifecycle.close()
        cause = ": ".join(filter(None, [str(Outcome(failure.outcome)), failure.detail]))
        self._supervision.warn(
            f"solver {self._lifecycle.entrant.label} failed on a trivial warm-up puzzle "
            f"({cause}), so its times include any work that it does only once"
        )
