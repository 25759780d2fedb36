"""Solutions as byte strings, which NumPy sorts as it would their shown values."""

import numpy as np

from harness.records.attempts import Array
from solvers.structure import Structure

SIGN_BIT = np.uint64(1 << 63)
BYTE = "B"
"""A solution of this value type has no zeros and no hidden values, and so is its own key."""


def as_keys(structure: Structure, grids: Array, valid: Array) -> Array:
    """The key of an invalid grid is empty. NumPy drops zero bytes from the end of a key."""
    if structure.value_type != BYTE:
        ordered = grids[:, : structure.shown].astype(np.int64).view(np.uint64) ^ SIGN_BIT
        never_empty = np.ones((len(grids), 1), np.uint8)
        grids = np.hstack([never_empty, ordered.astype(">u8").view(np.uint8)])
    keys: Array = (grids * valid[:, None]).view(f"S{grids.shape[1]}")[:, 0]
    return keys


def values_of_key(structure: Structure, key: bytes) -> list[int]:
    """The shown values."""
    if structure.value_type == BYTE:
        return list(key)
    ordered = np.frombuffer(key[1:].ljust(8 * structure.shown, b"\0"), ">u8") ^ SIGN_BIT
    values: list[int] = ordered.view(np.int64).tolist()
    return values


def key_in_words(structure: Structure, key: bytes) -> str:
    """A run may have a wrong answer for each of a million puzzles, so no list is made in vain."""
    is_own_key = structure.value_type == BYTE
    return structure.in_words(key if is_own_key else values_of_key(structure, key))
