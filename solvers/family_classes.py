"""The class of each family of instances, by name."""

from __future__ import annotations

import re
from dataclasses import fields
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from solvers.instance import Instance

SUDOKU = "sudoku"
"""The one family whose problems are puzzles, and not instances."""

_classes: dict[str, type[Instance]] = {}


def known() -> dict[str, type[Instance]]:
    """The built-in families, then each that a user has defined so far."""
    import_module("solvers.families")
    return dict(_classes)


def is_built_in(cls: type[Instance]) -> bool:
    return cls.__module__.startswith(("solvers.", "harness."))


def register(cls: type[Instance]) -> None:
    """A class that is defined again, as in a notebook, takes the place of the earlier one."""
    if not is_built_in(cls):
        if not (isinstance(cls.family, str) and re.fullmatch(r"\w[\w-]*", cls.family)):
            raise ValueError(f"the family of {cls.__name__} must be letters, digits and hyphens")
        holder = known().get(cls.family)
        if cls.family == SUDOKU or (holder and is_built_in(holder)):
            raise ValueError(f"{cls.family!r} is the name of a built-in family: choose another")
    _classes[cls.family] = cls


def require_sound(cls: type[Instance]) -> None:
    """Raise ValueError if the instances of a user's class would be stored wrongly."""
    if is_built_in(cls):
        return
    own, names = vars(cls), {field.name for field in fields(cls)}
    if "__dataclass_fields__" not in own and ("__init__" in own or own.get("__annotations__")):
        fault = "must be decorated with @dataclass(frozen=True)"
    elif taken := names & {"family", "id", "goal", "shown", "width", "domains", "variables"}:
        fault = f"cannot have a field called {min(taken)!r}"
    elif "family" not in own:
        fault = 'needs a name of its own: family = "..."'
    elif _classes.get(cls.family, cls) is not cls:
        fault = "has been defined again since: use the new class"
    else:
        return
    raise ValueError(f"the family class {cls.__name__} {fault}")
