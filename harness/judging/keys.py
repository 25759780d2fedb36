"""Solutions as byte strings, which NumPy sorts as it would their shown values."""

import numpy as np

from harness.records.attempts import Array
from solvers import Rules
from solvers.interface import Structure
from solvers.sudoku.notation import line_form

SIGN_BIT = np.uint64(1 << 63)
MOST_VALUES_IN_A_MESSAGE = 100


def as_keys(rules: Structure, grids: Array, valid: Array) -> Array:
    """The key of an invalid grid is empty. NumPy drops zero bytes from the end of a key."""
    if not isinstance(rules, Rules):
        ordered = grids[:, : rules.shown].astype(np.int64).view(np.uint64) ^ SIGN_BIT
        never_empty = np.ones((len(grids), 1), np.uint8)
        grids = np.hstack([never_empty, ordered.astype(">u8").view(np.uint8)])
    keys: Array = (grids * valid[:, None]).view(f"S{grids.shape[1]}")[:, 0]
    return keys


def values_of_key(rules: Structure, key: bytes) -> list[int]:
    """The shown values."""
    if isinstance(rules, Rules):
        return list(key)
    ordered = np.frombuffer(key[1:].ljust(8 * rules.shown, b"\0"), ">u8") ^ SIGN_BIT
    values: list[int] = ordered.view(np.int64).tolist()
    return values


def key_in_words(rules: Structure, key: bytes) -> str:
    if isinstance(rules, Rules):
        return line_form(key, rules.size)
    values = values_of_key(rules, key)[:MOST_VALUES_IN_A_MESSAGE]
    return ",".join(map(str, values)) + ",..." * (rules.shown > len(values))
