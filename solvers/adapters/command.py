"""A program in any language as a solver: one process for each puzzle, or for each batch."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Literal

from solvers.adapters.capabilities import Capabilities
from solvers.adapters.program import Program
from solvers.errors import BadAnswer
from solvers.interface import Answer, Batch, BatchSolver, Query, Solver
from solvers.options import NOT_AN_OPTION
from solvers.sudoku.notation import SYMBOLS
from solvers.sudoku.puzzle import Puzzle

SEPARATORS = {"none": "", "space": " ", "comma": ",", "tab": "\t"}
NO_SOLUTION = ("none", "puzzle has no solution", "puzzle is not possible")
"""The ways to say "no solution": our own word, and the two phrases that qqwing prints."""
SPARE_OUTPUT = 1 << 16
"""How many bytes a program may print beyond what its grids need."""


@dataclass
class Command(Capabilities):
    """The part that `exec:` and `batch:` share: writing a grid, and reading an answer."""

    command: str = field(metadata=NOT_AN_OPTION)
    blank: str = "0"
    sep: Literal["auto", "none", "space", "comma", "tab"] = "auto"
    none: tuple[str, ...] = ()
    """The program's own words for "no solution"."""

    starts_processes: ClassVar[bool] = True

    def __post_init__(self) -> None:
        super().__post_init__()
        self._program = Program(self.command)

    def sources(self) -> Sequence[Path]:
        return self._program.files()

    def _write(self, cells: Sequence[int], size: int, usual: str) -> str:
        separator = SEPARATORS.get(self.sep, usual)
        symbols = SYMBOLS if not separator and size <= len(SYMBOLS) else range(1, size + 1)
        return separator.join([str(symbols[v - 1]) if v else self.blank for v in cells])

    def _run(self, lines: list[str], cells: int, limit: int) -> str:
        text = "".join(f"{line}\n" for line in lines)
        return self._program.run(text, limit, max_bytes=SPARE_OUTPUT + 16 * cells)

    def _read(self, text: str, area: int) -> Answer:
        """Parse an answer: a grid, words that mean "no solution", or `COUNT GRID [GRID]`."""
        if _normalised(text) in (*NO_SOLUTION, *map(_normalised, self.none), "0"):
            return Answer(0)
        words = re.findall(r"-[0-9]+|[^\s,;|+\-\[\]]+", text)  # skips borders and brackets
        if grids := _grids(words, area, (1,)):
            return Answer(1, grids)
        if (grids := _grids(words[1:], area, (1, 2))) and re.fullmatch(r"[0-9]{1,18}", words[0]):
            return Answer(int(words[0]), grids)
        shown = " ".join(text.split())
        raise BadAnswer(
            f"it printed {shown[:100]!r}, which is not a grid of {area} cells "
            "(if that means no solution, say so with the option none=WORDS)"
        )


def _normalised(words: str) -> str:
    return " ".join(words.lower().split()).rstrip(".!")


def _grids(words: list[str], area: int, how_many: tuple[int, ...]) -> list[list[int]]:
    """Read the words as whole grids, with a cell in each word or else in each character."""
    sizes = [area * grids for grids in how_many]
    symbols = "".join(words).upper().replace(".", "0")
    if len(words) in sizes and all(re.fullmatch(r"[0-9]{1,3}", word) for word in words):
        values = [int(word) for word in words]
    elif len(symbols) in sizes and re.fullmatch(r"[0-9A-Z]+" if area > 81 else r"[0-9]+", symbols):
        values = [int(symbol, 36) for symbol in symbols]
    else:
        return []
    return [values[start : start + area] for start in range(0, len(values), area)]


@dataclass
class ExecCommand(Command, Solver[Puzzle]):
    """A program that reads one puzzle as rows, and prints its answer."""

    def search(self, model: Puzzle, limit: int) -> Answer:
        size = model.rules.size
        rows = [self._write(row, size, " " if size > 9 else "") for row in model.rows()]
        output = self._run(rows, model.rules.area, limit)
        return self._read(output, model.rules.area) if output.strip() else Answer(0)

    def smallest(self, model: Puzzle, puzzle: Puzzle) -> Answer:
        return self.search(model, 1)


@dataclass
class BatchCommand(Command, BatchSolver):
    """A program that reads a puzzle a line, and prints an answer a line."""

    blank: str = "."

    finds_smallest: ClassVar[bool] = True

    def search_batch(self, batch: Batch, query: Query) -> list[Answer | BadAnswer]:
        size = batch.rules.size
        usual = "," if size > len(SYMBOLS) else ""
        lines = [self._write(cells, size, usual) for cells in batch.cells.tolist()]
        output = self._run(lines, batch.cells.size, query.limit)
        printed = list(filter(str.strip, output.splitlines()))
        if len(printed) != len(lines):
            raise BadAnswer(
                f"it printed {len(printed)} lines, not {len(lines)}, starting {output[:100]!r}"
            )
        return [self._read_line(line, batch.rules.area) for line in printed]

    def _read_line(self, line: str, area: int) -> Answer | BadAnswer:
        try:
            return self._read(line, area)
        except BadAnswer as fault:
            return fault
