"""What a check found: for a person, for each solver's author, and as JSON, JUnit XML and CSV."""

import re
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from rich.console import Console

from harness.analysis.failures import AnyFailure
from harness.analysis.result_arrays import STATUSES
from harness.checking import causes, tried
from harness.checking.reports.report import BugReport
from harness.checking.result import Result, overall_status
from harness.formats.printable import printable
from harness.report import rows, terminal
from harness.report.table import Table
from harness.report.views import view_of
from harness.report.words import counted

WORDS = {0: ("passed", "green"), 1: ("FAILED", "bold red"), 4: ("not checked", "yellow")}
COUNTED = ("correct", "wrong", "crash", "error", "unconfirmed", "timeout", "memout")
MOST_LINES, MOST_SOLUTIONS = 30, 6
LONGEST_LINE, WIDEST_LIST = 300, 120


def verdict_line(result: Result) -> str:
    if result.load_failure:
        return f"{result.solver}: FAILED: it could not be loaded: {result.load_failure}"
    counts = [f"{result.tally[key]:,} {STATUSES[key].name}" for key in COUNTED if result.tally[key]]
    said = ", ".join(counts) or f"it {result.declined or 'answered nothing'}"
    return f"{result.solver}: {WORDS[result.status][0]} in {result.seconds:.1f} s: {said}"


def causes_of(result: Result) -> list[str]:
    if result.load_failure:
        return [f"it could not be loaded: {result.load_failure}"]
    if not (result.failures or result.solved_any) and result.tally["timeout"]:
        return ["it solved nothing within the time limit, or only trivial problems"]
    if result.status == 1 and not result.failures:
        return ["it ran past the limit on time or memory"]
    return [failure.cause for failure in result.failures]


def show(out: Console, result: Result, for_author: bool = False) -> None:
    """What is meant `for_author` leaves out the paths and commands of whoever ran the check."""
    for number, (failure, saved, report) in enumerate(result.findings, 1):
        terminal.say(out, f"Cause {number} of {len(result.failures)}: {failure.cause}.", "bold")
        terminal.describe_failure(out, failure, drawn=True)
        if report:
            _show_report(out, failure, report)
        if not for_author:
            _show_places(out, failure, saved, report)
        out.print()
    terminal.say(out, verdict_line(result), WORDS[result.status][1])
    for remark in result.remarks:
        terminal.say(out, f"  {remark}", "dim")
    if result.status == 1 and not (result.failures or result.load_failure):
        terminal.say(out, f"  {counted(result.overran, 'attempt')} ran past --timeout or --memory")
    if (result.status or for_author) and result.longest_timeout and not result.failures:
        limit, problem = result.longest_timeout
        said = f"  it had not finished this one when it was stopped at {limit:.1f} s: {problem}"
        terminal.say(out, said, wrap=False)
    if result.failures and all(map(causes.is_on_bad_input, causes_of(result))):
        advice = ". If it need not handle those, add --assume-valid" * (not for_author)
        terminal.say(out, f"  it failed only on puzzles that have no solution{advice}")
    if result.tally["unconfirmed"]:
        caution = (
            "unconfirmed answers may be wrong: refuting a count takes two independent referees"
        )
        terminal.say(out, f"  {caution}", "yellow")
    for line in tried.lines(result, min(out.width, WIDEST_LIST), is_whole=not out.is_terminal):
        terminal.say(out, line, "dim")
    for gap in result.gaps:
        terminal.say(out, f"  {gap}", "yellow")
    if result.unreached:
        left = counted(len(result.unreached), "more rule set")
        advice = "raise --budget, or pick some with --rules"
        terminal.say(out, f"  the budget ran out before {left}: {advice}", "yellow")
    if result.has_cases_left and result.solved_any:
        advice = "raise --budget, or run them all with --budget 0"
        terminal.say(out, f"  the budget ran out among the fixed cases: {advice}", "yellow")


def _show_report(out: Console, failure: AnyFailure, report: BugReport) -> None:
    texts = {path: report.text_of(path).splitlines() for path in report.inputs}
    short = {path: lines for path, lines in texts.items() if len(lines) <= MOST_LINES}
    if not (short or failure.givens):
        _quote(out, "the problem:", view_of(failure.structure.family).statement(failure.puzzle))
    for path, lines in short.items():
        _quote(out, f"the file {path.name}:", lines or ["(it is empty)"])
    sentence, *solutions = report.right_answer
    first = solutions[:MOST_SOLUTIONS] + ["..."] * (len(solutions) > MOST_SOLUTIONS)
    _quote(out, f"the right answer: {sentence}", first, margin="")
    if report.fault and failure.reason not in report.fault:
        _remark(out, _cut(report.fault))
    if output := report.output:
        for place, text in output.texts.items():
            _quote(out, f"what came back, in {place}:", text.splitlines())
        if output.status != 0 or not output.texts:
            terminal.say(out, f"  {output.ending}")
    for note in report.notes:
        _remark(out, note, "yellow")


