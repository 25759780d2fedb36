"""What a command needs, beyond a run's specs, to find the same solvers and rules again."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Origin:
    directory: str = ""
    """The working folder, in which relative paths and modules were looked up. Empty if unknown."""
    plugins: Sequence[str] = ()
    copies: Mapping[str, str] = field(default_factory=dict)
    """By label, the spec of each solver that is kept as a pickle in the run's folder."""
