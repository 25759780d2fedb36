"""HiGHS, on the assignment model with binary variables."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Any

from solvers.encodings.booleans import BOOLEAN_LINEAGES, Encoding, encode
from solvers.engines.packages import installed_version
from solvers.interface import Answer, Solver, Task
from solvers.sudoku.puzzle import Puzzle, Rules

Row = tuple[int, int, list[int], list[int]]
"""Lower and upper bound, variables, and their coefficients."""


@dataclass(frozen=True)
class Model:
    encoding: Encoding
    mip: Any


@dataclass
class Highs(Solver[Model | None]):
    """The HiGHS MIP solver, on pruned binary variables."""

    prune: bool = True
    presolve: bool = True
    seed: int = 0

    @property
    def engine(self) -> str:
        return "highs"

    def lineages(self, rules: Rules, task: Task) -> frozenset[str]:
        return super().lineages(rules, task) | BOOLEAN_LINEAGES

    def version(self) -> str:
        return installed_version("highspy", "highspy")

    def build(self, puzzle: Puzzle) -> Model | None:
        import highspy

        encoding = encode(puzzle, self.prune)
        if encoding is None:
            return None
        mip: Any = highspy.Highs()  # type: ignore[no-untyped-call]
        mip.setOptionValue("output_flag", False)
        mip.setOptionValue("threads", 1)
        mip.setOptionValue("random_seed", self.seed)
        mip.setOptionValue("presolve", "choose" if self.presolve else "off")
        size = len(encoding.variables)
        mip.addVars(size, [0] * size, [1] * size)
        mip.changeColsIntegrality(size, range(size), [int(highspy.HighsVarType.kInteger)] * size)
        rows: list[Row] = [(1, 1, group, [1] * len(group)) for group in encoding.exactly_one]
        rows += [(0, 1, group, [1] * len(group)) for group in encoding.at_most_one]
        for cage in encoding.sums:
            values = [encoding.value[variable] for variable in cage.variables]
            rows.append((cage.total, cage.total, cage.variables, values))
        _add_rows(mip, rows)
        return Model(encoding, mip)

    def search(self, model: Model | None, limit: int) -> Answer:
        if model is None:
            return Answer(0)
        effort = Counter[str]()
        return Answer.collect(_solutions(model, effort), limit).with_stats(**effort)


def _add_rows(mip: Any, rows: list[Row]) -> None:
    columns = [variable - 1 for row in rows for variable in row[2]]
    starts = [0, *accumulate(len(row[2]) for row in rows)][:-1]
    lower, upper = [row[0] for row in rows], [row[1] for row in rows]
    weights = [weight for row in rows for weight in row[3]]
    mip.addRows(len(rows), lower, upper, len(columns), starts, columns, weights)


def _solutions(model: Model, effort: Counter[str]) -> Iterator[list[int]]:
    """HiGHS cannot enumerate, so each solution is cut off and the problem solved again."""
    from highspy import HighsModelStatus

    if not model.encoding.variables:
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
        true = [v for v, level in enumerate(model.mip.getSolution().col_value, 1) if level > 0.5]
        yield model.encoding.decode(true)
        _add_rows(model.mip, [(0, len(true) - 1, true, [1] * len(true))])
