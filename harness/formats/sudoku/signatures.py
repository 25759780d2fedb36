"""The text formats that have a clear signature. Any other text is left to `detect`."""

import re
from collections.abc import Callable, Iterable, Iterator

from harness.formats import text as decoding
from harness.formats.fpuzzles import links
from harness.formats.sudoku.context import ReadContext
from harness.formats.sudoku.documents import reader as documents
from harness.formats.sudoku.lines import pencilmarks
from harness.formats.sudoku.lines.fields import holds_cells
from harness.formats.sudoku.raw import Line, RawPuzzles, is_comment

Reader = Callable[[Iterator[str], ReadContext], Iterator[RawPuzzles]]
LINES_SAMPLED = 50
LISTED_ROWS = re.compile(r" *\[[0-9, ]+\] *(,\n *|\n *, *)\[[0-9, ]+\][ ,]*\n")
"""The rows of a JSON grid, with the commas between them but no brackets around them."""


def reader_by_signature(head: str) -> Reader | None:
    """Return the reader for a text that starts like this, if it has a signature."""
    lines = head[: 1 << 16].split("\n")
    sample = [line for line in lines if line.strip() and not is_comment(line)][:LINES_SAMPLED]
    opening = "\n".join(sample[:3])
    if LISTED_ROWS.match(opening):
        return _by_lines(documents.read_json_lines)
    if re.match(r"\s*\[\s*NaN\s*,", opening):
        return _by_lines(documents.read_json_lines) if "]" in sample[0] else _read_json
    if not sample or re.match(r'\s*([{<]|\[\s*["\[{])', opening):
        return None  # JSON and XML may hold links and pencilmarks among their values
    has_links = any(map(links.holds_puzzle, sample)) or all(map(links.TO_A_SITE.search, sample))
    if has_links and not any(map(holds_cells, sample)):  # beside a grid, a link is only its source
        return _by_lines(documents.read_links)
    if any(map(pencilmarks.find_pencilmarks, sample)):
        return _by_lines(pencilmarks.read_pencilmark_lines)
    return None


def _by_lines(read: Callable[[Iterable[Line], ReadContext], Iterator[RawPuzzles]]) -> Reader:
    def reader(text: Iterator[str], context: ReadContext) -> Iterator[RawPuzzles]:
        return read(decoding.numbered_lines(text, context.source), context)

    return reader


def _read_json(text: Iterator[str], context: ReadContext) -> Iterator[RawPuzzles]:
    return documents.read_json(decoding.join_whole(text, "", context.source), context)
