"""Getting lazy imports and compilation done off the clock, and timing a program's start-up."""

import numpy as np

from harness.isolation.limits import Allowance, LimitEnforcer, WorkerLost
from harness.isolation.messages import Offer, RunEach
from harness.running.supervision.lifecycle import Lifecycle
from solvers import Batch, Query, Rules, Task


def _warm_up_puzzle() -> Batch:
    """A 9x9 grid with a third of its cells blank, which any solver finishes at once."""
    row, column = np.divmod(np.arange(81), 9)
    grid = (3 * row + row // 3 + column) % 9 + 1
    cells = np.where((row + 2 * column + column // 3) % 4 == 0, 0, grid)
    return Batch(Rules.classic(9), cells.astype(np.uint8)[None])


class WarmUp:
    def __init__(self, lifecycle: Lifecycle, allowance: Allowance, wanted: bool) -> None:
        self._lifecycle, self._allowance, self._wanted = lifecycle, allowance, wanted
        self._warmed: LimitEnforcer | None = None
        self.startup_s: float | None = None

    def worker(self) -> LimitEnforcer:
        """Return a worker that is warm, if the solver survives being warmed."""
        while (worker := self._lifecycle.worker()) is not self._warmed and self._wanted:
            self._warmed = worker
            self._warm(worker)
        return worker

    def _warm(self, worker: LimitEnforcer) -> None:
        puzzle, query = _warm_up_puzzle(), Query(Task.ANY, 1, self._allowance.seconds)
        request = RunEach(puzzle.rules, puzzle.cells.tobytes(), query, self._allowance.memory)
        measure = self._lifecycle.entrant.starts_processes and self.startup_s is None
        times = list[float]()
        try:
            if worker.call(Offer(puzzle.rules, query.task), self._allowance).refusal:
                return
            for _ in range(3 if measure else 1):
                if worker.alive:
                    times += [a.rows["total_s"][0] for a in worker.run_each(request)]
            self._wanted = worker.alive
        except WorkerLost as lost:
            self._wanted = lost.blameless
        if measure and worker.alive:
            self.startup_s = float(min(times))
