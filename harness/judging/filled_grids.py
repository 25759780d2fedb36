"""Validating the grids of a file, by themselves or against a file of puzzles."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from typing import TypeVar

import numpy as np

from harness.judging.validator import are_solutions, find_fault
from harness.records.attempts import Array
from harness.records.blocks import Block
from harness.records.errors import HarnessError
from solvers import Batch, Fault

A = TypeVar("A")
Q = TypeVar("Q")

UNEXPLAINED = Fault("it is not a solution")
"""Stands for every fault if no reasons are wanted. Finding one costs far more than the check."""


def faults(grids: Iterable[Block]) -> Iterator[Fault | None]:
    """Yield each grid's fault, or None.

    Where a puzzle comes with a solution, check the solution.
    """
    return chain.from_iterable(faults_in_runs(grids))


def faults_against(grids: Iterable[Block], puzzles: Iterable[Block]) -> Iterator[Fault | None]:
    """Check grid N against puzzle N, or every grid against the puzzle if there is only one."""
    return chain.from_iterable(faults_in_runs(grids, puzzles))


def faults_in_runs(
    grids: Iterable[Block], puzzles: Iterable[Block] | None = None, explain: bool = True
) -> Iterator[list[Fault | None]]:
    """Do what `faults` does, or with `puzzles` what `faults_against` does, many grids at a time."""
    runs = (
        ((_filled(block), block.batch) for block in grids)
        if puzzles is None
        else _paired_in_runs(map(_filled, grids), (block.batch for block in puzzles))
    )
    return (_faults(filled, batch, explain) for filled, batch in runs)


def _faults(filled: Array, puzzles: Batch, explain: bool) -> list[Fault | None]:
    rules, givens = puzzles.rules, puzzles.cells
    fits = filled.shape == givens.shape
    valid = are_solutions(rules, filled, givens) if fits else np.zeros(len(filled), bool)
    found: list[Fault | None] = [None] * len(filled)
    for at in np.flatnonzero(~valid).tolist():
        found[at] = (
            find_fault(rules, filled[at].tolist(), givens[at].tolist()) if explain else UNEXPLAINED
        )
    return found


def _paired_in_runs(
    grids: Iterable[Array], batches: Iterable[Batch]
) -> Iterator[tuple[Array, Batch]]:
    """Do what `paired` does, a run at a time. The two sides may break into blocks anywhere."""
    coming: Iterator[Batch] = filter(len, batches)
    ahead = list(islice(coming, 2))
    lone = ahead[0] if sum(map(len, ahead)) == 1 else None
    coming, done = chain(ahead, coming), 0
    waiting: Batch | None = None
    for filled in grids:
        while len(filled):
            if lone:
                givens = np.broadcast_to(lone.cells, (len(filled), lone.rules.area))
                waiting = Batch(lone.rules, givens)
            if not (waiting := waiting or next(coming, None)):
                raise _too_few_questions(done, "grid", "puzzle")
            size = min(len(filled), len(waiting))
            yield filled[:size], waiting[:size]
            filled, waiting, done = filled[size:], waiting[size:], done + size
    if not (lone and done) and (waiting or next(coming, None)):
        raise _too_few_answers(done, "grid", "puzzle")


def paired(
    answers: Iterable[A], questions: Iterator[Q], answer: str, question: str
) -> Iterator[tuple[A, Q]]:
    """Pair them in order. A lone question serves for every answer. The words are for errors."""
    first, second = next(questions, None), next(questions, None)
    wanted = chain([first, second], questions) if second else repeat(first)
    number = 0
    for number, given in enumerate(answers, 1):
        if (asked := next(wanted, None)) is None:
            raise _too_few_questions(number - 1, answer, question)
        yield given, asked
    if (second or not number) and next(wanted, None):
        raise _too_few_answers(number, answer, question)


def _too_few_questions(pairs: int, answer: str, question: str) -> HarnessError:
    return HarnessError(f"{answer} {pairs + 1} has no {question}: --puzzles holds only {pairs}")


def _too_few_answers(pairs: int, answer: str, question: str) -> HarnessError:
    return HarnessError(f"{question} {pairs + 1} has no {answer}: there are only {pairs} {answer}s")


def _filled(block: Block) -> Array:
    if block.solutions is None:
        return block.batch.cells
    return np.where(block.solutions.any(axis=1, keepdims=True), block.solutions, block.batch.cells)
