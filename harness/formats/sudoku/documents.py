"""Reading JSON: our own JSON Lines, and puzzles at any depth in other lists and objects."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from difflib import get_close_matches
from itertools import islice, takewhile
from typing import Any

from harness.formats.json_values import LARGEST_VALUE, Document, Large, RepeatedKey
from harness.formats.sudoku.columns import NAMES, plain_name
from harness.formats.sudoku.context import ReadContext
from harness.formats.sudoku.oneline import (
    SCIENTIFIC,
    Fields,
    is_grid,
    looks_like_cells,
    parse_fields,
)
from harness.formats.sudoku.raw import (
    JSON_LINE,
    BadPuzzle,
    Layout,
    Line,
    RawPuzzles,
    grid_size,
    is_comment,
)
from harness.formats.sudoku.rows import split_row
from harness.formats.sudoku.rules_json import rules_from_json
from harness.formats.text import without_comments
from solvers.sudoku.puzzle import MAX_SIZE

DEEPEST = 20
PUZZLE_KEYS, SOLUTION_KEYS = NAMES["puzzle"].split(), NAMES["solution"].split()
LONG_STRING_OR_INNER_LIST = re.compile(r'"[^"]{16}|[:,\[]\s*\[')
RULE_KEYS = ("box", "diagonal", "regions", "cages")
RECORD_KEYS = {*PUZZLE_KEYS, *SOLUTION_KEYS, *RULE_KEYS, *NAMES["id"].split()}
RECORD_KEYS |= {"count", "rules", "n", "size"}
OTHER_DATA_LENIENCY = 20


def read_json_lines(lines: Iterable[Line], context: ReadContext) -> Iterator[RawPuzzles]:
    for line, text in lines:
        if text.strip() and not is_comment(text):
            with context.puzzle_at(line):
                value, end = _decode_line(text, line)
                if text[end:].strip(" \t,"):
                    raise BadPuzzle(f"not JSON: more follows the value, at column {end + 1}")
                if not (found := list(_Search(context, text).walk(value, line))):
                    raise BadPuzzle('no puzzle on this line: "cells" is missing')
                yield from found


def read_json(text: str, context: ReadContext) -> Iterator[RawPuzzles]:
    """Read one document, or several in a row."""
    text = without_comments(text, r"(?m)^[ \t]*(#|//|```).*")
    document, search = Document(text), _Search(context, text)
    position, line, counted = 0, 1, 0
    while start := re.compile(r"\S").search(text, position):
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        try:
            with _decoding(first_line=1):
                value, end = document.decode(start.start())
                yield from search.walk(value, line)
                position = end or value.end()
        except BadPuzzle as bad:
            raise context.error(bad.line or line, bad.cause) from None


def is_complete_value(text: str) -> bool:
    """Whether a line holds a whole JSON value."""
    try:
        _decode_line(text, 1)
    except BadPuzzle:
        return False
    return True


def _decode_line(text: str, line: int) -> tuple[Any, int]:
    with _decoding(first_line=line):
        value, end = Document(text).decode(len(text) - len(text.lstrip()))
        return value, end or value.end()


@contextmanager
def _decoding(first_line: int) -> Iterator[None]:
    """Turn the decoder's errors into `BadPuzzle`."""
    try:
        yield
    except json.JSONDecodeError as error:
        cause = f"not JSON: {error.msg}, at column {error.colno}"
        raise BadPuzzle(cause, first_line + error.lineno - 1) from None
    except RecursionError:
        raise BadPuzzle(f"JSON nested more than {DEEPEST} deep") from None
    except RepeatedKey:
        raise BadPuzzle("an object has the same key twice") from None
    except ValueError:
        raise BadPuzzle("a number with thousands of digits") from None


