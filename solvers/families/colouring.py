"""Graph colouring: use the fewest colours, and give the two ends of each edge different ones."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations, count
from math import comb, isqrt
from random import Random

from solvers import Fault, Instance
from solvers.families.validation import require_whole
from solvers.model import AllDifferent, Branching, Domain, Goal, Max, Objective, Part, Variables

MOST_NODES = 100_000
MOST_EDGES = 1_000_000


@dataclass(frozen=True)
class Colouring(Instance):
    """Nodes and colours are numbered from 1, and the objective is the highest colour."""

    family = "colouring"
    fastest_backends = "learn", "sat", "cpsat", "table"
    goal = Goal.MINIMISE

    size: int
    edges: tuple[tuple[int, int], ...]
    fill: float | None = None
    """The edge density that `generate` was asked for."""

    def validate(self) -> None:
        require_whole("the number of nodes", [self.size], 1, MOST_NODES)
        require_whole("the number of edges", [len(self.edges)], 0, MOST_EDGES)
        require_whole("a node", (node for edge in self.edges for node in edge), 1, self.size)
        for edge in self.edges:
            if len(edge) != 2 or edge[0] == edge[1]:
                raise ValueError(f"an edge must join two different nodes, unlike {edge[:3]}")

    def variables(self) -> dict[str, Domain]:
        """The colour of each node."""
        numbers = range(1, self.size + 1)
        return {f"node{node}": numbers for node in numbers}

    def check(self, values: Sequence[int]) -> Iterator[Fault]:
        for one, other in self.edges:
            if (colour := values[one - 1]) == values[other - 1]:
                reason = f"the neighbours {one} and {other} both have colour {colour}"
                yield Fault(reason, (one - 1, other - 1))

    def objective(self, values: Sequence[int]) -> int:
        return max(values)

    def lower(self, variables: Variables) -> Iterator[Part]:
        nodes = range(self.size)
        yield from map(AllDifferent, self._cliques)
        most = max(variables.domains[node][-1] for node in nodes)
        highest = variables.new(range(len(self._largest_clique), most + 1))
        yield Max(highest, nodes)
        yield Objective(highest)
        yield Branching(self._busiest_first, "first_fail")

    def reduce(self, variables: Variables) -> list[Part]:
        """Use no more colours than a greedy colouring does, and number them in order of first use.

        The order starts with the largest clique, which fixes the colours of its nodes.
        """
        greedy: dict[int, int] = {}
        for node in self._busiest_first:
            taken = {greedy.get(neighbour) for neighbour in self._neighbours[node]}
            greedy[node] = next(colour for colour in count(1) if colour not in taken)
        enough, clique = max(greedy.values()), self._largest_clique
        for place, node in enumerate(dict.fromkeys([*clique, *self._busiest_first]), 1):
            lowest = place if place <= len(clique) else 1
            variables.domains[node] = range(lowest, min(place, enough) + 1)
        return []

    @cached_property
    def _neighbours(self) -> list[set[int]]:
        """Here and below, a node goes by its variable, and so is numbered from 0."""
        neighbours = [set[int]() for _ in range(self.size)]
        for one, other in self.edges:
            neighbours[one - 1].add(other - 1)
            neighbours[other - 1].add(one - 1)
        return neighbours

    @cached_property
    def _busiest_first(self) -> list[int]:
        return sorted(range(self.size), key=lambda node: -len(self._neighbours[node]))

    @cached_property
    def _cliques(self) -> list[list[int]]:
        """Cliques that cover every edge. Each is grown greedily from an edge not yet covered."""
        rank = {node: place for place, node in enumerate(self._busiest_first)}.__getitem__
        cliques, uncovered = [], [set(each) for each in self._neighbours]
        for node in self._busiest_first:
            for neighbour in sorted(uncovered[node], key=rank):
                if neighbour not in uncovered[node]:
                    continue
                clique = [node, neighbour]
                candidates = self._neighbours[node] & self._neighbours[neighbour]
                while candidates:
                    clique.append(min(candidates & uncovered[node] or candidates, key=rank))
                    candidates &= self._neighbours[clique[-1]]
                for one, other in combinations(clique, 2):
                    uncovered[one].discard(other)
                    uncovered[other].discard(one)
                cliques.append(clique)
        return cliques

    @property
    def _largest_clique(self) -> list[int]:
        return max(self._cliques, key=len, default=[0])

    @classmethod
    def generate(cls, size: int | None, fill: float | None, random: Random) -> "Colouring":
        """A random graph, in which the share `fill` of all pairs of nodes are edges."""
        size, fill = 30 if size is None else size, 0.5 if fill is None else fill
        require_whole("the number of nodes", [size], 1, MOST_NODES)
        if not 0 <= fill <= 1:
            raise ValueError("the fill is the edge density, from 0 to 1")
        wanted = round(fill * comb(size, 2))
        require_whole("the number of edges", [wanted], 0, MOST_EDGES)
        edges = []
        for pair in random.sample(range(comb(size, 2)), wanted):
            high = (1 + isqrt(1 + 8 * pair)) // 2  # Pairs are numbered by their higher node first.
            edges.append((pair - comb(high, 2) + 1, high + 1))
        return cls(size, tuple(sorted(edges)), fill)

    @property
    def parameters(self) -> dict[str, int | float]:
        density = round(len(self.edges) / max(1, comb(self.size, 2)), 3)
        return {"size": self.size, "fill": density if self.fill is None else self.fill}

    def draw(self, values: Sequence[int]) -> str:
        nodes: dict[int, list[str]] = {}
        for node, colour in enumerate(values, 1):
            nodes.setdefault(colour, []).append(str(node))
        return "\n".join(f"colour {colour}: {' '.join(nodes[colour])}" for colour in sorted(nodes))

    def disguise(self, random: Random) -> "Colouring":
        new = random.sample(range(1, self.size + 1), self.size)
        return replace(self, edges=tuple(sorted((new[a - 1], new[b - 1]) for a, b in self.edges)))

    def warm_up(self) -> "Colouring":
        return Colouring(5, ((1, 2), (2, 3), (3, 4), (4, 5), (1, 5)))

    def __str__(self) -> str:
        return f"colouring of {self.size:,} nodes and {len(self.edges):,} edges"
