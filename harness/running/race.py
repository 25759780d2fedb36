"""A whole run, from solver specs and puzzles to a finished run folder."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Protocol

from harness.formats.selection import select
from harness.isolation.process import make_room_for
from harness.records.blocks import Block
from harness.records.errors import HarnessError
from harness.records.family import Family
from harness.records.settings import Settings
from harness.running.folders import RunRequest, open_folder
from harness.running.local import run_locally
from harness.running.plan import Attempted, Event, Job, Judged, Plan
from harness.running.runner import Runner, describe_all
from harness.running.supervision.lifecycle import CannotLoad
from harness.running.supervision.options import Supervision
from harness.running.supervision.supervisor import Supervisor
from harness.store.reader import RunReader
from harness.store.writer import RunWriter
from solvers import registry
from solvers.spec import Spec


class Observer(Protocol):
    def warn(self, message: str) -> None: ...

    def begin(self, folder: Path, done: int, total: int) -> None:
        """The run is stored, and `done` of its `total` attempts were made before."""

    def advance(self, attempts: int, refereeing_s: float) -> None: ...


@dataclass(frozen=True)
class RunOptions:
    """Where a run takes place. Unlike its settings, this may change when it resumes."""

    out: Path | None = None
    resume: bool = False
    jobs: int = 1
    cluster: str | None = None


def race(
    blocks: Iterable[Block],
    family: Family,
    specs: Sequence[Spec],
    settings: Settings,
    run_options: RunOptions,
    command: str,
    observer: Observer,
) -> Path:
    """Run, judge and store. With no `specs`, every default backend that is available runs."""
    if run_options.jobs < 1:
        raise HarnessError(f"--jobs must be at least 1, not {run_options.jobs}")
    make_room_for(run_options.jobs * (len(specs) + len(registry.BUILT_IN)))  # with referees
    supervision = Supervision(cache(observer.warn), family, run_options.jobs)  # Warn once of each.
    with ExitStack() as stack:
        started = start_solvers(specs, settings, supervision, stack)
        job = Job(family, settings, [s.spec for s in started], [s.describe() for s in started])
        runners = [Runner(job, supervision, started)]
        runners += [Runner(job, supervision) for _ in range(run_options.jobs - 1)]
        for runner in runners:
            stack.callback(runner.close)
        runners[0].referees.check()

        cluster = None
        if run_options.cluster:
            from harness.running.cluster.client import Cluster

            runners[0].close()
            cluster = stack.enter_context(
                Cluster(run_options.cluster, job, run_options.jobs, observer.warn)
            )

        chosen = select(blocks, settings.first, settings.sample, settings.seed)
        identity = RunRequest(
            _some(chosen), family, settings, job.entrants, command, run_options.jobs
        )
        writer = stack.enter_context(
            open_folder(run_options.out, run_options.resume, identity, observer.warn)
        )
        run = stack.enter_context(RunReader(writer.folder))
        total = run.size * settings.isomorphs * run.series_count
        observer.begin(writer.folder, run.attempts_stored(), total)
        events = (
            cluster.run(Plan(run)) if cluster else run_locally(Plan(run), runners, supervision.stop)
        )
        with closing(events):
            for event in events:
                _store(event, writer, observer)
        return writer.folder


def start_solvers(
    specs: Sequence[Spec],
    settings: Settings,
    supervision: Supervision,
    stack: ExitStack,
) -> list[Supervisor]:
    defaults = [registry.parse(name) for name, entry in registry.BUILT_IN.items() if entry.default]
    labels = [spec.label for spec in specs]
    for label in labels:
        if labels.count(label) > 1:
            raise HarnessError(f"two solvers are called {label}: label them, as in -s new={label}")
    supervisors = [
        stack.enter_context(Supervisor(spec, settings.limits, supervision))
        for spec in specs or defaults
    ]
    stack.callback(supervision.stop.set)
    started = []
    for supervisor, result in zip(supervisors, describe_all(supervisors), strict=True):
        if not isinstance(result, CannotLoad):
            started.append(supervisor)
        elif specs:
            raise result
        else:
            supervision.warn(f"{result.label} is left out: {result.reason}")
    return started


def _some(blocks: Iterable[Block]) -> Iterator[Block]:
    empty = True
    for block in blocks:
        empty = False
        yield block
    if empty:
        raise HarnessError("there are no puzzles to run")


def _store(event: Event | None, writer: RunWriter, observer: Observer) -> None:
    if isinstance(event, Attempted):
        writer.add_attempts(event.block, event.series, event.start, event.attempts, event.machine)
        observer.advance(len(event.attempts), 0.0)
    elif isinstance(event, Judged):
        writer.add_verdicts(event.block, event.start, event.judgement)
        observer.advance(0, event.refereeing_s)
    writer.commit_if_due()
