"""Telling a file's format from its content, and handing it to that format's reader."""

import re
from collections.abc import Iterator
from itertools import chain
from math import isqrt

from harness.formats import text as decoding
from harness.formats.sudoku import documents, instances
from harness.formats.sudoku.found import Bad, Found, Line, Reading, is_comment
from harness.formats.sudoku.grids import read_grids
from harness.formats.sudoku.lines import read_lines
from harness.formats.sudoku.oneline import (
    FIELD,
    NUMBERED,
    SCIENTIFIC,
    is_grid,
    looks_like_cells,
    spread_cells,
    without_comment,
)
from harness.formats.sudoku.sheets import delimiter_of, read_sheet
from harness.formats.sudoku.whole_lines import gather_lines

SAMPLE = 400


def read_text(text: Iterator[str], reading: Reading) -> Iterator[Found]:
    source, head = reading.source, next(text, "")
    ahead = next(text, "")
    start, text = head + ahead[: 1 << 16], chain([head, ahead], text)
    sample = [t for t in start.split("\n", 10 * SAMPLE)[: 10 * SAMPLE] if t.strip()]
    sample = [t for t in sample if not is_comment(t) or NUMBERED.match(t)][:SAMPLE]
    opening = sample[0].lstrip() if sample else ""

    def document() -> str:
        return decoding.whole(text, "", source)

    def lines() -> list[Line]:
        return gather_lines(text, reading)

    if re.match(r"<[?!a-zA-Z]", opening) and re.search(
        r"(?i)<\?xml|<[\w:]*(opensudoku|game)", start
    ):
        from harness.formats.sudoku.opensudoku import read_xml

        return read_xml(document(), reading)
    if _is_json(sample):
        records = [text for text in sample[1:3] if text[0] == opening[0] == "{" and opening[9:]]
        if len(sample) > 1 and any(map(documents.is_whole, [opening, *records])):
            return documents.read_json_lines(_numbered(decoding.chunks(text, source)), reading)
        return documents.read_json(document(), reading)
    if len(head.partition("\n")[0]) >= decoding.LONGEST_LINE // 2 and "\n" not in start:
        raise reading.error(1, f"a line longer than {decoding.LONGEST_LINE:,} characters")
    if instances.ARRAY.search("\n".join(sample)):
        return instances.read_dzn(document(), reading)
    if instances.is_pls(sample):
        return instances.read_pls(lines(), reading)
    if instances.is_lloyd_amos(sample):
        return instances.read_lloyd_amos(lines(), reading)
    if _a_puzzle_a_line(sample, reading):
        return read_lines(decoding.chunks(text, source), reading)
    if delimiter := delimiter_of(sample):
        return read_sheet(lines(), delimiter, reading)
    return read_grids(lines(), reading)


def _numbered(chunks: Iterator[decoding.Chunk]) -> Iterator[Line]:
    return (line for first, lines in chunks for line in enumerate(lines, first))


def _is_json(sample: list[str]) -> bool:
    """Not `[Puzzle]`, and not rows that are each in brackets of their own."""
    opening = "".join(sample[:3]).lstrip()
    if re.match(r"\[+\s*[0-9]+ +[0-9]|\[[0-9]+\](?!,)", opening):  # NumPy's print, or a label
        return False
    if re.match(r"\[\s*-?[0-9]", opening) and len(sample) > 1 and "]" in sample[0]:
        return documents.is_whole(sample[0]) and _a_flat_puzzle(sample)
    return bool(re.match(r'\{\s*["}]|\[\s*(["\[{\]0-9-]|null)', opening))


def _a_flat_puzzle(sample: list[str]) -> bool:
    cells = spread_cells(sample[0].strip())
    return bool(cells and len(sample) % len(cells))


def _a_puzzle_a_line(sample: list[str], reading: Reading) -> bool:
    """A line of 16 cells is a 4x4 puzzle or a row of a 16x16 one, and so on. The values decide."""
    found: list[bytes] = []
    for text in sample:
        if not (text := without_comment(text)).strip("-+=*_| "):
            continue  # a border
        fields = FIELD.findall(text)
        if SCIENTIFIC.search(text) or any(looks_like_cells(field, 37) for field in fields):
            return True
        words = spread_cells(text) or spread_cells(re.sub(r"^[^,;\t ]*.", "", text, count=1))
        if words and len(words) > 100:
            return True
        grids = [list(field) for field in fields if is_grid(field, reading)]
        if grids and len(grids[0]) > 36:
            return True
        if (cells := grids[0] if grids else words) and not text.lstrip().startswith("|"):
            try:
                found.append(reading.cells(cells))
            except Bad:
                continue
    if not found or 3 * len(found) < len(sample) - 8:
        return False
    width = len(found[0])
    size = isqrt(width)
    if stated := reading.options.size:
        return stated == size
    values = [[code for code in codes if 0 < code <= 100 and code != 33] for codes in found]
    high = sum(max(row, default=0) > size for row in values)
    repeats = sum(len(set(row)) < len(row) for row in values)
    if not high and not repeats and len(found) % width == 0:
        both = f"{size}x{size} puzzles on a line each, or a {width}x{width} grid"
        raise reading.error(None, f"these could be {both}: settle it with --box or --symbols 1-N")
    return not high or (2 * high < len(found) < 2 * repeats + 1)
