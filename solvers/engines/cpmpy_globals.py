"""The global constraints as CPMpy's own, for the engines that have them.

CPMpy has no rectangles, subcircuits or bin packing. Those go straight to the engines that do.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import zip_longest
from math import inf, prod
from typing import Any

from solvers.engines.cpmpy_model import Expressions
from solvers.global_constraints import (
    Absolute,
    AllDifferentExcept,
    BinPacking,
    Cardinality,
    Circuit,
    Cumulative,
    Inverse,
    LexLess,
    NoOverlap,
    Precedence,
    Quotient,
    Regular,
    Remainder,
)
from solvers.model import Constraint, Domain, Literal

CHOCO_SYMBOLS = range(2**16)
"""The values that an automaton of Choco can read."""
CHOCO_BOUNDED = 2**16
"""From this width on, a variable of Choco has only its bounds."""
ONLY_FIXED_TASKS = ("pumpkin", "scip")
"""Their resources take only numbers for lengths, heights and limits."""
LARGEST_AREA = {"choco": 2**31 - 1, "ortools": 2**60}
"""These multiply lengths by heights, and past this may say that tasks have no schedule."""


def forms(constraint: Constraint, domains: Sequence[Domain], engine: str) -> Iterator[str]:
    """The names of the constraints that can state a global. The engine needs one of them.

    There is none for a case that CPMpy or the engine gets wrong. CPMpy fails on empty lists.
    """

    def least(variables: Sequence[int]) -> int:
        return min(domains[variable][0] for variable in variables)

    def widest(variables: Sequence[int]) -> int:
        return max(domains[variable][-1] - domains[variable][0] + 1 for variable in variables)

    def resource(
        name: str, starts: Sequence[int], sizes: Sequence[int], present: Sequence[int]
    ) -> Iterator[str]:
        choices = {size for size in sizes if domains[size][1:]}
        if not (
            least(sizes) < 0  # To CPMpy, that makes it false.
            or (engine in ONLY_FIXED_TASKS and (choices or present))
            or (engine in ONLY_FIXED_TASKS and least(starts) < 0)  # They miss overloads before 0.
            or (engine == "choco" and not choices.isdisjoint(starts))  # It crashes.
            or (engine == "scip" and not _are_distinct(starts))  # It stops with an error.
        ):
            yield from (f"{name}_optional", "cumulative") if present else (name,)

    if _area(constraint, domains) > LARGEST_AREA.get(engine, inf):
        return
    match constraint:
        case Cumulative(starts, lengths, heights, limit, present) if starts:
            if engine != "scip" or all(least([h]) <= least([limit]) for h in heights):  # It hangs.
                yield from resource("cumulative", starts, [*lengths, *heights, limit], present)
        case NoOverlap(origins, lengths, ignores_empty, present) if origins:
            sides = [side for box in lengths for side in box]
            # To CPMpy, a task of no length may lie within another.
            if len(origins[0]) == 1 and (ignores_empty or least(sides) > 0):
                yield from resource("no_overlap", [start for (start,) in origins], sides, present)
            if len(origins[0]) == 2 and least(sides) > 0 and not present:
                yield "rectangles"
        case Circuit(successors) if len(successors) > 1:
            yield "circuit" if constraint.is_full(domains) else "subcircuit"
        case Inverse(there, back) if len(there) == len(back) > 0:
            yield "inverse"
        case Regular(variables, transitions, start, accepting) if variables and accepting:
            states = {state for move in transitions for state in move[::2]}
            is_deterministic = len({tuple(move[:2]) for move in transitions}) == len(transitions)
            symbols = [domains[variable][end] for variable in variables for end in (0, -1)]
            symbols += [move[1] for move in transitions]
            is_readable = engine != "choco" or all(each in CHOCO_SYMBOLS for each in symbols)
            if is_deterministic and is_readable and states.issuperset([start, *accepting]):
                yield "regular"
        case Cardinality(variables, values) if variables and _are_distinct(values):
            yield "gcc"
        case BinPacking(bins, weights, _, most) if bins and most and min(weights) >= 0:
            yield "bin_packing"
        case AllDifferentExcept(variables, free) if variables and free:
            yield "alldifferent_except_0" if len(set(free)) == 1 else "alldifferent_except_n"
        case LexLess(first, _, or_equal) if first:
            yield "lex_lesseq" if or_equal else "lex_less"
        case Precedence(variables, order) if variables and _are_distinct(order):
            if engine != "choco" or widest(variables) < CHOCO_BOUNDED:  # It gives false solutions.
                yield "precedence"
        case Quotient() | Remainder() if tuple(domains[constraint.divisor][:2]) != (0,):
            sizes = (max(-domains[v][0], domains[v][-1]) + 1 for v in constraint.scope[1:])
            overflows = engine == "pumpkin" and prod(sizes) >= 2**31  # It multiplies in 32 bits.
            hangs = engine == "choco" and widest([constraint.divisor]) >= CHOCO_BOUNDED
            if not (overflows or (hangs and isinstance(constraint, Remainder))):
                yield constraint.function
        case Absolute():
            yield "abs"


def _area(constraint: Constraint, domains: Sequence[Domain]) -> int:
    """The area of all the tasks or boxes, or that of the room that they have, if it is more."""

    def size(variable: int) -> int:
        return domains[variable][-1]

    def span(starts: Sequence[int], lengths: Sequence[int]) -> int:
        end = max(map(size, starts)) + max(map(size, lengths))
        return end - min(domains[start][0] for start in starts)

    match constraint:
        case Cumulative(starts, lengths, heights, limit) if starts:
            boxes: Iterable[Sequence[int]] = zip(lengths, heights, strict=True)
            room = span(starts, lengths) * size(limit)
        case NoOverlap(origins, boxes):
            room = prod(map(span, zip(*origins, strict=True), zip(*boxes, strict=True)))
        case _:
            return 0
    return max(room, sum(prod(map(size, sides)) for sides in boxes))


def _are_distinct(values: Sequence[int]) -> bool:
    return len(set(values)) == len(values) > 0


def _cumulative(model: Expressions, resource: Cumulative) -> Any:
    (limit,) = model.sizes([resource.limit])
    tasks = _tasks(model, resource.starts, resource.lengths, resource.heights, resource.present)
    if not tasks:
        return []
    starts, lengths, heights, present = map(list, zip(*tasks, strict=True))
    if all(each is True for each in present):
        return model.cp.Cumulative(starts, lengths, None, heights, limit)
    if "cumulative_optional" in model.solver.supported_global_constraints:
        return model.cp.CumulativeOptional(starts, lengths, None, heights, limit, present)
    return model.cp.Cumulative(starts, lengths, None, _if_present(heights, present), limit)


def _no_overlap(model: Expressions, boxes: NoOverlap) -> Any:
    if len(boxes.origins[0]) == 2:
        return NATIVE[model.engine]["rectangles"](model, boxes)
    origins, sides = ([first for (first,) in rows] for rows in (boxes.origins, boxes.lengths))
    if not (tasks := _tasks(model, origins, sides, (), boxes.present)):
        return []
    starts, lengths, heights, present = map(list, zip(*tasks, strict=True))
    if all(each is True for each in present):
        return model.cp.NoOverlap(starts, lengths)
    if "no_overlap_optional" in model.solver.supported_global_constraints:
        return model.cp.NoOverlapOptional(starts, lengths, None, present)
    return model.cp.Cumulative(starts, lengths, None, _if_present(heights, present), 1)


def _tasks(model: Expressions, *lists: Sequence[int]) -> list[tuple[Any, ...]]:
    """The start, length, height and presence of each task that may use the resource.

    Pumpkin fails on a task that uses none. Choco lets a task of no length use some, and CP-SAT 9.15
    may find no room for one of no height. To those engines, such a task is said to be absent.
    """
    tasks = []
    for start, length, height, present in zip_longest(*lists):
        trap = {"choco": length, "ortools": height}.get(model.engine)
        needed = [variable for variable in (present, trap) if variable is not None]
        needs = [model.literal(~Literal(variable, 0)) for variable in needed]
        needs = [each for each in needs if each is not True]
        sizes = [*model.sizes([length]), 1] if height is None else model.sizes([length, height])
        if all(each != 0 for each in (*sizes, *needs) if isinstance(each, int)):
            tasks.append((model.variables[start], *sizes, model.cp.all(needs) if needs else True))
    return tasks


def _if_present(heights: Sequence[Any], present: Sequence[Any]) -> list[Any]:
    """For an engine without optional tasks, a task that is left out has no height."""
    pairs = zip(heights, present, strict=True)
    return [height if is_there is True else height * is_there for height, is_there in pairs]


def _circuit(model: Expressions, tour: Circuit) -> Any:
    if not tour.is_full(model.domains):
        return NATIVE[model.engine]["subcircuit"](model, tour)
    return model.cp.Circuit(model.terms(tour.successors, tour.first))


def _inverse(model: Expressions, inverse: Inverse) -> Any:
    there = model.terms(inverse.there, inverse.back_first)
    return model.cp.Inverse(there, model.terms(inverse.back, inverse.there_first))


def _regular(model: Expressions, automaton: Regular) -> Any:
    moves, accepting = list(automaton.transitions), sorted(set(automaton.accepting))
    return model.cp.Regular(model.terms(automaton.variables), moves, automaton.start, accepting)


def _cardinality(model: Expressions, rule: Cardinality) -> Any:
    counts, limits = _within_limits(model, rule, len(rule.variables))
    terms, values = model.terms(rule.variables), list(rule.values)
    return [*limits, model.cp.GlobalCardinalityCount(terms, values, counts, bool(rule.closed))]


def _within_limits(
    model: Expressions, rule: Cardinality | BinPacking, largest: int
) -> tuple[list[Any], list[Any]]:
    """A variable for each count or load, and the constraints that keep those within limits."""
    x, amounts, limits = model.variables, [], []
    for least, most in zip(rule.least, rule.most, strict=True):
        amounts.append(x[most] if least == most else model.cp.intvar(0, largest))
        limits += [] if least == most else [x[least] <= amounts[-1], amounts[-1] <= x[most]]
    return amounts, limits


def _all_different_except(model: Expressions, group: AllDifferentExcept) -> Any:
    if len(set(group.free)) == 1:  # More engines have this form.
        return model.cp.AllDifferentExcept0(model.terms(group.variables, group.free[0]))
    return model.cp.AllDifferentExceptN(model.terms(group.variables), list(group.free))


def _lex_less(model: Expressions, order: LexLess) -> Any:
    kind = model.cp.LexLessEq if order.or_equal else model.cp.LexLess
    return kind(model.terms(order.first), model.terms(order.second))


def _precedence(model: Expressions, precedence: Precedence) -> Any:
    return model.cp.Precedence(model.terms(precedence.variables), list(precedence.order))


def _division(model: Expressions, division: Quotient | Remainder) -> Any:
    result, dividend = model.terms([division.result, division.dividend])
    (divisor,) = model.sizes([division.divisor])
    kind = model.cp.Division if isinstance(division, Quotient) else model.cp.Modulo
    return kind(dividend, divisor) == result


def _absolute(model: Expressions, absolute: Absolute) -> Any:
    result, variable = model.terms(absolute.scope)
    return model.cp.Abs(variable) == result


# Each of these posts to the engine itself, and returns whatever CPMpy must add.


def _choco_rectangles(model: Expressions, boxes: NoOverlap) -> Any:
    columns = (*zip(*boxes.origins, strict=True), *zip(*boxes.lengths, strict=True))
    model.solver.native_model.diff_n(*map(model.native, columns)).post()
    return []


def _choco_subcircuit(model: Expressions, tour: Circuit) -> Any:
    choco = model.solver.native_model
    size = choco.intvar(0 if tour.may_be_empty else 2, len(tour.successors))
    choco.sub_circuit(model.native(tour.successors), tour.first, size).post()
    return []


def _choco_bin_packing(model: Expressions, packing: BinPacking) -> Any:
    loads, limits = _within_limits(model, packing, sum(packing.weights))
    arguments = model.native(packing.bins), list(packing.weights), model.solver.solver_vars(loads)
    model.solver.native_model.bin_packing(*arguments, packing.first).post()
    return limits


def _ortools_rectangles(model: Expressions, boxes: NoOverlap) -> Any:
    ortools = model.solver.native_model

    def interval(start: int, length: int) -> Any:
        starts, lengths = model.domains[start], model.domains[length]
        end = ortools.new_int_var(starts[0] + lengths[0], starts[-1] + lengths[-1], "")
        return ortools.new_interval_var(*model.native([start, length]), end, "")

    pairs = zip(boxes.origins, boxes.lengths, strict=True)
    ortools.add_no_overlap_2d(*zip(*(map(interval, *pair) for pair in pairs), strict=True))
    return []


def _ortools_subcircuit(model: Expressions, tour: Circuit) -> Any:
    successors = model.terms(tour.successors)
    chosen = model.cp.boolvar(shape=(len(successors), len(successors)))
    arcs = [(node, to, arc) for node, row in enumerate(chosen) for to, arc in enumerate(row)]
    model.solver.native_model.add_circuit(
        [(node, to, model.solver.solver_var(arc)) for node, to, arc in arcs]
    )
    links = [arc == (successors[node] == to + tour.first) for node, to, arc in arcs]
    return links if tour.may_be_empty else [*links, ~model.cp.all(list(chosen.diagonal()))]


NATIVE: dict[str, dict[str, Callable[[Expressions, Any], Any]]] = {
    "choco": {
        "rectangles": _choco_rectangles,
        "subcircuit": _choco_subcircuit,
        "bin_packing": _choco_bin_packing,
    },
    "ortools": {"rectangles": _ortools_rectangles, "subcircuit": _ortools_subcircuit},
}
HANDLERS: dict[type, Callable[[Expressions, Any], Any]] = {
    Absolute: _absolute,
    AllDifferentExcept: _all_different_except,
    BinPacking: _choco_bin_packing,
    Cardinality: _cardinality,
    Circuit: _circuit,
    Cumulative: _cumulative,
    Inverse: _inverse,
    LexLess: _lex_less,
    NoOverlap: _no_overlap,
    Precedence: _precedence,
    Quotient: _division,
    Regular: _regular,
    Remainder: _division,
}
