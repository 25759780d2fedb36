"""Random constraints over MiniZinc's operators, and over the globals of its standard library.

Each keeps to the assumptions in MiniZinc's manual, such as that no duration is negative. Sets are
never put in order, since solvers' libraries have long differed on what that order is.
"""

from collections.abc import Callable, Sequence
from random import Random

from harness.checking.languages.trees import Drawing, Node, Term, node

Terms = Sequence[Term]


def call(name: str, *arguments: Term) -> Node:
    return node(f"{name}(", *arguments)


def infix(*words: Term) -> Node:
    return node("(", *words)


def array(items: Terms, first: int = 1) -> Node:
    return node(f"[{first}:" if items and first != 1 else "[", *items)


def matrix(width: int, cells: Terms) -> Node:
    return call("array2d", f"1..{len(cells) // width}", f"1..{width}", array(cells))


class Forms(Drawing):
    """Draws arguments. The arrays of one constraint have `length` items, from the index `first`."""

    def __init__(self, random: Random) -> None:
        super().__init__(random)
        self._constants = self.pick(0, 0, 0.25)
        self.low = self.pick(0, 0, 0, 1, -2, -2, -4)
        self.high = self.low + 3
        self.length, self.first = 0, 1

    def constraint(self, name: str) -> Node:
        self.next_constraint()
        self.length, self.first = self.pick(1, 2, 2, 3, 3, 3, 4), self.pick(1, 1, 1, 1, 0, 3, -1)
        if name in OPERATORS:
            return self._in_context(OPERATORS[name](self))
        stated = call(name, *self.pick(*GLOBALS[name])(self))
        if self.chance(0.15):
            return infix(stated, "::", self.pick("domain", "bounds"))
        return stated if name in ONLY_AT_THE_ROOT else self._in_context(stated)

    def _in_context(self, stated: Node) -> Node:
        """Each is lopsided, so that a wrong truth value changes the number of solutions."""
        match self.number(0, 8):
            case 0:
                return infix("not", stated)
            case 1:
                return infix(self.flag(), "->", stated)
            case 2:
                truth = self.flag()
                return infix(infix(truth, "<->", stated), "/\\", infix(truth, "\\/", self.flag()))
        return stated

    def integer(self, low: int | None = None, high: int | None = None) -> Term:
        low, high = (self.low, self.high) if low is None or high is None else (low, high)
        return self.number(low, high) if self.chance(self._constants) else self.variable(low, high)

    def integers(self, low: int | None = None, high: int | None = None, count: int = 0) -> Node:
        return array([self.integer(low, high) for _ in range(count or self.length)], self.first)

    def any_length(self) -> Node:
        """An array whose length no other depends on, and which may be empty."""
        return array([self.integer() for _ in range(self.pick(0, 1, 2, 2, 3, 3, 3, 4))], self.first)

    def sizes(self, most: int = 3) -> Node:
        """Durations, weights or the like, which are often fixed."""
        return self.fixed(0, most) if self.chance(0.6) else self.integers(0, most)

    def fixed(self, low: int, high: int) -> Node:
        return array(self.numbers(self.length, low, high), self.first)

    def indices(self) -> Node:
        return self.integers(self.first, self.first + self.length - 1)

    def index(self) -> Term:
        """It may lie just outside its array."""
        return self.variable(self.first - 1, self.first + self.length)

    def value(self) -> int:
        return self.number(self.low, self.high)

    def values(self, count: int = 2) -> list[int]:
        return self.random.sample(range(self.low, self.high + 1), count)

    def value_set(self) -> Node:
        return node("{", *sorted(self.values(self.number(0, 3))))

    def flag(self) -> str:
        self.domains[name := self.variable(0, 1, "b")] = (0, 1)
        return name

    def flags(self, count: int = 0) -> Node:
        return array([self.flag() for _ in range(count or self.length)], self.first)

    def set(self, low: int = 1, high: int = 3) -> str:
        return self.variable(low, high, "s")

    def sets(self, high: int = 3, count: int = 0) -> Node:
        return array([self.set(1, high) for _ in range(count or min(self.length, 3))])

    def starts(self) -> Node:
        if self.chance(0.2):
            return array(self.variables(self.length, 0, 3, "o"), self.first)
        return self.integers()

    def edges(self) -> Terms:
        """Where the edges of a graph with three nodes start, and where they end."""
        pairs = self.random.sample([(1, 2), (2, 3), (3, 1), (2, 1), (1, 3)], 3)
        self.first = 1
        return [array(ends) for ends in zip(*pairs, strict=True)]


Arguments = Callable[[Forms], Terms]


def _cardinality(c: Forms) -> Terms:
    return c.integers(), array(c.values()), array([c.integer(0, 3), c.integer(0, 3)])


