"""The global constraints that each solver has, as the library that it gives MiniZinc declares them.

Where several predicates fit a constraint, the first is used.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from solvers.encodings.flatzinc import forms
from solvers.encodings.flatzinc.forms import Form
from solvers.model import Constraint, Domain

NAMES_BY_TYPE = {
    "array [int] of var int": "starts lengths heights x y widths loads bins successors there back "
    "variables counts",
    "array [int] of var bool": "present",
    "array [int] of int": "weights values least most moves",
    "var int": "limit result dividend divisor variable",
    "int": "first there_first back_first states symbols start earlier later",
    "set of int": "numbers free accepting",
    "bool": "closed",
}
TYPES = {name: kind for kind, names in NAMES_BY_TYPE.items() for name in names.split()}
"""The type of each argument that the forms make."""


@dataclass(frozen=True)
class Predicate:
    name: str
    form: type[Form[Any]]
    parameters: dict[str, str]
    """The type of each, by the name under which the form gives its argument."""
    declaration: str
    """What a model needs before it calls the predicate."""

    def take(self, constraint: Constraint, domains: Sequence[Domain]) -> Form[Any] | None:
        """The constraint in this predicate's form, if it fits."""
        form = self.form(constraint, domains, self.parameters)
        is_its_kind = type(constraint) is form.kind
        return form if is_its_kind and form.is_small() and form.fits() else None


def declared(form: type[Form[Any]], call: str, fixed: str = "", body: str = "") -> Predicate:
    """`fixed` names the parameters that take numbers, where other predicates take variables."""
    name, *names = re.findall(r"\w+", call)
    parameters = {each: TYPES[each] for each in names}
    parameters |= {each: TYPES[each].replace("var ", "") for each in fixed.split()}
    head = f"predicate {name}({', '.join(f'{kind}: {each}' for each, kind in parameters.items())})"
    return Predicate(name, form, parameters, f"{head} = {body};" if body else f"{head};")


def built_in(form: type[Form[Any]], call: str) -> Predicate:
    return replace(declared(form, call), declaration="")


def included(form: type[Form[Any]], call: str, arguments: str = "") -> Predicate:
    """One of MiniZinc's globals. If it has `arguments` of its own, a predicate of ours calls it."""
    name = call.partition("(")[0]
    own = built_in(form, call)
    if arguments:
        own = declared(form, f"harness_{call}", body=f"{name}({arguments})")
    return replace(own, declaration=f'include "{name}.mzn"; {own.declaration}'.strip())


def indexed(name: str, first: str = "first") -> str:
    return f"array1d({first}..{first} + length({name}) - 1, {name})"


RESOURCE = "starts, lengths, heights, limit"
BOUNDS = "variables, values, least, most"
AUTOMATON = "variables, states, symbols, moves, start, accepting"

ARITHMETIC = (
    built_in(forms.Quotient, "int_div(dividend, divisor, result)"),
    built_in(forms.Remainder, "int_mod(dividend, divisor, result)"),
    built_in(forms.Absolute, "int_abs(variable, result)"),
)
"""These are part of FlatZinc itself, though not every solver has them for every sign."""

GECODE = (
    declared(forms.Tour, "gecode_circuit(first, successors)"),
    declared(
        forms.Resource,
        "gecode_schedule_cumulative_optional(starts, lengths, heights, present, limit)",
        fixed="lengths heights limit",
    ),
    declared(forms.Resource, f"gecode_cumulatives({RESOURCE})"),
    declared(forms.Machine, "gecode_schedule_unary(starts, lengths)", fixed="lengths"),
    declared(
        forms.Machine, "gecode_schedule_unary_optional(starts, lengths, present)", fixed="lengths"
    ),
    declared(forms.Machine, f"gecode_cumulatives({RESOURCE})"),
    declared(forms.Rectangles, "gecode_nooverlap(x, widths, y, heights)"),
    declared(forms.Loads, "gecode_bin_packing_load(loads, bins, weights, first)"),
    declared(forms.Channel, "gecode_inverse_offsets(there, back_first, back, there_first)"),
    declared(forms.Counts, f"gecode_global_cardinality_low_up({BOUNDS})"),
    declared(forms.Counts, "gecode_global_cardinality(variables, values, counts)"),
    declared(forms.DistinctExcept, f"gecode_global_cardinality_low_up({BOUNDS})"),
    declared(forms.Automaton, f"gecode_regular({AUTOMATON})"),
    declared(forms.Before, "gecode_array_int_lt(x, y)"),
    declared(forms.NotAfter, "gecode_array_int_lq(x, y)"),
    declared(forms.Precedes, "gecode_precede(variables, earlier, later)"),
)

