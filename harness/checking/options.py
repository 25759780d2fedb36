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
    assume_valid: bool = False
    """Whether to ask only about problems that have a solution."""
    fail_fast: bool = False
    """Whether to stop at the first failure, and not hunt for other causes."""
    overrun: float = 2.0
    """Seconds by which the fixed cases may exceed the budget."""
