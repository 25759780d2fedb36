"""The worker's part in finding the convention of a function or program."""

from typing import Any

from harness.isolation.messages import Probed
from harness.isolation.timed_call import failure
from solvers import Solver
from solvers.adapters.capabilities import Capabilities
from solvers.adapters.conventions import Convention, Fit, allowed_by, probe
from solvers.options import option_values, reconfigured
from solvers.spec import Spec

WHEN_UNSET = {"form": "rows", "blank": "0"}


def choices(solver: Solver[Any], spec: Spec) -> tuple[list[Convention], str]:
    """The conventions that the spec leaves open, and what to try if none of them fits.

    Each has only the options that change something, so that a spec gains as few as it can.
    """
    if not isinstance(solver, Capabilities):
        return [], ""
    now = WHEN_UNSET | {k: v for k, v in option_values(solver).items() if v != "none"}
    conventions: list[Convention] = []
    for each in allowed_by(spec.options, solver.conventions()):
        is_new = {name: value != now.get(name) for name, value in each.items()}
        # A function's usual blank depends on its form, so there the blank is always spelt out.
        spells_blank = "form" in spec.options or is_new.get("form")
        conventions.append(
            {k: str(v) for k, v in each.items() if is_new[k] or (k == "blank" and spells_blank)}
        )
    return conventions, solver.advice()


def run(solver: Any, convention: Convention) -> Probed:
    size = 9 if 9 in (solver.sizes or [9]) else solver.sizes[0]
    try:
        return Probed(*probe(reconfigured(solver, convention).for_probe(), size))
    except (Exception, SystemExit) as error:
        return Probed(Fit.NONE, failure(error, 0).detail or "it failed")
