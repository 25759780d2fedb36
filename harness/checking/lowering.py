"""Holding the lowering and the symmetry of a rule to its check."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations
from random import Random

import numpy as np

from harness.families.sudoku.filling import relabelled
from harness.families.sudoku.isomorphs import count_isomorphs, disguise
from harness.judging.validator import are_solutions
from solvers import Batch, Puzzle, Rules
from solvers.engines.sat import Sat
from solvers.model import Problem, Variables
from solvers.sudoku.notation import line_form

GRIDS = 1000
RELABELLINGS = 20
ISOMORPHS = 16


def mismatch(rules: Rules) -> str | None:
    """Say where the check and the lowering of an extra disagree, if they do on some grid."""
    if not rules.extras:
        return "these rules have no extras to test"
    grids, solver = list(_grids(replace(rules, cages=(), extras=()))), Sat()
    for name, rule in rules.named_extras.items():
        variables = Variables([rules.values] * rules.area)
        problem = Problem.of(variables, rule.lower(rules, variables), rules.area)
        obeyed = False
        for grid in grids:
            filled = [(v,) if v in d else () for v, d in zip(grid, problem.domains, strict=False)]
            given = problem.within([*filled, *problem.domains[rules.area :]])
            is_allowed = bool(solver.solve(given).count)
            is_valid = not any(rule.check(grid, rules))
            if is_allowed != is_valid:
                allows, rejects = ("check", "lower") if is_valid else ("lower", "check")
                shown = line_form(grid, rules.size)
                return f"in {name}, {allows}() allows a grid that {rejects}() rejects: {shown}"
            obeyed |= is_valid
        if not obeyed:
            return f"none of {len(grids):,} grids obeys {name}: test a smaller example of it"
    return _false_symmetry(rules, grids)


def _false_symmetry(rules: Rules, grids: list[tuple[int, ...]]) -> str | None:
    """A grid must obey a rule just if their isomorphs do."""
    for name, rule in rules.named_extras.items():
        original = Batch(replace(rules, cages=(), extras=(rule,)), np.array(grids, np.uint8))
        verdicts = are_solutions(original.rules, original.cells)
        for number in range(1, int(min(ISOMORPHS, count_isomorphs(original.rules)))):
            isomorph = disguise(original, number, seed=0)
            if (are_solutions(isomorph.rules, isomorph.cells) != verdicts).any():
                return f"{name} changes its meaning in an isomorph, so its symmetry claims too much"
    return None


def _grids(houses: Rules) -> Iterator[tuple[int, ...]]:
    """Grids that fill the houses: every one of them for a 4x4, and otherwise random ones."""
    if houses.size == 4:
        rows = np.array(list(permutations(houses.values)), np.uint8)
        grids = rows[np.indices([len(rows)] * 4).T].reshape(-1, houses.area)
        yield from map(tuple, grids[are_solutions(houses, grids)].tolist())
        return
    random, solver = Random(0), Sat()
    for _ in range(GRIDS // RELABELLINGS):
        givens = [0] * houses.area
        for value, cell in enumerate(random.sample(range(houses.area), houses.size - 1), 1):
            givens[cell] = value
        for grid in solver.solve(Puzzle(houses, tuple(givens))).grids:
            for _ in range(RELABELLINGS):
                yield tuple(relabelled(grid, houses.size, random))
