"""Reading a JSON object that holds one puzzle, with its rules and claims."""

from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from typing import Any

from harness.formats.sudoku.columns import NAMES, plain_name
from harness.formats.sudoku.context import ReadContext
from harness.formats.sudoku.json_grids import looks_like_grid, read_grid
from harness.formats.sudoku.oneline import (
    is_grid,
)
from harness.formats.sudoku.raw import (
    JSON_LINE,
    BadPuzzle,
    RawPuzzles,
)
from harness.formats.sudoku.rules_json import rules_from_json

PUZZLE_KEYS, SOLUTION_KEYS = NAMES["puzzle"].split(), NAMES["solution"].split()
RULE_KEYS = ("box", "diagonal", "regions", "cages")
RECORD_KEYS = {*PUZZLE_KEYS, *SOLUTION_KEYS, *RULE_KEYS, *NAMES["id"].split()}
RECORD_KEYS |= {"count", "rules", "n", "size"}


def read_record(record: dict[str, Any], line: int, context: ReadContext) -> RawPuzzles | None:
    """Return the puzzle that an object holds under a known key, with its rules and claims."""
    fields = {plain_name(key): value for key, value in record.items()}
    keys = [
        key
        for key in PUZZLE_KEYS
        if key in fields and (key == "cells" or looks_like_grid(fields[key], context))
    ]
    if not keys:
        return None
    found = read_grid(fields[keys[0]], line, context)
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
        if len(codes := read_grid(value, found.lines[0], context).codes) == len(found.codes):
            return codes
    message = "the solution is not a grid of the puzzle's size, so it is not checked"
    context.warn(found.lines[0], message)
    return None
