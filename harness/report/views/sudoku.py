"""Showing a Sudoku: as grids side by side in the terminal, and as data for the page to draw."""

from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, cast

from rich.text import Text

from harness.analysis.failures import AnyFailure
from harness.formats.printable import printable
from harness.report.views.general import MOST_ITEMS, Place, View, faulty_variables
from harness.report.views.text import Json, printable_json, short_text
from harness.report.words import counted
from solvers import Grid, Puzzle, Rule, Rules
from solvers.sudoku.notation import SYMBOLS, cell_name
from solvers.sudoku.puzzle import TOO_LARGE

MOST_RULES = 12


class SudokuView(View):
    is_always_drawn = False

    def drawing(self, failure: AnyFailure) -> Text:
        """The puzzle, and beside it the solver's grid, with the offending cells in brackets."""
        rules = cast("Rules", failure.structure)
        pictures = {"puzzle": _picture(rules, failure.givens, ())}
        if failure.grid:
            pictures["its answer"] = _picture(rules, failure.grid, failure.marked)
        if rules.regions:
            pictures["regions"] = _picture(
                rules, [r - min(rules.regions) + 1 for r in rules.regions], ()
            )
        width = max(len(line) for picture in pictures.values() for line in picture) + 4
        rows = zip(*([name, *lines] for name, lines in pictures.items()), strict=True)
        lines = ["  " + "".join(part.ljust(width) for part in row).rstrip() for row in rows]
        for number, cage in enumerate(rules.cages, 1):
            cells = " ".join(cell_name(cell, rules.size) for cell in cage.cells)
            lines.append(f"  cage {number}: {cells} = {cage.sum}")
        text = Text("\n".join(lines))
        text.highlight_regex(r"\[[^\]]*\]", "bold red reverse")
        for line in _rule_list(rules, failure.reason):
            text.append(f"\n  {printable(line)}")
        return text

    def caption(self, failure: AnyFailure) -> tuple[str, str]:
        return "puzzle", failure.text

    def offending_values(self, failure: AnyFailure) -> str:
        """The drawing marks them."""
        return ""

    def for_page(self, problem: Puzzle, answers: Iterable[Grid], broken: Collection[Place]) -> Json:
        return {
            "answers": [{"values": values} for values in answers],
            "sudoku": {"size": problem.rules.size, "cells": problem.cells} | _stated(problem.rules),
        }

    def marked(self, problem: Puzzle, values: Grid) -> list[int]:
        return faulty_variables(problem, values)

    def solution_in(self, problem: Puzzle, words: str) -> Grid | None:
        with suppress(ValueError):
            values = tuple(
                map(int, words.split(","))
                if "," in words
                else (SYMBOLS.index(s) + 1 for s in words)
            )
            return values if len(values) == problem.rules.area else None
        return None


@lru_cache(maxsize=1)  # The puzzles of a block share their rules.
def _stated(rules: Rules) -> Any:
    return printable_json(rules.stated_json())


def _picture(rules: Rules, cells: Sequence[int], marked: Sequence[int]) -> list[str]:
    words = ["?" if value == TOO_LARGE else str(value or ".") for value in cells]
    size, digits = rules.size, max(len(str(rules.size)), *map(len, words))
    high, wide = rules.box or (size, size)
    shown = [
        ("[{}]" if cell in marked else " {} ").format(word.rjust(digits))
        for cell, word in enumerate(words)
    ]
    lines = []
    for row in range(size):
        parts = ["".join(shown[at : at + wide]) for at in range(row * size, (row + 1) * size, wide)]
        if row and row % high == 0:
            lines.append("+".join("-" * len(part) for part in parts))
        lines.append("|".join(parts))
    return lines


def _rule_list(rules: Rules, reason: str) -> list[str]:
    """A line for each extra, up to a limit. The one that the reason names comes first."""
    names = sorted(rules.named_extras, key=lambda name: f" {name} " not in f" {reason} ")
    lines = [_in_words(name, rules.named_extras[name], rules) for name in names[:MOST_RULES]]
    more = len(names) - len(lines)
    return lines + [f"and {counted(more, 'more rule')}"] * bool(more)


def _in_words(name: str, rule: Rule, rules: Rules) -> str:
    parts = []
    for field, value in rule.arguments.items():
        items = value if isinstance(value, list | tuple) else [value]
        # A rule whose class is not loaded cannot say which fields are cells.
        are_cells = field in (rule.cell_fields or ("cells",)) and all(
            type(item) is int and 0 <= item < rules.area for item in items
        )
        words = [
            cell_name(i, rules.size) if are_cells else short_text(i) for i in items[:MOST_ITEMS]
        ]
        words += [f"and {len(items) - MOST_ITEMS:,} more"] * (len(items) > MOST_ITEMS)
        if value is not None:
            parts.append(" ".join(words if are_cells and field == "cells" else [field, *words]))
    return f"{name}: {'; '.join(parts)}" if parts else name
