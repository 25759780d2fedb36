"""The classes of rules by name, and how a user's own class reaches other processes."""

from __future__ import annotations

import pickle
import re
import sys
import threading
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from solvers.sudoku.rule import Rule

RULE_SETS = ("classic", "diagonal", "latin", "jigsaw", "killer")
"""What `Rules.kinds` calls the fields of `Rules`. No rule may have one of these names."""

_classes: dict[str, type[Rule]] = {}
_packing = threading.Lock()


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


def require_own_name(cls: type[Rule]) -> None:
    """Rules are stored by name, so the name must lead back to this class and no other."""
    if is_built_in(cls):
        return
    if "name" not in vars(cls):
        raise ValueError(f'the rule class {cls.__name__} needs a name of its own: name = "..."')
    if _classes.get(cls.name, cls) is not cls:
        raise ValueError(f"the name {cls.name!r} now belongs to a class that was defined later")


def packed(rule: Rule) -> tuple[Any, ...]:
    """Pickle a user's rule along with its class, which a worker may be unable to import."""
    return _unpacked, (rule.name, _class_code(type(rule)), rule.arguments)


@cache
def _class_code(cls: type[Rule]) -> bytes:
    import cloudpickle

    module = sys.modules.get(cls.__module__)
    with _packing:
        if module is None or module.__name__ in cloudpickle.list_registry_pickle_by_value():
            return bytes(cloudpickle.dumps(cls))
        cloudpickle.register_pickle_by_value(module)
        try:
            return bytes(cloudpickle.dumps(cls))
        finally:
            cloudpickle.unregister_pickle_by_value(module)


def _unpacked(name: str, code: bytes, arguments: dict[str, Any]) -> Rule:
    """Prefer a class that this process has imported, so that its `isinstance` tests work."""
    cls = _classes.get(name) or pickle.loads(code)
    rule: Rule = object.__new__(cls)
    vars(rule).update(arguments)
    return rule
