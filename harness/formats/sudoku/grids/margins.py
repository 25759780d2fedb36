"""Removing what stands in the margins of a grid that is drawn in text: labels and totals.

Both functions take and return the text of each line by its number.
"""

import re
from itertools import groupby

from harness.formats.sudoku.context import ReadContext
from harness.formats.sudoku.grids.labels import PREFIX, count_up
from harness.formats.sudoku.grids.rows import BARS, BORDER, WORD, split_row

ROW_LABEL = re.compile(
    rf"(?i)[\s{BARS}]*?(?P<label>(?P<prefix>{PREFIX})?(?:[0-9]{{1,3}}|[a-z]))"
    rf"(?:[:.)](?=\s)|:|(?=[\s{BARS}]|$))(?=(?P<bar>\s*[{BARS}])?)"
)
TOTAL = re.compile(r"(?<=[\s|])= ?(?:[0-9]+, ?)?([0-9]{1,4})\s*$")
MOST_FOOTERS = 2
"""Checkers print a line of the columns' totals, and perhaps a line that counts their faults."""


def without_labels(texts: dict[int, str], context: ReadContext) -> dict[int, str]:
    """Blank out the labels of rows, and drop the lines that label columns."""
    texts = dict(texts)
    lines = [line for line, text in texts.items() if not _is_rule_or_empty(text)]
    start = 0
    while start < len(lines):
        found = _labelled_rows(texts, lines, start)
        if not found or context.options.size == len(found) + 1:
            start += 1
            continue
        if start and _labels_columns(texts[lines[start - 1]], len(found)):
            texts[lines[start - 1]] = ""
        texts |= found
        start += len(found)
    return _without_lone_headers(texts)


def _is_rule_or_empty(text: str) -> bool:
    return not text or bool(BORDER.fullmatch(text) and not re.search(r"\.[ |]*\.", text))


def _labelled_rows(texts: dict[int, str], lines: list[int], start: int) -> dict[int, str] | None:
    """If the rows of a labelled grid begin at `lines[start]`, return them without their labels."""
    labels = list[re.Match[str]]()
    for line in lines[start : start + 101]:
        label = ROW_LABEL.match(texts[line])
        if not label or not _comes_next(label["label"], [each["label"] for each in labels]):
            break
        labels.append(label)
    size, stop = len(labels), start + len(labels)
    if not count_up([label["label"] for label in labels]):
        return None
    rows = {line: _after(label) for line, label in zip(lines[start:], labels, strict=False)}
    widths = [len(split_row(0, text).spans) for text in rows.values()]
    spaces_for_blanks = len(set(widths)) > 2 and all(label["bar"] for label in labels)
    if 2 * widths.count(size) <= size and not spaces_for_blanks:
        return None
    # Another row as wide as these shows that the labels are the first column of a larger grid.
    for other in (*lines[max(0, start - 1) : start], *lines[stop : stop + 1]):
        text, touches = texts[other], other + 1 in rows or other - 1 in rows
        is_wider = touches and len(WORD.findall(text)) == size + 1 and not labels[0]["prefix"]
        begins_again = (label := ROW_LABEL.match(text)) and label["label"] == labels[0]["label"]
        if is_wider and not _labels_columns(text, size) and not begins_again:
            return None
    return rows


def _comes_next(label: str, before: list[str]) -> bool:
    if not before:
        return bool(re.fullmatch(rf"(?i)({PREFIX})?(0?[01]|a)", label))
    return count_up([*before, label], fewest=2)


def _after(label: re.Match[str]) -> str:
    """Return the row with spaces in place of its label, and without a copy of it at the end."""
    rest = label.string[label.end() :]
    rest = re.sub(rf"(?<=[{BARS}])\s*{re.escape(label['label'])}\s*$", "", rest)
    return " " * label.end() + rest


def _labels_columns(text: str, size: int) -> bool:
    """Whether a line holds this many labels, perhaps after a word in the corner."""
    words = WORD.findall(re.sub(r"(?i)(col(?:umn)?) ", r"\1", text))
    for labels in (words, words[1:], list("".join(words))):
        if len(labels) == size and count_up(labels):
            return True
    return False


def _without_lone_headers(texts: dict[int, str]) -> dict[int, str]:
    """Drop the labels of columns from each paragraph that has one row too many for its grid."""
    for filled, paragraph in groupby(list(texts), lambda line: bool(texts[line].strip())):
        lines = [line for line in paragraph if filled and not _is_rule_or_empty(texts[line])]
        for at, line in enumerate(lines[:3]):  # titles may stand above it
            size = len(lines) - at - 1
            if size <= 100 and _labels_columns(texts[line], size):
                texts[line] = ""
    return texts


def without_totals(texts: dict[int, str], context: ReadContext) -> dict[int, str]:
    """Remove `= 45` from the ends of rows, and the totals of the columns from under such rows."""
    kept, width, spare = {}, 0, 0
    for line, text in texts.items():
        if not (total := TOTAL.search(text)) and not spare:
            kept[line] = text
            continue
        cells = split_row(line, text[: total.start()] if total else text).cells
        if total and len(cells) >= 4 and all(len(cell) <= 2 for cell in cells):
            if int(total[1]) not in (_sum(cells), sum(range(len(cells) + 1))):
                message = "the numbers beside the rows are not their totals, and are not read"
                context.warn(line, f"{message}. If they are clues, give the puzzle in JSON Lines")
            text, width, spare = text[: total.start()], len(cells), MOST_FOOTERS
        elif len(cells) == width and _are_totals(cells):
            text, spare = "", spare - 1
        elif not _is_rule_or_empty(text):
            spare = 0
        kept[line] = text
    return kept


def _are_totals(cells: list[str]) -> bool:
    """Whether these numbers are all the same, or too large to be values."""
    if not all(map(str.isdecimal, cells)):
        return False
    return len(set(cells)) == 1 or max(map(int, cells)) > len(cells)


def _sum(cells: list[str]) -> int:
    return sum(int(cell) for cell in cells if cell.isdecimal())
