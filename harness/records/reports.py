"""A solution that a solver passed on while it was still optimising."""

from collections.abc import Sequence
from typing import NamedTuple


class Report(NamedTuple):
    seconds: float
    values: Sequence[int]
    """Not validated yet."""
    claimed_objective: int
