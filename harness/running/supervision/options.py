"""What the supervisors of one command have in common."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field

from harness.records.family import Family


@dataclass(frozen=True)
class Supervision:
    warn: Callable[[str], None]
    family: Family | None = None
    """Where warm-up puzzles come from. It is None where times do not matter."""
    jobs: int = 1
    """How many attempts run at once, and so share the machine's memory."""
    stop: threading.Event = field(default_factory=threading.Event)
    """Set it to call off whatever the workers are doing."""
    core: int | None = None
    """The one processor core that every worker must run on, if there is one."""

    @property
    def timed(self) -> bool:
        return self.family is not None
