"""A block's attempts with a verdict on each, even while the run is unfinished."""

import numpy as np

from harness.judging.judge import judge
from harness.records.outcomes import Outcome
from harness.store.reader import RunReader, Sheet


def results_of(run: RunReader, block: int, grids: bool = True) -> Sheet:
    """The stored results. Attempts that still wait for other solvers get provisional verdicts."""
    sheet = run.sheet(block, grids)
    waiting = np.flatnonzero(~sheet.judged)
    if any(lane.with_outcome(Outcome.FINISHED)[waiting].any() for lane in sheet.lanes):
        voices = [e.voice for e in run.entrants for _ in range(run.settings.repeat)]
        lanes = [lane[waiting] for lane in run.attempts(block).lanes]
        entrants = list(zip(voices, lanes, strict=True))
        judgement = judge(run.puzzles(block)[waiting], run.settings.query, entrants)
        sheet.enter(waiting, judgement.verdicts, judgement.reasons)
    return sheet
