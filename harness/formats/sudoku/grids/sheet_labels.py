"""Removing the labels from grids in a table: a header, an index column, or both."""

from typing import NamedTuple

from harness.formats.sudoku.grids.labels import LABEL, count_up, number_of
from harness.formats.sudoku.raw import BadPuzzle
from solvers.sudoku.puzzle import MIN_SIZE


class SheetRow(NamedTuple):
    line: int
    cells: list[str]


def labelled_grids(rows: list[SheetRow]) -> list[list[SheetRow]] | None:
    """If the first column labels the rows, return the grids without it and without headers."""
    filled = [row for row in rows if any(row.cells)]
    used = {at for row in filled for at, cell in enumerate(row.cells) if cell}
    side, size = min(used), max(used) - min(used)
    if size < MIN_SIZE:
        return None
    table = [SheetRow(line, cells[side : side + size + 1]) for line, cells in filled]
    if any(not row.cells for row in table):
        return None
    # The last columns of a grid may be empty, and then only the table's width shows its size.
    width = len(filled[0].cells) - side - 1
    if grids := _cut_by_labels(table, size):
        return grids
    if width > size and _cannot_be_cells([row.cells[0] for row in table], size + 1):
        return _cut_by_labels([SheetRow(line, cells[side:]) for line, cells in filled], width)
    _refuse_lost_rows(table, size)
    return None


def _cut_by_labels(table: list[SheetRow], size: int) -> list[list[SheetRow]] | None:
    grids, start, following = [], 0, 0
    while start < len(table):
        # An index may run on from one grid to the next, as that of a pandas frame does.
        for first in (start + 1, start) if _is_header(table[start]) else (start,):
            labels = [row.cells[0] for row in table[first : first + size]]
            if len(labels) == size and count_up(labels, (0, 1, following)):
                break
        else:
            return None
        grids.append([SheetRow(line, cells[1:]) for line, cells in table[first : first + size]])
        start, following = first + size, (number_of(labels[-1]) or 0) + 1
    return grids


def _is_header(row: SheetRow) -> bool:
    """Whether the cells after the corner count up."""
    return count_up(row.cells[1:])


def _cannot_be_cells(labels: list[str], size: int) -> bool:
    """Whether a column counts up otherwise than the first column of a grid of this size could."""
    return count_up(labels) and (labels[0] != "1" or len(labels) > size)


def _refuse_lost_rows(table: list[SheetRow], size: int) -> None:
    """Refuse a grid under a header whose row labels rise, but are too few."""
    top, *below = table
    labels = [row.cells[0] for row in below]
    if not _is_header(top) or count_up(top.cells) or not all(map(LABEL.fullmatch, labels)):
        return
    rising = labels == sorted(set(labels), key=lambda label: (len(label), label))
    if rising and size // 2 < len(labels) < size:
        raise BadPuzzle(f"a grid of {size} columns is cut off: it has {len(labels)} rows")


def under_headers(rows: list[SheetRow]) -> list[list[SheetRow]]:
    """If the first row only labels the columns, return the rows under it and under each repeat."""
    top = next(row for row in rows if any(row.cells))
    names = [cell for cell in top.cells if cell]
    if not count_up(names):
        return [rows]
    left, size = top.cells.index(names[0]), len(names)
    parts = list[list[SheetRow]]()
    for line, cells in rows[rows.index(top) :]:
        if cells == top.cells:
            parts.append([])
        elif any(cells[:left]) or any(cells[left + size :]):
            return [rows]
        elif cells:
            parts[-1].append(SheetRow(line, cells[left : left + size]))
    counts = [(len(part), sum(any(row.cells) for row in part)) for part in parts]
    is_pandas = names == [str(number) for number in range(9)]
    if is_pandas or all(size in pair or (names[0] == "0" and pair[0] >= size) for pair in counts):
        return parts
    return [rows]
