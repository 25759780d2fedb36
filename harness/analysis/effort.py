"""Where a solver's time goes, and how much work it counts, over the attempts that it solved."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from harness.analysis.result_arrays import ResultArray
from harness.records.attempts import Array


@dataclass
class Effort:
    attempts: int = 0
    build_s: float = 0.0
    total_s: float = 0.0
    _sums: dict[str, float] = field(default_factory=dict)
    _counted: Counter[str] = field(default_factory=Counter)

    @property
    def mean_build_s(self) -> float | None:
        return self.build_s / self.attempts if self.attempts else None

    @property
    def mean_search_s(self) -> float | None:
        return max(0, self.total_s - self.build_s) / self.attempts if self.attempts else None

    @property
    def build_share(self) -> float:
        return self.build_s / self.total_s if self.total_s else 0.0

    @property
    def counters(self) -> dict[str, float]:
        """The mean of each of its own counters, over the attempts that reported it."""
        return {name: self._sums[name] / self._counted[name] for name in sorted(self._sums)}

    @property
    def counter_sums(self) -> dict[str, tuple[float, int]]:
        """The sum of each counter, and how many attempts reported it."""
        return {name: (total, self._counted[name]) for name, total in self._sums.items()}

    def count(self, name: str, values: Array) -> None:
        if known := int(np.isfinite(values).sum()):
            self._sums[name] = self._sums.get(name, 0) + float(values[np.isfinite(values)].sum())
            self._counted[name] += known


def add_efforts(results: ResultArray, efforts: list[Effort]) -> None:
    solved = np.isfinite(results.times) & results.judged
    for effort, mask, timings in zip(efforts, solved, results.timings, strict=True):
        effort.attempts += int(mask.sum())
        effort.build_s += float(np.nansum(timings["build_s"][mask]))
        effort.total_s += float(timings["time"][mask].sum())
    for name in results.statistic_names:
        for effort, mask, values in zip(efforts, solved, results.statistic(name), strict=True):
            effort.count(name, values[mask])
