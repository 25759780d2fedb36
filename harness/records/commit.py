"""The state of the git repository in which a run was started."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Commit:
    id: str
    dirty: bool | None
    """Whether any tracked file differed from the commit, or None if git did not say in time."""

    def __str__(self) -> str:
        return self.id[:8] + " with changes" * bool(self.dirty)
