"""The global constraints in CP-SAT: its own where it has them, and else as its users write them.

No code is shared with the decompositions, so CP-SAT can confirm an engine that was given those.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, pairwise
from math import prod
from typing import Any

from solvers.engines.cpsat_primitives import Integers, release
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

MOST_VALUES_TO_LIST = 1000
LARGEST_AREA = 2**60


def mishandles(constraint: Constraint, domains: Sequence[Domain]) -> bool:
    """Whether it must be decomposed. Before 9.12, a repeated variable can make CP-SAT abort."""
    if release() < (9, 12) and isinstance(constraint, Inverse | Remainder):
        choices = [variable for variable in constraint.scope if len(domains[variable]) > 1]
        return len(set(choices)) < len(choices)
    return _overflows(constraint, domains)


def is_written_out(constraint: Constraint, domains: Sequence[Domain]) -> bool:
    """Whether CP-SAT has no constraint for it, so that its handler posts pieces."""
    match constraint:
        case NoOverlap(origins):
            return bool(origins) and not _takes_boxes(constraint, domains)
        case Inverse(there, back):
            return len(there) != len(back)
        case Regular():
            return not _is_deterministic(constraint)
    return type(constraint) in (AllDifferentExcept, BinPacking, Cardinality, LexLess, Precedence)


def _overflows(constraint: Constraint, domains: Sequence[Domain]) -> bool:
    """Whether CP-SAT's own version might count past 64 bits, as it multiplies widths by heights.

    CP-SAT 9.15 then refuses such rectangles, and may say that such tasks have no schedule.
    """
    match constraint:
        case Cumulative(starts, lengths, heights, limit):
            axes = [[*starts, *lengths], [*heights, limit]]
        case NoOverlap(origins, lengths) if origins and len(origins[0]) <= 2:
            axes = list(map(list, zip(*origins, *lengths, strict=True)))
        case BinPacking(_, weights, least, most):
            return sum(map(abs, weights)) + _reach(domains, [*least, *most]) > LARGEST_AREA
        case _:
            return False
    return prod(1 + _reach(domains, axis) for axis in axes) > LARGEST_AREA


def _reach(domains: Sequence[Domain], variables: Iterable[int]) -> int:
    return sum(max(-domains[variable][0], domains[variable][-1]) for variable in variables)


def _cumulative(model: Integers, resource: Cumulative) -> None:
    """CP-SAT takes no negative length or height. So a length is raised to 0, and for a height that
    may be negative, the load and the limit are both raised for the whole of the time."""
    cp, x, domains = model.cp, model.x, model.domains
    dawn = min((domains[start][0] for start in resource.starts), default=0)
    dusk = 1 + max(
        (domains[s][-1] + max(domains[n][-1], 0) for s, n, _ in resource.tasks), default=0
    )
    intervals, demands, raised = [], [], 0
    presences = _presences(model, resource.present, len(resource.starts))
    for (start, length, height), is_there in zip(resource.tasks, presences, strict=True):
        size, longest = x[length], max(domains[length][-1], 0)
        if domains[length][0] < 0:
            cp.add_max_equality(size := cp.new_int_var(0, longest, ""), [x[length], 0])
        lift = max(-domains[height][0], 0)
        # CP-SAT 9.15 may find no room for a task that is present and has no height.
        is_idle = _any(model, [_not(is_there), model.boolean(Literal(height, -lift))])
        task = _interval(model, start, size, longest, _not(is_idle))
        intervals.append(task)
        demands.append(x[height] + lift)
        for begin, end in ((dawn, x[start]), (task.end_expr(), dusk)) if lift else ():
            intervals.append(
                cp.new_interval_var(begin, cp.new_int_var(0, dusk - dawn, ""), end, "")
            )
            demands.append(lift)
        if lift and is_there is not True:  # The time that the task would have had is raised too.
            intervals.append(_interval(model, start, size, longest, _not(is_there)))
            demands.append(lift)
        raised += lift
    cp.add(x[resource.limit] >= 0)
    cp.add_cumulative(intervals, demands, x[resource.limit] + raised)


def _takes_boxes(boxes: NoOverlap, domains: Sequence[Domain]) -> bool:
    """CP-SAT's own take lines and rectangles. It gives an empty rectangle another meaning."""
    dimensions = len(boxes.origins[0]) if boxes.origins else 0
    shortest = min((domains[v][0] for sides in boxes.lengths for v in sides), default=0)
    takes_empty = dimensions == 1 or boxes.ignores_empty
    return dimensions in (1, 2) and shortest >= (0 if takes_empty else 1)


