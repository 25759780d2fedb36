"""Turning the ways in which a user names solvers into specs that a worker can load."""

import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

from harness.records.errors import HarnessError
from solvers import Solver, SpecError, registry
from solvers.spec import Spec, split_specs

SolverLike: TypeAlias = str | Callable[..., Any] | Solver[Any]
"""A spec, a function, or a `Solver` class or instance."""
Solvers: TypeAlias = SolverLike | Iterable[SolverLike] | Mapping[str, SolverLike]


def specs_of(solvers: Solvers | None) -> list[Spec]:
    if isinstance(solvers, Mapping):
        return [replace(spec_of(solver), label=str(label)) for label, solver in solvers.items()]
    listed = (
        solvers if isinstance(solvers, Iterable) and not isinstance(solvers, str) else [solvers]
    )
    return [
        spec_of(part)
        for solver in filter(None, listed)
        for part in (split_specs(solver) if isinstance(solver, str) else [solver])
    ]


def spec_of(solver: SolverLike) -> Spec:
    """Make a spec. A function or class is pickled, with its code if it cannot be imported."""
    if isinstance(solver, str):
        try:
            return registry.parse(solver)
        except SpecError as error:
            raise HarnessError(str(error)) from None
    import cloudpickle

    name = getattr(solver, "__name__", type(solver).__name__)
    try:
        payload = cloudpickle.dumps(solver)
    except Exception as error:
        raise HarnessError(f"solver {name} cannot be sent to a worker process: {error}") from error
    module = sys.modules.get(getattr(solver, "__module__", ""))
    file = getattr(module, "__file__", None) if getattr(module, name, None) is solver else None
    target = f"{file}:{name}" if file else name  # for the replay command
    return Spec(name, target, "pickle", target, payload=payload)
