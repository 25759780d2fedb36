"""Checking one or more solvers, saving their failures, and choosing the exit status."""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from harness.check import saved
from harness.check.examination import Examination
from harness.check.options import CheckOptions
from harness.check.result import Result
from harness.check.scope import is_function_or_program
from harness.check.subject import SolverUnderTest
from harness.records.blocks import Block
from harness.records.errors import HarnessError, StoreError
from harness.records.settings import Limits, Settings
from harness.running.referees import Referees
from harness.running.supervision.lifecycle import CannotLoad
from harness.running.supervision.options import Supervision
from harness.running.supervision.supervisor import Supervisor
from solvers import registry
from solvers.spec import Spec


@dataclass(frozen=True)
class Checked:
    result: Result
    saved: list[Path | None]
    """Where each failure is kept."""
    status: int
    """1 if it failed, 4 if it solved nothing, and otherwise 0."""


def check(
    specs: Sequence[Spec],
    files: Sequence[Block],
    options: CheckOptions,
    *,
    folder: Path = saved.FOLDER,
    memory: float | None = None,
    referee: str = "auto",
    warn: Callable[[str], None],
    tell: Callable[[str, str], None] = lambda solver, doing: None,
) -> Iterator[Checked]:
    """Check each solver. With no `specs`, check every available backend on one shared budget."""
    if not 0 <= options.budget < math.inf:
        raise HarnessError(f"--budget must be 0 or more seconds, not {options.budget}")
    limits = Settings(limit=options.limit, timeout=options.timeout, memory=memory).limits
    supervision = Supervision(warn)
    if not specs:
        specs = list(_available(limits, supervision))
        options = replace(options, budget=options.budget / len(specs))
    before = list(saved.load(folder, warn))
    with closing(Referees(referee, options.timeout, supervision)) as referees:
        referees.check()
        for spec in specs:
            declared = _declared(spec, options, limits, supervision)
            subject = SolverUnderTest(Supervisor(declared, limits, supervision), referees)
            with subject.supervisor:
                result = Examination(subject, options, partial(tell, spec.label)).run(files, before)
            paths: list[Path | None] = []
            for failure in result.failures:
                try:
                    paths.append(saved.save(failure, folder))
                except StoreError as error:  # A failure that cannot be saved is still reported.
                    paths.append(None)
                    warn(str(error))
            yield Checked(result, paths, _status(result, options.strict))


def overall_status(checked: Sequence[Checked]) -> int:
    return min((each.status for each in checked if each.status), default=0)


def _status(result: Result, strict: bool) -> int:
    if result.failures or (strict and result.overran):
        return 1
    return 0 if result.solved_any else 4


def _available(limits: Limits, supervision: Supervision) -> Iterator[Spec]:
    for spec in map(registry.parse, registry.entries()):
        with Supervisor(spec, limits, supervision) as supervisor:
            try:
                supervisor.describe()
            except CannotLoad as error:
                supervision.warn(f"{spec.label} is not checked: {error.reason}")
                continue
        yield spec


def _declared(spec: Spec, options: CheckOptions, limits: Limits, supervision: Supervision) -> Spec:
    """Return the spec with what `--task` and `--rules` pick declared, for a function or program."""
    scope, picked = options.scope, {}
    if scope.tasks:
        picked["tasks"] = "+".join(scope.tasks)
    if any(mix.extras for mix in scope.picked):
        picked["rules"] = "+".join(sorted(scope.kinds))
    picked = {option: value for option, value in picked.items() if option not in spec.options}
    if not picked or registry.is_built_in(spec):
        return spec
    with Supervisor(spec, limits, supervision) as supervisor:
        if not is_function_or_program(supervisor.describe()):
            return spec
    for option, value in picked.items():
        spec = spec.with_option(option, value)
    return spec
