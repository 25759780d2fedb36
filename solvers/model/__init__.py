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
from solvers.model.problem import (
    Branching,
    Domain,
    Goal,
    Objective,
    Part,
    Problem,
    TooLarge,
    Variables,
)

__all__ = [
    "AllDifferent",
    "Branching",
    "Clause",
    "Constraint",
    "Domain",
    "Element",
    "Goal",
    "Linear",
    "Literal",
    "Max",
    "Objective",
    "Part",
    "Problem",
    "Product",
    "Table",
    "TooLarge",
    "Variables",
]
