"""Rules as they are written in our JSON Lines format, and in a stored run."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from harness.formats.sudoku.documents.cells import is_whole
from harness.formats.sudoku.extras_json import rule_from_json, rule_to_json
from solvers import Cage, Puzzle, Rule, Rules
from solvers.sudoku.puzzle import Box


def rules_to_json(rules: Rules) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    if rules.regions:
        fields["regions"] = list(rules.regions)
    else:
        fields["box"] = rules.box and list(rules.box)
    if rules.diagonal:
        fields["diagonal"] = True
    if rules.cages:
        fields["cages"] = [{"sum": cage.sum, "cells": list(cage.cells)} for cage in rules.cages]
    if rules.extras:
        fields["rules"] = [rule_to_json(rule) for rule in rules.extras]
    return fields


def puzzle_to_json(puzzle: Puzzle) -> dict[str, Any]:
    return {"cells": list(puzzle.cells)} | rules_to_json(puzzle.rules)


def rules_from_json(fields: Mapping[str, Any], size: int, keep_unknown: bool = False) -> Rules:
    """Make rules from JSON keys, or raise ValueError. No `box` or `regions` means no boxes.

    With `keep_unknown`, a rule whose class is not loaded becomes an `UnloadedRule`.
    """
    box, regions, diagonal = fields.get("box"), fields.get("regions"), fields.get("diagonal")
    if box is not None and len(_integers(box, "box")) != 2:
        raise ValueError('"box" must be [rows, columns], or null')
    if diagonal not in (None, True, False):
        raise ValueError('"diagonal" must be true or false')
    cages = fields.get("cages") or []
    if not isinstance(cages, list) or not all(
        isinstance(cage, dict) and is_whole(cage.get("sum")) for cage in cages
    ):
        raise ValueError('"cages" must be a list like [{"sum": 9, "cells": [0, 1, 4]}]')
    extras = fields.get("rules")
    return shared_rules(
        size,
        box and (int(box[0]), int(box[1])),
        bool(diagonal),
        None if regions is None else _integers(regions, "regions"),
        tuple(Cage(int(cage["sum"]), _integers(cage.get("cells"), "cells")) for cage in cages),
        tuple(rule_from_json(e, keep_unknown) for e in extras) if isinstance(extras, list) else (),
    )


@lru_cache(maxsize=64)
def shared_rules(
    size: int,
    box: Box | None,
    diagonal: bool,
    regions: tuple[int, ...] | None = None,
    cages: tuple[Cage, ...] = (),
    extras: tuple[Rule, ...] = (),
) -> Rules:
    """Return one object for equal rules, so that their tables are computed only once."""
    return Rules(size, box=box, diagonal=diagonal, regions=regions, cages=cages, extras=extras)


def _integers(value: object, name: str) -> tuple[int, ...]:
    if isinstance(value, list) and set(map(type, value)) <= {int}:
        return tuple(value)
    if not isinstance(value, list) or not all(map(is_whole, value)):
        raise ValueError(f'"{name}" must be a list of whole numbers')
    return tuple(map(int, value))
