"""Problems read from FlatZinc files, and from MiniZinc models by way of FlatZinc."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

from solvers.expressions import ExpressionInstance


@dataclass(frozen=True)
class Flatzinc(ExpressionInstance):
    """The output variables are shown. The others follow, so that each constraint can be checked."""

    family = "flatzinc"

    def warm_up(self) -> Self:
        x, y = ("var", 0), ("var", 1)
        constraints = (
            ("all_different", ("alldifferent", (x, y))),
            ("int_lin_le", ("le", ("sum", (1, 2), (x, y)), 7)),
        )
        aim = self.aim and (self.aim[0], x)
        return type(self)(("x", "y"), (((1, 3),),) * 2, constraints, aim=aim)


@dataclass(frozen=True)
class Minizinc(Flatzinc):
    family = "minizinc"

    members: tuple[tuple[str, int], ...] = ()
    """The name and the number of each member of the model's enums."""

    def validate(self) -> None:
        super().validate()
        pairs = self.members if type(self.members) is tuple else [None]
        if not all(type(each) is tuple and [*map(type, each)] == [str, int] for each in pairs):
            raise ValueError("each of its members must be a name and a number")

    @cached_property
    def number_of_member(self) -> dict[str, int]:
        return dict(self.members)
