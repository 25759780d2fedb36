"""The travelling salesman: visit each city once, on the shortest round trip."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from solvers import Fault, Instance
from solvers.families.validation import require_whole
from solvers.global_constraints import Circuit
from solvers.model import (
    Branching,
    Clause,
    Domain,
    Goal,
    Linear,
    Literal,
    Objective,
    Part,
    Table,
    TooLarge,
    Variables,
)
from solvers.stating import LARGEST_NUMBER

MOST_CITIES = 1_000_000
MOST_CITIES_IN_A_MATRIX = 2500
MOST_CITIES_TO_LOWER = 1000
"""The constraints list every pair of cities, and the check needs only those on the tour."""
LARGEST_COORDINATE = 10**9

Point = Sequence[float]


def _nearest(length: float) -> int:
    """A half is rounded up. Python's `round` would go to the even number."""
    return int(length + 0.5)


def _gaps(a: Point, b: Point) -> list[float]:
    return [abs(x - y) for x, y in zip(a, b, strict=True)]


def _squared(a: Point, b: Point) -> float:
    """Python's `sum` and `math.dist` round less than C does, which could change a distance."""
    dx, dy, dz = a[0] - b[0], a[1] - b[1], a[2] - b[2] if len(a) > 2 else 0
    return dx * dx + dy * dy + dz * dz


def _euclidean(a: Point, b: Point) -> int:
    return _nearest(math.sqrt(_squared(a, b)))


def _manhattan(a: Point, b: Point) -> int:
    dx, dy, *dz = _gaps(a, b)
    return _nearest(dx + dy + sum(dz))


def _maximum(a: Point, b: Point) -> int:
    return _nearest(max(_gaps(a, b)))


def _radians(angle: float) -> float:
    """12.30 is 12 degrees and 30 minutes.

    TSPLIB's optima need this value of pi, and degrees that are cut off, as its FAQ says. Its
    specification rounds them by mistake.
    """
    degrees = int(angle)
    return 3.141592 * (degrees + 5.0 * (angle - degrees) / 3.0) / 180.0


def _geographical(a: Point, b: Point) -> int:
    north, east, other_north, other_east = map(_radians, (*a, *b))
    across = math.cos(east - other_east)
    apart, together = math.cos(north - other_north), math.cos(north + other_north)
    cosine = 0.5 * ((1.0 + across) * apart - (1.0 - across) * together)
    return int(6378.388 * math.acos(max(-1.0, min(cosine, 1.0))) + 1.0)


def _motors(*speeds: float) -> Callable[[Point, Point], int]:
    """The time that the slowest of three motors takes. The first can turn either way round."""

    def time(a: Point, b: Point) -> int:
        turn, *others = _gaps(a, b)
        angles = zip((min(turn, abs(turn - 360)), *others), speeds, strict=True)
        return _nearest(100 * max(angle / speed for angle, speed in angles))

    return time


class Metric(NamedTuple):
    dimensions: int
    distance: Callable[[Point, Point], int]


METRICS = {
    "EUC_2D": Metric(2, _euclidean),
    "EUC_3D": Metric(3, _euclidean),
    "MAN_2D": Metric(2, _manhattan),
    "MAN_3D": Metric(3, _manhattan),
    "MAX_2D": Metric(2, _maximum),
    "MAX_3D": Metric(3, _maximum),
    "CEIL_2D": Metric(2, lambda a, b: math.ceil(math.sqrt(_squared(a, b)))),
    "ATT": Metric(2, lambda a, b: math.ceil(math.sqrt(_squared(a, b) / 10.0))),
    "GEO": Metric(2, _geographical),
    "XRAY1": Metric(3, _motors(1.0, 1.0, 1.0)),
    "XRAY2": Metric(3, _motors(1.25, 1.5, 1.15)),
}
"""By their names in TSPLIB."""


