"""A program that reads FlatZinc, as the solvers of the MiniZinc Challenge do."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from string import ascii_lowercase
from typing import Literal

from solvers.adapters.competition import CompetitionProgram, Verdict
from solvers.adapters.flatzinc_calls import Caller, FlatZincSolver, Output
from solvers.adapters.stated_flatzinc import StatedFlatZinc
from solvers.encodings.flatzinc import STANDARD, FlatZinc, Globals, limits_of, to_flatzinc
from solvers.encodings.flatzinc.predicates import CHUFFED, OF_PROGRAMS
from solvers.encodings.flatzinc.trials import names_taken
from solvers.errors import BadAnswer, Crashed, Declined, GaveUp, SpecError, unknown
from solvers.families.flatzinc import Flatzinc
from solvers.interface import AsStated, Task
from solvers.model import AllDifferent, Objective, Problem, Table, Variables
from solvers.structure import Structure

KNOWN_NAMES = {
    "all_different": ("fzn_all_different_int", "all_different_int", "pumpkin_all_different"),
    "table": (
        *("fzn_table_int", "gecode_table_int", "table_int"),
        *("ortools_table_int", "chuffed_table_int", "pumpkin_table_int"),
    ),
}
VARIED: Mapping[str, tuple[Sequence[int], Sequence[str]]] = {
    "f": ([True], ["-f", "--free-search"]),
    "p": ([2], ["-p", "--parallel", "--threads"]),
    "seed": ([1, 2, 3], ["-r", "--random-seed", "--seed"]),
}
"""The values that `check` tries for each option, and the flags by which a command may set it."""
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
    globals: tuple[str, ...] | None = ("auto",)
    """The predicates that it has for the other global constraints. The rest are decomposed."""
    flags: tuple[Literal["auto", "a", "n", "i", "s"], ...] | None = ("auto",)
    """The standard flags that it may be given."""
    rewrite: bool = False
    """Whether to give it our writing of a FlatZinc file, in place of the file itself."""
    f: bool | None = None
    p: int | None = None
    seed: int | None = None
    """These are passed as the standard flags for free search, threads and a random seed."""

    def __post_init__(self) -> None:
        super().__post_init__()
        chosen = self.all_different, self.table, *(self.globals or ()), *(self.flags or ())
        works = "auto" in chosen and self._passes()
        for option, names in KNOWN_NAMES.items():
            if (name := getattr(self, option)) == "auto":
                passing = (n for n in names if works and self._passes(_only(option, n)))
                setattr(self, option, next(passing, None))
            elif name and not re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII):
                raise SpecError(f"option {option} must be the name of a predicate, not {name!r}")
        if "auto" in (self.globals or ()):
            self.globals = (works and names_taken(self._passes)) or None
        known = dict.fromkeys(predicate.name for predicate in OF_PROGRAMS)
        if stray := next((name for name in self.globals or () if name not in known), None):
            raise SpecError(unknown("globals value", stray, known))
        if "auto" in (self.flags or ()):
            self.flags = (tuple(self._flags_taken()) if works else ("a", "n")) or None

    @property
    def has_seed(self) -> bool:
        return self.seed is not None

    def thread_count(self) -> int | None:
        return self.p

    def options_to_vary(self) -> Mapping[str, Sequence[object]]:
        """Those whose flags the program takes, and its command does not have already."""
        written = {word.partition("=")[0] for word in self._program.words}
        return {
            name: values
            for name, (values, spellings) in VARIED.items()
            if written.isdisjoint(spellings) and self._passes(flags=_settings(**{name: values[0]}))
        }

    @cached_property
    def caller(self) -> Caller:
        settings = _settings(self.f, self.p, self.seed)
        return Caller(self._program.words, ".fzn", self.flags or (), settings=settings)

    @cached_property
    def whole(self) -> Globals:
        predicates = [each for each in OF_PROGRAMS if each.name in (self.globals or ())]
        engine = "chuffed" if CHUFFED[0] in predicates else self.engine
        return Globals(self.all_different, self.table, predicates, limits_of(engine))

    def translate(self, problem: Problem) -> FlatZinc:
        return FlatZinc(problem, whole=self.whole)

    def as_stated(self, structure: Structure, task: Task) -> AsStated | None:
        if self.rewrite or not (isinstance(structure, Flatzinc) and structure.source_file):
            return None
        stated = StatedFlatZinc(self.caller, structure, structure.source_file)
        return stated if stated.can_answer(task.on(structure)) else None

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
        self, whole: Globals = STANDARD, problem: Problem = TRIAL, flags: Sequence[str] = ()
    ) -> bool:
        caller = Caller(self._program.words, ".fzn", ())
        names = list(ascii_lowercase[: problem.shown])
        try:
            with caller.start(to_flatzinc(problem, names, whole), len(names), flags) as stream:
                stream.kill_after(TRIAL_SECONDS)
                output = Output(stream, names)
                is_right = all(
                    each.holds(found) for found in output for each in problem.constraints
                )
                return is_right and output.verdict() is not Verdict.UNSATISFIABLE
        except (BadAnswer, Crashed, Declined, GaveUp):
            return False


def _only(option: str, name: str) -> Globals:
    return Globals(table=name) if option == "table" else Globals(all_different=name)


def _settings(f: int | None = None, p: int | None = None, seed: int | None = None) -> list[str]:
    numbers = {flag: str(n) for flag, n in (("-p", p), ("-r", seed)) if n is not None}
    return ["-f"] * bool(f) + [word for pair in numbers.items() for word in pair]
