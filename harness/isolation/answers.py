"""Turning whatever a solver returned into plain data, or into the reason why it is no answer."""

import operator
import reprlib
from collections.abc import Mapping
from contextlib import suppress
from itertools import chain
from numbers import Integral, Real
from typing import Any

from solvers import Answer, BadAnswer, Rules
from solvers.sudoku.notation import cell_name

MOST_STATS = 32
ROW_TYPES = {list, tuple}


def flatten(answer: object, rules: Rules) -> tuple[int, bytes, dict[str, float] | None]:
    """The count, the first two grids end to end, and the statistics."""
    if isinstance(answer, BadAnswer):
        raise answer
    if not isinstance(answer, Answer):
        raise BadAnswer(f"it returned {reprlib.repr(answer)}, not an Answer")
    count = answer.count
    if not (type(count) is int or isinstance(count, Integral)) or not 0 <= count < 2**63:
        raise BadAnswer(f"its count is {reprlib.repr(count)}")
    grids = _as_sequence(answer.grids, "a list of grids")
    data = b"".join([grid_bytes(grid, rules) for grid in grids[:2]])
    return operator.index(count), data, _numbers(answer.stats) if answer.stats else None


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
            if isinstance(value, bool) or not isinstance(value, Integral):
                place = cell_name(cell, size)
                raise BadAnswer(f"{place} holds {reprlib.repr(value)}, which is not an int")
    try:
        return bytes(cells)
    except ValueError:
        cell, value = next((c, v) for c, v in enumerate(cells) if not 0 <= v <= size)
        shown = value if abs(value) < 2**64 else "a huge number"
        raise BadAnswer(f"{cell_name(cell, size)} holds {shown}, outside 1 to {size}") from None


def _as_sequence(value: Any, wanted: str) -> Any:
    if type(value) not in ROW_TYPES and hasattr(value, "tolist"):
        value = value.tolist()
    if not isinstance(value, list | tuple | bytes | bytearray):
        raise BadAnswer(f"it returned {reprlib.repr(value)} in place of {wanted}")
    return value


def _numbers(stats: object) -> dict[str, float]:
    """Statistics are a courtesy: what is not a number is left out, and spoils no answer."""
    items = list(stats.items())[:MOST_STATS] if isinstance(stats, Mapping) else []
    numbers = {}
    for name, value in items:
        if isinstance(value, Real):
            with suppress(OverflowError):
                numbers[str(name)[:60]] = float(value)
    return numbers