def _no_overlap(model: Integers, boxes: NoOverlap) -> None:
    if not _takes_boxes(boxes, model.domains):
        return _apart_in_pairs(model, boxes)
    dimensions = len(boxes.origins[0])
    axes: list[list[Any]] = [[] for _ in range(dimensions)]
    for corner, sides, excuses in _boxes(model, boxes):
        is_there = _not(_any(model, excuses))
        for axis, start, side in zip(axes, corner, sides, strict=True):
            size, sizes = model.x[side], model.domains[side]
            if (
                dimensions == 2 and not sizes[0]
            ):  # CP-SAT loses solutions if an absent one is empty.
                size = model.cp.new_int_var(1, max(sizes[-1], 1), "")
                model.cp.add_max_equality(size, [model.x[side], 1])
            axis.append(_interval(model, start, size, max(sizes[-1], 1), is_there))
    (model.cp.add_no_overlap if dimensions == 1 else model.cp.add_no_overlap_2d)(*axes)
    return None


def _apart_in_pairs(model: Integers, boxes: NoOverlap) -> None:
    x = model.x
    for one, other in combinations(_boxes(model, boxes), 2):
        reasons = []
        for (corner, sides, excuses), (limits, _, _) in ((one, other), (other, one)):
            reasons += excuses
            for start, side, limit in zip(corner, sides, limits, strict=True):
                reasons.append(is_before := model.cp.new_bool_var(""))
                model.cp.add(x[start] + x[side] <= x[limit]).only_enforce_if(is_before)
                model.cp.add(x[start] + x[side] > x[limit]).only_enforce_if(~is_before)
        model.cp.add_bool_or(reasons)


def _interval(model: Integers, start: int, size: Any, longest: int, is_there: Any) -> Any:
    cp, starts = model.cp, model.domains[start]
    if isinstance(size, int):
        end = model.x[start] + size
    else:
        end = cp.new_int_var(starts[0], starts[-1] + longest, "")
        cp.add(end == model.x[start] + size)
    if is_there is True:
        return cp.new_interval_var(model.x[start], size, end, "")
    return cp.new_optional_interval_var(model.x[start], size, end, is_there, "")


def _boxes(model: Integers, boxes: NoOverlap) -> Iterator[tuple[Any, Any, list[Any]]]:
    """Each box's corner and sides, and the literals that each let it lie anywhere."""
    presences = _presences(model, boxes.present, len(boxes.origins))
    for corner, sides, is_there in zip(boxes.origins, boxes.lengths, presences, strict=True):
        is_empty = [model.boolean(Literal(side, 0)) for side in sides if boxes.ignores_empty]
        yield corner, sides, [_not(is_there), *is_empty]


def _presences(model: Integers, present: Sequence[int], count: int) -> list[Any]:
    return [model.boolean(~Literal(variable, 0)) for variable in present] or [True] * count


def _not(literal: Any) -> Any:
    return not literal if isinstance(literal, bool) else ~literal


def _any(model: Integers, literals: Sequence[Any]) -> Any:
    literals = [literal for literal in literals if literal is not False]
    if len(literals) < 2:
        return literals[0] if literals else False
    model.cp.add_max_equality(some := model.cp.new_bool_var(""), literals)
    return some


