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


class Basis(IntEnum):
    """What shows that an answer is correct, or that it is wrong."""

    NONE = 0
    """The answer is neither, or its basis was not recorded."""
    VALIDATED = 1
    """Checking the answer itself, or solutions that anyone has shown."""
    AGREED = 2
    """The word of independent engines."""
    PROVED = 3
    """A proof that a checker has verified."""

    def __str__(self) -> str:
        return self.name.lower()


NO_COUNT = -1
"""The count of an attempt that did not finish, or that gave back garbage."""
NO_OBJECTIVE = -(2**63)
"""The objective of an attempt that has no solution, or of a problem that has no objective."""
NO_SEED = -1
"""The seed of an attempt whose engine was not given one."""
