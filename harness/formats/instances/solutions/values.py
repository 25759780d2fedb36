"""Matching a solution, as text or as Python values, with the variables of its instance."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np

from harness.formats.instances.solutions.splitting import OBJECTIVE, Style, WrittenSolution
from harness.formats.json_values import decode_whole
from solvers import Instance
from solvers.adapters.instantiation import read_instantiation
from solvers.encodings.flatzinc import identifiers
from solvers.errors import BadAnswer
from solvers.families import Minizinc, Sat, Xcsp3

BOOLEANS = {"false": 0, "true": 1, "False": 0, "True": 1}
WORD = re.compile(r"[^\s,;|\[\]()]+")
INDEX_LABEL = re.compile(r"-?\w+\s*:")
"""MiniZinc prints these in an array whose indices do not start at 1."""


@dataclass(frozen=True)
class GivenSolution:
    """What someone offers as a solution. Nothing about it has been checked."""

    values: Mapping[int, int] = field(default_factory=dict)
    """By the number of the variable. Some variables may have none."""
    objective: int | None = None
    """The objective that it claims to have."""
    unknown_names: tuple[str, ...] = ()
    mismatch: str | None = None
    """Why it cannot be matched with the variables, which makes it invalid."""


NOTHING = GivenSolution(mismatch="no solution is given")


def from_text(written: WrittenSolution, instance: Instance) -> GivenSolution:
    try:
        match written.style:
            case Style.NO_SOLUTION:
                return NOTHING
            case Style.ASSIGNMENTS:
                return _by_name(_assignments(written.text), instance)
            case Style.LITERALS:
                return _from_literals(written.text.split(), instance)
            case Style.INSTANTIATION:
                return _from_instantiation(written.text, instance)
            case Style.LINE:
                return _from_line(written.text, instance)
    except ValueError as error:
        raise written.error(str(error)) from None


def from_python(values: Any, instance: Instance) -> GivenSolution:
    """Take a mapping by name, or the values in order. Raises ValueError."""
    if values is None:
        return NOTHING
    if isinstance(values, Mapping):
        return _by_name(((str(name), value) for name, value in values.items()), instance)
    return _in_order(list(_flattened(values)), instance)


def _from_line(line: str, instance: Instance) -> GivenSolution:
    if line.startswith("{"):
        return _from_json(decode_whole(line), instance)
    words = WORD.findall(line)
    if isinstance(instance, Sat) and words[instance.size :] == ["0"] and "," not in line:
        return _from_literals(words, instance)  # MiniSat writes them with no `v`.
    return _in_order(words, instance)


def _from_json(record: dict[str, Any], instance: Instance) -> GivenSolution:
    """Read a record that `solve` wrote, or an object with a key for each variable."""
    is_a_record = isinstance(record.get("values"), dict) or isinstance(record.get("family"), str)
    if not is_a_record:
        return from_python(record, instance)
    values, objective = record.get("values"), record.get("objective")
    if isinstance(values, dict) and objective is not None:
        values = values | {OBJECTIVE: objective}
    return from_python(values, instance)


def _assignments(text: str) -> Iterator[tuple[str, Any]]:
    for statement in filter(str.strip, re.split(r"[;\n]", text)):
        name, equals, value = (part.strip() for part in statement.rpartition("="))
        if not equals:
            raise ValueError(f"expected name = value, not {statement[:40]!r}")
        _, is_array, items = value.partition("[")
        yield name, WORD.findall(INDEX_LABEL.sub("", items)) if is_array else value


def _by_name(pairs: Iterable[tuple[str, Any]], instance: Instance) -> GivenSolution:
    """A name may stand for a whole array, as `q` does for `q[1]`, `q[2]` and so on."""
    names, groups = list(instance.domains), defaultdict(list)
    for variable, name in enumerate(names):
        groups[name.partition("[")[0]].append(variable)
    groups.update({name: [variable] for variable, name in enumerate(names)})
    pairs = list(pairs)
    if any(name not in groups for name, _ in pairs):
        # In the FlatZinc that `convert` writes, `q[1]` is called `q_1`.
        for variable, name in enumerate(identifiers(names, len(names))[0]):
            groups.setdefault(name, [variable])
    values, unknown, objective = dict[int, int](), [], None
    for name, value in pairs:
        if name in groups:
            variables, items = groups[name], list(_flattened(value))
            if len(items) != len(variables):
                return GivenSolution(mismatch=_miscount(name, len(items), len(variables)))
            for variable, item in zip(variables, items, strict=True):
                number = _number(item, names[variable], instance)
                if values.setdefault(variable, number) != number:
                    return GivenSolution(mismatch=f"{names[variable]} is given two values")
        elif name == OBJECTIVE and instance.goal:
            objective = _number(value, "the objective", instance)
        elif list(_flattened(value)):  # An empty array has no variables, and so no name here.
            unknown.append(name)
    return GivenSolution(values, objective, tuple(unknown))


def _in_order(items: list[Any], instance: Instance) -> GivenSolution:
    numbers = [_number(item, f"value {at}", instance) for at, item in enumerate(items, 1)]
    if len(numbers) not in (instance.shown, instance.width):
        return GivenSolution(mismatch=_miscount("the solution", len(numbers), instance.shown))
    return GivenSolution(dict(enumerate(numbers)))


def _from_literals(words: list[str], instance: Instance) -> GivenSolution:
    """A variable that has no literal is false."""
    if not isinstance(instance, Sat):
        raise ValueError(f"literals are a solution of a CNF formula, but this is {instance}")
    literals = {_number(word, "a literal", instance) for word in words} - {0}
    for literal in sorted(literals, key=abs):
        if abs(literal) > instance.size:
            return GivenSolution(mismatch=f"there is no variable {abs(literal)}")
        if -literal in literals:
            return GivenSolution(mismatch=f"x{abs(literal)} is given two values")
    return GivenSolution({v: int(v + 1 in literals) for v in range(instance.size)})


def _from_instantiation(text: str, instance: Instance) -> GivenSolution:
    if not isinstance(instance, Xcsp3):
        raise ValueError(f"an <instantiation> solves an XCSP3 file, but this is {instance}")
    try:
        values, cost = read_instantiation(text, instance)
    except BadAnswer as error:
        return GivenSolution(mismatch=str(error))
    return GivenSolution(dict(enumerate(values)), cost if instance.goal else None)


def _flattened(value: Any) -> Iterator[Any]:
    if isinstance(value, np.ndarray):
        yield from value.ravel().tolist()
    elif isinstance(value, Iterable) and not isinstance(value, str | Mapping):
        for item in value:
            yield from _flattened(item)
    else:
        yield value


def _number(item: Any, what: str, instance: Instance) -> int:
    if isinstance(instance, Minizinc) and isinstance(item, Mapping) and item.keys() == {"e"}:
        item = item["e"]  # This is how MiniZinc writes an enum's member in JSON.
    if isinstance(item, str):
        if isinstance(instance, Minizinc) and item in instance.number_of_member:
            return instance.number_of_member[item]
        if isinstance(instance, Xcsp3) and item in instance.symbols:
            return instance.symbols.index(item)
        if item in BOOLEANS:
            return BOOLEANS[item]
        if re.fullmatch(r"[+-]?[0-9]{1,19}", item):
            return int(item)
    elif isinstance(item, Real | np.bool_) and item % 1 == 0:
        return int(item)  # type: ignore[arg-type]
    raise ValueError(f"{what} must be a whole number, not {repr(item)[:40]}")


def _miscount(what: str, given: int, wanted: int) -> str:
    return f"{what} has {given:,} value{'s' * (given != 1)}, not {wanted:,}"
