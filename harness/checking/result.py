"""What the check of one solver found."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field

from harness.analysis.failures import AnyFailure, Failure
from harness.checking.subject import Trial
from harness.records.batches import AnyBatch
from harness.records.outcomes import Outcome, Verdict
from solvers import Task

MOST_FAILURES = 3


@dataclass
class Result:
    solver: str
    tally: Counter[str] = field(default_factory=Counter)
    """The number of attempts with each verdict, or with each outcome if they did not finish."""
    failures: list[AnyFailure] = field(default_factory=list)
    rules: list[str] = field(default_factory=list)
    unreached: list[str] = field(default_factory=list)
    """The variant rules that it takes, but that the budget ran out before."""
    unchecked: list[str] = field(default_factory=list)
    """The user's own rules that its spec declares, but that none of the given puzzles has."""
    families: list[str] = field(default_factory=list)
    """The families other than Sudoku that it was checked on."""
    unchecked_families: list[str] = field(default_factory=list)
    """The families that were picked or declared, but that we can make no instances of."""
    tasks: list[Task] = field(default_factory=list)
    declined: str | None = None
    solved_any: bool = False
    """Whether it ever filled in a blank correctly, or solved an instance."""
    overran: int = 0
    """The number of attempts that ran past `--memory`, or past the full `--timeout`."""
    seconds: float = 0.0

    def count(self, trial: Trial[AnyBatch]) -> None:
        """An invalid solution that was reported before a time-out counts as wrong."""
        timed_out = trial.attempts.with_outcome(Outcome.TIMEOUT)
        judged = trial.attempts.with_outcome(Outcome.FINISHED) | (timed_out & trial.failed)
        self.tally.update(str(Verdict(v)) for v in trial.verdicts[judged].tolist())
        self.tally.update(str(Outcome(o)) for o in trial.attempts.rows["outcome"][~judged])


def likely_cause(failure: Failure) -> Hashable:
    """Equal for failures that probably have one cause, so that only one of them is shown."""
    if failure.kind != "wrong":
        return failure.kind
    # An invalid grid has one cell marked for a bad value, two for a repeat, and more for a sum.
    return failure.grid is None, min(len(failure.marked), 3)
