"""The `compare` command."""

import shlex
import sys
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from typer import Option

from harness.cli import flags
from harness.cli.report import Known, show
from harness.cli.streams import tell
from harness.generating import suites
from harness.records.errors import HarnessError
from solvers import Task


def compare(
    puzzles: flags.Puzzles = None,
    solver: flags.Solvers = None,
    task: flags.TaskFlag = Task.OPTIMAL,
    limit: flags.Limit = 1000,
    timeout: flags.Timeout = 10.0,
    memory: flags.Memory = None,
    jobs: Annotated[int, Option(metavar="N", help="Attempts to run at the same time.")] = 1,
    repeat: Annotated[int, Option(metavar="N", help="Time each attempt N times.")] = 1,
    isomorphs: Annotated[
        int,
        Option(metavar="N", help="Run each puzzle in N forms: itself, and N - 1 shuffled copies."),
    ] = 1,
    seeds: Annotated[
        int, Option(metavar="N", help="Run each solver under N of its own seeds, and pool them.")
    ] = 1,
    vary: Annotated[
        list[str] | None,
        Option(metavar="NAME=A,B", help="Make a solver for each value of an option. Repeatable."),
    ] = None,
    by: flags.By = None,
    details: flags.Details = False,
    known: Known = None,
    first: flags.First = None,
    sample: flags.Sample = None,
    seed: flags.Seed = 0,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="The run's folder. By default, a new one in results/."),
    ] = None,
    resume: Annotated[
        bool,
        Option("--resume", help="Finish or extend the run in --out, or the newest that matches."),
    ] = False,
    shard: Annotated[
        str | None, Option(metavar="I/N", help="Run only part I of N, from 1. See: merge")
    ] = None,
    referee: flags.Referee = "auto",
    prove: Annotated[
        bool, Option("--prove", help="Back claims such as unique or optimal with checked proofs.")
    ] = False,
    proofs: Annotated[
        Path | None, Option(metavar="DIR", help="Prove, and keep each formula and proof here.")
    ] = None,
    logs: Annotated[
        bool, Option("--logs", help="Keep what each attempt prints, for the command logs.")
    ] = False,
    tag: Annotated[
        list[str] | None, Option(metavar="NAME=TEXT", help="A label for the run. Repeatable.")
    ] = None,
    no_report: Annotated[bool, Option("--no-report", help="Write no report.html.")] = False,
    no_save: Annotated[
        bool, Option("--no-save", help="Only print the summary: keep no run and no report.")
    ] = False,
    json: flags.Json = False,
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS", help="A Dask scheduler to run on, or: local")
    ] = None,
    *,
    reading: flags.Reading,
) -> int:
    """Run solvers on puzzles; judge, store and summarise."""
    from harness.cli.progress import Progress
    from harness.formats.invocation import program
    from harness.formats.known import read_known
    from harness.records.settings import Settings
    from harness.records.shards import Shard
    from harness.running.flattenings import folder_of_flattenings
    from harness.running.race import RunOptions, race
    from harness.running.specs import specs_of
    from harness.running.varying import varied
    from harness.store.rivals import Rivals

    prove |= proofs is not None
    settings = Settings(
        *(task, limit, timeout, memory, repeat, isomorphs, first, sample, seed),
        *(referee, prove, seeds, logs),
    )
    options, specs = reading.options(comparing=True, memory=memory), specs_of(solver)
    published = read_known(known)
    tags = flags.named("--tag", tag, "compiler=clang")
    values = flags.lists("--vary", vary, "seed=1,2")
    command = shlex.join([*program(), *sys.argv[1:]])
    names = puzzles or [str(reading.model or suites.DEFAULT)]
    progress = Progress(prove, referee)
    if no_save and (out or resume):
        raise HarnessError("--no-save keeps no run, so it cannot go with --out or --resume")
    with ExitStack() as stack:
        if no_save:
            out = Path(stack.enter_context(TemporaryDirectory(prefix="sudoku-harness-")))
        try:
            with progress:
                blocks = flags.find_puzzles(names, options, progress.warn)
                blocks.tell = progress.loading
                specs = varied(specs, values, progress.warn)
                running = RunOptions(
                    *(out, resume, jobs, cluster, proofs, tags),
                    known=published,
                    shard=Shard.of(shard),
                    by=by or (),
                    is_demo=not (puzzles or reading.model),
                )
                folder = race(blocks, specs, settings, running, command, progress)
        except KeyboardInterrupt:
            if (kept := progress.folder) and not no_save:
                tell(f"Interrupted. {kept} keeps what was done: add --resume to finish it.")
            elif not no_save and (kept := folder_of_flattenings(out)).is_dir():
                tell(f"Interrupted. {kept} keeps what was flattened: run the same command again.")
            raise
        with Rivals(folder) as run:
            page = not (no_report or no_save)
            return show(run, by, details, json, page=page, just_run=True, is_kept=not no_save)
