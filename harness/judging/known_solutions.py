"""The distinct valid grids that anyone has shown for each puzzle of a batch."""

from collections import defaultdict

import numpy as np

from harness.records.attempts import Array


class KnownSolutions:
    """Grids come as the keys that `claims.as_keys` makes.

    Most puzzles never get more than two, so those are kept in arrays and the rest in sets.
    """

    def __init__(self, puzzles: int, area: int) -> None:
        self.count = np.zeros(puzzles, np.int64)
        """How many solutions each puzzle certainly has."""
        self.smallest = np.zeros(puzzles, f"S{area}")
        self._first_two = np.zeros((2, puzzles), f"S{area}")
        self._others = defaultdict[int, set[bytes]](set)

    def add(self, keys: Array) -> None:
        """Take in a grid, or an empty key, for each puzzle."""
        first, second = self._first_two
        new = (keys != b"") & (keys != first) & (keys != second)
        if not new.any():
            return
        for index in np.flatnonzero(new & (self.count >= 2)).tolist():
            new[index] = keys[index] not in self._others[index]
            self._others[index].add(keys[index])
        np.copyto(first, keys, where=new & (self.count == 0))
        np.copyto(second, keys, where=new & (self.count == 1))
        np.copyto(self.smallest, keys, where=new & ((self.count == 0) | (keys < self.smallest)))
        self.count += new

    def add_list(self, index: int, grids: set[bytes]) -> None:
        """Take in any number of grids for one puzzle."""
        first_two = self._first_two[:, index]
        if everything := sorted({*first_two.tolist(), *self._others[index], *grids} - {b""}):
            first_two[: len(everything)] = everything[:2]
            self._others[index] = set(everything[2:])
            self.count[index], self.smallest[index] = len(everything), everything[0]
