"""Solving puzzles without timing or storing them.

Every solution is validated, and a lowering is audited as it is in a race. A built-in backend is
otherwise taken at its word, but what a user's solver claims is put to the referees.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from harness.isolation.timed_call import attempt, attempt_batch, collect
from harness.judging.claims import examine
from harness.records.attempts import Array, Attempts
from harness.records.blocks import Block
from harness.records.entrants import Claimant
from harness.records.outcomes import NO_COUNT, Outcome, Verdict
from harness.records.settings import Limits
from solvers import Batch, BatchSolver, Instance, Query, Task, registry
from solvers.fastest import available_names, fastest_name, fastest_solver
from solvers.spec import Spec
from solvers.structure import Structure, left_out

if TYPE_CHECKING:  # These are imported only if they are needed, since that takes time.
    from harness.formats.instances.answers import InstanceAnswer
    from harness.judging.auditing import Case
    from harness.running.audits.auditor import Auditor
    from harness.running.referees import Referees
    from harness.running.supervision.options import Supervision
    from harness.running.supervision.supervisor import Supervisor

SAFE_IN_PROCESS = ("native", "learn", "propagate")
"""These neither crash nor ignore Ctrl-C, so they need no worker unless there is a limit."""
NO_REFEREE_AGREES = "no referee could confirm its claim. A longer --timeout gives them more time"


@dataclass(frozen=True)
class Solved:
    block: Block
    query: Query
    attempts: Attempts
    counts: Array
    """Negative where there is no answer to rely on."""
    faults: dict[int, str]
    """Why each wrong answer is wrong."""
    doubts: dict[int, str] = field(default_factory=dict)
    """Why each unconfirmed claim is unconfirmed."""

    def instance_answer(self) -> InstanceAnswer:
        """The answer, if the block is an instance."""
        from harness.formats.instances.answers import InstanceAnswer

        instance, row = self.block.batch.structure, self.attempts.rows[0]
        count = int(self.counts[0])
        assert isinstance(instance, Instance)
        is_whole = left_out(instance) not in self.attempts.grids[0, 0]
        is_valid = row["witnesses"] and is_whole and not self.faults
        values = self.attempts.grids[0, 0].tolist() if is_valid else None
        objective = int(row["objective"]) if is_valid and instance.goal else None
        is_optimal = count > 0 and self.query.task is Task.OPTIMAL
        return InstanceAnswer(instance, count, values, objective, is_optimal)

    def trouble(self, index: int) -> tuple[str, str]:
        """Return the outcome and the details of an attempt that has no usable answer."""
        if index in self.faults:
            return "wrong", self.faults[index]
        if index in self.doubts:
            return "unconfirmed", self.doubts[index]
        outcome = Outcome(self.attempts.rows["outcome"][index])
        return str(outcome), self.attempts.details[index] or ""


class Workers(ExitStack):
    """Solves blocks, and keeps the workers that it starts until it is closed."""

    def __init__(self, spec: Spec | None, limits: Limits, warn: Callable[[str], None]) -> None:
        """With no `spec`, each block goes to the fastest solver that takes it."""
        super().__init__()
        self._spec, self._limits, self.warn = spec, limits, warn
        self._supervisors: dict[str, Supervisor] = {}

    def solve(self, block: Block, asked: Query) -> Iterator[Solved]:
        batch = block.batch
        query = replace(asked, timeout=self._limits.timeout).on(batch.structure)
        supervisor = self._supervisor_for(batch.structure, query)
        pieces = supervisor.run(batch, query) if supervisor else _here(batch, query)
        for attempts in pieces:
            done, block = block[: len(attempts)], block[len(attempts) :]
            claimant = Claimant(trusted=True)
            if supervisor and not supervisor.entrant.trusted:
                claimant = supervisor.claimant(batch.structure, query)
            yield self.judged(done, query, attempts, claimant)

    def _supervisor_for(self, structure: Structure, query: Query) -> Supervisor | None:
        """None stands for this process. Only Sudoku run here, since others may be of any size."""
        if self._spec:
            return self._supervisor(self._spec)
        may_run_here = structure.given_width and self._limits == Limits()
        if may_run_here and fastest_name(structure) in SAFE_IN_PROCESS:
            return None
        for name in available_names(structure):
            supervisor = self._supervisor(registry.parse(name))
            if not supervisor.declines(structure, query):
                break
        return supervisor

    def judged(self, block: Block, query: Query, attempts: Attempts, claimant: Claimant) -> Solved:
        structure = block.batch.structure
        if claimant.trusted and not structure.needs_audit:  # Millions of these must cost little.
            claims = examine(block.batch, query, attempts, claimant)
            counts = np.where(attempts.with_outcome(Outcome.FINISHED), claims.counts, NO_COUNT)
            return Solved(block, query, attempts, counts, claims.faults)
        from harness.judging.judge import judge

        referees = () if claimant.trusted else self._referees.for_puzzles(structure, query)
        judgement = judge(block, query, [(claimant, attempts)], referees, auditor=self._audit)
        (verdicts,), (reasons,) = judgement.verdicts, judgement.reasons
        faults = judgement.reasons_for(0, Verdict.WRONG)
        doubts = {
            at: reasons.get(at) or attempts.details[at] or NO_REFEREE_AGREES
            for at in np.flatnonzero(verdicts == Verdict.UNCONFIRMED).tolist()
            if at in reasons or not claimant.trusted
        }
        counts = np.where(verdicts == Verdict.NONE, NO_COUNT, attempts.rows["count"])
        counts[[*faults, *doubts]] = NO_COUNT
        return Solved(block, query, attempts, counts, faults, doubts)

    # What follows is imported and started only if it is needed, since that takes time.

    @cached_property
    def _supervision(self) -> Supervision:
        from harness.running.supervision.options import Supervision

        return Supervision(self.warn)

    def _supervisor(self, spec: Spec) -> Supervisor:
        from harness.running.supervision.supervisor import Supervisor

        if spec.text not in self._supervisors:
            supervisor = Supervisor(spec, self._limits, self._supervision)
            self._supervisors[spec.text] = self.enter_context(supervisor)
        return self._supervisors[spec.text]

    @cached_property
    def _referees(self) -> Referees:
        from harness.running.referees import Referees

        return self.enter_context(closing(Referees("auto", self._limits, self._supervision)))

    @cached_property
    def _auditor(self) -> Auditor:
        from harness.running.audits.auditor import Auditor

        return self.enter_context(closing(Auditor(self._limits, self._supervision)))

    def _audit(self, name: str, case: Case) -> str | None:
        return self._auditor.audit(name, case)


def solve_blocks(
    blocks: Iterable[Block],
    spec: Spec | None,
    query: Query,
    limits: Limits,
    warn: Callable[[str], None],
) -> Iterator[Solved]:
    with Workers(spec, limits, warn) as workers:
        for block in blocks:
            yield from workers.solve(block, query)


def _here(batch: Batch, query: Query) -> Iterator[Attempts]:
    solver = fastest_solver(batch.structure)
    if isinstance(solver, BatchSolver):
        yield attempt_batch(solver, batch, query)
        return
    for start in range(0, len(batch), 64):
        records = [attempt(solver, puzzle, query) for puzzle in batch[start : start + 64]]
        yield collect(records, batch.structure)
