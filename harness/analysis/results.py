"""A block's attempts with a verdict on each, even while the run is unfinished."""

import numpy as np

from harness.judging.judge import judge
from harness.records.entrants import Claimant
from harness.store.reader import BlockResults, RunReader


def results_of(run: RunReader, block: int, grids: bool = True) -> BlockResults:
    """Return the stored results, with provisional verdicts where there are no final ones yet.

    A provisional verdict rests on the grids alone. No solver is trusted to confirm another.
    """
    results = run.results(block, grids)
    waiting = np.flatnonzero(~results.judged)
    if any(attempts.answered[waiting].any() for attempts in results.all_series):
        entrants = [(Claimant(), attempts[waiting]) for attempts in run.attempts(block).all_series]
        judgement = judge(run.puzzles(block)[waiting], run.settings.query, entrants)
        results.enter(waiting, judgement)
    return results
