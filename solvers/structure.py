"""What every family of problems can do, Sudoku included.

A *structure* is what the problems of a batch share, and their *givens* are how they differ. The
structure of a Sudoku is its `Rules`. In the other families it is a whole `Instance`, which has no
givens.

A structure does two things, which are written apart from each other. It *checks* finished values,
and it *lowers* itself to constraints. The validator uses only the check, so a fault in a lowering
can never make a wrong solution pass.
"""

from __future__ import annotations

import json
import operator
from abc import ABC, abstractmethod
from array import array
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

from solvers.classes import is_built_in
from solvers.collector import collector_paused
from solvers.errors import FaultyClass
from solvers.model import Domain, Goal, Part, Problem, Variables
from solvers.source_file import SourceFile
from solvers.stating import Fault

if TYPE_CHECKING:  # NumPy stays out of the workers that can do without it: they restart faster.
    from numpy.typing import NDArray

    Rows: TypeAlias = NDArray[Any]


class Structure(ABC):
    """A user's family inherits all this, so a new name here must not be one that a field needs."""

    family: ClassVar[str]
    """What the family is called in files, flags and tables. Each class has its own."""
    problem_noun: ClassVar[str] = "problem"
    """What messages call one of its problems."""
    is_cnf: ClassVar[bool] = False
    """Whether it is stated in clauses, so that a SAT solver's proof speaks of it directly."""
    source_file: SourceFile | None = None
    """The file that it was read from, if programs read that format. It has no part in equality."""

    # What every family defines.

    @abstractmethod
    def variables(self) -> Mapping[str, Domain]:
        """The name and the domain of each variable. A solution has their values, in this order."""

    @abstractmethod
    def check(self, values: Sequence[int]) -> Iterable[Fault]:
        """Yield each way in which these values, all within their domains, are not a solution."""

    @abstractmethod
    def lower(self, variables: Variables) -> Iterable[Part]:
        """Yield constraints that allow just the values that `check` allows.

        The stated variables are there already, numbered from 0, and `variables.new` adds a hidden
        one. With a goal, also yield an `Objective` whose variable always equals `objective`.
        """

    @property
    @abstractmethod
    def digest(self) -> int:
        """A 64-bit number that is the same for equal structures, in every process and release."""

    @abstractmethod
    def stated_json(self, givens: Sequence[int] = ()) -> dict[str, Any]:
        """The record that our JSON Lines have for the problem with these givens."""

    @abstractmethod
    def isomorph(self, givens: Rows, number: int, seed: int) -> tuple[Structure, Rows]:
        """The same problems in another form, such as with their values permuted."""

    @abstractmethod
    def count_isomorphs(self) -> float:
        """How many forms there are before they repeat. It may be infinite."""

    @abstractmethod
    def warm_ups(self) -> Iterable[Any]:
        """Trivial problems to run before the clock starts. The first is most like these."""

    @abstractmethod
    def in_words(self, values: Sequence[int]) -> str:
        """A solution as a message shows it."""

    # What a family with an objective defines.

    @property
    def goal(self) -> Goal | None:
        """Whether to minimise or to maximise. A subclass may simply say `goal = Goal.MINIMISE`."""
        return None

    def objective(self, values: Sequence[int]) -> int:
        """The objective of a solution, worked out from its values alone."""
        raise NotImplementedError(f"{type(self).__name__} has a goal, but no objective method")

    # What a family with givens defines.

    @property
    def given_width(self) -> int:
        """The length of a row of givens. Each is the value of that variable, or else 0."""
        return 0

    def with_givens(self, givens: Sequence[int]) -> Any:
        """The problem as its user states it. Its method `structure_and_givens` undoes this."""
        return self

    def problem_with(self, givens: Sequence[int]) -> Problem:
        """The lowered problem, in which the domain of each given is its value alone."""
        if not givens:
            return self.problem
        domains = list(self.problem.domains)
        for variable, given in enumerate(givens):
            if given:
                domains[variable] = (given,) if given in domains[variable] else ()
        return self.problem.within(domains)

    def build_tables(self) -> None:  # noqa: B027 - most families have none
        """Work out what its problems share and solvers read, before any clock starts."""

    # What a family may define.

    def reduce(self, variables: Variables) -> Iterable[Part]:
        """Yield constraints that leave out solutions, such as mirror images, but keep a best one.

        They are used only for the tasks `any` and `optimal`. This runs before `lower`, and may
        narrow `variables.domains`.
        """
        return ()

    @property
    def shown(self) -> int:
        """How many of the variables, from the first, tell one solution from another."""
        return self.width

    @property
    def parameters(self) -> dict[str, int | float]:
        """What to group results by: its `size`, and perhaps its `fill`."""
        size = getattr(self, "size", None)
        return {"size": size if isinstance(size, int) else self.shown}

    @property
    def compiler(self) -> str:
        """The program and version that translated it from the user's model, if one did."""
        return ""

    @property
    def objective_cutoff(self) -> int | None:
        """The worst objective that its domains leave room for, if they omit worse solutions."""
        return None

    def doubt_about_rejecting(self, given: Mapping[int, int]) -> str | None:
        """Why values that are in no solution here may be in one that `objective_cutoff` omits."""
        return None

    @property
    def needs_audit(self) -> bool:
        """Whether its lowering does more than restate it, and so could be at fault."""
        return True

    @property
    def fastest_backends(self) -> Sequence[str]:
        """The backends to try in turn, in case the fastest is not available or declines."""
        return "learn", "cpsat", "sat", "table"

    def code_paths(self) -> tuple[Hashable, set[str]]:
        """The kind of problem that a solver warms up for once, and the names of any further rules.

        Between them, its warm-ups have a rule of each of these names.
        """
        return self.family, set()

    def user_classes(self) -> tuple[type, ...]:
        """The classes of a user's own that it rests on, each once."""
        return () if is_built_in(type(self)) else (type(self),)

    def users_parts(self) -> Mapping[str, Callable[[], Problem]]:
        """By name, each part that a user wrote, with a function that lowers that part alone."""
        return {}

    def draw(self, values: Sequence[int]) -> str | None:
        """A picture in plain text of values that lie within their domains, if one helps."""
        return None

    # What follows from the above. A family overrides these only to be quicker or clearer.

    def stated_line(self, givens: Sequence[int]) -> str:
        """The problem on one line, from which it can be read again."""
        return json.dumps(self.stated_json(givens), separators=(",", ":"))

    def value_lines(self, rows: Rows) -> list[str]:
        """A line for each row of givens, or for each solution."""
        return [",".join(map(str, values[: self.shown])) for values in rows.tolist()]

    @cached_property
    def domains(self) -> Mapping[str, Domain]:
        """What `variables` returns, with each domain in ascending order."""
        stated, ordered = dict(self.variables()), Variables()
        distinct = {id(domain): domain for domain in stated.values()}  # Many variables share one.
        ascending = {key: ordered.domains[ordered.new(each)] for key, each in distinct.items()}
        return {name: ascending[id(domain)] for name, domain in stated.items()}

    @cached_property
    def width(self) -> int:
        """How many values a solution has."""
        return len(self.domains)

    @cached_property
    def value_type(self) -> str:
        """The smallest type that holds its values, as `array` and NumPy spell it."""
        ends = (abs(end) for each in self.domains.values() for end in (*each[:1], *each[-1:]))
        bits = max(ends, default=0).bit_length()
        return "b" if bits < 8 else "h" if bits < 16 else "i" if bits < 32 else "q"

    def fault_in(self, values: Sequence[int], givens: Sequence[int] = ()) -> Fault | None:
        """The first thing wrong with these values, or None if they are a solution."""
        if len(values) != self.width:
            return Fault(f"the solution has {len(values)} values, not {self.width}")
        if outside := self.fault_in_domains(values):
            return outside
        try:
            for fault in self.check(tuple(values)):
                return Fault(str(fault.reason), tuple(map(int, fault.cells)))
        except Exception as error:
            raise FaultyClass.of(str(self), "could not check a solution", error) from error
        return None

    def fault_in_domains(self, values: Sequence[int]) -> Fault | None:
        for at, (name, domain) in enumerate(self.domains.items()):
            if values[at] not in domain:
                if at >= self.shown and values[at] == left_out(self):
                    count = sum(value == values[at] for value in values[at:])
                    return Fault(f"no values of the {count:,} hidden variables make it a solution")
                return Fault(f"{name} is {values[at]}, which is outside its domain", (at,))
        return None

    def valid_rows(self, rows: Rows, givens: Rows | None = None) -> Rows:
        """For each row of values, whether it is a solution that keeps the same row of givens."""
        import numpy as np

        return np.array([not self.fault_in(values) for values in rows.tolist()], bool)

    @cached_property
    def problem(self) -> Problem:
        """The structure, lowered, with every one of its solutions."""
        variables = Variables(self.domains.values())
        return self._gather(variables, self.lower(variables))

    @cached_property
    def reduced_problem(self) -> Problem:
        """The structure, reduced and lowered. It has a best solution, if there is any."""
        if type(self).reduce is Structure.reduce:
            return self.problem
        variables = Variables(self.domains.values())
        reductions = list(self.reduce(variables))
        return self._gather(variables, chain(reductions, self.lower(variables)))

    @collector_paused()
    def _gather(self, variables: Variables, parts: Iterable[Part]) -> Problem:
        problem = Problem.of(variables, parts, self.shown)
        if (problem.objective and problem.objective.goal) != self.goal:
            raise ValueError("lower must yield an Objective just if there is a goal, and the same")
        return replace(problem, witnessed=self.width - self.shown)


def objective_of(structure: Structure, solution: Sequence[int]) -> int:
    try:
        objective = operator.index(structure.objective(tuple(solution)))
        if abs(objective) >= 2**63 - 1:
            raise OverflowError("it does not fit in 64 bits")
    except Exception as error:
        raise FaultyClass.of(str(structure), "could not work out an objective", error) from error
    return objective


def left_out(structure: Structure) -> int:
    """What stands for a hidden value that a solver did not give.

    It is the lowest signed number as wide as the value type, which lies in none of the domains.
    """
    return -(1 << 8 * array(structure.value_type).itemsize - 1)
