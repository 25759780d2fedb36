"""Checking a solution against the model as it was written, by giving it to MiniZinc as data.

With its variables fixed, the model is evaluated and not translated. So a fault in the translation
cannot make a wrong solution pass.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any, NamedTuple

from harness.formats.instances.flatzinc import read_flatzinc
from harness.formats.instances.minizinc import naming
from harness.formats.instances.minizinc.compiler import (
    LIBRARY,
    PLACE,
    PLAINLY,
    Compiler,
    Flattening,
    Type,
    compiler_for,
)
from harness.formats.instances.minizinc.sources import Sources
from harness.records.errors import InputError
from solvers.families.flatzinc import ABSENT, Flatzinc, Minizinc, variable_of

STEP = re.compile(rf"\[([-0-9,]+)\]|\.?({naming.IDENTIFIER}|[0-9]+)")
"""The variable, some indices or a field, in a name such as `p[1,2].x`."""
TYPED_ABSENCE = "opt int: harness_absent_int = <>; opt bool: harness_absent_bool = <>;"
"""Some versions cannot tell the type of an array that holds nothing but `<>`."""
REFLECTION = re.compile(r"\b((lb|ub|dom)(_array|_size|_bounds_array)?|is_fixed|has_bounds)\s*\(")
"""A call that asks about a variable's domain, which changes once the variable is data."""
OUTPUT_ONLY = re.compile(r"::\s*output_only\b")
REJECTED = "the model rejects it"

Tree = dict[Any, Any]
"""By variable, indices or field: a smaller tree, or the text of a scalar."""


class Remainder(NamedTuple):
    """What is left of a model once some of its variables have values."""

    instance: Flatzinc
    """The values are part of a solution just if this has one. It may well have no variables."""
    objection: str
    """What to say if it has none. That names a broken constraint, if MiniZinc did."""

    @property
    def settled(self) -> dict[int, int]:
        """The variables that have only one value left, which is usually all of them."""
        domains = enumerate(self.instance.domains.values())
        return {variable: domain[0] for variable, domain in domains if len(domain) == 1}

    def with_objective(self, objective: int) -> "Remainder":
        """Only its solutions that have this objective."""
        instance = self.instance
        assert instance.aim
        required = "the objective", ("eq", instance.aim[1], objective)
        narrowed = replace(instance, constraints=(*instance.constraints, required))
        return Remainder(narrowed, f"the model does not give it the objective {objective}")


@contextmanager
def model_of(instance: Minizinc) -> Iterator["Model"]:
    with compiler_for(Sources(dict(instance.sources))) as compiler:
        yield Model(instance, compiler)


