"""How a solver is checked in a language, where a cause is named after what a shrunk problem has."""

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np

from harness.analysis.failures import Failure, without_particulars
from harness.checking.coverage import Coverage, Features
from harness.checking.languages.booleans.cnf import Cnf
from harness.checking.languages.booleans.opb import Opb
from harness.checking.languages.booleans.wcnf import Wcnf
from harness.checking.languages.constraints.language import Constraints
from harness.checking.languages.flatzinc.language import FlatZinc
from harness.checking.languages.language import CANDIDATES, Draft, Language
from harness.checking.languages.minizinc.language import MinizincLanguage
from harness.checking.languages.xcsp3.language import Xcsp3Language
from harness.checking.result import Result
from harness.checking.shrinking import again
from harness.checking.strategy import Case, Priority, Source, Strategy, Suite
from harness.checking.subject import SolverUnderTest, Trial
from harness.checking.variations import under
from harness.records.outcomes import Outcome
from harness.running.audits.assignments import FEW_ASSIGNMENTS, is_tiny
from solvers import Batch, Instance, Query
from solvers.structure import Structure

LANGUAGES: Sequence[type[Language[Any]]] = (
    FlatZinc,
    Xcsp3Language,
    MinizincLanguage,
    Cnf,
    Wcnf,
    Opb,
    Constraints,
)

OWN_FORMAT_WEIGHT = 8
"""A program's own format gets this many times the budget that Sudoku does."""
MOST_DRAWS = 500
SHARE_NEAR_KNOWN = 0.1
"""So many draws may have the features of a known failure, since another may lie behind it."""
MOST_QUESTIONS = 8
"""A solver that declines a problem is asked about so many smaller ones."""
RANDOM = "a random problem"
VERBS = {"wrong": "is wrong", "timeout": "hangs", "crash": "crashes", "error": "raises"}
BESIDE_THE_POINT = re.compile(r"(?<=SIGSEGV).*|(?<=SIGFPE).*|[^:\n]*\b[Ww]arning\b.*\n?|:")
"""Neither warnings, nor the last words before a processor's fault, tell two crashes apart."""
LINE_NUMBER = re.compile(r"(?<=\bline )\d+")
"""In a program's last words, this is mostly a line of its input, which shrinking moves."""


