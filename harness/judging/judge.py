"""Verdicts for every attempt on a block of puzzles. Evidence decides, never a vote."""

from collections.abc import Iterable, Sequence

import numpy as np

from harness.judging.claims import FILE, Claims, as_keys, examine
from harness.judging.evidence import Evidence
from harness.judging.refereeing import Referee, consult
from harness.judging.validator import are_solutions, find_fault
from harness.records.attempts import Array, Attempts
from harness.records.blocks import Block
from harness.records.entrants import Claimant
from harness.records.judgement import Judgement
from harness.records.outcomes import NO_COUNT, Verdict
from solvers import Query


def judge(
    block: Block,
    query: Query,
    entrants: Sequence[tuple[Claimant, Attempts]],
    referees: Iterable[Referee] = (),
) -> Judgement:
    claimed = [examine(block.batch, query, attempts, claimant) for claimant, attempts in entrants]
    in_file = _claims_in_file(block, query)
    evidence = Evidence(block.batch, query)
    for claims in filter(None, [*claimed, in_file]):
        evidence.hear(claims)
    consult(evidence, referees)
    rulings = [_rule(evidence, claims) for claims in claimed]
    return Judgement(
        np.array([verdicts for verdicts, _ in rulings]),
        [reasons for _, reasons in rulings],
        _rule(evidence, in_file)[1] if in_file else {},
    )


def _rule(evidence: Evidence, claims: Claims) -> tuple[Array, dict[int, str]]:
    verdicts = evidence.verdicts(claims)
    refuted = np.flatnonzero(verdicts == Verdict.WRONG).tolist()
    verdicts[list(claims.faults)] = Verdict.WRONG
    reasons = dict(zip(refuted, evidence.reasons(claims, refuted), strict=True))
    return verdicts, reasons | claims.faults


def _claims_in_file(block: Block, query: Query) -> Claims | None:
    """A solution in the file claims only to be valid. A count is a claim like any other."""
    if block.solutions is None and block.counts is None:
        return None
    stated = np.full(len(block), NO_COUNT) if block.counts is None else block.counts
    exhausted = (stated >= 0) & (stated < max(query.limit, 2))
    solutions, faults = [], {}
    if block.solutions is not None:
        rules, givens = block.batch.rules, block.batch.cells
        valid = are_solutions(rules, block.solutions, givens)
        solutions.append(as_keys(block.solutions, valid))
        for index in np.flatnonzero(block.solutions.any(axis=1) & ~valid).tolist():
            if fault := find_fault(rules, block.solutions[index].tolist(), givens[index].tolist()):
                faults[index] = f"its solution is not one: {fault.reason}"
    return Claims(FILE, np.minimum(stated, query.limit), exhausted, solutions, faults)
