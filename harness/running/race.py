"""A whole run, from solver specs and puzzles to a finished run folder."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import chain
from pathlib import Path

from harness import __version__
from harness.formats.inputs import Inputs
from harness.formats.selection import Dealer, select
from harness.isolation.process import make_room_for
from harness.records.blocks import Block
from harness.records.errors import HarnessError
from harness.records.fields import Field
from harness.records.known import KnownResult
from harness.records.origin import Sitting, now
from harness.records.settings import Settings
from harness.records.shards import Shard
from harness.running.flatteners import Flatteners
from harness.running.flattenings import Flattenings
from harness.running.folders import open_folder
from harness.running.isomorphs import warn_of_copies
from harness.running.local import run_locally
from harness.running.pickled_solvers import needs_a_copy
from harness.running.plan import Attempted, Event, Job, Judged, Plan
from harness.running.prover import prepare_folder
from harness.running.request import RunRequest
from harness.running.resuming import Earlier
from harness.running.rival_models import with_the_same_rivals
from harness.running.runner import Runner
from harness.running.starting import prepare_all, start_solvers
from harness.running.supervision.options import Supervision
from harness.running.supervision.supervisor import Supervisor
from harness.store.reader import RunReader
from harness.store.schema import FILE_NAME
from harness.store.writer import RunWriter
from solvers import registry
from solvers.spec import Spec

MOST_JOBS = 10_000
MOST_ATTEMPTS_ON_A_PUZZLE = 1_000_000
LONGEST_TIMEOUT = 1e30
"""Scores add up the limit for unsolved puzzles, and must stay finite."""


class Observer:
    """It is told how a run goes. This one passes on only the warnings."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        self.warn = warn

    def begin(self, folder: Path, done: int, total: int) -> None:
        """The run is stored, and `done` of its `total` attempts were made before."""

    def advance(self, attempts: int, refereeing_s: float) -> None:
        """So many more attempts were made, or so much more time went on judging them."""


@dataclass(frozen=True)
class RunOptions:
    """Where and how a run is carried out. All but `shard` may change when it resumes."""

    out: Path | None = None
    resume: bool = False
    jobs: int = 1
    cluster: object = None
    """The address of a Dask scheduler, or "local", or one of Dask's own cluster objects."""
    proofs: Path | None = None
    tags: Mapping[str, str] = field(default_factory=dict)
    """The user's labels for a new run."""
    core: int | None = None
    """The one processor core that every solver must run on, if there is one."""
    known: Sequence[KnownResult] = ()
    """Published results. If there are any, they replace those that a resumed run has."""
    shard: Shard | None = None
    by: Sequence[Field] = ()
    """The fields by which its reports show the times, unless they are asked for others."""
    is_demo: bool = False
    """Whether it has the default puzzles. Those are one batch, whose one time has no interval. So
    the default solvers are all timed on each puzzle alone."""


def race(
    blocks: Iterable[Block],
    specs: Sequence[Spec],
    settings: Settings,
    options: RunOptions,
    command: str,
    observer: Observer,
) -> Path:
    """Run, judge and store. With no `specs`, every default backend that is available runs."""
    _check_scale(settings, options)
    make_room_for(options.jobs * (len(specs) + len(registry.BUILT_IN)))  # Referees need some too.
    warn_once = cache(observer.warn)
    supervision = Supervision(
        warn_once, timed=True, jobs=options.jobs, core=options.core, logs=settings.logs
    )
    with ExitStack() as stack:
        started = start_solvers(specs, settings.limits, supervision, stack, options.is_demo)
        dealer = Dealer(options.shard) if options.shard else None
        earlier = None
        if options.resume:
            earlier = stack.enter_context(closing(Earlier(options.out, settings)))
            started = _in_order(started, earlier.labels)
        flattenings = stack.enter_context(Flattenings(options.out, earlier))
        chosen = stack.enter_context(
            closing(_chosen(blocks, settings, dealer, flattenings, supervision))
        )
        problems = warn_of_copies(with_the_same_rivals(chosen), settings.isomorphs, observer.warn)
        if first := next(problems, None):
            structure, problems = first.batch.structure, chain([first], problems)
            entrants = prepare_all(started, structure, settings.query.on(structure))
        elif dealer and dealer.dealt:
            entrants = [each.entrant for each in started]
        else:
            raise HarnessError("there are no puzzles to run")
        job = Job(settings, [each.spec for each in started], entrants, proofs=_proofs(options))
        runner = stack.enter_context(closing(Runner(job, supervision, started)))
        runner.referees.check()
        if first:
            runner.referees.warn_if_related(started, structure, settings.query.on(structure))
        execute = _executor(job, runner, options, supervision, stack)

        to_copy = list(filter(needs_a_copy, job.specs))
        inputs = blocks if isinstance(blocks, Inputs) else None
        request = RunRequest(
            problems,
            settings,
            entrants,
            command,
            options.jobs,
            options.tags,
            to_copy,
            inputs,
            dealer,
        )
        writer = stack.enter_context(
            open_folder(options.out, options.resume, request, observer.warn)
        )
        flattenings.discard()
        run = stack.enter_context(RunReader(writer.folder))
        done, total = run.attempts_stored(), run.attempts_planned()
        if options.known:
            writer.describe(known=options.known)
        if options.by:
            writer.describe(by=list(options.by))
        if done < total:
            jobs = options.jobs if options.cluster in (None, "local") else None
            sitting = Sitting(now(), command, __version__, jobs, [each.label for each in entrants])
            writer.describe(sittings=[*run.sittings, sitting])
        observer.begin(writer.folder, done, total)
        with closing(execute(Plan(run))) as events:
            for event in events:
                _store(event, writer, observer)
        return writer.folder


