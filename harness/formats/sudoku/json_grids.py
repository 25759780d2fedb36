"""Telling whether a JSON list or string is a grid, and reading its cells."""

import json
import re
from dataclasses import replace
from typing import Any

from harness.formats.sudoku.context import ReadContext
from harness.formats.sudoku.oneline import (
    SCIENTIFIC,
    Fields,
    is_grid,
    looks_like_cells,
    parse_fields,
)
from harness.formats.sudoku.raw import (
    BadPuzzle,
    Layout,
    RawPuzzles,
    grid_size,
)
from harness.formats.sudoku.rows import split_row


def looks_like_grid(value: Any, context: ReadContext) -> bool:
    if isinstance(value, str):
        return is_grid(value, context) or looks_like_cells(re.sub(r"\s", "", value), 40)
    if not isinstance(value, list) or len(value) < 4:
        return False
    if all(isinstance(row, list) and all(map(is_cell, row)) for row in value):
        flat = all(grid_size(len(row)) for row in value) and _are_whole_puzzles(value)
        return not flat and max(map(len, value)) >= 4
    if all(map(is_cell, value)) and len(value) >= 16:
        return True
    return all(
        isinstance(row, str) and len(row) < 36 and looks_like_cells(row.replace(" ", ""), 4)
        for row in value
    ) and not (all(len(row) == 16 for row in value) and _are_whole_puzzles(value))


def is_damaged(value: Any) -> bool:
    if isinstance(value, str):
        return looks_like_cells(value, 20) or bool(SCIENTIFIC.fullmatch(value))
    if isinstance(value, list):
        return any(
            isinstance(row, list) and len(row) == 9 and all(map(is_cell, row)) for row in value
        )
    return isinstance(value, int | float) and value > 1e30


def _are_whole_puzzles(items: list[Any]) -> bool:
    """Whether each item is a puzzle, and not a row of one grid.

    Sixteen lists of sixteen cells are 4x4 puzzles if no value is above 4.
    """
    top = grid_size(len(items[0])) or 0
    small = {str(n) for n in range(-1, top + 1)} | {".", "", "None"}
    return len(items) != len(items[0]) or all(str(c) in small for item in items for c in item)


def is_cell(value: Any) -> bool:
    return (
        value is None
        or isinstance(value, int | float)
        or (isinstance(value, str) and len(value) <= 3)
    )


def read_grid(value: Any, line: int, context: ReadContext) -> RawPuzzles:
    if isinstance(value, str):
        joined = value.strip() if "," in value or " " in value.strip() else re.sub(r"\s", "", value)
        return parse_fields(Fields(joined), line, context)
    if not isinstance(value, list) or not value:
        raise BadPuzzle(f"{json.dumps(value)[:30]} is not a grid")
    if all(map(is_cell, value)):
        found = context.grid(list(map(_word, value)), line)
        return replace(found, layout=Layout(f"[{','.join(['{}'] * len(value))}]"))
    rows = []
    for row in value:
        if not isinstance(row, str) and not (isinstance(row, list) and all(map(is_cell, row))):
            raise BadPuzzle(f"{json.dumps(row)[:30]} is not a row of cells")
        rows.append(
            (line, split_row(0, row).cells if isinstance(row, str) else list(map(_word, row)))
        )
    found = context.rows(rows)
    cell = "{}" if found.numeric and not isinstance(value[0][0], str) else '"{}"'
    drawn = f"[{','.join([cell] * found.size)}]"
    return replace(found, layout=Layout(f"[{','.join([drawn] * found.size)}]"))


def _word(cell: Any) -> str:
    return "" if cell is None else str(cell).strip()
