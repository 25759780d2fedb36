"""Noticing a function that prints its solution, in place of returning it."""

from collections import deque
from typing import Any

from solvers.adapters.conventions import PrintedAnswer
from solvers.adapters.endings import COLOUR
from solvers.adapters.printed import grids_in
from solvers.sudoku.puzzle import Puzzle

PIECES_KEPT, CHARACTERS_KEPT = 4096, 1 << 14


class Recorder:
    """Stands in for a text stream, and keeps the end of what is written to it."""

    def __init__(self, stream: Any) -> None:
        self._stream, self._pieces = stream, deque[str](maxlen=PIECES_KEPT)

    def write(self, text: str) -> Any:
        self._pieces.append(text[-CHARACTERS_KEPT:])
        return self._stream.write(text)

    def text(self) -> str:
        return "".join(self._pieces)[-CHARACTERS_KEPT:]

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def refuse_printed_solution(printed: str, puzzle: Puzzle) -> None:
    """Call this if the function returned no grid. Raises `PrintedAnswer` if it printed one."""
    rules = puzzle.rules
    for grid in grids_in(COLOUR.sub("", printed), rules.size):
        is_filled_in = all(
            1 <= value <= rules.size and given in (0, value)
            for given, value in zip(puzzle.cells, grid, strict=True)
        )
        is_plain = not (rules.cages or rules.extras)
        if is_plain and is_filled_in and Puzzle(rules, tuple(grid)).used() is not None:
            raise PrintedAnswer(
                "it printed a solution, but did not return it. Return the grid, or stop at the "
                "first solution and leave that in the grid that was given"
            )
