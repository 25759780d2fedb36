"""Telling the rows of a drawn grid from its borders and titles, and finding their cells."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from harness.formats.sudoku.raw import BLANKS, MISSING

BARS = "|!│┃║╎┆┊¦"
BORDER = re.compile(r"""[\s+=~|!:,;"'*._\-\u2500-\u257f\u2014]+""")
WORD = re.compile(rf"[^\s,;:{BARS}\[\]{{}}\"]+")

FLOAT = re.compile(rf"-?[0-9]{{1,3}}\.0+|{MISSING}")

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Row:
    """A line of a drawn grid, with the start and end of each cell in its text."""

    line: int
    text: str
    spans: Sequence[Span]

    @property
    def cells(self) -> list[str]:
        return [self.text[start:end].strip() for start, end in self.spans]

    def box_width(self) -> int | None:
        """Return the number of cells between its bars, if that is the same all along the row."""
        gaps = [self.text[left[1] : right[0]] for left, right in pairwise(self.spans)]
        cuts = [at for at, gap in enumerate(gaps, 1) if set(gap) & set(BARS)]
        if len(cuts) == len(gaps):  # a bar at every cell: only heavy ones mark boxes
            cuts = [at for at, gap in enumerate(gaps, 1) if set(gap) & set("┃║")]
        even = cuts and cuts == list(range(cuts[0], len(self.spans), cuts[0]))
        return cuts[0] if even and len(self.spans) % cuts[0] == 0 and cuts[0] > 1 else None


def split_row(line: int, text: str) -> Row:
    """Find the cells of a line: its words if most are short, and otherwise its characters."""
    words = [match.span() for match in WORD.finditer(text)]
    lengths = [end - start for start, end in words]
    pairs = set(lengths) == {2} and len(words) <= 5  # 12|34, in a grid of narrow boxes
    short = 2 * sum(length <= 2 for length in lengths) > len(words)
    if len(words) >= 4 and ((short and not pairs) or _holds_floats(text)):
        return Row(line, text, _shared(tuple(words)))
    characters = tuple((at, at + 1) for start, end in words for at in range(start, end))
    return Row(line, text, _shared(characters))


def _holds_floats(text: str) -> bool:
    """Whether every word is a number as NumPy and pandas write them, or a missing value."""
    if "e+0" in text:
        return True
    if "]" in text:  # NumPy prints 7.0 as `7.`, which elsewhere is a 7 and a blank
        text = re.sub(r"(?<=[0-9])\.(?=[ \]])", ".0", text)
    if not FLOAT.search(text):
        return False
    return all(FLOAT.fullmatch(word) or word.isdecimal() for word in WORD.findall(text))


@lru_cache(maxsize=64)
def _shared(spans: tuple[Span, ...]) -> tuple[Span, ...]:
    """Return one object for equal spans. Most rows of a file have the same, and they are large."""
    return spans


def is_border(text: str, blanks: set[str], width: int) -> bool:
    """Whether a line is a border. A full row of the file's `blanks`, such as dashes, is not one."""
    marks = set(re.sub(rf"[\s{BARS}]", "", text))
    if not marks or not BORDER.fullmatch(text) or marks == {"."}:
        return False
    return not (marks <= blanks and len(split_row(0, text).spans) == width)


def is_title(row: Row, width: int) -> bool:
    """Whether a line is words, and not cells. `width` is that of most rows in the file."""
    text = re.sub(MISSING, "", row.text) if len(row.spans) == width else row.text
    letters = re.findall(r"[^\W\d_xX]", text.replace("e+0", ""))
    if len(letters) <= len(row.spans) // 4 and not re.search(r"[^\W\d_xX]{3}", text):
        return len(row.spans) < 4 and bool(letters)
    even = len({len(word) for word in WORD.findall(row.text)}) == 1
    wordy = re.search(r"[A-Z][a-wyz]{2}", row.text) or not "".join(letters).isascii()
    return bool(wordy) or not even or len(row.spans) not in (width, 16, 25)


def by_fixed_width(rows: Sequence[Row]) -> list[Row] | None:
    """Find cells that are two characters each, so that a 10 touches the cell before it."""
    size, odd = divmod(len(rows[0].text.rstrip()), 2)
    if odd or size < 10 or len(rows) % size:
        return None
    form = re.compile(rf"(?: [0-9{re.escape(BLANKS)}]|[1-9][0-9]){{{size}}}")
    if not all(form.fullmatch(row.text.rstrip()) for row in rows):
        return None
    if not any(" " in row.text.strip() for row in rows):
        return None
    spans = [(at, at + 2) for at in range(0, 2 * size, 2)]
    return [Row(row.line, row.text, spans) for row in rows]


def by_position(rows: Sequence[Row]) -> list[Row] | None:
    """Find the cells of a grid whose blanks are spaces, by where its bars and digits line up."""
    bars = [[at for at, symbol in enumerate(row.text) if symbol in BARS] for row in rows]
    length = max(len(row.text) for row in rows)
    if any(each != bars[0] for each in bars):
        return None
    if not bars[0] and any(len(row.text) != length for row in rows):
        return None  # without borders or trailing spaces, a short row may have lost cells
    stretches = [(left + 1, right) for left, right in pairwise([-1, *bars[0], length])]
    if bars[0] and bars[0][0] == len(rows[0].text) - len(rows[0].text.lstrip()):
        framed = all(not row.text[: bars[0][0]].strip() for row in rows)
        if framed and all(not row.text[bars[0][-1] + 1 :].strip() for row in rows):
            stretches = stretches[1:-1]
    for size in (n for n in range(min(len(rows), 100), 3, -1) if len(rows) % n == 0):
        if stretches and size % len(stretches) == 0:
            for spans in _possible_spans(stretches, size // len(stretches)):
                cut = [Row(row.line, row.text.ljust(length), spans) for row in rows]
                if all(_keeps_words_whole(row) for row in cut):
                    return cut
    return None


def _possible_spans(stretches: list[Span], cells: int) -> list[list[Span]]:
    """List the ways to cut each stretch between two bars into this many cells of one width."""
    if cells == 1:
        return [stretches] if all(end - start <= 5 for start, end in stretches) else []
    found = []
    for step, width in ((1, 1), (2, 1), (3, 1), (3, 2), (4, 2)):
        used = step * (cells - 1) + width
        spans = []
        for number, (start, end) in enumerate(stretches):
            spare = end - start - used
            if not 0 <= spare <= (0 if step == 1 and len(stretches) == 1 else 2):
                break
            left = start + (spare // 2 if number == 0 and start == 0 else (spare + 1) // 2)
            spans += [(left + step * i, left + step * i + width) for i in range(cells)]
        else:
            found.append(spans)
    return found


def _keeps_words_whole(row: Row) -> bool:
    inside = "".join(row.cells)
    return inside == "".join(WORD.findall(row.text)) and " " not in inside
