"""Noticing that the harness was stopped for a while, as by Ctrl-Z or a laptop's sleep."""

import time

from harness.records.attempts import Array

SHORTEST_PAUSE = 0.5
HARMLESS_SHARE = 0.05
"""A pause that is no more than this share of an attempt's time is no worse than other noise."""


class Pauses:
    """The long gaps between the calls of `tick`, which otherwise come many times a second."""

    def __init__(self) -> None:
        self._ticked = time.monotonic()
        self._gaps: list[tuple[float, float]] = []

    def tick(self) -> None:
        now = time.monotonic()
        if now - self._ticked > SHORTEST_PAUSE:
            self._gaps.append((self._ticked, now))
        self._ticked = now

    def seconds_awake(self, since: float) -> float:
        """The time from `since` to the last tick, less the pauses."""
        paused = sum(end - max(start, since) for start, end in self._gaps if end > since)
        return max(0.0, self._ticked - since - paused)

    def may_be_in(self, seconds: Array) -> Array:
        """A mask of the times, measured by a worker, that a pause may have spoilt.

        We cannot tell whether the worker was stopped along with us. If it was, its clock ran on,
        so the attempt that it was making seems to have taken at least as long as the pause.
        """
        lengths = [end - start for start, end in self._gaps]
        long_enough = seconds > min(lengths, default=float("inf")) / 2
        spoilt: Array = long_enough & (sum(lengths) > HARMLESS_SHARE * seconds)
        return spoilt
