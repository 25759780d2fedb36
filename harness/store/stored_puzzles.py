"""A stored run as a source of puzzles."""

from collections.abc import Iterator
from pathlib import Path

from harness.records.blocks import Block


def puzzles_of_run(folder: Path) -> Iterator[Block]:
    """Yield the puzzles that the run was given, with their ids and claims, and no isomorphs."""
    from harness.store.reader import RunReader  # most commands never need it, and must start fast

    with RunReader(folder) as run:
        yield from (run.puzzles(block.id) for block in run.blocks if block.isomorph == 0)
