"""Validating the grids of a file, by themselves or against a file of puzzles."""

from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from typing import TypeVar

import numpy as np

from harness.judging.validator import are_solutions, find_fault
from harness.records.blocks import Block
from harness.records.errors import HarnessError
from solvers import Fault

A = TypeVar("A")
Q = TypeVar("Q")


def faults(grids: Iterable[Block]) -> Iterator[Fault | None]:
    """Yield each grid's fault, or None.

    Where a puzzle comes with a solution, check the solution.
    """
    for block in grids:
        rules, givens, filled = block.batch.rules, block.batch.cells, _filled(block)
        for index, valid in enumerate(are_solutions(rules, filled, givens).tolist()):
            yield (
                None if valid else find_fault(rules, filled[index].tolist(), givens[index].tolist())
            )


def faults_against(grids: Iterable[Block], puzzles: Iterable[Block]) -> Iterator[Fault | None]:
    """Check grid N against puzzle N, or every grid against the puzzle if there is only one."""
    filled = (grid for block in grids for grid in _filled(block).tolist())
    stream = (puzzle for block in puzzles for puzzle in block.batch)
    for grid, puzzle in paired(filled, stream, "grid", "puzzle"):
        yield find_fault(puzzle.rules, grid, puzzle.cells)


def paired(
    answers: Iterable[A], questions: Iterator[Q], answer: str, question: str
) -> Iterator[tuple[A, Q]]:
    """Pair them in order. A lone question serves for every answer. The words are for errors."""
    first, second = next(questions, None), next(questions, None)
    wanted = chain([first, second], questions) if second else repeat(first)
    number = 0
    for number, given in enumerate(answers, 1):
        if (asked := next(wanted, None)) is None:
            raise HarnessError(
                f"{answer} {number} has no {question}: --puzzles holds only {number - 1}"
            )
        yield given, asked
    if (second or not number) and next(wanted, None):
        raise HarnessError(
            f"{question} {number + 1} has no {answer}: there are only {number} {answer}s"
        )


def _filled(block: Block) -> np.ndarray:
    if block.solutions is None:
        return block.batch.cells
    return np.where(block.solutions.any(axis=1, keepdims=True), block.solutions, block.batch.cells)
