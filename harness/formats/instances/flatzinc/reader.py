"""From the items of a FlatZinc file to an instance."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from harness.formats.instances.flatzinc import bounds
from harness.formats.instances.flatzinc.arguments import Arguments
from harness.formats.instances.flatzinc.declarations import (
    Declarations,
    Variable,
    as_term,
    expression_of,
)
from harness.formats.instances.flatzinc.predicates import predicate_called
from harness.formats.instances.flatzinc.search import branchings
from harness.formats.instances.flatzinc.syntax import Call, Declaration, Solve, items
from harness.records.errors import InputError
from solvers import Instance
from solvers.expressions import Expression, Runs
from solvers.families.flatzinc import Flatzinc
from solvers.stating import LARGEST_NUMBER

LONGEST = 32 << 20
"""How many characters a file may have."""
GOALS = {"minimize": "minimise", "maximize": "maximise"}


def read_flatzinc(text: str, source: str) -> Instance:
    return Reader(source).read(text)


class Reader:
    """Reads one file. `family` is the class to make, and `line_name` words a line's number."""

    def __init__(
        self, source: str, family: type[Flatzinc] = Flatzinc, line_name: str = "line {}"
    ) -> None:
        self._source, self._family, self._line_name = source, family, line_name
        self._declarations = Declarations()
        self._arguments = Arguments(self._declarations)
        self._line: int | None = None
        """The line to blame for a ValueError."""

    def read(self, text: str, also_shown: Mapping[str, int | str] | None = None) -> Instance:
        """`also_shown` has more outputs, each with its value or the name of its variable."""
        try:
            if len(text) > LONGEST:
                raise ValueError(f"larger than {LONGEST >> 20} MB, the limit for FlatZinc")
            calls, solve_line, solve = self._gather(text)
            for name, value in (also_shown or {}).items():
                meaning = self._declarations.resolve(name if name in self._declarations else value)
                self._declarations.show(name, meaning, solve_line)
            return self._instance(calls, solve_line, solve)
        except ValueError as error:
            raise InputError(self._source, self._line, str(error)) from None

    def _gather(self, text: str) -> tuple[list[tuple[int, Call]], int, Solve]:
        """Declare the names, and refuse what is not supported as soon as it is met."""
        calls, solve = [], None
        for line, item in items(text, self._source):
            self._line = line
            if isinstance(item, Declaration):
                self._declarations.add(item, line)
            elif isinstance(item, Call):
                predicate_called(item.name, len(item.arguments))
                calls.append((line, item))
            elif solve:
                raise ValueError("there is more than one solve item")
            else:
                solve = line, item
        if not solve:
            raise ValueError("there is no solve item at the end: is the file cut off?")
        return calls, *solve

    def _instance(self, calls: list[tuple[int, Call]], solve_line: int, solve: Solve) -> Instance:
        variables, shown = self._declarations.in_order()
        constraints = (*self._declared_constraints(), *(self._constraint(*each) for each in calls))
        self._line = solve_line
        aim, branching = self._aim(solve), tuple(branchings(solve.annotations, self._declarations))
        ranges = self._domains(variables, [expression for _, expression in constraints])
        self._line = None
        names, shared = tuple(each.name for each in variables), tuple(self._arguments.shared)
        return self._family(names, ranges, constraints, shown, aim, branching, shared)

    def _label(self, what: str, line: int) -> str:
        return f"{what} on {self._line_name.format(line)}"

    def _declared_constraints(self) -> Iterator[tuple[str, Expression]]:
        for variable, term in self._declarations.equalities:
            label = self._label(f"the definition of {variable.name}", variable.line)
            yield label, ("eq", variable.expression, expression_of(term))
        for array, line, term, runs in self._declarations.memberships:
            yield self._label(f"the domain of {array}", line), ("in", expression_of(term), runs)

    def _constraint(self, line: int, call: Call) -> tuple[str, Expression]:
        self._line, predicate = line, predicate_called(call.name, len(call.arguments))
        try:
            arguments = self._arguments.convert(predicate.takes, call.arguments)
            return self._label(call.name, line), predicate.meaning(*arguments)
        except ValueError as error:
            raise ValueError(f"in {call.name}, {error}") from None

    def _aim(self, solve: Solve) -> tuple[str, Expression] | None:
        if (solve.goal in GOALS) != (solve.objective is not None):
            raise ValueError("minimize and maximize need an objective, and satisfy has none")
        if solve.objective is None:
            return None
        term = as_term(self._declarations.resolve(solve.objective), "the objective")
        return GOALS[solve.goal], expression_of(term)

    def _domains(
        self, variables: Sequence[Variable], constraints: Sequence[Expression]
    ) -> tuple[Runs, ...]:
        """The declared domains, with inferred bounds where they are missing or too wide."""
        domains: list[Any] = [variable.runs for variable in variables]
        declared = [(runs[0][0], runs[-1][1]) if runs else bounds.UNBOUNDED for runs in domains]
        wanted = {n for n, ends in enumerate(declared) if domains[n] != () and _is_too_wide(ends)}
        if not wanted:
            return tuple(domains)
        found = None
        if () not in domains:
            found = bounds.tightened(declared, wanted, constraints, self._arguments.shared)
        for number in sorted(wanted):
            if found and _is_too_wide(found[number]):
                self._line = variables[number].line
                raise ValueError(_why_unbounded(variables[number].name, found[number]))
            low, high = found[number] if found else (1, 0)
            runs = ((max(low, a), min(high, b)) for a, b in domains[number] or [(low, high)])
            domains[number] = tuple((first, last) for first, last in runs if first <= last)
        return tuple(domains)


def _is_too_wide(ends: bounds.Bounds) -> bool:
    return max(map(abs, ends)) > LARGEST_NUMBER


def _why_unbounded(name: str, ends: bounds.Bounds) -> str:
    sides = zip(("lower", "upper"), ends, bounds.UNBOUNDED, strict=True)
    if missing := [side for side, end, endless in sides if end == endless]:
        return (
            f"{name} has no {' or '.join(missing)} bound, and we found none that follows from the "
            "constraints: give it a domain"
        )
    return f"{name} may have values beyond {LARGEST_NUMBER:,}, the limit: give it a smaller domain"
