"""Finding the puzzle in a single line, among ids, ratings, solutions, counts and comments."""

import re
from dataclasses import dataclass, replace
from itertools import chain
from math import isqrt

from harness.formats.sudoku.found import LETTER_X, MARK, Bad, Found, Layout, Reading, side
from solvers.sudoku.puzzle import MAX_SIZE

SEPARATORS = r"""\s,;:|"'=\#()\[\]"""
FIELD = re.compile(rf"[^{SEPARATORS}]+")
SCIENTIFIC = re.compile(r"[0-9](?:(?:[.,][0-9]+)?[eE]\+|\.[0-9]+[eE])[1-9][0-9]{1,2}\b")
NUMBERED = re.compile(r"#[A-Za-z]?[0-9]{1,6}[\s:,;.].{0,40}?[0-9.*_]{16}")
"""A line that starts like a comment, but with a puzzle's number."""
SMALL_CELL = r"[0-9.*_xX?-]"
"""A cell of a grid up to 9x9."""


@dataclass(frozen=True)
class Fields:
    """The parts of a line, still as text."""

    puzzle: str
    solution: str | None = None
    id: str | None = None
    count: str | None = None


def without_comment(text: str) -> str:
    """A `#` with a number, before any run of cells, is part of an id such as `Puzzle #1`."""
    named = re.match(r"[^#]{0,40}#[A-Za-z]?[0-9]{1,6}\b", text)
    start = named.end() if named and not re.search(r"[0-9.*_]{16}", named[0]) else 0
    return text[:start] + re.split(r"(?<=\S)\s*#|\s//", text[start:])[0]


def is_grid(field: str, reading: Reading) -> bool:
    """Whether a field is a whole grid with a character for each cell."""
    size = side(len(field))
    if not size or not set(field) <= reading.code_of.keys():
        return False
    if reading.options.alphabet:
        return size == reading.options.size
    return size <= 36 if size > 9 else bool(re.fullmatch(f"{SMALL_CELL}+", field))


def is_full(field: str, reading: Reading) -> bool:
    blanks = {MARK, 0, LETTER_X} if len(field) <= 81 else {MARK}
    return blanks.isdisjoint(reading.code_of.get(symbol) for symbol in set(field))


def looks_like_cells(field: str, shortest: int) -> bool:
    """Whether a field is probably what is left of a puzzle."""
    cells = SMALL_CELL if len(field) < 90 else r"[0-9A-Za-z.*_?-]"
    is_ruler = len(set(field)) == 1 and field[0] in "-*_"
    enough = len(field) >= shortest and len(re.findall(cells, field)) >= 0.85 * len(field)
    return enough and not is_ruler and not re.fullmatch(r"\d{4}-\d\d-\d\d.*", field[:30])


