"""Z3, given its problem as SMT-LIB text: its Python expressions take longer to build than solve."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from solvers.encodings.booleans import BOOLEAN_LINEAGES, encode
from solvers.engines.packages import installed_version
from solvers.interface import Answer, Solver, Task
from solvers.sudoku.puzzle import Puzzle, Rules

Assignment = dict[int, str]
"""For each variable `x1`, `x2`, ..., its value as Z3 prints it."""


@dataclass(frozen=True)
class Model:
    smt: Any
    decode: Callable[[Assignment], list[int]]


@dataclass
class Z3(Solver[Model | None]):
    """Z3, on pruned Booleans with pseudo-Boolean constraints, or on integers with Distinct."""

    model: Literal["bool", "int"] = "bool"
    seed: int = 0

    @property
    def engine(self) -> str:
        return "z3"

    def lineages(self, rules: Rules, task: Task) -> frozenset[str]:
        own = super().lineages(rules, task)
        return own | BOOLEAN_LINEAGES if self.model == "bool" else own

    def version(self) -> str:
        return installed_version("z3-solver", "z3")

    def build(self, puzzle: Puzzle) -> Model | None:
        import z3

        written = _booleans(puzzle) if self.model == "bool" else _integers(puzzle)
        if written is None:
            return None
        context = z3.Context()  # only with a fresh one does Z3 repeat itself
        smt = z3.SolverFor("QF_FD", context) if self.model == "bool" else z3.Solver(ctx=context)
        smt.set(random_seed=self.seed, ctrl_c=False)
        smt.from_string("".join(written[0]))
        return Model(smt, written[1])

    def search(self, model: Model | None, limit: int) -> Answer:
        if model is None:
            return Answer(0)
        answer = Answer.collect(_solutions(model), limit)
        counters = model.smt.statistics()
        stats = {name.removeprefix("sat "): value for name, value in counters}
        return answer.with_stats(**{key: stats.get(key, 0) for key in ("conflicts", "decisions")})


def _solutions(model: Model) -> Iterator[list[int]]:
    while (status := str(model.smt.check())) == "sat":
        pairs = re.findall(r"define-fun x(\d+) \(\) \w+\s+(\w+)", model.smt.model().sexpr())
        found = {int(variable): value for variable, value in pairs if value != "false"}
        yield model.decode(found)
        same = " ".join(f"(= x{variable} {value})" for variable, value in found.items())
        model.smt.from_string(f"(assert (not (and true {same})))")
    if status != "unsat":
        raise RuntimeError(f"Z3 gave up: {model.smt.reason_unknown()}")


def _names(variables: list[int] | tuple[int, ...]) -> str:
    return " ".join([f"x{variable}" for variable in variables])


def _booleans(puzzle: Puzzle) -> tuple[list[str], Callable[[Assignment], list[int]]] | None:
    encoding = encode(puzzle)
    if encoding is None:
        return None
    text = [f"(declare-const x{variable} Bool)" for variable in encoding.variables]
    text += [f"(assert (or {_names(group)}))" for group in encoding.exactly_one]
    for group in encoding.exactly_one + encoding.at_most_one:
        text.append(f"(assert ((_ at-most 1) {_names(group)}))")
    for cage in encoding.sums:
        weights = " ".join(str(encoding.value[variable]) for variable in cage.variables)
        text.append(f"(assert ((_ pbeq {max(cage.total, 0)} {weights}) {_names(cage.variables)}))")
    return text, encoding.decode


def _integers(puzzle: Puzzle) -> tuple[list[str], Callable[[Assignment], list[int]]]:
    rules, text = puzzle.rules, []
    for cell, given in enumerate(puzzle.cells):
        text.append(f"(declare-const x{cell} Int)")
        text.append(f"(assert (<= {given or 1} x{cell} {given or rules.size}))")
    text += [f"(assert (distinct {_names(group)}))" for group in rules.groups if len(group) > 1]
    text += [f"(assert (= {cage.sum} (+ 0 {_names(cage.cells)})))" for cage in rules.cages]
    return text, lambda found: [int(found[cell]) for cell in range(rules.area)]
