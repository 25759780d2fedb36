"""Choosing how much to do at once."""

from dataclasses import dataclass


@dataclass
class ChunkSizer:
    """Adjusts the size of a chunk of work so that each chunk takes about `seconds`."""

    seconds: float
    size: int = 1
    largest: int = 1 << 14
    growth: int = 2

    def note(self, size: int, seconds: float) -> None:
        """Report that a chunk of this size took this long."""
        fitting = size * self.seconds / max(seconds, 1e-9)
        # A small last chunk that was quick says nothing of the right size.
        if size < self.size and seconds < self.seconds:
            return
        self.size = max(1, int(min(fitting, size * self.growth, self.largest)))
