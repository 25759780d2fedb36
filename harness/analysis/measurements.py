"""Reduce a stored run to one time for each solver and puzzle, some counts and a few failures."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from harness.analysis.failures import AnyFailure, Failure
from harness.analysis.result_arrays import ResultArray, per_puzzle
from harness.analysis.results import results_of
from harness.records.attempts import Array
from harness.records.outcomes import Outcome, Verdict
from harness.store.reader import RunReader

FAILURES_KEPT = 20
"""How many failures are kept for each solver. The rest are counted, and `export` lists them."""


@dataclass
class Measurements:
    times: Array
    """A row for each solver and a column for each judged puzzle, as `scores` takes them."""
    tallies: list[Counter[str]]
    """For each solver, how many attempts got each verdict or, if unfinished, each outcome."""
    amortised: list[bool]
    reasons_to_decline: list[str | None]
    """For each solver, the first reason that it gave for declining."""
    failures: list[AnyFailure] = field(default_factory=list)
    file_faults: list[str] = field(default_factory=list)
    file_fault_count: int = 0


def measure(run: RunReader, blocks: Iterator[ResultArray]) -> Measurements:
    solvers, filled = len(run.entrants), 0
    times = np.empty((solvers, run.size), np.float32)
    measured = Measurements(times, [Counter() for _ in times], [False] * solvers, [None] * solvers)
    for results in blocks:
        judged = per_puzzle(results.times)[:, results.judged]
        times[:, filled : filled + judged.shape[1]] = judged
        filled += judged.shape[1]
        _count(results, measured, run.settings.repeat)
        _keep_failures(run, results, measured)
        if faults := results.by_isomorph[0].file_faults:
            measured.file_fault_count += len(faults)
            block, room = (
                run.puzzles(results.entries[0].id),
                FAILURES_KEPT - len(measured.file_faults),
            )
            for at in sorted(faults)[:room]:
                measured.file_faults.append(f"{block.source}:{block.lines[at]}: {faults[at]}")
    measured.times = times[:, :filled]
    return measured


def _count(results: ResultArray, measured: Measurements, repeats: int) -> None:
    for solver, tally in enumerate(measured.tallies):
        outcomes = np.bincount(results.outcomes[solver].ravel(), minlength=len(Outcome)).tolist()
        verdicts = np.bincount(results.verdicts[solver].ravel(), minlength=len(Verdict)).tolist()
        tally.update({str(v): verdicts[v] for v in Verdict if v is not Verdict.NONE})
        tally.update({str(o): outcomes[o] for o in Outcome if o > Outcome.FINISHED})
        measured.amortised[solver] |= bool(results.amortised[solver])
        if outcomes[Outcome.SKIPPED] and not measured.reasons_to_decline[solver]:
            isomorph, repeat, at = np.argwhere(results.outcomes[solver] == Outcome.SKIPPED)[0]
            measured.reasons_to_decline[solver] = (
                results.by_isomorph[isomorph].all_series[solver * repeats + repeat].details[at]
            )


def _keep_failures(run: RunReader, results: ResultArray, measured: Measurements) -> None:
    for solver, entrant in enumerate(run.entrants):
        for isomorph, entry in enumerate(results.entries):
            failed = results.failed[solver, isomorph]
            room = FAILURES_KEPT - sum(each.solver == entrant.label for each in measured.failures)
            if not room or not failed.any():
                continue
            block, with_grids = run.puzzles(entry.id), results_of(run, entry.id)
            for at in np.flatnonzero(failed.any(axis=0))[:room].tolist():
                repeat = int(failed[:, at].argmax())
                series = with_grids.all_series[solver * run.settings.repeat + repeat]
                name = block.id(at) + (f" (isomorph {isomorph})" if isomorph else "")
                puzzle, query = block.batch.puzzle(at), run.settings.query.on(block.batch.rules)
                failure = Failure.of(
                    entrant.label, entrant.spec, name, puzzle, query, series[at : at + 1]
                )
                mates = block.batch[max(0, at - failure.batch_mates) : at]
                measured.failures.append(replace(failure, before=tuple(mates)))
