"""Any solver that the `minizinc` program on PATH can run, on the user's model or on ours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from solvers.adapters.flatzinc_calls import Caller, FlatZincSolver
from solvers.encodings.flatzinc import FlatZinc, Globals, limits_of
from solvers.encodings.flatzinc.predicates import OF_MINIZINC, OF_MINIZINC_FOR_CHUFFED
from solvers.engines.minizinc_as_stated import StatedModel
from solvers.engines.minizinc_driver import GECODE, MINIZINC_LINEAGE, Driver
from solvers.engines.minizinc_library import lacking
from solvers.families.flatzinc import Minizinc
from solvers.global_constraints.base import GlobalConstraint
from solvers.interface import DERIVED_SMALLEST, Answer, AsStated, Task
from solvers.model import AllDifferent, Problem, Table
from solvers.problem_solver import lowered
from solvers.structure import Structure
from solvers.sudoku.puzzle import Puzzle

PRIMITIVES = {AllDifferent: "all_different", Table: "table"}
DEFINITIONS = {
    AllDifferent: 'include "all_different.mzn";',
    Table: 'include "table.mzn";\n'
    "predicate table_of_rows(array[int] of var int: x, array[int] of int: t) =\n"
    "    table(x, array2d(1..length(t) div length(x), index_set(x), t));",
}


class MiniZincText(FlatZinc):
    """FlatZinc is MiniZinc too. Flattening it again lets each solver's library supply the rest."""

    output_annotation = "add_to_output"

    def header(self) -> list[str]:
        """Reading a file of the library takes longer than solving most puzzles."""
        kinds = set(map(type, self.problem.constraints))
        return [text for kind, text in DEFINITIONS.items() if kind in kinds]


@dataclass
class MiniZinc(Driver, FlatZincSolver):
    """MiniZinc with its global constraints, on Gecode or any other solver that it knows."""

    domain: bool = True
    """Ask for domain-consistent all_different, in place of the solver's own default."""

    def options_to_vary(self) -> Mapping[str, Sequence[object]]:
        declared, flags = self.configuration["stdFlags"], {"f": True, "p": 2}
        return {"domain": [False]} | {k: [v] for k, v in flags.items() if f"-{k}" in declared}

    @cached_property
    def caller(self) -> Caller:
        return self.caller_for()

    @cached_property
    def whole(self) -> Globals:
        predicates = OF_MINIZINC_FOR_CHUFFED if self.engine == "chuffed" else OF_MINIZINC
        return Globals("all_different", "table_of_rows", predicates, limits=limits_of(self.engine))

    @property
    def _follows_search_order(self) -> bool:
        """Gecode does, unless a flag frees it. Others may ignore a search annotation."""
        return self.configuration["id"] == GECODE and not self.parameters

    def lineages(self, rules: Structure, task: Task) -> frozenset[str]:
        names = super().lineages(rules, task) | {MINIZINC_LINEAGE}
        is_derived = task is Task.SMALLEST and not self._follows_search_order
        return names | {DERIVED_SMALLEST} if is_derived else names

    def given_in_pieces(self, structure: Structure, task: Task) -> list[str]:
        """MiniZinc itself decomposes the globals that the solver's library lacks."""
        ours = super().given_in_pieces(structure, task)
        if self.library_files is None:
            return ours
        lacked = lacking(self.library_files, self._predicates(structure, task))
        return sorted({*ours, *(kind.__name__ for kind in lacked)})

    def _predicates(self, structure: Structure, task: Task) -> set[str]:
        """The names of the predicates that the model calls."""
        if isinstance(structure, Minizinc) and self.as_stated(structure, task):
            return {label.partition(" ")[0] for label, _ in structure.constraints}
        problem = lowered(structure, task)
        names = {
            name for kind, name in PRIMITIVES.items() if kind in map(type, problem.constraints)
        }
        stated = (each for each in problem.constraints if isinstance(each, GlobalConstraint))
        fitting = filter(None, (self.whole.fitting(each, problem.domains) for each in stated))
        return names | {predicate.name for predicate, _ in fitting}

    def as_stated(self, structure: Structure, task: Task) -> AsStated | None:
        if not isinstance(structure, Minizinc):
            return None
        stated = StatedModel(self.caller, structure, self)
        return stated if stated.can_answer(task.on(structure)) else None

    def translate(self, problem: Problem) -> FlatZinc:
        return MiniZincText(problem, whole=self.whole, domain_consistent=self.domain)

    def smallest(self, model: FlatZinc, puzzle: Puzzle | Problem) -> Answer:
        if self._follows_search_order:
            return self._count(model, model.solve_item_in_order(), 1)
        return super().smallest(model, puzzle)
