"""Which built-in backend is the fastest for a structure, for `solve` and `generate`."""

from collections.abc import Iterator
from functools import cache, lru_cache

from solvers import Solver, Task, Unavailable, load
from solvers.interface import why_declined
from solvers.structure import Structure


def available_names(structure: Structure) -> Iterator[str]:
    """Fastest first. A backend is loaded only when its turn comes."""
    return filter(_is_available, structure.fastest_backends)


@lru_cache(maxsize=1)
def fastest_name(structure: Structure) -> str:
    """The first that takes it. That is asked in this process, so the structure must be small."""
    for name in available_names(structure):
        if not why_declined(_loaded(name), structure, Task.ANY):
            break
    return name


def fastest_solver(structure: Structure) -> Solver[object]:
    return _loaded(fastest_name(structure))


@cache
def _loaded(name: str) -> Solver[object]:
    return load(name)


@cache
def _is_available(name: str) -> bool:
    try:
        _loaded(name).version()
    except Unavailable:
        return False
    return True
