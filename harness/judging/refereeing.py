"""Asking referees, off the clock, about the claims that nothing else settles."""

import time
from collections.abc import Iterable
from typing import Protocol

import numpy as np

from harness.attempts import Array, Attempts
from harness.judging.claims import FILE, Claims, Voice, examine
from harness.judging.evidence import Evidence
from harness.outcomes import Verdict
from solvers import Batch, Query, Task

SUBPUZZLES_AT_ONCE = 256
FAILURES_ALLOWED = 2
"""A puzzle that has beaten this many referees is not offered to another."""


class Referee(Protocol):
    @property
    def voice(self) -> Voice: ...

    @property
    def timeout(self) -> float: ...

    def ask(self, batch: Batch, query: Query) -> Attempts: ...


def consult(evidence: Evidence, referees: Iterable[Referee]) -> None:
    """Add to the evidence until every claim is settled, or no referee is left."""
    batch, query = evidence.batch, evidence.query
    claimed, failures = list(evidence.heard), np.zeros(len(batch), int)
    referees = iter(referees)  # lazily: a referee that is not needed is never started
    while any(_open(evidence, claims).any() for claims in claimed):
        referee = next(referees, None)
        if referee is None:
            return
        wanted = _would_help(evidence, claimed, referee.voice) & (failures < FAILURES_ALLOWED)
        if wanted.any():
            attempts = Attempts.pending(len(batch), batch.rules.area)
            attempts[wanted] = referee.ask(batch[wanted], query)
            evidence.hear(examine(batch, query, attempts, referee.voice))
            failures += wanted & (evidence.heard[-1].counts < 0)
        _enumerate_disputes(evidence, referee, failures == 0)


def _open(evidence: Evidence, claims: Claims) -> Array:
    unconfirmed: Array = evidence.verdicts(claims) == Verdict.UNCONFIRMED
    if claims.voice == FILE and unconfirmed.any():  # worth a referee only if someone disagrees
        lowest, highest = evidence.count_range()
        unconfirmed &= lowest < highest
    return unconfirmed


def _would_help(evidence: Evidence, claimed: list[Claims], voice: Voice) -> Array:
    """Where another engine's claim is open, and this engine has not spoken yet."""
    wanted = np.zeros(len(evidence.batch), bool)
    for claims in claimed:
        if claims.voice.engine != voice.engine:
            wanted |= _open(evidence, claims)
    for claims in evidence.heard:
        if claims.voice == voice:
            wanted &= claims.counts < 0
    return wanted


def _enumerate_disputes(evidence: Evidence, referee: Referee, feasible: Array) -> None:
    """Where counts differ, list one grid more than each of the lower counts allows."""
    lowest, highest = evidence.count_range()
    disputed = np.flatnonzero(feasible & (lowest < highest) & (lowest >= 2))
    if not disputed.size:  # two witnesses would already have refuted a count of 0 or 1
        return
    enough = np.zeros(len(evidence.batch), np.int64)
    for claims in evidence.heard:
        lower = evidence.standing(claims) & (claims.counts < highest)
        enough = np.maximum(enough, np.where(lower, claims.counts + 1, 0))
    for index in disputed.tolist():
        found = _list_solutions(referee, evidence.batch[index : index + 1], enough[index])
        evidence.hear_enumeration(index, len(found))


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
        claims = examine(parts, query, attempts, referee.voice)
        found.update(key for keys in claims.solutions for key in keys.tolist() if key)
        for index in np.flatnonzero(claims.counts == 2):
            first, second = attempts.grids[index]
            children = np.tile(parts.cells[index], (size, 1))
            children[:, np.argmax(first != second)] = np.arange(1, size + 1)
            frontier += list(children)
    return found
