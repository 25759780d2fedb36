"""Trying again when a worker is lost through no fault of its solver."""

from collections.abc import Callable
from typing import TypeVar

from harness.isolation.limits import WorkerLost

RETRIES = 4
"""A solver that kills itself looks as if it were killed from outside, so retries must end."""

T = TypeVar("T")


def retried(call: Callable[[], T]) -> T:
    """Return what `call` returns. Raise its `WorkerLost` if the solver is to blame for it."""
    for _ in range(RETRIES):
        try:
            return call()
        except WorkerLost as lost:
            if not lost.blameless:
                raise
    return call()
