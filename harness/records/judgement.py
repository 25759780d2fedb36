"""The verdicts on a block of puzzles."""

from dataclasses import dataclass

from harness.records.attempts import Array


@dataclass(frozen=True)
class Judgement:
    verdicts: Array
    """A row for each series of attempts, and a column for each puzzle."""
    reasons: list[dict[int, str]]
    """For each series, why each of its wrong answers is wrong."""
    file_faults: dict[int, str]
    """The solutions and counts in the puzzle file that are wrong."""
