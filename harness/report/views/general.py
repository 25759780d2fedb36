"""Showing any instance: by its fields, and by its family's own drawing and its variables' names."""

import sys
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

from rich.text import Text

from harness.analysis.failures import AnyFailure, drawing_of
from harness.formats.printable import printable
from harness.report.views.text import Json, as_text, assignments, short_lines, short_text
from harness.store.tables import BlockKind
from solvers import Grid, Instance
from solvers.classes import is_built_in
from solvers.errors import FaultyClass
from solvers.families import Primitives
from solvers.structure import left_out
from solvers.unloaded import Unloaded

MOST_ITEMS = 25
MOST_NAMED_VALUES, LONGEST_ANSWER = 2000, 30_000
MOST_FAULTS = 1000


class Place(NamedTuple):
    """A line of one of the user's files, counted from 1."""

    file: str
    line: int


class View:
    is_always_drawn = True
    """Whether the terminal draws each failure, and not only those that `check` has shrunk."""

    def drawing(self, failure: AnyFailure) -> Text:
        lines = (failure.drawing or "").splitlines()
        return Text("\n".join(f"  {printable(line)}" for line in lines))

    def caption(self, failure: AnyFailure) -> tuple[str, str]:
        """A label and a line to go under the drawing. An instance's own text may be megabytes."""
        return "values", self.offending_values(failure)

    def offending_values(self, failure: AnyFailure) -> str:
        """The variables that show the fault, with their values, up to a limit.

        Nothing if the reason gives those itself, as it may do by their names in the user's file.
        """
        if all(f"{name} = " in failure.reason for name in failure.variables):
            return ""
        named = [f"{short_text(name)} = {value}" for name, value in failure.variables.items()]
        more = len(named) - MOST_ITEMS
        return ", ".join(named[:MOST_ITEMS]) + (f" and {more:,} more" if more > 0 else "")

    def title(self, kind: BlockKind) -> str:
        """What a list of instances calls this kind."""
        size = kind.parameters.get("size")
        return kind.family + (f" of size {size}" if size is not None else "")

    def for_page(self, problem: Any, answers: Iterable[Grid], broken: Collection[Place]) -> Json:
        """The problem and its answers, as `script/drawing/picture.js` reads them."""
        return {
            "facts": [(name, printable(text)) for name, text in self.facts(problem) if text],
            "files": self.files(problem, broken),
            "answers": [self.answer(problem, each) for each in answers],
        }

    def facts(self, problem: Any) -> Iterator[tuple[str, str]]:
        yield "problem", str(problem)
        if is_built_in(type(problem)) and not isinstance(problem, Unloaded):
            yield "rules", (sys.modules[problem.__module__].__doc__ or "").partition("\n")[0]
        yield from goal_and_variables(problem)

    def files(self, problem: Any, broken: Collection[Place]) -> list[Json]:
        """The text that states it. `broken` are lines that must not be left out."""
        return [{"name": "Its data", "text": short_lines("\n".join(self.statement(problem)))}]

    def statement(self, problem: Any) -> list[str]:
        """An instance in lines of text."""
        stated = {k: v for k, v in problem.arguments.items() if v not in (None, "", (), [], {})}
        return [f"{name}: {as_text(value)}" for name, value in stated.items() if name != "sources"]

    def answer(self, problem: Any, values: Grid) -> Json:
        drawn = drawing_of(problem, values)
        return by_name(problem, values) | ({"drawn": short_lines(drawn)} if drawn else {})

    def broken_line(self, problem: Any, reason: str) -> Place | None:
        """Where the user stated the constraint that an answer is said to break."""
        return None

    def marked(self, problem: Any, values: Grid) -> list[int]:
        """All the variables that a drawing marks as faulty."""
        return []

    def solution_in(self, problem: Any, words: str) -> Grid | None:
        """Undo `in_words`, if that kept every value."""
        with suppress(ValueError):
            values = tuple(int(each.rpartition(" = ")[2]) for each in words.split(", "))
            return values if len(values) == problem.shown else None
        return None


@dataclass(frozen=True)
class DrawnView(View):
    """For a family that the page's script draws from these fields, up to so many variables."""

    largest: int
    fields: tuple[str, ...]

    def for_page(self, problem: Any, answers: Iterable[Grid], broken: Collection[Place]) -> Json:
        shown = super().for_page(problem, answers, broken)
        if problem.width <= self.largest:
            shown[problem.family] = {name: getattr(problem, name) for name in self.fields}
        return shown

    def answer(self, problem: Any, values: Grid) -> Json:
        if problem.width > self.largest:
            return super().answer(problem, values)
        blank = left_out(problem)
        return by_name(problem, values) | {"values": [None if v == blank else v for v in values]}

    def marked(self, problem: Any, values: Grid) -> list[int]:
        return faulty_variables(problem, values) if problem.width <= self.largest else []


class ConstraintsView(View):
    """For a problem that was built straight from constraints, in which x3 is the number 3."""

    def statement(self, problem: Any) -> list[str]:
        if not isinstance(problem, Primitives):  # The class of some constraint is not loaded.
            return super().statement(problem)
        stated, lines = problem.problem, []
        for number, runs in enumerate(problem.ranges):
            values = ", ".join(f"{low}..{high}" if low < high else str(low) for low, high in runs)
            lines.append(f"x{number}{' (hidden)' * (number >= problem.shown)}: {values}")
        parts = *stated.constraints, *stated.branching, *filter(None, [stated.objective])
        return [*lines, *map(repr, parts)]


def goal_and_variables(problem: Instance) -> Iterator[tuple[str, str]]:
    yield "goal", f"{problem.goal} the objective" if problem.goal else "satisfy the constraints"
    hidden = problem.width - problem.shown
    yield "variables", f"{problem.shown:,}" + f", and {hidden:,} hidden" * (hidden > 0)


def by_name(instance: Instance, values: Grid) -> Json:
    """A question mark stands for what could not be stored."""
    shown = range(min(instance.shown, MOST_NAMED_VALUES))
    blank = left_out(instance)
    unknown = instance.spelled_values(values, [at for at in shown if values[at] == blank])
    lines = list(assignments(instance.spelled_values(values, shown) | dict.fromkeys(unknown, "?")))
    if more := instance.shown - len(shown):
        lines.append(f"and {more:,} more")
    return {"text": short_lines("\n".join(lines), LONGEST_ANSWER)}


def faulty_variables(problem: Any, values: Grid) -> list[int]:
    """Those that are out of range or change a given. If there are none, those of every fault."""
    structure, givens = problem.structure_and_givens()
    domains = enumerate(structure.domains.values())
    marked = {at for at, domain in domains if values[at] not in domain}
    marked |= {at for at, given in enumerate(givens) if given and given != values[at]}
    with suppress(FaultyClass):  # A user's rule may not be loaded.
        faults = () if marked else islice(structure.check(values), MOST_FAULTS)
        for cell in chain.from_iterable(fault.cells for fault in faults):
            marked.add(cell)
    return sorted(marked)