def _chosen(
    blocks: Iterable[Block],
    settings: Settings,
    dealer: Dealer | None,
    flattenings: Flattenings,
    supervision: Supervision,
) -> Generator[Block, None, None]:
    """Read the run's problems. Models are flattened under `--jobs`, unless that was done before."""
    recall, pool = flattenings.recall, None
    if isinstance(blocks, Inputs):
        blocks.failed_before, blocks.keep = list(flattenings.failures()), flattenings.keep
    with ExitStack() as stack:
        if supervision.jobs > 1:
            pool = stack.enter_context(closing(Flatteners(supervision.jobs, supervision)))
        first, sample = settings.first, settings.sample
        yield from select(blocks, first, sample, settings.seed, dealer, recall, pool)


def _in_order(started: Sequence[Supervisor], labels: list[str]) -> list[Supervisor]:
    """The solvers that have these labels, in that order, and then the others."""
    places = {label: place for place, label in enumerate(labels)}
    return sorted(started, key=lambda each: places.get(each.entrant.label, len(labels)))


def _proofs(options: RunOptions) -> Path | None:
    """Proofs are named by their problems' indices, so each shard has a folder of its own."""
    if not (folder := options.proofs):
        return None
    own = folder / f"shard-{options.shard.number}" if options.shard else folder
    return prepare_folder(own, _continues_a_run(options))


def _continues_a_run(options: RunOptions) -> bool:
    """With an --out that holds no run, --resume starts a new one."""
    try:
        return options.resume and (options.out is None or (options.out / FILE_NAME).exists())
    except OSError:  # Opening the run reports that.
        return options.resume


def _check_scale(settings: Settings, options: RunOptions) -> None:
    """Refuse numbers that no run could finish with. Stored runs are not held to these limits."""
    if not 1 <= options.jobs <= MOST_JOBS:
        raise HarnessError(f"--jobs must be from 1 to {MOST_JOBS:,}, not {options.jobs}")
    if (each := settings.tries * settings.isomorphs) > MOST_ATTEMPTS_ON_A_PUZZLE:
        raise HarnessError(
            f"--repeat, --seeds and --isomorphs ask each solver for {each:,} attempts on each "
            f"puzzle, but the limit is {MOST_ATTEMPTS_ON_A_PUZZLE:,}"
        )
    if settings.timeout > LONGEST_TIMEOUT:
        raise HarnessError(
            f"--timeout must be at most {LONGEST_TIMEOUT:g}, not {settings.timeout:g}"
        )


def _executor(
    job: Job, first: Runner, options: RunOptions, supervision: Supervision, stack: ExitStack
) -> Callable[[Plan], Generator[Event | None, None, None]]:
    """Set up whatever will work through the plan: a cluster, or runners on this machine."""
    if options.cluster:
        from harness.running.cluster.client import Cluster

        first.close()
        return stack.enter_context(
            Cluster(options.cluster, job, options.jobs, supervision.warn)
        ).run
    others = [
        stack.enter_context(closing(Runner(job, supervision))) for _ in range(options.jobs - 1)
    ]
    return partial(run_locally, runners=[first, *others], stop=supervision.stop)


def _store(event: Event | None, writer: RunWriter, observer: Observer) -> None:
    if isinstance(event, Attempted):
        place = event.block, event.series, event.start
        writer.add_attempts(*place, event.attempts, event.machine, event.decomposed, event.claimant)
        observer.advance(len(event.attempts), 0.0)
    elif isinstance(event, Judged):
        writer.add_verdicts(event.block, event.start, event.judgement)
        observer.advance(0, event.refereeing_s)
    writer.commit_if_due()
