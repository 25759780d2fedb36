"""Sudoku and the families of instances, in the form in which they are handed to a run."""

import math
from collections.abc import Iterable
from random import Random

from harness.families.sudoku import isomorphs
from harness.families.sudoku.warm_up import warm_up_puzzles
from harness.records.batches import AnyBatch, Single
from harness.records.errors import BrokenRule
from harness.records.family import Family
from solvers import Batch, Instance, Rules
from solvers.interface import Structure


def _disguise(batch: AnyBatch, number: int, seed: int) -> AnyBatch:
    if isinstance(batch, Batch):
        return isomorphs.disguise(batch, number, seed)
    try:
        return Single(batch.rules.disguise(Random(f"{seed} {number} {batch.rules.digest}")))
    except Exception as error:  # A user may have written the family.
        raise BrokenRule.of(str(batch.rules), "could not be disguised", error) from error


def _count_isomorphs(rules: Structure) -> float:
    if isinstance(rules, Rules):
        return isomorphs.count_isomorphs(rules)
    return 1 if type(rules).disguise is Instance.disguise else math.inf


def _warm_ups(rules: Structure) -> Iterable[AnyBatch]:
    if isinstance(rules, Rules):
        return warm_up_puzzles(rules)
    from solvers.families.primitives import trivial_problem

    try:
        own = rules.warm_up()
    except Exception as error:
        raise BrokenRule.of(str(rules), "could not make a warm-up", error) from error
    return [Single(each) for each in (own, trivial_problem(rules.goal)) if each]


EVERY_FAMILY = Family(_disguise, _count_isomorphs, _warm_ups)
