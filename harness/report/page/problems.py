"""What the page shows of one problem: its drawing, and each attempt with its answer."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from harness.analysis.failures import stored_failure
from harness.analysis.result_arrays import results_with_logs
from harness.formats.printable import printable
from harness.records.attempts import Array
from harness.records.blocks import Block
from harness.records.outcomes import NO_OBJECTIVE, NO_SEED, Basis, Outcome, Verdict
from harness.report.page.arrays import AttemptArrays
from harness.report.page.exhibit import Exhibit
from harness.report.page.launcher import Launcher
from harness.report.rows import no_proof
from harness.report.views.text import Json, short_lines
from harness.store.reader import RunReader
from harness.store.results import BlockResults
from harness.store.tables import BlockEntry
from solvers import Grid

MOST_ATTEMPTS = 40
"""Of one solver on one problem. One of each ending comes first."""
LARGEST_PARSED = 200_000
"""An instance with more bytes is read in full only to explain a wrong answer."""
LONGEST_LOG = 4000
REPLAYED = (Outcome.TIMEOUT, Outcome.MEMOUT, Outcome.CRASH, Outcome.ERROR)


def described(
    run: RunReader, shell: Launcher, whole: AttemptArrays, problems: Array
) -> dict[int, str]:
    """Describe the problems at these places of the arrays, as JSON text, by their indices."""
    problems = np.sort(problems)
    indices, found = whole.arrays["index"][problems], dict[int, Json]()
    for entry in run.blocks:
        start, stop = np.searchsorted(indices, [entry.first, entry.first + entry.size])
        given = (run.given_to(solver, entry) for solver in range(len(run.entrants)))
        forms = [_Form(run, entry, each, shell) for each in dict.fromkeys(given)]
        for problem, index in zip(problems[start:stop], indices[start:stop].tolist(), strict=True):
            if attempts := _listed(whole.arrays["endings"][..., problem], entry.isomorph):
                described = [form.describe(index - entry.first, attempts) for form in forms]
                found.setdefault(index, {})[str(entry.isomorph)] = described
    return {index: shell.paths.as_json(forms) for index, forms in found.items()}


def _listed(endings: Array, isomorph: int) -> list[tuple[int, int]]:
    """The solver and the try of each attempt on this isomorph that the page lists."""
    solvers, isomorphs, tries = endings.shape
    if isomorphs * tries <= MOST_ATTEMPTS:
        return [(solver, number) for solver in range(solvers) for number in range(tries)]
    listed = []
    for solver, own in enumerate(endings):
        firsts = np.unique(own, return_index=True)[1].tolist()
        kept = sorted(list(dict.fromkeys([*firsts, *range(MOST_ATTEMPTS)]))[:MOST_ATTEMPTS])
        listed += [(solver, at % tries) for at in kept if at // tries == isomorph]
    return listed


@dataclass
class _Form:
    """One isomorph of one block. It is read only if one of its problems is described."""

    run: RunReader
    entry: BlockEntry
    given: BlockEntry
    """The block of one of its models, if it has rivals."""
    shell: Launcher

    @cached_property
    def results(self) -> BlockResults:
        return results_with_logs(self.run, self.entry.id, grids=True)

    @cached_property
    def block(self) -> Block:
        return self.run.puzzles(self.given.id)

    @property
    def is_large(self) -> bool:
        return self.run.kinds[self.entry.id].length > LARGEST_PARSED

    def describe(self, at: int, attempts: list[tuple[int, int]]) -> Json:
        problem = self.run.sketch(self.given.id) if self.is_large else self.block.batch.puzzle(at)
        exhibit = Exhibit(problem)
        listed = [
            {key: value for key, value in said.items() if value is not None}
            for solver, number in attempts
            if self._is_given_to(solver)
            for said in [self._attempt(at, solver, number, exhibit)]
        ]
        return {"attempts": listed} | exhibit.as_json()

    def _is_given_to(self, solver: int) -> bool:
        return self.run.given_to(solver, self.entry) == self.given

    def _attempt(self, at: int, solver: int, number: int, exhibit: Exhibit) -> Json:
        """Whatever is not known is None."""
        series = solver * self.run.settings.tries + number
        attempts, basis = self.results.all_series[series], Basis(self.results.bases[series, at])
        row = dict(zip(attempts.rows.dtype.names or (), attempts.rows[at].item(), strict=True))
        is_finished = row["outcome"] == Outcome.FINISHED
        detail = attempts.details[at] or no_proof(self.results, at, is_finished)
        counters = {printable(name): float(values[at]) for name, values in attempts.stats.items()}
        said: Json = {
            "solver": solver,
            "try": number,
            "seed": str(row["seed"]) if row["seed"] != NO_SEED else None,
            "total": _rounded(row["total_s"]),
            "build": _rounded(row["build_s"]),
            "memory": _rounded(row["peak_mb"]),
            "objective": f"{row['objective']:,}" if row["objective"] != NO_OBJECTIVE else None,
            "bound": f"{row['bound']:,}" if row["bound"] != NO_OBJECTIVE else None,
            "basis": str(basis) if basis else None,
            "detail": short_lines(self.shell.paths.hidden(detail)) if detail else None,
            "counters": [each for each in counters.items() if math.isfinite(each[1])] or None,
            "decomposed": printable(", ".join(self.results.decomposed[series])) or None,
            "log": _ends_of(self.shell.paths.hidden(log)) if (log := attempts.logs[at]) else None,
        }
        is_wrong = self.results.verdicts[series, at] == Verdict.WRONG
        if is_wrong or (row["outcome"] in REPLAYED and not self.is_large):
            place = self.entry, self.block, self.results, series, at
            failure = stored_failure(self.run, *place, self.shell)
            return said | exhibit.add_failure(failure, self._valid_solutions(at))
        grid = tuple(attempts.grids[at, 0].tolist()) if row["witnesses"] else None
        return said | {"answer": exhibit.add_answer(grid)}

    def _valid_solutions(self, at: int) -> Iterator[tuple[Grid, int]]:
        """The solution and the objective of each attempt that was not wrong."""
        for series, attempts in enumerate(self.results.all_series):
            row, is_wrong = attempts.rows[at], self.results.verdicts[series, at] == Verdict.WRONG
            has_the_same_model = self._is_given_to(series // self.run.settings.tries)
            if has_the_same_model and row["witnesses"] and not is_wrong:
                yield tuple(attempts.grids[at, 0].tolist()), int(row["objective"])


def _ends_of(log: str) -> str:
    if len(log) > LONGEST_LOG:
        gap = "\n(The command logs prints what is left out here.)\n"
        log = log[: LONGEST_LOG // 2] + gap + log[-LONGEST_LOG // 2 :]
    return short_lines(log.expandtabs(), 8 * LONGEST_LOG)


def _rounded(seconds: float) -> float | None:
    return float(f"{seconds:.6g}") if math.isfinite(seconds) else None
