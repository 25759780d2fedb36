"""How the solvers' times change with the size, fill, family, model or source of the problems."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from harness.analysis import scores
from harness.analysis.result_arrays import ResultArray, per_puzzle
from harness.records.attempts import Array
from harness.records.fields import Field
from harness.store.reader import RunReader


@dataclass(frozen=True)
class Spread:
    """One solver's times on one group. A time is infinite if it is that of an unsolved problem."""

    tried: int
    solved: int
    median_s: float
    """Over the problems that it did not decline, each with its one pooled time."""
    low_s: float
    high_s: float
    """The quartiles of all its attempts, so that seeds and isomorphs show as well as problems."""
    attempts: int
    solved_attempts: int


@dataclass(frozen=True)
class Step:
    """The problems that have one value of the field."""

    family: str | None
    """None if the field is not a number. The sizes of two families have nothing in common."""
    value: Any
    problems: int
    with_solution: int
    without_solution: int
    """How many are known to have a solution, and how many to have none."""
    spreads: dict[int, Spread]
    """By position, for the solvers that took any of them."""


@dataclass(frozen=True)
class Scaling:
    field: Field
    steps: list[Step]

    @property
    def families(self) -> list[str | None]:
        return list(dict.fromkeys(step.family for step in self.steps))


def scaling(
    run: RunReader, blocks: Iterable[ResultArray], field: Field, solvers: Sequence[int]
) -> Scaling:
    """Numbers come in rising order, and names in the order of the input."""
    grouped: dict[tuple[str | None, Any], list[tuple[Array, Array]]] = {}
    for results in blocks:
        if results.judged.any():
            kind = run.kinds[results.entries[0].id]
            key = kind.family if field.is_numeric else None, kind.value(field)
            times = results.times[..., results.judged].astype(np.float32)
            grouped.setdefault(key, []).append((times, _solvability(results)))
    keys = list(grouped)
    if field.is_numeric:
        families = list(dict.fromkeys(family for family, _ in keys))
        keys.sort(key=lambda key: (families.index(key[0]), key[1] is None, key[1] or 0))
    return Scaling(field, [_step(*key, grouped[key], solvers) for key in keys])


def _solvability(results: ResultArray) -> Array:
    """How many of the block's problems have a solution, and how many have none."""
    known = [each.any(axis=(0, 1, 2)) for each in (results.shows_a_solution, results.shows_none)]
    tally: Array = np.sum(known & results.judged, axis=1)
    return tally


def _step(
    family: str | None, value: Any, parts: list[tuple[Array, Array]], solvers: Sequence[int]
) -> Step:
    times, spreads = np.concatenate([times for times, _ in parts], axis=-1), {}
    for solver in solvers:
        pooled = per_puzzle(times[solver])
        if tried := len(pooled) - scores.declined(pooled):
            low, high = scores.percentiles(times[solver].ravel(), (25, 75))
            (median,) = scores.percentiles(pooled, [50])
            attempts = times[solver].size, scores.solved(times[solver].ravel())
            spreads[solver] = Spread(tried, scores.solved(pooled), median, low, high, *attempts)
    solvable, unsolvable = np.sum([tally for _, tally in parts], axis=0).tolist()
    return Step(family, value, times.shape[-1], solvable, unsolvable, spreads)
