"""HiGHS's own options, as a spec gives them: checked against the engine's list of them."""

from collections.abc import Iterable, Mapping
from typing import Any

from solvers.errors import SpecError, unknown
from solvers.options import parse_option

REFUSED = {
    "solve_relaxation": "a solution needs whole numbers",
    "solver": "a solution needs whole numbers, which only the MIP solver gives",
    "objective_bound": "HiGHS would then call a problem infeasible that has worse solutions",
    **dict.fromkeys(
        (
            "infinite_bound",
            "infinite_cost",
            "small_matrix_value",
            "large_matrix_value",
            "user_bound_scale",
            "user_objective_scale",
        ),
        "it would change the numbers of the model",
    ),
}
KINDS = {"kBool": bool, "kInt": int, "kDouble": float, "kString": str}


def parsed(parameters: Mapping[str, str], options: Iterable[str]) -> dict[str, Any]:
    """The values that HiGHS takes. `options` are the other names that a spec may use."""
    mip, values = quiet_highs(), {}
    for name, text in parameters.items():
        refuse_unsound(name, text)
        status, kind = mip.getOptionType(name)
        if status.name != "kOk":
            listed = {each for each in dir(mip.getOptions()) if not each.startswith("_")}
            known = sorted(listed - set(REFUSED) - set(options))
            raise SpecError(unknown("option", name, [*options, *known]))
        values[name] = parse_option(name, text, KINDS[kind.name])
        if not _accepts(name, values[name]):
            raise SpecError(f"HiGHS does not take the value {text!r} for its option {name}")
    return values


def refuse_unsound(name: str, text: str) -> None:
    """Raise `SpecError` for an option with which the answers of HiGHS could be wrong."""
    if name in REFUSED:
        raise SpecError(f"option {name} cannot be set, since {REFUSED[name]}")
    if name.endswith("_tolerance"):
        status, default = quiet_highs().getOptionValue(name)
        if status.name == "kOk" and not parse_option(name, text, float) <= default:
            raise SpecError(f"option {name} can only be lowered, or answers could be wrong")


def _accepts(name: str, value: Any) -> bool:
    if value != value or (isinstance(value, int) and abs(value) >= 2**31):
        return False
    return bool(quiet_highs().setOptionValue(name, value).name == "kOk")


def quiet_highs() -> Any:
    import highspy

    mip: Any = highspy.Highs()  # type: ignore[no-untyped-call]
    mip.setOptionValue("output_flag", False)
    return mip
