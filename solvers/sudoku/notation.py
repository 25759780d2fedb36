"""The line form of a grid: `.` for a blank, `1-9A-Z` up to size 35, and numbers above that."""

from collections.abc import Iterable

SYMBOLS = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"
TO_SYMBOL = ("." + SYMBOLS).ljust(256, "?").encode()
"""A `bytes.translate` table from values to the line form."""


def line_form(cells: Iterable[int], size: int) -> str:
    if size > len(SYMBOLS):
        return ",".join(str(value) if value else "." for value in cells)
    return bytes(cells).translate(TO_SYMBOL).decode()


def cell_name(cell: int, size: int) -> str:
    """The cell as players write it: r1c1 is the top left."""
    return f"r{cell // size + 1}c{cell % size + 1}"


def cell_names(cells: Iterable[int], size: int) -> str:
    """One or more cells as a list in words: r1c1, r1c2 and r1c3."""
    *others, last = (cell_name(cell, size) for cell in cells)
    return f"{', '.join(others)} and {last}" if others else last
