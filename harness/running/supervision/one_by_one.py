"""Running a solver that takes one puzzle at a time."""

from collections.abc import Callable, Iterator

from harness.isolation.limits import LimitEnforcer, WorkerLost
from harness.isolation.messages import RunEach
from harness.isolation.timed_call import collect
from harness.records.attempts import Attempts
from harness.running.supervision.retries import RETRIES
from solvers import Batch, Query


def run_one_by_one(
    worker: Callable[[], LimitEnforcer], batch: Batch, query: Query, memory: int
) -> Iterator[Attempts]:
    """Yield the attempts in order. A lost worker costs only the attempt that it was on."""
    retries = 0
    while len(batch):
        request, done = RunEach(batch.rules, batch.cells.tobytes(), query, memory), 0
        try:
            for attempts in worker().run_each(request):
                done, retries = done + len(attempts), 0
                yield attempts
        except WorkerLost as lost:
            to_blame = lost.attempt == done and not lost.blameless
            if to_blame or retries >= RETRIES:
                done, retries = done + 1, 0
                yield collect([lost.as_record()], batch.rules.area)
            else:
                retries += 1
        batch = batch[done:]
