"""Results in a terminal. All that comes from users goes in as `Text`, and so is never markup."""

from collections.abc import Sequence
from pathlib import Path

from rich import box
from rich.cells import cell_len
from rich.console import Console, JustifyMethod
from rich.table import Table as RichTable
from rich.text import Text

from harness.analysis.diff import Change, Diff
from harness.analysis.failures import Failure
from harness.analysis.summary import Summary
from harness.formats.printable import printable
from harness.report import tables, words
from harness.report.words import counted
from solvers import Rules
from solvers.sudoku.notation import cell_name

GUTTER = 2
ALARMS = {"wrong": "bold red", "crashed": "red", "raised": "red", "timed out": "yellow"}


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError  # Rich would exit with status 1, which here means a wrong answer


def console(plain: bool = False) -> Console:
    """For stdout. What goes to a file or pipe is never squeezed to fit."""
    out = _Console(
        highlight=False, markup=False, emoji=False, force_terminal=False if plain else None
    )
    if not out.is_terminal:
        out.width = 1000
    return out


def say(out: Console, text: str, style: str = "", wrap: bool = True) -> None:
    """What is there to be copied, such as a command, must not be wrapped."""
    out.print(Text(printable(text), style), soft_wrap=not (wrap and out.is_terminal))


def show_table(out: Console, table: tables.Table) -> None:
    """Columns that do not fit go into a second table below: no figure is ever cut."""
    rows = [list(map(printable, row)) for row in [table.header, *table.rows]]
    widths = [max(map(cell_len, column)) + GUTTER for column in zip(*rows, strict=True)]
    names = list(range(table.labels))
    parts = [names.copy()]
    for column in range(table.labels, len(widths)):
        needed = sum(widths[each] for each in [*parts[-1], column]) - GUTTER
        if needed > out.width and parts[-1] != names:
            parts.append(names.copy())
        parts[-1].append(column)
    for part in parts:
        drawn = RichTable(
            box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, padding=(0, 1, 0, 0)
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


def show_summary(out: Console, summary: Summary) -> None:
    measured = summary.measurements
    for failure in measured.failures:
        show_failure(out, failure)
    if more := sum(s.failures for s in summary.standings) - len(measured.failures):
        say(out, f"{counted(more, 'more failed attempt')}: `export` lists them all.")
        out.print()
    if measured.file_faults:
        faults = counted(measured.file_fault_count, "wrong claim")
        say(out, f"The puzzle files make {faults}, for which no solver is blamed:", "yellow")
        for fault in measured.file_faults:
            say(out, f"  {fault}")
        out.print()
    say(out, words.headline(summary), "bold")
    say(out, words.description(summary), "dim")
    out.print()
    show_table(out, tables.ranking(summary))
    for note in words.notes(summary):
        say(out, note, "dim")


def show_failure(
    out: Console, failure: Failure, drawn: bool = False, saved: Path | None = None
) -> None:
    verb = {"wrong": "is wrong", "crash": "crashed", "error": "raised"}[failure.kind]
    say(out, f"{failure.solver} {verb} on {failure.name}: {failure.reason}", "red")
    if drawn:
        out.print(drawing(failure), soft_wrap=True)
    for label, text in (("puzzle", failure.text), ("saved ", saved), ("replay", failure.replay)):
        if text:
            say(out, f"  {label}: {text}", wrap=False)
    out.print()


def drawing(failure: Failure) -> Text:
    """The puzzle, and beside it the solver's grid, with the offending cells in brackets."""
    rules = failure.puzzle.rules
    pictures = {"puzzle": _picture(rules, failure.puzzle.cells, ())}
    if failure.grid:
        pictures["its answer"] = _picture(rules, failure.grid, failure.marked)
    if rules.regions:
        pictures["regions"] = _picture(
            rules, [r - min(rules.regions) + 1 for r in rules.regions], ()
        )
    width = max(len(line) for picture in pictures.values() for line in picture) + 4
    rows = zip(*([name, *lines] for name, lines in pictures.items()), strict=True)
    lines = ["  " + "".join(part.ljust(width) for part in row).rstrip() for row in rows]
    for number, cage in enumerate(rules.cages, 1):
        cells = " ".join(cell_name(cell, rules.size) for cell in cage.cells)
        lines.append(f"  cage {number}: {cells} = {cage.sum}")
    text = Text("\n".join(lines))
    text.highlight_regex(r"\[[^\]]*\]", "bold red reverse")
    return text


def _picture(rules: Rules, cells: Sequence[int], marked: Sequence[int]) -> list[str]:
    size, digits = rules.size, len(str(max(rules.size, *cells)))
    high, wide = rules.box or (size, size)
    shown = [
        ("[{}]" if cell in marked else " {} ").format(str(value or ".").rjust(digits))
        for cell, value in enumerate(cells)
    ]
    lines = []
    for row in range(size):
        parts = ["".join(shown[at : at + wide]) for at in range(row * size, (row + 1) * size, wide)]
        if row and row % high == 0:
            lines.append("+".join("-" * len(part) for part in parts))
        lines.append("|".join(parts))
    return lines


def show_diff(out: Console, diff: Diff) -> None:
    """What broke first, then slowdowns, speed-ups, the unchanged, and search statistics."""
    if not diff.changes:
        say(out, "Nothing in common: no solver met the same puzzle in both.", "bold")
    for change in (change for change in diff.changes if change.broken):
        broken = f"{change.broken:,} of {counted(change.puzzles, 'puzzle')}"
        say(out, f"BROKEN  {_name(change)}: newly fails on {broken}", "bold red")
        for example in change.examples:
            say(out, f"          {example}")
    styles = {"slower": "bold yellow", "faster": "green", "same": "", "untested": "dim"}
    for verdict, style in styles.items():
        for change in (change for change in diff.changes if change.speed.verdict == verdict):
            tag = verdict.upper() if verdict == "slower" else verdict
            say(out, f"{tag:7} {_name(change)}: {_speed(change)}", style)
    for change in diff.changes:
        if change.mended:
            say(
                out,
                f"mended  {_name(change)}: no longer fails on {counted(change.mended, 'puzzle')}",
            )
        for name, (old, new) in change.statistics.items():
            say(out, f"search  {_name(change)}: {name} went from {old:,.0f} to {new:,.0f}")


def _name(change: Change) -> str:
    return change.new if change.old == change.new else f"{change.old} -> {change.new}"


def _speed(change: Change) -> str:
    speed = change.speed
    if speed.ratio is None:
        return "no puzzle was timed in both"
    said = f"{words.times(speed.ratio)} the time ({words.interval(speed.ratio)})"
    if speed.verdict == "untested":
        said += "; it takes 5 puzzles, or 5 batches (try --repeat 5)"
    if speed.drift != 1:
        said += f", after allowing for {speed.drift - 1:+.0%} machine drift"
    if change.newly_unsolved:
        said += f"; now out of time or memory on {counted(change.newly_unsolved, 'puzzle')}"
    return said
