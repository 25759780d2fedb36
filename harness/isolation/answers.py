"""Turning whatever a solver returned into plain data, or into the reason why it is no answer."""

import operator
import reprlib
import sys
from array import array
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from itertools import chain, islice
from numbers import Integral, Real
from typing import Any, NamedTuple

from harness.records.outcomes import NO_OBJECTIVE
from solvers import Answer, BadAnswer, Rules
from solvers.structure import Structure, left_out
from solvers.sudoku.notation import cell_name
from solvers.sudoku.puzzle import TOO_LARGE

MOST_STATS = 32
ROW_TYPES = {list, tuple}


class BadValue(BadAnswer):
    """A solution has a value that cannot be stored. The rest of it is kept, to be shown."""

    def __init__(self, reason: str, solution: bytes = b"") -> None:
        super().__init__(reason)
        self.solution = solution


class FlatAnswer(NamedTuple):
    solutions: int
    grids: bytes
    """The first two grids, end to end."""
    stats: dict[str, float] | None
    claimed_objective: int = NO_OBJECTIVE
    """That of the first grid."""


def is_plain(answer: object) -> bool:
    """Whether an answer can be read without running any of the solver's code.

    If it cannot, it may do its work only when it is read, so reading it belongs on the clock.
    """
    if type(answer) is not Answer:
        return False
    grids = answer.grids[:2] if type(answer.grids) in ROW_TYPES else answer.grids
    return _is_plain_data(answer.count) and _is_plain_data(grids, depth=3)


def _is_plain_data(value: Any, depth: int = 0) -> bool:
    """Whether it is a number, bytes or a NumPy array, or lists of those up to `depth` deep."""
    kind = type(value)
    if kind in ROW_TYPES and depth:
        return set(map(type, value)) <= {int} or all(_is_plain_data(v, depth - 1) for v in value)
    if kind in (int, bytes, bytearray):
        return True
    numpy = sys.modules.get("numpy")
    if numpy and kind is numpy.ndarray:
        return bool(value.dtype != object)
    return bool(numpy and kind in numpy.sctypeDict.values())


def flatten(answer: object, structure: Structure) -> FlatAnswer:
    """Raises `BadAnswer` if it is not an answer."""
    if isinstance(answer, BadAnswer):
        raise answer
    if not isinstance(answer, Answer):
        raise BadAnswer(f"it returned {reprlib.repr(answer)}, not an Answer")
    count = answer.count
    if not (type(count) is int or isinstance(count, Integral)) or not 0 <= count < 2**63:
        raise BadAnswer(f"its count is {reprlib.repr(count)}")
    grids = _as_sequence(answer.grids, "a list of solutions")
    stats = as_counters(answer.stats) if answer.stats else None
    if isinstance(structure, Rules):
        data = b"".join([grid_bytes(grid, structure) for grid in grids[:2]])
        return FlatAnswer(operator.index(count), data, stats)
    solutions = [solution_bytes(solution, structure) for solution in grids[:2]]
    claimed = solutions[0][1] if solutions else NO_OBJECTIVE
    return FlatAnswer(operator.index(count), b"".join(s for s, _ in solutions), stats, claimed)


def solution_bytes(solution: object, structure: Structure) -> tuple[bytes, int]:
    """The values of a solution, as a list or by name, and the objective that it claims, if any.

    The hidden values may be left out.
    """
    if isinstance(solution, Mapping):
        solution = _in_order(solution, structure)
    values, lengths = list(_as_sequence(solution, "a solution")), (structure.shown, structure.width)
    has_objective = structure.goal and len(values) not in lengths and len(values) - 1 in lengths
    claimed = values.pop() if has_objective else NO_OBJECTIVE
    if len(values) not in lengths:
        raise BadAnswer(f"its solution has {len(values)} values, not {structure.shown}")
    values += [left_out(structure)] * (structure.width - len(values))
    if not isinstance(claimed, Integral) or not NO_OBJECTIVE <= int(claimed) < 2**63:
        raise BadAnswer(f"it gave {_shown(claimed)} as the objective")
    with suppress(TypeError, OverflowError):
        return array(structure.value_type, values).tobytes(), int(claimed)
    blank = left_out(structure)
    fitting = (
        int(v) if isinstance(v, Integral) and abs(int(v)) < -blank else blank for v in values
    )
    kept = array(structure.value_type, fitting).tobytes()
    for (name, domain), value in zip(structure.domains.items(), values, strict=True):
        if not isinstance(value, Integral):
            raise BadValue(f"{name} is {_shown(value)}, which is not an int", kept)
        if int(value) not in domain and value != blank:
            raise BadValue(f"{name} is {_shown(value)}, which is outside its domain", kept)
    return kept, int(claimed)


