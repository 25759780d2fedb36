"""Which built-in backend is the fastest for given rules, for `solve` and `generate`."""

from functools import cache

from solvers import Instance, Rules, Solver, Unavailable, load
from solvers.interface import Structure


def fastest_first(rules: Structure) -> list[str]:
    """The backends to try for these rules, in case the fastest is not available."""
    if isinstance(rules, Instance):
        return ["sat", "cpsat"] if rules.family == "sat" else ["cpsat", "sat", "table"]
    if rules == Rules.classic(9):
        return ["native", "propagate", "sat", "cpsat"]
    if rules.size <= 9 and not rules.cages and not rules.extras:
        return ["propagate", "sat", "cpsat"]
    return ["sat", "cpsat", "table" if rules.extras else "propagate"]


def fastest_name(rules: Structure) -> str:
    return next(name for name in fastest_first(rules) if _loaded(name))


def fastest_solver(rules: Structure) -> Solver[object]:
    """The first that is available, loaded in this process."""
    return next(filter(None, map(_loaded, fastest_first(rules))))


@cache
def _loaded(name: str) -> Solver[object] | None:
    solver = load(name)
    try:
        solver.version()
    except Unavailable:
        return None
    return solver
