"""Each attempt's timing, beside that of the solver's first attempt at the same puzzle.

Any later attempt is a *repeat*, whether `--repeat` asked for it or the input has a copy.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from harness.analysis.result_arrays import TIMING, ResultArray, result_arrays
from harness.records.attempts import Array
from harness.store.reader import RunReader
from solvers import Batch
from solvers.hashing import digests, mix


def puzzle_keys(batch: Batch) -> Array:
    """A 64-bit number for each puzzle, which depends only on its givens and rules."""
    givens = digests(batch.cells) if batch.cells.size else np.zeros(len(batch))
    return mix(givens, batch.structure.digest)


@dataclass(frozen=True)
class RepeatedBlock:
    """One block of puzzles. The arrays can be broadcast against those of `results`."""

    results: ResultArray
    first: Array
    """The timing of the first attempt."""
    is_repeat: Array
    repeat_count: Array
    """How many repeats of this puzzle a solver has in the whole run."""


class Repeats:
    def __init__(self, run: RunReader) -> None:
        self.run = run
        self._instance_keys = {
            block: int.from_bytes(hashlib.sha256(kind.digest.encode()).digest()[:8])
            for block, kind in run.kinds.items()
            if kind.digest
        }

    def _keys(self, block: int) -> Array:
        """An instance is known by its stored digest, so it need not be read."""
        if block in self._instance_keys:
            return np.array([self._instance_keys[block]], np.uint64)
        return puzzle_keys(self.run.puzzles(block).batch)

    @cached_property
    def _keys_of(self) -> dict[int, Array]:
        """The keys of each block, unless no solver could gain from a copy."""
        # Our own batch solvers keep no answers, and they are the ones that get millions of puzzles.
        if all(entrant.trusted and entrant.batches for entrant in self.run.entrants):
            return {}
        return {block.id: self._keys(block.id) for block in self.run.blocks}

    @cached_property
    def _copied(self) -> tuple[Array, Array]:
        """The sorted keys of the puzzles that occur more than once, and how often each does."""
        keys = np.concatenate([np.empty(0, np.uint64), *self._keys_of.values()])
        keys.sort()
        copied, further_copies = np.unique(keys[1:][keys[1:] == keys[:-1]], return_counts=True)
        return copied, further_copies + 1

    @property
    def copied_puzzles(self) -> int:
        """How many different problems with givens occur more than once."""
        copied = self._copied[0]
        return len(np.setdiff1d(copied, np.fromiter(self._instance_keys.values(), np.uint64)))

    @property
    def any_copies(self) -> bool:
        """Instances count too. In a family that has no permutations, each isomorph is a copy."""
        return len(self._copied[0]) > 0

    def scored(self, caching: list[int], join: bool = False) -> Iterator[ResultArray]:
        """Yield the results, with the first attempt's times for the solvers at these positions."""
        if not caching:
            yield from result_arrays(self.run, join)
            return
        for block in self.blocks(join):
            timings = block.results.timings.copy()
            timings[caching] = block.first[caching]
            yield replace(block.results, scored_timings=timings, caching=caching)

    def blocks(self, join: bool = False) -> Iterator[RepeatedBlock]:
        """`result_arrays` explains `join`."""
        copied, occurrences = self._copied
        repeats = self.run.settings.tries
        remembered = np.zeros((len(self.run.entrants), len(copied)), TIMING)
        seen = np.zeros(len(copied), bool)
        for results in result_arrays(self.run, join):
            first = results.timings[:, :, 0].copy()
            is_copy, copies = np.zeros(first.shape[1:], bool), np.ones(first.shape[1:], int)
            for isomorph, entry in enumerate(results.entries if len(copied) else []):
                keys = np.concatenate(
                    [self._keys_of[each.id] for each in results.joined or [entry]]
                )
                numbers = np.searchsorted(copied, keys) % len(copied)
                places = np.flatnonzero((copied[numbers] == keys) & results.judged)
                numbers = numbers[places]
                new = np.unique(numbers, return_index=True)[1]
                new = new[~seen[numbers[new]]]
                remembered[:, numbers[new]] = first[:, isomorph, places[new]]
                seen[numbers[new]] = True
                first[:, isomorph, places] = remembered[:, numbers]
                is_copy[isomorph, np.delete(places, new)] = True
                copies[isomorph, places] = occurrences[numbers]
            is_repeat = is_copy[:, None] | (np.arange(repeats) > 0)[:, None]
            yield RepeatedBlock(
                results, first[:, :, None], is_repeat, copies[:, None] * repeats - 1
            )
