"""A block's attempts with a verdict on each, even while the run is unfinished."""

import numpy as np

from harness.judging.judge import judge
from harness.records.outcomes import Outcome
from harness.store.reader import BlockResults, RunReader


def results_of(run: RunReader, block: int, grids: bool = True) -> BlockResults:
    """The stored results. Attempts that still wait for other solvers get provisional verdicts."""
    results = run.results(block, grids)
    waiting = np.flatnonzero(~results.judged)
    if any(series.with_outcome(Outcome.FINISHED)[waiting].any() for series in results.all_series):
        claimants = [e.claimant for e in run.entrants for _ in range(run.settings.repeat)]
        all_series = [series[waiting] for series in run.attempts(block).all_series]
        entrants = list(zip(claimants, all_series, strict=True))
        judgement = judge(run.puzzles(block)[waiting], run.settings.query, entrants)
        results.enter(waiting, judgement.verdicts, judgement.reasons)
    return results
