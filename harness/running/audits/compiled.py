"""The audit of MiniZinc: solutions go back to the model, and claims to a second flattening."""

import math
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from harness.formats.instances.minizinc import flatten_plainly
from harness.formats.instances.minizinc.giving_back import REJECTED, Model, Remainder, model_of
from harness.formats.instances.minizinc.known_faults import SOUND_VERSION
from harness.judging.auditing import Case
from harness.records.errors import InputError
from harness.running.audits.lowerings import named
from harness.running.audits.searching import Doubt, allowed
from solvers import Instance, Task
from solvers.errors import FaultyClass
from solvers.families import Minizinc
from solvers.proofs.statements import Statement
from solvers.structure import left_out, objective_of

if TYPE_CHECKING:
    from harness.running.audits.auditor import Auditor

MOST_NAMED = 8
"""How many values a message names."""


def audit(case: Case, auditor: "Auditor") -> None:
    """Raise `FaultyClass` if the FlatZinc and the model disagree, or `Doubt` if that is unknown."""
    instance = case.problem
    assert isinstance(instance, Minizinc)
    step = math.ceil(len(case.solutions) / auditor.most_given_back) or 1
    try:
        with model_of(instance) as model:
            for values in case.solutions[::step]:
                _require_solution(model, instance, values, auditor)
            for values in case.invalid:
                case.objections[tuple(values)] = _objection(model, instance, values, auditor)
            if case.statement or step > 1:
                _compare_with_a_second_flattening(case, model, instance, auditor)
            if case.is_contested and case.solutions:
                with suppress(InputError, Doubt):  # No verdict of `correct` rests on this check.
                    _require_none_lost(instance, case.solutions[::step], auditor)
    except InputError as error:
        raise Doubt(f"checking it against the model failed: {error}") from None


def _compare_with_a_second_flattening(
    case: Case, model: Model, first: Minizinc, auditor: "Auditor"
) -> None:
    doing, second = "the search of a second flattening", flatten_plainly(first)
    if case.solutions and second.names[: second.shown] != first.names[: first.shown]:
        raise Doubt("a second flattening has lost the model's variables")
    if len(case.solutions) > auditor.most_given_back:
        doubtful = auditor.call(doing, _not_allowed, second, case.solutions)
        for values in doubtful[: auditor.most_given_back]:
            _require_solution(model, first, values, auditor)
    found = auditor.contradiction(doing, second, case.statement) if case.statement else None
    if found is not None:
        with model_of(second) as same_model:
            if why := _rejection(same_model, second, found, auditor):
                raise Doubt(f"a second flattening allows {_named(second, found)}, but {why}")
        raise _faulty(first, f"loses the model's solution {_named(second, found)}")


def _require_none_lost(
    instance: Minizinc, solutions: Sequence[Sequence[int]], auditor: "Auditor"
) -> None:
    """A solver that is given the model must not be blamed for what the standard library loses."""
    second = flatten_plainly(instance)
    if second.names[: second.shown] == instance.names[: instance.shown]:
        lost = auditor.call("the search of a second flattening", _not_allowed, second, solutions)
    else:  # MiniZinc drops the variables once it has found that there is no solution.
        lost = list(solutions) if not _has_a_solution(Remainder(second, ""), auditor) else []
    if lost:
        raise FaultyClass(
            f"the compiler, {instance.compiler}, is faulty on this model: with its standard "
            f"library, it loses the model's solution {_named(instance, lost[0])}"
        )


def _not_allowed(instance: Instance, solutions: Sequence[Sequence[int]]) -> list[Sequence[int]]:
    found = allowed(instance.problem, [each[: instance.shown] for each in solutions])
    return [each for each in solutions if tuple(each[: instance.shown]) not in found]


def _require_solution(
    model: Model, instance: Minizinc, values: Sequence[int], auditor: "Auditor"
) -> None:
    if why := _rejection(model, instance, values, auditor):
        raise _faulty(instance, f"allows {_named(instance, values)}, but {why}")


def _rejection(
    model: Model, instance: Minizinc, solution: Sequence[int], auditor: "Auditor"
) -> str | None:
    """Why the model rejects a solution of its FlatZinc, or that solution's objective."""
    rest = model.given(dict(enumerate(solution)))
    if instance.goal and _has_a_solution(rest, auditor):
        rest = rest.with_objective(objective_of(instance, solution))
    return None if _has_a_solution(rest, auditor) else rest.objection


def _objection(model: Model, instance: Minizinc, values: Sequence[int], auditor: "Auditor") -> str:
    """The constraint of the model that these values break, if MiniZinc names it.

    A solver must not be called wrong for a solution that the model allows, so that raises.
    """
    blank = left_out(instance)
    given = {at: value for at, value in enumerate(values) if value != blank}
    if max(given, default=0) < instance.named and given.keys() >= set(model.needed_with(given)):
        with suppress(InputError):  # A value may be of a kind that the model cannot even be given.
            if _has_a_solution(rest := model.given(given), auditor):
                raise _faulty(instance, f"loses the model's solution {_named(instance, values)}")
            return "" if rest.objection == REJECTED else rest.objection
    return ""


def _has_a_solution(rest: Remainder, auditor: "Auditor") -> bool:
    if len(settled := rest.settled) == rest.instance.width:
        return not rest.instance.fault_in(list(settled.values()))
    doing = "the search of what a solution leaves of the model"
    return auditor.contradiction(doing, rest.instance, Statement(Task.ANY, [])) is not None


def _faulty(instance: Minizinc, what: str) -> FaultyClass:
    is_latest = instance.compiler.endswith(SOUND_VERSION)
    advice = "Please report it to its makers" if is_latest else f"Try MiniZinc {SOUND_VERSION}"
    return FaultyClass(
        f"the compiler, {instance.compiler}, is faulty on this model: its FlatZinc {what}. {advice}"
    )


def _named(instance: Minizinc, values: Sequence[int]) -> str:
    spelled = instance.spelled_values(values, range(instance.shown))
    return named(spelled, list(spelled.values()), MOST_NAMED)
