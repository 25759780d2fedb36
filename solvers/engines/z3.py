"""Z3, given its problem as SMT-LIB text: its Python expressions take longer to build than solve."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any, Literal

from solvers import model as primitive
from solvers.encodings.booleans import (
    BOOLEAN_LINEAGE,
    ENCODED,
    Encoding,
    check_domains,
    encode,
)
from solvers.encodings.sums import check_sums, sum_clauses
from solvers.engines.packages import installed_version
from solvers.interface import Answer, Structure, Task
from solvers.model import AllDifferent, Clause, Constraint, Linear, Problem
from solvers.problem_solver import ProblemSolver

RELATIONS = {"==": "=", "<=": "<=", "!=": "distinct"}

Assignment = dict[int, str]
"""For each shown variable `x0`, `x1`, ... that is not false, its value as Z3 prints it."""


@dataclass(frozen=True)
class Model:
    smt: Any
    shown: range
    decode: Callable[[Assignment], list[int]]


@dataclass
class Z3(ProblemSolver[Model | None]):
    """Z3, on pruned Booleans with at-most-one constraints, or on integers with Distinct."""

    model: Literal["bool", "int"] = "bool"
    sums: Literal["clauses", "native"] = "clauses"
    """For `bool`: long sums as the clauses that `sat` gets, or as pseudo-Boolean constraints."""
    seed: int = 0

    @property
    def engine(self) -> str:
        return "z3"

    def lineages(self, rules: Structure, task: Task) -> frozenset[str]:
        own = super().lineages(rules, task)
        return own | {BOOLEAN_LINEAGE} if self.model == "bool" else own

    def version(self) -> str:
        return installed_version("z3-solver", "z3")

    def primitives(self, problem: Problem) -> frozenset[type]:
        return ENCODED if self.model == "bool" else frozenset({AllDifferent, Linear, Clause})

    def check_size(self, problem: Problem) -> None:
        if self.model == "bool":
            check_domains(problem)
            if self.sums == "clauses":
                check_sums(problem)

    def translate(self, problem: Problem) -> Model | None:
        import z3

        encoding = encode(problem) if self.model == "bool" else None
        if self.model == "bool" and not encoding:
            return None
        context = z3.Context()  # only with a fresh one does Z3 repeat itself
        smt = z3.SolverFor("QF_FD", context) if encoding else z3.Solver(ctx=context)
        smt.set(random_seed=self.seed, ctrl_c=False)
        smt.from_string("".join(_booleans(encoding, self.sums) if encoding else _integers(problem)))
        if encoding:
            return Model(smt, encoding.shown, encoding.decode)
        return Model(smt, range(problem.shown), _decode_integers)

    def search(self, model: Model | None, limit: int) -> Answer:
        if model is None:
            return Answer(0)
        answer = Answer.collect(_solutions(model), limit)
        counters = model.smt.statistics()
        stats = {name.removeprefix("sat "): value for name, value in counters}
        return answer.with_stats(**{key: stats.get(key, 0) for key in ("conflicts", "decisions")})


def _solutions(model: Model) -> Iterator[list[int]]:
    while (status := str(model.smt.check())) == "sat":
        pairs = re.findall(
            r"define-fun x(\d+) \(\) \w+\s+(\w+|\(- \d+\))", model.smt.model().sexpr()
        )
        found = {int(n): value for n, value in pairs if value != "false" and int(n) in model.shown}
        yield model.decode(found)
        same = " ".join(f"(= x{variable} {value})" for variable, value in found.items())
        model.smt.from_string(f"(assert (not (and true {same})))")
    if status != "unsat":
        raise RuntimeError(f"Z3 gave up: {model.smt.reason_unknown()}")


def _names(booleans: Iterable[int]) -> str:
    return " ".join([f"x{each}" if each > 0 else f"(not x{-each})" for each in booleans])


def _booleans(encoding: Encoding, sums: str) -> Iterator[str]:
    fresh = count(encoding.size + 1)
    for_sums = list(sum_clauses(encoding.sums, fresh)) if sums == "clauses" else []
    for boolean in range(1, next(fresh)):
        yield f"(declare-const x{boolean} Bool)"
    for clause in encoding.exactly_one + encoding.clauses + for_sums:
        yield f"(assert (or {_names(clause)}))"
    for group in encoding.exactly_one + encoding.at_most_one:
        yield f"(assert ((_ at-most 1) {_names(group)}))"
    for each in encoding.sums if sums == "native" else ():
        booleans, weights, total = each.weighted()
        head = " ".join(["pbeq" if each.exact else "pble", *map(str, [total, *weights])])
        unless = _names(-literal for literal in each.only_if)
        yield f"(assert (or {unless} ((_ {head}) {_names(booleans)})))"


def _integers(problem: Problem) -> Iterator[str]:
    for variable, domain in enumerate(problem.domains):
        yield f"(declare-const x{variable} Int)"
        yield f"(assert (<= {_number(domain[0])} x{variable} {_number(domain[-1])}))"
        if len(domain) <= domain[-1] - domain[0]:
            choices = Clause([primitive.Literal(variable, value) for value in domain])
            yield f"(assert {_formula(choices)})"
    for constraint in problem.constraints:
        yield f"(assert {_formula(constraint)})"


def _formula(constraint: Constraint) -> str:
    match constraint:
        case AllDifferent(terms=terms):
            shifted = [f"(+ x{v} {_number(offset)})" if offset else f"x{v}" for v, offset in terms]
            return f"(distinct {' '.join(shifted)})" if len(terms) > 1 else "true"
        case Linear(terms=terms, relation=relation, total=total, only_if=only_if):
            products = " ".join(f"(* {_number(weight)} x{v})" for v, weight in terms)
            holds = f"({RELATIONS[relation]} (+ 0 {products}) {_number(total)})"
            return f"(or {_formula(Clause([~literal for literal in only_if]))} {holds})"
        case Clause(literals):
            tests = [
                f"({'=' if equal else 'distinct'} x{v} {_number(x)})" for v, x, equal in literals
            ]
            return f"(or false {' '.join(tests)})"
    raise TypeError(f"{type(constraint).__name__} must be rewritten first")


def _number(value: int) -> str:
    return str(value) if value >= 0 else f"(- {-value})"


def _decode_integers(found: Assignment) -> list[int]:
    return [int(re.sub("[( )]", "", found[variable])) for variable in range(len(found))]
