"""A program that reads FlatZinc, as the solvers of the MiniZinc Challenge do."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from solvers.adapters.competition import CompetitionProgram, Verdict
from solvers.adapters.flatzinc_calls import Caller, FlatZincSolver, Output
from solvers.encodings.flatzinc import STANDARD, FlatZinc, Globals, to_flatzinc
from solvers.errors import BadAnswer, Crashed, Declined, GaveUp, SpecError
from solvers.model import AllDifferent, Objective, Problem, Table, Variables

KNOWN_NAMES = {
    "all_different": ("fzn_all_different_int", "all_different_int", "pumpkin_all_different"),
    "table": (
        *("fzn_table_int", "gecode_table_int", "table_int"),
        *("ortools_table_int", "chuffed_table_int", "pumpkin_table_int"),
    ),
}
TRIAL_SECONDS = 10.0
TRIAL = Problem.of(
    Variables([range(1, 4)] * 2),
    [AllDifferent([0, 1]), Table([0, 1], [(1, 1), (2, 3), (3, 3)])],
)
"""Its only solution is (2, 3). Without either global, (1, 1) or (1, 2) would come first."""


@dataclass
class FlatZincProgram(CompetitionProgram, FlatZincSolver):
    """A program that reads FlatZinc.

    When it is loaded, trials on a tiny problem replace each `auto` with what the program takes.
    """

    format: str = "flatzinc"
    all_different: str | None = "auto"
    table: str | None = "auto"
    """Its names for these globals. With none, they are written with standard constraints."""
    flags: tuple[Literal["auto", "a", "n", "i", "s"], ...] | None = ("auto",)
    """The standard flags that it may be given."""

    def __post_init__(self) -> None:
        super().__post_init__()
        works = "auto" in (self.all_different, self.table, *(self.flags or ())) and self._passes()
        for option, names in KNOWN_NAMES.items():
            if (name := getattr(self, option)) == "auto":
                passing = (n for n in names if works and self._passes(Globals(**{option: n})))
                setattr(self, option, next(passing, None))
            elif name and not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII):
                raise SpecError(f"option {option} must be the name of a predicate, not {name!r}")
        if "auto" in (self.flags or ()):
            self.flags = (tuple(self._flags_taken()) if works else ("a", "n")) or None

    @cached_property
    def caller(self) -> Caller:
        return Caller(self._program.words, ".fzn", self.flags or ())

    def primitives(self, problem: Problem) -> Collection[type]:
        return Globals(self.all_different, self.table).primitives

    def translate(self, problem: Problem) -> FlatZinc:
        return FlatZinc(problem, whole=Globals(self.all_different, self.table))

    def _flags_taken(self) -> Iterable[Literal["a", "n", "i", "s"]]:
        if self._passes(flags=["-a"]):
            yield "a"
        elif self._passes(flags=["-i"], problem=replace(TRIAL, objective=Objective(0))):
            yield "i"
        if self._passes(flags=["-n", "2"]):
            yield "n"
        if self._passes(flags=["-s"]):
            yield "s"

    def _passes(
        self, whole: Globals = STANDARD, flags: Sequence[str] = (), problem: Problem = TRIAL
    ) -> bool:
        caller, names = Caller(self._program.words, ".fzn", ()), ["x", "y"]
        try:
            with caller.start(to_flatzinc(problem, names, whole), len(names), flags) as stream:
                stream.kill_after(TRIAL_SECONDS)
                output = Output(stream, names)
                is_right = all(solution == (2, 3) for solution in output)
                return is_right and output.verdict() is not Verdict.UNSATISFIABLE
        except (BadAnswer, Crashed, Declined, GaveUp):
            return False
