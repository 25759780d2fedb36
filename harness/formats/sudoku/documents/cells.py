"""The ways in which JSON names a cell: 0 for the first, "r1c1", or [row, column]."""

import json
import re
from typing import Any, TypeGuard

NAME = re.compile(r"[rR]([0-9]{1,3})[cC]([0-9]{1,3})")


def is_whole(value: object) -> TypeGuard[float]:
    return type(value) is int or (type(value) is float and value.is_integer())


def is_pair(value: object) -> bool:
    return isinstance(value, list) and len(value) == 2 and all(map(is_whole, value))


class CellReader:
    """Turns the cells of one puzzle's rules into numbers. Its methods raise ValueError."""

    def __init__(self, size: int, written: list[Any], count_from: object = None) -> None:
        """`written` is all the puzzle's cells, which show whether pairs count from 0 or 1."""
        if count_from not in (None, 0, 1):
            raise ValueError('"count_from" must be 0 or 1')
        self._size = size
        numbers = {int(n) for cell in written if type(cell) is list and is_pair(cell) for n in cell}
        self._first = _first_number(numbers, size) if count_from is None else int(count_from == 1)

    def cells(self, written: object, key: str) -> list[int]:
        if not isinstance(written, list):
            raise ValueError(f'"{key}" must be a list of cells, such as ["r1c1", "r1c2"]')
        return [cell if type(cell) is int else self.cell(cell) for cell in written]

    def cell(self, written: Any) -> int:
        if is_whole(written):
            return int(written)
        if isinstance(written, str) and (name := NAME.fullmatch(written)):
            row, column = int(name[1]) - 1, int(name[2]) - 1
        elif is_pair(written):
            row, column = (int(number) - self._first for number in written)
        else:
            forms = 'a number from 0, "r1c2" or [row, column]'
            raise ValueError(f"{json.dumps(written)[:30]} is not a cell: write {forms}")
        if not (0 <= row < self._size and 0 <= column < self._size):
            raise ValueError(f"{json.dumps(written)} is outside a {self._size}x{self._size} grid")
        return row * self._size + column


def _first_number(numbers: set[int], size: int) -> int:
    """Return the number of the first row. Only a 0, or a number equal to the size, shows it."""
    if 0 in numbers and size in numbers:
        raise ValueError(
            f"the [row, column] cells hold both 0 and {size}, in a grid of size {size}"
        )
    if numbers and max(numbers) < size and min(numbers) > 0:
        raise ValueError(
            "the [row, column] cells could count from 0 or from 1. "
            'Add "count_from": 0 or "count_from": 1, or write them as "r1c2"'
        )
    return int(0 not in numbers)
