"""A method of a plain class as a function, as for LeetCode's `Solution.solveSudoku`."""

import pickle
from collections.abc import Callable, Sized
from functools import wraps
from inspect import isfunction, signature
from typing import Any

ANSWER_ATTRIBUTES = ("solution", "board", "grid")
"""Where an object that was made from a puzzle may keep its answer."""


def as_function(method: Any, owner: object = None) -> Any:
    """Wrap a method so that each call makes a new object. Anything else is returned as it is.

    The puzzle goes to the method or, if that needs no argument but the class does, to the class.
    """
    if not isfunction(method) or next(iter(signature(method).parameters), "") != "self":
        return method
    cls: Any = owner or method.__globals__.get(method.__qualname__.rpartition(".")[0])
    if not isinstance(cls, type):
        return method
    _, *others = signature(method).parameters.values()
    constructor: Any = cls.__init__  # type: ignore[misc]
    _, *wanted = signature(constructor).parameters.values() if isfunction(constructor) else [None]
    if wanted and not _needs_one(others) and (_needs_one(wanted) or not others):
        return _like(constructor, method, _through_constructor(cls, method))
    return _like(method, method, lambda *given, **named: method(cls(), *given, **named))


def _needs_one(parameters: list[Any]) -> bool:
    return any(each.default is each.empty for each in parameters)


def _through_constructor(cls: type, method: Callable[..., Any]) -> Callable[..., Any]:
    """If the object worked on a copy of the grid, that is put in the place of the one given."""

    def solve(grid: Any, **named: Any) -> Any:
        before = pickle.dumps(grid)  # This is quicker than a deep copy, and any grid compares.
        solver = cls(grid, **named)
        result = method(solver)
        kept = (getattr(solver, name, None) for name in ANSWER_ATTRIBUTES)
        own: Any = next((each for each in kept if isinstance(each, Sized) and len(each)), grid)
        if own is grid or not (result is None or result is True) or pickle.dumps(grid) != before:
            return result
        if result is None and isinstance(grid, list):
            grid[:] = own.tolist() if hasattr(own, "tolist") else own
            return None
        return own if result else None

    return solve


def _like(taker: Any, method: Any, call: Callable[..., Any]) -> Callable[..., Any]:
    """Give `call` the method's name, and the parameters of whichever takes the puzzle."""
    wraps(taker)(call)
    call.__name__, own = method.__name__, signature(taker)
    vars(call)["__signature__"] = own.replace(parameters=list(own.parameters.values())[1:])
    return call
