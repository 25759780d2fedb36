"""Solving puzzles without timing, refereeing or storing them. Every grid is still validated."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from harness.formats.instances.answers import InstanceAnswer
from harness.isolation.timed_call import attempt, attempt_batch, collect
from harness.judging.claims import examine
from harness.records.attempts import Array, Attempts
from harness.records.batches import AnyBatch
from harness.records.blocks import AnyBlock
from harness.records.entrants import Claimant
from harness.records.outcomes import NO_COUNT, Outcome
from harness.records.settings import Limits
from harness.running.supervision.options import Supervision
from solvers import Batch, BatchSolver, Instance, Query, Task, registry
from solvers.fastest import fastest_name, fastest_solver
from solvers.spec import Spec

if TYPE_CHECKING:
    from harness.running.supervision.supervisor import Supervisor

SAFE_IN_PROCESS = ("native", "learn", "propagate")
"""These neither crash nor ignore Ctrl-C, so they need no worker unless there is a limit."""


@dataclass(frozen=True)
class Solved:
    block: AnyBlock
    query: Query
    attempts: Attempts
    counts: Array
    """Negative where there is no answer to rely on."""
    faults: dict[int, str]
    """Why each wrong answer is wrong."""

    def instance_answer(self) -> InstanceAnswer:
        """The answer, if the block is an instance."""
        instance, row, count = self.block.batch.rules, self.attempts.rows[0], int(self.counts[0])
        assert isinstance(instance, Instance)
        is_valid = row["witnesses"] and not self.faults
        values = self.attempts.grids[0, 0].tolist() if is_valid else None
        objective = int(row["objective"]) if is_valid and instance.goal else None
        is_optimal = count > 0 and self.query.task is Task.OPTIMAL
        return InstanceAnswer(instance, count, values, objective, is_optimal)

    def trouble(self, index: int) -> tuple[str, str]:
        """Return the outcome and the details of an attempt that has no usable answer."""
        if index in self.faults:
            return "wrong", self.faults[index]
        outcome = Outcome(self.attempts.rows["outcome"][index])
        return str(outcome), self.attempts.details[index] or ""


class Workers(ExitStack):
    """Solves blocks, and keeps the workers that it starts until it is closed."""

    def __init__(self, spec: Spec | None, limits: Limits, warn: Callable[[str], None]) -> None:
        """With no `spec`, each block goes to the fastest solver that takes its rules."""
        super().__init__()
        self._spec, self._limits, self.warn = spec, limits, warn
        self._supervisors: dict[str, Supervisor] = {}

    def solve(self, block: AnyBlock, asked: Query) -> Iterator[Solved]:
        query = replace(asked, timeout=self._limits.timeout).on(block.batch.rules)
        for attempts in self._attempts(block.batch, query):
            done, block = block[: len(attempts)], block[len(attempts) :]
            claims = examine(done.batch, query, attempts, Claimant())
            counts = np.where(attempts.with_outcome(Outcome.FINISHED), claims.counts, NO_COUNT)
            yield Solved(done, query, attempts, counts, claims.faults)

    def _attempts(self, batch: AnyBatch, query: Query) -> Iterator[Attempts]:
        chosen = self._spec or registry.parse(fastest_name(batch.rules))
        is_safe = not self._spec and chosen.target in SAFE_IN_PROCESS and self._limits == Limits()
        if is_safe and isinstance(batch, Batch):
            return _here(batch, query)
        if chosen.text not in self._supervisors:
            from harness.running.supervision.supervisor import Supervisor

            supervisor = Supervisor(chosen, self._limits, Supervision(self.warn))
            self._supervisors[chosen.text] = self.enter_context(supervisor)
        return self._supervisors[chosen.text].run(batch, query)


def solve_blocks(
    blocks: Iterable[AnyBlock],
    spec: Spec | None,
    query: Query,
    limits: Limits,
    warn: Callable[[str], None],
) -> Iterator[Solved]:
    with Workers(spec, limits, warn) as workers:
        for block in blocks:
            yield from workers.solve(block, query)


def _here(batch: Batch, query: Query) -> Iterator[Attempts]:
    solver = fastest_solver(batch.rules)
    if isinstance(solver, BatchSolver):
        yield attempt_batch(solver, batch, query)
        return
    for start in range(0, len(batch), 64):
        records = [attempt(solver, puzzle, query) for puzzle in batch[start : start + 64]]
        yield collect(records, batch.rules.area)
