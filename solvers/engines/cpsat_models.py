"""A problem as a CP-SAT model: on the shared Boolean encoding, or on integers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from solvers.encodings.booleans import encode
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
)
from solvers.model.primitives import RELATIONS


@dataclass(frozen=True)
class Model:
    cp: Any
    shown: list[Any]
    """The model's first variables, which make up a solution, in the order that `smallest` needs."""
    decode: Callable[[Sequence[int]], Sequence[int]]
    """From the values of all the model's variables to those of `problem.reported`."""
    objective: Any
    boolean: bool


def on_booleans(problem: Problem) -> Model | None:
    from ortools.sat.python.cp_model import CpModel, LinearExpr

    encoding = encode(problem)
    if encoding is None:
        return None
    cp = CpModel()
    booleans: list[Any] = [None, *(cp.new_bool_var("") for _ in range(encoding.size))]

    def literals(signed: list[int]) -> list[Any]:
        return [booleans[each] if each > 0 else ~booleans[-each] for each in signed]

    for group in encoding.exactly_one:
        cp.add_exactly_one(literals(group))
    for group in encoding.at_most_one:
        cp.add_at_most_one(literals(group))
    for clause in encoding.clauses:
        cp.add_bool_or(literals(clause))
    for each in encoding.sums:
        terms, weights, total = each.weighted()
        added = LinearExpr.weighted_sum(literals(terms), weights)
        holds = cp.add(added == total if each.exact else added <= total)
        holds.only_enforce_if(literals(each.only_if))
    objectives = encoding.booleans[problem.objective.variable] if problem.objective else {}
    return Model(
        cp,
        booleans[1 : encoding.shown.stop],
        lambda truths: encoding.decode(b for b in encoding.reported if truths[b - 1]),
        LinearExpr.weighted_sum(literals([*objectives.values()]), [*objectives]),
        boolean=True,
    )


def on_integers(problem: Problem) -> Model:
    from ortools.sat.python.cp_model import CpModel, LinearExpr

    cp = CpModel()
    x = [_new_integer(cp, domain) for domain in problem.domains]

    @cache
    def boolean(literal: Literal) -> Any:
        if not literal.equal:
            return ~boolean(~literal)
        has_value = cp.new_bool_var("")
        cp.add(x[literal.variable] == literal.value).only_enforce_if(has_value)
        cp.add(x[literal.variable] != literal.value).only_enforce_if(~has_value)
        return has_value

    for constraint in problem.constraints:
        match constraint:
            case AllDifferent(terms=terms):
                cp.add_all_different([x[v] + offset if offset else x[v] for v, offset in terms])
            case Linear(variables, weights, relation, total, only_if):
                added = LinearExpr.weighted_sum([x[v] for v in variables], weights)
                holds = cp.add(RELATIONS[relation](added, total))
                holds.only_enforce_if([boolean(literal) for literal in only_if])
            case Clause(literals):
                cp.add_bool_or([boolean(literal) for literal in literals])
            case Table(variables, rows, allowed):
                add = cp.add_allowed_assignments if allowed else cp.add_forbidden_assignments
                add([x[v] for v in variables], rows)
            case Element(result, items, index, first) if items:
                cp.add_element(x[index] - first, [x[item] for item in items], x[result])
            case Element():
                cp.add_bool_or([])
            case Max(result, variables):
                cp.add_max_equality(x[result], [x[v] for v in variables])
            case Product(result, left, right):
                cp.add_multiplication_equality(x[result], [x[left], x[right]])
    return Model(
        cp,
        x[: problem.shown],
        lambda values: [values[variable] for variable in problem.reported],
        problem.objective and x[problem.objective.variable],
        boolean=False,
    )


def _new_integer(cp: Any, domain: Domain) -> Any:
    if len(domain) > domain[-1] - domain[0]:
        return cp.new_int_var(domain[0], domain[-1], "")
    from ortools.sat.python import cp_model

    return cp.new_int_var_from_domain(cp_model.Domain.from_values(list(domain)), "")
