"""A fixed workload, run between attempts, whose time says how fast the machine is just then.

Runs are compared through it, so it must stay the same in every version.
"""

import time

INTERVAL = 0.02
"""Seconds of solving after which it is run again."""


def calibrate() -> float:
    """The middle time of three, each about 0.1 ms."""
    return sorted(_timed() for _ in range(3))[1]


def _timed() -> float:
    start = time.perf_counter()
    _queens(6, [], 0, 0, 0)
    return time.perf_counter() - start


def _queens(size: int, placed: list[int], columns: int, rising: int, falling: int) -> int:
    if len(placed) == size:
        return 1
    found = 0
    for column in range(size):
        bit = 1 << column
        if not bit & (columns | rising | falling):
            placed.append(column)
            found += _queens(size, placed, columns | bit, (rising | bit) << 1, (falling | bit) >> 1)
            placed.pop()
    return found
