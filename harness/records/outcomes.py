"""Outcomes of attempts and verdicts on answers. The numbers are stored: never change them."""

from enum import IntEnum


class Outcome(IntEnum):
    PENDING = 0
    """Not attempted yet. Never stored or shown."""
    FINISHED = 1
    TIMEOUT = 2
    MEMOUT = 3
    CRASH = 4
    ERROR = 5
    SKIPPED = 6

    def __str__(self) -> str:
        return self.name.lower()


class Verdict(IntEnum):
    NONE = 0
    """The attempt did not finish, so it claims nothing."""
    CORRECT = 1
    WRONG = 2
    UNCONFIRMED = 3

    def __str__(self) -> str:
        return self.name.lower()


NO_COUNT = -1
"""The count of an attempt that did not finish, or that gave back garbage."""
