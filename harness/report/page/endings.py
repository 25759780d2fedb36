"""How each attempt ended. The attempts of one solver that ended alike share a number."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from harness.analysis.failures import without_particulars
from harness.analysis.result_arrays import STATUSES, ResultArray
from harness.formats.printable import printable
from harness.records.attempts import Array
from harness.report.page.paths import Paths

FAILED = ("wrong", "crash", "error")
UNSOLVED = (*FAILED, "memout", "timeout", "skipped")
MOST_CAUSES = 12
"""For one solver and status. Rarer causes are counted together."""
LONGEST_CAUSE = 300


@dataclass
class Ending:
    solver: int
    status: str
    cause: str
    """The reason that the first of them has."""
    count: int = 0
    varies: bool = False
    """Whether the reasons of the others differ from it, if only in their particulars."""


class Endings:
    def __init__(self, paths: Paths) -> None:
        self._paths = paths
        self._numbers: dict[tuple[int, str, str], int] = {}
        self._endings: list[Ending] = []

    def of(self, results: ResultArray) -> Array:
        """The number of each attempt's ending."""
        statuses, names = results.statuses, list(STATUSES)
        numbers = np.empty(statuses.shape, np.uint32)
        for series in np.ndindex(statuses.shape[:-1]):
            solver, details = series[0], results.series(*series).details
            for code in np.flatnonzero(np.bincount(statuses[series])).tolist():
                status, alike = names[code], statuses[series] == code
                reasons = details[alike] if status in (*FAILED, "skipped") else [""]
                known = {
                    each: self._number(solver, status, each) for each in dict.fromkeys(reasons)
                }
                numbers[series][alike] = [known[reason] for reason in reasons]
        return numbers

    def _number(self, solver: int, status: str, reason: str | None) -> int:
        line = self._paths.hidden((reason or "").partition("\n")[0])
        reason, cause = line[:LONGEST_CAUSE], _cause(line)[:LONGEST_CAUSE]
        number = self._numbers.setdefault((solver, status, cause), len(self._endings))
        if number == len(self._endings):
            self._endings.append(Ending(solver, status, reason))
        elif self._endings[number].cause != reason:
            self._endings[number].varies = True
        return number

    def finish(self, numbers: Array) -> tuple[list[Ending], Array]:
        """List the endings by solver, status and frequency, and renumber the attempts to match."""
        counts = np.bincount(numbers.ravel(), minlength=len(self._endings))
        causes = defaultdict(list)
        for old in np.argsort(-counts, kind="stable").tolist():
            ending = self._endings[old]
            causes[ending.solver, list(STATUSES).index(ending.status)].append(old)
        listed, new = list[Ending](), np.empty(len(counts), np.uint32)
        for _, commonest in sorted(causes.items()):
            apart = commonest if len(commonest) <= MOST_CAUSES else commonest[: MOST_CAUSES - 1]
            for alike in filter(None, [*([old] for old in apart), commonest[len(apart) :]]):
                new[alike], ending = len(listed), self._endings[alike[0]]
                cause, varies = printable(ending.cause), ending.varies or len(alike) > 1
                count = int(counts[alike].sum())
                listed.append(replace(ending, cause=cause, count=count, varies=varies))
        return listed, new.astype(np.min_scalar_type(len(listed)))[numbers]


_cause = lru_cache(maxsize=10_000)(without_particulars)
