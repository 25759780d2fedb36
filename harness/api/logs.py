"""Reading back what the attempts of a run printed."""

from collections.abc import Collection, Iterable, Iterator
from itertools import product
from typing import Any

from harness.analysis.result_arrays import results_with_logs
from harness.records.errors import HarnessError
from harness.records.outcomes import NO_SEED, Outcome, Verdict
from harness.store.reader import RunReader
from harness.store.tables import BlockEntry


def read_logs(run: RunReader, problems: Collection[str] = ()) -> Iterator[dict[str, Any]]:
    """Yield a dictionary for each attempt that printed something, with the text as its `log`.

    If there are `problems`, only attempts on those count. Each is an id, or an index in the run.
    """
    if not run.settings.logs:
        raise HarnessError(f"{run.folder}: has no logs, since it was run without --logs")
    unseen = set(problems)
    for entry in run.blocks:
        labels = run.labels(entry.id)
        names = {at: {labels.id(at), str(entry.first + at)} for at in range(entry.size)}
        if chosen := [at for at in names if not problems or names[at].intersection(problems)]:
            unseen.difference_update(*map(names.__getitem__, chosen))
            yield from _of_block(run, entry, chosen)
    if unseen:
        raise HarnessError(f"{run.folder}: no problem has the id or the index {min(unseen)!r}")


def _of_block(run: RunReader, entry: BlockEntry, chosen: Iterable[int]) -> Iterator[dict[str, Any]]:
    labels, results = run.labels(entry.id), results_with_logs(run, entry.id, grids=False)
    for at, (series, attempts) in product(chosen, enumerate(results.all_series)):
        if attempts.logs[at]:
            solver, repeat = divmod(series, run.settings.tries)
            entrant, row = run.entrants[solver], attempts.rows[at]
            verdict = Verdict(results.verdicts[series, at])
            yield {
                "puzzle": labels.id(at),
                "index": entry.first + at,
                "solver": entrant.label,
                "isomorph": entry.isomorph,
                "repeat": repeat if entrant.seed is None else repeat % run.settings.repeat,
                "seed": None if row["seed"] == NO_SEED else int(row["seed"]),
                "outcome": str(Outcome(row["outcome"])),
                "verdict": str(verdict) if verdict else None,
                "log": attempts.logs[at],
            }
