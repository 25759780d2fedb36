"""Magic squares: write each number once, so that all rows, columns and diagonals have one sum."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from solvers import Fault, Instance
from solvers.families.validation import require_whole
from solvers.model import AllDifferent, Branching, Domain, Linear, Part, Variables

LARGEST = 50


@dataclass(frozen=True)
class Magic(Instance):
    family = "magic"

    size: int

    def validate(self) -> None:
        require_whole("the size of a square", [self.size], 1, LARGEST)

    def variables(self) -> dict[str, Domain]:
        lines, numbers = range(1, self.size + 1), range(1, self.size**2 + 1)
        return {f"r{row}c{column}": numbers for row in lines for column in lines}

    def check(self, values: Sequence[int]) -> Iterator[Fault]:
        size, first_cell = self.size, dict[int, int]()
        for cell, value in enumerate(values):
            if first_cell.setdefault(value, cell) != cell:
                yield Fault(f"{value} is used twice", (first_cell[value], cell))
        lines = {f"row {r + 1}": [r * size + c for c in range(size)] for r in range(size)}
        lines |= {f"column {c + 1}": [r * size + c for r in range(size)] for c in range(size)}
        lines["the falling diagonal"] = [r * size + r for r in range(size)]
        lines["the rising diagonal"] = [r * size + size - 1 - r for r in range(size)]
        magic = sum(range(size**2 + 1)) // size
        for name, cells in lines.items():
            if (total := sum(values[cell] for cell in cells)) != magic:
                yield Fault(f"{name} adds up to {total}, not {magic}", tuple(cells))

    def lower(self, variables: Variables) -> Iterator[Part]:
        size, cells = self.size, range(self.size**2)
        rows = [cells[start : start + size] for start in cells[::size]]
        diagonals = [[row[at] for at, row in enumerate(each)] for each in (rows, rows[::-1])]
        yield AllDifferent(cells)
        for line in (*rows, *zip(*rows, strict=True), *diagonals):
            yield Linear.sum(line, size * (size**2 + 1) // 2)
        yield Branching(cells, "dom_w_deg", "indomain_split")

    def reduce(self, variables: Variables) -> Iterator[Part]:
        """Of the eight rotations and reflections of a square, keep one."""
        if self.size > 1:
            top_right, bottom_left = self.size - 1, self.size**2 - self.size
            yield Linear.less(0, top_right)
            yield Linear.less(top_right, bottom_left)
            yield Linear.less(0, self.size**2 - 1)

    @classmethod
    def generate(cls, size: int | None, fill: float | None, random: Random) -> "Magic":
        if fill is not None:
            raise ValueError("this family has a size, but no fill")
        return cls(4 if size is None else size)

    def draw(self, values: Sequence[int]) -> str:
        words = [str(value).rjust(len(str(len(values)))) for value in values]
        starts = range(0, len(words), self.size)
        return "\n".join(" ".join(words[start : start + self.size]) for start in starts)

    def warm_up(self) -> "Magic":
        return Magic(3)

    def __str__(self) -> str:
        return f"{self.size}x{self.size} magic square"