def _in_order(named: Mapping[Any, object], structure: Structure) -> list[object]:
    """The values of `x[1]`, `x[2]` and so on may also come as a list under the name `x`."""
    values, names = list[object](), iter(structure.domains)
    shown = list(islice(names, structure.shown))
    stems = {name.partition("[")[0] for name in shown if "[" in name}
    arrays = {stem: _items(named[stem]) for stem in stems.intersection(named)}
    for name in shown:
        elements = arrays.get(name.partition("[")[0], iter(()))
        values.append(named[name] if name in named else next(elements, None))
        if values[-1] is None:
            raise BadAnswer(f"its solution has no value for {name}")
    for stem, elements in arrays.items():
        if next(elements, None) is not None:
            raise BadAnswer(f"its solution has too many values for {stem}")
    return values + [named.get(name, left_out(structure)) for name in names]


def _items(value: Any) -> Iterator[object]:
    """The items of lists that may be nested, in order."""
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, list | tuple):
        for item in value:
            yield from _items(item)
    else:
        yield value


def _shown(value: object) -> str:
    return "a huge number" if isinstance(value, int) and abs(value) > 2**64 else reprlib.repr(value)


def grid_bytes(grid: object, rules: Rules) -> bytes:
    """A grid, flat or as rows, with a byte for each cell."""
    cells, size = _as_sequence(grid, "a grid"), rules.size
    if len(cells) == size:
        if not set(map(type, cells)) <= ROW_TYPES:
            cells = [_as_sequence(row, "a row") for row in cells]
        if set(map(len, cells)) != {size}:
            number, row = next((n, row) for n, row in enumerate(cells, 1) if len(row) != size)
            raise BadAnswer(f"row {number} has {len(row)} cells, not {size}")
        cells = list(chain.from_iterable(cells))
    elif len(cells) != rules.area:
        raise BadAnswer(f"its grid has {len(cells)} items, not {size} rows or {rules.area} cells")
    if set(map(type, cells)) != {int}:
        for cell, value in enumerate(cells):
            if not _is_int(value):
                reason = f"{cell_name(cell, size)} holds {reprlib.repr(value)}, which is not an int"
                raise BadValue(reason, _with_stand_ins(cells))
    try:
        return bytes(cells)
    except ValueError:
        cell, value = next((c, v) for c, v in enumerate(cells) if not 0 <= v <= size)
        shown = value if abs(value) < 2**64 else "a huge number"
        reason = f"{cell_name(cell, size)} holds {shown}, outside 1 to {size}"
        raise BadValue(reason, _with_stand_ins(cells)) from None


def _is_int(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _with_stand_ins(cells: Iterable[Any]) -> bytes:
    return bytes(each if _is_int(each) and 0 <= each < TOO_LARGE else TOO_LARGE for each in cells)


def _as_sequence(value: Any, wanted: str) -> Any:
    if type(value) not in ROW_TYPES and hasattr(value, "tolist"):
        value = value.tolist()
    if not isinstance(value, list | tuple | bytes | bytearray):
        raise BadAnswer(f"it returned {reprlib.repr(value)} in place of {wanted}")
    return value


def as_counters(stats: object) -> dict[str, float]:
    """Keep the statistics that are numbers. Anything else is dropped, and spoils no answer."""
    items = list(stats.items())[:MOST_STATS] if isinstance(stats, Mapping) else []
    numbers = {}
    for name, value in items:
        if type(value) is int or isinstance(value, Real):  # The first test is far quicker.
            try:
                numbers[str(name)[:60]] = float(value)
            except OverflowError:
                continue
    return numbers
