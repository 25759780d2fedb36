"""Turning the ways in which a user names solvers into specs that a worker can load."""

import glob
import os
import re
import sys
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

from harness.records.errors import HarnessError
from solvers import Solver, SpecError, registry
from solvers.methods import as_function
from solvers.spec import Spec, split_specs

SolverLike: TypeAlias = str | Callable[..., Any] | Solver[Any]
"""A spec, a function, or a `Solver` class or instance."""
Solvers: TypeAlias = SolverLike | Iterable[SolverLike] | Mapping[str, SolverLike]


def specs_of(solvers: Solvers | None) -> list[Spec]:
    if isinstance(solvers, Mapping):
        labelled = (replace(spec_of(solver), label=str(label)) for label, solver in solvers.items())
        return [each for spec in labelled for each in _matches(spec)]
    listed = (
        solvers if isinstance(solvers, Iterable) and not isinstance(solvers, str) else [solvers]
    )
    return [
        each
        for solver in filter(None, listed)
        for part in (split_specs(solver) if isinstance(solver, str) else [solver])
        for each in _matches(spec_of(part))
    ]


def _matches(spec: Spec) -> list[Spec]:
    """A spec for each file that a glob matches, labelled by its name. Any other spec stays."""
    pattern, _, name = spec.target.rpartition(":")
    if spec.kind != "object" or not re.search(r"[*?[]", pattern) or Path(pattern).exists():
        return [spec]
    found = map(Path, sorted(glob.glob(pattern, recursive=True)))  # noqa: PTH207 - may be absolute
    files = [path for path in found if path.is_file() and path.name != "__init__.py"]
    if not files:
        raise HarnessError(f"{pattern}: no file matches")
    prefix, options = f"{spec.label}-" * (spec.label != spec.text), spec.text[len(spec.target) :]
    return [
        replace(
            spec,
            label=prefix + label,
            text=f"{path}:{name}{options}",
            target=f"{path}:{name}",
            is_one_of_many=True,
        )
        for path, label in zip(files, _labels(files), strict=True)
    ]


def _labels(files: list[Path]) -> list[str]:
    """Each file's name without its suffix or, if those repeat, what differs in its path."""
    if len({path.stem for path in files}) == len(files):
        return [path.stem for path in files]
    top = os.path.commonpath(files)
    paths = [path.relative_to(top) for path in files]
    is_one_name = len({path.name for path in files}) == 1
    return [(p.parent if is_one_name and p.parent.name else p).as_posix() for p in paths]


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
        payload = cloudpickle.dumps(as_function(solver))
    except Exception as error:
        raise HarnessError(f"solver {name} cannot be sent to a worker process: {error}") from error
    module = sys.modules.get(getattr(solver, "__module__", ""))
    file = getattr(module, "__file__", None) if getattr(module, name, None) is solver else None
    target = f"{file}:{name}" if file else name  # for the replay command
    return Spec(name, target, "pickle", target, payload=payload)
