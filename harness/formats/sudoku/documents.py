"""Reading JSON: our own JSON Lines, and puzzles at any depth in other lists and objects."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice, takewhile
from typing import Any

from harness.formats.json_values import LARGEST_VALUE, Document, Large, RepeatedKey
from harness.formats.sudoku.columns import plain_name
from harness.formats.sudoku.context import ReadContext
from harness.formats.sudoku.json_grids import is_cell, is_damaged, looks_like_grid, read_grid
from harness.formats.sudoku.json_records import PUZZLE_KEYS, RECORD_KEYS, SOLUTION_KEYS, read_record
from harness.formats.sudoku.raw import (
    BadPuzzle,
    Line,
    RawPuzzles,
    is_comment,
)
from harness.formats.text import without_comments
from solvers.sudoku.puzzle import MAX_SIZE

DEEPEST = 20
LONG_STRING_OR_INNER_LIST = re.compile(r'"[^"]{16}|[:,\[]\s*\[')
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
            if isinstance(value, Large) and name in PUZZLE_KEYS and looks_like_grid(item, context):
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
        if sum(1 for _ in takewhile(is_cell, first_items)) > MAX_SIZE**2:
            raise context.error(line, f"a list has more cells than a grid of size {MAX_SIZE}")
        return None
    if isinstance(value, dict):
        return read_record(value, line, context)
    if looks_like_grid(value, context):
        return read_grid(value, line, context)
    if is_damaged(value):
        raise BadPuzzle(f"{json.dumps(value)[:30]} looks like a damaged puzzle")
    return None


def _named(found: RawPuzzles, path: str, context: ReadContext) -> RawPuzzles:
    """Give a puzzle that has no id its path in the document as one."""
    return found if found.ids or not path else replace(found, ids=[context.source + path])
