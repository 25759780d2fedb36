"""Holding the lowering of an instance to its check, and its reductions to both."""

from collections.abc import Iterator, Sequence
from random import Random

from harness.checking.brute_force import Values, assignments, is_tiny
from harness.judging.instances import find_fault, objective_of
from solvers import Instance, Task
from solvers.engines.cpsat import CpSat
from solvers.model import Constraint, Linear, Problem, Table, Variables

SEARCHES = 30
STEPS = 300
"""How many changes are tried from each solution that a search finds."""
ROWS_AT_ONCE = 32


def mismatch(instance: Instance) -> str | None:
    """Say where the methods of an instance disagree, if they do on some assignment."""
    if not instance.width:
        return "this instance has no variables to test"
    return next(_Comparison(instance).mismatches(), None)


class _Comparison:
    def __init__(self, instance: Instance) -> None:
        self._instance, self._solver = instance, CpSat(model="alldiff")
        self._stated = range(instance.width)

    def mismatches(self) -> Iterator[str]:
        """Each test relies on those before it, so only the first mismatch means anything."""
        instance, problem = self._instance, self._instance.problem
        tried = list(assignments(instance)) if is_tiny(instance) else self._sample()
        faults = {values: find_fault(instance, values) for values in tried}
        valid, invalid = ([v for v in tried if bool(faults[v]) == bad] for bad in (False, True))
        for method, lowered in (("lower", problem), ("reduce", instance.reduced_problem)):
            if found := self._solution(lowered, Table(self._stated, invalid)):
                fault = faults[found[: instance.width]]
                assert fault
                yield f"{method}() allows {self._named(found)}, but check() says: {fault.reason}"
        yield from self._wrong_objective(valid)
        if lost := self._not_allowed(valid):
            yield f"check() allows {self._named(lost)}, but lower() does not"
        if not valid and not is_tiny(instance):
            yield f"none of {len(tried):,} assignments is a solution: test a smaller instance"
        best = self._best(problem)
        twin = instance.disguise(Random(0))
        for method, lowered in (("reduce", instance.reduced_problem), ("disguise", twin.problem)):
            if (other_best := self._best(lowered)) != best:
                yield f"the instance has {best}, but after {method}() it has {other_best}"

    def _wrong_objective(self, valid: list[Values]) -> Iterator[str]:
        """Give a new variable each solution's true objective, and ask for the two to differ."""
        problem = self._instance.problem
        if not problem.objective or not valid:
            return
        rows = [(*values, objective_of(self._instance, values)) for values in valid]
        variables, lowered = Variables(problem.domains), problem.objective.variable
        true = variables.new(row[-1] for row in rows)
        differ = Table((*self._stated, true), rows), Linear([true, lowered], [1, -1], "!=", 0)
        if found := self._solution(problem.within(variables.domains), *differ):
            yield (
                f"objective() is {found[true]} for {self._named(found)}, "
                f"but lower() allows {found[lowered]}"
            )

    def _sample(self) -> list[Values]:
        """Solutions of the lowering, and walks from them that step only on what the check allows.

        A mistake shows most readily on an assignment that is nearly a solution, or only just one.
        """
        instance, random = self._instance, Random(0)
        domains, tried = list(instance.domains.values()), dict[Values, None]()
        for search in range(SEARCHES if all(domains) else 0):
            start = tuple(map(random.choice, domains))
            fixed = random.sample(self._stated, min(search % 3, instance.width))
            problem = instance.reduced_problem if search % 2 else instance.problem
            found = self._solution(problem, *(Table.one_of(v, [start[v]]) for v in fixed))
            current = found[: instance.width] if found else start
            tried[current] = None
            for _ in range(STEPS):
                tried[changed := _neighbour(current, domains, random)] = None
                if not find_fault(instance, changed):
                    current = changed
        return list(tried)

    def _not_allowed(self, valid: list[Values]) -> Values | None:
        """One of these that the lowering rules out, if there is one."""
        for start in range(0, len(valid), ROWS_AT_ONCE):
            if not self._allows_all(rows := valid[start : start + ROWS_AT_ONCE]):
                return next(row for row in rows if not self._allows_all([row]))
        return None

    def _allows_all(self, rows: list[Values]) -> bool:
        problem = _with(self._instance.problem, [Table(self._stated, rows)], self._instance.width)
        return self._solver.solve(problem, Task.COUNT, len(rows)).count == len(rows)

    def _solution(self, problem: Problem, *added: Constraint) -> Values | None:
        """A value for every variable, hidden or not."""
        answer = self._solver.solve(_with(problem, added, len(problem.domains)))
        return tuple(answer.grids[0]) if answer.count else None

    def _best(self, problem: Problem) -> str:
        answer = self._solver.solve(problem, Task.OPTIMAL)
        if not answer.count:
            return "no solution"
        return f"the optimum {answer.grids[0][-1]}" if problem.objective else "a solution"

    def _named(self, values: Values) -> str:
        pairs = zip(self._instance.domains, values, strict=False)
        return ", ".join(f"{name} = {value}" for name, value in pairs)


def _with(problem: Problem, added: Sequence[Constraint], shown: int) -> Problem:
    """The same constraints and some more, with no objective."""
    return Problem.of(Variables(problem.domains), [*problem.constraints, *added], shown)


def _neighbour(values: Values, domains: Sequence[Sequence[int]], random: Random) -> Values:
    """Swap two values, or move one by a little, or give one any value."""
    changed, (one, other) = list(values), random.choices(range(len(values)), k=2)
    move, nearby = random.randrange(3), values[one] + random.choice((-1, 1))
    if move == 0 and values[one] in domains[other] and values[other] in domains[one]:
        changed[one], changed[other] = values[other], values[one]
    else:
        is_nudged = move == 1 and nearby in domains[one]
        changed[one] = nearby if is_nudged else random.choice(domains[one])
    return tuple(changed)
