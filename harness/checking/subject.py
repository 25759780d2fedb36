"""The solver under test: problems go in, and judged attempts come out."""

import math
import time
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from harness.analysis.failures import Failure
from harness.checking import brute_force
from harness.checking.options import CheckOptions
from harness.checking.variations import Variation, Variations
from harness.judging import auditing
from harness.judging.judge import judge
from harness.judging.refereeing import Referee
from harness.records.attempts import Array, Attempts
from harness.records.blocks import Block
from harness.records.outcomes import Outcome, Verdict
from harness.running.audits.assignments import is_tiny
from harness.running.audits.auditor import Auditor
from harness.running.referees import Referees
from harness.running.supervision.supervisor import Supervisor
from solvers import Batch, Instance, Puzzle, Query, Task
from solvers.adapters.competition import TRY_REWRITING
from solvers.errors import FaultyClass
from solvers.structure import Structure

HISTORY = 32
MOST_GIVEN_BACK = 2
MOST_OF_THE_LIMIT = 0.75
"""Some programs are asked to stop a little before the time limit."""


@dataclass(frozen=True)
class Trial:
    batch: Batch
    query: Query
    attempts: Attempts
    verdicts: Array
    history: tuple[Puzzle | Instance, ...]
    """The last few problems that the solver was given before these."""
    limit: float
    """The time limit of each attempt."""
    variation: Variation

    @property
    def counts(self) -> Array:
        return self.attempts.rows["count"]

    @property
    def failed(self) -> Array:
        failed: Array = self.attempts.broke | (self.verdicts == Verdict.WRONG)
        return failed

    @property
    def hung(self) -> Array:
        """The attempts that had to be stopped. One that gives up by itself does not hang."""
        was_stopped = self.attempts.rows["total_s"] >= MOST_OF_THE_LIMIT * self.limit
        hung: Array = self.attempts.with_outcome(Outcome.TIMEOUT) & was_stopped & ~self.failed
        return hung


@dataclass(frozen=True)
class Judges:
    """The helpers that judge a solver's answers. All the solvers of one check share them."""

    referees: Referees
    brute_force: Referees
    automatic: Referees
    """These say which problems have a solution, whatever --referee says."""
    auditor: Auditor

    def referees_for(self, structure: Structure, query: Query) -> Iterator[Referee]:
        if self.referees is self.automatic and brute_force.is_quick(structure):
            yield brute_force.in_this_process()
        elif not structure.given_width and is_tiny(structure):
            yield from self.brute_force.for_puzzles(structure, query)
        yield from self.referees.for_puzzles(structure, query)


class SolverUnderTest:
    def __init__(self, supervisor: Supervisor, judges: Judges, options: CheckOptions) -> None:
        self.supervisor, self._judges, self.options = supervisor, judges, options
        self.scope = options.scope.of(supervisor.describe())
        self.variations = Variations(supervisor, options.seed)
        self.history = deque[Puzzle | Instance](maxlen=HISTORY)
        self.refusals: dict[str, str] = {}
        """For each family, the first reason why it was not asked about a problem."""

    def queries(self, structure: Structure) -> list[Query]:
        """The tasks in scope that it takes on such problems."""
        tasks = dict.fromkeys(task.on(structure) for task in self.scope.tasks)
        queries = []
        for query in (Query(task, task.limit(self.options.limit)) for task in tasks):
            if reason := self.supervisor.declines(structure, query):
                self.refusals.setdefault(structure.family, reason)
            else:
                queries.append(query)
        return queries

    def may_ask(self, batch: Batch) -> Array:
        """A mask of the problems that --assume-valid allows."""
        if not self.options.assume_valid:
            return np.ones(len(batch), bool)
        allowed: Array = self.solve(batch).rows["count"] > 0
        return allowed

    def solve(self, batch: Batch) -> Attempts:
        """Have the first referee that takes these problems look for a solution of each."""
        query, structure = Query(Task.ANY, 1), batch.structure
        for referee in self._judges.automatic.for_puzzles(structure, query):
            if not (attempts := referee.ask(batch, query)).with_outcome(Outcome.SKIPPED).all():
                return attempts
        return Attempts.pending_on(batch).ended(Outcome.SKIPPED, "", 0)

    def failure(self, trial: Trial, name: str, index: int) -> Failure[Any]:
        spec, problem = self.supervisor.spec_with(trial.variation), trial.batch.puzzle(index)
        attempt = trial.attempts[index : index + 1]
        earlier = (*trial.history, *trial.batch[max(0, index - HISTORY) : index])[-HISTORY:]
        failure = Failure.of(spec.label, spec.text, name, problem, trial.query, attempt)
        reason = failure.reason.removesuffix(TRY_REWRITING)  # That would only hide the bug.
        if trial.hung[index]:
            reason = f"it had not answered after {trial.limit:.3g} s"
            failure = replace(failure, kind=str(Outcome.TIMEOUT))
        return replace(failure, reason=reason, before=earlier, variation=trial.variation)

    def restart(self) -> None:
        """See that the solver has met no problem before the next. A program starts anew anyway."""
        if not self.supervisor.entrant.starts_processes:
            self.supervisor.close()
        self.history.clear()

    def allow(self, seconds: float) -> None:
        self.supervisor.limits = replace(self.supervisor.limits, timeout=seconds)

    def trial(
        self,
        batch: Batch,
        query: Query,
        deadline: float | None = None,
        planted: Array | None = None,
    ) -> Trial:
        """Run and judge problems. With a deadline, stop at that time or at the first failure."""
        pieces, query = [], query.on(batch.structure)  # Shrinking may drop the objective.
        with closing(self.supervisor.run(batch, query)) as running:
            for attempts in running:
                pieces.append(attempts)
                failed = not attempts.with_outcome(Outcome.FINISHED, Outcome.SKIPPED).all()
                if deadline is not None and (failed or time.monotonic() > deadline):
                    break
        attempts, variation = Attempts.join(pieces), self.supervisor.variation
        batch, history = batch[: len(attempts)], tuple(self.history)
        self.history.extend(batch[-HISTORY:])
        entrants = [(self.supervisor.claimant(batch.structure, query), attempts)]
        block = Block(batch, "check", np.arange(len(batch)), solutions=planted)
        referees = self._judges.referees_for(batch.structure, query)
        limit = self.supervisor.limits.timeout or math.inf
        try:
            judgement = judge(block, query, entrants, referees, auditor=self._auditor_for(batch))
        except FaultyClass as error:
            if not batch.structure.compiler:
                raise
            skipped = Attempts.pending_on(batch).ended(Outcome.SKIPPED, str(error), 0)
            return Trial(
                batch, query, skipped, np.full(len(batch), Verdict.NONE), history, limit, variation
            )
        reasons = judgement.reasons_for(0, Verdict.WRONG)
        attempts.mark_wrong(list(reasons), reasons.values())
        return Trial(batch, query, attempts, judgement.verdicts[0], history, limit, variation)

    def _auditor_for(self, batch: Batch) -> auditing.Auditor | None:
        """Most problems here are our own, and auditing them would take time from the search.

        But no solver is called wrong on a model until MiniZinc has been cleared of the fault.
        """
        auditor = self._judges.auditor
        if not batch.structure.compiler:
            return auditor.audit if batch.structure.user_classes() else None
        auditor.most_given_back = MOST_GIVEN_BACK
        return lambda name, case: auditor.audit(name, case) if case.is_contested else None
