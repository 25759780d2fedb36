"""The details of a failure in words: a puzzle's extras, or an instance's offending values."""

import json

from harness.analysis.failures import AnyFailure
from harness.report.words import counted
from solvers import Instance, Rule, Rules
from solvers.sudoku.notation import cell_name

MOST_RULES = 12
MOST_ITEMS = 25
LONGEST_ITEM = 60


def rule_list(failure: AnyFailure) -> list[str]:
    """A line for each extra, up to a limit. The one that the failure's reason names comes first."""
    if isinstance(failure.puzzle, Instance):
        return []
    rules = failure.puzzle.rules
    names = sorted(rules.named_extras, key=lambda name: f" {name} " not in f" {failure.reason} ")
    lines = [_in_words(name, rules.named_extras[name], rules) for name in names[:MOST_RULES]]
    more = len(names) - len(lines)
    return lines + [f"and {counted(more, 'more rule')}"] * bool(more)


def offending_values(failure: AnyFailure) -> str:
    """The variables that show an instance's fault, with their values, up to a limit.

    Nothing if the reason gives those itself, as it may do by their names in the user's file.
    """
    if all(f"{name} = " in failure.reason for name in failure.variables):
        return ""
    named = [f"{_text(name)} = {value}" for name, value in failure.variables.items()]
    more = len(named) - MOST_ITEMS
    return ", ".join(named[:MOST_ITEMS]) + (f" and {more:,} more" if more > 0 else "")


def drawn_lines(failure: AnyFailure) -> list[str]:
    return (failure.drawing or "").splitlines()


def _in_words(name: str, rule: Rule, rules: Rules) -> str:
    parts = []
    for field, value in rule.arguments.items():
        items = value if isinstance(value, list | tuple) else [value]
        # A rule whose class is not loaded cannot say which fields are cells.
        are_cells = field in (rule.cell_fields or ("cells",)) and all(
            type(item) is int and 0 <= item < rules.area for item in items
        )
        words = [cell_name(i, rules.size) if are_cells else _text(i) for i in items[:MOST_ITEMS]]
        words += [f"and {len(items) - MOST_ITEMS:,} more"] * (len(items) > MOST_ITEMS)
        if value is not None:
            parts.append(" ".join(words if are_cells and field == "cells" else [field, *words]))
    return f"{name}: {'; '.join(parts)}" if parts else name


def _text(item: object) -> str:
    text = item if isinstance(item, str) else json.dumps(item)
    return text if len(text) <= LONGEST_ITEM else f"{text[:LONGEST_ITEM]}..."
