"""A row for each attempt: as dictionaries, JSON Lines or CSV."""

import csv
import json
import math
from collections.abc import Iterator
from itertools import groupby
from typing import Any, TextIO

from harness.analysis.results import results_of
from harness.formats.instances.answers import solution_line
from harness.formats.printable import printable
from harness.formats.sudoku.write import line_forms
from harness.records.attempts import Array
from harness.records.outcomes import NO_OBJECTIVE, NO_SEED, Basis, Outcome, Verdict
from harness.store.reader import BlockEntry, RunReader
from solvers import Rules, Task
from solvers.interface import Structure

FIELDS = (
    *("puzzle", "index", "solver", "isomorph", "repeat", "givens", "task", "limit"),
    *("outcome", "verdict", "count", "solution", "build_s", "search_s", "total_s", "cpu_s"),
    *("amortised", "detail", "stats", "source", "rules", "host", "basis"),
    *("family", "size", "seed", "objective"),
)
EXPORTED_COLUMNS = [
    "seed",
    "objective",
    "outcome",
    "witnesses",
    "amortised",
    "count",
    "build_s",
    "total_s",
    "cpu_s",
]
OUTCOMES = [str(outcome) for outcome in Outcome]
VERDICTS = [str(verdict) if verdict else None for verdict in Verdict]
BASES = [str(basis) if basis else None for basis in Basis]


def rows(run: RunReader) -> Iterator[dict[str, Any]]:
    """Yield a row for each attempt, in order of puzzle, isomorph, solver and repeat."""
    for _, entries in groupby(run.blocks, lambda entry: entry.first):
        all_series = [series for entry in entries for series in _rows_by_series(run, entry)]
        for attempts in zip(*all_series, strict=True):
            yield from filter(None, attempts)


def _rows_by_series(run: RunReader, entry: BlockEntry) -> Iterator[Iterator[dict[str, Any] | None]]:
    block, results = run.puzzles(entry.id), results_of(run, entry.id)
    shared, ids = block.batch.rules, list(map(block.id, range(len(block))))
    query, rules = run.settings.query.on(shared), str(shared)
    size = shared.size if isinstance(shared, Rules) else shared.parameters.get("size")
    givens = _as_lines(shared, block.batch.cells) if isinstance(shared, Rules) else [None]

    def series(number: int) -> Iterator[dict[str, Any] | None]:
        attempts, (solver, repeat) = results.all_series[number], divmod(number, run.settings.repeat)
        solutions, verdicts = _as_lines(shared, attempts.grids[:, 0]), results.verdicts[number]
        bases = results.bases[number].tolist()
        stats = {name: values.tolist() for name, values in attempts.stats.items()}
        for at, row in enumerate(attempts.rows[EXPORTED_COLUMNS].tolist()):
            seed, objective, outcome, witnesses, amortised, count, build, total, cpu = row
            finished = outcome == Outcome.FINISHED  # any other may hold a partial answer
            values = (
                *(ids[at], entry.first + at, run.entrants[solver].label, entry.isomorph, repeat),
                *(
                    givens[at],
                    str(query.task),
                    query.limit,
                    OUTCOMES[outcome],
                    VERDICTS[verdicts[at]],
                ),
                count if finished and count >= 0 else None,
                solutions[at] if witnesses and (finished or query.task is Task.OPTIMAL) else None,
                *map(_nan_to_none, (build, total - build, total, cpu)),
                *(amortised, attempts.details[at]),
                {
                    name: _int_if_whole(each[at])
                    for name, each in stats.items()
                    if math.isfinite(each[at])
                },
                *(block.source, rules, results.hosts[number, at], BASES[bases[at]]),
                *(shared.family, size, None if seed == NO_SEED else seed),
                None if objective == NO_OBJECTIVE else objective,
            )
            yield dict(zip(FIELDS, values, strict=True)) if outcome else None

    return map(series, range(run.series_count))


def _as_lines(rules: Structure, grids: Array) -> list[str]:
    if isinstance(rules, Rules):
        return line_forms(grids, rules.size)
    return [solution_line(rules, values) for values in grids.tolist()]


def _nan_to_none(value: float) -> float | None:
    return None if math.isnan(value) else value


def _int_if_whole(value: float) -> float:
    return int(value) if value.is_integer() else value


def write_jsonl(run: RunReader, out: TextIO) -> None:
    out.writelines(json.dumps(row) + "\n" for row in rows(run))


def write_csv(run: RunReader, out: TextIO) -> None:
    writer = csv.writer(out, lineterminator="\n", quoting=csv.QUOTE_MINIMAL)
    writer.writerow(FIELDS)
    writer.writerows(map(_spreadsheet_cell, row.values()) for row in rows(run))


def _spreadsheet_cell(value: object) -> object:
    """Spell out control characters, and put an apostrophe before what would run as a formula."""
    if isinstance(value, dict | bool):
        return json.dumps(value)
    if not isinstance(value, str):
        return value
    is_formula = value.lstrip().startswith(("=", "+", "-", "@"))
    return printable(f"'{value}" if is_formula else value)
