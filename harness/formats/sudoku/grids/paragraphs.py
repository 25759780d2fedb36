"""Cutting paragraphs of rows into grids. A blank line may separate two grids, or parts of one."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Row = TypeVar("Row")


def cut_into_grids(
    paragraphs: Sequence[list[Row]], width: Callable[[Row], int]
) -> Iterator[list[Row]]:
    """Yield the rows of each grid. Rows that make no whole grid are yielded too, to be refused."""
    start = 0
    while start < len(paragraphs):
        size = Counter(map(width, paragraphs[start])).most_common(1)[0][0]
        rows, start = _whole_grids(paragraphs, start, size)
        for first in range(0, len(rows), size or len(rows)):
            yield rows[first : first + (size or len(rows))]


def _whole_grids(paragraphs: Sequence[list[Row]], start: int, size: int) -> tuple[list[Row], int]:
    """Join as few paragraphs as make whole grids. Return their rows and the next paragraph's index.

    If no number of them does, return the first alone. A paragraph that is about one grid long
    counts as one grid: joining it to its neighbours would hide a lost row, and shift all that
    follow.
    """
    rows: list[Row] = []
    for stop in range(start, len(paragraphs)):
        paragraph = paragraphs[stop]
        rows += paragraph
        one_grid_long = any(abs(len(each) - size) <= 1 for each in (paragraphs[start], paragraph))
        if stop > start and len(rows) > size and one_grid_long:
            break
        if not size or len(rows) % size == 0:
            return rows, stop + 1
    else:
        if len(rows) < size:
            return rows, len(paragraphs)
    return paragraphs[start], start + 1
