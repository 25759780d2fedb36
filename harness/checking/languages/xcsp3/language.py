"""Problems for a program that gives only one solution, made so that its one answer says much."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

from harness.checking.coverage import Coverage
from harness.checking.languages.language import CANDIDATES, Language
from harness.checking.languages.trees import Node, in_turns
from harness.checking.languages.xcsp3.draft import Xcsp3Draft
from harness.checking.languages.xcsp3.forms import CONSTRAINTS, Forms, tag, tuples
from harness.checking.subject import SolverUnderTest
from harness.running.audits.assignments import assignments
from harness.running.audits.searching import Values
from solvers import Instance, Query, Task
from solvers.families import Xcsp3

MOST_ASSIGNMENTS = 600
MOST_COPIES = 8
PINNED_TOGETHER = 4
SHARE_OF_OBJECTIVES = 0.3
SHARE_OF_TRIVIAL = 0.2
WITH_MANY_FORMS = ["intension"] * 7 + ["extension", "sum", "element", "slide"] * 2 + ["no_overlap"]
"""These get more turns than the others."""


class Xcsp3Language(Language[Xcsp3Draft]):
    name = "XCSP3"
    family = Xcsp3.family
    program_format = "xcsp3"
    draft = Xcsp3Draft

    def __init__(self, subject: SolverUnderTest, coverage: Coverage) -> None:
        super().__init__(subject, coverage)
        self._turns = in_turns(self.random, [*CONSTRAINTS, *WITH_MANY_FORMS])
        self._latest = deque[Xcsp3Draft](maxlen=CANDIDATES)
        self._to_pin: list[tuple[Xcsp3Draft, list[Values]]] = []

    def fixed(self) -> Iterator[Xcsp3Draft]:
        """They are few, since many programs take a second to start."""
        domains = dict.fromkeys(("x1", "x2", "x3"), (0, 1, 2))
        different = tag("allDifferent", list=list(domains))
        yield Xcsp3Draft(domains, (different,))
        yield Xcsp3Draft(dict.fromkeys(domains, (0, 1)), (different,))
        for goal, values in product(("maximize", "minimize"), ((1, 2, 3), (-3, -2, -1))):
            yield Xcsp3Draft(dict.fromkeys(domains, values), (different, tag(goal, "x2")))

    def draw(self) -> Xcsp3Draft:
        names = next(self._turns)
        while True:
            forms = Forms(self.random)
            draft = Xcsp3Draft(forms.domains, tuple(map(forms.constraint, names)))
            if draft.assignments <= MOST_ASSIGNMENTS:
                break
        if forms.chance(0.2):
            draft = draft.renamed({name: f"x[{n}]" for n, name in enumerate(draft.variables)})
        self._latest.append(draft)
        return draft

    def sharpened(self, draft: Xcsp3Draft) -> Xcsp3Draft:
        """A draft's own run looks for false solutions. A run that several share, for lost ones."""
        draft, solutions = self._most_telling(draft)
        if not solutions:
            return draft
        chosen = self.random.sample(solutions, min(len(solutions), MOST_COPIES))
        self._to_pin.append((draft, chosen))
        if len(self._to_pin) == PINNED_TOGETHER:
            return self._pinned_copies()
        may_overflow = "large numbers" in draft.features().traits
        if len(solutions) > 1 and not may_overflow and self.random.random() < SHARE_OF_OBJECTIVES:
            objective = Forms(self.random).objective(list(draft.variables))
            return replace(draft, items=(*draft.items, objective))
        return without_solutions(draft, solutions)

    def queries(self, instance: Instance) -> Iterator[Query]:
        if instance.goal:
            yield Query(Task.OPTIMAL, 1)
        yield Query(Task.ANY, 1)

    def _most_telling(self, chosen: Xcsp3Draft) -> tuple[Xcsp3Draft, list[Values]]:
        """A draft that allows everything or nothing mostly gives way to one that it beat."""
        beaten = sorted(self._latest, key=lambda each: -self.coverage.novelty(each.features()))
        for draft in dict.fromkeys([chosen, *beaten]):
            instance = draft.instance()
            assert isinstance(instance, Xcsp3)
            solutions = list(filter(instance.is_solution, assignments(instance)))
            if 0 < len(solutions) < draft.assignments or self.random.random() < SHARE_OF_TRIVIAL:
                break
        return draft, solutions

    def _pinned_copies(self) -> Xcsp3Draft:
        *earlier, latest = self._to_pin
        self._to_pin, lacked = [], self.coverage.unsupported
        taken = [each for each in earlier if not any(map(each[0].features().includes, lacked))]
        return pinned([(draft, each) for draft, chosen in (latest, *taken) for each in chosen])


def pinned(copies: Sequence[tuple[Xcsp3Draft, Values]]) -> Xcsp3Draft:
    """Drafts side by side, each pinned to a solution. A program that loses one finds none."""
    domains: dict[str, Sequence[int]] = {}
    items: list[Node] = []
    for draft, values in copies:
        copy = draft.renamed({old: f"x{n}" for n, old in enumerate(draft.variables, len(domains))})
        domains |= copy.variables
        items += [*copy.items, tag("instantiation", list=list(copy.variables), values=values)]
    return Xcsp3Draft(domains, tuple(items))


def without_solutions(draft: Xcsp3Draft, solutions: Sequence[Values]) -> Xcsp3Draft:
    """A table rules out every solution, so a program that allows anything more shows it."""
    names = list(draft.variables)
    rows = tuples(solutions) if len(names) > 1 else [value for (value,) in solutions]
    return replace(draft, items=(*draft.items, tag("extension", list=names, conflicts=rows)))
