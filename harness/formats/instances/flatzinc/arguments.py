"""Checks the arguments of a constraint, and puts them in the form that expressions take."""

from collections.abc import Sequence
from typing import Any

from harness.formats.instances.flatzinc.declarations import (
    BOOLEAN,
    Declarations,
    Variable,
    expression_of,
    is_within,
    runs_of,
)
from harness.formats.instances.flatzinc.predicates import (
    BOOL,
    BOOLS,
    INT,
    ITEMS,
    ROWS,
    SET,
    WEIGHTS,
    Takes,
)
from harness.formats.instances.flatzinc.syntax import Value

MOST_TERMS = 10_000_000
"""How many items the arguments of all constraints may have, once their names are spelled out."""


class Arguments:
    def __init__(self, declarations: Declarations) -> None:
        self._declarations, self._terms = declarations, 0
        self._references: dict[tuple[Value, int], tuple[str, int]] = {}
        self.shared: list[Any] = []
        """The named arrays that serve as tables or to pick from, which many constraints may use."""

    def convert(self, takes: Sequence[Takes], values: Sequence[Value]) -> list[Any]:
        """Raises ValueError if a value is not what the predicate takes."""
        converted: list[Any] = []
        for number, (kind, value) in enumerate(zip(takes, values, strict=True), 1):
            columns = len(converted[0]) if kind is ROWS else 0
            is_shared = kind in (ITEMS, ROWS) and isinstance(value, str)
            if is_shared and (value, columns) in self._references:
                converted.append(self._references[value, columns])
                continue
            argument = self._converted(kind, self._declarations.resolve(value), columns)
            if argument is None:
                raise ValueError(f"argument {number} must be {kind.value}")
            if is_shared:
                self.shared.append(argument)
                argument = self._references[value, columns] = "shared", len(self.shared) - 1
            converted.append(argument)
        return converted

    def _converted(self, kind: Takes, value: Any, columns: int) -> Any:
        if kind in (INT, BOOL):
            fits = isinstance(value, int | Variable) and (kind is INT or is_within(value, BOOLEAN))
            return expression_of(value) if fits else None
        if kind is SET:
            return self._counted(runs_of(value)) if isinstance(value, range | frozenset) else None
        types = {int} if kind in (WEIGHTS, ROWS) else {int, Variable}
        if not isinstance(value, tuple) or not types.issuperset(map(type, self._counted(value))):
            return None
        if kind is ROWS:
            fits = columns > 0 and len(value) % columns == 0
            return tuple(zip(*[iter(value)] * columns, strict=True)) if fits else None
        if kind is BOOLS and not all(is_within(term, BOOLEAN) for term in value):
            return None
        return value if kind is WEIGHTS else tuple(map(expression_of, value))

    def _counted(self, items: tuple[Any, ...]) -> tuple[Any, ...]:
        self._terms += len(items)
        if self._terms > MOST_TERMS:
            raise ValueError(f"the constraints have more than {MOST_TERMS:,} terms, the limit")
        return items
