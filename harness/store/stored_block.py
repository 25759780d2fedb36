"""A block of any family, as the store holds it. Only this file knows how each fits into that."""

from __future__ import annotations

import hashlib
import json
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from harness.formats.sudoku.rules_json import rules_from_json
from harness.records.attempts import Array
from harness.records.blocks import Block, is_sudoku
from harness.store.schema import TooNew
from solvers import Batch, Instance
from solvers.classes import class_code, is_built_in
from solvers.code_files import is_installed, with_siblings
from solvers.collector import collector_paused
from solvers.families.boolean_instance import BooleanInstance
from solvers.families.expression_instance import ExpressionInstance
from solvers.flat_clauses import Clauses
from solvers.importing import without_ids
from solvers.instance import FAMILIES, SUDOKU
from solvers.model import Goal
from solvers.source_file import Recording, SourceFile
from solvers.unloaded import UnloadedInstance

SOURCE_FILE = "source_file"

LONGEST_LIST = 10_000
"""How many items a field of a built-in family may have, and stay in the structure."""
ITEMS_ON_A_LINE = 100


class Values(NamedTuple):
    """How the solutions of a block's puzzles are held."""

    width: int
    type: str = np.dtype(np.uint8).str
    blank: int = 0


@dataclass(frozen=True)
class StoredBlock:
    """Each array has a row for each puzzle. `schema.BLOCKS` explains the fields."""

    family: str
    parameters: dict[str, Any]
    structure: str
    values: Values
    source: str
    lines: Array
    ids: Array | None = None
    givens: Array | None = None
    solutions: Array | None = None
    counts: Array | None = None
    goal: str | None = None
    files: Mapping[str, SourceFile] = field(default_factory=dict)
    """By role: `SOURCE_FILE`, or the name of a field that is too large for the structure."""
    model: str | None = None
    rival: int = 0
    code: bytes = b""
    """A digest of the code of the user's own classes."""
    compiler: str = ""
    recipe: str | None = None
    place: int | None = None

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def source_file(self) -> SourceFile | None:
        return self.files.get(SOURCE_FILE)

    def id(self, index: int) -> str:
        """What `Block.id` gives, without the work of building the block."""
        named = self.ids[index] if self.ids is not None else None
        return named or f"{self.source}:{self.lines[index]}"

    @staticmethod
    def of(block: Block) -> StoredBlock:
        if not is_sudoku(block):
            return _of_instance(cast("Instance", block.batch.structure), block)
        rules = block.batch.rules
        return StoredBlock(
            SUDOKU,
            {"size": rules.size} | ({} if block.fill is None else {"fill": block.fill}),
            json.dumps(rules.stated_json()),
            Values(rules.area),
            block.source,
            block.lines,
            block.ids,
            block.batch.cells,
            block.solutions,
            block.counts,
            code=_code_of(rules.user_classes()),
            place=block.place,
        )

    def puzzles(self) -> Block:
        """A user's rule or instance whose class is not loaded comes back as a placeholder."""
        if self.family != SUDOKU:
            batch = Batch.of(self._instance())
            return Block(
                batch, self.source, self.lines, self.ids, model=self.model, rival=self.rival
            )
        if self.givens is None:
            raise ValueError("givens are missing")
        stated, size = json.loads(self.structure), self.parameters["size"]
        batch = Batch(rules_from_json(stated, size), self.givens)
        return Block(
            batch,
            self.source,
            self.lines,
            self.ids,
            self.solutions,
            self.counts,
            fill=self.parameters.get("fill"),
        )

    def sketch(self) -> Instance:
        """The instance, only to be shown. That is far quicker to make than a large one in full.

        It is not validated, its long lists are read on demand, and of its clauses it has only the
        number.
        """
        stated, cls = json.loads(self.structure), FAMILIES.known().get(self.family)
        if not (cls and is_built_in(cls) and issubclass(cls, ExpressionInstance | BooleanInstance)):
            return self._instance()
        fields = stated["fields"] | {SOURCE_FILE: self.source_file, "width": self.values.width}
        fields["value_type"] = np.dtype(self.values.type).char
        for name, about in stated.get("flat_clauses", {}).items():
            fields[name] = Clauses(b"", about["length"], about["highest"])
        for name, digest in stated.get("long_lists", {}).items():
            fields[name] = _ListOnDemand(self.files[name], digest)
        vars(instance := object.__new__(cls)).update(fields)
        return instance

    @collector_paused()
    def _instance(self) -> Instance:
        stated, cls = json.loads(self.structure), FAMILIES.known().get(self.family)
        for name, about in (
            stated.get("flat_clauses", {}).items() if isinstance(stated, dict) else ()
        ):
            stated["fields"][name] = _unpacked_clauses(self.files[name], **about)
        if not (isinstance(stated, dict) and stated.get("is_users_own")):
            if not cls:
                raise TooNew(f"it has problems of the family {self.family!r}")
            for name, digest in stated.get("long_lists", {}).items():
                stated["fields"][name] = _unpacked_list(self.files[name], digest)
            return self._built_in(cls, stated["fields"])
        with suppress(Exception):  # The user's class may have changed since.
            if cls and (instance := cls(**stated["fields"])).width == self.values.width:
                return instance.with_source_file(self.source_file)
        goal, width = Goal(self.goal) if self.goal else None, self.values.width
        unloaded = UnloadedInstance(
            self.family, stated["fields"], self.parameters, goal, width, stated["shown"]
        )
        vars(unloaded)["value_type"] = np.dtype(self.values.type).char
        return unloaded

    def _built_in(self, cls: type[Instance], fields: dict[str, Any]) -> Instance:
        file = self.source_file
        if file and not file.is_intact():
            raise ValueError("a stored file has changed")
        if self.family == "xcsp3" and (text := fields.pop("text", "")):  # Older runs have it here.
            file = SourceFile.of(text.encode(errors="replace"))
        return cls(**fields).with_source_file(file)


