"""Results in a terminal. Users' text is passed as `Text`, so Rich never reads it as markup."""

from collections.abc import Callable

from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.table import Table as RichTable
from rich.text import Text

from harness.analysis.failures import AnyFailure
from harness.analysis.summary import Summary
from harness.formats.printable import printable
from harness.report import by_field, by_group, by_problem, by_solver, commentary, known
from harness.report.table import Table
from harness.report.views import view_of
from harness.report.words import counted

GUTTER = 2
WIDEST_NAME = 36
"""A longer name is wrapped, if that keeps its table in one piece."""
ALARMS = {"wrong": "bold red", "crashed": "red", "raised": "red", "timed out": "yellow"}
MOST_OBJECTIVES, MOST_BESIDE_KNOWN = 10, 40


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would exit with status 1, which here means a wrong answer


def console(plain: bool = False) -> Console:
    """Return a console for stdout. Output to a file or pipe is not wrapped."""
    out = _Console(
        highlight=False, markup=False, emoji=False, force_terminal=False if plain else None
    )
    if not out.is_terminal:
        out.width = 1000
    return out


def as_text(show: Callable[[Console], None]) -> str:
    """What a function shows on a console, as plain text."""
    out = console(plain=True)
    with out.capture() as captured:
        show(out)
    return captured.get()


def say(out: Console, text: str, style: str = "", wrap: bool = True) -> None:
    """Print a line. Pass `wrap=False` for text that will be copied, such as a command."""
    out.print(Text(printable(text), style), soft_wrap=not (wrap and out.is_terminal))


def show_table(out: Console, table: Table) -> None:
    """Columns that do not fit go into a second table below, so that no number is cut short."""
    rows = [list(map(printable, row)) for row in [table.header, *table.rows]]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    widths[: table.labels] = [min(width, WIDEST_NAME) for width in widths[: table.labels]]
    is_too_wide = sum(widths) + GUTTER * (len(widths) - 1) > out.width
    gutter = 1 if table.may_be_tight and is_too_wide else GUTTER
    names = list(range(table.labels))
    parts = [names.copy()]
    for column in range(table.labels, len(widths)):
        needed = sum(widths[each] + gutter for each in [*parts[-1], column]) - gutter
        if needed > out.width and parts[-1] != names:
            parts.append(names.copy())
        parts[-1].append(column)
    for part in parts:
        drawn = RichTable(
            box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, padding=(0, gutter - 1, 0, 0)
        )
        for at in part:
            side: JustifyMethod = "left" if at in names else "right"
            drawn.add_column(
                Text(rows[0][at]), justify=side, overflow="fold", no_wrap=at not in names
            )
        for row in rows[1:]:
            styles = [ALARMS.get(rows[0][at], "") if row[at] != "0" else "dim" for at in part]
            drawn.add_row(*map(Text, (row[at] for at in part), styles))
        out.print(drawn)
        out.print()


def show_summary(out: Console, summary: Summary, details: bool = False) -> None:
    measured = summary.measurements
    for failure in measured.failures:
        show_failure(out, failure, replay=summary.folder is not None)
    if more := sum(s.failures for s in summary.standings) - len(measured.failures):
        listed = ": the page groups them by cause, and `export` lists them" * bool(summary.folder)
        say(out, f"{counted(more, 'more failed attempt')}{listed}.")
        out.print()
    if measured.file_faults:
        faults = counted(measured.file_fault_count, "wrong claim")
        say(out, f"The puzzle files make {faults}, for which no solver is blamed:", "yellow")
        for fault in measured.file_faults:
            say(out, f"  {fault}")
        out.print()
    say(out, commentary.headline(summary), "bold")
    say(out, commentary.description(summary), "dim")
    out.print()
    show_table(out, by_solver.ranking(summary))
    for note in commentary.notes(summary):
        say(out, note, "dim")
    out.print()
    for line in commentary.introductions(summary):
        say(out, line, "dim")
    for field in summary.groups:
        _show_captioned(out, by_group.table(summary, field))
    if measured.matches.by_problem and len(measured.optimised) <= MOST_BESIDE_KNOWN:
        _show_captioned(out, by_problem.objectives(summary))
    elif measured.matches.by_problem or not summary.has_groups:
        _show_captioned(out, by_problem.objectives(summary, MOST_OBJECTIVES))
    if details:
        _show_captioned(out, by_solver.details(summary))
    for scaling in summary.scalings:
        _show_captioned(out, by_field.table(summary, scaling))
        if plot := by_field.plot(summary, scaling):
            for line in plot:
                say(out, line, wrap=False)
            say(out, by_field.PLOT_KEY, "dim")
    for alarm in known.alarms(summary):  # These come last, so that no table scrolls them away.
        say(out, alarm, "bold red")


def _show_captioned(out: Console, table: Table) -> None:
    if table.rows:
        out.print()
        show_table(out, table)
        say(out, table.caption, "dim")
        out.print()


def show_failure(out: Console, failure: AnyFailure, replay: bool = True) -> None:
    describe_failure(out, failure)
    if replay:
        say(out, f"  replay: {failure.replay}", wrap=False)
    out.print()


def describe_failure(out: Console, failure: AnyFailure, drawn: bool = False) -> None:
    verbs = {"wrong": "is wrong", "crash": "crashed", "error": "raised", "timeout": "hangs"}
    reason, *trace = failure.reason.split("\n")
    say(out, f"{failure.solver} {verbs[failure.kind]} on {failure.name}: {reason}", "red")
    for line in trace:
        say(out, f"  | {line}", "red", wrap=False)
    view = view_of(failure.structure.family)
    if (drawn or view.is_always_drawn) and (picture := view.drawing(failure)):
        out.print(picture, soft_wrap=True)
    for label, text in (view.caption(failure), ("compiler", failure.structure.compiler)):
        if text:
            say(out, f"  {label}: {text}", wrap=False)
