"""A problem as a MiniZinc model, with no goal. Its variables make the arrays `x` and `hidden`."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, product
from math import prod
from operator import contains

from solvers.model import (
    AllDifferent,
    Clause,
    Constraint,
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
from solvers.stating import LARGEST_NUMBER

MOST_LISTED = 10_000_000
MOST_ROWS_TO_INVERT = 1000
"""Forbidden rows become a table of the others if there are at most this many in all."""


@dataclass(frozen=True)
class ModelWriter:
    problem: Problem
    domain_consistent: bool
    old_names: bool
    """Whether to call `all_different_int` and `table_int`, as MiniZinc did before version 2.6."""

    def text(self) -> str:
        problem, kinds = self.problem, set(map(type, self.problem.constraints))
        lines = [
            f'include "{self._global(kind)}.mzn";'
            for kind in (AllDifferent, Table)
            if kind in kinds
        ]
        lines += [f"var {_set(domain)}: v{v};" for v, domain in enumerate(problem.domains)]
        shown = _variables(range(problem.shown))
        lines.append(f"array[1..{problem.shown}] of var int: x :: add_to_output = {shown};")
        hidden = range(problem.shown, len(problem.domains))
        lines.append(f"array[1..{len(hidden)}] of var int: hidden = {_variables(hidden)};")
        lines += [f"constraint {self._expression(each)};" for each in problem.constraints]
        return "\n".join(lines)

    def _global(self, kind: type) -> str:
        return ("table" if kind is Table else "all_different") + "_int" * self.old_names

    def _expression(self, constraint: Constraint) -> str:
        match constraint:
            case AllDifferent():
                terms = [
                    f"v{v} + {offset}" if offset else f"v{v}" for v, offset in constraint.terms
                ]
                call = f"{self._global(AllDifferent)}({_list(terms)})"
                return call + " :: domain" * self.domain_consistent if len(terms) > 1 else "true"
            case Linear(_, _, relation, total, only_if):
                terms = [f"{weight} * v{v}" for v, weight in constraint.terms]
                comparison = f"{f'sum({_list(terms)})' if terms else 0} {relation} {total}"
                return _any_of([*(self._literal(~each) for each in only_if), comparison])
            case Clause(literals):
                return _any_of(map(self._literal, literals))
            case Table():
                return self._table(constraint)
            case Element(result, items, index, first):
                return (
                    f"v{result} = {_variables(items)}[v{index} + {1 - first}]" if items else "false"
                )
            case Max(result, variables):
                return f"v{result} = max({_variables(variables)})"
            case Product(result, left, right):
                return f"v{result} = v{left} * v{right}"

    def _literal(self, literal: Literal) -> str:
        if literal.value not in self.problem.domains[literal.variable]:
            return "false" if literal.equal else "true"
        return f"v{literal.variable} {'=' if literal.equal else '!='} {literal.value}"

    def _table(self, table: Table) -> str:
        domains = [self.problem.domains[variable] for variable in table.variables]
        rows = [row for row in table.rows if all(map(contains, domains, row))]
        if not table.allowed:
            if prod(map(len, domains)) > MOST_ROWS_TO_INVERT:
                differs = (
                    [f"v{v} != {value}" for v, value in zip(table.variables, row, strict=True)]
                    for row in rows
                )
                return f"forall({_list(map(_any_of, differs))})" if rows else "true"
            rows = sorted(set(product(*domains)).difference(rows))
        if not rows:
            return "false"
        entries = _list(map(str, chain.from_iterable(rows)))
        matrix = f"array2d(1..{len(rows)}, 1..{len(domains)}, {entries})"
        return f"{self._global(Table)}({_variables(table.variables)}, {matrix})"


def check_size(problem: Problem) -> None:
    """Raise `TooLarge` for domains too long to list, or numbers that a solver could not read."""
    listed = sum(len(domain) for domain in problem.domains if not _is_interval(domain))
    if listed > MOST_LISTED:
        raise TooLarge(f"it would list {listed:,} values, where the limit is {MOST_LISTED:,}")
    sizes = [max(-domain[0], domain[-1]) for domain in problem.domains]
    largest = max(sizes, default=0)
    for constraint in problem.constraints:
        match constraint:
            case AllDifferent(offsets=[_, *_]):
                reach = max(sizes[variable] + abs(offset) for variable, offset in constraint.terms)
            case Linear(total=total):
                reach = abs(total) + sum(abs(w) * max(sizes[v], 1) for v, w in constraint.terms)
            case Element(index=index, first=first):
                reach = sizes[index] + abs(first) + 1
            case Product(_, left, right):
                reach = sizes[left] * sizes[right]
            case _:
                reach = 0
        largest = max(largest, reach)
    if largest > LARGEST_NUMBER:
        raise TooLarge(
            f"its numbers could reach {largest:,}, where the limit is {LARGEST_NUMBER:,}"
        )


def _is_interval(domain: Domain) -> bool:
    return domain[-1] - domain[0] == len(domain) - 1


def _set(domain: Domain) -> str:
    if _is_interval(domain):
        return f"{domain[0]}..{domain[-1]}"
    return f"{{{', '.join(map(str, domain))}}}"


def _any_of(options: Iterable[str]) -> str:
    listed = list(options) or ["false"]
    return listed[0] if len(listed) == 1 else f"exists({_list(listed)})"


def _variables(variables: Iterable[int]) -> str:
    return _list(f"v{variable}" for variable in variables)


def _list(items: Iterable[str]) -> str:
    return f"[{', '.join(items)}]"