CHUFFED = (
    declared(forms.Resource, f"chuffed_cumulative({RESOURCE})", fixed="lengths heights limit"),
    declared(forms.Resource, f"chuffed_cumulative_vars({RESOURCE})"),
    declared(
        forms.MachineWithoutEmptyTasks,
        "chuffed_disjunctive_strict(starts, lengths)",
        fixed="lengths",
    ),
    declared(forms.Machine, f"chuffed_cumulative_vars({RESOURCE})"),
    declared(forms.Subtour, "chuffed_subcircuit(successors, first)"),
    declared(forms.Channel, "inverse_offsets(there, back_first, back, there_first)"),
    declared(forms.Automaton, f"chuffed_regular({AUTOMATON})"),
    declared(forms.Before, "lex_less_int(x, y)"),
    declared(forms.NotAfter, "lex_lesseq_int(x, y)"),
)
"""Its `chuffed_value_precede` loses solutions. Its `chuffed_circuit` can overlook a short cycle if
a successor is fixed, and is no faster than `chuffed_subcircuit`."""

OR_TOOLS = (
    declared(forms.Tour, "ortools_circuit(successors, first)"),
    declared(forms.Subtour, "ortools_subcircuit(successors, first)"),
    declared(forms.Resource, f"ortools_cumulative_opt(present, {RESOURCE})"),
    declared(forms.Machine, "ortools_disjunctive_strict_opt(present, starts, lengths)"),
    declared(forms.Loads, "ortools_bin_packing_load(loads, bins, numbers, weights)"),
    declared(forms.Channel, "ortools_inverse(there, back, there_first, back_first)"),
    declared(forms.Counts, f"ortools_global_cardinality_low_up({BOUNDS}, closed)"),
    declared(forms.Counts, "ortools_global_cardinality(variables, values, counts, closed)"),
    declared(forms.Automaton, f"ortools_regular({AUTOMATON})"),
    declared(forms.Before, "ortools_lex_less_int(x, y)"),
    declared(forms.NotAfter, "ortools_lex_lesseq_int(x, y)"),
)

VENDORS = (GECODE, CHUFFED, OR_TOOLS)
"""A program that lacks the first predicate of a list is not asked about the others."""

USUAL = (
    declared(forms.Resource, f"fzn_cumulative({RESOURCE})"),
    declared(forms.Machine, "fzn_disjunctive_strict(starts, lengths)"),
    declared(forms.Machine, f"fzn_cumulative({RESOURCE})"),
    declared(forms.Rectangles, "fzn_diffn(x, y, widths, heights)"),
    declared(forms.Loads, "fzn_bin_packing_load(loads, bins, weights)"),
    declared(forms.Tour, "fzn_circuit(successors)"),
    declared(forms.Subtour, "fzn_subcircuit(successors)"),
    declared(forms.Channel, "fzn_inverse(there, back)"),
    declared(forms.Counts, f"fzn_global_cardinality_low_up({BOUNDS})"),
    declared(forms.Counts, "fzn_global_cardinality(variables, values, counts)"),
    declared(forms.DistinctExcept, "fzn_alldifferent_except_0(variables)"),
    declared(forms.Automaton, f"fzn_regular({AUTOMATON})"),
    declared(forms.Before, "fzn_lex_less_int(x, y)"),
    declared(forms.NotAfter, "fzn_lex_lesseq_int(x, y)"),
    declared(forms.Precedes, "fzn_value_precede_int(earlier, later, variables)"),
)
"""What a solver is given if its library takes MiniZinc's own predicate as it is."""

OF_PROGRAMS = (*GECODE, *CHUFFED, *OR_TOOLS, *USUAL, *ARITHMETIC)

OF_MINIZINC = (
    included(forms.Resource, f"cumulative({RESOURCE})"),
    included(forms.Machine, "disjunctive_strict(starts, lengths)"),
    included(forms.Machine, f"cumulative({RESOURCE})"),
    included(forms.Rectangles, "diffn(x, y, widths, heights)"),
    included(
        forms.Loads,
        "bin_packing_load(loads, bins, weights, first)",
        f"{indexed('loads')}, bins, weights",
    ),
    included(forms.Tour, "circuit(successors, first)", indexed("successors")),
    included(forms.Subtour, "subcircuit(successors, first)", indexed("successors")),
    included(
        forms.Channel,
        "inverse(there, back, there_first, back_first)",
        f"{indexed('there', 'there_first')}, {indexed('back', 'back_first')}",
    ),
    included(forms.Counts, f"global_cardinality_low_up({BOUNDS})"),
    included(forms.Counts, "global_cardinality(variables, values, counts)"),
    included(forms.DistinctExcept, "alldifferent_except_0(variables)"),
    included(forms.DistinctExcept, "alldifferent_except(variables, free)"),
    included(
        forms.Automaton,
        f"regular({AUTOMATON})",
        AUTOMATON.replace("moves", "array2d(1..states, 1..symbols, moves)"),
    ),
    included(forms.Before, "lex_less(x, y)"),
    included(forms.NotAfter, "lex_lesseq(x, y)"),
    included(forms.Precedes, "value_precede(earlier, later, variables)"),
    *ARITHMETIC,
)
"""The library of the solver behind `minizinc` decides what becomes of each of these."""

OF_MINIZINC_FOR_CHUFFED = tuple(
    replace(each, form=forms.MachineWithoutEmptyTasks) if "disjunctive" in each.name else each
    for each in OF_MINIZINC
    if each.name not in ("int_div", "int_mod", "value_precede")
)
"""Its library passes on the cases that it fails on. It divides only numbers of a known sign."""
