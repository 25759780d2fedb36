"""Reading a JSON object that holds one puzzle, with its rules and claims."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from harness.formats.sudoku import json_cages
from harness.formats.sudoku.columns import NAMES, plain_name
from harness.formats.sudoku.context import ReadContext
from harness.formats.sudoku.json_cells import CellReader
from harness.formats.sudoku.json_grids import looks_like_grid, read_grid
from harness.formats.sudoku.json_keys import RULE_KEYS, check_unused, is_rule_name
from harness.formats.sudoku.oneline import is_grid
from harness.formats.sudoku.raw import JSON_LINE, BadPuzzle, RawPuzzles
from harness.formats.sudoku.rules_json import rules_from_json
from solvers import Rules

PUZZLE_KEYS, SOLUTION_KEYS = NAMES["puzzle"].split(), NAMES["solution"].split()
ID_KEYS = NAMES["id"].split()
USED_KEYS = {*SOLUTION_KEYS, *RULE_KEYS, *ID_KEYS, "count", "countfrom", "n", "size"}


def read_record(record: dict[str, Any], line: int, context: ReadContext) -> RawPuzzles | None:
    """Return the puzzle that an object holds under a known key, with its rules and claims."""
    fields = {plain_name(key): value for key, value in record.items()}
    keys = (key for key in PUZZLE_KEYS if key in fields)
    key = next((k for k in keys if k == "cells" or looks_like_grid(fields[k], context)), None)
    if key:
        found = read_grid(fields[key], line, context)
    elif size := json_cages.size_covered(fields.get("cages")):
        found = RawPuzzles(size, bytes(size * size), [line], numeric=True, first_value=1)
    else:
        return None
    if key in ("cells", None):
        found = replace(found, layout=JSON_LINE, first_value=1)
    if fields.keys() & RULE_KEYS:
        try:
            rules = _rules(fields, found.size, line, context)
        except ValueError as error:
            raise BadPuzzle(str(error)) from None
        found = replace(found, rules=rules, states_boxes="box" in fields or bool(rules.regions))
    if not fields.keys() - {key} <= USED_KEYS:
        _check_other_keys(record, key, found, context)
    for name in ("n", "size"):
        if type(stated := fields.get(name)) is int and found.size not in (stated, stated**2):
            context.warn(line, f'"{name}" is {stated}, but the grid\'s size is {found.size}')
    title = next((fields[name] for name in ID_KEYS if fields.get(name) is not None), None)
    count = fields.get("count")
    if count is not None and (
        type(count) not in (int, float) or not 0 <= count < 2**62 or count % 1
    ):
        raise BadPuzzle('"count" must be a whole number, 0 or more')
    return replace(
        found,
        ids=None if title is None else [str(title)],
        counts=None if count is None else [int(count)],
        solutions=_solution(fields, found, context),
    )


def _rules(fields: dict[str, Any], size: int, line: int, context: ReadContext) -> Rules:
    """Bring the rules to the form that we write, and make them."""
    plain = dict(fields)
    if cages := json_cages.read_cages(fields.get("cages"), line, context):
        written = [cell for _, cells in cages for cell in cells]
        reader = CellReader(size, written, fields.get("countfrom"))
        plain["cages"] = [{"sum": n, "cells": list(reader.cells(c, "cells"))} for n, c in cages]
    if fields.get("regions") is not None:
        plain["regions"] = json_cages.read_regions(fields["regions"], size, fields.get("countfrom"))
    return rules_from_json(plain, size)


def _check_other_keys(
    record: dict[str, Any], puzzle_key: str | None, found: RawPuzzles, context: ReadContext
) -> None:
    line, unused = found.lines[0], {}
    for key, value in record.items():
        if (name := plain_name(key)) in USED_KEYS or name == puzzle_key:
            continue
        held = value if isinstance(value, list) else [value]
        if not is_rule_name(key) and any(
            isinstance(item, str) and len(item) == 81 and is_grid(item, context) for item in held
        ):
            context.warn(line, f'the grid under "{name}" is not read: "{puzzle_key}" is the puzzle')
        else:
            unused[key] = value
    check_unused(unused, line, context, states_variant(found))


def states_variant(found: RawPuzzles) -> bool:
    """Whether the file gave this puzzle any rule beyond the shape of its boxes."""
    if not found.rules:
        return False
    return found.rules.kinds not in [("classic",), () if found.states_boxes else ("latin",)]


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
