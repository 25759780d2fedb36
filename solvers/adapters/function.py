"""A plain function as a solver."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from inspect import signature
from typing import Any, get_args, get_type_hints

from solvers.adapters.capabilities import Capabilities
from solvers.errors import BadAnswer, GaveUp
from solvers.family_classes import SUDOKU
from solvers.instance import Instance
from solvers.interface import Answer, Improved, Solver, Task
from solvers.options import NOT_AN_OPTION
from solvers.sudoku.puzzle import Puzzle, Rules


@dataclass
class Function(Capabilities, Solver[Puzzle | Instance]):
    """A function that is given a list of rows, with 0 for a blank, or else an instance."""

    function: Callable[..., Any] = field(metadata=NOT_AN_OPTION)
    families: tuple[str, ...] | None = None
    """The families that it takes. By default Sudoku, unless its annotation names another."""

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            parameters = signature(self.function).parameters
        except (TypeError, ValueError):  # some compiled functions have no signature
            parameters = signature(lambda grid: None).parameters
        self._wants_rules = "rules" in parameters
        self._wants_limit = "limit" in parameters and self.tasks is not None
        self._annotated = _annotated_class(self.function, next(iter(parameters), ""))

    def sees_rules(self) -> bool:
        return self._wants_rules

    def declines(self, rules: Rules, task: Task) -> str | None:
        if SUDOKU not in self.families if self.families else self._annotated:
            return "does not take Sudoku"
        return super().declines(rules, task)

    def declines_instance(self, instance: Instance, task: Task) -> str | None:
        is_annotated = self._annotated and isinstance(instance, self._annotated)
        if not (instance.family in self.families if self.families else is_annotated):
            name = instance.family
            return f"does not take the family {name} (declare it with the option families={name})"
        return None if task is Task.OPTIMAL else self.declines_task(task)

    def optimise(self, model: Puzzle | Instance, puzzle: Instance, improved: Improved) -> Answer:
        """It may yield better and better solutions. The last is the best only if it declares so."""
        result, best = self._call_with_instance(puzzle, 1), None
        if isinstance(result, Answer):
            result = iter(result.grids[:1])
        for solution in result if isinstance(result, Iterator) else [result] * (result is not None):
            improved(solution)
            best = copy(solution)
        if best is None:
            return Answer(0)
        if Task.OPTIMAL not in (self.tasks or ()):
            raise GaveUp("without the option tasks=optimal, it does not claim to find the best")
        return Answer(1, [best])

    def _call_with_instance(self, instance: Instance, limit: int) -> Any:
        """None stands for no solution, which the function may also say with False."""
        result = self.function(instance, **self._limit(limit))
        return None if type(result).__name__ == "bool" and not result else result

    def _limit(self, limit: int) -> dict[str, object]:
        return {"limit": limit} if self._wants_limit else {}

    def search(self, model: Puzzle | Instance, limit: int) -> Answer:
        if isinstance(model, Instance):
            result = self._call_with_instance(model, limit)
            return Answer(0) if result is None else _answer_from(result, limit)
        rows = model.rows()
        keywords: dict[str, object] = {"rules": model.rules} if self._wants_rules else {}
        result = self.function(rows, **keywords, **self._limit(limit))
        if result is None and 0 not in model.cells and model.used() is None:
            # The grid was full from the start, so its being full does not mean success.
            return Answer(0)
        if result is None:
            return _answer_in_place(rows, None)
        if type(result).__name__ == "bool":  # NumPy's too
            return _answer_in_place(rows, bool(result))
        return _answer_from(result, limit)

    def smallest(self, model: Puzzle | Instance, puzzle: Puzzle) -> Answer:
        return self.search(model, 1)


def _annotated_class(function: Callable[..., Any], parameter: str) -> Any:
    """The class of instances that a parameter is annotated with, or a union of them, if any."""
    with suppress(Exception):  # An annotation is anyone's code, and need not even evaluate.
        hint = get_type_hints(function)[parameter]
        if all(issubclass(each, Instance) for each in get_args(hint) or [hint]):
            return hint
    return None


def _answer_from(result: Any, limit: int) -> Answer:
    if isinstance(result, Answer):
        return result
    return Answer.collect(result, limit) if isinstance(result, Iterator) else Answer(1, [result])


def _answer_in_place(rows: list[list[int]], said: bool | None) -> Answer:
    """Interpret a function that returned no grid, from the list of rows that it was given."""
    if said is False:
        return Answer(0)
    if all(not isinstance(row, list) or 0 not in row for row in rows):
        return Answer(1, [rows])
    if said:
        raise BadAnswer("it returned True, but left blanks in the grid")
    return Answer(0)