class Languages(Strategy[Instance]):
    most_causes = 100
    shrinks_at_once = varies_options = True

    def __init__(self, subject: SolverUnderTest, result: Result) -> None:
        super().__init__(subject, result)
        self._languages = [language(subject, Coverage()) for language in LANGUAGES]
        self._written = lru_cache(maxsize=4)(self._take_apart)
        self._guilty: list[tuple[Failure[Instance], Features]] = []
        """Each failure so far, shrunk, with the features that it still has."""

    @property
    def weight(self) -> float:
        return max((source.weight for source in self.sources), default=1)

    def make_sources(self) -> Iterator[Source]:
        scope = self.subject.scope
        for language in self._languages:
            is_named = language.family in scope.named_families
            is_own = language.is_the_solvers_own() and scope.includes(language.family)
            if (is_named or is_own) and not language.is_refused():
                yield Drafts(
                    language, Priority.NAMED if is_named else Priority.FIXED, self._known_in
                )

    def owns(self, structure: Structure) -> bool:
        return isinstance(structure, Instance) and bool(self._find(structure))

    def is_easy(self, problem: Instance) -> bool:
        return is_tiny(problem, FEW_ASSIGNMENTS)

    def note(self, trial: Trial) -> None:
        instance = trial.batch.structure
        assert isinstance(instance, Instance)
        language, draft = self._parts(instance)
        coverage = self.result.coverage.setdefault(language.name, language.coverage)
        coverage.timeouts += int(trial.attempts.with_outcome(Outcome.TIMEOUT)[0])
        if not trial.attempts.with_outcome(Outcome.SKIPPED)[0]:
            coverage.add(under(trial.variation, draft.features()))
        elif not trial.variation:  # Other options may take fewer problems than the user's.
            if not any(map(draft.features().includes, coverage.unsupported)):
                declined = self._plainest_declined(draft, trial.query)
                for wider in [each for each in coverage.unsupported if each.includes(declined)]:
                    del coverage.unsupported[wider]
                coverage.unsupported[declined] = trial.attempts.details[0] or ""
            coverage.refuse(draft.features())

    def smaller(self, failure: Failure[Instance]) -> Iterator[Callable[[], Instance]]:
        """Shrinking keeps clear of the known failures, since it might slide into one of them."""
        known = self._known_in(self._features(failure))
        for draft, features in self._smaller_drafts(failure):
            if len(self._known_in(features)) <= len(known):
                yield draft.instance

    def cause(self, failure: Failure[Instance], count: int) -> str:
        """It also names the other constraints that have failed from the same cause."""
        features = self._features(failure)
        guilty = [(each.cause, its) for each, its in self._guilty if each.kind == failure.kind]
        own = {cause for cause, its in guilty if its == features}
        names = {name for cause, its in guilty if cause in own for name in its.constraints}
        also = ", ".join(sorted(names - features.constraints))
        return f"it {VERBS[failure.kind]} on {features}" + f" (also on {also})" * bool(also)

    def is_alike(self, one: Failure[Instance], other: Failure[Instance]) -> bool:
        """One bug can give any kind of wrong answer, but it crashes with one message."""
        reasons = [BESIDE_THE_POINT.sub("", each.reason) for each in (one, other)]
        if one.kind == "crash":
            reasons = [LINE_NUMBER.sub("", reason) for reason in reasons]
        said = {"".join(without_particulars(reason).split()) for reason in reasons}
        return one.kind == other.kind and (one.kind in ("wrong", "timeout") or len(said) == 1)

    def is_known(self, failure: Failure[Instance]) -> bool:
        """A problem of the user's is always shrunk, since a large one has most features."""
        known = self._known_in(self._features(failure)) if failure.name.startswith(RANDOM) else ()
        return any(self.is_alike(failure, each) for each in known)

    def settle(self, failure: Failure[Instance]) -> Failure[Instance]:
        """A failure has the cause of an earlier one that it is akin to, or is one step from."""
        features, language = self._features(failure), self._parts(failure.puzzle)[0]
        language.guilty |= features.constraints
        akin = (each for each, its in self._guilty if features.is_akin(its, language.kin))
        earlier = next((each for each in akin if self.is_alike(failure, each)), None)
        cause = (earlier or self._one_step_from(failure) or failure).cause
        self._guilty.append((replace(failure, cause=cause), features))
        of_the_cause = [(each, its) for each, its in self._guilty if each.cause == cause]
        return min(of_the_cause, key=lambda pair: pair[1].count)[0]

    def _one_step_from(self, failure: Failure[Instance]) -> Failure[Instance] | None:
        """The known failure that this one turns into, as when a reified call is made plain."""
        for draft, features in islice(self._smaller_drafts(failure), MOST_DRAWS):
            for earlier in self._known_in(features):
                with suppress(ValueError):
                    if self.is_alike(failure, earlier) and again(self, failure, draft.instance()):
                        return earlier
        return None

    def _smaller_drafts(self, failure: Failure[Instance]) -> Iterator[tuple[Draft, Features]]:
        for each in self._parts(failure.puzzle)[1].smaller():
            yield each, under(failure.variation, each.features())

    def _plainest_declined(self, draft: Draft, query: Query) -> Features:
        """Drop features while the solver still declines, to learn which it does not support."""
        tried, smaller = {draft.features()}, islice(draft.smaller(), MOST_DRAWS)
        while len(tried) <= MOST_QUESTIONS and (each := next(smaller, None)):
            if (features := each.features()) in tried or not draft.features().includes(features):
                continue
            try:
                instance = each.instance()
            except ValueError:
                continue
            tried.add(features)
            attempts = self.subject.supervisor.run_all(Batch.of(instance), query.on(instance))
            if attempts.with_outcome(Outcome.SKIPPED)[0]:
                draft, smaller = each, islice(each.smaller(), MOST_DRAWS)
        return draft.features()

    def _known_in(self, features: Features) -> list[Failure[Instance]]:
        """The failures so far whose features are all among these."""
        return [failure for failure, guilty in self._guilty if features.includes(guilty)]

    def _features(self, failure: Failure[Instance]) -> Features:
        return under(failure.variation, self._parts(failure.puzzle)[1].features())

    def _parts(self, instance: Instance) -> tuple[Language[Any], Draft]:
        found = self._find(instance)
        assert found
        return found

    def _find(self, instance: Instance) -> tuple[Language[Any], Draft] | None:
        return self._written(instance, instance.source_file)  # Equal ones may differ in their text.

    def _take_apart(self, instance: Instance, _: object) -> tuple[Language[Any], Draft] | None:
        for language in self._languages:
            with suppress(ValueError):
                return language, language.draft.of(instance)
        return None


