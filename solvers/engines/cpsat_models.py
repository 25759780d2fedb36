"""A problem as a CP-SAT model: on the shared Boolean encoding, or on integers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

from solvers.encodings.booleans import encode
from solvers.engines import cpsat_globals, cpsat_primitives
from solvers.model import AllDifferent, Element, Linear, Problem, Product, Table, TooLarge

HANDLERS = cpsat_primitives.HANDLERS | cpsat_globals.HANDLERS
LARGEST_NUMBER = 2**62 - 1
"""CP-SAT counts in 64 bits, and keeps half of their range in reserve."""
LARGE_SUM = 2**30
MOST_SEPARATE_VALUES = 1_000_000
STRATEGIES = {
    "input_order": "CHOOSE_FIRST",
    "first_fail": "CHOOSE_MIN_DOMAIN_SIZE",
    "dom_w_deg": "CHOOSE_MIN_DOMAIN_SIZE",  # CP-SAT has nothing nearer.
    "anti_first_fail": "CHOOSE_MAX_DOMAIN_SIZE",
    "smallest": "CHOOSE_LOWEST_MIN",
    "largest": "CHOOSE_HIGHEST_MAX",
    "indomain_min": "SELECT_MIN_VALUE",
    "indomain_max": "SELECT_MAX_VALUE",
    "indomain_median": "SELECT_MEDIAN_VALUE",
    "indomain_split": "SELECT_LOWER_HALF",
    "indomain_reverse_split": "SELECT_UPPER_HALF",
}
"""CP-SAT's name for each part of a `Branching`."""
WIDEST_MEDIAN = 100_000
"""CP-SAT refuses to take the median of a larger domain. Its older releases take none."""


@dataclass(frozen=True)
class Model:
    cp: Any
    shown: list[Any]
    """The model's first variables, which make up a solution, in the order that `smallest` needs."""
    decode: Callable[[Sequence[int]], Sequence[int]]
    """From the values of all the model's variables to those of `problem.reported`."""
    objective: Any
    """An expression that rises and falls with the objective."""
    boolean: bool
    problem: Problem
    has_large_sums: bool
    own: Mapping[int, Any] = field(default_factory=dict)
    """On integers, CP-SAT's variable for each of ours that has a choice."""
    objective_offset: int = 0
    objective_step: int = 1
    """The problem's objective is the offset plus this many times `objective`."""

    def take_advice(self) -> None:
        """Give CP-SAT the problem's advice on how to search, unless it has a strategy already."""
        from ortools.sat.python import cp_model

        for advice in () if self.cp.proto.search_strategy else self.problem.branching:
            if undecided := [self.own[v] for v in advice.variables if v in self.own]:
                choose, value = STRATEGIES[advice.choose], STRATEGIES[advice.value]
                is_wide = any(len(self.problem.domains[v]) > WIDEST_MEDIAN for v in advice.scope)
                if advice.value == "indomain_median" and (is_wide or not hasattr(cp_model, value)):
                    value = STRATEGIES["indomain_split"]
                rules = getattr(cp_model, choose), getattr(cp_model, value)
                self.cp.add_decision_strategy(undecided, *rules)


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
    fixed = problem.domains[problem.objective.variable][0] if problem.objective else 0
    lowest = min(objectives, default=fixed)  # An objective with one value has no Booleans.
    return Model(
        cp,
        booleans[1 : encoding.shown.stop],
        lambda truths: encoding.decode(b for b in encoding.reported if truths[b - 1]),
        LinearExpr.weighted_sum(literals([*objectives.values()]), [v - lowest for v in objectives]),
        boolean=True,
        problem=problem,
        has_large_sums=_has_large_sums(problem),
        objective_offset=lowest,
    )


def on_integers(problem: Problem) -> Model:
    integers, domains = cpsat_primitives.Integers(problem.domains), problem.domains
    for constraint in problem.constraints:
        HANDLERS[type(constraint)](integers, constraint)
    own = integers.own
    places = [(own[v].index if v in own else None, domains[v]) for v in problem.reported]

    def decode(values: Sequence[int]) -> list[int]:
        found = ((0 if place is None else values[place], domain) for place, domain in places)
        return [domain[value] if len(domain) <= 2 else value for value, domain in found]

    objectives = domains[problem.objective.variable] if problem.objective else (0,)
    is_integer = len(objectives) > 2
    return Model(
        integers.cp,
        [each for variable, each in own.items() if variable < problem.shown],
        decode,
        own.get(problem.objective.variable, 0) if problem.objective else 0,
        boolean=False,
        problem=problem,
        has_large_sums=_has_large_sums(problem),
        own=own,
        objective_offset=0 if is_integer else objectives[0],
        objective_step=1 if is_integer else objectives[-1] - objectives[0],
    )


def check_numbers(problem: Problem) -> None:
    """Raise `TooLarge` if CP-SAT could not hold some number, or would have to list too many."""
    for what, number in _largest_numbers(problem):
        if number > LARGEST_NUMBER:
            raise TooLarge(f"it takes numbers below 2^62, and {what} can reach {number:,}")
    for domain in problem.domains:
        if isinstance(domain, range) and domain.step > 1 and len(domain) > MOST_SEPARATE_VALUES:
            raise TooLarge(
                f"it takes no domain of more than {MOST_SEPARATE_VALUES:,} separate values, and "
                f"one has {len(domain):,}"
            )


def _has_large_sums(problem: Problem) -> bool:
    """With such sums, the presolve of CP-SAT 9.15 may discard every optimal solution."""
    domains = problem.domains
    return any(
        sum(abs(w) * max(-domains[v][0], domains[v][-1]) for v, w in each.terms) >= LARGE_SUM
        for each in problem.constraints
        if isinstance(each, Linear)
    )


def _largest_numbers(problem: Problem) -> Iterator[tuple[str, int]]:
    largest = [max(-domain[0], domain[-1]) for domain in problem.domains]
    yield "a variable", max(largest, default=0)
    yield "the sum of all its variables", sum(largest)
    for constraint in problem.constraints:
        match constraint:
            case Linear(terms=terms, total=total):
                yield "a sum", abs(total) + sum(abs(w) * (largest[v] or 1) for v, w in terms)
            case AllDifferent(terms=terms):
                yield "an offset", max((largest[v] + abs(shift) for v, shift in terms), default=0)
            case Table(_, rows):
                yield "a table", max(map(abs, chain.from_iterable(rows)), default=0)
            case Element(index=index, first=first):
                yield "an index", largest[index] + abs(first)
            case Product(_, left, right):
                yield "a product", largest[left] * largest[right]
