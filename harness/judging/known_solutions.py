"""The distinct valid grids that anyone has shown for each puzzle of a batch."""

from collections import defaultdict

import numpy as np

from harness.records.attempts import Array


class KnownSolutions:
    """Grids come as the keys that `keys.as_keys` makes.

    Most puzzles never get more than two, so those are kept in arrays and the rest in sets.
    """

    def __init__(self, puzzles: int) -> None:
        self.count = np.zeros(puzzles, np.int64)
        """How many solutions each puzzle certainly has."""
        self.smallest = self._first = self._second = np.zeros(puzzles, "S1")
        self._others = defaultdict[int, set[bytes]](set)

    def of(self, index: int) -> list[bytes]:
        """Those of one puzzle, smallest first."""
        keys = {self._first[index], self._second[index], *self._others.get(index, ())}
        return sorted(map(bytes, keys - {b""}))

    def add(self, keys: Array) -> None:
        """Take in a grid, or an empty key, for each puzzle."""
        new = keys != b""
        if not self.count.any():  # The usual case of one solver, which needs no copies.
            self.smallest = self._first = keys
        elif (new := new & (keys != self._first) & (keys != self._second)).any():
            for index in np.flatnonzero(new & (self.count >= 2)).tolist():
                new[index] = keys[index] not in self._others[index]
                self._others[index].add(keys[index])
            smaller = new & ((self.count == 0) | (keys < self.smallest))
            self.smallest = np.where(smaller, keys, self.smallest)
            self._first = np.where(new & (self.count == 0), keys, self._first)
            self._second = np.where(new & (self.count == 1), keys, self._second)
        self.count += new

    def add_list(self, index: int, grids: set[bytes]) -> None:
        """Take in any number of grids for one puzzle."""
        ordered = sorted(grids)
        for grid in ordered[:2]:  # This fills the arrays, and keeps the smallest up to date.
            self.add(np.where(np.arange(len(self.count)) == index, grid, b""))
        if ordered[2:]:
            self._others[index] |= set(ordered[2:]) - {self._first[index], self._second[index]}
            self.count[index] = 2 + len(self._others[index])
