"""Choosing how much to do at once."""

from dataclasses import dataclass


@dataclass
class ChunkSizer:
    """A piece size that follows the speed of the work, so that a piece takes about `seconds`."""

    seconds: float
    size: int = 1
    largest: int = 1 << 14
    growth: int = 2

    def note(self, size: int, seconds: float) -> None:
        """A piece of this size took this long."""
        fitting = size * self.seconds / max(seconds, 1e-9)
        if size < self.size and seconds < self.seconds:  # a quick remainder tells nothing
            return
        self.size = max(1, int(min(fitting, size * self.growth, self.largest)))
