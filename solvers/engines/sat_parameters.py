"""The parameters of python-sat's engines, as a spec gives them, checked against each one's list.

python-sat ignores a name that the engine does not know, and CaDiCaL clamps a value in silence.
"""

import re
import subprocess
import sys
from collections.abc import Iterable, Mapping
from functools import cache
from typing import NamedTuple

from solvers.errors import SpecError, unknown
from solvers.options import parse_option


class Allowed(NamedTuple):
    kind: type
    lowest: int = 0
    highest: int = 1


GLUCOSE = {
    "rnd-seed": Allowed(int, 1, 2**31 - 2),
    "rnd-freq": Allowed(float),
    "rnd-init-act": Allowed(bool),
    "rnd-pol": Allowed(bool),
    "rnd-first-descent": Allowed(bool),
}
"""All that python-sat can set in Glucose 4.2."""

CALL = "import ctypes, sys; ctypes.CDLL(sys.argv[1])[sys.argv[2]]()"


def seeding(engine: str, seed: int) -> dict[str, str]:
    """The parameters that make this seed change the search. By itself, it would change little."""
    if engine == "glucose42":
        return {"rnd-seed": str(seed), "rnd-init-act": "true"}
    return (
        {"seed": str(seed), "shuffle": "true", "shufflerandom": "true"}
        if "cadical" in engine
        else {}
    )


def parsed(engine: str, parameters: Mapping[str, str], options: Iterable[str]) -> dict[str, float]:
    """The values that the engine takes. `options` are the other names that a spec may use."""
    known = _cadical(engine) if "cadical" in engine else GLUCOSE if engine == "glucose42" else {}
    values = {}
    for name, text in parameters.items():
        if name not in known:
            hint = "" if known else " Only CaDiCaL and glucose42 have parameters of their own."
            raise SpecError(unknown("option", name, [*options, *known]) + hint)
        kind, lowest, highest = known[name]
        value = parse_option(name, text, kind)
        assert isinstance(value, int | float)
        if not lowest <= value <= highest:
            raise SpecError(f"option {name} must be from {lowest:,} to {highest:,}, not {text}")
        values[name] = value
    return values


@cache
def _cadical(engine: str) -> dict[str, Allowed]:
    """Have CaDiCaL print its options. python-sat has no call for that, but exports the function.

    It prints from C++, so it is run in a process of its own.
    """
    import pysolvers

    usage = f"_ZN10CaDiCaL{engine.removeprefix('cadical')}7Options5usageEv"  # Options::usage()
    command = [sys.executable, "-I", "-S", "-c", CALL, pysolvers.__file__, usage]
    printed = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    listed = re.findall(r"--(\w+)=(?:bool|(\S+)\.\.(\S+))", printed.stdout)
    if not listed:
        raise SpecError(f"this build of python-sat does not tell which options {engine} has")
    return {
        name: Allowed(int, int(float(low)), int(float(high))) if low else Allowed(bool)
        for name, low, high in listed
    }