@dataclass(frozen=True)
class Tsp(Instance):
    """Cities are numbered from 1. They have either `points` or `distances`."""

    family = "tsp"
    goal = Goal.MINIMISE
    fastest_backends = "cpsat", "learn", "sat", "table"

    points: tuple[tuple[float, ...], ...] = ()
    metric: str = "EUC_2D"
    """How far apart two points are."""
    distances: tuple[tuple[int, ...], ...] = ()
    """A row for each city, with the distance from it to each. The diagonal is not used."""
    fixed_edges: tuple[tuple[int, int], ...] = ()
    """Pairs of cities that must follow each other, in either order."""
    fixed_arcs: tuple[tuple[int, int], ...] = ()
    """Pairs that must do so in this order."""

    @property
    def size(self) -> int:
        return len(self.points or self.distances)

    def distance(self, city: int, to: int) -> int:
        if self.distances:
            return self.distances[city - 1][to - 1]
        return METRICS[self.metric].distance(self.points[city - 1], self.points[to - 1])

    def validate(self) -> None:
        if bool(self.points) == bool(self.distances):
            raise ValueError('the cities must have either "points" or "distances"')
        most = MOST_CITIES if self.points else MOST_CITIES_IN_A_MATRIX
        require_whole("the number of cities", [self.size], 2, most)
        if self.metric not in METRICS:
            raise ValueError(f"the metric must be one of {', '.join(METRICS)}")
        dimensions = METRICS[self.metric].dimensions
        for city, point in enumerate(self.points, 1):
            if len(point) != dimensions or not all(abs(x) <= LARGEST_COORDINATE for x in point):
                within = f"each at most {LARGEST_COORDINATE:,} from 0"
                raise ValueError(f"city {city} must have {dimensions} coordinates, {within}")
        for city, row in enumerate(self.distances, 1):
            if len(row) != self.size:
                raise ValueError(f"city {city} has {len(row)} distances, not {self.size}")
            require_whole("a distance", row, -LARGEST_NUMBER, LARGEST_NUMBER)
        for pair in self.fixed_edges + self.fixed_arcs:
            require_whole("a city", pair, 1, self.size)
            if len(pair) != 2 or pair[0] == pair[1]:
                raise ValueError(f"a fixed edge must join two different cities, unlike {pair[:3]}")

    def variables(self) -> dict[str, Domain]:
        """The city that comes after each."""
        cities = range(1, self.size + 1)
        return {f"after{city}": cities for city in cities}

    def check(self, values: Sequence[int]) -> Iterator[Fault]:
        route = _route(values)
        if len(route) < self.size:
            missed = min(set(range(1, self.size + 1)).difference(route))
            reason = f"the route from city 1 comes back to city {values[route[-1] - 1]}"
            yield Fault(f"{reason} without visiting city {missed}", (route[-1] - 1,))
        elif (last := values[route[-1] - 1]) != 1:
            yield Fault(f"the route ends in city {last}, not in city 1", (route[-1] - 1,))
        for a, b in self.fixed_edges:
            if values[a - 1] != b and values[b - 1] != a:
                yield Fault(f"the fixed edge between {a} and {b} is not used", (a - 1, b - 1))
        for a, b in self.fixed_arcs:
            if values[a - 1] != b:
                yield Fault(f"the fixed arc from {a} to {b} is not used", (a - 1,))

    def objective(self, values: Sequence[int]) -> int:
        return sum(self.distance(city, to) for city, to in enumerate(values, 1))

    def lower(self, variables: Variables) -> Iterator[Part]:
        if self.size > MOST_CITIES_TO_LOWER:
            raise TooLarge(
                f"a tour is stated as constraints only up to {MOST_CITIES_TO_LOWER:,} cities, "
                f"and this one has {self.size:,}"
            )
        cities, successors, legs = range(1, self.size + 1), range(self.size), []
        yield Circuit(successors, first=1)
        for city, successor in zip(cities, successors, strict=True):
            ways = [(to, self.distance(city, to)) for to in cities if to != city]
            legs.append(variables.new(length for _, length in ways))
            yield Table((successor,), [(city,)], allowed=False)
            yield Table((successor, legs[-1]), ways)
        yield from (Clause([Literal(a - 1, b), Literal(b - 1, a)]) for a, b in self.fixed_edges)
        yield from (Table.one_of(a - 1, [b]) for a, b in self.fixed_arcs)
        least, most = (sum(variables.domains[leg][end] for leg in legs) for end in (0, -1))
        length = variables.new(range(least, most + 1))
        yield Linear.equal(legs, [length])
        yield Objective(length)
        yield Branching(legs, "first_fail")

    @classmethod
    def generate(cls, size: int | None, fill: float | None, random: Random) -> "Tsp":
        """Random points in a square whose side is 100."""
        if fill is not None:
            raise ValueError("this family has a size, but no fill")
        size = 10 if size is None else size
        require_whole("the number of cities", [size], 2, MOST_CITIES)
        return cls(tuple((random.randint(0, 100), random.randint(0, 100)) for _ in range(size)))

    def draw(self, values: Sequence[int]) -> str:
        route = _route(values)
        return " -> ".join(map(str, [*route, values[route[-1] - 1]]))

    def keeping(self, places: Sequence[int]) -> "Tsp":
        """The tour of just these cities, renumbered in this order. Places count from 0."""
        new = {place + 1: city for city, place in enumerate(places, 1)}

        def renumbered(pairs: Sequence[tuple[int, int]]) -> tuple[tuple[int, int], ...]:
            return tuple((new[a], new[b]) for a, b in pairs if a in new and b in new)

        rows = [self.distances[place] for place in places if self.distances]
        return replace(
            self,
            points=tuple(self.points[place] for place in places if self.points),
            distances=tuple(tuple(row[place] for place in places) for row in rows),
            fixed_edges=renumbered(self.fixed_edges),
            fixed_arcs=renumbered(self.fixed_arcs),
        )

    def disguise(self, random: Random) -> "Tsp":
        return self.keeping(random.sample(range(self.size), self.size))

    def warm_up(self) -> "Tsp":
        return Tsp(((0, 0), (3, 4), (3, 0), (0, 4)))

    def __str__(self) -> str:
        return f"tour of {self.size:,} cities"


def _route(successors: Sequence[int]) -> list[int]:
    """The cities from the first on, until one would be visited again."""
    visited, city = dict[int, None](), 1
    while city not in visited:
        visited[city] = None
        city = successors[city - 1]
    return list(visited)
