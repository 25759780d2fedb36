"""N-queens: place a queen in each row of a square board, so that no two attack each other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from random import Random

from solvers import Fault, Instance
from solvers.families.validation import require_whole
from solvers.model import AllDifferent, Branching, Domain, Part, Variables

LARGEST = 1000


@dataclass(frozen=True)
class Queens(Instance):
    family = "queens"
    fastest_backends = "learn", "sat", "cpsat", "table"

    size: int

    def validate(self) -> None:
        require_whole("the size of a board", [self.size], 1, LARGEST)

    def variables(self) -> dict[str, Domain]:
        """The column of the queen in each row."""
        lines = range(1, self.size + 1)
        return {f"row{row}": lines for row in lines}

    def check(self, values: Sequence[int]) -> Iterator[Fault]:
        for row, column in enumerate(values):
            for above, other in enumerate(values[:row]):
                if abs(column - other) in (0, row - above):
                    line = "column" if column == other else "diagonal"
                    reason = f"the queens of rows {above + 1} and {row + 1} share a {line}"
                    yield Fault(reason, (above, row))

    def lower(self, variables: Variables) -> Iterator[Part]:
        rows = range(self.size)
        yield AllDifferent(rows)
        yield AllDifferent(rows, offsets=rows)
        yield AllDifferent(rows, offsets=[-row for row in rows])
        yield Branching(rows, "first_fail", "indomain_median")

    @classmethod
    def generate(cls, size: int | None, fill: float | None, random: Random) -> "Queens":
        if fill is not None:
            raise ValueError("this family has a size, but no fill")
        return cls(8 if size is None else size)

    def draw(self, values: Sequence[int]) -> str:
        columns = range(1, self.size + 1)
        return "\n".join(" ".join("Q" if c == queen else "." for c in columns) for queen in values)

    def warm_up(self) -> "Queens":
        return Queens(5)
