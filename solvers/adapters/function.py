"""A plain function as a solver."""

import sys
from collections import deque
from collections.abc import Callable, Iterator, Sized
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from inspect import signature
from typing import Any, Self, get_args, get_type_hints

from solvers.adapters import forms, wrappers
from solvers.adapters.capabilities import Capabilities
from solvers.adapters.conventions import Convention, PrintedAnswer
from solvers.adapters.endings import COLOUR
from solvers.adapters.forms import Form
from solvers.adapters.printed import grids_in, read_answer, says_none
from solvers.errors import BadAnswer, GaveUp, SpecError
from solvers.instance import SUDOKU, Instance
from solvers.interface import NO_SOLUTION, Answer, Improved, Solver, Task
from solvers.methods import ANSWER_ATTRIBUTES
from solvers.options import NOT_AN_OPTION
from solvers.sudoku.notation import SYMBOLS
from solvers.sudoku.puzzle import Puzzle, Rules

PIECES_KEPT, CHARACTERS_KEPT = 4096, 1 << 14


@dataclass
class Function(Capabilities, Solver[Puzzle | Instance]):
    """A function that is given a grid, or else an instance."""

    function: Callable[..., Any] = field(metadata=NOT_AN_OPTION)
    families: tuple[str, ...] | None = None
    """The families that it takes. By default Sudoku, unless its annotation names another."""
    form: Form | None = None
    """By default rows."""
    blank: str | None = None
    """By default 0 among numbers, and a dot in text."""
    none: tuple[str, ...] | None = None
    """The function's own values for "no solution", as `str` spells them."""

    def __post_init__(self) -> None:
        super().__post_init__()
        try:
            parameters = signature(self.function).parameters
        except (TypeError, ValueError):  # some compiled functions have no signature
            parameters = signature(lambda grid: None).parameters
        self._wants_rules = "rules" in parameters
        self._wants_limit = "limit" in parameters and self.tasks is not None
        self._require_a_call_that_fits()
        self._hint = _annotation(self.function, next(iter(parameters), ""))
        self._annotated = self._hint if _names_instances(self._hint) else None
        self._form = self.form or Form.ROWS
        self._blank = forms.blank_of(self._form, self.blank)
        self._write: Callable[[Puzzle, Form, Any], Any] = forms.written
        self._is_textual = self._form.is_textual
        self._has_given_a_grid, self._printed = False, Recorder()

    def _require_a_call_that_fits(self) -> None:
        """A decorator may supply some arguments itself, so this looks at the outermost function."""
        try:
            outermost = signature(self.function, follow_wrapped=False)
        except (TypeError, ValueError):
            return
        ours = ["rules"] * self._wants_rules + ["limit"] * self._wants_limit
        try:
            outermost.bind(None, **dict.fromkeys(ours))
        except TypeError:
            raise SpecError(wrappers.for_function(self.function, outermost.parameters)) from None

    def conventions(self) -> list[Convention]:
        """A function with the parameter `rules` was written for us, so its form is known."""
        if self._wants_rules or not self._takes_sudoku():
            return []
        annotated = forms.annotated_forms(self._hint)
        return sorted(forms.USUAL, key=lambda each: each["form"] not in annotated)

    def convention(self) -> str:
        return f"as {forms.DESCRIPTIONS[self._form]}, with {self._blank!r} for a blank"

    def for_probe(self) -> Self:
        probed = copy(self)
        probed._write = forms.written_for_probe
        return probed

    def advice(self) -> str:
        return f"If it wants another, try the options form={'|'.join(Form)} and blank=VALUE"

    def _takes_sudoku(self) -> bool:
        return SUDOKU in self.families if self.families else not self._annotated

    def sees_rules(self) -> bool:
        return self._wants_rules

    def declines(self, rules: Rules, task: Task) -> str | None:
        if not self._takes_sudoku():
            return "does not take Sudoku"
        if self._form in (Form.TEXT, Form.LINES) and rules.size > len(SYMBOLS):
            return f"is given a character for each cell, which cannot show {rules.size} values"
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
        if self._has_given_a_grid:
            return self._search_grid(model, limit)
        # Until then, it may be one of the many functions that print their solution.
        printed = self._printed
        printed.stream, sys.stdout = sys.stdout, printed
        printed.pieces.clear()
        try:
            answer = self._search_grid(model, limit)
        except (BadAnswer, EOFError):  # Some then ask whether to look for more.
            refuse_printed_solution(printed.text(), model)
            raise
        finally:
            sys.stdout = printed.stream
        if answer.count:
            self._has_given_a_grid = 0 in model.cells
        elif printed.pieces:
            refuse_printed_solution(printed.text(), model)
        return answer

    def _search_grid(self, puzzle: Puzzle, limit: int) -> Answer:
        given = self._write(puzzle, self._form, self._blank)
        if self._wants_rules:
            result = self.function(given, rules=puzzle.rules, **self._limit(limit))
        else:
            result = (
                self.function(given, limit=limit) if self._wants_limit else self.function(given)
            )
        if type(result) is tuple and len(result) == 2 and type(result[0]) is bool:
            result = result[0] and (True if result[1] is None else result[1])  # (solved, grid)
        if result is None or type(result).__name__ == "bool":  # NumPy's too
            return self._answer_in_place(given, puzzle, None if result is None else bool(result))
        if self.none and says_none(str(result), self.none) and result is not given:
            return Answer(0)
        if isinstance(result, str):
            return _answer_in_text(result, puzzle, limit)
        if isinstance(result, Iterator) or forms.is_list_of_grids(result, puzzle.rules.size):
            return Answer.collect((self._numbers(grid, puzzle) for grid in result), limit)
        if type(result) is not list and (board := _board_of(result)) is not None:
            return self._answer_in_place(list(board) if type(board) is str else board, puzzle, None)
        return _answer_from(self._numbers(result, puzzle), limit)

    def _numbers(self, grid: Any, puzzle: Puzzle) -> Any:
        return forms.as_numbers(grid, puzzle.rules.size, self._is_textual)

    def _answer_in_place(self, given: Any, puzzle: Puzzle, said: bool | None) -> Answer:
        """Interpret a function that returned no grid, from one that it may have filled in."""
        if said is False or (said is None and self._starts_with_a_blank_left(given, puzzle)):
            return NO_SOLUTION
        if said is None and 0 not in puzzle.cells and puzzle.rules.fault_in(puzzle.cells):
            # The grid was full from the start, so its being full does not mean success.
            return Answer(0)
        if said is None and isinstance(given, str):
            return Answer(0)
        grid = self._numbers(given.tolist() if hasattr(given, "tolist") else given, puzzle)
        has_rows = len(grid) == puzzle.rules.size
        rows = [row for row in grid if isinstance(row, list | tuple)] if has_rows else [grid]
        if not any(0 in row or None in row or self._blank in row for row in rows):
            return Answer(1, [grid])
        if said:
            raise BadAnswer("it returned True, but left blanks in the grid")
        return Answer(0)

    def _starts_with_a_blank_left(self, given: Any, puzzle: Puzzle) -> bool:
        """A quick test, which spares most failures a look at the whole grid."""
        has_rows = type(given) is list and len(given) == puzzle.rules.size
        return has_rows and type(given[0]) is list and self._blank in given[0]

    def smallest(self, model: Puzzle | Instance, puzzle: Puzzle) -> Answer:
        return self.search(model, 1)


