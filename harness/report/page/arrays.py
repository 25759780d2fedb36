"""Every attempt of a run, as the few arrays from which the page works out its tables."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from harness.analysis.measurements import Effort, add_efforts
from harness.analysis.repeats import Repeats
from harness.analysis.result_arrays import ResultArray
from harness.records.attempts import Array
from harness.records.fields import Field
from harness.report.page.endings import Ending, Endings
from harness.report.page.paths import Paths
from harness.report.views import view_of
from harness.store.reader import RunReader

# The bits of `flags`, and then of `facts`. `script/data/run.js` has the same.
AMORTISED, STARTS_BATCH, SHOWS_A_SOLUTION, SHOWS_NONE = 1, 2, 4, 8
JUDGED, STARTS_BLOCK = 1, 2
MOST_COUNTED = 2**32 - 1
FIELDS = {str(field): field for field in Field}


class Kind(NamedTuple):
    """What problems can be filtered and grouped by."""

    family: str
    model: str | None
    source: str
    size: int | None
    fill: float | None
    rules: str
    compiler: str


@dataclass(frozen=True)
class AttemptArrays:
    """The last axis of each array is the problem.

    `times`, `endings`, `flags` and the count of `solutions` have the solver, the isomorph and the
    try before it. The others are `index`, its place in the whole run; `line`; `kind`; `clues`;
    `facts`; and `name`, if any.
    """

    arrays: dict[str, Array]
    kinds: dict[Kind, list[Effort]]
    """With each solver's effort on the problems of that kind."""
    endings: list[Ending]

    def __len__(self) -> int:
        return len(self.arrays["index"])

    def only(self, problems: Array) -> "AttemptArrays":
        """Some of the problems. Their efforts are not known."""
        arrays = {name: values[..., problems] for name, values in self.arrays.items()}
        used, numbers = np.unique(arrays["kind"], return_inverse=True)
        arrays["kind"], kinds = numbers.astype(np.uint32), list(self.kinds)
        return replace(self, arrays=arrays, kinds={kinds[at]: [] for at in used})


def arrays_of(run: RunReader, caching: list[int], paths: Paths) -> AttemptArrays:
    """`caching` holds the positions of the solvers that were found to cache answers."""
    parts: dict[str, list[Array]] = defaultdict(list)
    endings, numbers, efforts = Endings(paths), dict[Kind, int](), dict[Kind, list[Effort]]()
    for results in Repeats(run).scored(caching, join=True):
        entry, kinds, names, lines, clues = results.entries[0], [], [], [], []
        for block, own_efforts in zip(results.blocks, results.efforts, strict=True):
            labels, stored = run.labels(block.id), run.kinds[block.id]
            rules, own_clues = _rules_and_clues(run, block.id)
            fields = {name: stored.value(field) for name, field in FIELDS.items()}
            kind = Kind(**fields, rules=rules, compiler=stored.compiler)
            add_efforts(own_efforts, efforts.setdefault(kind, [Effort() for _ in run.entrants]))
            kinds.append(numbers.setdefault(kind, len(numbers)))
            if labels.ids is not None:
                names += [name and run.name_of(labels, at) for at, name in enumerate(labels.ids)]
            else:
                names += [None] * block.size
            lines.append(labels.lines)
            clues.append(own_clues)
        places = np.arange(entry.size, dtype=np.uint32)
        starts_block = (places == 0) | bool(results.joined)
        for name, values in {
            "times": results.times.astype(np.float32),
            "endings": endings.of(results),
            "flags": _flags(results),
            "solutions": results.column("count").clip(0, MOST_COUNTED).astype(np.uint32),
            "index": entry.first + places,
            "line": np.concatenate(lines).astype(np.uint32),
            "kind": np.array(kinds, np.uint32).repeat([each.size for each in results.blocks]),
            "clues": np.concatenate(clues).astype(np.int16),
            "facts": (JUDGED * results.judged | STARTS_BLOCK * starts_block).astype(np.uint8),
            "name": np.array(names, object),
        }.items():
            parts[name].append(values)
    arrays = {name: np.concatenate(parts.pop(name), axis=-1) for name in list(parts)}
    arrays["solutions"] = arrays["solutions"].astype(np.min_scalar_type(arrays["solutions"].max()))
    listed, arrays["endings"] = endings.finish(arrays["endings"])
    return AttemptArrays(arrays, efforts, listed)


def _rules_and_clues(run: RunReader, block: int) -> tuple[str, Array]:
    """A block's rules in words, and each puzzle's number of givens. An instance has -1."""
    if (kind := run.kinds[block]).digest:
        return view_of(kind.family).title(kind), np.array([-1])
    batch = run.puzzles(block).batch
    return str(batch.structure), np.count_nonzero(batch.cells, axis=1)


def _flags(results: ResultArray) -> Array:
    flags = np.zeros(results.outcomes.shape, np.uint8)
    flags[results.column("amortised")] |= AMORTISED
    flags[results.column("starts_batch")] |= STARTS_BATCH
    flags[results.shows_a_solution] |= SHOWS_A_SOLUTION
    flags[results.shows_none] |= SHOWS_NONE
    return flags
