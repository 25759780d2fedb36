"""What a proof is to show, and what comes of trying."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from solvers.interface import Task


@dataclass(frozen=True)
class Statement:
    """There is no solution but the known ones. For two tasks: none is smaller, or better."""

    task: Task
    known: Sequence[Sequence[int]]
    """The shown values of each valid solution that is known, in ascending order."""
    objective: int | None = None
    """Under the task `optimal`, the best of their objectives."""
    most_to_find: int = 1
    """If the statement is false, the prover gives up after it has found this many more."""


@dataclass(frozen=True)
class Proof:
    """Without a `checker` nothing is proved, and a `failure` may say why."""

    checker: str | None = None
    failure: str | None = None
    found: Sequence[Sequence[int]] = field(default_factory=list)
    """Solutions that were not known, as an engine gives them. The proof counts them as known."""
