"""Problems as engines see them: variables with finite domains, and a few primitive constraints."""

from solvers.model.primitives import (
    AllDifferent,
    Clause,
    Constraint,
    Element,
    Linear,
    Literal,
    Max,
    Product,
    Table,
)
from solvers.model.problem import Domain, Problem, TooLarge, Variables

__all__ = [
    "AllDifferent",
    "Clause",
    "Constraint",
    "Domain",
    "Element",
    "Linear",
    "Literal",
    "Max",
    "Problem",
    "Product",
    "Table",
    "TooLarge",
    "Variables",
]
