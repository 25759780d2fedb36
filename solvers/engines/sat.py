"""The SAT solvers of python-sat."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any, Literal

from solvers.encodings.booleans import BOOLEAN_LINEAGES, Encoding, encode
from solvers.encodings.clauses import at_most_one, cage_sum
from solvers.engines.packages import installed_version
from solvers.interface import Answer, Solver, Task
from solvers.sudoku.puzzle import Puzzle, Rules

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
        """The true variables of a solution under the assumptions, if there is one."""
        if not self.sat.solve(assumptions):
            return None
        return [v for v in self.sat.get_model()[: len(self.encoding.variables)] if v > 0]

    def finish(self, answer: Answer) -> Answer:
        stats = self.sat.accum_stats()
        self.sat.delete()
        return answer.with_stats(**stats)


@dataclass
class Sat(Solver[Model | None]):
    """A SAT solver from python-sat, on the pruned extended encoding."""

    engine: Engine = "gluecard4"
    prune: bool = True

    def lineages(self, rules: Rules, task: Task) -> frozenset[str]:
        """Versions of one engine share a lineage, and all but CaDiCaL descend from MiniSat."""
        return BOOLEAN_LINEAGES | {"cadical" if self.engine.startswith("cadical") else "minisat"}

    def version(self) -> str:
        return installed_version("python-sat", "pysat.solvers")

    def build(self, puzzle: Puzzle) -> Model | None:
        import pysat.solvers

        encoding = encode(puzzle, self.prune)
        if encoding is None:
            return None
        sat = pysat.solvers.Solver(name=self.engine)
        fresh = count(len(encoding.variables) + 1)
        for group in encoding.exactly_one:
            sat.add_clause(group)
        for group in encoding.exactly_one + encoding.at_most_one:
            if self.engine in WITH_CARDINALITY:
                sat.add_atmost(group, 1)
            else:
                sat.append_formula(at_most_one(group, fresh))
        for cage in encoding.sums:
            sat.append_formula(cage_sum(cage, encoding.value, fresh))
        return Model(encoding, sat)

    def search(self, model: Model | None, limit: int) -> Answer:
        return model.finish(Answer.collect(_solutions(model), limit)) if model else Answer(0)

    def smallest(self, model: Model | None, puzzle: Puzzle) -> Answer:
        """Variables run in the wanted order, so make each true if the earlier choices allow it."""
        if model is None:
            return Answer(0)
        best = model.solve([])
        if best is None:
            return model.finish(Answer(0))
        cell, chosen = model.encoding.cell, list[int]()
        for variable in model.encoding.variables:
            if chosen and cell[chosen[-1]] == cell[variable]:
                continue
            if variable == best[len(chosen)]:
                chosen.append(variable)
            elif lower := model.solve([*chosen, variable]):
                best = lower
                chosen.append(variable)
        return model.finish(Answer(1, [model.encoding.decode(chosen)]))


def _solutions(model: Model) -> Iterator[list[int]]:
    while (true := model.solve([])) is not None:
        yield model.encoding.decode(true)
        if not true:
            return
        model.sat.add_clause([-variable for variable in true])
