"""Sending a user's own rule to a worker, which may be unable to import its class."""

from __future__ import annotations

import pickle
import sys
import threading
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from solvers.sudoku import rule_classes

if TYPE_CHECKING:
    from solvers.sudoku.rule import Rule

_registering = threading.Lock()


def packed(rule: Rule) -> tuple[Any, ...]:
    """What `pickle` needs to send a rule along with its class."""
    return _unpacked, (rule.name, _parcel(type(rule)), vars(rule))


def class_code(cls: type[Rule]) -> bytes:
    """The class, with the functions and values of its module that it uses, as they are now."""
    import cloudpickle

    module = sys.modules.get(cls.__module__)
    with _registering:
        if module is None or module.__name__ in cloudpickle.list_registry_pickle_by_value():
            return bytes(cloudpickle.dumps(cls))
        cloudpickle.register_pickle_by_value(module)
        try:
            return bytes(cloudpickle.dumps(cls))
        finally:
            cloudpickle.unregister_pickle_by_value(module)


@dataclass(frozen=True)
class _Parcel:
    """Turns into the code of a class when it is pickled, which is once in each message.

    The code cannot be kept for longer: in a notebook, a function that the class calls may change.
    """

    cls: type[Rule]

    def __reduce__(self) -> tuple[Any, ...]:
        return bytes, (class_code(self.cls),)


_parcel = cache(_Parcel)


def _unpacked(name: str, code: bytes | _Parcel, attributes: dict[str, Any]) -> Rule:
    """Prefer a class that this process has imported, so that its `isinstance` tests work."""
    if isinstance(code, _Parcel):  # `copy.copy` pickles nothing.
        cls = code.cls
    else:
        cls = rule_classes.known().get(name) or pickle.loads(code)
    rule: Rule = object.__new__(cls)
    vars(rule).update(attributes)
    return rule
