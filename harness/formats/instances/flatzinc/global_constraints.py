"""FlatZinc's global constraints, as the operators that keep them whole.

Each has the meaning that MiniZinc's standard library gives it. FlatZinc numbers all arrays from 1,
so a solver that takes other index sets has a name of its own for the constraint, with more
arguments. Those of our own library start with `harness_`.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from harness.formats.instances.flatzinc.signatures import (
    BOOLS,
    BOUNDED,
    INT,
    INTS,
    NUMBER,
    ROWS,
    VALUE_SETS,
    VALUES,
    WEIGHTS,
    Predicate,
    Takes,
)
from solvers.expressions import Expression
from solvers.expressions.language import require_equal_lengths
from solvers.instance import MOST_VARIABLES

Terms = tuple[Expression, ...]
Numbers = tuple[int, ...]
Bounded = tuple[Terms, range]

GLOBALS: dict[str, Predicate] = {}


def _define(names: str, takes: tuple[Takes, ...], meaning: Callable[..., Expression]) -> None:
    """Older files write the standard names without their `fzn_`."""
    for name in names.split():
        GLOBALS[name] = GLOBALS[name.removeprefix("fzn_")] = Predicate(takes, meaning)


def _with(conditions: Iterable[Expression], constraint: Expression) -> Expression:
    """The conditions come first, so that they narrow the domains before the constraint is made."""
    parts = (*conditions, constraint)
    return ("and", parts) if len(parts) > 1 else constraint


# Distinct values and tables.

_define(
    "fzn_all_different_int gecode_all_different_int ortools_all_different_int "
    "pumpkin_all_different all_different alldifferent",
    (INTS,),
    lambda terms: ("alldifferent", terms),
)
_define("fzn_alldifferent_except", (INTS, VALUES), lambda x, free: ("alldifferent_except", x, free))
_define("fzn_alldifferent_except_0", (INTS,), lambda x: ("alldifferent_except", x, (0,)))
_define(
    "fzn_table_int fzn_table_bool gecode_table_int gecode_table_bool ortools_table_int "
    "ortools_table_bool chuffed_table_int pumpkin_table_int",
    (INTS, ROWS),
    lambda terms, rows: ("table", terms, rows),
)

# Scheduling and packing.


def _cumulative(
    starts: Terms, lengths: Terms, heights: Terms, limit: Expression, present: Terms = ()
) -> Expression:
    """With no tasks, even a negative limit will do."""
    return "cumulative", starts, lengths, heights, limit if starts else 0, present


def _disjunctive(
    ignores_empty: int, starts: Terms, lengths: Terms, present: Terms = ()
) -> Expression:
    doubtful = (each for each in lengths if not isinstance(each, int) or each < 0)
    boxes = "no_overlap", tuple(zip(starts)), tuple(zip(lengths)), ignores_empty, present
    return _with((("ge", length, 0) for length in doubtful), boxes)


def _diffn(ignores_empty: int, x: Terms, y: Terms, widths: Terms, heights: Terms) -> Expression:
    require_equal_lengths(x, y, widths, heights)
    origins, sizes = zip(x, y, strict=True), zip(widths, heights, strict=True)
    return "no_overlap", tuple(origins), tuple(sizes), ignores_empty


def _bins(first: int, loads: Terms, bins: Terms, weights: Numbers) -> Expression:
    return "bin_packing", bins, weights, loads, loads, first


def _limited_bins(first: int, limits: Numbers, bins: Terms, weights: Numbers) -> Expression:
    lightest = sum(weight for weight in weights if weight < 0)
    return "bin_packing", bins, weights, (lightest,) * len(limits), limits, first


def _equal_bins(limit: int, bins: Bounded, weights: Numbers) -> Expression:
    terms, numbers = bins
    if numbers[MOST_VARIABLES:]:
        raise ValueError(f"there may be more than {MOST_VARIABLES:,} bins, which is the limit")
    return _limited_bins(numbers.start, (limit,) * len(numbers), terms, weights)


_define(
    "fzn_cumulative gecode_cumulatives cumulatives chuffed_cumulative chuffed_cumulative_vars",
    (INTS, INTS, INTS, INT),
    _cumulative,
)
_define(
    "harness_cumulative_opt ortools_cumulative_opt",
    (BOOLS, INTS, INTS, INTS, INT),
    lambda present, s, d, r, limit: _cumulative(s, d, r, limit, present),
)
_define(
    "gecode_schedule_cumulative_optional",
    (INTS, INTS, INTS, BOOLS, INT),
    lambda s, d, r, present, limit: _cumulative(s, d, r, limit, present),
)
_define("fzn_disjunctive", (INTS, INTS), partial(_disjunctive, 1))
_define("harness_disjunctive_opt", (INTS, INTS, BOOLS), partial(_disjunctive, 1))
_define(
    "fzn_disjunctive_strict gecode_schedule_unary chuffed_disjunctive_strict",
    (INTS, INTS),
    partial(_disjunctive, 0),
)
_define(
    "harness_disjunctive_strict_opt gecode_schedule_unary_optional",
    (INTS, INTS, BOOLS),
    partial(_disjunctive, 0),
)
_define(
    "ortools_disjunctive_strict_opt",
    (BOOLS, INTS, INTS),
    lambda present, starts, lengths: _disjunctive(0, starts, lengths, present),
)
_define("fzn_diffn", (INTS,) * 4, partial(_diffn, 0))
_define("fzn_diffn_nonstrict", (INTS,) * 4, partial(_diffn, 1))
_define("gecode_nooverlap", (INTS,) * 4, lambda x, dx, y, dy: _diffn(0, x, y, dx, dy))
_define("fzn_bin_packing ortools_bin_packing", (NUMBER, BOUNDED, WEIGHTS), _equal_bins)
_define("fzn_bin_packing_capa", (WEIGHTS, INTS, WEIGHTS), partial(_limited_bins, 1))
_define("harness_bin_packing_capa", (NUMBER, WEIGHTS, INTS, WEIGHTS), _limited_bins)
_define(
    "ortools_bin_packing_capa",
    (WEIGHTS, INTS, VALUES, WEIGHTS),
    lambda limits, bins, numbers, w: _limited_bins(min(numbers, default=1), limits, bins, w),
)
_define("fzn_bin_packing_load", (INTS, INTS, WEIGHTS), partial(_bins, 1))
_define("harness_bin_packing_load", (NUMBER, INTS, INTS, WEIGHTS), _bins)
_define(
    "gecode_bin_packing_load",
    (INTS, INTS, WEIGHTS, NUMBER),
    lambda loads, bins, weights, first: _bins(first, loads, bins, weights),
)
_define(
    "ortools_bin_packing_load",
    (INTS, INTS, VALUES, WEIGHTS),
    lambda loads, bins, numbers, weights: _bins(min(numbers, default=1), loads, bins, weights),
)

# Permutations.


def _subcircuit(successors: Terms, first: int = 1) -> Expression:
    return "circuit", successors, first, 1


def _circuit(successors: Terms, first: int = 1) -> Expression:
    moves = (("ne", after, node) for node, after in enumerate(successors, first))
    return _with(moves, ("circuit", successors, first, int(not successors)))


def _gecode_circuit(first: int, successors: Terms) -> Expression:
    """To Gecode, unlike MiniZinc, one node alone is a circuit."""
    return (_subcircuit if len(successors) == 1 else _circuit)(successors, first)


def _inverse(there: Terms, back: Terms, there_first: int = 1, back_first: int = 1) -> Expression:
    return ("inverse", there, back, there_first, back_first) if len(there) == len(back) else 0


_define("fzn_circuit", (INTS,), _circuit)
_define("harness_circuit ortools_circuit chuffed_circuit", (INTS, NUMBER), _circuit)
_define("gecode_circuit", (NUMBER, INTS), _gecode_circuit)
_define("fzn_subcircuit", (INTS,), _subcircuit)
_define("harness_subcircuit ortools_subcircuit chuffed_subcircuit", (INTS, NUMBER), _subcircuit)
_define("fzn_inverse", (INTS, INTS), _inverse)
_define("harness_inverse ortools_inverse", (INTS, INTS, NUMBER, NUMBER), _inverse)
_define(
    "inverse_offsets gecode_inverse_offsets",
    (INTS, NUMBER, INTS, NUMBER),
    lambda there, least, back, least_back: _inverse(there, back, least_back, least),
)

# Counting.


def _counts(terms: Terms, values: Numbers, counts: Terms, closed: int = 0) -> Expression:
    """The library bounds the sum of the counts, which matters only if a value is listed twice."""
    in_all = [("le", ("add", counts), len(terms))] * (len(set(values)) < len(values))
    return _with(in_all, ("cardinality", terms, values, counts, counts, closed))


def _bounded_counts(
    terms: Terms, values: Numbers, least: Numbers, most: Numbers, closed: int = 0
) -> Expression:
    if closed and not sum(least) <= len(terms) <= sum(most):
        return 0
    return "cardinality", terms, values, least, most, closed


_COUNTS, _BOUNDS = (INTS, WEIGHTS, INTS), (INTS, WEIGHTS, WEIGHTS, WEIGHTS)
_define("fzn_global_cardinality gecode_global_cardinality", _COUNTS, _counts)
_define(
    "fzn_global_cardinality_closed gecode_global_cardinality_closed",
    _COUNTS,
    partial(_counts, closed=1),
)
_define("ortools_global_cardinality", (*_COUNTS, NUMBER), _counts)
_define("fzn_global_cardinality_low_up", _BOUNDS, _bounded_counts)
_define("fzn_global_cardinality_low_up_closed", _BOUNDS, partial(_bounded_counts, closed=1))
_define("ortools_global_cardinality_low_up", (*_BOUNDS, NUMBER), _bounded_counts)

# Order.


def _lex_less(or_equal: int, first: Terms, second: Terms) -> Expression:
    """If one list begins with the whole of the other, the shorter is the less."""
    if len(first) != len(second):
        or_equal = int(len(first) < len(second))
    return "lex_less", first[: len(second)], second[: len(first)], or_equal


def _precedence(order: Numbers, terms: Terms) -> Expression:
    return "precedence", terms, order


def _sequential_precedence(bounded: Bounded) -> Expression:
    """A value needs all the positive ones below it to come first, so none exceeds the length."""
    terms, values = bounded
    greatest = min(values.stop - 1, len(terms))
    caps = (("le", term, greatest) for term in terms if values.stop > greatest + 1)
    return _with(caps, _precedence(tuple(range(1, greatest + 1)), terms))


_define(
    "fzn_lex_less_int fzn_lex_less_bool ortools_lex_less_int ortools_lex_less_bool "
    "array_int_lt array_bool_lt",
    (INTS, INTS),
    partial(_lex_less, 0),
)
_define(
    "fzn_lex_lesseq_int fzn_lex_lesseq_bool ortools_lex_lesseq_int ortools_lex_lesseq_bool "
    "array_int_lq array_bool_lq",
    (INTS, INTS),
    partial(_lex_less, 1),
)
_define(
    "fzn_value_precede_int chuffed_value_precede",
    (NUMBER, NUMBER, INTS),
    lambda earlier, later, terms: _precedence((earlier, later), terms),
)
_define("gecode_precede", (INTS, NUMBER, NUMBER), lambda terms, *order: _precedence(order, terms))
_define("fzn_value_precede_chain_int ortools_precede_chain_int", (WEIGHTS, INTS), _precedence)
_define("fzn_seq_precede_chain_int chuffed_seq_precede", (BOUNDED,), _sequential_precedence)

# Automata.


def _regular(
    terms: Terms,
    states: int,
    symbols: int | Sequence[int],
    table: Sequence[int | Numbers],
    start: int,
    accepting: Numbers,
) -> Expression:
    """The table has the next state, or a set of them, for each state and symbol. State 0 fails."""
    symbols = range(1, symbols + 1) if isinstance(symbols, int) else symbols
    if symbols[len(table) :] or len(table) != states * len(symbols):
        raise ValueError("its table needs one item for each state and symbol")
    transitions = tuple(
        (place // len(symbols) + 1, symbols[place % len(symbols)], after)
        for place, item in enumerate(table)
        for after in ((item,) if isinstance(item, int) else item)
        if after
    )
    return "regular", terms, transitions, start, accepting


_define(
    "fzn_regular gecode_regular chuffed_regular ortools_regular",
    (INTS, NUMBER, NUMBER, WEIGHTS, NUMBER, VALUES),
    _regular,
)
_define("fzn_regular_set", (INTS, NUMBER, VALUES, WEIGHTS, NUMBER, VALUES), _regular)
_define(
    "gecode_regular_set",
    (INTS, NUMBER, NUMBER, NUMBER, WEIGHTS, NUMBER, VALUES),
    lambda terms, states, first, last, *rest: _regular(
        terms, states, range(first, last + 1), *rest
    ),
)
_define("fzn_regular_nfa", (INTS, NUMBER, NUMBER, VALUE_SETS, NUMBER, VALUES), _regular)
_define("fzn_regular_nfa_set", (INTS, NUMBER, VALUES, VALUE_SETS, NUMBER, VALUES), _regular)
