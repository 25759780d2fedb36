"""The classes of rules, by name."""

from __future__ import annotations

import re
from dataclasses import fields
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from solvers.sudoku.rule import Rule

RULE_SETS = ("classic", "diagonal", "latin", "jigsaw", "killer")
"""What `Rules.kinds` calls the fields of `Rules`. No rule may have one of these names."""

_classes: dict[str, type[Rule]] = {}


def known() -> dict[str, type[Rule]]:
    """The built-in variant rules, then each class that a user has defined so far."""
    import_module("solvers.sudoku.variants")
    return dict(_classes)


def is_built_in(cls: type[Rule]) -> bool:
    ours = ("solvers.sudoku.variants.", "solvers.sudoku.groups", "solvers.sudoku.unloaded")
    return cls.__module__.startswith(ours)


def register(cls: type[Rule]) -> None:
    """A class that is defined again, as in a notebook, takes the place of the earlier one."""
    if not is_built_in(cls):
        if not (isinstance(cls.name, str) and re.fullmatch(r"\w[\w-]*", cls.name)):
            raise ValueError(f"the name of {cls.__name__} must be letters, digits and hyphens")
        holder = known().get(cls.name)
        if cls.name in RULE_SETS or (holder and is_built_in(holder)):
            raise ValueError(f"{cls.name!r} is the name of a built-in rule: choose another")
    _classes[cls.name] = cls


def require_sound(cls: type[Rule]) -> None:
    """Raise ValueError if the rules of a user's class would be stored or moved wrongly."""
    if is_built_in(cls):
        return
    own, names = vars(cls), {field.name for field in fields(cls)}
    if "__dataclass_fields__" not in own and ("__init__" in own or own.get("__annotations__")):
        fault = "must be decorated with @dataclass(frozen=True)"
    elif settings := names & {"name", "rule", "symmetry", "cell_fields", "value_fields"}:
        fault = f"cannot have a field called {min(settings)!r}: set it with no annotation"
    elif "name" not in own:
        fault = 'needs a name of its own: name = "..."'
    elif _classes.get(cls.name, cls) is not cls:
        fault = "has been defined again since this rule was made"
    elif absent := {*own.get("cell_fields", ()), *cls.value_fields} - names:
        fault = f"has no field {min(absent)!r}, which its cell_fields or value_fields names"
    else:
        return
    raise ValueError(f"the rule class {cls.__name__} {fault}")
