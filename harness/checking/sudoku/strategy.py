"""How a solver is checked on Sudoku, and how a puzzle on which it fails is made smaller."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache, partial

from harness.analysis.failures import Failure
from harness.checking import causes
from harness.checking.result import Result
from harness.checking.strategy import Source, Strategy, slices
from harness.checking.subject import SolverUnderTest
from harness.checking.sudoku.grids import grid_sources
from harness.checking.sudoku.rule_sets import RuleSets
from harness.checking.sudoku.variants import Variants
from solvers import Batch, Cage, Puzzle, Rule, Rules
from solvers.structure import Structure


class Sudoku(Strategy[Puzzle]):
    shortens_saved_failures = True

    def __init__(self, subject: SolverUnderTest, result: Result) -> None:
        super().__init__(subject, result)
        self._solved = lru_cache(maxsize=1)(lambda puzzle: subject.solve(Batch.of(puzzle)))
        """A step of shrinking asks about one puzzle twice: for its cause, and for a solution."""
        self._rule_sets = RuleSets(subject.scope)
        self._is_wanted = subject.scope.includes(Rules.family)

    def make_sources(self) -> Iterator[Source]:
        if self._is_wanted:
            plain = list(grid_sources(self.subject, self._rule_sets.recipes()))
            yield from plain
            variants = Variants(self.subject, self._rule_sets)
            if plain or variants.recipes:  # Otherwise Sudoku would hold back a share of the budget.
                yield variants

    def owns(self, structure: Structure) -> bool:
        return isinstance(structure, Rules)

    def gaps(self, given: Sequence[Rules]) -> Iterator[str]:
        for name in self._rule_sets.own_rules if self._is_wanted else ():
            if not any(name in rules.kinds for rules in given):
                yield f"the rule {name} was not checked: give some puzzles with it"

    def is_in_scope(self, structure: Rules) -> bool:
        return self._is_wanted and self._rule_sets.includes(structure)

    def is_trivial(self, problem: Puzzle) -> bool:
        return len(problem.blanks()) < problem.rules.size

    def is_easy(self, problem: Puzzle) -> bool:
        return self.is_trivial(problem)

    def cause(self, failure: Failure[Puzzle], count: int) -> str:
        """Say also on what kind of puzzle it went wrong."""
        puzzle, symptom = failure.puzzle, _bad_cell(failure) or causes.symptom(failure, count)
        if puzzle.used() is None:
            return causes.CLASHING_GIVENS
        if count and self._solved(puzzle).rows["count"][0] == 0:
            is_a_grid = failure.kind == "wrong" and count > 0
            return ("it gives a grid" if is_a_grid else symptom) + causes.ON_UNSOLVABLE
        if all(puzzle.cells):
            return symptom + causes.ON_FULL
        return symptom if any(puzzle.cells) else symptom + causes.ON_EMPTY

    def smaller(self, failure: Failure[Puzzle]) -> Iterator[Callable[[], Puzzle]]:
        """Blanks are filled first, since a puzzle with fewer rules may take far longer to solve."""
        puzzle, donors = failure.puzzle, self._donors(failure)
        yield from _fewer_blanks(puzzle, next(donors))
        rules = [*puzzle.rules.cages, *puzzle.rules.extras]
        for start, stop in slices(len(rules)):
            yield partial(_with_only, puzzle, rules[:start] + rules[stop:])
        for donor in donors:
            yield from _fewer_blanks(puzzle, donor)

    def _donors(self, failure: Failure[Puzzle]) -> Iterator[Sequence[int]]:
        """Yield grids to fill blanks from: a solution, the solver's, then any values that fit."""
        puzzle, rules = failure.puzzle, failure.puzzle.rules
        if (answer := self._solved(puzzle)).rows["count"][0] > 0:
            yield answer.grids[0, 0].tolist()
        if failure.grid:
            yield [value if value <= rules.size else 0 for value in failure.grid]
        greedy = list(puzzle.cells)
        for cell in puzzle.blanks():
            taken = {greedy[peer] for at in rules.groups_of[cell] for peer in rules.groups[at]}
            greedy[cell] = min(set(rules.values) - taken, default=0)
        yield greedy


def _bad_cell(failure: Failure[Puzzle]) -> str | None:
    if failure.kind == "wrong" and failure.grid and len(failure.marked) == 1:
        (cell,) = failure.marked
        if failure.grid[cell] not in failure.puzzle.rules.values:
            return "it leaves a cell without a proper value"
        if failure.puzzle.cells[cell] not in (0, failure.grid[cell]):
            return "it changes a given"
    return None


def _fewer_blanks(puzzle: Puzzle, donor: Sequence[int]) -> Iterator[Callable[[], Puzzle]]:
    blanks = [cell for cell in puzzle.blanks() if donor[cell]]
    for start, stop in slices(len(blanks)):
        yield partial(_filled, puzzle, donor, blanks[start:stop])


def _filled(puzzle: Puzzle, donor: Sequence[int], cells: list[int]) -> Puzzle:
    values = list(puzzle.cells)
    for cell in cells:
        values[cell] = donor[cell]
    filled = Puzzle(puzzle.rules, tuple(values))
    if filled.used() is None and puzzle.used() is not None:
        raise ValueError("the new givens clash")
    return filled


def _with_only(puzzle: Puzzle, kept: Sequence[Rule]) -> Puzzle:
    cages = tuple(rule for rule in kept if type(rule) is Cage)
    extras = tuple(rule for rule in kept if type(rule) is not Cage)
    return Puzzle(replace(puzzle.rules, cages=cages, extras=extras), puzzle.cells)
