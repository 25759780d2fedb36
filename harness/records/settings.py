"""What a run is asked to do, and who takes part."""

import math
from dataclasses import dataclass, field

from harness.judging.claims import Voice
from harness.records.errors import HarnessError
from solvers import Query, Task


@dataclass(frozen=True)
class Limits:
    """What one attempt may use. No memory limit means a fair share of the machine."""

    timeout: float | None = None
    memory: float | None = None
    """In MB."""

    def __post_init__(self) -> None:
        for name, value in (("timeout", self.timeout), ("memory", self.memory)):
            if value is not None and not 0 < value < math.inf:
                raise HarnessError(f"--{name} must be a number above 0, not {value}")


@dataclass(frozen=True)
class Settings:
    """Everything that decides a run's rows. A run resumes only under the same settings."""

    task: Task = Task.ANY
    limit: int = 1000
    timeout: float = 10.0
    memory: float | None = None
    repeat: int = 1
    isomorphs: int = 1
    first: int | None = None
    sample: int | None = None
    seed: int = 0
    referee: str = "auto"

    def __post_init__(self) -> None:
        if self.timeout is None:
            raise HarnessError("a run needs a timeout: its scores charge it for unsolved puzzles")
        for name, value in list(vars(self).items()):
            if hasattr(value, "item"):  # a NumPy number, which could not be stored
                object.__setattr__(self, name, value.item())
        Limits(self.timeout, self.memory)
        for name in ("limit", "repeat", "isomorphs", "first", "sample"):
            if (value := getattr(self, name)) is not None and not 1 <= value < 2**62:
                raise HarnessError(f"--{name} must be from 1 to 2^62, not {value}")

    @property
    def query(self) -> Query:
        return Query(self.task, self.task.limit(self.limit), self.timeout)

    @property
    def limits(self) -> Limits:
        return Limits(self.timeout, self.memory)


@dataclass(frozen=True)
class Entrant:
    """A solver, as it described itself from inside its worker."""

    label: str
    spec: str
    about: str
    version: str
    options: dict[str, str]
    engine: str
    trusted: bool
    batches: bool
    keeps_time: bool
    starts_processes: bool
    fingerprint: str
    """A digest of its code."""
    files: list[str] = field(default_factory=list)
    """The user's own Python files that it is made of."""
    startup_s: float | None = None
    """For a program, the time that it takes over a puzzle that needs no search."""

    @property
    def voice(self) -> Voice:
        return Voice(self.engine, self.trusted)

    def difference(self, other: "Entrant") -> str | None:
        """Why rows from the two must not be mixed, if they must not."""
        if self.version != other.version:
            return f"its version is {other.version!r}, not {self.version!r}"
        if (self.spec, self.options) != (other.spec, other.options):
            return f"it is {other.spec} with options {other.options}, not {self.options}"
        return "its code is different" if self.fingerprint != other.fingerprint else None