class Model:
    """The model behind an instance. Whatever fails raises `InputError`."""

    def __init__(self, instance: Minizinc, compiler: Compiler) -> None:
        self._instance, self._compiler = instance, compiler

    def needed_with(self, given: Collection[int]) -> list[int]:
        """The instance's variables that a solution must have values for, if it has these.

        They are the shown ones, or those that MiniZinc prints by default, and each array whole.
        """
        instance = self._instance
        owners = list(map(variable_of, instance.names[: instance.named]))
        begun = {owners[variable] for variable in given if variable < instance.named}
        needed = [variable for variable, owner in enumerate(owners) if owner in begun]
        if set(owners[: instance.shown]) <= begun:
            return needed
        printed = self._compiler.printed_by_default.keys() & owners
        return needed if printed and printed <= begun else [*range(instance.shown), *needed]

    def declares(self, name: str) -> bool:
        """Whether it has an integer, a Boolean or an array of those, of this name."""
        kind = self._compiler.types.get(name)
        return bool(kind and kind["type"] in ("int", "bool") and not kind.get("set"))

    def given(
        self, values: Mapping[int, int], others: Mapping[str, Sequence[int | None]] = {}
    ) -> Remainder:
        """`values` are by the instance's variables. `others` are by names that it `declares`."""
        try:
            return self._given(values, others)
        except InputError:
            if not (others and OUTPUT_ONLY.search(self._compiler.sources.code)):
                raise
        # MiniZinc cannot evaluate `fix(x[1])` for us in a declaration that is only for printing.
        texts = {name: OUTPUT_ONLY.sub("", text) for name, text in self._instance.sources}
        with compiler_for(Sources(texts)) as compiler:
            return Model(self._instance, compiler)._given(values, others)

    def _given(
        self, values: Mapping[int, int], others: Mapping[str, Sequence[int | None]]
    ) -> Remainder:
        rest = [TYPED_ABSENCE, *(self._equality(*each) for each in others.items())]
        as_data = list(self._assignments(values))
        flattening = None
        if not REFLECTION.search(self._compiler.sources.code):
            with suppress(InputError):  # Some functions, such as `deopt`, are stricter with data.
                flattening = self._flatten([*as_data, *rest])
        if not flattening:
            flattening = self._flatten([*(f"constraint {each}" for each in as_data), *rest])
        instance = read_flatzinc(flattening.flatzinc, "what is left of the model")
        warning = flattening.said.partition("inconsistency")[2].partition("Warning")[0]
        name, line = self._compiler.innermost(PLACE.findall(warning))
        objection = f"it breaks the constraint at {name}:{line}" if line else REJECTED
        return Remainder(replace(instance, size=0), objection)

    def _flatten(self, items: Sequence[str]) -> Flattening:
        mended = "--search-dir", str(LIBRARY / "for_data")
        flags = *PLAINLY, *mended, "--allow-multiple-assignments"
        return self._compiler.flatten(*flags, added="\n".join(items))

    def _assignments(self, values: Mapping[int, int]) -> Iterator[str]:
        instance, tree = self._instance, Tree()
        row = [values.get(variable, 0) for variable in range(instance.named)]
        given = sorted(values.keys() & range(instance.named))
        for scalar, text in instance.spelled_values(row, given).items():
            *steps, last = (
                tuple(map(int, indices.split(","))) if indices else name
                for indices, name in STEP.findall(scalar)
            )
            branch = tree
            for step in steps:
                branch = branch.setdefault(step, {})
            branch[last] = text
        for name, value in tree.items():
            bare = name.strip("'")
            yield f"'{bare}' = {_written(value, self._compiler.types[bare])};"

    def _equality(self, name: str, numbers: Sequence[int | None]) -> str:
        kind = self._compiler.types[name]
        scalars = (_scalar(ABSENT if each is None else str(each), kind) for each in numbers)
        array = f"array1d('{name}')" if kind.get("dim") else f"['{name}']"
        return f"constraint {array} = [{', '.join(scalars)}];"


def _written(value: Any, kind: Type) -> str:
    """A tree or a scalar, as MiniZinc reads it. An empty array has no tree, and so is None."""
    if kind.get("dim"):
        if not value:
            return "[]"
        bounds = zip(min(value), max(value), kind["dims"], strict=True)
        sets = (_within(enum, f"{first}..{last}") for first, last, enum in bounds)
        items = (_written(each, kind | {"dim": 0}) for each in value.values())
        return f"array{kind['dim']}d({', '.join(sets)}, [{', '.join(items)}])"
    if fields := naming.fields_of(kind):
        label = "{}: " if kind["type"] == "record" else ""
        parts = (label.format(name) + _written(value.get(name), fields[name]) for name in fields)
        return f"({', '.join(parts)},)"
    return _scalar(value, kind)


def _scalar(text: str, kind: Type) -> str:
    text = f"harness_absent_{kind['type']}" if text == ABSENT else text
    if kind["type"] == "bool":
        return {"0": "false", "1": "true"}.get(text, text)
    enum = kind.get("enum_type", "int")
    if kind.get("set"):
        return f"{{{', '.join(_within(enum, each) for each in re.findall('-?[0-9]+', text))}}}"
    return _within(enum, text)


def _within(enum: str, numbers: str) -> str:
    return numbers if enum == "int" else f"to_enum('{enum}', {numbers})"
