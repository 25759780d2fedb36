"""Checking one solver: on fixed cases, on the user's problems, then on random ones."""

import math
import time
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from harness.analysis.failures import AnyFailure
from harness.checking import causes
from harness.checking.instances.strategy import Instances
from harness.checking.languages.strategy import Languages
from harness.checking.result import Result
from harness.checking.shrinking import again, shrink, smallest
from harness.checking.strategy import Case, Priority, Relative, Source, Strategy, Suite
from harness.checking.subject import SolverUnderTest, Trial
from harness.checking.sudoku.strategy import Sudoku
from harness.records.blocks import Block
from harness.records.outcomes import Outcome, Verdict
from solvers import Query, Task
from solvers.instance import SUDOKU

STRATEGIES: Sequence[type[Strategy[Any]]] = (Sudoku, Languages, Instances)

MOST_LOOKED_AT = 16
"""Of the failures in one trial."""
SHORTEST_LIMIT = 0.2
OWED_THE_WHOLE_LIMIT = 3
"""With --strict, so many problems that were cut short get all of --timeout."""
MOST_TO_SHRINK, LEAST_TO_SHRINK = 4.0, 0.5
"""Seconds for each failure."""


@dataclass(frozen=True)
class Budget:
    """The time for one solver. With 0, only the fixed cases are run, and they have no limit."""

    seconds: float
    overrun: float
    """How much longer the fixed cases may take, since they find the most bugs."""
    began: float = field(default_factory=time.monotonic)

    def share(self, part: float) -> "Budget":
        """The first part of what is left of it."""
        spent = min(time.monotonic() - self.began, self.seconds)
        return Budget(spent + (self.seconds - spent) * part, self.overrun * part, self.began)

    @property
    def to_shrink(self) -> float:
        return min(MOST_TO_SHRINK, max(LEAST_TO_SHRINK, self.seconds / 8 or math.inf))

    @property
    def to_shrink_at_once(self) -> float:
        """A large budget allows more, which a solver that is slow to start needs."""
        return max(MOST_TO_SHRINK, self.seconds / 8)

    def end_of_hunt(self, failures: int) -> float:
        """When to stop trying random problems, so that there is time to shrink these failures."""
        return self.began + self.seconds - failures * self.to_shrink

    @property
    def left(self) -> float:
        """The seconds until even the fixed cases must stop."""
        end = self.began + self.seconds + self.overrun if self.seconds else math.inf
        return end - time.monotonic()


def examine(
    subject: SolverUnderTest,
    files: Sequence[Block],
    saved: Sequence[Block],
    tell: Callable[[str], None],
) -> Result:
    """Examine the solver with each strategy in turn. Each leaves time for those that follow."""
    entrant, options = subject.supervisor.entrant, subject.options
    result, budget = Result(entrant.label, options.strict), Budget(options.budget, options.overrun)
    strategies = [strategy(subject, result) for strategy in STRATEGIES]
    own_files, own_saved = _dealt(files, strategies), _dealt(saved, strategies)
    waiting = deque(sorted(strategies, key=lambda each: -each.weight))
    while waiting:
        strategy = waiting.popleft()
        later = sum(each.weight for each in waiting if each.sources)
        share = budget.share(strategy.weight / (strategy.weight + later))
        Examination(strategy, share, tell).run(own_files[strategy], own_saved[strategy])
    wanted = [*(each.batch.structure.family for each in files), *subject.scope.families, SUDOKU]
    result.declined = next(filter(None, map(subject.refusals.get, wanted)), None)
    result.remarks = entrant.remarks(did_well=result.solved_any and not result.failures)
    result.seconds = time.monotonic() - budget.began
    return result


def _dealt(
    blocks: Sequence[Block], strategies: Sequence[Strategy[Any]]
) -> dict[Strategy[Any], list[Block]]:
    dealt: dict[Strategy[Any], list[Block]] = {each: [] for each in strategies}
    for block in blocks:
        dealt[next(each for each in strategies if each.owns(block.batch.structure))].append(block)
    return dealt


