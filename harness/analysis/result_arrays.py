"""A stored run, a block of puzzles at a time, as arrays that hold every attempt on them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import groupby, product
from typing import Any, Literal, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from harness.judging.judge import judge
from harness.records.attempts import Array, Attempts
from harness.records.entrants import Claimant
from harness.records.outcomes import Outcome, Verdict
from harness.store.joined import NotAlike
from harness.store.reader import RunReader
from harness.store.results import BlockResults
from harness.store.tables import BlockEntry
from solvers import Task
from solvers.errors import FaultyClass

MOST_KEPT = 30_000
"""Attempts. Each takes up to a few kilobytes."""
JOINED = 128
"""How many instances are read together."""
TIMING = np.dtype([("time", float), ("build_s", float), ("calibration_s", float)])
"""What the clock says of one attempt. `ResultArray.times` explains `time`."""
EffortFields = tuple[int, float, float, dict[str, tuple[float, int]]]


class Status(NamedTuple):
    name: str
    tone: Literal["alarm", "warning"] | None = None


STATUSES = {
    "wrong": Status("wrong", "alarm"),
    "crash": Status("crashed", "alarm"),
    "error": Status("raised", "alarm"),
    "memout": Status("out of memory", "warning"),
    "timeout": Status("timed out", "warning"),
    "skipped": Status("declined"),
    "pending": Status("not yet judged"),
    "unconfirmed": Status("unconfirmed"),
    "correct": Status("correct"),
}
"""How an attempt can end, with the worst first."""


def _status(outcome: Outcome, verdict: Verdict) -> int:
    """An attempt that was wrong and then timed out is just wrong."""
    name = str(verdict or outcome)
    return list(STATUSES).index(name if name in STATUSES else "pending")


STATUS_OF = np.array([_status(*each) for each in product(Outcome, Verdict)], np.uint8)


@dataclass(frozen=True)
class ResultArray:
    """One block and its isomorphs. The arrays have the axes solver, isomorph, repeat and puzzle."""

    entries: list[BlockEntry]
    by_isomorph: list[BlockResults]
    solvers: int
    scored_timings: Array | None = None
    """If given, these are used in place of the stored timings."""
    caching: Sequence[int] = ()
    """The positions of the solvers for which those are the timings of first attempts."""
    joined: Sequence[BlockEntry] = ()
    """If its puzzles are instances that were read together, their blocks."""

    @property
    def blocks(self) -> Sequence[BlockEntry]:
        """The stored blocks that lie along the axis of puzzles."""
        return self.joined or self.entries[:1]

    def _stack(self, by_isomorph: list[Any]) -> Array:
        """Rearrange values that are listed by isomorph, series and puzzle."""
        stacked = np.array(by_isomorph)
        return stacked.reshape(len(stacked), self.solvers, -1, stacked.shape[-1]).swapaxes(0, 1)

    def _from_each_series(self, values: Callable[[Attempts], Array]) -> Array:
        return self._stack([list(map(values, each.all_series)) for each in self.by_isomorph])

    def series(self, solver: int, isomorph: int, repeat: int) -> Attempts:
        all_series = self.by_isomorph[isomorph].all_series
        return all_series[solver * len(all_series) // self.solvers + repeat]

    def column(self, name: str) -> Array:
        return self._from_each_series(lambda series: series.rows[name])

    @property
    def statistic_names(self) -> list[str]:
        all_series = (series for isomorph in self.by_isomorph for series in isomorph.all_series)
        return sorted({name for series in all_series for name in series.stats})

    def statistic(self, name: str) -> Array:
        absent = np.full(self.entries[0].size, np.nan)
        return self._from_each_series(lambda series: series.stats.get(name, absent))

    @cached_property
    def outcomes(self) -> Array:
        return self.column("outcome")

    @cached_property
    def verdicts(self) -> Array:
        return self._stack([isomorph.verdicts for isomorph in self.by_isomorph])

    @cached_property
    def statuses(self) -> Array:
        """Indices into `STATUSES`."""
        return np.asarray(STATUS_OF.take(self.outcomes * len(Verdict) + self.verdicts))

    @cached_property
    def bases(self) -> Array:
        return self._stack([isomorph.bases for isomorph in self.by_isomorph])

    @cached_property
    def judged(self) -> Array:
        """The puzzles on which every attempt has its final verdict."""
        return np.asarray(np.all([isomorph.judged for isomorph in self.by_isomorph], axis=0))

    @cached_property
    def failed(self) -> Array:
        """Wrong answers, crashes and exceptions."""
        broke = (self.outcomes == Outcome.CRASH) | (self.outcomes == Outcome.ERROR)
        failed: Array = broke | (self.verdicts == Verdict.WRONG)
        return failed

    @property
    def shows_a_solution(self) -> Array:
        """The attempts from which we know that their puzzle has a solution."""
        return np.asarray((self.column("witnesses") > 0) & (self.verdicts != Verdict.WRONG))

    @property
    def shows_none(self) -> Array:
        """The attempts from which we know that their puzzle has none."""
        return np.asarray((self.column("count") == 0) & (self.verdicts == Verdict.CORRECT))

    @cached_property
    def timings(self) -> Array:
        if self.scored_timings is not None:
            return self.scored_timings
        solved = (self.outcomes == Outcome.FINISHED) & ~self.failed
        unsolved = np.where(self.outcomes == Outcome.SKIPPED, np.nan, np.inf)
        timings = np.empty(solved.shape, TIMING)
        timings["time"] = np.where(solved, self.column("total_s"), unsolved)
        for name in ("build_s", "calibration_s"):
            timings[name] = self.column(name)
        return timings

    @property
    def times(self) -> Array:
        """Seconds where the solver solved the puzzle, NaN where it declined, otherwise infinity."""
        return self.timings["time"]

    @cached_property
    def efforts(self) -> list[list[EffortFields]]:
        """For each of its `blocks` and each solver, the fields of an `Effort`."""
        solved = np.isfinite(self.times) & self.judged

        def summed(values: Array) -> list[tuple[float, int]]:
            """The same way round, the sum over solved attempts, and how many have a value."""
            known, axes = solved & np.isfinite(values), (1, 2) if self.joined else (1, 2, 3)
            sums, counts = np.where(known, values, 0).sum(axes), known.sum(axes)
            return list(zip(sums.T.ravel().tolist(), counts.T.ravel().tolist(), strict=True))

        names = self.statistic_names
        columns = self.times, self.timings["build_s"], *map(self.statistic, names)
        flat = [
            (count, build_s, spent_s, {k: v for k, v in zip(names, counters, strict=True) if v[1]})
            for (spent_s, count), (build_s, _), *counters in zip(*map(summed, columns), strict=True)
        ]
        return [flat[at : at + self.solvers] for at in range(0, len(flat), self.solvers)]

    @cached_property
    def amortised(self) -> Array:
        """For each solver, whether any of these attempts was timed as part of a batch."""
        return np.asarray(self.column("amortised").any(axis=(1, 2, 3)))

    @cached_property
    def batches(self) -> Array:
        """For each attempt, the index of its batch's first puzzle, or its own if timed alone."""
        index = self.entries[0].first + np.arange(self.entries[0].size, dtype=np.int32)
        starts = np.where(self.column("starts_batch"), index, index[0])
        return np.where(self.column("amortised"), np.maximum.accumulate(starts, axis=-1), index)


