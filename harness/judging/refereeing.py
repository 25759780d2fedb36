"""Asking referees, off the clock, about the claims that nothing else settles."""

import time
from collections.abc import Iterable
from typing import Protocol

import numpy as np

from harness.judging.claims import FILE, examine
from harness.judging.evidence import Evidence
from harness.records.attempts import Array, Attempts
from harness.records.entrants import Claimant
from harness.records.outcomes import Verdict
from solvers import Batch, Query, Task

SUBPUZZLES_AT_ONCE = 256
FAILURES_ALLOWED = 2
"""A puzzle that has beaten this many referees is not offered to another."""


class Referee(Protocol):
    @property
    def claimant(self) -> Claimant: ...

    @property
    def timeout(self) -> float: ...

    def ask(self, batch: Batch, query: Query) -> Attempts: ...


def consult(evidence: Evidence, referees: Iterable[Referee]) -> None:
    """Add to the evidence until every claim is settled, or no referee is left.

    Where counts differ a referee always speaks, however many engines already side with one.
    """
    batch, query = evidence.batch, evidence.query
    entrants = [claims for claims in evidence.heard if claims.claimant != FILE]
    failures, refereed = np.zeros(len(batch), int), np.zeros(len(batch), bool)
    referees = iter(referees)  # lazily: a referee that is not needed is never started
    while True:
        unsettled = {claims.claimant: np.zeros(len(batch), bool) for claims in evidence.heard}
        for claims in entrants:
            unsettled[claims.claimant] |= evidence.verdicts(claims) == Verdict.UNCONFIRMED
        disputed = _disputes(evidence, refereed)
        if not (disputed.any() or any(map(np.any, unsettled.values()))):
            return
        if (referee := next(referees, None)) is None:
            return
        engine = referee.claimant.engine
        others = [open_ for claimant, open_ in unsettled.items() if claimant.engine != engine]
        wanted = np.logical_or.reduce([disputed, *others]) & (failures < FAILURES_ALLOWED)
        wanted &= evidence.counts_of(referee.claimant) < 0
        if wanted.any():
            attempts = Attempts.pending(len(batch), batch.rules.area)
            attempts[wanted] = referee.ask(batch[wanted], query)
            evidence.hear(claims := examine(batch, query, attempts, referee.claimant))
            failures += wanted & (claims.counts < 0)
            refereed |= claims.counts >= 0
        refereed |= _enumerate(evidence, referee)


def _disputes(evidence: Evidence, refereed: Array) -> Array:
    """Where counts differ that no grid refutes, and a referee has yet to speak or to prevail."""
    counts = evidence.unrefuted_counts()
    highest = counts.max(axis=0)
    differ = ((counts >= 0) & (counts < highest)).any(axis=0)
    disputed: Array = differ & (~refereed | (highest <= evidence.ceiling))
    return disputed


def _enumerate(evidence: Evidence, referee: Referee) -> Array:
    """Where the referee counts more than someone, have it list grids until that one is refuted."""
    counts = evidence.unrefuted_counts()
    lower = np.where(counts < evidence.counts_of(referee.claimant), counts, -1).max(axis=0)
    for index in np.flatnonzero(lower >= 0).tolist():
        found = _list_solutions(referee, evidence.batch[index : index + 1], lower[index] + 1)
        evidence.hear_enumeration(index, len(found))
    enumerated: Array = lower >= 0
    return enumerated


def _list_solutions(referee: Referee, puzzle: Batch, enough: int) -> set[bytes]:
    """Valid grids, until there are enough, using only a search that shows two at a time.

    Two solutions differ in some cell. Fixing that cell to each value splits the rest among
    smaller puzzles.
    """
    size, query = puzzle.rules.size, Query(Task.UNIQUE, 2)
    found, frontier = set[bytes](), list(puzzle.cells)
    deadline = time.monotonic() + referee.timeout
    while frontier and len(found) < enough and time.monotonic() < deadline:
        parts = Batch(puzzle.rules, np.array(frontier[-SUBPUZZLES_AT_ONCE:]))
        del frontier[-SUBPUZZLES_AT_ONCE:]
        attempts = referee.ask(parts, query)
        claims = examine(parts, query, attempts, referee.claimant)
        found.update(key for keys in claims.solutions for key in keys.tolist() if key)
        for index in np.flatnonzero(claims.counts == 2):
            first, second = attempts.grids[index]
            children = np.tile(parts.cells[index], (size, 1))
            children[:, np.argmax(first != second)] = np.arange(1, size + 1)
            frontier += list(children)
    return found