def _circuit(model: Integers, tour: Circuit) -> None:
    nodes, arcs = dict(enumerate(tour.successors, tour.first)), []
    for node, successor in nodes.items():
        chosen = model.choices(successor, nodes)
        model.cp.add_exactly_one(chosen.values())
        chosen.setdefault(node, False)  # CP-SAT would pass over a node that has no arc.
        arcs += [(node - tour.first, to - tour.first, arc) for to, arc in chosen.items()]
    if not tour.may_be_empty:
        model.cp.add_bool_or([model.boolean(~Literal(v, node)) for node, v in nodes.items()])
    if arcs:
        model.cp.add_circuit(arcs)


def _inverse(model: Integers, inverse: Inverse) -> None:
    there = model.plain(inverse.there, less=inverse.back_first)
    back = model.plain(inverse.back, less=inverse.there_first)
    if there and len(there) == len(back):
        model.cp.add_inverse(there, back)
    elif there and not back:
        model.cp.add(False)
    else:
        for place, to in enumerate(there):
            model.cp.add_element(to, back, place)


def _is_deterministic(automaton: Regular) -> bool:
    moves = set(map(tuple, automaton.transitions))
    return len({move[:2] for move in moves}) == len(moves)


def _regular(model: Integers, automaton: Regular) -> None:
    """CP-SAT's own takes only a deterministic automaton. Any other is a table for each step."""
    cp, symbols = model.cp, model.plain(automaton.variables)
    moves = list(dict.fromkeys(map(tuple, automaton.transitions)))
    if symbols and moves and automaton.accepting and _is_deterministic(automaton):
        cp.add_automaton(symbols, automaton.start, automaton.accepting, moves)
        return
    known = model.library.Domain.from_values([automaton.start, *(move[2] for move in moves)])
    states = [cp.new_int_var_from_domain(known, "") for _ in range(len(symbols) + 1)]
    cp.add(states[0] == automaton.start)
    for symbol, (before, after) in zip(symbols, pairwise(states), strict=True):
        cp.add_allowed_assignments([before, symbol, after], moves)
    cp.add_allowed_assignments(states[-1:], [(state,) for state in automaton.accepting])


def _all_different_except(model: Integers, group: AllDifferentExcept) -> None:
    cp, domains = model.cp, [model.domains[variable] for variable in group.variables]
    if any(domain[MOST_VALUES_TO_LIST:] for domain in domains):
        for one, other in combinations(group.variables, 2):
            is_bound = [model.boolean(~Literal(one, value)) for value in group.free]
            cp.add(model.x[one] != model.x[other]).only_enforce_if(is_bound)
        return
    takers = defaultdict(list)
    for variable, domain in zip(group.variables, domains, strict=True):
        for value in sorted(set(domain).difference(group.free)):
            takers[value].append(model.boolean(Literal(variable, value)))
    for rivals in takers.values():
        cp.add_at_most_one(rivals)


def _lex_less(model: Integers, order: LexLess) -> None:
    cp, was_tied = model.cp, True
    for first, second in zip(model.values(order.first), model.values(order.second), strict=True):
        cp.add_implication(is_tied := cp.new_bool_var(""), was_tied)
        cp.add(first == second).only_enforce_if(is_tied)
        cp.add(first <= second).only_enforce_if(was_tied)
        cp.add(first < second).only_enforce_if(was_tied, ~is_tied)
        was_tied = is_tied
    if not order.or_equal:
        cp.add_bool_or([]).only_enforce_if(was_tied)


def _precedence(model: Integers, precedence: Precedence) -> None:
    for earlier, later in pairwise(precedence.order):
        was_seen = False
        for variable in precedence.variables:
            model.cp.add_implication(model.boolean(Literal(variable, later)), was_seen)
            was_seen = _any(model, [was_seen, model.boolean(Literal(variable, earlier))])