_kept = WeakKeyDictionary[RunReader, dict[tuple[int, int], ResultArray]]()
"""The results of instances cost the most to read, so they are kept for the next pass."""


def result_arrays(run: RunReader, join: bool = False) -> Iterator[ResultArray]:
    """With `join`, instances come many to an array, where nothing must be told of one alone."""
    for blocks in _stretches(run) if join else [run.blocks]:
        if join and (results := _joined(run, blocks)):
            yield results
        else:
            yield from _apart(run, blocks)


def _apart(run: RunReader, blocks: Sequence[BlockEntry]) -> Iterator[ResultArray]:
    for first, group in groupby(blocks, lambda entry: entry.first):
        if not (results := _kept.setdefault(run, {}).get((first, 1))):
            entries = list(group)
            by_isomorph = [results_of(run, entry.id, grids=False) for entry in entries]
            results = ResultArray(entries, by_isomorph, len(run.entrants))
            if entries[0].size == 1 and results.judged.all():
                _keep(run, results)
        yield results


def _keep(run: RunReader, results: ResultArray) -> None:
    kept, entry = _kept.setdefault(run, {}), results.entries[0]
    if (len(kept) + 1) * results.outcomes.size <= MOST_KEPT:
        kept[entry.first, entry.size] = results


def _stretches(run: RunReader) -> Iterator[list[BlockEntry]]:
    """Cut the blocks into stretches, of which either all may be joined or none."""
    numbered = enumerate(run.blocks)  # Where blocks are left out, the ids run ahead.
    for (may_join, _), pairs in groupby(numbered, lambda p: (_may_join(run, p[1]), p[1].id - p[0])):
        blocks = [entry for _, entry in pairs]
        step = JOINED if may_join else len(blocks)
        yield from (blocks[start : start + step] for start in range(0, len(blocks), step))


