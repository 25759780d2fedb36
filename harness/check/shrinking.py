"""Shrinking a failure to as few earlier puzzles, blanks and rules as still show it."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace

from harness.analysis.failures import Failure
from harness.check.subject import SolverUnderTest
from solvers import Batch, Cage, Puzzle, Query, Rule, Task


def shrink(subject: SolverUnderTest, failure: Failure, seconds: float) -> Failure:
    """Return a smaller failure that was seen in a fresh process, or else say why there is none."""
    if failure.batch_mates:  # Halving has already made the batch as small as it can be.
        return replace(failure, before=failure.before[-failure.batch_mates :])
    deadline = time.monotonic() + seconds
    for before in _histories(failure):
        if found := _in_fresh_worker(subject, replace(failure, before=before)):
            break
    else:
        hint = "not again in a fresh process: is state kept from long before, or chance at work?"
        return replace(failure, reason=f"{failure.reason} ({hint})", before=())
    smaller = found
    if found.puzzle.rules.cages or found.puzzle.rules.extras:
        # Blanks go first, since a puzzle with fewer rules may take far longer to solve.
        smaller = _drop_rules(
            subject, _fill_blanks(subject, found, deadline - seconds / 2), deadline
        )
    smaller = _fill_blanks(subject, smaller, deadline)
    if smaller is not found and (confirmed := _in_fresh_worker(subject, smaller)):
        found = replace(confirmed, name=f"{found.name}, shrunk")
    if found.before:
        reason = f"{found.reason} (only after another puzzle: is state kept between them?)"
        return replace(found, reason=reason)
    return found


def _histories(failure: Failure) -> Iterator[tuple[Puzzle, ...]]:
    before = failure.before
    yield from dict.fromkeys([(), before[-1:], (failure.puzzle,), before[-4:], before])


def _in_fresh_worker(subject: SolverUnderTest, failure: Failure) -> Failure | None:
    subject.restart()
    for puzzle in failure.before:
        subject.supervisor.run_all(Batch.of(puzzle), failure.query)
    return _again(subject, failure, failure.puzzle)


def _again(subject: SolverUnderTest, failure: Failure, puzzle: Puzzle) -> Failure | None:
    """Run the solver on this puzzle. Return the failure if it is of the same kind as before."""
    trial = subject.trial(Batch.of(puzzle), failure.query)
    if not trial.failed[0]:
        return None
    found = replace(trial.failure(subject.spec, failure.name, 0), before=failure.before)
    return found if found.kind == failure.kind else None


def _drop_rules(subject: SolverUnderTest, failure: Failure, deadline: float) -> Failure:
    """Delta debugging: drop all the cages and extras, then half of them, and so on."""
    kept = [*failure.puzzle.rules.cages, *failure.puzzle.rules.extras]
    step = len(kept)
    while step:
        for start in reversed(range(0, len(kept), step)):
            if time.monotonic() > deadline:
                return failure
            fewer = kept[:start] + kept[start + step :]
            if (puzzle := _with_only(failure.puzzle, fewer)) and (
                found := _again(subject, failure, puzzle)
            ):
                failure, kept = found, fewer
        step = min(step // 2, len(kept))
    return failure


def _with_only(puzzle: Puzzle, kept: Sequence[Rule]) -> Puzzle | None:
    """Return None if a user's rule makes no sense without one that was dropped."""
    cages = tuple(rule for rule in kept if type(rule) is Cage)
    extras = tuple(rule for rule in kept if type(rule) is not Cage)
    try:
        return Puzzle(replace(puzzle.rules, cages=cages, extras=extras), puzzle.cells)
    except ValueError:
        return None


def _fill_blanks(subject: SolverUnderTest, failure: Failure, deadline: float) -> Failure:
    """Delta debugging: fill half of the blanks, then quarters, and so on, from a donor grid."""
    for donor in _donors(subject, failure):
        step = max(1, len(failure.puzzle.blanks()) // 2)
        while step:
            blanks, shrunk = [cell for cell in failure.puzzle.blanks() if donor[cell]], False
            for start in range(0, len(blanks), step):
                if time.monotonic() > deadline:
                    return failure
                filled = _filled(failure.puzzle, donor, blanks[start : start + step])
                if filled and (found := _again(subject, failure, filled)):
                    failure, shrunk = found, True
            step = step if shrunk and step == 1 else step // 2
    return failure


def _filled(puzzle: Puzzle, donor: Sequence[int], cells: list[int]) -> Puzzle | None:
    """Fill these cells from the donor. Return None if that brings a new clash of givens."""
    values = list(puzzle.cells)
    for cell in cells:
        values[cell] = donor[cell]
    filled = Puzzle(puzzle.rules, tuple(values))
    return filled if filled.used() is not None or puzzle.used() is None else None


def _donors(subject: SolverUnderTest, failure: Failure) -> Iterator[Sequence[int]]:
    """Yield grids to fill blanks from: a solution, the solver's grid, then any values that fit."""
    puzzle, size = failure.puzzle, failure.puzzle.rules.size
    query = Query(Task.ANY, 1)
    if referee := next(subject.referees.for_puzzles(puzzle.rules, query), None):
        answer = referee.ask(Batch.of(puzzle), query)
        if answer.rows["count"][0] > 0:
            yield answer.grids[0, 0].tolist()
    if failure.grid:
        yield [value if value <= size else 0 for value in failure.grid]
    greedy = list(puzzle.cells)
    for cell in puzzle.blanks():
        groups = (puzzle.rules.groups[group] for group in puzzle.rules.groups_of[cell])
        taken = {greedy[peer] for group in groups for peer in group}
        greedy[cell] = min(set(range(1, size + 1)) - taken, default=0)
    yield greedy