def _remark(out: Console, text: str, style: str = "") -> None:
    for line in textwrap.wrap(printable(text), out.width - 2):
        terminal.say(out, f"  {line}", style)


def _quote(out: Console, title: str, lines: Sequence[str], margin: str = "| ") -> None:
    """Of too many lines, show the first and the last. The report's page has them all."""
    terminal.say(out, f"  {title}")
    shown = [f"{margin}{_cut(line.expandtabs())}" for line in lines]
    if (more := len(lines) - MOST_LINES) > 1:
        shown[MOST_LINES // 2 : -MOST_LINES // 2] = [f"... {more:,} more lines ..."]
    for line in shown:
        terminal.say(out, f"    {line}", wrap=False)


def _cut(line: str) -> str:
    return line if len(line) <= LONGEST_LINE else f"{line[:LONGEST_LINE]} ..."


def _show_places(
    out: Console, failure: AnyFailure, saved: Path | None, report: BugReport | None
) -> None:
    """The replay of an instance spells out all its JSON, so it is left to --json."""
    for label, text in (
        ("run   ", report and report.command),
        ("report", report and report.page),
        ("saved ", saved),
        ("replay", (failure.givens or not report) and failure.replay),
    ):
        if text:
            terminal.say(out, f"  {label}: {text}", wrap=False)


def overview(everyone: Sequence[Result]) -> Table:
    """A row for each solver, with the failure that matters the most."""
    cells = [[it.solver, WORDS[it.status][0], next(iter(causes_of(it)), "")] for it in everyone]
    return Table(["solver", "result", "first cause"], cells, labels=3)


def as_json(everyone: Sequence[Result]) -> dict[str, Any]:
    return {
        "passed": not overall_status(everyone),
        "solvers": [
            {
                "solver": result.solver,
                "passed": not result.status,
                **{key: result.tally[key] for key in COUNTED},
                "rules": result.rules,
                "families": result.families,
                **tried.as_json(result),
                "unreached": result.unreached,
                "tasks": result.tasks,
                "seconds": result.seconds,
                "fixed_cases_left": result.has_cases_left,
                "notes": result.remarks,
                "load_failure": result.load_failure,
                "failures": [
                    failure.as_json()
                    | {"cause": failure.cause, "saved": saved and str(saved)}
                    | {"report": report and report.as_json()}
                    for failure, saved, report in result.findings
                ],
            }
            for result in everyone
        ],
    }


def as_text(result: Result, for_author: bool = False) -> str:
    return terminal.as_text(lambda out: show(out, result, for_author))


def as_junit(everyone: Sequence[Result]) -> bytes:
    """A test case for each solver."""
    failed = sum(result.status != 0 for result in everyone)
    root = ElementTree.Element("testsuites")
    totals = {"tests": str(len(everyone)), "failures": str(failed), "errors": "0"}
    suite = ElementTree.SubElement(root, "testsuite", totals, name="sudoku-harness check")
    for result in everyone:
        name, seconds = printable(result.solver), f"{result.seconds:.3f}"
        case = ElementTree.SubElement(suite, "testcase", classname="check", name=name, time=seconds)
        if result.status:
            failure = ElementTree.SubElement(
                case, "failure", message=printable(verdict_line(result))
            )
            failure.text = as_text(result)
        else:
            ElementTree.SubElement(case, "system-out").text = as_text(result)
    xml: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return xml


def write_feedback(everyone: Sequence[Result], folder: Path) -> None:
    """Write a page for each solver's author, named by its label with no unsafe characters."""
    folder.mkdir(parents=True, exist_ok=True)
    taken = set[str]()
    for result in everyone:
        stem = name = re.sub(r"[^\w.-]+", "_", result.solver).lstrip(".")[:50] or "_"
        number = 1
        while name.casefold() in taken:
            name = f"{stem}-{(number := number + 1)}"
        taken.add(name.casefold())
        text = as_text(result, for_author=True)
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")


def write_csv(everyone: Sequence[Result], path: Path) -> None:
    records = [
        {
            "solver": each.solver,
            "result": WORDS[each.status][0].lower(),
            **{key: each.tally[key] for key in COUNTED},
            "seconds": round(each.seconds, 2),
            "causes": "; ".join(causes_of(each)),
        }
        for each in everyone
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as out:
        rows.write_csv(records, out, list(records[0]))
