"""Telling a damaged puzzle, which is an error, from a title or a remark, which is ignored."""

import re

from harness.formats.sudoku.lines.fields import FIELD, SCIENTIFIC, SMALL_CELL, looks_like_cells

SPREADSHEET_ERROR = re.compile(r"#(NAME\?|VALUE!|REF!|NUM!|N/A|DIV/0!|ERROR!|##+(?=[,;\t]))")
FOOTER = re.compile(r"(?i)\W*(total|sum|average|mean)\b")
DELIMITERS = ",;\t|"


def is_surely_damaged(text: str, size: int | None) -> bool:
    """Whether a line is a damaged puzzle by its own text. `size` is that of the file's puzzles."""
    area = (size or 9) ** 2

    def is_garbled(field: str) -> bool:
        cells = len(re.findall(SMALL_CELL, field))
        return 0.9 * area <= len(field) <= 1.1 * area and 5 * cells > area > 36 and "/" not in field

    if SCIENTIFIC.search(text) or SPREADSHEET_ERROR.search(text):
        return True
    shortest = 9 if size == 4 else 16
    return any(looks_like_cells(f, shortest) or is_garbled(f) for f in FIELD.findall(text))


def is_probably_damaged(text: str, last_good: str | None) -> bool:
    """Whether a line that holds no puzzle was probably meant to hold one.

    It was if it holds only numbers, or the start of a puzzle, or as many columns as the last good
    line.
    """
    fields = FIELD.findall(text)
    cells = [field for field in fields if looks_like_cells(field, 1)]
    words = [field for field in fields if re.search(r"[^\W\d_xX]", field)]
    if not cells or FOOTER.match(text):
        return False
    if not words or len(cells) > 15:
        return True
    if any(0 < (last_good or "").count(each) == text.count(each) for each in DELIMITERS):
        return True
    if len(words) > 2:  # a sentence, in which a number is only a number
        return False
    return any(re.fullmatch(r"[0-9]*[.*_][0-9.*_]{4,}|0[0-9]{4,}|[0-9]{9,}", f) for f in cells)