class _Search:
    """The search for puzzles among the values of one JSON text."""

    def __init__(self, context: ReadContext, text: str) -> None:
        self._context = context
        self._spare_scalars = len(text) // 16 if LONG_STRING_OR_INNER_LIST.search(text) else 0
        """How many strings and numbers are not counted as misses.

        A table that is stored by columns may have millions of them before its column of puzzles.
        """

    def walk(self, value: Any, line: int, path: str = "", depth: int = 0) -> Iterator[RawPuzzles]:
        """Yield every puzzle in a value. Reject what looks like a puzzle but cannot be read."""
        context = self._context
        if depth > DEEPEST:
            raise context.error(line, f"JSON nested more than {DEEPEST} deep")
        try:
            if found := _puzzle(value, line, context):
                context.note_hit()
                yield _named(found, path, context)
                return
        except BadPuzzle as bad:
            context.reject(line, f"{path.lstrip('.')}: {bad.cause}" if path else bad.cause)
            return
        if isinstance(value, dict) or (isinstance(value, Large) and value.is_object):
            self._note_miss(line, path)
            yield from self._walk_object(value, line, path, depth)
        elif isinstance(value, list | Large):
            self._note_miss(line, path)
            items = value.values() if isinstance(value, Large) else value
            yield from self._walk_list(items, line, path, depth)
        elif self._spare_scalars:
            self._spare_scalars -= 1
        else:
            self._note_miss(line, path)

    def _note_miss(self, line: int, path: str) -> None:
        """Under a key, a file may well hold much else beside its puzzles, such as timings."""
        self._context.note_miss(line, "JSON values", OTHER_DATA_LENIENCY if "." in path else 1)

    def _walk_object(self, value: Any, line: int, path: str, depth: int) -> Iterator[RawPuzzles]:
        context, has_puzzles = self._context, False
        for key, item in value.items():
            name = plain_name(key)
            if name == "count" and type(item) is int and not depth:
                context.stated_number = line, item
            if isinstance(value, Large) and name in PUZZLE_KEYS and _looks_like_grid(item, context):
                # The object is one puzzle's record, and its rules may be anywhere in it.
                record = {k: v for k, v in value.items() if plain_name(k) in RECORD_KEYS}
                if has_puzzles or any(isinstance(each, Large) for each in record.values()):
                    limit = f"{LARGEST_VALUE >> 20} MB"
                    raise context.error(line, f'the object of the puzzle "{name}" is over {limit}')
                yield from self.walk(record, line, path, depth)
                return
            if name not in SOLUTION_KEYS or len(value) == 1:
                for found in self.walk(item, line, f"{path}.{key}", depth + 1):
                    has_puzzles = True
                    yield found

    def _walk_list(
        self, items: Iterable[Any], line: int, path: str, depth: int
    ) -> Iterator[RawPuzzles]:
        """If any item holds a puzzle, reject the items that do not."""
        context, has_puzzles, rejected_to = self._context, False, 0
        for at, item in enumerate(items):
            skipped, holds_puzzle = context.skipped, False
            for found in self.walk(item, line, f"{path}[{at}]", depth + 1):
                holds_puzzle = True
                yield found
            holds_puzzle |= context.skipped > skipped
            if has_puzzles := has_puzzles or holds_puzzle:
                for other in range(rejected_to, at if holds_puzzle else at + 1):
                    place = f"{path.lstrip('.')}[{other}]"
                    context.reject(line, f"{place}: not a puzzle, unlike its neighbours")
                rejected_to = at + 1


def _puzzle(value: Any, line: int, context: ReadContext) -> RawPuzzles | None:
    """Return the puzzle that this value itself is, if it is one."""
    if isinstance(value, Large):
        first_items = () if value.is_object else islice(value.values(), MAX_SIZE**2 + 1)
        if sum(1 for _ in takewhile(_is_cell, first_items)) > MAX_SIZE**2:
            raise context.error(line, f"a list has more cells than a grid of size {MAX_SIZE}")
        return None
    if isinstance(value, dict):
        return _record(value, line, context)
    if _looks_like_grid(value, context):
        return _grid(value, line, context)
    if _is_damaged(value):
        raise BadPuzzle(f"{json.dumps(value)[:30]} looks like a damaged puzzle")
    return None


def _named(found: RawPuzzles, path: str, context: ReadContext) -> RawPuzzles:
    """Give a puzzle that has no id its path in the document as one."""
    return found if found.ids or not path else replace(found, ids=[context.source + path])


def _looks_like_grid(value: Any, context: ReadContext) -> bool:
    if isinstance(value, str):
        return is_grid(value, context) or looks_like_cells(re.sub(r"\s", "", value), 40)
    if not isinstance(value, list) or len(value) < 4:
        return False
    if all(isinstance(row, list) and all(map(_is_cell, row)) for row in value):
        flat = all(grid_size(len(row)) for row in value) and _are_whole_puzzles(value)
        return not flat and max(map(len, value)) >= 4
    if all(map(_is_cell, value)) and len(value) >= 16:
        return True
    return all(
        isinstance(row, str) and len(row) < 36 and looks_like_cells(row.replace(" ", ""), 4)
        for row in value
    ) and not (all(len(row) == 16 for row in value) and _are_whole_puzzles(value))


def _is_damaged(value: Any) -> bool:
    if isinstance(value, str):
        return looks_like_cells(value, 20) or bool(SCIENTIFIC.fullmatch(value))
    if isinstance(value, list):
        return any(
            isinstance(row, list) and len(row) == 9 and all(map(_is_cell, row)) for row in value
        )
    return isinstance(value, int | float) and value > 1e30


