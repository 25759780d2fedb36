"""A block of any family, as the store holds it. Only this file knows how Sudoku fits into that."""

from __future__ import annotations

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np

from harness.formats.sudoku.rules_json import rules_from_json, rules_to_json
from harness.records.attempts import Array
from harness.records.blocks import Block
from harness.store.schema import TooNew
from solvers import Batch, Rules
from solvers.importing import without_ids
from solvers.shipping import class_code
from solvers.sudoku.rule_classes import is_built_in

SUDOKU = "sudoku"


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
    goal: Literal["minimise", "maximise"] | None = None
    code: bytes = b""
    """The code of the user's own rules. It goes into the run's digest, and is never stored."""

    def __len__(self) -> int:
        return len(self.lines)

    @staticmethod
    def of(block: Block) -> StoredBlock:
        rules = block.batch.rules
        return StoredBlock(
            SUDOKU,
            {"size": rules.size},
            json.dumps(rules_to_json(rules)),
            Values(rules.area),
            block.source,
            block.lines,
            block.ids,
            block.batch.cells,
            block.solutions,
            block.counts,
            code=_code_of_users_rules(rules),
        )

    def puzzles(self) -> Block:
        """A user's rule whose class is not loaded comes back as a placeholder."""
        if self.family != SUDOKU:
            raise TooNew(f"it has problems of the family {self.family!r}")
        if self.givens is None:
            raise ValueError("givens are missing")
        stated, size = json.loads(self.structure), self.parameters["size"]
        batch = Batch(rules_from_json(stated, size, keep_unknown=True), self.givens)
        return Block(batch, self.source, self.lines, self.ids, self.solutions, self.counts)


def _code_of_users_rules(rules: Rules) -> bytes:
    """For each class, its module's file. That of a script or a notebook holds much else."""
    code = b""
    for cls in dict.fromkeys(type(rule) for rule in rules.extras):
        if not is_built_in(cls):
            file = getattr(sys.modules.get(cls.__module__), "__file__", None)
            in_file = file and cls.__module__ != "__main__" and Path(file).is_file()
            code += Path(str(file)).read_bytes() if in_file else without_ids(class_code(cls))
    return code
