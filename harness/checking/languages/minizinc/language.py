"""Small models whose solutions are counted, so that one run tries every assignment."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from math import ceil

from harness.checking.languages.language import Language
from harness.checking.languages.minizinc.draft import FILES, MinizincDraft
from harness.checking.languages.minizinc.forms import GLOBALS, OPERATORS, Forms, array, call
from harness.checking.languages.trees import Node, Term, in_turns, node
from solvers import Instance, Query, Task
from solvers.engines.minizinc_driver import Driver
from solvers.families import Minizinc

MOST_ASSIGNMENTS = 400
FEW_DRAFTS, MOST_DRAWS = 4, 20
FORM = re.compile(r"^fzn_|_(int|bool|set|opt|low_up|reif|imp)(?=_|$)")
"""What the name of a library's file adds to that of its global."""
VARIABLE_CHOICES = ("input_order", "first_fail", "anti_first_fail", "smallest", "largest")
VALUE_CHOICES = ("min", "max", "median", "split", "reverse_split")


class MinizincLanguage(Language[MinizincDraft]):
    name = "MiniZinc"
    family = Minizinc.family
    program_format = "minizinc"
    draft = MinizincDraft

    def is_the_solvers_own(self) -> bool:
        """The backend `minizinc` stands in for a program that reads models."""
        spec = self.subject.supervisor.spec
        return spec.target == "minizinc" and "model" not in spec.options

    def fixed(self) -> Iterator[MinizincDraft]:
        """They are few, since each takes several runs of MiniZinc."""
        names = "x1", "x2", "x3"
        different = node("constraint", call("all_different", array(names)))
        yield MinizincDraft(dict.fromkeys(names, (1, 2, 3)), (different,))
        for goal, values in (("minimize", (1, 2, 3)), ("maximize", (-3, -2, -1))):
            yield MinizincDraft(
                dict.fromkeys(names, values), (different, node("solve", goal, "x2"))
            )

    def draw(self) -> MinizincDraft:
        """A run costs about the same whatever its size, so the largest of a few drafts is taken."""
        while True:
            names = next(self._turns)
            # Drawing new names at once would favour the smallest constraints.
            drafts = (self._draft(names) for _ in range(MOST_DRAWS))
            fitting = (each for each in drafts if 1 < each.assignments <= MOST_ASSIGNMENTS)
            if few := list(islice(fitting, FEW_DRAFTS)):
                return max(few, key=lambda draft: draft.assignments)

    def _draft(self, names: Sequence[str]) -> MinizincDraft:
        forms = Forms(self.random)
        items = tuple(node("constraint", forms.constraint(name)) for name in names)
        draft = MinizincDraft(forms.domains, items)
        return replace(draft, items=(*items, *_solve_item(forms, draft)))

    @cached_property
    def _turns(self) -> Iterator[Sequence[str]]:
        """The globals that the solver's library redefines get at least two turns in three."""
        names, redefined = [*GLOBALS, *OPERATORS], self._redefined()
        times = ceil(2 * len(names) / len(redefined)) if redefined else 0
        return in_turns(self.random, names + redefined * times)

    def _redefined(self) -> list[str]:
        """The globals for which the solver's library has files of its own."""
        spec = self.subject.supervisor.spec
        if not self.is_the_solvers_own():
            return []
        files = Driver(solver=spec.options.get("solver", Driver.solver)).library_files or ()
        stems = {FORM.sub("", each).replace("_", "") for each in files}
        return [name for name in GLOBALS if FILES.get(name, name).replace("_", "") in stems]

    def queries(self, instance: Instance) -> Iterator[Query]:
        if instance.goal:
            yield Query(Task.OPTIMAL, 1)
        yield Query(Task.COUNT, MOST_ASSIGNMENTS + 1)
        yield Query(Task.ANY, 1)


def _solve_item(forms: Forms, draft: MinizincDraft) -> list[Node]:
    """Most models have the plain `solve satisfy`, for which a draft needs no item."""
    integers = [name for name in draft.variables if name[0] == "x"]
    if not integers or forms.chance(0.75):
        return []
    goal: list[Term] = [forms.pick("minimize", "maximize"), forms.pick(*integers)]
    choices = forms.pick(*VARIABLE_CHOICES), f"indomain_{forms.pick(*VALUE_CHOICES)}"
    search = "::", call("int_search", array(integers), *choices)
    return [node("solve", *(goal if forms.chance(0.3) else (*search, "satisfy")))]
