"""HiGHS, on the assignment model with binary variables."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from math import inf
from typing import Any

from solvers.encodings.booleans import (
    BOOLEAN_LINEAGE,
    ENCODED,
    Encoding,
    Sum,
    check_domains,
    encode,
)
from solvers.engines.packages import installed_version
from solvers.interface import Answer, Structure, Task
from solvers.model import Linear, Problem, TooLarge
from solvers.problem_solver import ProblemSolver

Row = tuple[float, float, list[int], list[int]]
"""Lower and upper bound, Booleans, and their coefficients."""
WIDEST_SUM = 100_000
"""In a wider sum, the tolerance of 1e-6 on each Boolean could hide a whole unit."""


@dataclass(frozen=True)
class Model:
    encoding: Encoding
    mip: Any


@dataclass
class Highs(ProblemSolver[Model | None]):
    """The HiGHS MIP solver, on pruned binary variables."""

    prune: bool = True
    presolve: bool = True
    seed: int = 0

    @property
    def engine(self) -> str:
        return "highs"

    def lineages(self, rules: Structure, task: Task) -> frozenset[str]:
        return super().lineages(rules, task) | {BOOLEAN_LINEAGE}

    def version(self) -> str:
        return installed_version("highspy", "highspy")

    def primitives(self, problem: Problem) -> frozenset[type]:
        return ENCODED

    def check_size(self, problem: Problem) -> None:
        check_domains(problem)
        for linear in problem.constraints:
            if isinstance(linear, Linear) and (span := problem.span(linear)) > WIDEST_SUM:
                raise TooLarge(
                    f"its floating-point numbers are not safe in a sum that spans {span:,}"
                )

    def translate(self, problem: Problem) -> Model | None:
        import highspy

        encoding = encode(problem, self.prune)
        if encoding is None:
            return None
        mip: Any = highspy.Highs()  # type: ignore[no-untyped-call]
        mip.setOptionValue("output_flag", False)
        mip.setOptionValue("threads", 1)
        mip.setOptionValue("random_seed", self.seed)
        mip.setOptionValue("presolve", "choose" if self.presolve else "off")
        size = encoding.size
        mip.addVars(size, [0] * size, [1] * size)
        mip.changeColsIntegrality(size, range(size), [int(highspy.HighsVarType.kInteger)] * size)
        rows: list[Row] = [(1, 1, group, [1] * len(group)) for group in encoding.exactly_one]
        rows += [(0, 1, group, [1] * len(group)) for group in encoding.at_most_one]
        rows += map(_clause_row, encoding.clauses)
        rows += [row for each in encoding.sums for row in _sum_rows(each)]
        _add_rows(mip, rows)
        return Model(encoding, mip)

    def search(self, model: Model | None, limit: int) -> Answer:
        if model is None:
            return Answer(0)
        effort = Counter[str]()
        return Answer.collect(_solutions(model, effort), limit).with_stats(**effort)


def _clause_row(clause: list[int]) -> Row:
    return _at_most(-1, clause, [-1] * len(clause))


def _sum_rows(wanted: Sum) -> Iterator[Row]:
    """Each condition that fails loosens the bound by enough to allow any sum."""
    booleans, weights, total = wanted.weighted()
    if not wanted.only_if:
        yield total if wanted.exact else -inf, total, booleans, weights
        return
    literals, conditions = booleans + wanted.only_if, len(wanted.only_if)
    slack = sum(map(max, wanted.terms)) - wanted.total
    yield _at_most(total + slack * conditions, literals, weights + [slack] * conditions)
    if wanted.exact:
        negated = [-weight for weight in weights]
        yield _at_most(total * (conditions - 1), literals, negated + [total] * conditions)


def _at_most(bound: int, literals: list[int], weights: list[int]) -> Row:
    """A row for a weighted sum of literals, where the negation of x is 1 - x."""
    merged = dict.fromkeys(map(abs, literals), 0)
    for literal, weight in zip(literals, weights, strict=True):
        merged[abs(literal)] += weight if literal > 0 else -weight
        bound -= weight * (literal < 0)
    return -inf, bound, list(merged), list(merged.values())


def _add_rows(mip: Any, rows: list[Row]) -> None:
    columns = [boolean - 1 for row in rows for boolean in row[2]]
    starts = [0, *accumulate(len(row[2]) for row in rows)][:-1]
    lower, upper = [row[0] for row in rows], [row[1] for row in rows]
    weights = [weight for row in rows for weight in row[3]]
    mip.addRows(len(rows), lower, upper, len(columns), starts, columns, weights)


def _solutions(model: Model, effort: Counter[str]) -> Iterator[list[int]]:
    """HiGHS cannot enumerate, so each solution is cut off and the problem solved again."""
    from highspy import HighsModelStatus

    if not model.encoding.size:
        yield model.encoding.decode([])
        return
    while True:
        model.mip.run()
        status, info = model.mip.getModelStatus(), model.mip.getInfo()
        effort["nodes"] += max(info.mip_node_count, 0)
        effort["simplex_iterations"] += max(info.simplex_iteration_count, 0)
        if status == HighsModelStatus.kInfeasible:
            return
        if status != HighsModelStatus.kOptimal:
            raise RuntimeError(f"HiGHS stopped: {model.mip.modelStatusToString(status)}")
        levels = model.mip.getSolution().col_value
        true = [boolean for boolean in model.encoding.shown if levels[boolean - 1] > 0.5]
        yield model.encoding.decode(true)
        if not true:
            return
        _add_rows(model.mip, [(0, len(true) - 1, true, [1] * len(true))])
