"""All the solutions of a small instance, each with its objective, found in two ways."""

from itertools import product

from solvers.model import AllDifferent, Clause, Element, Linear, Max, Product, Table
from solvers.model.lowering import lower

PRIMITIVES = (AllDifferent, Linear, Clause, Table, Element, Max, Product)


def by_evaluation(instance):
    return {
        (*values, *([instance.objective(values)] if instance.goal else []))
        for values in product(*instance.domains.values())
        if not any(instance.check(values))
    }


def by_lowering(instance):
    """Plain backtracking over the primitives. Each is asked only whether it holds."""
    problem = lower(instance.problem, PRIMITIVES).problem
    watching = [[] for _ in problem.domains]
    for constraint in problem.constraints:
        for variable in set(constraint.scope):
            watching[variable].append(constraint)

    def options(variable, values):
        ready = [
            c for c in watching[variable] if all(v in values or v == variable for v in c.scope)
        ]
        tries = (values | {variable: value} for value in problem.domains[variable])
        return [each for each in tries if all(constraint.holds(each) for constraint in ready)]

    def extended(values, order):
        if not order:
            yield values
            return
        for each in options(order[0], values):
            yield from extended(each, order[1:])

    def can_finish(values):
        choices = []
        for variable in range(len(problem.domains)):
            if variable not in values:
                choices.append(options(variable, values))
                if len(choices[-1]) <= 1:
                    break
        return not choices or any(map(can_finish, min(choices, key=len)))

    if any(not constraint.scope for constraint in problem.constraints):
        return set()
    starts = extended({}, list(dict.fromkeys(problem.reported)))
    return {tuple(each[v] for v in problem.reported) for each in starts if can_finish(each)}
