"""Which built-in backend is the fastest for given rules, for `solve` and `generate`."""

from functools import cache, lru_cache

from solvers import Instance, Rules, Solver, Task, Unavailable, load
from solvers.interface import Structure, why_declined

FAMILIES_FOR_LEARN = ("queens", "colouring", "magic", "jobshop")
"""On the other families and on most files, CP-SAT gains more from its presolve and its bounds."""


def fastest_first(rules: Structure) -> list[str]:
    """The backends to try for these rules, in case the fastest is not available or declines."""
    if isinstance(rules, Instance):
        if rules.family == "sat":
            return ["learn", "sat", "cpsat"]
        first = ["learn", "cpsat"] if rules.family in FAMILIES_FOR_LEARN else ["cpsat", "learn"]
        return [*first, "sat", "table"]
    if rules == Rules.classic(9):
        return ["native", "learn", "propagate", "sat", "cpsat"]
    if rules.size <= 9 and not rules.cages and not rules.extras:
        return ["learn", "propagate", "sat", "cpsat"]
    return ["learn", "sat", "cpsat", "table" if rules.extras else "propagate"]


def fastest_name(rules: Structure) -> str:
    names = (name for name in fastest_first(rules) if _loaded(name))
    return next(name for name in names if name != "learn" or _learn_takes(rules))


def fastest_solver(rules: Structure) -> Solver[object]:
    """The first that is available, loaded in this process."""
    solver = _loaded(fastest_name(rules))
    assert solver
    return solver


@lru_cache(maxsize=1)
def _learn_takes(rules: Structure) -> bool:
    """The others take wider domains than it does."""
    learn = _loaded("learn")
    return learn is not None and not why_declined(learn, rules, Task.ANY)


@cache
def _loaded(name: str) -> Solver[object] | None:
    solver = load(name)
    try:
        solver.version()
    except Unavailable:
        return None
    return solver