def _cardinality_within(c: Forms) -> Terms:
    return c.integers(), array(c.values()), array(c.numbers(2, 0, 1)), array(c.numbers(2, 1, 3))


def _bins(c: Forms, first: int = 1) -> Terms:
    return c.integers(first, first + 1), c.fixed(0, 3)


def _boxes(c: Forms) -> Terms:
    c.length = min(c.length, 3)
    return c.integers(0, 2), c.integers(0, 2), c.sizes(2), c.sizes(2)


def _automaton(c: Forms, cell: Callable[[], Term]) -> Terms:
    ends = node("{", *c.distinct(c.number(1, 2), 1, 3))
    return c.integers(1, 2), 3, 2, matrix(2, [cell() for _ in range(6)]), c.number(1, 3), ends


def _table(c: Forms, scope: Callable[[], Node], cell: Callable[[], Term]) -> Terms:
    c.first = 1
    return scope(), matrix(c.length, [cell() for _ in range(c.length * c.number(1, 5))])


def _grid(c: Forms) -> Terms:
    width, height = c.pick((2, 2), (2, 3), (3, 2))
    return [matrix(width, c.integers(0, 2, width * height).items)]


def _two_words(c: Forms) -> Terms:
    other = c.pick(0, 0, 1, 2)
    return (c.flags(), c.flags(other)) if c.chance(0.3) else (c.integers(), c.integers(count=other))


def _inverse(c: Forms) -> Terms:
    there = c.pick(1, 1, 0, 2)
    return c.integers(there, there + c.length - 1), array(c.indices().items, there)


def _over_sets(c: Forms) -> Terms:
    c.first = 1
    return c.integers(1, 3), c.set(1, c.length), c.set()


def _rows(names: str, *forms: Arguments) -> dict[str, Sequence[Arguments]]:
    return dict.fromkeys(names.split(), forms)


GLOBALS = {
    **_rows("all_different all_equal", *[lambda c: [c.any_length()]] * 3, lambda c: [c.sets()]),
    **_rows("alldifferent_except_0 seq_precede_chain", lambda c: [c.integers(0, 3)]),
    **_rows("alldifferent_except", lambda c: (c.any_length(), c.value_set())),
    **_rows("increasing decreasing", lambda c: [c.any_length()], lambda c: [c.flags()]),
    **_rows("strictly_increasing strictly_decreasing", lambda c: [c.any_length()]),
    **_rows("lex_less lex_lesseq lex_greater", _two_words),
    **_rows("lex2 lex_chain_less", _grid),
    **_rows("value_precede", lambda c: (*c.values(), c.integers())),
    **_rows("value_precede_chain", lambda c: (array(c.values(c.number(2, 3))), c.integers())),
    **_rows("sort", lambda c: (array(c.integers().items), array(c.integers().items))),
    **_rows("arg_sort", lambda c: (c.integers(), array(c.indices().items))),
    # Counting.
    **_rows("among", lambda c: (c.integer(0, 3), c.any_length(), c.value_set())),
    **_rows("at_least at_most exactly", lambda c: (c.number(0, 3), c.any_length(), c.value())),
    **_rows(
        "count_eq count_neq count_leq count_geq count_lt count_gt",
        lambda c: (c.any_length(), c.integer(), c.integer(0, 3)),
    ),
    **_rows("nvalue", lambda c: (c.integer(0, 4), c.integers())),
    **_rows("global_cardinality global_cardinality_closed", _cardinality, _cardinality_within),
    **_rows("sliding_sum", lambda c: (*c.distinct(2, -2, 5), 2, c.integers(count=c.number(2, 4)))),
    # Connections.
    **_rows("maximum minimum", lambda c: (c.integer(), c.integers())),
    **_rows(
        "maximum_arg minimum_arg",
        lambda c: (c.integers(), c.index()),
        lambda c: (c.flags(), c.index()),
    ),
    **_rows(
        "element",
        lambda c: (c.index(), c.integers(), c.integer()),
        lambda c: (c.index(), c.fixed(c.low, c.high), c.integer()),
        lambda c: (c.index(), c.flags(), c.flag()),
    ),
    **_rows("member", lambda c: (c.integers(), c.integer()), lambda c: (c.flags(), c.flag())),
    **_rows("inverse", _inverse),
    **_rows("circuit subcircuit symmetric_all_different", lambda c: [c.indices()]),
    **_rows(
        "table",
        *[lambda c: _table(c, c.integers, c.value)] * 2,
        lambda c: _table(c, c.flags, lambda: c.pick("true", "false")),
    ),
    **_rows("regular", lambda c: _automaton(c, lambda: c.number(0, 3))),
    **_rows(
        "regular_nfa", lambda c: _automaton(c, lambda: node("{", *c.distinct(c.number(0, 2), 1, 3)))
    ),
    # Packing and scheduling.
    **_rows("cumulative", lambda c: (c.starts(), c.sizes(), c.sizes(), c.integer(0, 4))),
    **_rows("disjunctive disjunctive_strict", lambda c: (c.starts(), c.sizes())),
    **_rows("diffn diffn_nonstrict", _boxes),
    **_rows("bin_packing", lambda c: (c.number(0, 5), *_bins(c, c.pick(1, 0, 2)))),
    **_rows("bin_packing_capa", lambda c: (array(c.numbers(2, 0, 5), c.first), *_bins(c, c.first))),
    **_rows("bin_packing_load", lambda c: (c.integers(0, 5, count=2), *_bins(c, c.first))),
    **_rows(
        "knapsack",
        lambda c: (c.fixed(0, 3), c.fixed(0, 3), c.integers(0, 2), *c.integers(0, 6, 2).items),
    ),
    # Sets.
    **_rows("all_disjoint at_most1", lambda c: [c.sets()]),
    **_rows("disjoint", lambda c: (c.set(), c.set())),
    **_rows("partition_set", lambda c: (c.sets(), c.pick("1..2", "1..3"))),
    **_rows("range roots", _over_sets),
    **_rows("int_set_channel", lambda c: (array(c.variables(2, 1, 2)), c.sets(2, count=2))),
    **_rows("inverse_set", lambda c: (c.sets(2, count=2), c.sets(2, count=2))),
    **_rows("link_set_to_booleans", lambda c: (c.set(c.first, c.first + c.length - 1), c.flags())),
    # Graphs.
    **_rows("subgraph connected dconnected", lambda c: (*c.edges(), c.flags(3), c.flags(3))),
    # Libraries differ on whether an edge of a `dag` needs its nodes, so all of those are there.
    **_rows("dag", lambda c: (*c.edges(), array(["true"] * 3, c.first), c.flags(3))),
    **_rows(
        "tree dtree reachable dreachable",
        lambda c: (*c.edges(), c.integer(1, 3), c.flags(3), c.flags(3)),
    ),
}
"""For each global, the ways to draw its arguments."""

