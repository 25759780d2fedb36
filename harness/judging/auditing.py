"""Asking for an audit wherever a verdict rests on a translation that all the engines share.

Every engine is given the same lowering of a problem, so neither their agreement nor a proof can
show a fault in it. An *audit* holds that translation to the problem as the user stated it. It
passes, or leaves a doubt, or raises a `HarnessError` that names the code at fault.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field

import numpy as np

from harness.judging.evidence import Evidence
from harness.judging.trust import Rulings
from harness.records.blocks import Block
from harness.records.outcomes import Verdict
from solvers import Instance, Puzzle, Task
from solvers.proofs.statements import Statement
from solvers.structure import Structure, objective_of


@dataclass(frozen=True)
class Case:
    """One problem to audit, and what its verdicts rest on."""

    problem: Puzzle | Instance
    task: Task
    solutions: Sequence[Sequence[int]]
    """The distinct valid solutions that were shown, each with its hidden values too."""
    invalid: Sequence[Sequence[int]]
    """What was shown as a solution, and is none."""
    count: int
    """The highest count that a verdict rests on. It may be more than the solutions shown."""
    claims_no_more: bool
    """Whether a verdict rests on there being no other solution, or no smaller, or no better."""
    is_contested: bool
    """Whether an answer is wrong or a proof has failed, for which the lowering may be to blame."""
    seconds: float | None = None
    """The longest that a solver took. With no time limit, the audit's limit follows from this."""
    objections: dict[tuple[int, ...], str] = field(default_factory=dict)
    """The audit puts here what the user's model says against each invalid solution."""

    @property
    def structure(self) -> Structure:
        return self.problem.structure_and_givens()[0]

    @property
    def statement(self) -> Statement | None:
        """What is claimed beyond the solutions, if anything is."""
        if not self.claims_no_more:
            return None
        structure, best = self.structure, None
        if structure.goal and self.task is Task.OPTIMAL:
            sign = structure.goal.sign
            objectives = (objective_of(structure, each) for each in self.solutions)
            best = min(objectives, key=lambda objective: sign * objective, default=None)
        shown = sorted(list(each[: structure.shown]) for each in self.solutions)
        return Statement(self.task, shown, best)


Auditor = Callable[[str, Case], str | None]
"""It is given the problem's id as well. It returns its doubt, or None if the audit passes."""


def audit_claims(
    block: Block,
    evidence: Evidence,
    rulings: Rulings,
    failed_proofs: Collection[int],
    auditor: Auditor,
) -> dict[int, str]:
    """Return the doubt about each puzzle that the audit leaves one on."""
    batch, task = evidence.batch, evidence.query.task
    if not batch.structure.needs_audit:
        return {}
    seconds = np.zeros(len(batch))
    is_users, counts = bool(batch.structure.user_classes()), np.zeros(len(batch), np.int64)
    is_compiled = bool(batch.structure.compiler)
    claims_no_more, is_contested = np.zeros((2, len(batch)), bool)
    is_contested[list(failed_proofs)] = True
    for proved in evidence.proved_by.values():
        claims_no_more |= proved
    for claims in evidence.claims:
        verdicts, is_trusted = rulings.verdicts(claims), claims.claimant.trusted
        stands = (verdicts == Verdict.CORRECT) | ((verdicts == Verdict.UNCONFIRMED) & is_trusted)
        counts = np.maximum(counts, np.where(stands, claims.counts, 0))
        claims_no_more |= stands & (claims.exhausted | claims.smallest | claims.optimal)
        if claims.attempts is not None:
            seconds = np.fmax(seconds, claims.attempts.rows["total_s"])
        if is_trusted or is_users or is_compiled:
            is_contested |= verdicts == Verdict.WRONG
            is_contested[list(claims.faults)] = True

    wanted = is_contested | (counts > 2) | (claims_no_more & is_users)
    if batch.structure.objective_cutoff is not None:
        wanted |= claims_no_more
    if is_compiled:
        wanted |= claims_no_more | (evidence.solutions.count > 0)
    doubts = {}
    for at in np.flatnonzero(wanted).tolist():
        valid, invalid = evidence.shown(at)
        facts = int(counts[at]), bool(claims_no_more[at]), bool(is_contested[at])
        case = Case(batch.puzzle(at), task, valid, invalid, *facts, float(seconds[at]) or None)
        if doubt := _beyond_the_cutoff(case) or auditor(block.id(at), case):
            doubts[at] = doubt
        _add_objections(evidence, at, case.objections)
    return doubts


def _add_objections(evidence: Evidence, at: int, objections: dict[tuple[int, ...], str]) -> None:
    """A fault names a constraint of the translation. The user wants that of the model too."""
    for claims in evidence.claims:
        if objections and claims.attempts and at in claims.faults:
            grids = claims.attempts.grids[at, : claims.attempts.rows["witnesses"][at]].tolist()
            if objection := next(filter(None, map(objections.get, map(tuple, grids))), None):
                claims.faults[at] += f". Given back to the model, {objection}"


def _beyond_the_cutoff(case: Case) -> str | None:
    """Only the claim that some solution is optimal is safe from the solutions that were omitted."""
    cutoff, is_about_an_optimum = case.structure.objective_cutoff, case.task is Task.OPTIMAL
    if cutoff is None or not case.claims_no_more or (is_about_an_optimum and case.solutions):
        return None
    return f"its objective has no bound, and solutions worse than {cutoff:,} were not looked for"
