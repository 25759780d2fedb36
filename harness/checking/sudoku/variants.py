"""Puzzles that expose bugs in a solver's variant rules, and which of them it is given."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property, partial
from itertools import islice
from random import Random

from harness.checking.strategy import Case, Priority, Source, Suite, under_each
from harness.checking.subject import SolverUnderTest
from harness.checking.sudoku.rule_sets import RuleSets
from harness.generating import mixes
from harness.generating.sudoku import NoGrid, Recipe, example_rules, grid_without_clues
from harness.records.errors import HarnessError
from harness.running.isomorphs import isomorph
from solvers import Batch, Puzzle, Query, Rule, Rules
from solvers.sudoku.making import drawings, filling
from solvers.sudoku.making.filling import blanked

SEARCH_STEPS = 20_000
TRIES = 30
MOST_CLASHES = 10
NEAR_MISSES = 3
AT_ANY_BUDGET = 4
"""So many variant rules count as fixed cases, if the user named none."""


class VariantSupply:
    """Makes puzzles of one size and mix of rules. The rules are drawn afresh for each."""

    def __init__(self, recipe: Recipe, seed: int) -> None:
        self.recipe, self._random = recipe, Random(f"{seed}/{recipe}")

    @cached_property
    def rules(self) -> Rules:
        """An example to offer to a solver."""
        return example_rules(self.recipe)

    def cases(self, near_misses: int) -> Iterator[tuple[str, Batch]]:
        """Yield puzzles with their names. Raises `NoGrid` if no grid obeys the rules.

        Puzzles that have a solution catch a solver that forbids too much. Near misses catch one
        that allows too much, as with <= in place of <.
        """
        _, rules, grid = self._drawn()
        # Larger grids with more blanks than these are too hard.
        shares = [0.35, 0, *([0.6, 0.9] if rules.size <= 6 else [0.6] if rules.size <= 9 else [])]
        blanks = (self._random.sample(range(rules.area), int(s * rules.area)) for s in shares)
        yield f"a {rules} puzzle", Batch.of(*(blanked(rules, grid, each) for each in blanks))
        if rules.size <= 9 and (clashes := self._clashes(rules)):
            yield f"a {rules} puzzle with two givens that clash", Batch.of(*clashes)
        for _ in range(near_misses):
            if found := self._near_miss():
                rules, grid, cells = found
                both = blanked(rules, grid, ()), blanked(rules, grid, cells)
                yield f"a {rules} puzzle that just misses a solution", Batch.of(*both)

    @cached_property
    def _solved(self) -> Batch:
        rules, grid = grid_without_clues(self.recipe, self._random, SEARCH_STEPS)
        return Batch.of(Puzzle(rules, tuple(grid)))

    def _drawn(self, share: float = 1) -> tuple[Rules, Rules, list[int]]:
        """Return rules without their clues and with them, and a grid that obeys them."""
        for _ in range(TRIES):
            solved = isomorph(self._solved, self._random.getrandbits(62), seed=0)
            grid = solved.cells[0].tolist()
            rules = self._with_clues(solved.rules, grid, share)
            if not mixes.missing(rules, self.recipe.extras) and not rules.fault_in(grid):
                return solved.rules, rules, grid
        raise NoGrid(f"found no place for all the rules on a {self.recipe} grid")

    def _with_clues(self, bare: Rules, grid: Sequence[int], share: float) -> Rules:
        return drawings.with_clues(
            bare, grid, self.recipe.extras, self._random, share, unusual=True
        )

    def _clashes(self, rules: Rules) -> list[Puzzle]:
        """For rules that bind the whole grid: each has only two givens, which break one of them.

        A full grid would break the rule in many places, and hide a solver's missing one of them.
        """
        everywhere = [rule for rule in rules.extras if not rule.arguments.get("cells")]
        grid = filling.filled(rules.size, None, self._random)
        faults = [fault for rule in everywhere for fault in rule.check(grid, rules)]
        chosen = self._random.sample(faults, min(len(faults), MOST_CLASHES))
        return [blanked(rules, grid, set(range(rules.area)) - set(f.cells)) for f in chosen]

    def _near_miss(self) -> tuple[Rules, list[int], Sequence[int]] | None:
        """Return rules, a grid that breaks one of them as little as can be, and where it does."""
        bare, rules, grid = self._drawn(share=0.3)
        change_the_grid = bare.extras and (bare == rules or self._random.random() < 0.5)
        nearest, fewest = None, rules.area
        for _ in range(TRIES):
            if change_the_grid:
                filling.swap_two_values(changed := grid.copy(), rules, self._random)
                trials = [(rule, changed) for rule in bare.extras]
            else:
                drawn = self._with_clues(bare, self._blurred(grid, rules.size), share=1).extras
                trials = [(rule, grid) for rule in self._random.sample(drawn, len(drawn))]
            for rule, trial in trials:
                if 0 < len(faults := list(rule.check(trial, rules))) < fewest:
                    nearest, fewest = (rule, trial, faults[0].cells), len(faults)
            if fewest == 1:
                break
        return nearest and (self._including(rules, nearest[0]), *nearest[1:])

    def _blurred(self, grid: Sequence[int], size: int) -> list[int]:
        """The grid with some values off by one. What is drawn on it is almost true of the grid."""
        share = self._random.uniform(0.05, 0.4)
        steps = self._random.choices((0, 1, -1), (1 - share, share / 2, share / 2), k=len(grid))
        return [min(max(value + step, 1), size) for value, step in zip(grid, steps, strict=True)]

    def _including(self, rules: Rules, rule: Rule) -> Rules:
        extras = [each for each in rules.extras if each != rule]
        extras.insert(self._random.randint(0, len(extras)), rule)
        return replace(rules, extras=tuple(extras))


class Variants(Source):
    """A suite for each mix that the solver takes, then other tasks, sizes and mixes at random."""

    def __init__(self, subject: SolverUnderTest, rule_sets: RuleSets) -> None:
        self._subject, self._rule_sets = subject, rule_sets
        self._random = Random(subject.options.seed)
        self._supply = cache(partial(VariantSupply, seed=subject.options.seed))
        self._has_puzzles = False

    @cached_property
    def recipes(self) -> list[Recipe]:
        """The cheapest that the solver takes of each mix, or one for each size that was named."""
        rule_sets, subject, first = self._rule_sets, self._subject, list[Recipe]()
        if not rule_sets.mixes:
            reason = "takes only rules that we make no puzzles for: give it some of yours"
            subject.refusals[Rules.family] = reason
        for mix in (mix for mix in rule_sets.mixes if mix.extras):
            recipes = rule_sets.recipes_with_extras(mix)
            taken = (each for each in recipes if subject.queries(self._supply(each).rules))
            first += islice(taken, len(rule_sets.sizes) or 1)
        return first

    def suites(self) -> Iterator[Suite]:
        for number, supply in enumerate(map(self._supply, self.recipes)):
            priority = Priority.FIXED if number < AT_ANY_BUDGET else Priority.SPARE
            if self._rule_sets.are_named:
                yield Suite(str(supply.rules), self._cases(supply, list), Priority.NAMED)
            else:  # The last task is the most telling: a count changes with any change to a rule.
                yield Suite(str(supply.rules), self._cases(supply, lambda q: q[-1:]), priority)

    def draw(self, causes: Collection[str]) -> Suite | None:
        if not self._has_puzzles:
            return None
        supply = self._supply(self._another_recipe())
        cases = self._cases(supply, lambda queries: [self._random.choice(queries)])
        return Suite(str(supply.rules), cases)

    def _cases(
        self, supply: VariantSupply, pick: Callable[[list[Query]], list[Query]]
    ) -> Iterator[Case]:
        try:
            if queries := self._subject.queries(supply.rules):
                for case in under_each(pick(queries), partial(supply.cases, NEAR_MISSES)):
                    self._has_puzzles = True
                    yield case
        except NoGrid as error:  # No 4x4 grid obeys anti-king, for example.
            self._subject.refusals.setdefault(Rules.family, f"was given no puzzle: {error}")

    def _another_recipe(self) -> Recipe:
        """The solver may decline it."""
        random, recipe = self._random, self._random.choice(self.recipes)
        if self._subject.scope.picked or random.random() < 0.5:
            mix = mixes.Mix(recipe.variant, recipe.extras)
            return random.choice(self._rule_sets.recipes_with_extras(mix))
        others = random.choices(self.recipes, k=random.randint(1, 2))
        plain = [mix.variant for mix in self._rule_sets.mixes if not mix.extras]
        variant = random.choice([recipe.variant, *plain])
        mix = mixes.Mix.of(variant, [name for each in (recipe, *others) for name in each.extras])
        with suppress(HarnessError):  # For example, a rule needs boxes and the grid has none.
            return replace(recipe, variant=variant, extras=mix.extras)
        return recipe
