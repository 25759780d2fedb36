"""Attempts as the blobs of the `attempts` table, and back.

The `notes` blob is a JSON object. It refers to an attempt by its offset in the row.

    details       {offset: text}
    stats         the names of the counters in the `stats` blob
    batch_starts  [offset] of the first attempt of each batch. Optional.
    batch_mates   {offset: count} for each failure that shows only in a batch. Optional.
"""

from typing import Any, NamedTuple

import numpy as np

from harness.records.attempts import Array, Attempts
from harness.store.schema import STORED_ROW, pack, pack_json, unpack, unpack_json


class Blobs(NamedTuple):
    rows: bytes
    notes: bytes
    stats: bytes
    grids: bytes


def encode(attempts: Attempts) -> Blobs:
    notes = {
        "details": _by_offset(attempts.details),
        "stats": list(attempts.stats),
        "batch_starts": np.flatnonzero(attempts.rows["starts_batch"]).tolist(),
        "batch_mates": _by_offset(attempts.rows["batch_mates"]),
    }
    stored = np.empty(len(attempts), STORED_ROW)
    _copy_stored_fields(attempts.rows, stored)
    return Blobs(
        pack(stored),
        pack_json(notes),
        pack(np.array(list(attempts.stats.values()), "<f8")),
        pack(attempts.grids[_shown(attempts)], compress=False),
    )


def decode(blobs: Blobs, series: Attempts, part: slice) -> None:
    """Fill this part of a series. If its grids have no cells, the stored grids are not read."""
    attempts, notes = series[part], unpack_json(blobs.notes)
    rows, (size, _, area) = attempts.rows, attempts.grids.shape
    _copy_stored_fields(unpack(blobs.rows, STORED_ROW, size), rows)
    _fill(attempts.details, notes["details"])
    _fill(rows["batch_mates"], notes.get("batch_mates", {}))
    if "batch_starts" in notes:
        rows["starts_batch"][notes["batch_starts"]] = True
    else:  # Early runs did not record their batches, but a batch's attempts have equal times.
        timed = np.flatnonzero(rows["amortised"])
        rows["starts_batch"][timed] = np.diff(rows["total_s"][timed], prepend=np.nan) != 0
    names = notes["stats"]
    for name, values in zip(names, unpack(blobs.stats, "<f8", len(names), size), strict=True):
        series.statistic(name)[part] = values
    if area:
        shown = _shown(attempts)
        attempts.grids[shown] = unpack(blobs.grids, np.uint8, int(shown.sum()), area)


def _copy_stored_fields(source: Array, target: Array) -> None:
    for name in STORED_ROW.names or ():  # NumPy is much slower at copying them all at once.
        target[name] = source[name]


def _shown(attempts: Attempts) -> Array:
    """A mask of the two places for grids that each attempt has, true where there is a grid."""
    shown: Array = np.arange(2) < attempts.rows["witnesses"][:, None]
    return shown


def _by_offset(column: Array) -> dict[int, Any]:
    offsets = np.flatnonzero(column).tolist()
    return dict(zip(offsets, column[offsets].tolist(), strict=True))


def _fill(column: Array, by_offset: dict[str, Any]) -> None:
    if by_offset:
        column[list(map(int, by_offset))] = list(by_offset.values())
