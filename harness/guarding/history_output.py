"""A history: in the terminal, as JSON, and as a page."""

from dataclasses import asdict
from typing import Any

from rich.console import Console

from harness.analysis.diff import Change
from harness.analysis.intervals import Ratio
from harness.guarding.history import History, Point, Regression
from harness.report import terminal, words
from harness.report.table import Table
from harness.report.words import NOTHING, counted

LONGEST_SUBJECT = 40
UNCLEAR = ("inconclusive", "untested")
CAPTION = (
    "Each ratio is the time on a typical problem, over that of the previous version, or of the "
    "first. In brackets are the ratios that a test at the 5% level does not rule out."
)


def headline(history: History) -> str:
    if history.regressions:
        return f"{counted(len(history.regressions), 'regression')} found."
    if history.exit_status:
        return "Nothing was tested: no two versions of a solver have enough times to compare."
    unclear = sum(
        any(change and change.verdict in UNCLEAR for change in (point.step, point.overall))
        for point in history.points
    )
    doubt = f", but {counted(unclear, 'version')} may or may not be slower" * bool(unclear)
    return f"No regression was found{doubt}. The threshold is {100 * history.threshold:g}%."


def sentence(regression: Regression) -> str:
    point, change = regression.point, regression.change
    start = f"At {point.name} ({point.about}), {point.solver}"
    if not change:
        return f"{start} {point.unusable}."
    if regression.kind == "wrong":
        example = change.examples[0].partition("\n")[0].replace(": ", " it ", 1)
        return f"{start} newly fails on {change.broken:,} of {change.puzzles:,}. On {example}."
    if change.lost.count:
        return f"{start} no longer solves {change.lost.count:,} of {change.puzzles:,}."
    if change.speed.verdict != "slower":
        return f"{start} reaches a worse objective."
    took = f"{start} takes {words.factor(change.speed.ratio)} the time"
    if change.speed.total:
        took = f"{start} takes {words.three_digits(change.speed.total)}× the total time"
    if regression.against == "previous":
        return f"{took} of {point.reference}."
    return f"{took} of the first version, though no one step was clearly slower."


def tables(history: History) -> dict[str, Table]:
    """A table for each solver."""
    found: dict[str, Table] = {}
    of_runs = any(point.run for point in history.points)
    header = ["commit and run" if of_runs else "commit", "started" if of_runs else "subject"]
    has_tags = any(point.tags for point in history.points)
    header += ["tags"] * has_tags + ["verdict", "vs previous", "vs first"]
    for point in history.points:
        cut = point.about[:LONGEST_SUBJECT] + "…" * (len(point.about) > LONGEST_SUBJECT)
        tags = [" ".join(f"{name}={text}" for name, text in point.tags.items())] * has_tags
        ratios = [words.factor(ratio_of(each), True) for each in (point.step, point.overall)]
        table = found.setdefault(point.solver, Table(header, [], labels=len(header) - 2))
        table.rows.append([point.name, cut, *tags, _verdict(point), *ratios])
    return found


def ratio_of(change: Change | None) -> Ratio | None:
    return change.speed.ratio if change else None


def _verdict(point: Point) -> str:
    if point.is_baseline or point.unusable:
        return "first" if point.is_baseline else "unusable"
    if point.is_broken:
        return "broken"
    return point.step.verdict if point.step else NOTHING


def caption(history: History) -> str:
    is_dirty = any(point.dirty for point in history.points)
    return CAPTION + " + marks a run with changes that were not committed." * is_dirty


def show(out: Console, history: History) -> None:
    for solver, table in tables(history).items():
        terminal.say(out, solver, "bold")
        terminal.show_table(out, table)
    terminal.say(out, caption(history), "dim")
    out.print()
    for each in history.regressions:
        style = "bold red" if each.kind == "wrong" else "bold yellow"
        terminal.say(out, f"{each.kind.upper():7} {sentence(each)}", style)
    terminal.say(out, headline(history), "bold")


def as_json(history: History) -> dict[str, Any]:
    return {
        "regressions": [
            {
                "commit": each.point.commit,
                "kind": each.kind,
                "solver": each.point.solver,
                "run": each.point.run,
                "against": each.against,
                "detail": sentence(each),
            }
            for each in history.regressions
        ],
        "points": [asdict(point) | {"verdict": _verdict(point)} for point in history.points],
        "threshold": history.threshold,
    }
