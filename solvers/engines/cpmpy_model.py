"""A problem's variables and primitives in CPMpy's expressions."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import fields
from itertools import combinations
from typing import Any, ClassVar

from solvers.expressions.language import NUMBER, NUMBERS
from solvers.global_constraints import BinPacking, Quotient
from solvers.global_constraints.base import GlobalConstraint
from solvers.model import (
    AllDifferent,
    Clause,
    Domain,
    Element,
    Linear,
    Literal,
    Max,
    Problem,
    Product,
    Table,
    TooLarge,
)

MOST_LISTED_VALUES = 1_000_000
WIDEST_BY_VALUE = 5_000
WIDEST_LISTED_BY_CHOCO = 1_000_000
WIDEST_SWITCHED = 100_000
ONLY_SUMS = ("scip", "highs", "gurobi", "cplex")
NAMES = {AllDifferent: "alldifferent", Element: "element", Max: "max", Product: "mul"}
NAMES |= {Table: "table"}
"""What CPMpy calls the primitives that an engine may lack."""


def check_size(problem: Problem, largest: int) -> None:
    """Raise `TooLarge` if a value, sum or product may be further from 0 than `largest`."""
    sizes = [max(-domain[0], domain[-1]) for domain in problem.domains]
    reach = max(sizes, default=0)
    for each in problem.constraints:
        match each:
            case Linear():
                summed = sum(abs(w) * (sizes[v] or 1) for v, w in each.terms)
                reach = max(reach, abs(each.total), summed)
            case AllDifferent() if each.offsets:
                reach = max(reach, *(sizes[v] + abs(offset) for v, offset in each.terms))
            case Product():
                reach = max(reach, sizes[each.left] * sizes[each.right])
            case Quotient():
                reach = max(reach, sizes[each.result] * sizes[each.divisor])
            case BinPacking():
                reach = max(reach, sum(each.weights), abs(each.first))
            case GlobalConstraint():
                for kind, field in zip(each.takes, fields(each), strict=True):
                    held = getattr(each, field.name)
                    numbers = held if kind is NUMBERS else [held] if kind is NUMBER else []
                    reach = max([reach, *map(abs, numbers)])
    if reach > largest:
        raise TooLarge(f"its numbers are exact up to {largest:,}, and these may reach {reach:,}")
    if any(_has_holes(domain) and len(domain) > MOST_LISTED_VALUES for domain in problem.domains):
        raise TooLarge(f"a domain with holes may have at most {MOST_LISTED_VALUES:,} values")


def check_switched_sums(problem: Problem) -> None:
    """For an engine that has only sums, a Boolean switches a sum off by a weight as large as its
    span. That Boolean may be 10^-6 from whole, which must not hide a unit."""
    for each in problem.constraints:
        if not (isinstance(each, Linear) and (each.only_if or each.relation == "!=")):
            continue
        if (span := problem.span(each)) > WIDEST_SWITCHED:
            limit = f"a conditional sum is exact up to a span of {WIDEST_SWITCHED:,}"
            raise TooLarge(f"{limit}, and one has {span:,}")


def is_too_wide_to_list(domain: Domain, engine: str) -> bool:
    """Whether listing its range would take minutes, or all the memory.

    Choco's tables and all-different have an entry for each number between the bounds. For an engine
    that has only sums, CPMpy makes a Boolean for each, once the variable is compared with two.
    """
    width = domain[-1] - domain[0]
    if engine == "choco":
        return width > WIDEST_LISTED_BY_CHOCO
    return engine in ONLY_SUMS and width > WIDEST_BY_VALUE and _is_sparse(domain)


class Expressions:
    """The variables and the constraints of a problem."""

    def __init__(
        self, problem: Problem, solver: Any, handlers: Mapping[type, Callable[..., Any]]
    ) -> None:
        import cpmpy

        self.cp, self.domains = cpmpy, problem.domains
        self.solver, self.engine = solver, solver.name.partition(":")[0]
        # Some engines take no Boolean in a global constraint, or as the objective.
        numeric = {problem.objective.variable} if problem.objective else set()
        numeric.update(*(c.scope for c in problem.constraints if type(c) not in (Clause, Linear)))
        self.variables = [
            cpmpy.boolvar(name=f"x{v}")
            if (domain[0], domain[-1]) == (0, 1) and v not in numeric
            else cpmpy.intvar(domain[0], domain[-1], name=f"x{v}")
            for v, domain in enumerate(problem.domains)
        ]
        self._has_value = {
            v: {value: cpmpy.boolvar() for value in domain}
            for v, domain in enumerate(problem.domains)
            if _is_sparse(domain) and is_too_wide_to_list(domain, self.engine)
        }
        """A Boolean for each value of the variables whose few values lie far apart."""
        self._stated = [(handlers[type(each)], each) for each in problem.constraints]

    def constraints(self) -> list[Any]:
        """What CPMpy must add. Making these posts any others to the engine itself."""
        return [*self._holes(), *(state(self, each) for state, each in self._stated)]

    def terms(self, variables: Iterable[int], less: int = 0) -> list[Any]:
        return [self.variables[v] - less if less else self.variables[v] for v in variables]

    def sizes(self, variables: Iterable[int]) -> list[Any]:
        """The same, but with a number for each variable that has only one value."""
        return [self.variables[v] if self.domains[v][1:] else self.domains[v][0] for v in variables]

    def native(self, variables: Iterable[int]) -> Any:
        """The engine's own variables."""
        return self.solver.solver_vars(self.terms(variables))

    def other_than(self, values: Sequence[int]) -> Any:
        """A constraint that the first variables do not have these values."""
        return self._clause(Clause([~Literal(*entry) for entry in enumerate(values)]))

    def _holes(self) -> Iterator[Any]:
        """CPMpy may spell out each hole of an InDomain, so a sparse domain is a table."""
        for v, (variable, domain) in enumerate(zip(self.variables, self.domains, strict=True)):
            if has_value := self._has_value.get(v):
                yield self.cp.sum(list(has_value.values())) == 1
                yield self.cp.sum([value * has for value, has in has_value.items()]) == variable
            elif _is_sparse(domain):
                yield self.cp.Table([variable], [[value] for value in domain])
            elif _has_holes(domain):
                yield self.cp.InDomain(variable, list(domain))

    def _all_different(self, group: AllDifferent) -> Any:
        is_wide = any(is_too_wide_to_list(self.domains[v], self.engine) for v in group.variables)
        if self.engine == "choco":  # Narrow domains may lie far apart.
            ends = [self.domains[v][end] + offset for v, offset in group.terms for end in (0, -1)]
            is_wide = is_too_wide_to_list(sorted(ends) or [0], self.engine)
        if is_wide or "alldifferent" not in self.solver.supported_global_constraints:
            return list(self._value_by_value(group))
        x = self.variables
        terms = [x[v] + offset if offset else x[v] for v, offset in group.terms]
        return self.cp.AllDifferent(terms) if len(terms) > 1 else True

    def _clause(self, clause: Clause) -> Any:
        return self.cp.any([self.literal(literal) for literal in clause.literals])

    def _table(self, table: Table) -> Any:
        bounds = [(self.domains[v][0], self.domains[v][-1]) for v in table.variables]
        possible = [
            list(row)
            for row in dict.fromkeys(table.rows)
            if all(low <= n <= high for n, (low, high) in zip(row, bounds, strict=True))
        ]
        if not possible:
            return not table.allowed
        kind = self.cp.Table if table.allowed else self.cp.NegativeTable
        return kind([self.variables[v] for v in table.variables], possible)

    def _element(self, element: Element) -> Any:
        result, *items, index = (self.variables[v] for v in element.scope)
        place = index - element.first if element.first else index
        return bool(items) and self.cp.Element(items, place) == result

    def _max(self, greatest: Max) -> Any:
        result, *others = (self.variables[v] for v in greatest.scope)
        return self.cp.Maximum(others) == result

    def _product(self, product: Product) -> Any:
        result, left, right = (self.variables[v] for v in product.scope)
        return left * right == result

    def _value_by_value(self, constraint: AllDifferent) -> Iterator[Any]:
        """Each value is taken at most once, and exactly once if there is none to spare.

        CPMpy's own decomposition is like this, but adds variables for each offset and each given,
        and goes through every value of a wide domain.
        """
        x, terms = self.variables, constraint.terms
        if any(len(self.domains[v]) > WIDEST_BY_VALUE for v in constraint.variables):
            yield from (x[a] - x[b] != j - i for (a, i), (b, j) in combinations(terms, 2))
            return
        takers = defaultdict(list)
        for variable, offset in terms:
            for value in self.domains[variable]:
                takers[value + offset].append(self.literal(Literal(variable, value)))
        for literals in takers.values():
            open_ones = [each for each in literals if each is not True]
            room = 1 - (len(literals) - len(open_ones))
            taken = self.cp.sum(open_ones) if open_ones else 0
            yield taken == room if len(takers) <= len(terms) else taken <= room

    def _linear(self, linear: Linear) -> Any:
        from cpmpy.expressions.core import Comparison, Operator

        terms = [self.variables[v] for v in linear.variables]
        holds = linear.accepts(0)
        if terms:
            left = Operator("wsum", [list(linear.weights), terms])
            holds = Comparison(linear.relation, left, linear.total)
        condition = self.cp.all([self.literal(literal) for literal in linear.only_if])
        if isinstance(condition, bool):
            return holds if condition else True
        return condition.implies(holds)

    def literal(self, literal: Literal) -> Any:
        variable, value, equal = literal
        domain, x = self.domains[variable], self.variables[variable]
        if len(domain) == 1 or not domain[0] <= value <= domain[-1]:
            return (value == domain[0]) == equal
        if has_value := self._has_value.get(variable):
            if value not in has_value:
                return not equal
            return has_value[value] if equal else ~has_value[value]
        if x.is_bool():
            return x if value == equal else ~x
        return x == value if equal else x != value

    HANDLERS: ClassVar[dict[type, Callable[[Any, Any], Any]]] = {
        AllDifferent: _all_different,
        Clause: _clause,
        Element: _element,
        Linear: _linear,
        Max: _max,
        Product: _product,
        Table: _table,
    }


def _is_sparse(domain: Domain) -> bool:
    return domain[-1] - domain[0] > 4 * len(domain)


def _has_holes(domain: Domain) -> bool:
    return domain[-1] - domain[0] >= len(domain)
