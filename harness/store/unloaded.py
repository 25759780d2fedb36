"""What stands in for a stored instance of a user's own family, whose class is not loaded."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from solvers import Fault, Instance
from solvers.model import Domain, Goal, Part, Variables


@dataclass(frozen=True, eq=False)
class UnloadedInstance(Instance):
    """It knows enough for a run to be shown. It can neither be checked nor solved."""

    stored_family: str
    stored_fields: dict[str, Any]
    stored_parameters: dict[str, Any]
    stored_goal: Goal | None
    stored_width: int
    stored_shown: int

    def __post_init__(self) -> None:
        """Its fields are not those of a family, so there is nothing to check."""

    @property
    def family(self) -> str:  # type: ignore[override]
        return self.stored_family

    @property
    def arguments(self) -> dict[str, Any]:
        return self.stored_fields

    @property
    def parameters(self) -> dict[str, Any]:
        return self.stored_parameters

    @property
    def goal(self) -> Goal | None:
        return self.stored_goal

    @property
    def shown(self) -> int:
        return self.stored_shown

    def variables(self) -> dict[str, Domain]:
        return {f"x{number}": range(-(2**62), 2**62 - 1) for number in range(self.stored_width)}

    def check(self, values: Sequence[int]) -> Iterable[Fault]:
        raise LookupError(self.complaint)

    def lower(self, variables: Variables) -> Iterable[Part]:
        raise LookupError(self.complaint)

    @property
    def complaint(self) -> str:
        return f"the family {self.family!r} is not loaded: import its class with --plugin"
