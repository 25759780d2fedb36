"""Sending a user's own rule or instance to a worker, which may be unable to import its class."""

import pickle
import sys
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any

Known = Callable[[], Mapping[str, type]]
"""Returns the classes that the process has imported, by name."""

_registering = threading.Lock()


def packed(thing: object, name: str, known: Known, attributes: dict[str, Any]) -> tuple[Any, ...]:
    """What `pickle` needs to send something along with its class, which has this name."""
    cls: type = type(thing)
    return _unpacked, (name, known, _parcel(cls), attributes)


def class_code(cls: type) -> bytes:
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

    cls: type

    def __reduce__(self) -> tuple[Any, ...]:
        return bytes, (class_code(self.cls),)


_parcel = cache(_Parcel)


def _unpacked(name: str, known: Known, code: bytes | _Parcel, attributes: dict[str, Any]) -> object:
    """Prefer a class that this process has imported, so that its `isinstance` tests work."""
    # `copy.copy` pickles nothing, and so leaves the parcel as it is.
    cls = code.cls if isinstance(code, _Parcel) else known().get(name) or pickle.loads(code)
    thing: object = object.__new__(cls)
    vars(thing).update(attributes)
    return thing