def _board_of(result: object) -> Any:
    """The grid of an object that stands for a Sudoku."""
    boards = (getattr(result, name, None) for name in ANSWER_ATTRIBUTES)
    return next((each for each in boards if isinstance(each, Sized) and len(each)), None)


def _annotation(function: Callable[..., Any], parameter: str) -> Any:
    with suppress(Exception):  # An annotation is anyone's code, and need not even evaluate.
        return get_type_hints(function)[parameter]
    return None


def _names_instances(hint: Any) -> bool:
    """Whether it is a class of instances, or a union of them."""
    with suppress(TypeError):
        return all(issubclass(each, Instance) for each in get_args(hint) or [hint])
    return False


def _answer_from(result: Any, limit: int) -> Answer:
    if isinstance(result, Answer):
        return result
    return Answer.collect(result, limit) if isinstance(result, Iterator) else Answer(1, [result])


def _answer_in_text(text: str, puzzle: Puzzle, limit: int) -> Answer:
    """An empty string means no solution. What cannot be read is left for the harness to report."""
    return (read_answer(text, puzzle, limit) if text else Answer(0)) or Answer(1, [text])


class Recorder:
    """Stands in for a text stream, and keeps the end of what is written to it."""

    stream: Any = None

    def __init__(self) -> None:
        self.pieces = deque[str](maxlen=PIECES_KEPT)

    def write(self, text: str) -> Any:
        self.pieces.append(text[-CHARACTERS_KEPT:])
        return self.stream.write(text)

    def text(self) -> str:
        return "".join(self.pieces)[-CHARACTERS_KEPT:]

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


def refuse_printed_solution(printed: str, puzzle: Puzzle) -> None:
    """Call this if the function returned no grid. Raises `PrintedAnswer` if it printed one."""
    rules = puzzle.rules
    for grid in grids_in(COLOUR.sub("", printed), rules.size):
        is_filled_in = all(
            1 <= value <= rules.size and given in (0, value)
            for given, value in zip(puzzle.cells, grid, strict=True)
        )
        is_plain = not (rules.cages or rules.extras)
        if is_plain and is_filled_in and Puzzle(rules, tuple(grid)).used() is not None:
            raise PrintedAnswer(
                "it printed a solution, but did not return it. Return the grid, or stop at the "
                "first solution and leave that in the grid that was given"
            )
