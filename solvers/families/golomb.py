"""Golomb rulers: find the shortest ruler on which no two pairs of marks are equally far apart."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from random import Random

from solvers import Fault, Instance
from solvers.families.validation import require_whole
from solvers.model import AllDifferent, Branching, Domain, Goal, Linear, Objective, Part, Variables

MOST_MARKS = 50


@dataclass(frozen=True)
class Golomb(Instance):
    family = "golomb"
    goal = Goal.MINIMISE

    size: int

    def validate(self) -> None:
        require_whole("the number of marks", [self.size], 2, MOST_MARKS)

    def variables(self) -> dict[str, Domain]:
        """Where each mark is. At each of our sizes, some ruler is shorter than the size squared."""
        places = range(1, self.size**2 + 1)
        return {"mark1": (0,)} | {f"mark{mark}": places for mark in range(2, self.size + 1)}

    def check(self, values: Sequence[int]) -> Iterator[Fault]:
        measured: dict[int, tuple[int, int]] = {}
        for left, right in combinations(range(self.size), 2):
            distance = values[right] - values[left]
            if distance <= 0:
                yield Fault(f"mark {right + 1} does not come after mark {left + 1}", (left, right))
            elif earlier := measured.get(distance):
                pairs = (f"marks {a + 1} and {b + 1}" for a, b in (earlier, (left, right)))
                reason = "{} are {distance} apart, and so are {}".format(*pairs, distance=distance)
                yield Fault(reason, (*earlier, left, right))
            measured[distance] = left, right

    def objective(self, values: Sequence[int]) -> int:
        return values[-1]

    def lower(self, variables: Variables) -> Iterator[Part]:
        marks, distances = range(self.size), []
        for left, right in combinations(marks, 2):
            least = sum(range(right - left + 1))  # The gaps between the two marks all differ.
            if left == 0:  # The first mark is at 0, so each other mark is its own distance from it.
                variables.domains[right] = range(least, self.size**2 + 1)
                distances.append(right)
            else:
                distances.append(variables.new(range(least, self.size**2 + 1)))
                yield Linear.equal([left, distances[-1]], [right])
        yield AllDifferent(distances)
        yield Objective(marks[-1])
        yield Branching(marks)

    def reduce(self, variables: Variables) -> Iterator[Part]:
        """Of a ruler and its mirror image, keep the one whose first gap is less than its last."""
        if self.size > 2:
            yield Linear([1, self.size - 2, self.size - 1], [1, 1, -1], "<=", -1)

    @classmethod
    def generate(cls, size: int | None, fill: float | None, random: Random) -> "Golomb":
        if fill is not None:
            raise ValueError("this family has a size, but no fill")
        return cls(7 if size is None else size)

    def draw(self, values: Sequence[int]) -> str:
        return "".join("|" if place in values else "-" for place in range(max(values) + 1))

    def warm_up(self) -> "Golomb":
        return Golomb(3)

    def __str__(self) -> str:
        return f"Golomb ruler of {self.size} marks"