class Drafts(Source):
    """The problems of one language. Its time goes to the features that have met the least."""

    def __init__(
        self,
        language: Language[Any],
        priority: Priority,
        known_in: Callable[[Features], Sequence[Failure[Instance]]],
    ) -> None:
        self._language, self._priority, self._known_in = language, priority, known_in
        self._goes_near_known = False
        if language.program_format and language.is_the_solvers_own():
            self.weight = OWN_FORMAT_WEIGHT

    def suites(self) -> Iterator[Suite]:
        drafts = (each for each in self._language.fixed() if self._is_useful(each.features()))
        yield self._suite(drafts, "a fixed case")

    def draw(self, causes: Collection[str]) -> Suite | None:
        self._goes_near_known = bool(causes) and self._language.random.random() < SHARE_NEAR_KNOWN
        novelty: dict[Draft, float] = {}
        supervisor = self._language.subject.supervisor
        for _ in range(MOST_DRAWS):
            draft = self._language.draw()
            if self._is_useful(features := self._features(draft)):
                novelty[draft] = self._language.coverage.novelty(features)
            if len(novelty) == CANDIDATES:
                break
        if not novelty and supervisor.variation:  # Those options fail whatever the problem is.
            supervisor.variation = {}
            return self.draw(causes)
        if not novelty:
            return None
        chosen = max(novelty, key=novelty.__getitem__)
        sharpened = self._language.sharpened(chosen)
        is_useful = sharpened is chosen or self._is_useful(self._features(sharpened))
        return self._suite(iter([sharpened if is_useful else chosen]), RANDOM)

    def _features(self, draft: Draft) -> Features:
        return under(self._language.subject.supervisor.variation, draft.features())

    def _is_useful(self, features: Features) -> bool:
        """A known hang is never tried again, since it would cost the whole time limit."""
        known = self._known_in(features)
        if any(each.kind == "timeout" or not self._goes_near_known for each in known):
            return False
        return not self._language.coverage.rules_out(features)

    def _suite(self, drafts: Iterator[Draft], name: str) -> Suite:
        cases = (case for draft in drafts if (case := self._case(draft, name)))
        family = self._language.family
        return Suite(family, cases, self._priority, seconds=1.0, most_timeouts=8, is_varied=True)

    def _case(self, draft: Draft, name: str) -> Case | None:
        subject = self._language.subject
        try:
            instance = draft.instance()
        except ValueError:
            return None
        tasks = {task.on(instance) for task in subject.scope.tasks}
        if not (queries := [q for q in self._language.queries(instance) if q.task in tasks]):
            return None
        taken = (each for each in queries if not subject.supervisor.declines(instance, each))
        values = draft.planted()
        planted = np.array([[values[each] for each in instance.domains]]) if values else None
        name = f"{name} in {self._language.name}"
        return Case(name, Batch.of(instance), next(taken, queries[0]), planted=planted)