@collector_paused()
def _of_instance(instance: Instance, block: Block) -> StoredBlock:
    """Clauses and long lists go into files, and the structure has only what identifies it."""
    fields = instance.arguments
    clauses = {name: each for name, each in fields.items() if isinstance(each, Clauses)}
    files = {name: _packed_clauses(each) for name, each in clauses.items()}
    lists = {} if instance.user_classes() else {k: v for k, v in fields.items() if _is_long(v)}
    files |= {name: _packed_list(each) for name, each in lists.items()}
    stated = {
        "family": instance.family,
        "is_users_own": bool(instance.user_classes()),
        "shown": instance.shown,
        "fields": {name: each for name, each in fields.items() if name not in files},
    }
    if clauses:
        stated["flat_clauses"] = {
            name: {"digest": files[name].digest, "length": len(each), "highest": each.highest}
            for name, each in clauses.items()
        }
    if lists:
        stated["long_lists"] = {name: files[name].digest for name in lists}
    if instance.source_file:
        files[SOURCE_FILE] = instance.source_file
    return StoredBlock(
        instance.family,
        instance.parameters,
        json.dumps(stated, separators=(",", ":")),
        Values(instance.width, np.dtype(instance.value_type).str),
        block.source,
        block.lines,
        block.ids,
        goal=instance.goal,
        files=files,
        model=block.model,
        rival=block.rival,
        code=_code_of(instance.user_classes()),
        compiler=instance.compiler,
        recipe=block.recipe,
        place=block.place,
    )


def _is_long(field: object) -> bool:
    return type(field) is tuple and len(field) > LONGEST_LIST


def _packed_list(items: tuple[Any, ...]) -> SourceFile:
    """Lines of JSON. Read in one piece, the items would take several times their final memory."""
    parts = (items[at : at + ITEMS_ON_A_LINE] for at in range(0, len(items), ITEMS_ON_A_LINE))
    lines = (json.dumps(part, separators=(",", ":")).encode() + b"\n" for part in parts)
    return Recording(lines).finish()


def _unpacked_list(file: SourceFile, digest: str) -> Iterator[Any]:
    return chain.from_iterable(map(json.loads, BytesIO(_content(file, digest))))


@dataclass
class _ListOnDemand(Sequence[Any]):
    """To go through it keeps nothing in memory."""

    file: SourceFile
    digest: str

    def __iter__(self) -> Iterator[Any]:
        return _unpacked_list(self.file, self.digest)

    @cached_property
    def _items(self) -> list[Any]:
        return list(iter(self))

    def __len__(self) -> int:
        return len(self._items)

    def __getitem__(self, which: Any) -> Any:
        return self._items[which]


def _packed_clauses(clauses: Clauses) -> SourceFile:
    return SourceFile.of(_little_endian(clauses.data))


def _unpacked_clauses(file: SourceFile, digest: str, length: int, highest: int) -> Clauses:
    return Clauses(_little_endian(_content(file, digest)), length, highest)


def _content(file: SourceFile, digest: str) -> bytes:
    if hashlib.sha256(content := file.content()).hexdigest() != digest:
        raise ValueError("stored constraints or clauses have changed")
    return content


def _little_endian(data: bytes) -> bytes:
    """Turn this machine's 32-bit integers into those of the store, or back."""
    return data if sys.byteorder == "little" else np.frombuffer(data, "i4").byteswap().tobytes()


def _code_of(classes: Iterable[type]) -> bytes:
    """A digest of each class's file, and of the user's other files that this imports.

    The file of a script or a notebook holds much else, so there the class itself is taken.
    """
    code = b""
    for cls in classes:
        file = getattr(sys.modules.get(cls.__module__), "__file__", None)
        if file and cls.__module__ != "__main__" and Path(file).is_file():
            code += b"".join(sorted(path.read_bytes() for path in _files_of(cls, file)))
        else:
            code += without_ids(class_code(cls))
    return code and hashlib.sha256(code).digest()


@cache
def _files_of(cls: type, file: str) -> set[Path]:
    """Kept for each class, since finding them means parsing them, and a run has many blocks."""
    folders = (Path(each).resolve() for each in sys.path)
    return with_siblings([Path(file)], [each for each in folders if not is_installed(each)])
