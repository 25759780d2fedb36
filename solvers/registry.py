"""From a spec to a solver."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pkgutil import resolve_name
from typing import NoReturn, cast

from solvers.errors import Crashed, SpecError, unknown
from solvers.importing import import_object, search_working_folder
from solvers.interface import Solver
from solvers.options import configure, parse_option
from solvers.spec import Spec, parse_spec

ENTRY_POINT_GROUP = "sudoku_harness.solvers"


@dataclass(frozen=True)
class Entry:
    target: str
    default: bool = False
    """Whether `compare` runs it when no solver is named."""


BUILT_IN = {
    "native": Entry("solvers.search.native:Native", default=True),
    "learn": Entry("solvers.search.learn:Learn", default=True),
    "propagate": Entry("solvers.search.propagate:Propagate", default=True),
    "table": Entry("solvers.search.table:Table", default=True),
    "scan": Entry("solvers.search.scan:Scan", default=True),
    "cpsat": Entry("solvers.engines.cpsat:CpSat", default=True),
    "constraint": Entry("solvers.engines.constraint:Constraint", default=True),
    "sat": Entry("solvers.engines.sat:Sat", default=True),
    "z3": Entry("solvers.engines.z3:Z3"),
    "highs": Entry("solvers.engines.highs:Highs"),
    "minizinc": Entry("solvers.engines.minizinc:MiniZinc"),
    "cpmpy": Entry("solvers.engines.cpmpy:Cpmpy"),
}
OWN_MODEL = "solvers.engines.minizinc_own_model:OwnModel"
FORMATS = {
    "dimacs": "solvers.adapters.dimacs:DimacsProgram",
    "flatzinc": "solvers.adapters.flatzinc:FlatZincProgram",
    "opb": "solvers.adapters.boolean_programs:OpbProgram",
    "wcnf": "solvers.adapters.boolean_programs:WcnfProgram",
    "xcsp3": "solvers.adapters.xcsp3:Xcsp3Program",
}
"""The adapter for each value of the option `format` of `exec:`."""


@cache
def entries() -> Mapping[str, Entry]:
    """The built-in backends, then those that installed packages offer."""
    from importlib.metadata import entry_points

    offered = entry_points(group=ENTRY_POINT_GROUP)
    return BUILT_IN | {
        point.name: Entry(f"{point.module}:{point.attr}")
        for point in offered
        if point.name not in BUILT_IN
    }


def parse(text: str) -> Spec:
    """Read one spec. No code of the solver's is run."""
    spec = parse_spec(text, BUILT_IN)
    if is_built_in(spec):  # spares a search of the installed packages
        return spec
    spec = parse_spec(text, entries())
    if spec.kind == "name" and not spec.python:  # Another interpreter has other packages.
        _installed(spec.target)
    return spec


def _installed(name: str) -> Entry:
    if name not in entries():
        raise SpecError(unknown("solver", name, entries()))
    return entries()[name]


def is_built_in(spec: Spec) -> bool:
    """Whether all its code is ours. A user's MiniZinc model or solver is not."""
    is_own_solver = spec.target == "minizinc" and spec.options.get("solver", "").endswith(".msc")
    is_ours = not (is_own_solver or _is_own_model(spec))
    return spec.kind == "name" and spec.target in BUILT_IN and is_ours


def _is_own_model(spec: Spec) -> bool:
    return spec.kind == "name" and spec.target == "minizinc" and "model" in spec.options


def load(spec: Spec | str) -> Solver[object]:
    """Make the solver that a spec names, in this process."""
    from solvers.adapters.function import Function

    spec = parse(spec) if isinstance(spec, str) else spec
    found: object
    if spec.kind == "unloadable":
        found = Unloadable(spec.target)
    elif spec.is_command:
        found = configure(_adapter(spec), spec.options, spec.target)
    else:
        found = _find(spec)
        if isinstance(found, type) and issubclass(found, Solver):
            found = configure(found, spec.options)
        elif callable(found) and not isinstance(found, type):
            found = configure(Function, spec.options, found)
        elif spec.options:
            raise SpecError("only a Solver class or a function takes options")
    if not isinstance(found, Solver):
        hint = f": name its method, as in {spec.target}.solve" * isinstance(found, type)
        raise SpecError(
            f"{spec.target} is neither a function nor a subclass of solvers.Solver{hint}"
        )
    return found


def _adapter(spec: Spec) -> type:
    """The class that runs a command."""
    from solvers.adapters.command import BatchCommand, ExecCommand

    if spec.kind == "batch":
        from solvers.adapters.long_lived import StreamCommand

        streams = parse_option("stream", spec.options.get("stream", "no"), bool | None)
        return StreamCommand if streams else BatchCommand
    if (name := spec.options.get("format")) is None:
        return ExecCommand
    if name not in FORMATS:
        raise SpecError(unknown("format", name, FORMATS))
    search_working_folder()
    return cast("type", resolve_name(FORMATS[name]))


def _find(spec: Spec) -> object:
    """A built-in name means our installed code, whatever files the working folder has."""
    if spec.kind == "name":
        search_working_folder()  # The classes of its problems may be the user's.
    if _is_own_model(spec):
        return resolve_name(OWN_MODEL)
    if spec.kind == "pickle":
        import pickle

        return pickle.loads(spec.payload)
    if spec.kind != "name":
        return import_object(spec.target)
    if spec.target in BUILT_IN:
        return resolve_name(BUILT_IN[spec.target].target)
    return import_object(_installed(spec.target).target)


class Unloadable(Solver[object]):
    """A file that could not be loaded."""

    def __init__(self, reason: str) -> None:
        self.reason = reason

    def _fail(self, *_: object) -> NoReturn:
        raise Crashed(f"it could not be loaded: {self.reason}")

    understands = declines = declines_instance = search = _fail  # type: ignore[assignment]
