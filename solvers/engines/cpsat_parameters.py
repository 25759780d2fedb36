"""CP-SAT's own parameters, as a spec gives them: checked against the engine's list of them."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from solvers.errors import SpecError, unknown
from solvers.options import parse_option

REFUSED = {
    "enumerate_all_solutions": "the task decides it",
    "catch_sigint_signal": "the harness handles Ctrl-C",
    "num_search_workers": "CP-SAT has replaced it by num_workers",
    "instantiate_all_variables": "a solution needs a value for every variable",
    "disable_constraint_expansion": "CP-SAT cannot solve what it has not expanded",
    "subsolver_params": "it holds a whole set of parameters, which a spec cannot spell",
}


def as_text_format(parameters: Mapping[str, str], options: Iterable[str]) -> str:
    """The parameters as CP-SAT reads them. `options` are the other names that a spec may use."""
    from ortools.sat.sat_parameters_pb2 import SatParameters

    fields, lines = SatParameters.DESCRIPTOR.fields_by_name, []
    for name, text in parameters.items():
        if name in REFUSED:
            raise SpecError(f"option {name} cannot be set, since {REFUSED[name]}")
        if name not in fields:
            raise SpecError(
                unknown("option", name, [*options, *sorted(set(fields) - set(REFUSED))])
            )
        items = text.split("+") if fields[name].is_repeated else [text]
        lines += [f"{name}: {_spelt(fields[name], item)}" for item in items]
    return "\n".join(lines)


def _spelt(field: Any, text: str) -> str:
    if field.enum_type:
        names = field.enum_type.values_by_name
        if text.upper() not in names:
            raise SpecError(unknown(f"{field.name} value", text.upper(), names))
        return text.upper()
    kinds = {field.CPPTYPE_BOOL: bool, field.CPPTYPE_DOUBLE: float, field.CPPTYPE_STRING: str}
    value = parse_option(field.name, text, kinds.get(field.cpp_type, int))
    bits = 31 if field.cpp_type == field.CPPTYPE_INT32 else 63
    if isinstance(value, int) and not -(2**bits) <= value < 2**bits:
        raise SpecError(f"option {field.name} must be nearer to 0 than 2^{bits}, not {text}")
    return json.dumps(value, ensure_ascii=False)


def objection(solver: Any) -> str | None:
    """What CP-SAT has against a solver's parameters. It says so only when it is asked to solve."""
    from ortools.sat.python import cp_model

    solver.parameters.log_search_progress = False
    is_refused = solver.solve(cp_model.CpModel()) == cp_model.MODEL_INVALID
    return str(solver.solution_info()) if is_refused else None
