"""The inputs that a user named, read one after another."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from harness.records.blocks import AnyBlock

MOST_NAMED = 10


class Input(NamedTuple):
    name: str
    blocks: Iterator[AnyBlock]
    """Nothing is read until these are asked for."""


class Inputs(Iterator[AnyBlock]):
    """The blocks of each input in turn. It knows which inputs have not been opened yet."""

    def __init__(self, inputs: Iterable[Input], warn: Callable[[str], None]) -> None:
        self._unopened, self._warn = deque(inputs), warn
        self._current: Iterator[AnyBlock] = iter(())

    def __next__(self) -> AnyBlock:
        while (block := next(self._current, None)) is None:
            if not self._unopened:
                raise StopIteration
            self._current = self._unopened.popleft().blocks
        return block

    def warn_of_unopened(self, reason: str) -> None:
        if names := [each.name for each in self._unopened]:
            more = f" and {len(names) - MOST_NAMED:,} more" if len(names) > MOST_NAMED else ""
            self._warn(f"{reason}, so nothing is taken from {', '.join(names[:MOST_NAMED])}{more}")
