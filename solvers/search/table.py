"""Backtracking that tests a placement by look-up in a table for each all-different.

A table records which values its variables have used: one bit a value, lit while the value is still
free. AND-ing the tables of a cell's row, column and box therefore tests every value at once.

Most cells leave one value or none. So the search keeps a copy of the tables only where it has a
choice, and a dead end returns straight to the last choice with nothing to undo.

Any other constraint is tested at each of its variables, against what the later ones might still
be. Hidden variables are not placed in turn: each placement narrows the values that they have left.

This file is the search. `layout.py` lays a problem out as tables, and `supports.py` has the tests.
"""

from collections.abc import Collection, Iterator, Sequence

from solvers import model
from solvers.model import Problem
from solvers.problem_solver import ProblemSolver, as_problem
from solvers.search.backtracking import Backtracking, Tally
from solvers.search.layout import DEAD_END, Blank, HiddenTests, Layout, Tables, Ties, check_size
from solvers.sudoku.puzzle import Puzzle


class Table(Backtracking[Puzzle | Problem], ProblemSolver[Puzzle | Problem]):
    """Backtracking with a table of used values for each all-different."""

    def primitives(self, problem: Problem) -> Collection[type]:
        return (model.AllDifferent, model.Linear, model.Clause, model.Table)

    def check_size(self, problem: Problem) -> None:
        check_size(problem)

    def translate(self, problem: Problem) -> Problem:
        return problem

    def build(self, puzzle: Puzzle | Problem) -> Puzzle | Problem:
        """As with `scan`, `search` is given the puzzle itself, and all the work is timed there."""
        return puzzle

    def solutions(self, puzzle: Puzzle | Problem, tally: Tally) -> Iterator[Sequence[int]]:
        layout = Layout(as_problem(super().build(puzzle)))
        tables, bits, blank = layout.tables.copy(), layout.shown.copy(), layout.first_blank
        if not _narrow_hidden(layout.hidden_tests, tables):
            return
        choices: list[tuple[Blank, Tables, int]] = []
        values, nodes = layout.values, 0
        while True:
            if blank:
                variable, row, column, box, ties, following = blank
                free = tables[row] & tables[column] & tables[box]
                if ties and free:
                    free &= _allowed(ties, tables)
            else:
                tally.nodes = nodes
                if not layout.hidden or _can_finish(layout.hidden, tables):
                    yield [values[bit.bit_length() - 1] for bit in bits]
                free = 0
            if not free:
                if not choices:
                    break
                blank, tables, free = choices.pop()
                variable, row, column, box, ties, following = blank
            if higher := free & (free - 1):  # take the lowest value now, and the others later
                choices.append((blank, tables.copy(), higher))  # type: ignore[arg-type]
                free -= higher
            tables[row] -= free
            tables[column] -= free
            tables[box] -= free
            if ties and not _place(ties, free, tables):
                following = DEAD_END
            bits[variable] = free
            nodes += 1
            blank = following
        tally.nodes = nodes


def _allowed(ties: Ties, tables: Tables) -> int:
    """The values of a variable that its ties allow."""
    free = tables[ties.own]
    for table, shift in ties.groups:
        free &= tables[table] >> shift
    for test, read in ties.tests:
        free &= test(read(tables))
    return free


def _place(ties: Ties, bit: int, tables: Tables) -> bool:
    """Give a variable this value. Return False if that leaves a hidden variable with none."""
    tables[ties.own] = bit
    for table, shift in ties.groups:
        tables[table] -= bit << shift
    return not ties.hidden_tests or _narrow_hidden(ties.hidden_tests, tables)


def _narrow_hidden(tests: HiddenTests, tables: Tables) -> bool:
    """Run these tests, and those of each variable that they narrow. Return False at a dead end."""
    pending = dict(tests)
    while pending:
        for hidden, test, read in pending.popitem()[1]:
            if (left := test(read(tables))) != tables[hidden.own]:
                if not _restrict(hidden, left, tables):
                    return False
                pending |= hidden.hidden_tests
    return True


def _restrict(hidden: Ties, left: int, tables: Tables) -> bool:
    """Leave a hidden variable fewer values, and use up the last. Return False if it has none."""
    for table, shift in hidden.groups:
        left &= tables[table] >> shift
    tables[hidden.own] = left
    if left.bit_count() == 1:
        for table, shift in hidden.groups:
            tables[table] -= left << shift
    return left != 0


def _can_finish(hidden: Sequence[Ties], tables: Tables) -> bool:
    """Whether the hidden variables that still have a choice can all be given a value."""
    untried = [tables]
    while untried:
        tables = untried.pop()
        undecided = next((each for each in hidden if tables[each.own].bit_count() > 1), None)
        if not undecided:
            return True
        left = tables[undecided.own]
        for part in (left & (left - 1), left & -left):  # the higher values, and the lowest
            copy = tables.copy()
            if _restrict(undecided, part, copy) and _narrow_hidden(undecided.hidden_tests, copy):
                untried.append(copy)
    return False