class Examination:
    """Hunts with one strategy, and adds what it finds to that strategy's result."""

    def __init__(
        self, strategy: Strategy[Any], budget: Budget, tell: Callable[[str], None]
    ) -> None:
        self._strategy, self._budget, self._result = strategy, budget, strategy.result
        self._subject, self._options = strategy.subject, strategy.subject.options
        self._report_progress = tell
        self._found: dict[str, AnyFailure] = {}
        """The first failure of each cause."""
        self._of_earlier_hunts = len(self._result.failures)
        self._slowest_failure = 0.0
        self._spare = defaultdict[Source, deque[Suite]](deque)
        self._cut_short: list[Case] = []
        """The problems that timed out under a shortened limit."""
        self._most_for_retries = max(0, budget.end_of_hunt(0) - time.monotonic()) / 3
        self._least_limit: float | None = None
        """Several times the solver's time on an easy problem, which a shortened limit allows."""

    def run(self, files: Sequence[Block], saved: Sequence[Block]) -> None:
        self._subject.history.clear()
        self._subject.supervisor.variation = {}
        self._run_fixed_suites()
        self._run_files(files)
        self._run_saved_failures(saved)
        self._run_random_suites()
        self._subject.supervisor.variation = {}
        self._retry_cut_short()
        self._shrink_failures()

    # The steps.

    def _run_fixed_suites(self) -> None:
        for source in self._strategy.sources:
            for suite in () if self._has_enough else source.suites():
                if suite.priority is Priority.SPARE or self._is_too_late_for(suite):
                    self._spare[source].append(suite)
                else:
                    self._cover(suite)

    def _run_files(self, blocks: Sequence[Block]) -> None:
        taken = [block for block in blocks if self._run_block(block, self._options.timeout)]
        if not self._has_enough:  # Otherwise that is the reason for any gap.
            self._result.gaps += self._strategy.gaps([block.batch.structure for block in taken])

    def _run_saved_failures(self, blocks: Sequence[Block]) -> None:
        """A saved failure may be trivial, and be another solver's, so it earns no pass."""
        solved_any, limit = self._result.solved_any, self._options.timeout
        for block in blocks:
            if self._strategy.shortens_saved_failures:
                limit = self._time_limit(self._budget.seconds / 4)
            if self._strategy.is_in_scope(block.batch.structure):
                self._subject.supervisor.variation = self._subject.variations.named_in(block.id(0))
                self._run_block(block, limit)
        self._subject.supervisor.variation = {}
        self._result.solved_any = solved_any

    def _run_random_suites(self) -> None:
        """The next turn goes to the source that has had the least of its share of the time."""
        spent = dict.fromkeys(self._strategy.sources, 0.0)
        while spent and not self._has_enough:
            began = time.monotonic()
            for_retries = min(self._most_for_retries, len(self._cut_short) * self._options.timeout)
            if began >= self._deadline - for_retries:
                for suites in self._spare.values():
                    self._result.unreached += [suite.name for suite in suites]
                return
            source = min(spent, key=spent.__getitem__)
            self._subject.variations.take_turn(only_the_seed=not self._strategy.varies_options)
            if self._spare[source]:
                self._cover(self._spare[source].popleft())
            elif suite := source.draw(self._found):
                self._report_progress("random problems")
                self._run_suite(suite, self._deadline)
            else:
                del spent[source]
                continue
            spent[source] += (time.monotonic() - began) / source.weight

    def _retry_cut_short(self) -> None:
        """Spend the time that is left on problems that were cut short, proper ones first.

        Only this catches a solver that gives up after some seconds and says "no solution".
        """
        for number, case in enumerate(sorted(self._cut_short, key=lambda case: not case.is_proper)):
            left, timeout = self._deadline - time.monotonic(), self._options.timeout
            is_owed = self._options.strict and number < OWED_THE_WHOLE_LIMIT
            is_owed = is_owed and not self._result.overran
            if self._has_enough or (left <= 0 and not is_owed):
                return
            self._report_progress("problems that were cut short")
            self._subject.allow(timeout if is_owed else min(timeout, left))
            self._ask(case)

    def _shrink_failures(self) -> None:
        self._prepare_to_shrink()
        room = 1 if self._fails_on_all else self._room_for_causes
        for cause in sorted(self._found, key=causes.rank)[:room]:
            self._report_progress("shrinking a failure")
            seconds = 0 if self._strategy.shrinks_at_once else self._budget.to_shrink
            self._result.failures.append(shrink(self._strategy, self._found[cause], seconds))

    def _prepare_to_shrink(self) -> None:
        """The solver gets ample time to fail again, but not to hang on a smaller problem."""
        ample = max(1 + 4 * self._slowest_failure, self._least_limit or 0)
        self._subject.allow(min(self._options.timeout, ample))

    # Asking the solver.

    def _cover(self, suite: Suite) -> None:
        self._report_progress(f"conformance on {suite.name}")
        if self._run_suite(suite, math.inf):
            self._result.suites.append(suite.name)

    def _run_suite(self, suite: Suite, deadline: float) -> bool:
        """Return whether the solver made any attempt."""
        result = self._result
        attempts, most_timeouts = result.attempts, result.tally["timeout"] + suite.most_timeouts
        for case in suite.cases:
            if self._has_enough or time.monotonic() > deadline:
                break
            is_too_slow = result.tally["timeout"] >= most_timeouts
            if is_too_slow and not (suite.is_varied and result.has_answered):
                break
            if self._is_too_late_for(suite):
                result.has_cases_left = True
                break
            if not len(allowed := case.batch[self._subject.may_ask(case.batch)]):
                continue
            self._subject.allow(self._time_limit(suite.seconds))
            trial = self._ask(replace(case, batch=allowed), deadline)
            if self._least_limit is None:
                self._least_limit = self._limit_after(trial)
            for relative in case.relatives(trial):
                self._compare_counts(trial, relative, deadline)
        return result.attempts > attempts

    def _run_block(self, block: Block, limit: float) -> bool:
        """Return whether the solver takes such problems."""
        self._report_progress(block.source)
        self._subject.allow(limit)
        queries = self._subject.queries(block.batch.structure)
        if queries and len(block := block[self._subject.may_ask(block.batch)]):
            for query in queries:
                self._record(self._subject.trial(block.batch, query), block.id)
        return bool(queries)

    def _compare_counts(self, base: Trial, relative: Relative, deadline: float) -> None:
        """This finds a lie even where no referee can say which of the two answers is wrong."""
        case = Case(f"a puzzle with {relative.name}", relative.batch, base.query)
        trial = self._ask(case, deadline)
        old, new = base.counts[: len(trial.counts)], trial.counts
        broken = np.flatnonzero((old >= 0) & (new >= 0) & relative.contradict(old, new))
        if broken.size and not (self._found or self._result.failures[self._of_earlier_hunts :]):
            at = int(broken[0])
            failure = replace(
                self._subject.failure(trial, "related puzzles", at),
                reason=f"it counts {old[at]} for a puzzle, but {new[at]} with {relative.name}",
                cause="its counts contradict each other",
                before=(base.batch.puzzle(at),),
            )
            self._result.failures.append(failure)

    def _ask(self, case: Case, deadline: float = math.inf) -> Trial:
        trial = self._subject.trial(case.batch, case.query, deadline, case.planted)
        self._result.count_case(case.name, trial)
        self._record(trial, lambda _: case.name, case.is_proper)
        return trial

    def _record(self, trial: Trial, name: Callable[[int], str], is_proper: bool = False) -> None:
        result, had_whole_limit = self._result, trial.limit == self._options.timeout
        result.count(trial)
        self._strategy.note(trial)
        solved = trial.batch[(trial.verdicts == Verdict.CORRECT) & (trial.counts > 0)]
        result.solved_any = result.solved_any or not all(map(self._strategy.is_trivial, solved))
        # Until it has answered something, the time limit may be too short for it to start.
        hangs = self._strategy.hangs(trial) if result.has_answered else []
        hangs = [at for at in hangs if not self._was_still_counting(trial, at)]
        failed = np.flatnonzero(trial.failed).tolist() + (hangs if had_whole_limit else [])
        for at in failed[:MOST_LOOKED_AT]:
            seconds = 0.0 if at in hangs else trial.attempts.rows["total_s"][at]
            self._keep(self._strategy.failure(trial, name(at), at), seconds)
        for at in np.flatnonzero(trial.attempts.with_outcome(Outcome.TIMEOUT)).tolist():
            late = Case(name(at), trial.batch[at : at + 1], trial.query, is_proper)
            if had_whole_limit:
                result.overran += 1
            elif at in hangs and self._is_worth_waiting(self._strategy.failure(trial, "", at)):
                self._subject.allow(self._options.timeout)
                self._ask(late)
            else:
                self._cut_short.append(late)
        self._subject.allow(trial.limit)

    def _was_still_counting(self, trial: Trial, at: int) -> bool:
        """A solver that starts afresh for each solution can outlast the limit on a tiny count.

        Counting to 1 and to 4 shows whether it gets on with this problem, and at what pace.
        """
        if trial.query.task is not Task.COUNT:
            return False
        seconds, timeout = [], self._options.timeout
        for limit in (1, 4):
            self._subject.allow(min(timeout, limit * max(1, self._least_limit or 0)))
            few = self._subject.trial(trial.batch[at : at + 1], Query(Task.COUNT, limit))
            if few.counts[0] != limit:
                return False
            seconds.append(float(few.attempts.rows["total_s"][0]))
        one, four = seconds
        return four > 1.5 * one and (four - one) / 3 * trial.query.limit > timeout / 2

    def _keep(self, failure: AnyFailure, seconds: float) -> None:
        if failure.cause in self._found or self._strategy.is_known(failure):
            return
        self._slowest_failure = max(self._slowest_failure, seconds)
        if self._strategy.shrinks_at_once:
            self._report_progress("shrinking a failure")
            self._prepare_to_shrink()
            least = smallest(self._strategy, failure, self._budget.to_shrink_at_once)
            if failure.kind == "timeout" and least is not failure:
                least = self._if_it_still_hangs(least, failure)
            name = failure.name if least is failure else f"{failure.name}, shrunk"
            failure = self._strategy.settle(replace(least, name=name))
        self._found[failure.cause] = failure

    def _if_it_still_hangs(self, least: AnyFailure, whole: AnyFailure) -> AnyFailure:
        """Shrinking has a short limit, so it may end at a problem on which the solver is slow."""
        self._subject.allow(self._options.timeout)
        hangs = again(self._strategy, least, least.puzzle)
        self._prepare_to_shrink()
        return replace(least, reason=whole.reason) if hangs else whole

    def _is_worth_waiting(self, hang: AnyFailure) -> bool:
        """The first hang gets the whole --timeout at any budget, since it decides the verdict."""
        is_first = all(each.kind != hang.kind for each in self._found.values())
        has_time = is_first or self._budget.left > self._options.timeout
        return has_time and hang.cause not in self._found and not self._has_enough

    # When to stop.

    @property
    def _has_enough(self) -> bool:
        if self._options.fail_fast:
            return bool(self._found or self._result.failures)
        return len(self._found) >= self._room_for_causes or self._fails_on_all

    @property
    def _room_for_causes(self) -> int:
        """Each hunt has its own, so that many bugs in one kind of problem hide none in another."""
        return self._strategy.most_causes - (len(self._result.failures) - self._of_earlier_hunts)

    @property
    def _fails_on_all(self) -> bool:
        """If it has solved nothing, its failures on other problems would say no more."""
        is_ordinary = any(not any(causes.rank(cause)) for cause in self._found)
        return is_ordinary and not self._result.solved_any and self._result.tally.total() > 8

    @property
    def _deadline(self) -> float:
        return self._budget.end_of_hunt(self._unshrunk)

    @property
    def _unshrunk(self) -> int:
        return 0 if self._strategy.shrinks_at_once else len(self._found)

    def _is_too_late_for(self, suite: Suite) -> bool:
        """However small the budget, the solver is asked something."""
        may_wait = suite.priority is not Priority.NAMED and self._result.attempts > 0
        return may_wait and self._budget.left < self._unshrunk * self._budget.to_shrink

    def _time_limit(self, seconds: float) -> float:
        """Return a time limit of about `seconds`, or a longer one for a slow solver."""
        if self._least_limit is None:  # A function that has shown a sign of life may be compiling.
            supervisor = self._subject.supervisor
            may_compile = not (supervisor.spec.is_command or supervisor.entrant.misfit)
            left = math.inf if may_compile else max(self._budget.left, SHORTEST_LIMIT)
            return min(self._options.timeout, left)
        wanted = min(max(seconds, self._least_limit), max(self._budget.left, self._least_limit / 2))
        return min(self._options.timeout, max(wanted, SHORTEST_LIMIT))

    def _limit_after(self, easy: Trial) -> float:
        """Most of a program's time on an easy problem is its start-up, which varies far less."""
        if not easy.attempts.with_outcome(Outcome.FINISHED)[0]:
            return 0.0
        factor = 4 if self._subject.supervisor.entrant.starts_processes else 10
        return float(factor * easy.attempts.rows["total_s"][0])
