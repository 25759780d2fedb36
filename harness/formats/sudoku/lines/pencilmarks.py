"""Reading pencilmark lines, which have a character for each value of each cell.

A 9x9 takes 729 characters: the digit where it is allowed, and `.` or `0` where it is not.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

from harness.formats.sudoku.columns import Header
from harness.formats.sudoku.context import ReadContext
from harness.formats.sudoku.lines.fields import (
    FIELD,
    parse_fields,
    split_fields,
    without_comment,
)
from harness.formats.sudoku.raw import BadPuzzle, Line, RawPuzzles, is_comment
from harness.formats.sudoku.rules_json import shared_rules
from harness.formats.sudoku.unused import warn_if_rules
from solvers import Rule
from solvers.sudoku.notation import SYMBOLS
from solvers.sudoku.puzzle import MIN_SIZE

SIZE_OF_LENGTH = {size**3: size for size in range(MIN_SIZE, len(SYMBOLS) + 1)}
NOT_ALLOWED = ".0"


def is_pencilmark_line(field: str) -> bool:
    """Whether nearly every symbol stands in its own place, and there are many of them.

    729 characters could also be a 27x27. But it would have to hold the same value many times in one
    column to pass this test, so no sound puzzle is taken for pencilmarks.
    """
    if not (size := SIZE_OF_LENGTH.get(len(field))):
        return False
    placed = sum(field[at::size].upper().count(SYMBOLS[at]) for at in range(size))
    marks = len(field) - sum(map(field.count, NOT_ALLOWED))
    return placed > size * size / 2 and placed >= 0.9 * marks


def find_pencilmarks(text: str) -> str | None:
    """Return the field of a line that holds pencilmarks, if one does."""
    return next(filter(is_pencilmark_line, FIELD.findall(text)), None)


def read_pencilmark_lines(lines: Iterable[Line], context: ReadContext) -> Iterator[RawPuzzles]:
    """Ids, solutions and counts stand around the pencilmarks as they do around any puzzle."""
    header, is_first = None, True
    for line, text in lines:
        if is_comment(text):
            context.mentions.scan(text, line)
        if not text.strip() or is_comment(text):
            continue
        if is_first and re.fullmatch(r"\s*[0-9]{1,9}\s*", text):
            context.stated_number = line, int(text)
        elif is_first and not find_pencilmarks(text) and (header := Header.of(text)):
            pass
        else:
            with context.puzzle_at(line):
                yield _read_line(without_comment(text), header, line, context)
        is_first = False


def _read_line(text: str, header: Header | None, line: int, context: ReadContext) -> RawPuzzles:
    marks = find_pencilmarks(text)
    found = read_pencilmarks(marks, line) if marks else None
    if marks and found:  # an empty grid stands in for the pencilmarks, so that the rest is read
        text = text.replace(marks, "." * found.size**2, 1)
    if not (fields := header.fields(text) if header else split_fields(text, context, False)):
        length = max(map(len, FIELD.findall(text)), default=0)
        raise BadPuzzle(f"{length} characters are not pencilmarks: a 9x9 has 729")
    if not found and len(fields.puzzle) in SIZE_OF_LENGTH:
        raise BadPuzzle("the symbols are not in the places of pencilmarks, unlike on other lines")
    plain = parse_fields(fields, line, context)
    for name, value in header.other_columns(text) if header else ():
        warn_if_rules(name, value, line, plain.size**2, context)
    if not found:
        return plain
    return replace(found, ids=plain.ids, solutions=plain.solutions, counts=plain.counts)


def read_pencilmarks(field: str, line: int) -> RawPuzzles:
    """A cell that allows just one value is a given."""
    size = SIZE_OF_LENGTH[len(field)]
    allowed: list[list[int]] = [[] for _ in range(size * size)]
    for at, symbol in enumerate(field):
        cell, place = divmod(at, size)
        if symbol.upper() == SYMBOLS[place]:
            allowed[cell].append(place + 1)
        elif symbol not in NOT_ALLOWED:
            wanted = f"{SYMBOLS[place]} or a dot"
            raise BadPuzzle(f"character {at + 1} of the pencilmarks is {symbol!r}, not {wanted}")
    givens = bytes(values[0] if len(values) == 1 else 0 for values in allowed)
    marks = {cell: values for cell, values in enumerate(allowed) if len(values) != 1}
    rules = shared_rules(size, None, False, extras=pencilmark_rules(marks, size))
    return RawPuzzles(size, givens, [line], rules=rules, first_value=1)


def pencilmark_rules(allowed: Mapping[int, Collection[int]], size: int) -> tuple[Rule, ...]:
    """Make one rule for all the cells that allow the same values, unless they allow every value."""
    from solvers.sudoku.variants import Pencilmarks  # reading classic puzzles does without these

    cells_of: dict[tuple[int, ...], list[int]] = {}
    for cell, values in allowed.items():
        if len(values) < size:
            cells_of.setdefault(tuple(sorted(values)), []).append(cell)
    return tuple(Pencilmarks(tuple(cells), values) for values, cells in cells_of.items())