def _cardinality(model: Integers, counts: Cardinality) -> None:
    takers = defaultdict(list)
    for variable in counts.variables:
        chosen = model.choices(variable, counts.values)
        if counts.closed or len(chosen) == len(model.domains[variable]):
            model.cp.add_exactly_one(chosen.values())
        for value, is_chosen in chosen.items():
            takers[value].append(is_chosen)
    for value, least, most in zip(counts.values, counts.least, counts.most, strict=True):
        _between(model, model.library.LinearExpr.sum(takers[value]), least, most)


def _bin_packing(model: Integers, packing: BinPacking) -> None:
    added = model.library.LinearExpr.sum
    contents: dict[int, list[Any]] = {packing.first + n: [] for n in range(len(packing.most))}
    for variable, weight in zip(packing.bins, packing.weights, strict=True):
        chosen = model.choices(variable, contents)
        model.cp.add_exactly_one(chosen.values())
        for place, is_chosen in chosen.items():
            contents[place].append(weight * is_chosen)
    for items, least, most in zip(contents.values(), packing.least, packing.most, strict=True):
        _between(model, added(items), least, most)
    model.cp.add(added(model.values(packing.least)) <= sum(packing.weights))
    model.cp.add(added(model.values(packing.most)) >= sum(packing.weights))


def _between(model: Integers, amount: Any, least: int, most: int) -> None:
    if least == most:
        model.cp.add(amount == model.x[most])
    else:
        model.cp.add(amount >= model.x[least])
        model.cp.add(amount <= model.x[most])


def _absolute(model: Integers, absolute: Absolute) -> None:
    _abs_equality(model, model.x[absolute.result], absolute.variable)


def _abs_equality(model: Integers, size: Any, variable: int) -> None:
    """CP-SAT 9.12 gets its own wrong if the variable has, or is left with, only two values."""
    cp, value = model.cp, model.x[variable]
    if release() != (9, 12):
        cp.add_abs_equality(size, value)
        return
    is_negative = cp.new_bool_var("")
    cp.add(size >= is_negative)
    cp.add(size == -value).only_enforce_if(is_negative)
    cp.add(size == value).only_enforce_if(~is_negative)


def _quotient(model: Integers, division: Quotient) -> None:
    cp, (result, dividend, divisor) = model.cp, model.values(division.scope)
    if model.domains[division.divisor][0] > 0:
        cp.add_division_equality(result, dividend, divisor)
        return
    reach = _reach(model.domains, [division.dividend])
    unsigned, is_positive = cp.new_int_var(-reach, reach, ""), cp.new_bool_var("")
    cp.add_division_equality(unsigned, dividend, _size(model, division.divisor))
    for sign, has_sign in ((1, is_positive), (-1, ~is_positive)):
        cp.add(sign * divisor > 0).only_enforce_if(has_sign)
        cp.add(result == sign * unsigned).only_enforce_if(has_sign)


def _remainder(model: Integers, division: Remainder) -> None:
    result, dividend, _ = model.values(division.scope)
    model.cp.add_modulo_equality(result, dividend, _size(model, division.divisor))


def _size(model: Integers, divisor: int) -> Any:
    """The divisor without its sign, since CP-SAT takes only positive ones. It cannot be 0."""
    if model.domains[divisor][0] > 0:
        return model.x[divisor]
    size = model.cp.new_int_var(1, _reach(model.domains, [divisor]) or 1, "")
    _abs_equality(model, size, divisor)
    return size


HANDLERS: dict[type, Callable[[Integers, Any], None]] = {
    Absolute: _absolute,
    AllDifferentExcept: _all_different_except,
    BinPacking: _bin_packing,
    Cardinality: _cardinality,
    Circuit: _circuit,
    Cumulative: _cumulative,
    Inverse: _inverse,
    LexLess: _lex_less,
    NoOverlap: _no_overlap,
    Precedence: _precedence,
    Quotient: _quotient,
    Regular: _regular,
    Remainder: _remainder,
}
