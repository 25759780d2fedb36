"""FlatZinc's globals, under the standard names and under those of Gecode, Chuffed and OR-Tools."""

import re
import subprocess
from itertools import product

import pytest
from support import backend, need_program

from harness.formats.instances.flatzinc import read_flatzinc
from harness.records.errors import InputError

TABLE = "[1, 2, 0, 1], 1, {1}"
# Each call is on a, b and c, which are -1..3, and on the Boolean p. Its meaning is in Python.
GECODES = {
    "cumulatives([a, b], [2, 1], [1, 2], c)": "c >= (3 if a <= b < a + 2 else 2)",
    "gecode_schedule_cumulative_optional([a, b], [2, 1], [1, 2], [p, true], 2)": (
        "not (p and a <= b < a + 2)"
    ),
    "gecode_schedule_unary([a, b], [2, 1])": "not a <= b < a + 2",
    "gecode_schedule_unary_optional([a, b], [2, 1], [true, p])": "not (p and a <= b < a + 2)",
    "gecode_nooverlap([a, 0], [1, 3], [b, 1], [2, 1])": "not (0 <= a < 3 and 0 <= b < 2)",
    "gecode_bin_packing_load([a, 2], [b, c], [1, 2], 2)": "(a, b, c) == (1, 2, 3)",
    "gecode_circuit(0, [a, b, c])": "(a, b, c) in [(1, 2, 0), (2, 0, 1)]",
    "gecode_circuit(2, [a])": "a == 2",
    "inverse_offsets([a, b], 2, [c, 0], 0)": "(a, b, c) == (3, 2, 1)",
    "gecode_global_cardinality([a, b], [1, 2], [c, 0])": "2 not in (a, b) and c == (a, b).count(1)",
    "gecode_global_cardinality_closed([a, b], [1, 2], [c, 0])": "(a, b, c) == (1, 1, 2)",
    "global_cardinality_low_up([a, b], [1], [1], [1])": "(a == 1) != (b == 1)",
    "global_cardinality_low_up_closed([a, b], [1, 3], [1, 0], [1, 2])": "{a, b} == {1, 3}",
    "array_int_lt([a, b], [c, 1, 0])": "(a, b) <= (c, 1)",
    "array_int_lq([a, b, 0], [c, 1])": "(a, b) < (c, 1)",
    "array_bool_lt([p], [true])": "not p",
    "array_bool_lq([true], [p])": "p",
    "gecode_precede([a, b], 2, 0)": "a != 0 and (b != 0 or a == 2)",
    f"gecode_regular([a, b], 2, 2, {TABLE})": "a == b and a in (1, 2)",
}
OTHERS = {
    "gecode_int_element(a, 0, [b, 2], c)": "(a, c) in [(0, b), (1, 2)]",
    f"gecode_regular_set([a, b], 2, -1, 0, {TABLE})": "a == b and a in (-1, 0)",
    "gecode_int_element2d(a, b, [0, 1, 2, 3], 0..1, 2..3, c)": (
        "a in (0, 1) and b in (2, 3) and c == 2 * a + b - 2"
    ),
    "chuffed_cumulative_vars([a, b], [c, 1], [1, 1], 1)": "not a <= b < a + c",
    "chuffed_disjunctive_strict([a, b], [2, 0])": "b != a + 1",
    "bool_sum_ge([p, true], a)": "p + 1 >= a",
    "chuffed_circuit([a], 2)": "False",
    "chuffed_subcircuit([a, b], 0)": "{a, b} == {0, 1}",
    "chuffed_value_precede(2, 0, [a, b])": "a != 0 and (b != 0 or a == 2)",
    "chuffed_seq_precede([a, b])": "a <= 1 and b <= max(a, 0) + 1",
    "ortools_cumulative_opt([p, true], [a, b], [2, 1], [1, 2], 2)": "not (p and a <= b < a + 2)",
    "ortools_disjunctive_strict_opt([p, true], [a, b], [2, 0])": "not p or b != a + 1",
    "ortools_inverse([a, b], [c, 0], 0, 2)": "(a, b, c) == (3, 2, 1)",
    "ortools_bin_packing_capa([1, 2], [a, b], 0..1, [2, 1])": "(a, b) == (1, 0)",
    "ortools_bin_packing_load([a, 2], [b, c], 2..3, [1, 2])": "(a, b, c) == (1, 2, 3)",
    "ortools_global_cardinality([a, b], [1], [c], true)": "(a, b, c) == (1, 1, 2)",
    "ortools_global_cardinality_low_up([a, b], [1], [2], [2], false)": "a == b == 1",
    "ortools_array_var_int_element(a, 0..1, [b, 2], c)": "(a, c) in [(0, b), (1, 2)]",
    "fzn_cumulative([], [], [], a)": "True",
    "fzn_disjunctive([a], [b])": "b >= 0",
    "fzn_diffn([], [], [], [])": "True",
    "fzn_circuit([])": "True",
    "fzn_circuit([a])": "False",
    "fzn_circuit_reif([a, b], p)": "p == ((a, b) == (2, 1))",
    "fzn_subcircuit([])": "True",
    "fzn_inverse([], [])": "True",
    "fzn_inverse([a], [b, c])": "False",
    "fzn_global_cardinality([], [1], [a])": "a == 0",
    "fzn_global_cardinality_low_up_closed([a], [1, 1], [1, 1], [1, 1])": "False",
    "fzn_lex_less_int([], [])": "False",
    "fzn_lex_less_int([], [a])": "True",
    "fzn_lex_lesseq_int([], [])": "True",
    "fzn_value_precede_chain_int([], [a])": "True",
    "fzn_seq_precede_chain_int([])": "True",
    "fzn_alldifferent_except_0([a, a])": "a == 0",
    "fzn_bin_packing(0, [], [])": "True",
    "fzn_bin_packing_capa([], [a], [0])": "False",
    "fzn_bin_packing_load([a, b], [c], [2])": "(a, b, c) in [(2, 0, 1), (0, 2, 2)]",
    f"fzn_regular([], 2, 2, {TABLE})": "True",
}
ROWS = list(product(range(-1, 4), range(-1, 4), range(-1, 4), range(2)))


