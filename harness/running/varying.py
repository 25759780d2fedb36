"""Making a solver for each combination of the values that --vary lists."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace

from harness.records.errors import HarnessError
from harness.records.settings import Limits
from harness.running.starting import describe_all
from harness.running.supervision.lifecycle import CannotLoad
from harness.running.supervision.options import Supervision
from harness.running.supervision.supervisor import Supervisor
from solvers.spec import Spec

MOST_SOLVERS = 200


def varied(
    specs: Sequence[Spec], values: Mapping[str, Sequence[str]], warn: Callable[[str], None]
) -> list[Spec]:
    """A solver that lacks an option, or whose spec sets it, is not varied in that option."""
    if values and not specs:
        raise HarnessError("--vary needs the solvers to be named with -s")
    for name, choices in values.items():
        if not choices or len(set(choices)) < len(choices) or not all(choices):
            raise HarnessError(f"--vary {name} needs different values, as in {name}=A,B")
        refusals = {
            at: _refusal(spec, name, choices, warn)
            for at, spec in enumerate(specs)
            if name not in spec.options
        }
        if all(refusals.values()):
            cause = next(iter(refusals.values()), "every solver's spec sets that option already")
            raise HarnessError(f"--vary {name}: {cause}")
        for refusal in filter(None, refusals.values()):
            warn(f"{refusal.label} does not have the option {name}, so that is not varied")
        taking = {at for at, refusal in refusals.items() if not refusal}
        specs = [
            each
            for at, spec in enumerate(specs)
            for each in (
                [_with(spec, name, value) for value in choices] if at in taking else [spec]
            )
        ]
        if len(specs) > MOST_SOLVERS:
            raise HarnessError(f"--vary makes more than {MOST_SOLVERS} solvers, the limit")
    return list(specs)


def _with(spec: Spec, name: str, value: str) -> Spec:
    """The label gains the option too."""
    joint = "," if "=" in spec.label.rpartition(":")[2] else ":"
    return replace(spec.with_option(name, value), label=f"{spec.label}{joint}{name}={value}")


def _refusal(
    spec: Spec, name: str, choices: Sequence[str], warn: Callable[[str], None]
) -> CannotLoad | None:
    """Why it does not have the option. One that has it may still refuse a value, when it starts."""
    with ExitStack() as stack:
        both = (spec, spec.with_option(name, choices[0]))
        plain, trial = describe_all(
            [stack.enter_context(Supervisor(each, Limits(), Supervision(warn))) for each in both]
        )
    is_listed = not isinstance(plain, CannotLoad) and (
        plain.seed is not None if name == "seed" else name in plain.options
    )
    return trial if isinstance(trial, CannotLoad) and not is_listed else None
