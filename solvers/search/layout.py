"""A problem, laid out for the search in `table.py`.

A set of values is an integer, with a bit for each value that occurs in the problem. All that
changes during the search is one list of such sets, the *tables*: one for each all-different,
one for each variable that has ties, and some spares.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from operator import itemgetter
from typing import TypeAlias

from solvers.model import AllDifferent, Domain, Problem, TooLarge
from solvers.search.supports import supported

MOST_VALUES = 50_000
MOST_VARIABLES = 20_000
"""Each choice copies the tables, so memory grows as the square of the number of variables."""
REMEMBERED_TESTS = 1 << 15

Tables: TypeAlias = list[int]
Read: TypeAlias = Callable[[Tables], tuple[int, ...]]
"""Picks out the values that each variable of a constraint has left."""
Test: TypeAlias = Callable[[tuple[int, ...]], int]
"""Given those, the values that the constraint allows one of its variables."""
HiddenTests: TypeAlias = "dict[int, list[tuple[Ties, Test, Read]]]"
"""For each of some constraints, by number, a test for each of its hidden variables."""
Blank: TypeAlias = "tuple[int, int, int, int, Ties | None, Blank | None]"
"""A shown variable, three of its tables (a row, a column and a box), its ties, and the next."""

EMPTY = 0
"""The index of a table in which no value is free."""
DEAD_END: Blank = (0, EMPTY, EMPTY, EMPTY, None, None)


@dataclass(slots=True, eq=False)
class Ties:
    """What bears on a variable beyond the three tables of its `Blank`."""

    own: int
    """The index of the table of the values that it has left."""
    groups: list[tuple[int, int]] = field(default_factory=list)
    """The tables of its other all-differents, each with its offset there as a shift."""
    tests: list[tuple[Test, Read]] = field(default_factory=list)
    hidden_tests: HiddenTests = field(default_factory=dict)
    """What to test again when it loses values."""


def check_size(problem: Problem) -> None:
    if len(problem.domains) > MOST_VARIABLES:
        raise TooLarge(f"it takes at most {MOST_VARIABLES:,} variables")
    distinct, shift = set(problem.domains), _widest_shift(problem)
    too_wide = any(len(domain) > MOST_VALUES for domain in distinct)
    if too_wide or len(_values(distinct, shift)) + shift > MOST_VALUES:
        raise TooLarge(f"its tables have a bit for each value, and hold at most {MOST_VALUES:,}")


class Layout:
    """The tables as the givens leave them, and the blanks in the order of the search."""

    def __init__(self, problem: Problem) -> None:
        distinct = set(problem.domains)
        self.values = _values(distinct, _widest_shift(problem))
        self._sets = _Sets(self.values)
        as_bits = {domain: self._sets.to_bits(domain) for domain in distinct}
        self._bits = [as_bits[domain] for domain in problem.domains]
        self._groups: list[list[int]] = [[] for _ in problem.domains]
        """For each variable that is not given, the tables in which it needs no shift."""
        self._ties: dict[int, Ties] = {}
        self._spares: dict[tuple[int, int], int] = {}

        self.tables: Tables = [0]
        self.shown = self._bits[: problem.shown]
        self.hidden = [self._ties_of(v) for v in range(problem.shown, len(self._bits))]
        self.hidden_tests: HiddenTests = {}
        givens_fit = self._add_tables(problem) and self._add_tests(problem)
        for variable, hidden in enumerate(self.hidden, problem.shown):
            hidden.groups += [(table, 0) for table in self._groups[variable]]
        self.first_blank = self._chain_of_blanks() if givens_fit else DEAD_END

    def _add_tables(self, problem: Problem) -> bool:
        """Add a table for each all-different. Return False if two givens clash."""
        tables, bits, groups = self.tables, self._bits, self._groups
        givens = [0 if domain & (domain - 1) else domain for domain in bits]
        for constraint in problem.constraints:
            if type(constraint) is not AllDifferent:
                continue
            if constraint.offsets:
                if self._add_shifted_table(constraint):
                    continue
                return False
            table, wanted, used = len(tables), 0, 0
            for variable in constraint.variables:
                if not (given := givens[variable]):
                    wanted |= bits[variable]
                    groups[variable].append(table)
                elif given & used:
                    return False
                else:
                    used += given
            tables.append(wanted & ~used)
        return True

    def _add_shifted_table(self, constraint: AllDifferent) -> bool:
        table, lowest, wanted, used = len(self.tables), min(constraint.offsets), 0, 0
        self.tables.append(0)
        for variable, offset in constraint.terms:
            domain = self._bits[variable] << (offset - lowest)
            if domain.bit_count() > 1:
                wanted |= domain
                self._ties_of(variable).groups.append((table, offset - lowest))
            elif domain & used:
                return False
            else:
                used += domain
        self.tables[table] = wanted & ~used
        return True

    def _add_tests(self, problem: Problem) -> bool:
        """Add a test for each variable of each other constraint. False if givens break one."""
        constraints = [each for each in problem.constraints if type(each) is not AllDifferent]
        if not constraints:
            return True
        scopes = [list(dict.fromkeys(constraint.scope)) for constraint in constraints]
        to_bits, to_values = self._sets.to_bits, lru_cache(REMEMBERED_TESTS)(self._sets.to_values)
        groups = self._groups

        def all_differ(variables: Sequence[int]) -> bool:
            return bool(set(groups[variables[0]]).intersection(*(groups[v] for v in variables)))

        @lru_cache(REMEMBERED_TESTS)  # The search comes back to the same values again and again.
        def allowed(number: int, variable: int, left: tuple[int, ...]) -> int:
            domains = dict(zip(scopes[number], map(to_values, left), strict=False))
            return to_bits(supported(constraints[number], variable, domains, all_differ))

        for number, (constraint, scope) in enumerate(zip(constraints, scopes, strict=True)):
            if all(len(problem.domains[variable]) == 1 for variable in scope):
                if constraint.holds({variable: problem.domains[variable][0] for variable in scope}):
                    continue
                return False
            members = {variable: self._ties_of(variable) for variable in scope}
            # With a second index, itemgetter returns a tuple even for one variable.
            read = itemgetter(*(ties.own for ties in members.values()), EMPTY)
            hidden_tests: list[tuple[Ties, Test, Read]] = []
            for variable, ties in members.items():
                test = partial(allowed, number, variable)
                if variable < problem.shown:
                    ties.tests.append((test, read))
                else:
                    hidden_tests.append((ties, test, read))
            if hidden_tests:
                self.hidden_tests[number] = hidden_tests
                for ties in members.values():
                    ties.hidden_tests[number] = hidden_tests
        return True

    def _chain_of_blanks(self) -> Blank | None:
        tables, shown, groups, ties = self.tables, self.shown, self._groups, self._ties
        chain: Blank | None = None
        for variable in reversed(range(len(shown))):
            if (bits := shown[variable]) & (bits - 1):
                three = groups[variable]
                row, column, box = three if len(three) == 3 else self._three_tables(variable)
                if tables[row] & tables[column] & tables[box] | bits != bits:
                    self._ties_of(variable)  # Its own table holds it to its domain.
                chain = (variable, row, column, box, ties.get(variable), chain)
        return chain

    def _three_tables(self, variable: int) -> list[int]:
        """Move its other tables to its ties, or add spares, shared with those it differs from."""
        groups, more = self._groups[variable][:3], self._groups[variable][3:]
        if more:
            self._ties_of(variable).groups += [(table, 0) for table in more]
        owner = groups[0] if groups else ~variable
        while len(groups) < 3:
            if (key := (owner, len(groups))) not in self._spares:
                self._spares[key] = len(self.tables)
                self.tables.append(self.tables[owner] if owner > 0 else self._bits[variable])
            groups.append(self._spares[key])
        return groups

    def _ties_of(self, variable: int) -> Ties:
        if variable not in self._ties:
            self._ties[variable] = Ties(len(self.tables))
            self.tables.append(self._bits[variable])
        return self._ties[variable]


class _Sets:
    """Turns values into a set of bits, and back."""

    def __init__(self, values: Sequence[int]) -> None:
        self._values, self._place = values, {value: place for place, value in enumerate(values)}

    def to_bits(self, values: Sequence[int]) -> int:
        bits, place = 0, self._place
        for value in values:
            bits |= 1 << place[value]
        return bits

    def to_values(self, bits: int) -> Sequence[int]:
        descending = []
        while bits:
            place = bits.bit_length() - 1
            descending.append(self._values[place])
            bits -= 1 << place
        return descending[::-1]


def _values(domains: Iterable[Domain], widest_shift: int) -> Sequence[int]:
    """The value of each bit. If there are shifts, none is skipped, so that a shift by 1 adds 1."""
    values = sorted({value for domain in domains for value in domain})
    return range(values[0], values[-1] + 1) if widest_shift else values


def _widest_shift(problem: Problem) -> int:
    offsets = [c.offsets for c in problem.constraints if type(c) is AllDifferent and c.offsets]
    return max((max(each) - min(each) for each in offsets), default=0)
