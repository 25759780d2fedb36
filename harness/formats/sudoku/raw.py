"""What every reader gives back, and the help that every reader gets."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isqrt

from harness.judging.validator import TOO_LARGE
from solvers.sudoku.puzzle import MAX_SIZE, MIN_SIZE, Rules

BLANK_MARK, OUT_OF_RANGE, STRAY = 255, TOO_LARGE, 253
"""A cell's code is the number written there (10 for A, and so on), or one of these."""
BLANKS = ".*_-?"
LETTER_X = 33
"""A blank in most files, but a value in large ones."""

Line = tuple[int, str]


@dataclass(frozen=True)
class Layout:
    """How a puzzle was drawn: a format string with a field for each cell."""

    template: str
    title: str | None = None


JSON_LINE = Layout("")


@dataclass(frozen=True)
class RawPuzzles:
    """One or more puzzles of one size, as written. The sequences have an item for each."""

    size: int
    codes: bytes
    lines: Sequence[int]
    numeric: bool = False
    """Whether the cells were numbers, and not single characters."""
    ids: Sequence[str] | None = None
    solutions: bytes | None = None
    counts: Sequence[int] | None = None
    layout: Layout | None = None
    rules: Rules | None = None
    """What the file states. Its boxes count only if `states_boxes`."""
    states_boxes: bool = False
    first_value: int | None = None
    """0 or 1, where the format decides it."""


class BadPuzzle(Exception):
    """One puzzle cannot be read, though the rest of the file may be sound."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(cause)
        self.cause, self.line = cause, line


def grid_size(cells: int) -> int | None:
    """The size of the grid with this many cells, if there is one within the limits."""
    size = isqrt(cells)
    return size if size * size == cells and MIN_SIZE <= size <= MAX_SIZE else None


def is_comment(text: str) -> bool:
    return text.lstrip(' \t"').startswith(("#", "//", "%", "; ", "sep=", "```"))


def plain_layout(size: int, separator: str = " ") -> Layout:
    """Plain rows, for formats whose own dress is not worth putting back on."""
    cell = f"{{:>{len(str(size))}}}" if separator == " " else "{}"
    return Layout("\n".join([separator.join([cell] * size)] * size))
