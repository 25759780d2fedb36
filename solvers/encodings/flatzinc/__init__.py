"""A problem as FlatZinc, the flat language that the solvers behind MiniZinc read."""

from solvers.encodings.flatzinc.sizes import check_size, limits_of
from solvers.encodings.flatzinc.spelling import identifiers
from solvers.encodings.flatzinc.writer import (
    FLATZINC_LINEAGE,
    STANDARD,
    FlatZinc,
    Globals,
    to_flatzinc,
)

__all__ = [
    "FLATZINC_LINEAGE",
    "STANDARD",
    "FlatZinc",
    "Globals",
    "check_size",
    "identifiers",
    "limits_of",
    "to_flatzinc",
]
