"""FlatZinc as a language of `check`: which predicates a solver has, and what it is asked."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import sqrt
from typing import Self

from harness.checking.coverage import Coverage, Features
from harness.checking.languages.flatzinc import drawing
from harness.checking.languages.flatzinc.model import Model, parse
from harness.checking.languages.flatzinc.predicates import CATALOGUE, NOBODYS, Predicate, Synonyms
from harness.checking.languages.flatzinc.simplifying import simpler
from harness.checking.languages.flatzinc.traits import traits_of
from harness.checking.languages.language import CANDIDATES, Draft, Language, read, text_of
from harness.checking.subject import SolverUnderTest
from harness.running.audits.assignments import is_tiny
from solvers import Batch, Instance, Query, Task

CALLS = (1, 1, 1, 2, 2, 3)
"""How many a small model has, besides any of `bool2int`."""
SHARE_OF_LARGER = 0.04
"""Each takes about ten times as long as a small model."""
RELATION = re.compile(r"_(eq|ne|le|lt|ge|gt|lq|less|lesseq|reif|imp)(?![a-z])")
TYPE = re.compile(r"(?<![a-z])(int|bool|set)(?![a-z])")
ARITHMETIC = ("int_abs", "int_times", "int_div", "int_mod", "int_pow")
PROMISING = 3
"""The weight of a predicate that is likely to have a bug, where the usual one is 1."""
LONGEST = 200_000
"""A user's file that has more characters than this is not taken apart."""
ALL_SOLUTIONS, MANY_SOLUTIONS = 5000, 200
"""Where counts stop on a small model, and on a larger one."""


@dataclass(frozen=True)
class FlatZincDraft(Draft):
    model: Model
    solution: Mapping[str, int] | None = field(default=None, compare=False)

    @classmethod
    def of(cls, instance: Instance) -> Self:
        if len(text := text_of(instance, FlatZinc.family)) > LONGEST:
            raise ValueError("it is too long to shrink")
        return cls(parse(text))

    def instance(self) -> Instance:
        if not self.model.is_legal():
            raise ValueError("its meaning is left open")
        return read(self.model.text(), "fzn")

    def features(self) -> Features:
        names = frozenset(call.predicate.label for call in self.model.calls)
        return Features(names, traits_of(self.model))

    def smaller(self) -> Iterator[Self]:
        return map(type(self), simpler(self.model))

    def planted(self) -> Mapping[str, int] | None:
        return self.solution


class FlatZinc(Language[FlatZincDraft]):
    name, family, program_format, draft = "FlatZinc", "flatzinc", "flatzinc", FlatZincDraft

    def __init__(self, subject: SolverUnderTest, coverage: Coverage) -> None:
        super().__init__(subject, coverage)
        self._predicates: list[Predicate] = []
        """Those that the fixed cases have shown it to have."""
        self._weights: list[float] = []
        self._weighed_for = 0, 0
        self._waiting: list[list[Predicate]] = []

    def fixed(self) -> Iterator[FlatZincDraft]:
        """A plain call of each predicate. What comes of one decides which are tried next."""
        for synonyms in sorted(CATALOGUE, key=lambda each: not each[0].is_standard):
            yield from self._first_that_it_has(synonyms)
        for predicate in (each for each in self._predicates if each.name in ARITHMETIC):
            yield from map(FlatZincDraft, drawing.arithmetic_models(predicate))
        yield from map(FlatZincDraft, drawing.objective_models())
        forms = [form for predicate in self._predicates for form in predicate.reified()]
        for form in sorted(forms, key=lambda form: not form.is_standard):
            yield from self._first_that_it_has((form,))

    def draw(self) -> FlatZincDraft:
        """The drafts that compete for a turn have the same predicates, and differ in their traits.

        Otherwise those with the most calls would win, in which one call can mask another's bug.
        """
        if not self._waiting:
            chosen = self._some_predicates(self.random.choice(CALLS))
            self._waiting = [chosen] * CANDIDATES
        return FlatZincDraft(drawing.small_model(self.random, self._waiting.pop()))

    def sharpened(self, draft: FlatZincDraft) -> FlatZincDraft:
        """Now and then, a larger model of the same predicates, on which a solver must search."""
        if self.random.random() >= SHARE_OF_LARGER:
            return draft
        predicates = [call.predicate for call in draft.model.calls] + self._some_predicates(2)
        return FlatZincDraft(*drawing.planted_model(self.random, predicates))

    def queries(self, instance: Instance) -> Iterator[Query]:
        """A program that cannot list solutions would count them on our rewriting of the file."""
        flags = self.subject.supervisor.entrant.options.get("flags", "a")
        if instance.goal:
            yield Query(Task.OPTIMAL, 1)
        elif "a" in flags.split("+"):
            yield Query(Task.COUNT, ALL_SOLUTIONS if is_tiny(instance) else MANY_SOLUTIONS)
            yield Query(Task.UNIQUE, 2)
        yield Query(Task.ANY, 1)

    def kin(self, constraint: str) -> str:
        return RELATION.sub("", constraint)

    def _some_predicates(self, count: int) -> list[Predicate]:
        predicates = self._predicates or CATALOGUE[0]
        if self._weighed_for != (state := (len(predicates), len(self.guilty))):
            self._weights, self._weighed_for = list(self._weigh(predicates)), state
        return self.random.choices(predicates, self._weights, k=count)

    def _weigh(self, predicates: Sequence[Predicate]) -> Iterator[float]:
        """Relatives share much of their code, and so share their turns. A few Booleans have few
        cases, and arithmetic has many. A bug for one type is often there for the others too."""
        relatives = Counter(self.kin(each.name) for each in predicates)
        failed = {TYPE.sub("", name) for name in self.guilty}
        for each in predicates:
            is_suspect = each.label not in self.guilty and TYPE.sub("", each.label) in failed
            weight = 1 / sqrt(relatives[self.kin(each.name)])
            weight = PROMISING if is_suspect or each.name in ARITHMETIC else weight
            yield weight / 4 if each.has_few_cases else weight

    def _first_that_it_has(self, synonyms: Synonyms) -> Iterator[FlatZincDraft]:
        """Of the names that it lacks, only a builtin's is listed: no solver has all the others."""
        unsupported, builtins = self.coverage.unsupported, {}
        for predicate in filter(self._may_be_tried, synonyms):
            yield (draft := FlatZincDraft(drawing.plain_model(predicate)))
            if (reason := unsupported.pop(draft.features(), None)) is None:
                self._predicates.append(predicate)
                return
            if predicate.is_standard:
                builtins[draft.features()] = reason
        unsupported |= builtins

    def _may_be_tried(self, predicate: Predicate) -> bool:
        options = self.subject.supervisor.entrant.options
        named = "+".join(options.get(key, "") for key in ("all_different", "table", "globals"))
        is_known = predicate.is_standard or predicate.name in named.split("+")
        return is_known or self._says_what_it_lacks

    @cached_property
    def _says_what_it_lacks(self) -> bool:
        """If it crashes on a predicate that nobody has, a crash on another name proves nothing."""
        instance = FlatZincDraft(drawing.plain_model(NOBODYS)).instance()
        return not self.subject.trial(Batch.of(instance), next(self.queries(instance))).failed[0]