def _may_join(run: RunReader, entry: BlockEntry) -> bool:
    if run.settings.isomorphs > 1 or run.models or run.known or run.is_in_older_format:
        return False
    kind = run.kinds[entry.id]
    return bool(kind.digest) and not (kind.goal and run.settings.task is Task.OPTIMAL)


def _joined(run: RunReader, blocks: Sequence[BlockEntry]) -> ResultArray | None:
    """It is None if any attempt failed or was declined, since its reason is told by the block."""
    entry = blocks[0]._replace(size=len(blocks))
    if len(blocks) == 1 or not _may_join(run, entry):
        return None
    if results := _kept.setdefault(run, {}).get((entry.first, entry.size)):
        return results
    try:
        found = run.gathered(entry.id, partial(RunReader.joined_results, count=entry.size))
    except NotAlike:
        return None
    results = ResultArray([entry], [found], len(run.entrants), joined=blocks)
    if results.failed.any() or (results.outcomes == Outcome.SKIPPED).any():
        return None
    _keep(run, results)
    return results


def median_over(values: Array, axis: int) -> Array:
    median: Array = values.squeeze(axis) if values.shape[axis] == 1 else np.median(values, axis)
    return median


def per_puzzle(values: Array) -> Array:
    """Take the median over repeats and then over isomorphs, so that a puzzle is one sample."""
    return median_over(median_over(values, axis=-2), axis=-2)


def results_of(run: RunReader, block: int, grids: bool = True) -> BlockResults:
    """Return the stored results, with provisional verdicts where there are no final ones yet.

    A provisional verdict rests on the grids alone. No solver is trusted to confirm another. If
    the grids cannot be checked, as when a user's rule is not loaded, every answer is unconfirmed.
    So is every answer that may come from a user's lowering, which has yet to be audited.
    A verdict from before the run gained a solver stands, unless the grids refute it.
    """
    return run.gathered(block, partial(_with_provisional_verdicts, grids))


def results_with_logs(run: RunReader, block: int, grids: bool) -> BlockResults:
    """The same, with what each attempt printed."""

    def read(stored: RunReader, each: int) -> BlockResults:
        results = results_of(stored, each, grids)
        for at, series, text in stored.logs(each) if stored.settings.logs else ():
            results.all_series[series].logs[at] = text
        return results

    return run.gathered(block, read)


def _with_provisional_verdicts(grids: bool, run: RunReader, block: int) -> BlockResults:
    results = run.results(block, grids)
    waiting = np.flatnonzero(~results.judged)
    said = (each.answered | (each.rows["witnesses"] > 0) for each in results.all_series)
    if len(waiting) and any(mask[waiting].any() for mask in said):
        verdicts, bases = results.verdicts.copy(), results.bases.copy()
        entrants = [(Claimant(), attempts[waiting]) for attempts in run.attempts(block).all_series]
        finished = [attempts.with_outcome(Outcome.FINISHED) for _, attempts in entrants]
        results.verdicts[:, waiting] = np.where(finished, Verdict.UNCONFIRMED, Verdict.NONE)
        with suppress(FaultyClass):
            puzzles = run.puzzles(block)[waiting]
            if not (rules := puzzles.batch.structure).user_classes():
                results.enter(waiting, judge(puzzles, run.settings.query.on(rules), entrants))
        stands = results.ruled & (results.verdicts != Verdict.WRONG)
        results.verdicts[stands], results.bases[stands] = verdicts[stands], bases[stands]
    return results


def puzzle_ids(run: RunReader, indices: Array) -> list[str]:
    """The names of the puzzles with these indices."""
    found = np.empty(len(indices), object)
    for entry in run.blocks:
        inside = (entry.first <= indices) & (indices < entry.first + entry.size)
        if not entry.isomorph and inside.any():
            block = run.labels(entry.id)
            found[inside] = [run.name_of(block, at) for at in indices[inside] - entry.first]
    return list(found)
