"""What the user chose for a check."""

from dataclasses import dataclass, field

from harness.checking.scope import Scope


@dataclass(frozen=True)
class CheckOptions:
    scope: Scope = field(default_factory=Scope)
    budget: float = 20.0
    timeout: float = 10.0
    limit: int = 20
    seed: int = 0
    strict: bool = False
    """Whether running out of time or memory is a failure."""
