"""Starting solvers side by side, since an engine's imports can take a second."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import TypeVar

from harness.isolation import machine
from harness.isolation.memory import OutOfMemory
from harness.records.entrants import Entrant, unequal_threads
from harness.records.errors import HarnessError
from harness.records.settings import Limits
from harness.running.supervision.lifecycle import CannotLoad
from harness.running.supervision.options import Supervision
from harness.running.supervision.supervisor import Supervisor
from solvers import Query, registry
from solvers.spec import Spec
from solvers.structure import Structure

T = TypeVar("T")
IN_THE_DEMO = {"native": "native=native:batch=false"}


def start_solvers(
    specs: Sequence[Spec],
    limits: Limits,
    supervision: Supervision,
    stack: ExitStack,
    is_demo: bool = False,
) -> list[Supervisor]:
    """Load the solvers, or with no `specs` the default backends that are available."""
    names = (name for name, entry in registry.BUILT_IN.items() if entry.default)
    defaults = [registry.parse(IN_THE_DEMO.get(name, name) if is_demo else name) for name in names]
    labels = [spec.label for spec in specs]
    for label in labels:
        if labels.count(label) > 1:
            raise HarnessError(f"two solvers are called {label}: label them, as in -s new={label}")
    supervisors = [
        stack.enter_context(Supervisor(spec, limits, supervision)) for spec in specs or defaults
    ]
    stack.callback(supervision.stop.set)
    started = []
    for supervisor, result in zip(supervisors, describe_all(supervisors), strict=True):
        if not isinstance(result, CannotLoad):
            started.append(supervisor)
        elif supervisor.spec.is_one_of_many:
            stand_in = replace(supervisor.spec, kind="unloadable", target=result.reason)
            started.append(stack.enter_context(Supervisor(stand_in, limits, supervision)))
        elif specs:
            raise result
        else:
            supervision.warn(f"{result.label} is left out: {result.reason}")
    if remark := unequal_threads([supervisor.entrant for supervisor in started]):
        supervision.warn(remark)
    return started


def describe_all(supervisors: Sequence[Supervisor]) -> list[Entrant | CannotLoad]:
    def describe(supervisor: Supervisor) -> Entrant | CannotLoad:
        try:
            return supervisor.describe()
        except CannotLoad as error:
            return error

    return _side_by_side(describe, supervisors)


def prepare_all(
    supervisors: Sequence[Supervisor], structure: Structure, query: Query
) -> list[Entrant]:
    return _side_by_side(lambda supervisor: supervisor.prepare(structure, query), supervisors)


def _side_by_side(task: Callable[[Supervisor], T], supervisors: Sequence[Supervisor]) -> list[T]:
    """The memory limits allow for one at a time. So those that run short go again, in turn."""
    pool = ThreadPoolExecutor(machine.describe()["cores"])
    try:
        futures = [pool.submit(task, supervisor) for supervisor in supervisors]
        for future in futures:
            with suppress(OutOfMemory):
                future.result()
        return [
            task(supervisor) if future.exception() else future.result()
            for supervisor, future in zip(supervisors, futures, strict=True)
        ]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
