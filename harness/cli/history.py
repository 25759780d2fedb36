"""The `history` command."""

from functools import cache
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from harness.cli import flags
from harness.cli.gate import Trial
from harness.cli.streams import print_json, reader_may_leave, tell, warn
from harness.records.errors import HarnessError


def history(
    inputs: Annotated[
        list[str] | None,
        Argument(metavar="RUN...", help="Stored runs or, with --commits, the puzzles."),
    ] = None,
    commits: Annotated[
        str | None, Option(metavar="A..B", help="Run the solver at A, and at each commit up to B.")
    ] = None,
    threshold: Annotated[
        float | None,
        Option(metavar="PERCENT", help="The smallest slowdown that counts: 5, or for runs 10."),
    ] = None,
    out: Annotated[Path, Option(metavar="DIR", help="Where to write history.html.")] = Path(
        "results"
    ),
    no_report: Annotated[bool, Option("--no-report", help="Write no page.")] = False,
    json: flags.Json = False,
    *,
    trial: Trial,
) -> int:
    """Show a trend over runs or commits, and name where answers broke (exit 1) or time rose (3)."""
    from harness.analysis.diff import as_fraction
    from harness.guarding import history_output, history_page
    from harness.guarding.history import over_commits, over_runs
    from harness.report import terminal

    fraction = as_fraction((5 if commits else 10) if threshold is None else threshold)
    if commits:
        with trial.gate(inputs, fraction) as gate:
            found = over_commits(gate.copies.repository.revisions(commits), gate)
    elif trial.solver or trial.build or not inputs:
        raise HarnessError("name some stored runs, or else give --commits A..B and -s SPEC")
    else:
        found = over_runs(list(map(Path, inputs)), fraction, cache(warn))
    console = terminal.console()
    with reader_may_leave():
        print_json(history_output.as_json(found)) if json else history_output.show(console, found)
    if not no_report:
        tell(f"Page: {history_page.write_page(found, out / 'history.html')}")
    return found.exit_status
