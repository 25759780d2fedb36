"""A plain function as a solver."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from inspect import signature
from typing import Any

from solvers.adapters.capabilities import Capabilities
from solvers.errors import BadAnswer
from solvers.interface import Answer, Solver
from solvers.options import NOT_AN_OPTION
from solvers.sudoku.puzzle import Puzzle


@dataclass
class Function(Capabilities, Solver[Puzzle]):
    """A function that is given a list of rows, with 0 for a blank."""

    function: Callable[..., Any] = field(metadata=NOT_AN_OPTION)

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            parameters = signature(self.function).parameters
        except (TypeError, ValueError):  # some compiled functions have no signature
            parameters = signature(lambda grid: None).parameters
        self._wants_rules = "rules" in parameters
        self._wants_limit = "limit" in parameters and self.tasks is not None

    def sees_rules(self) -> bool:
        return self._wants_rules

    def search(self, model: Puzzle, limit: int) -> Answer:
        rows = model.rows()
        keywords: dict[str, object] = {"rules": model.rules} if self._wants_rules else {}
        if self._wants_limit:
            keywords["limit"] = limit
        result = self.function(rows, **keywords)
        if result is None and 0 not in model.cells and model.used() is None:
            # The grid was full from the start, so its being full does not mean success.
            return Answer(0)
        if result is None:
            return _answer_in_place(rows, None)
        if type(result).__name__ == "bool":  # NumPy's too
            return _answer_in_place(rows, bool(result))
        if isinstance(result, Answer):
            return result
        if isinstance(result, Iterator):
            return Answer.collect(result, limit)
        return Answer(1, [result])

    def smallest(self, model: Puzzle, puzzle: Puzzle) -> Answer:
        return self.search(model, 1)


def _answer_in_place(rows: list[list[int]], said: bool | None) -> Answer:
    """Interpret a function that returned no grid, from the list of rows that it was given."""
    if said is False:
        return Answer(0)
    if all(not isinstance(row, list) or 0 not in row for row in rows):
        return Answer(1, [rows])
    if said:
        raise BadAnswer("it returned True, but left blanks in the grid")
    return Answer(0)
