"""The operators of the language. Defining one adds it to `language.OPERATORS`."""

from solvers.expressions.operators import (
    arithmetic,
    comparisons,
    counting,
    distinct,
    graphs,
    logic,
    scheduling,
    sequences,
    tables,
)

__all__ = [
    "arithmetic",
    "comparisons",
    "counting",
    "distinct",
    "graphs",
    "logic",
    "scheduling",
    "sequences",
    "tables",
]
