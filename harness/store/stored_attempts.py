"""Attempts as the store holds them: without the columns, texts and grids that they do not have."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from harness.records.attempts import PENDING_ROW, Array, Attempts
from harness.store.blobs import checked
from harness.store.schema import ATTEMPT_COLUMNS


@dataclass(frozen=True)
class StoredAttempts:
    """Consecutive attempts of one series. `schema.ATTEMPTS` explains the fields."""

    series: int
    start: int
    size: int
    host: str
    columns: dict[str, Array]
    details: dict[int, str]
    improvements: dict[int, list[tuple[float, int]]]
    stats: dict[str, Array]
    witnesses: Array | None
    """None if there are none, or if they were not read."""

    @staticmethod
    def of(attempts: Attempts, series: int, start: int, host: str) -> StoredAttempts:
        columns = {name: attempts.rows[name].copy() for name in ATTEMPT_COLUMNS}
        witnesses = attempts.grids[_shown(attempts)]
        return StoredAttempts(
            series,
            start,
            len(attempts),
            host,
            {name: column for name, column in columns.items() if not _is_unset(name, column)},
            _by_offset(attempts.details),
            _by_offset(attempts.improvements),
            attempts.stats,
            witnesses if len(witnesses) else None,
        )

    @property
    def part(self) -> slice:
        return slice(self.start, self.start + self.size)

    def fill(self, series: Attempts) -> None:
        """Put these attempts into their series, where they are still pending.

        If the series has grids of no cells, the witnesses are not needed.
        """
        attempts = series[self.part]
        for name in self.columns.keys() & ATTEMPT_COLUMNS:
            attempts.rows[name] = checked(self.columns[name], len(attempts))
        for offset, detail in self.details.items():
            attempts.details[offset] = detail
        for offset, improvements in self.improvements.items():
            attempts.improvements[offset] = improvements
        for name, values in self.stats.items():
            series.statistic(name)[self.part] = checked(values, len(attempts))
        if (width := attempts.grids.shape[2]) and (shown := _shown(attempts)).any():
            if self.witnesses is None:
                raise ValueError("grids are missing")
            witnesses = checked(self.witnesses, int(shown.sum()), width)
            attempts.grids[shown] = witnesses.astype(series.grids.dtype, casting="safe", copy=False)


def _is_unset(name: str, column: Array) -> bool:
    """Whether a column is all as in a pending attempt. Bytes are compared, since NaN != NaN."""
    return bool(column.tobytes() == PENDING_ROW[name].tobytes() * len(column))


def _shown(attempts: Attempts) -> Array:
    """A mask of the two places for grids that each attempt has, true where there is a grid."""
    shown: Array = np.arange(2) < attempts.rows["witnesses"][:, None]
    return shown


def _by_offset(column: Array) -> dict[int, Any]:
    offsets = np.flatnonzero(column).tolist()
    return dict(zip(offsets, column[offsets].tolist(), strict=True))
