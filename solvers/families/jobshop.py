"""Job shop: finish all jobs as early as possible, when a machine does one step at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from heapq import heapify, heappop, heappush
from itertools import count, groupby, pairwise
from operator import attrgetter
from random import Random
from typing import NamedTuple

from solvers import Fault, Instance
from solvers.families.validation import require_whole
from solvers.global_constraints import NoOverlap
from solvers.model import Domain, Goal, Linear, Max, Objective, Part, Variables

MOST_JOBS = 2500
MOST_STEPS = 25_000
LONGEST_STEP = 1_000_000


class Step(NamedTuple):
    variable: int
    name: str
    machine: int
    duration: int
    head: int
    """How long the steps before it in its job take."""
    tail: int
    """How long those after it take."""


@dataclass(frozen=True)
class JobShop(Instance):
    family = "jobshop"
    goal = Goal.MINIMISE

    jobs: tuple[tuple[tuple[int, int], ...], ...]
    """For each job, the machine and the duration of each of its steps, in order."""

    def validate(self) -> None:
        require_whole("the number of jobs", [len(self.jobs)], 1, MOST_JOBS)
        require_whole("the number of a job's steps", map(len, self.jobs), 1, MOST_STEPS)
        require_whole("the number of steps", [sum(map(len, self.jobs))], 1, MOST_STEPS)
        steps = [step for job in self.jobs for step in job]
        require_whole("a machine", (machine for machine, _ in steps), 0, MOST_STEPS)
        require_whole("a duration", (duration for _, duration in steps), 0, LONGEST_STEP)

    @cached_property
    def _routes(self) -> list[list[Step]]:
        """The steps of each job."""
        variables, routes = count(), list[list[Step]]()
        for j, job in enumerate(self.jobs, 1):
            routes.append([])
            head, tail = 0, sum(duration for _, duration in job)
            for s, (machine, duration) in enumerate(job, 1):
                name, tail = f"job{j}_step{s}", tail - duration
                routes[-1].append(Step(next(variables), name, machine, duration, head, tail))
                head += duration
        return routes

    @cached_property
    def _steps(self) -> list[Step]:
        return [step for route in self._routes for step in route]

    @cached_property
    def _machines(self) -> dict[int, list[Step]]:
        """The steps on each machine."""
        machine = attrgetter("machine")
        return {m: list(steps) for m, steps in groupby(sorted(self._steps, key=machine), machine)}

    def variables(self) -> dict[str, Domain]:
        """When each step starts. There is time to do all of them one after another."""
        horizon = sum(step.duration for step in self._steps)
        return {step.name: range(horizon - step.duration + 1) for step in self._steps}

    def check(self, values: Sequence[int]) -> Iterator[Fault]:
        def starts_too_soon(step: Step, after: Step) -> bool:
            return values[step.variable] < values[after.variable] + after.duration

        for route in self._routes:
            for a, b in pairwise(route):
                if starts_too_soon(b, after=a):
                    yield Fault(f"{b.name} starts before {a.name} ends", (a.variable, b.variable))
        for machine, steps in self._machines.items():
            in_time = sorted(steps, key=lambda step: (values[step.variable], step.duration))
            for a, b in pairwise(in_time):
                if starts_too_soon(b, after=a):
                    reason = f"{a.name} and {b.name} overlap on machine {machine}"
                    yield Fault(reason, (a.variable, b.variable))

    def objective(self, values: Sequence[int]) -> int:
        return max(values[step.variable] + step.duration for step in self._steps)

    def lower(self, variables: Variables) -> Iterator[Part]:
        ends = []
        for route in self._routes:
            yield from (Linear.less(a.variable, b.variable, a.duration) for a, b in pairwise(route))
            last, starts = route[-1], variables.domains[route[-1].variable]
            ends.append(
                variables.new(range(starts[0] + last.duration, starts[-1] + last.duration + 1))
            )
            yield Linear((ends[-1], last.variable), (1, -1), "==", last.duration)
        constant = cache(lambda value: variables.new([value]))
        for steps in self._machines.values():
            origins = [(step.variable,) for step in steps]
            yield NoOverlap(origins, [(constant(step.duration),) for step in steps])
        latest = max(variables.domains[end][-1] for end in ends)
        makespan = variables.new(range(self._least_makespan(), latest + 1))
        yield Max(makespan, ends)
        yield Objective(makespan)

    def reduce(self, variables: Variables) -> list[Part]:
        """Finish no later than a greedy schedule does."""
        horizon = self._greedy_makespan()
        for step in self._steps:
            latest = horizon - step.tail - step.duration
            variables.domains[step.variable] = range(step.head, latest + 1)
        return []

    def _least_makespan(self) -> int:
        """Each job must do all its steps. So must each machine, after a head and before a tail."""
        machines = (
            min(step.head for step in steps)
            + sum(step.duration for step in steps)
            + min(step.tail for step in steps)
            for steps in self._machines.values()
        )
        return max(*machines, *(route[0].duration + route[0].tail for route in self._routes))

    def _greedy_makespan(self) -> int:
        """Of the steps that can start soonest, always start the one with the most work after it."""
        waiting = [(0, -route[0].tail, job, 0) for job, route in enumerate(self._routes)]
        heapify(waiting)
        free = dict.fromkeys(self._machines, 0)
        while waiting:
            start, priority, job, place = heappop(waiting)
            step, *after = self._routes[job][place : place + 2]
            if start < free[step.machine]:
                heappush(waiting, (free[step.machine], priority, job, place))
                continue
            free[step.machine] = start + step.duration
            if after:
                heappush(waiting, (start + step.duration, -after[0].tail, job, place + 1))
        return max(free.values())

    @classmethod
    def generate(cls, size: int | None, fill: float | None, random: Random) -> "JobShop":
        """As many jobs as machines. Each job visits them all in a random order, for 1 to 10."""
        if fill is not None:
            raise ValueError("this family has a size, but no fill")
        size = 6 if size is None else size
        require_whole("the number of jobs", [size], 1, int(MOST_STEPS**0.5))
        routes = (random.sample(range(size), size) for _ in range(size))
        return cls(tuple(tuple((m, random.randint(1, 10)) for m in route) for route in routes))

    @property
    def parameters(self) -> dict[str, int | float]:
        return {"size": len(self.jobs)}

    def draw(self, values: Sequence[int]) -> str:
        lines = []
        for machine, steps in self._machines.items():
            times = sorted((values[step.variable], step.duration, step.name) for step in steps)
            spans = (f"{name} {start}-{start + duration}" for start, duration, name in times)
            lines.append(f"machine {machine}: {', '.join(spans)}")
        return "\n".join(lines)

    def disguise(self, random: Random) -> "JobShop":
        machines = list(self._machines)
        new = dict(zip(machines, random.sample(machines, len(machines)), strict=True))
        jobs = random.sample(self.jobs, len(self.jobs))
        return JobShop(tuple(tuple((new[m], duration) for m, duration in job) for job in jobs))

    def warm_up(self) -> "JobShop":
        return JobShop((((0, 2), (1, 1)), ((0, 1), (1, 2))))

    def __str__(self) -> str:
        return f"job shop of {len(self.jobs)} jobs on {len(self._machines)} machines"