def file_with(call, domain="-1..3"):
    declared = "".join(f"var {domain}: {name} :: output_var;" for name in "abc")
    return f"{declared} var bool: p :: output_var;\nconstraint {call}; solve satisfy;"


def allowed_by(meaning):
    holds = eval(f"lambda a, b, c, p: {meaning}")
    return {row for row in ROWS if holds(*row)}


@pytest.mark.parametrize(("call", "meaning"), (GECODES | OTHERS).items())
def test_what_each_name_means(call, meaning):
    instance, expected = read_flatzinc(file_with(call), "a.fzn"), allowed_by(meaning)
    assert {row for row in ROWS if not any(instance.check(row))} == expected
    assert backend("learn").solve(instance, "count").count == len(expected)


@pytest.mark.parametrize(("call", "meaning"), GECODES.items())
def test_gecode_agrees(call, meaning):
    command, text = [need_program("fzn-gecode"), "-a", "-"], file_with(call)
    printed = subprocess.run(command, input=text, text=True, capture_output=True, check=True).stdout
    found = (dict(re.findall(r"(\w) = (.+);", each)) for each in printed.split("-" * 10)[:-1])
    instance = read_flatzinc(text, "a.fzn")
    assert {tuple(instance.shown_values(each)) for each in found} == allowed_by(meaning)


@pytest.mark.parametrize(
    ("call", "ranges"),
    [
        ("ortools_subcircuit([a, b, c], 0)", [(0, 2)] * 3),
        ("ortools_inverse([a, b], [c, 0], 0, 2)", [(2, 3), (2, 3), (0, 1)]),
        (f"fzn_regular([a, b, c], 2, 2, {TABLE})", [(1, 2)] * 3),
        ("fzn_global_cardinality_closed([a, b], [4, 7], [c, 1])", [(4, 7), (4, 7), (0, 2)]),
        ("fzn_bin_packing_load([a, b], [c, 1], [2, 3])", [(0, 5), (0, 5), (1, 2)]),
    ],
)
def test_a_global_bounds_the_variables_that_have_no_domain(call, ranges):
    assert list(read_flatzinc(file_with(call, "int"), "a.fzn").ranges[:3]) == list(zip(ranges))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        ("fzn_cumulative([a], [1, 2], [1], 1)", "equally long"),
        ("fzn_disjunctive([a], [1, 2])", "equally long"),
        ("fzn_diffn([a], [b], [1], [])", "equally long"),
        ("fzn_regular([a], 2, 2, [1], 1, {1})", "one item for each state and symbol"),
        ("gecode_circuit(a, [b])", "argument 1 must be an integer"),
        ("fzn_seq_precede_chain_int([a])", "variables that have domains"),
        ("fzn_alldifferent_except([a], [0])", "argument 2 must be a set of integers"),
    ],
)
def test_refusals_name_the_line_and_the_cause(call, cause):
    with pytest.raises(InputError, match=f"^a.fzn(:2|: .* on line 2): .*{cause}"):
        read_flatzinc(file_with(call, "int" if "precede" in call else "1..2"), "a.fzn")


def test_a_sequential_precedence_whose_values_all_exceed_its_length_has_no_solution():
    declared = "var 4..5: a :: output_var; var 4..5: b :: output_var;"
    text = f"{declared} constraint fzn_seq_precede_chain_int([a, b]); solve satisfy;"
    assert read_flatzinc(text, "a.fzn").fault_in([4, 4])
