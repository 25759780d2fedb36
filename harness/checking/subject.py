"""The solver under test: puzzles go in, and judged attempts come out."""

import time
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar, cast

import numpy as np

from harness.analysis.failures import Failure
from harness.checking.brute_force import is_tiny
from harness.judging.judge import judge
from harness.records.attempts import Array, Attempts
from harness.records.batches import AnyBatch
from harness.records.blocks import Block, Held
from harness.records.outcomes import Outcome, Verdict
from harness.running.referees import Referees, SupervisedReferee
from harness.running.supervision.supervisor import Supervisor
from solvers import Instance, Puzzle, Query
from solvers.interface import Structure
from solvers.spec import Spec

HISTORY = 32

Posed = TypeVar("Posed", bound=AnyBatch)


@dataclass(frozen=True)
class Trial(Generic[Held]):
    batch: Held
    query: Query
    attempts: Attempts
    verdicts: Array
    history: tuple[Puzzle | Instance, ...]
    """The last few puzzles that the solver met before these."""

    @property
    def failed(self) -> Array:
        failed: Array = self.attempts.broke | (self.verdicts == Verdict.WRONG)
        return failed

    def failure(self, spec: Spec, name: str, index: int) -> Failure[Any]:
        puzzle, attempt = self.batch.puzzle(index), self.attempts[index : index + 1]
        earlier = (*self.history, *self.batch[max(0, index - HISTORY) : index])[-HISTORY:]
        failure = Failure.of(spec.label, spec.text, name, puzzle, self.query, attempt)
        return replace(failure, before=earlier)


class SolverUnderTest:
    def __init__(self, supervisor: Supervisor, referees: Referees, brute_force: Referees) -> None:
        self.supervisor, self.spec, self.referees = supervisor, supervisor.spec, referees
        self._brute_force = brute_force
        self._history = deque[Puzzle | Instance](maxlen=HISTORY)

    def restart(self) -> None:
        """Replace the worker, so that the next puzzle meets a solver that has seen no other."""
        self.supervisor.close()
        self._history.clear()

    def allow(self, seconds: float) -> None:
        self.supervisor.limits = replace(self.supervisor.limits, timeout=seconds)

    def trial(self, batch: Posed, query: Query, deadline: float | None = None) -> Trial[Posed]:
        """Run and judge puzzles. With a deadline, stop at that time or at the first failure."""
        pieces = []
        with closing(self.supervisor.run(batch, query)) as running:
            for attempts in running:
                pieces.append(attempts)
                failed = not attempts.with_outcome(Outcome.FINISHED, Outcome.SKIPPED).all()
                if deadline is not None and (failed or time.monotonic() > deadline):
                    break
        attempts = Attempts.join(pieces)
        batch, history = cast("Posed", batch[: len(attempts)]), tuple(self._history)
        self._history.extend(batch[-HISTORY:])
        entrants = [(self.supervisor.claimant(batch.rules, query), attempts)]
        block = Block(batch, "check", np.arange(len(batch)))
        judgement = judge(block, query, entrants, self._referees_for(batch.rules, query))
        (reasons,) = judgement.reasons
        attempts.mark_wrong(list(reasons), reasons.values())
        return Trial(batch, query, attempts, judgement.verdicts[0], history)

    def _referees_for(self, rules: Structure, query: Query) -> Iterator[SupervisedReferee]:
        if isinstance(rules, Instance) and is_tiny(rules):
            yield from self._brute_force.for_puzzles(rules, query)
        yield from self.referees.for_puzzles(rules, query)
