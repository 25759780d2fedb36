"""Saving each failure as a puzzle file, which every later check runs again."""

import hashlib
import json
from collections.abc import Callable, Iterator
from pathlib import Path

from harness.analysis.failures import Failure
from harness.formats.options import ReadOptions
from harness.formats.read import read_all
from harness.formats.sudoku.rules_json import puzzle_to_json
from harness.records.blocks import Block, sudoku_only
from harness.records.errors import InputError, StoreError

FOLDER = Path("results", "failures")


def save(failure: Failure, folder: Path) -> Path:
    puzzles = [*failure.before, failure.puzzle]
    records = [puzzle_to_json(puzzle) for puzzle in puzzles]
    path = folder / f"{hashlib.sha256(json.dumps(records).encode()).hexdigest()[:12]}.jsonl"
    records[-1] |= {"solver": failure.solver, "task": failure.query.task, "reason": failure.reason}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            draft = path.with_name(f".{path.name}")
            draft.write_text("".join(json.dumps(record) + "\n" for record in records))
            draft.replace(path)
    except OSError as error:
        raise StoreError(f"{path}: cannot be written: {error.strerror}") from error
    return path


def load(folder: Path, warn: Callable[[str], None]) -> Iterator[Block]:
    """A file that cannot be read is passed over: it may have a rule whose class is not loaded."""
    for path in sorted(folder.glob("[!.]*.jsonl")):
        try:
            yield from list(sudoku_only(read_all([str(path)], ReadOptions(), warn, suites={})))
        except InputError as error:
            warn(f"a saved failure is not run again: {error}")