def split_fields(text: str, reading: Reading, counts_follow: bool) -> Fields | None:
    """The parts of a line with no header to go by; None if no field is a whole grid."""
    grids = [m for m in FIELD.finditer(text) if is_grid(m[0], reading)]
    if not grids:
        return None
    area = max(len(match[0]) for match in grids)
    grids = [match for match in grids if len(match[0]) == area]
    unfinished = [match for match in grids if not is_full(match[0], reading)]
    if len(unfinished) > 1 and area <= 81:
        raise Bad("two unfinished grids on one line: give the columns a header, such as puzzle")
    puzzle = (unfinished or grids)[0]
    others = [m[0] for m in FIELD.finditer(text) if m.span() not in [g.span() for g in grids]]
    wrecks = [field for field in others if looks_like_cells(field, max(12, area // 2))]
    if any(len(field) > area for field in wrecks) or (
        len(grids) == 1 and not unfinished and (wrecks or SCIENTIFIC.search(text))
    ):
        return None  # the grid is only an id or a solution, beside a damaged puzzle
    mangled = SCIENTIFIC.findall(text[puzzle.end() :])
    solution = next(chain((m[0] for m in grids if m is not puzzle), wrecks, mangled), None)
    tagged = re.match(r":([0-9]{1,18})(?![^:\s])", text[puzzle.end() :])
    trailing = re.match(r"[\s,;]+([0-9]{1,18})(?![^\s,;])", text[grids[-1].end() :])
    count = tagged or (trailing if counts_follow else None)
    name = text[: grids[0].start()].strip(" \t,;:|\"'=([#")
    return Fields(puzzle[0], solution, name or None, count[1] if count else None)


def spread_cells(text: str) -> list[str] | None:
    """The cells of a puzzle that is on one line, but with separators between its cells or rows."""
    text = re.sub(r"[\[\]()\"']", "", text).strip(" ")
    for separator in ",;\t":
        words = [word.strip() for word in text.split(separator)]
        for cells in (words, words[:-1] if not words[-1] else []):
            if side(len(cells)) and all(len(word) <= 4 for word in cells):
                return cells
    words = re.split(r"[\s,;|/]+", text.strip(" \t,;|/"))
    if side(len(words)) and all(len(word) <= 3 for word in words):
        return words
    joined = "".join(words)
    grouped = len({len(word) for word in words}) == 1 and len(words) > 1
    return list(joined) if grouped and len(joined) in (16, 36, 81, 256, 625) else None


def to_found(fields: Fields, line: int, reading: Reading) -> Found:
    found = _cells(fields.puzzle, line, reading)
    solution = None
    if fields.solution:
        try:
            solution = _cells(fields.solution, line, reading).codes
        except Bad:
            solution = b""
        if len(solution) != len(found.codes):
            said = f"the solution {fields.solution[:20]!r} is not a grid, so it is not checked"
            reading.warn(line, said, kind="unreadable solution")
            solution = None
    count = re.fullmatch(r"([0-9]{1,18})(\.0+)?", fields.count or "")
    counts = [int(count[1])] if count else None
    return replace(found, solutions=solution, ids=[fields.id] if fields.id else None, counts=counts)


def _cells(text: str, line: int, reading: Reading) -> Found:
    if is_grid(text, reading):
        return Found(isqrt(len(text)), reading.characters(text), [line])
    if words := spread_cells(text):
        separator = next((each for each in ",;\t " if each in text.strip()), "")
        long = max(map(len, words)) > 1 or text.count(separator) >= len(words) - 1
        grouped = re.sub(r"[^\s,;|/]", "{}", re.sub(r"[\[\]()\"']", "", text).strip())
        layout = Layout(separator.join(["{}"] * len(words)) if long else grouped)
        return reading.grid(words, line, layout=layout)
    raise Bad(diagnose(text, reading, None))


def diagnose(text: str, reading: Reading, size: int | None) -> str:
    """Why this is not a puzzle. `size` is that of the puzzles around it."""
    if mangled := SCIENTIFIC.search(text):
        return (
            f"{mangled[0]} was a puzzle until a spreadsheet took it for a number, and its digits "
            "are lost. Export it again with the column formatted as text"
        )
    fields = FIELD.findall(text)
    if not fields:
        return "the puzzle is missing"
    suspects = [field for field in fields if not is_grid(field, reading)] or fields
    field = max(suspects, key=lambda each: (len(re.findall(SMALL_CELL, each)), len(each)))
    if len(fields) > len(field) and len(fields) > 12:
        return f"{len(fields)} cells make neither a puzzle nor, past size {MAX_SIZE}, a row of one"
    size = size or max(4, round(len(field) ** 0.5))
    small = size <= 9 and not reading.options.alphabet
    for at, symbol in enumerate(field, 1):
        if symbol not in reading.code_of or (small and not re.match(SMALL_CELL, symbol)):
            return f"stray symbol {symbol!r} in cell {at}"
    hint = " (were leading zeros lost?)" if field.isdigit() and len(field) < size * size else ""
    return f"{len(field)} cells, where a {size}x{size} puzzle has {size * size}{hint}"
