"""The SAT solvers of python-sat."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any, Literal

from solvers.encodings.booleans import BOOLEAN_LINEAGE, ENCODED, Encoding, check_domains, encode
from solvers.encodings.clauses import at_most_one
from solvers.encodings.sums import check_sums, sum_clauses
from solvers.engines.packages import installed_version
from solvers.interface import Answer, Structure, Task
from solvers.model import Problem
from solvers.problem_solver import ProblemSolver
from solvers.sudoku.puzzle import Puzzle

# Kissat is left out: it ignores assumptions, and crashes if a clause is added after a solve.
Engine = Literal[
    "gluecard4", "minicard", "cadical195", "cadical153", "glucose42", "maplechrono", "minisat22"
]
WITH_CARDINALITY = ("minicard", "gluecard4")


@dataclass(frozen=True)
class Model:
    encoding: Encoding
    sat: Any

    def solve(self, assumptions: list[int]) -> list[int] | None:
        """The true Booleans of the reported variables, if these assumptions leave a solution."""
        if not self.sat.solve(assumptions):
            return None
        signed = self.sat.get_model()
        return [boolean for boolean in self.encoding.reported if signed[boolean - 1] > 0]

    def finish(self, answer: Answer) -> Answer:
        stats = self.sat.accum_stats()
        self.sat.delete()
        return answer.with_stats(**stats)


@dataclass
class Sat(ProblemSolver[Model | None]):
    """A SAT solver from python-sat, on the pruned extended encoding."""

    engine: Engine = "gluecard4"
    prune: bool = True

    def lineages(self, rules: Structure, task: Task) -> frozenset[str]:
        """Versions of one engine share a lineage, and all but CaDiCaL descend from MiniSat."""
        ancestor = "cadical" if self.engine.startswith("cadical") else "minisat"
        return super().lineages(rules, task) | {BOOLEAN_LINEAGE, ancestor}

    def version(self) -> str:
        return installed_version("python-sat", "pysat.solvers")

    def primitives(self, problem: Problem) -> frozenset[type]:
        return ENCODED

    def check_size(self, problem: Problem) -> None:
        check_domains(problem)
        check_sums(problem)

    def translate(self, problem: Problem) -> Model | None:
        import pysat.solvers

        encoding = encode(problem, self.prune)
        if encoding is None:
            return None
        sat, fresh = pysat.solvers.Solver(name=self.engine), count(encoding.size + 1)
        add_clause = sat.solver.add_clause  # This spares a call through the wrapper.
        add_at_most = sat.solver.add_atmost if self.engine in WITH_CARDINALITY else None
        for clause in encoding.exactly_one + encoding.clauses:
            add_clause(clause)
        for group in encoding.exactly_one + encoding.at_most_one:
            if len(group) == 1:
                continue
            if add_at_most:
                add_at_most(group, 1)
            else:
                sat.append_formula(at_most_one(group, fresh))
        for clause in sum_clauses(encoding.sums, fresh):
            add_clause(clause)
        return Model(encoding, sat)

    def search(self, model: Model | None, limit: int) -> Answer:
        return model.finish(Answer.collect(_solutions(model), limit)) if model else Answer(0)

    def smallest(self, model: Model | None, puzzle: Puzzle | Problem) -> Answer:
        """Give each variable in turn the lowest value that the earlier choices allow."""
        if model is None:
            return Answer(0)
        best = model.solve([])
        if best is None:
            return model.finish(Answer(0))
        chosen: list[int] = []
        for booleans in model.encoding.exactly_one[: sum(b in model.encoding.shown for b in best)]:
            for boolean in range(booleans[0], best[len(chosen)]):
                if lower := model.solve([*chosen, boolean]):
                    best = lower
                    break
            chosen.append(best[len(chosen)])
        return model.finish(Answer(1, [model.encoding.decode(best)]))


def _solutions(model: Model) -> Iterator[list[int]]:
    while (true := model.solve([])) is not None:
        yield model.encoding.decode(true)
        if not model.encoding.shown:
            return
        model.sat.add_clause([-boolean for boolean in true if boolean in model.encoding.shown])
