"""The 0/1 knapsack: take the items with the greatest total profit that fit within a capacity."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from random import Random

from solvers import Fault, Instance
from solvers.families.validation import require_whole
from solvers.model import Branching, Domain, Goal, Linear, Objective, Part, Variables
from solvers.stating import LARGEST_NUMBER

MOST_ITEMS = 100_000


@dataclass(frozen=True)
class Knapsack(Instance):
    family = "knapsack"
    goal = Goal.MAXIMISE

    weights: tuple[int, ...]
    profits: tuple[int, ...]
    capacity: int
    fill: float | None = None
    """The capacity, as a share of the total weight, that `generate` was asked for."""

    def validate(self) -> None:
        require_whole("the number of items", [len(self.weights)], 1, MOST_ITEMS)
        if len(self.profits) != len(self.weights):
            raise ValueError(
                f"there are {len(self.weights)} weights, but {len(self.profits)} profits"
            )
        require_whole("the capacity", [self.capacity], 0, LARGEST_NUMBER)
        for name, numbers in (("weight", self.weights), ("profit", self.profits)):
            require_whole(f"a {name}", numbers, 0, LARGEST_NUMBER)
            require_whole(f"the total {name}", [sum(numbers)], 0, LARGEST_NUMBER)

    def variables(self) -> dict[str, Domain]:
        """1 for each item that is taken."""
        return {f"item{item}": range(2) for item in range(1, len(self.weights) + 1)}

    def check(self, values: Sequence[int]) -> Iterator[Fault]:
        if (weight := sum(compress(self.weights, values))) > self.capacity:
            reason = f"the items weigh {weight}, which is over the capacity of {self.capacity}"
            yield Fault(reason, tuple(compress(range(len(values)), values)))

    def objective(self, values: Sequence[int]) -> int:
        return sum(compress(self.profits, values))

    def lower(self, variables: Variables) -> Iterator[Part]:
        items, profit = range(len(self.weights)), variables.new(range(sum(self.profits) + 1))
        yield Linear(items, self.weights, "<=", self.capacity)
        yield Linear([*items, profit], [*self.profits, -1], "==", 0)
        yield Objective(profit, Goal.MAXIMISE)
        best_first = sorted(items, key=lambda item: self.weights[item] / (self.profits[item] or 1))
        yield Branching(best_first, "input_order", "indomain_max")

    @classmethod
    def generate(cls, size: int | None, fill: float | None, random: Random) -> "Knapsack":
        """Weights from 1 to 100, each with a profit within 10 of it: weakly correlated items."""
        size, fill = 20 if size is None else size, 0.5 if fill is None else fill
        require_whole("the number of items", [size], 1, MOST_ITEMS)
        if not 0 <= fill <= 1:
            raise ValueError("the fill is the capacity as a share of the total weight, from 0 to 1")
        weights = tuple(random.randint(1, 100) for _ in range(size))
        profits = tuple(max(1, weight + random.randint(-10, 10)) for weight in weights)
        return cls(weights, profits, round(fill * sum(weights)), fill)

    @property
    def parameters(self) -> dict[str, int | float]:
        share = round(self.capacity / max(1, sum(self.weights)), 2)
        return {"size": len(self.weights), "fill": share if self.fill is None else self.fill}

    def draw(self, values: Sequence[int]) -> str:
        taken = " ".join(str(item) for item, value in enumerate(values, 1) if value) or "none"
        return f"items: {taken}\nweight: {sum(compress(self.weights, values))} of {self.capacity}"

    def disguise(self, random: Random) -> "Knapsack":
        order = random.sample(range(len(self.weights)), len(self.weights))
        weights, profits = (tuple(each[i] for i in order) for each in (self.weights, self.profits))
        return replace(self, weights=weights, profits=profits)

    def warm_up(self) -> "Knapsack":
        return Knapsack((2, 3, 4), (3, 4, 5), 6)

    def __str__(self) -> str:
        return f"knapsack of {len(self.weights):,} items"
