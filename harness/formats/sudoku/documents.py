"""JSON: our own JSON Lines, and grids nested in anyone's lists and objects."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from harness.formats.sudoku.columns import NAMES, plain_name
from harness.formats.sudoku.found import (
    JSON_LINE,
    Bad,
    Found,
    Layout,
    Line,
    Reading,
    is_comment,
    side,
)
from harness.formats.sudoku.oneline import SCIENTIFIC, Fields, is_grid, looks_like_cells, to_found
from harness.formats.sudoku.rows import split_row
from harness.formats.sudoku.rules_json import rules_from_json

DEEPEST = 20
RULE_KEYS = ("box", "diagonal", "regions", "cages")


def read_json_lines(lines: Iterable[Line], reading: Reading) -> Iterator[Found]:
    for line, text in lines:
        if text.strip() and not is_comment(text):
            with reading.puzzle_at(line):
                value, end = _decode(text, len(text) - len(text.lstrip()), line)
                if text[end:].strip(" \t,"):
                    raise Bad(f"not JSON: more follows the value, at column {end + 1}")
                if not (found := list(_walk(value, line, "", 0, reading))):
                    raise Bad('no puzzle on this line: "cells" is missing')
                yield from found


def read_json(text: str, reading: Reading) -> Iterator[Found]:
    """One document, or several in a row."""
    text = re.sub(r"(?m)^[ \t]*(#|//|```).*", "", text)
    position, line, counted = 0, 1, 0
    while start := re.compile(r"\S").search(text, position):
        line, counted = line + text.count("\n", counted, start.start()), start.start()
        try:
            value, position = _decode(text, start.start(), 1)
        except Bad as bad:
            raise reading.error(bad.line or line, bad.cause) from None
        with reading.puzzle_at(line):
            yield from _walk(value, line, "", 0, reading)


def is_whole(text: str) -> bool:
    """Whether a line holds a whole JSON value."""
    try:
        _decode(text.strip(), 0, 1)
    except Bad:
        return False
    return True


def _decode(text: str, start: int, first_line: int) -> tuple[Any, int]:
    try:
        return json.JSONDecoder(object_pairs_hook=_no_repeats).raw_decode(text, start)
    except json.JSONDecodeError as error:
        cause = f"not JSON: {error.msg}, at column {error.colno}"
        raise Bad(cause, first_line + error.lineno - 1) from None
    except RecursionError:
        raise Bad(f"JSON nested more than {DEEPEST} deep") from None
    except ValueError:
        raise Bad("a number with thousands of digits") from None


def _no_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(fields := dict(pairs)) < len(pairs):
        raise Bad("an object has the same key twice")
    return fields


def _walk(value: Any, line: int, path: str, depth: int, reading: Reading) -> Iterator[Found]:
    """Every puzzle in a value. What looks like a puzzle must be one."""
    if depth > DEEPEST:
        raise reading.error(line, f"JSON nested more than {DEEPEST} deep")
    try:
        if isinstance(value, dict) and (found := _record(value, line, reading)):
            yield _named(found, path, reading)
            return
        if _looks_like_grid(value, reading):
            yield _named(_grid(value, line, reading), path, reading)
            return
        if _is_wreck(value):
            raise Bad(f"{json.dumps(value)[:30]} is what is left of a puzzle")
    except Bad as bad:
        reading.reject(line, f"{path.lstrip('.')}: {bad.cause}" if path else bad.cause)
        return
    if isinstance(value, dict):
        for key, item in value.items():
            if plain_name(key) == "count" and type(item) is int and not depth:
                reading.header = line, item
            if plain_name(key) not in NAMES["solution"].split() or len(value) == 1:
                yield from _walk(item, line, f"{path}.{key}", depth + 1, reading)
    elif isinstance(value, list):
        empty, skipped = [], len(reading.skipped)
        for at, item in enumerate(value):
            inner = list(_walk(item, line, f"{path}[{at}]", depth + 1, reading))
            empty += [] if inner or len(reading.skipped) > skipped else [at]
            skipped = len(reading.skipped)
            yield from inner
        for at in empty if len(empty) < len(value) else ():
            reading.reject(line, f"{path.lstrip('.')}[{at}]: not a puzzle, unlike its neighbours")


def _named(found: Found, path: str, reading: Reading) -> Found:
    return found if found.ids or not path else replace(found, ids=[reading.source + path])


def _looks_like_grid(value: Any, reading: Reading) -> bool:
    if isinstance(value, str):
        return is_grid(value, reading) or looks_like_cells(re.sub(r"\s", "", value), 40)
    if not isinstance(value, list) or len(value) < 4:
        return False
    if all(isinstance(row, list) and all(map(_is_cell, row)) for row in value):
        flat = all(side(len(row)) for row in value) and _are_whole_puzzles(value)
        return not flat and max(map(len, value)) >= 4
    if all(map(_is_cell, value)) and len(value) >= 16:
        return True
    return all(
        isinstance(row, str) and len(row) < 36 and looks_like_cells(row.replace(" ", ""), 4)
        for row in value
    ) and not (all(len(row) == 16 for row in value) and _are_whole_puzzles(value))


def _is_wreck(value: Any) -> bool:
    if isinstance(value, str):
        return looks_like_cells(value, 20) or bool(SCIENTIFIC.fullmatch(value))
    if isinstance(value, list):
        return any(
            isinstance(row, list) and len(row) == 9 and all(map(_is_cell, row)) for row in value
        )
    return isinstance(value, int | float) and value > 1e30


def _are_whole_puzzles(items: list[Any]) -> bool:
    """Sixteen lists of sixteen are 4x4 puzzles if no value is above 4, and else one grid."""
    top = side(len(items[0])) or 0
    small = {str(n) for n in range(-1, top + 1)} | {".", "", "None"}
    return len(items) != len(items[0]) or all(str(c) in small for item in items for c in item)


def _is_cell(value: Any) -> bool:
    return (
        value is None
        or isinstance(value, int | float)
        or (isinstance(value, str) and len(value) <= 3)
    )


def _grid(value: Any, line: int, reading: Reading) -> Found:
    if isinstance(value, str):
        joined = value.strip() if "," in value or " " in value.strip() else re.sub(r"\s", "", value)
        return to_found(Fields(joined), line, reading)
    if not isinstance(value, list) or not value:
        raise Bad(f"{json.dumps(value)[:30]} is not a grid")
    if all(map(_is_cell, value)):
        found = reading.grid(list(map(_word, value)), line)
        return replace(found, layout=Layout(f"[{','.join(['{}'] * len(value))}]"))
    rows = []
    for row in value:
        if not isinstance(row, str) and not (isinstance(row, list) and all(map(_is_cell, row))):
            raise Bad(f"{json.dumps(row)[:30]} is not a row of cells")
        rows.append(
            (line, split_row(0, row).cells if isinstance(row, str) else list(map(_word, row)))
        )
    found = reading.rows(rows)
    cell = "{}" if found.numeric and not isinstance(value[0][0], str) else '"{}"'
    drawn = f"[{','.join([cell] * found.size)}]"
    return replace(found, layout=Layout(f"[{','.join([drawn] * found.size)}]"))


def _word(cell: Any) -> str:
    return "" if cell is None else str(cell).strip()


def _record(record: dict[str, Any], line: int, reading: Reading) -> Found | None:
    """The puzzle of an object that has one under a known key, with its rules and claims."""
    fields = {plain_name(key): value for key, value in record.items()}
    keys = [
        key
        for key in NAMES["puzzle"].split()
        if key in fields and (key == "cells" or _looks_like_grid(fields[key], reading))
    ]
    if not keys:
        return None
    found = _grid(fields[keys[0]], line, reading)
    for key in fields.keys() - RULE_KEYS:
        if close := get_close_matches(key, RULE_KEYS, n=1, cutoff=0.8):
            reading.warn(line, f'the key "{key}" is ignored. Did you mean "{close[0]}"?')
    for key in fields.keys() - {*RULE_KEYS, keys[0], *NAMES["solution"].split()}:
        held = fields[key] if isinstance(fields[key], list) else [fields[key]]
        if any(
            isinstance(item, str) and len(item) == 81 and is_grid(item, reading) for item in held
        ):
            reading.warn(line, f'the grid under "{key}" is not read: "{keys[0]}" is the puzzle')
    if str(fields.get("rules", "classic")).lower() not in ("classic", reading.options.rules):
        reading.warn(line, 'the key "rules" is ignored: use "diagonal", "box", or --rules')
    for key in ("n", "size"):
        if type(stated := fields.get(key)) is int and found.size not in (stated, stated**2):
            reading.warn(line, f'"{key}" is {stated}, but the grid\'s size is {found.size}')
    if "cells" in keys:
        found = replace(found, layout=JSON_LINE, first_value=1)
    if fields.keys() & RULE_KEYS:
        try:
            rules = rules_from_json(fields, found.size)
        except ValueError as error:
            raise Bad(str(error)) from None
        found = replace(found, rules=rules, states_boxes="box" in fields or bool(rules.regions))
    name = next((fields[key] for key in NAMES["id"].split() if fields.get(key) is not None), None)
    count = fields.get("count")
    if count is not None and (
        type(count) not in (int, float) or not 0 <= count < 2**62 or count % 1
    ):
        raise Bad('"count" must be a whole number, 0 or more')
    return replace(
        found,
        ids=None if name is None else [str(name)],
        counts=None if count is None else [int(count)],
        solutions=_solution(fields, found, reading),
    )


def _solution(fields: dict[str, Any], found: Found, reading: Reading) -> bytes | None:
    value = next((fields[key] for key in NAMES["solution"].split() if fields.get(key)), None)
    if not isinstance(value, list | str):
        return None
    with suppress(Bad):
        if len(codes := _grid(value, found.lines[0], reading).codes) == len(found.codes):
            return codes
    said = "the solution is not a grid of the puzzle's size, so it is not checked"
    reading.warn(found.lines[0], said)
    return None
