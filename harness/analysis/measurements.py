"""One pass over a stored run, which keeps a time for each solver and puzzle and little else."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from harness.analysis.caching import ScoredRun
from harness.analysis.failures import Failure
from harness.analysis.result_arrays import ResultArray, per_puzzle
from harness.analysis.results import results_of
from harness.records.attempts import Array
from harness.records.outcomes import Outcome, Verdict
from harness.store.reader import RunReader

FAILURES_KEPT = 20
"""For each solver. The rest are counted, and are in the exported rows."""


@dataclass
class Measurements:
    times: Array
    """A row for each solver and a column for each judged puzzle, as `scores` takes them."""
    tallies: list[Counter[str]]
    """For each solver, its attempts by verdict or, if unfinished, by outcome."""
    amortised: list[bool]
    reasons_to_decline: list[str | None]
    """For each solver, the first reason that it gave for declining."""
    failures: list[Failure] = field(default_factory=list)
    file_faults: list[str] = field(default_factory=list)
    file_fault_count: int = 0


def measure(scored: ScoredRun) -> Measurements:
    run = scored.run
    solvers, filled = len(run.entrants), 0
    times = np.empty((solvers, run.size), np.float32)
    found = Measurements(times, [Counter() for _ in times], [False] * solvers, [None] * solvers)
    for results in scored:
        judged = per_puzzle(results.times)[:, results.judged]
        times[:, filled : filled + judged.shape[1]] = judged
        filled += judged.shape[1]
        _count(results, found, run.settings.repeat)
        _keep_failures(run, results, found)
        if faults := results.by_isomorph[0].file_faults:
            found.file_fault_count += len(faults)
            block, room = run.puzzles(results.entries[0].id), FAILURES_KEPT - len(found.file_faults)
            for at in sorted(faults)[:room]:
                found.file_faults.append(f"{block.source}:{block.lines[at]}: {faults[at]}")
    found.times = times[:, :filled]
    return found


def _count(results: ResultArray, found: Measurements, repeats: int) -> None:
    for solver, tally in enumerate(found.tallies):
        outcomes = np.bincount(results.outcomes[solver].ravel(), minlength=len(Outcome)).tolist()
        verdicts = np.bincount(results.verdicts[solver].ravel(), minlength=len(Verdict)).tolist()
        tally.update({str(v): verdicts[v] for v in Verdict if v is not Verdict.NONE})
        tally.update({str(o): outcomes[o] for o in Outcome if o > Outcome.FINISHED})
        found.amortised[solver] |= bool(results.amortised[solver])
        if outcomes[Outcome.SKIPPED] and not found.reasons_to_decline[solver]:
            isomorph, repeat, at = np.argwhere(results.outcomes[solver] == Outcome.SKIPPED)[0]
            found.reasons_to_decline[solver] = (
                results.by_isomorph[isomorph].all_series[solver * repeats + repeat].details[at]
            )


def _keep_failures(run: RunReader, results: ResultArray, found: Measurements) -> None:
    for solver, entrant in enumerate(run.entrants):
        for isomorph, entry in enumerate(results.entries):
            failed = results.failed[solver, isomorph]
            room = FAILURES_KEPT - sum(each.solver == entrant.label for each in found.failures)
            if not room or not failed.any():
                continue
            block, block_results = run.puzzles(entry.id), results_of(run, entry.id)
            for at in np.flatnonzero(failed.any(axis=0))[:room].tolist():
                series = block_results.all_series[
                    solver * run.settings.repeat + int(failed[:, at].argmax())
                ]
                name = block.id(at) + (f" (isomorph {isomorph})" if isomorph else "")
                puzzle, query = block.batch.puzzle(at), run.settings.query
                failure = Failure.of(
                    entrant.label, entrant.spec, name, puzzle, query, series[at : at + 1]
                )
                mates = block.batch[max(0, at - failure.batch_mates) : at]
                found.failures.append(replace(failure, before=tuple(mates)))
