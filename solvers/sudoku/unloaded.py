"""What stands in for a user's rule in a stored run, when its class has not been imported."""

import json
from dataclasses import dataclass
from typing import Any, NoReturn

from solvers.sudoku.rule import Rule


@dataclass(frozen=True)
class UnloadedRule(Rule):
    """It can be shown and written out again, but it cannot check a grid or be solved."""

    cell_fields = ()
    stored_name: str
    stored_arguments: str
    """A JSON object."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", self.stored_name)

    @property
    def arguments(self) -> dict[str, Any]:
        return dict(json.loads(self.stored_arguments))

    def check(self, *_: object) -> NoReturn:
        raise LookupError("its class is not loaded")

    lower = check  # type: ignore[assignment]
