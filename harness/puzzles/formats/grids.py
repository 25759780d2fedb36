"""Grids drawn in text: bare or spaced, with borders or without, under titles or counts."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from harness.puzzles.formats.found import (
    BLANKS,
    Found,
    Layout,
    Line,
    Reading,
    is_comment,
)
from harness.puzzles.formats.rows import BARS, Row, by_position, is_border, is_title, split_row
from harness.puzzles.rules_json import shared_rules


@dataclass
class Section:
    """The rows between two titles, in paragraphs."""

    title: str | None = None
    paragraphs: list[list[Row]] = field(default_factory=lambda: [[]])


def read_grids(lines: Sequence[Line], reading: Reading) -> Iterator[Found]:
    uncommented = {n: re.sub(r"(?<=\S)\s+(#|//).*", "", t) for n, t in lines if not is_comment(t)}
    sections, borders = _sections(uncommented, reading)
    held = None
    for section in sections:
        kind = (section.title or "").strip("[]: ").lower()
        for number, rows in enumerate(_grids(section.paragraphs, reading)):
            with reading.puzzle_at(rows[0].line):
                found = _found(rows, borders, None if number else section.title, reading)
                if held and number == 0 and kind == "state":
                    reading.warn(rows[0].line, "a player's saved state is not read as a puzzle")
                elif held and number == 0 and kind == "solution" and found.size == held.size:
                    held = replace(held, solutions=found.codes)
                else:
                    yield from [held] if held else []
                    held = found
    yield from [held] if held else []


def _sections(texts: dict[int, str], reading: Reading) -> tuple[list[Section], dict[int, str]]:
    rows = {line: split_row(line, text) for line, text in texts.items()}
    with_digits = [r for r in rows.values() if len(r.spans) >= 4 and re.search(r"\d|\.", r.text)]
    widths = Counter(len(row.spans) for row in with_digits or rows.values() if row.spans)
    width = reading.options.size or max(widths, key=widths.__getitem__, default=0)
    plain = "".join(row.text for row in with_digits if not is_title(row, width))
    blanks = set(BLANKS) & set(plain)
    lengths = Counter(len(row.text) for row in rows.values() if row.spans)
    padded = max(lengths, key=lengths.__getitem__, default=0)
    gappy = (
        len({len(row.spans) for row in rows.values() if row.spans and len(row.text) == padded}) > 2
    )

    sections, borders, titles = [Section()], {}, list[Row]()
    for line, row in rows.items():
        paragraphs, text = sections[-1].paragraphs, row.text
        is_spaced_out = gappy and len(text) == padded
        if re.fullmatch(r'[\s,;"]*|\|+', text) and not is_spaced_out:
            paragraphs.append([])
        elif is_border(text, blanks, width):
            borders[line] = text
        elif not is_spaced_out and _is_number(row, width, rows):
            if len(sections) == 1 and not any(paragraphs) and text.strip() != "1.":
                reading.header = line, int(re.findall("[0-9]+", text)[0])
            sections.append(Section())
        elif is_title(row, width) and not set(row.cells) <= _own_symbols(reading):
            sections.append(Section(text.strip()))
            titles = [*titles, row] if titles and titles[-1].line == line - 1 else [row]
            if len(titles) == len(row.spans) > 3 and len({len(t.spans) for t in titles}) == 1:
                reading.reject(titles[0].line, "a grid of letters: name them with --symbols")
        else:
            paragraphs[-1].append(row)
    if sum(section.title is None for section in sections) > 3:  # the numbers were only labels
        reading.header = None
    return sections, borders


def _own_symbols(reading: Reading) -> set[str]:
    return set(reading.code_of) if reading.options.alphabet else set()


def _is_number(row: Row, width: int, rows: dict[int, Row]) -> bool:
    """Whether a line is a count, a size such as `9 9`, or a label such as `12.`."""
    text = row.text.strip()
    if re.fullmatch(r"([0-9]{1,3})[ x]\1|[1-9][0-9]{0,2}[.):]", text):
        return len(row.spans) < width - 1 or " " in text or "x" in text
    if not re.fullmatch(r"[1-9][0-9]{0,6}|0", text):
        return False
    following = rows.get(row.line + 1)
    return len(text) < min(width - 1, 7) or (
        following is not None and " " in following.text.strip()
    )


def _grids(paragraphs: list[list[Row]], reading: Reading) -> Iterator[list[Row]]:
    """Cut paragraphs into grids. A blank line may part a grid's bands, or two grids."""
    paragraphs = [rows for rows in map(_align, paragraphs) if rows]
    start = 0
    while start < len(paragraphs):
        widths = Counter(len(row.spans) for row in paragraphs[start])
        size = max(widths, key=widths.__getitem__)
        rows, start = _whole_grids(paragraphs, start, size)
        for first in range(0, len(rows), size or len(rows)):
            yield rows[first : first + (size or len(rows))]


def _whole_grids(paragraphs: Sequence[list[Row]], start: int, size: int) -> tuple[list[Row], int]:
    """The rows of as few paragraphs as make whole grids, or else of the first alone.

    A paragraph that is about one grid long is taken to be one, whole or not: joining it to its
    neighbours would hide a lost row by shifting all that follow.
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


def _align(rows: list[Row]) -> list[Row]:
    """Where rows seem to differ in width, perhaps their blanks are spaces."""
    widths = {len(row.spans) for row in rows}
    if not rows or (len(widths) == 1 and min(widths) >= 4 and len(rows) % min(widths) == 0):
        return rows
    marked = any(cell in (".", "0", "_", "*") for row in rows for cell in row.cells)
    unbarred_and_few = not set(rows[0].text) & set(BARS) and len(widths) < 3
    return rows if marked or unbarred_and_few else by_position(rows) or rows


def _found(rows: list[Row], borders: dict[int, str], title: str | None, reading: Reading) -> Found:
    found = reading.rows(
        [(row.line, row.cells) for row in rows],
        ids=[title] if title and not title.startswith("[") else None,
        layout=Layout(_template(rows, borders), title),
    )
    if rows[0].spans[0][1] == rows[0].spans[1][0]:  # cells side by side: no room for 10
        found = replace(found, numeric=False)
    drawn = {row.box_width() for row in rows}
    wide = drawn.pop() if len(drawn) == 1 else None
    if wide and not reading.options.box and reading.options.rules != "latin":
        rules = shared_rules(found.size, (found.size // wide, wide), False)
        found = replace(found, rules=rules, states_boxes=True)
    return found


def _template(rows: list[Row], borders: dict[int, str]) -> str:
    """The grid as it was drawn, with its borders and the blank lines between its bands."""
    drawn = {row.line: _row_template(row) for row in rows}
    first, last = rows[0].line, rows[-1].line
    if last + 1 in borders and first - 1 in borders:
        first, last = first - 1, last + 1
    return "\n".join(drawn.get(line) or borders.get(line, "") for line in range(first, last + 1))


def _row_template(row: Row) -> str:
    pieces, end = [], 0
    for start, stop in row.spans:
        gap = row.text[end:start].replace("{", "{{").replace("}", "}}")
        pieces += [gap, f"{{:^{stop - start}}}" if stop - start > 2 else f"{{:>{stop - start}}}"]
        end = stop
    return "".join(pieces) + row.text[end:].rstrip().replace("{", "{{").replace("}", "}}")