def _are_whole_puzzles(items: list[Any]) -> bool:
    """Whether each item is a puzzle, and not a row of one grid.

    Sixteen lists of sixteen cells are 4x4 puzzles if no value is above 4.
    """
    top = grid_size(len(items[0])) or 0
    small = {str(n) for n in range(-1, top + 1)} | {".", "", "None"}
    return len(items) != len(items[0]) or all(str(c) in small for item in items for c in item)


def _is_cell(value: Any) -> bool:
    return (
        value is None
        or isinstance(value, int | float)
        or (isinstance(value, str) and len(value) <= 3)
    )


def _grid(value: Any, line: int, context: ReadContext) -> RawPuzzles:
    if isinstance(value, str):
        joined = value.strip() if "," in value or " " in value.strip() else re.sub(r"\s", "", value)
        return parse_fields(Fields(joined), line, context)
    if not isinstance(value, list) or not value:
        raise BadPuzzle(f"{json.dumps(value)[:30]} is not a grid")
    if all(map(_is_cell, value)):
        found = context.grid(list(map(_word, value)), line)
        return replace(found, layout=Layout(f"[{','.join(['{}'] * len(value))}]"))
    rows = []
    for row in value:
        if not isinstance(row, str) and not (isinstance(row, list) and all(map(_is_cell, row))):
            raise BadPuzzle(f"{json.dumps(row)[:30]} is not a row of cells")
        rows.append(
            (line, split_row(0, row).cells if isinstance(row, str) else list(map(_word, row)))
        )
    found = context.rows(rows)
    cell = "{}" if found.numeric and not isinstance(value[0][0], str) else '"{}"'
    drawn = f"[{','.join([cell] * found.size)}]"
    return replace(found, layout=Layout(f"[{','.join([drawn] * found.size)}]"))


def _word(cell: Any) -> str:
    return "" if cell is None else str(cell).strip()


def _record(record: dict[str, Any], line: int, context: ReadContext) -> RawPuzzles | None:
    """Return the puzzle that an object holds under a known key, with its rules and claims."""
    fields = {plain_name(key): value for key, value in record.items()}
    keys = [
        key
        for key in PUZZLE_KEYS
        if key in fields and (key == "cells" or _looks_like_grid(fields[key], context))
    ]
    if not keys:
        return None
    found = _grid(fields[keys[0]], line, context)
    for key in fields.keys() - RULE_KEYS:
        if close := get_close_matches(key, RULE_KEYS, n=1, cutoff=0.8):
            context.warn(line, f'the key "{key}" is ignored. Did you mean "{close[0]}"?')
    for key in fields.keys() - {*RULE_KEYS, keys[0], *SOLUTION_KEYS}:
        held = fields[key] if isinstance(fields[key], list) else [fields[key]]
        if any(
            isinstance(item, str) and len(item) == 81 and is_grid(item, context) for item in held
        ):
            context.warn(line, f'the grid under "{key}" is not read: "{keys[0]}" is the puzzle')
    if str(fields.get("rules", "classic")).lower() not in ("classic", context.options.rules):
        context.warn(line, 'the key "rules" is ignored: use "diagonal", "box", or --rules')
    for key in ("n", "size"):
        if type(stated := fields.get(key)) is int and found.size not in (stated, stated**2):
            context.warn(line, f'"{key}" is {stated}, but the grid\'s size is {found.size}')
    if "cells" in keys:
        found = replace(found, layout=JSON_LINE, first_value=1)
    if fields.keys() & RULE_KEYS:
        try:
            rules = rules_from_json(fields, found.size)
        except ValueError as error:
            raise BadPuzzle(str(error)) from None
        found = replace(found, rules=rules, states_boxes="box" in fields or bool(rules.regions))
    name = next((fields[key] for key in NAMES["id"].split() if fields.get(key) is not None), None)
    count = fields.get("count")
    if count is not None and (
        type(count) not in (int, float) or not 0 <= count < 2**62 or count % 1
    ):
        raise BadPuzzle('"count" must be a whole number, 0 or more')
    return replace(
        found,
        ids=None if name is None else [str(name)],
        counts=None if count is None else [int(count)],
        solutions=_solution(fields, found, context),
    )


def _solution(fields: dict[str, Any], found: RawPuzzles, context: ReadContext) -> bytes | None:
    value = next((fields[key] for key in SOLUTION_KEYS if fields.get(key)), None)
    if not isinstance(value, list | str):
        return None
    with suppress(BadPuzzle):
        if len(codes := _grid(value, found.lines[0], context).codes) == len(found.codes):
            return codes
    message = "the solution is not a grid of the puzzle's size, so it is not checked"
    context.warn(found.lines[0], message)
    return None
