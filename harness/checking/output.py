"""What a check found: for a person, as JSON, and as JUnit XML."""

from collections.abc import Sequence
from typing import Any
from xml.etree import ElementTree

from rich.console import Console

from harness.checking import causes
from harness.checking.checks import Checked, overall_status
from harness.formats.printable import printable
from harness.report import terminal
from harness.report.table import Table
from harness.report.words import counted

WORDS = {0: ("passed", "green"), 1: ("FAILED", "bold red"), 4: ("not checked", "yellow")}
COUNTED = {
    "correct": "correct",
    "wrong": "wrong",
    "crash": "crashed",
    "error": "raised",
    "unconfirmed": "unconfirmed",
    "timeout": "timed out",
    "memout": "out of memory",
}


def verdict_line(checked: Checked) -> str:
    result = checked.result
    if result.load_failure:
        return f"{result.solver}: FAILED: it could not be loaded: {result.load_failure}"
    counts = [f"{result.tally[key]:,} {word}" for key, word in COUNTED.items() if result.tally[key]]
    said = ", ".join(counts) or f"it {result.declined or 'answered nothing'}"
    return f"{result.solver}: {WORDS[checked.status][0]} in {result.seconds:.1f} s: {said}"


def causes_of(checked: Checked) -> list[str]:
    result = checked.result
    if result.load_failure:
        return [f"it could not be loaded: {result.load_failure}"]
    if not (result.failures or result.solved_any) and result.tally["timeout"]:
        return ["it solved nothing within the time limit, or only trivial puzzles"]
    if checked.status == 1 and not result.failures:
        return ["it ran past the limit on time or memory"]
    return [failure.cause for failure in result.failures]


def show(out: Console, checked: Checked, for_author: bool = False) -> None:
    """What is meant `for_author` leaves out the paths and commands of whoever ran the check."""
    result = checked.result
    for number, (failure, path) in enumerate(zip(result.failures, checked.saved, strict=True), 1):
        terminal.say(out, f"Cause {number} of {len(result.failures)}: {failure.cause}.", "bold")
        terminal.show_failure(
            out, failure, True, None if for_author else path, replay=not for_author
        )
    terminal.say(out, verdict_line(checked), WORDS[checked.status][1])
    for remark in result.remarks:
        terminal.say(out, f"  {remark}", "dim")
    if checked.status == 1 and not (result.failures or result.load_failure):
        terminal.say(out, f"  {counted(result.overran, 'attempt')} ran past --timeout or --memory")
    if (checked.status or for_author) and result.longest_timeout and not result.failures:
        limit, puzzle = result.longest_timeout
        said = f"  it had not finished this puzzle when it was stopped at {limit:.1f} s: {puzzle}"
        terminal.say(out, said, wrap=False)
    if result.failures and all(map(causes.is_on_bad_input, causes_of(checked))):
        advice = ". If it need not handle those, add --assume-valid" * (not for_author)
        terminal.say(out, f"  it failed only on puzzles that have no solution{advice}")
    if result.tally["unconfirmed"]:
        caution = (
            "unconfirmed answers may be wrong: refuting a count takes two independent referees"
        )
        terminal.say(out, f"  {caution}", "yellow")
    rules = [counted(len(result.rules), "rule set")] if result.rules[1:] else result.rules
    if covered := ", ".join([*rules, *result.families]):
        tasks = f"{'tasks' if result.tasks[1:] else 'task'} {', '.join(result.tasks)}"
        terminal.say(out, f"  on {covered}, with the {tasks}", "dim")
    for name in result.unchecked_families:
        if name not in result.families:
            advice = "give some of its problems, and --plugin if it is your own"
            terminal.say(out, f"  the family {name} was not checked: {advice}", "yellow")
    for name in result.unchecked:
        terminal.say(out, f"  the rule {name} was not checked: give some puzzles with it", "yellow")
    if result.unreached:
        left = counted(len(result.unreached), "more rule set")
        advice = "raise --budget, or pick some with --rules"
        terminal.say(out, f"  the budget ran out before {left}: {advice}", "yellow")
    if result.has_cases_left and result.solved_any:
        advice = "raise --budget, or run them all with --budget 0"
        terminal.say(out, f"  the budget ran out among the fixed cases: {advice}", "yellow")


def overview(everyone: Sequence[Checked]) -> Table:
    """A row for each solver, with the failure that matters the most."""
    rows = [
        [each.result.solver, WORDS[each.status][0], next(iter(causes_of(each)), "")]
        for each in everyone
    ]
    return Table(["solver", "result", "first cause"], rows, labels=3)


def as_json(everyone: Sequence[Checked]) -> dict[str, Any]:
    return {
        "passed": not overall_status(everyone),
        "solvers": [
            {
                "solver": checked.result.solver,
                "passed": not checked.status,
                **{key: checked.result.tally[key] for key in COUNTED},
                "rules": checked.result.rules,
                "families": checked.result.families,
                "unreached": checked.result.unreached,
                "tasks": checked.result.tasks,
                "seconds": checked.result.seconds,
                "fixed_cases_left": checked.result.has_cases_left,
                "notes": checked.result.remarks,
                "load_failure": checked.result.load_failure,
                "failures": [
                    failure.as_json() | {"cause": failure.cause, "saved": path and str(path)}
                    for failure, path in zip(checked.result.failures, checked.saved, strict=True)
                ],
            }
            for checked in everyone
        ],
    }


def as_text(checked: Checked, for_author: bool = False) -> str:
    return terminal.as_text(lambda out: show(out, checked, for_author))


def as_junit(everyone: Sequence[Checked]) -> bytes:
    """A test case for each solver."""
    failed = sum(checked.status != 0 for checked in everyone)
    root = ElementTree.Element("testsuites")
    totals = {"tests": str(len(everyone)), "failures": str(failed), "errors": "0"}
    suite = ElementTree.SubElement(root, "testsuite", totals, name="sudoku-harness check")
    for checked in everyone:
        name, seconds = printable(checked.result.solver), f"{checked.result.seconds:.3f}"
        case = ElementTree.SubElement(suite, "testcase", classname="check", name=name, time=seconds)
        if checked.status:
            failure = ElementTree.SubElement(
                case, "failure", message=printable(verdict_line(checked))
            )
            failure.text = as_text(checked)
        else:
            ElementTree.SubElement(case, "system-out").text = as_text(checked)
    xml: bytes = ElementTree.tostring(root, encoding="utf-8", xml_declaration=True)
    return xml