ONLY_AT_THE_ROOT = {"circuit", "subcircuit", "regular", "regular_nfa", "table"}
ONLY_AT_THE_ROOT |= {"value_precede", "value_precede_chain", "seq_precede_chain", "minimum_arg"}
ONLY_AT_THE_ROOT |= {"dag", "connected", "dconnected", "tree", "dtree", "reachable", "dreachable"}
"""The standard library cannot negate these, or not in all their forms."""


def _relation(c: Forms, value: Term) -> Node:
    return infix(value, c.pick("=", "=", "=", "!=", "<", "<="), c.integer(-4, 5))


def _arithmetic(operator: str) -> Callable[[Forms], Node]:
    return lambda c: _relation(c, infix(c.variable(-4, 5), operator, c.integer(-3, 3)))


def _of_integers(name: str) -> Callable[[Forms], Node]:
    return lambda c: _relation(c, call(name, c.integers()))


def _of_flags(name: str) -> Callable[[Forms], Node]:
    return lambda c: call(name, c.flags())


def _of_sets(operator: str) -> Callable[[Forms], Node]:
    return lambda c: infix(infix(c.set(), operator, c.set()), c.pick("=", "!=", "subset"), c.set())


def _linear(c: Forms) -> Node:
    terms = [call("bool2int", c.flag()) if c.chance(0.3) else c.integer() for _ in range(c.length)]
    return _relation(c, call("sum", array([infix(c.number(-3, 3), "*", each) for each in terms])))


def _choice(c: Forms) -> Node:
    return _relation(c, infix("if", c.flag(), "then", c.integer(), "else", c.integer(), "endif"))


OPERATORS: dict[str, Callable[[Forms], Node]] = {
    **{each: _arithmetic(each) for each in ("*", "div", "mod")},
    **{each: _of_integers(each) for each in ("min", "max")},
    **{each: _of_flags(each) for each in ("forall", "exists", "xorall", "iffall")},
    **{each: _of_sets(each) for each in ("union", "intersect", "diff")},
    "sum": _linear,
    "if": _choice,
    "abs": lambda c: _relation(c, call("abs", c.variable(-4, 3))),
    "pow": lambda c: _relation(c, call("pow", c.variable(-3, 3), c.integer(1, 3))),
    "in": lambda c: infix(c.variable(0, 4), "in", c.set() if c.chance() else c.value_set()),
    "card": lambda c: _relation(c, call("card", c.set())),
    "clause": lambda c: call("clause", c.flags(), c.flags(2)),
}
