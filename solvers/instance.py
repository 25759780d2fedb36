"""A problem that has no givens, as a person or a file states it."""

from __future__ import annotations

import copy
import hashlib
import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import islice
from random import Random
from typing import TYPE_CHECKING, Any, Self

from solvers.classes import ClassRegistry
from solvers.flat_clauses import Clauses
from solvers.stating import plain
from solvers.structure import Structure

if TYPE_CHECKING:
    from solvers.source_file import SourceFile
    from solvers.structure import Rows

SUDOKU = "sudoku"
"""The one family whose problems are puzzles, and not instances."""
LONGEST_JSON = 1 << 26
"""The most characters that are read as one instance, with the other keys of its line."""
MOST_VALUES_IN_A_MESSAGE = 100
MOST_VARIABLES = 10_000_000
"""How many variables an instance may state, if each has a name and a domain of its own."""


@dataclass(frozen=True)
class Instance(Structure):
    """One problem. Its family is a subclass: a frozen dataclass that sets `family`.

    Its fields hold numbers, text, or tuples of those, or `Clauses`. They are its keys in JSON.
    """

    # What a family may define, besides the methods of a `Structure`.

    def validate(self) -> None:
        """Raise ValueError if the fields make no sense."""

    @classmethod
    def generate(cls, size: int | None, fill: float | None, random: Random) -> Self:
        """Make an instance for `generate --family`. What the user left out is None."""
        raise ValueError(f"{cls.family} problems are read from files, and cannot be generated")

    def disguise(self, random: Random) -> Self:
        """The same problem in another form, such as with its nodes renumbered, for isomorphs."""
        return self

    def warm_up(self) -> Instance | None:
        """A trivial instance of the same family, to run before the clock starts."""
        return None

    def spelled_values(self, values: Sequence[int], variables: Iterable[int]) -> dict[str, str]:
        """These variables of a solution, by the names and with the values that the author uses."""
        variables = list(variables)
        names = list(islice(self.domains, max(variables, default=0) + 1))
        return {names[variable]: str(values[variable]) for variable in variables}

    # What follows from the above.

    def in_words(self, values: Sequence[int]) -> str:
        named = list(map(" = ".join, self.spelled_values(values, range(self.shown)).items()))
        first = named[:MOST_VALUES_IN_A_MESSAGE]
        return ", ".join(first) + ", ..." * (len(named) > len(first)) or "(no variables)"

    def with_source_file(self, file: SourceFile | None) -> Self:
        """An equal instance that keeps this file. One that `replace` makes of it has none."""
        kept = self if file is self.source_file else copy.copy(self)
        vars(kept)["source_file"] = file
        return kept

    def isomorph(self, givens: Rows, number: int, seed: int) -> tuple[Self, Rows]:
        return self.disguise(Random(f"{seed} {number} {self.digest}")), givens

    def count_isomorphs(self) -> float:
        return 1 if type(self).disguise is Instance.disguise else math.inf

    def warm_ups(self) -> list[Instance]:
        return [own] if (own := self.warm_up()) else []

    def structure_and_givens(self) -> tuple[Self, tuple[()]]:
        return self, ()

    @property
    def arguments(self) -> dict[str, Any]:
        """Its fields by name."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def _plain_arguments(self) -> dict[str, Any]:
        return {k: tuple(v) if type(v) is Clauses else v for k, v in self.arguments.items()}

    def stated_json(self, givens: Sequence[int] = ()) -> dict[str, Any]:
        stated = {"family": self.family, **self._plain_arguments()}
        if not (file := self.source_file):
            return stated
        text = file.content().decode(errors="surrogateescape")
        with_file = stated | {"source_file": {"states": self.seal(file), "text": text}}
        return with_file if len(json.dumps(with_file)) < 0.99 * LONGEST_JSON else stated

    def seal(self, file: SourceFile) -> str:
        """What ties a file to this instance in JSON. It no longer fits if either is edited."""
        return f"{self.digest:016x}{file.digest[:16]}"

    @cached_property
    def digest(self) -> int:
        text = json.dumps([self.family, self._plain_arguments()], sort_keys=True)
        return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8])

    def __str__(self) -> str:
        return f"{self.family} of size {self.parameters['size']}"

    def __new__(cls, *_: Any, **__: Any) -> Self:
        FAMILIES.require_storable(cls)  # Setting a field that hides a property would fail first.
        return super().__new__(cls)

    def __post_init__(self) -> None:
        for field in fields(self):
            if type(value := getattr(self, field.name)) is not Clauses:
                held: Any = plain(value, field.name)
                vars(self)[field.name] = Clauses.of(held) if field.type is Clauses else held
        self.validate()

    def __init_subclass__(cls) -> None:
        if "family" in vars(cls) and not isinstance(vars(cls)["family"], property):
            FAMILIES.register(cls)

    def __copy__(self) -> Self:
        vars(twin := object.__new__(type(self))).update(vars(self))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        """Leave what is cached behind when an instance travels to another process."""
        return self.arguments | {"source_file": self.source_file}

    def __reduce__(self) -> tuple[Any, ...]:
        return FAMILIES.reduce(self)


SELDOM_CALLED = {"objective", "draw", "generate", "disguise"}
"""A family can do without these methods, so one of its fields may have such a name."""

FAMILIES: ClassRegistry[Instance] = ClassRegistry(
    Instance,
    "family",
    "solvers.families",
    named_by="family",
    reserved_names=[SUDOKU],
    reserved_fields={"family", "id", *dir(Instance)} - SELDOM_CALLED,
)
