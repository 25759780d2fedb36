"""The labels of a grid's rows and columns: 1 to 9, 0 to 8, A to I, r1, c1 or "Row 1"."""

import re
from collections.abc import Sequence
from operator import ne
from string import ascii_uppercase

from harness.formats.sudoku.context import ReadContext
from harness.formats.sudoku.raw import BLANK_MARK, BadPuzzle, RawPuzzles
from solvers.sudoku.puzzle import MIN_SIZE

PREFIX = r"(?:(?:row|col(?:umn)?)[ _]?|[rc]_?)"
LABEL = re.compile(
    rf"(?i)(?:{PREFIX})?(?P<number>[0-9]{{1,7}})(?:\.0+(?:e\+00)?|e\+00|:)?|{PREFIX}[a-z]|[a-z]"
)
LETTERS = (ascii_uppercase, ascii_uppercase.replace("I", ""))
"""Some leave out the I, which looks like a 1."""


def number_of(label: str) -> int | None:
    found = LABEL.fullmatch(label)
    return int(found["number"]) if found and found["number"] else None


def count_up(labels: Sequence[str], firsts: Sequence[int] = (0, 1), fewest: int = MIN_SIZE) -> bool:
    """Whether there are enough labels for a grid, and they count up from A or one of `firsts`."""
    if len(labels) < fewest or not all(map(LABEL.fullmatch, labels)):
        return False
    numbers = list(map(number_of, labels))
    if any(numbers == list(range(first, first + len(labels))) for first in firsts):
        return True
    letters = "".join(label[-1] for label in labels).upper()
    return any(alphabet.startswith(letters) for alphabet in LETTERS)


def check_for_labels(found: RawPuzzles, context: ReadContext, in_a_table: bool) -> None:
    """Refuse or warn of a grid in which labels that were not recognised may pass for cells."""
    size, codes = found.size, found.codes
    if codes[:size] == bytes(range(1, size + 1)) and not context.options.keep_out_of_range:
        _check_first_row(found, context, in_a_table)
    if size == 10 and 10 not in codes[1:] and not context.options.size:
        edges = [codes[:size], codes[-size:], codes[::size], codes[size - 1 :: size]]
        if any(_mostly_counts_up(edge[::step]) for edge in edges for step in (1, -1)):
            raise BadPuzzle(
                "this 10x10 has no 10, and an edge that counts up. If that edge labels a 9x9, "
                "remove the labels; if not, add --box 2x5"
            )


def _mostly_counts_up(edge: bytes) -> bool:
    """Whether all but two of the cells after the corner follow one count."""
    runs = (range(first, first + len(edge)) for first in (0, 1))
    return any(sum(map(ne, edge[1:], run)) <= 2 for run in runs)


def _check_first_row(found: RawPuzzles, context: ReadContext, in_a_table: bool) -> None:
    """A first row that counts from 1 may be a header, over a grid that has lost a row."""
    size, codes = found.size, found.codes
    columns = [[code for code in codes[at::size] if 0 < code <= size] for at in range(size)]
    if any(len(set(column[1:])) < len(column) - 1 for column in columns):
        return  # the givens clash whatever the first row is
    clashes = sum(column[0] in column[1:] for column in columns)
    cause = f"if the first row, 1 to {size}, labels the columns, then the grid has lost a row"
    if in_a_table and clashes > 1:
        raise BadPuzzle(f"a grid of {size} columns is cut off: it has {size - 1} rows and a header")
    if clashes > 1 or (in_a_table and (0 in codes or BLANK_MARK in codes)):
        context.warn(found.lines[0], f"{cause}. It is read as a row of givens")
