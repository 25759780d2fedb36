"""The solver under test: puzzles go in, and judged attempts come out."""

import time
from collections import deque
from contextlib import closing
from dataclasses import dataclass, replace

import numpy as np

from harness.analysis.failures import Failure
from harness.judging.judge import judge
from harness.records.attempts import Array, Attempts
from harness.records.blocks import Block
from harness.records.outcomes import Outcome, Verdict
from harness.running.referees import Referees
from harness.running.supervision.supervisor import Supervisor
from solvers import Batch, Puzzle, Query
from solvers.spec import Spec

HISTORY = 32


@dataclass(frozen=True)
class Trial:
    batch: Batch
    query: Query
    attempts: Attempts
    verdicts: Array
    history: tuple[Puzzle, ...]
    """The last few puzzles that the solver met before these."""

    @property
    def failed(self) -> Array:
        failed: Array = self.attempts.broke | (self.verdicts == Verdict.WRONG)
        return failed

    def failure(self, spec: Spec, name: str, index: int) -> Failure:
        puzzle, attempt = self.batch.puzzle(index), self.attempts[index : index + 1]
        earlier = (*self.history, *self.batch[max(0, index - HISTORY) : index])[-HISTORY:]
        failure = Failure.of(spec.label, spec.text, name, puzzle, self.query, attempt)
        return replace(failure, before=earlier)


class SolverUnderTest:
    def __init__(self, supervisor: Supervisor, referees: Referees) -> None:
        self.supervisor, self.spec, self.referees = supervisor, supervisor.spec, referees
        self._history = deque[Puzzle](maxlen=HISTORY)

    def restart(self) -> None:
        """Replace the worker, so that the next puzzle meets a solver that has seen no other."""
        self.supervisor.close()
        self._history.clear()

    def allow(self, seconds: float) -> None:
        self.supervisor.limits = replace(self.supervisor.limits, timeout=seconds)

    def trial(self, batch: Batch, query: Query, deadline: float | None = None) -> Trial:
        """Run and judge puzzles. With a deadline, stop at that time or at the first failure."""
        pieces = []
        with closing(self.supervisor.run(batch, query)) as running:
            for attempts in running:
                pieces.append(attempts)
                failed = not attempts.with_outcome(Outcome.FINISHED, Outcome.SKIPPED).all()
                if deadline is not None and (failed or time.monotonic() > deadline):
                    break
        attempts = Attempts.join(pieces)
        batch, history = batch[: len(attempts)], tuple(self._history)
        self._history.extend(batch[-HISTORY:])
        entrants = [(self.supervisor.claimant(batch.rules, query), attempts)]
        block = Block(batch, "check", np.arange(len(batch)))
        judgement = judge(block, query, entrants, self.referees.for_puzzles(batch.rules, query))
        (reasons,) = judgement.reasons
        attempts.mark_wrong(list(reasons), reasons.values())
        return Trial(batch, query, attempts, judgement.verdicts[0], history)
