"""The times by a field of the problems: as a table, as records, and as a figure in text."""

import math
from collections.abc import Iterator
from typing import Any

from harness.analysis.scaling import Scaling, Spread, Step
from harness.analysis.summary import Standing, Summary
from harness.formats.printable import printable
from harness.report import words
from harness.report.table import Table

PLOT_WIDTH, LONGEST_NAME = 44, 24
PLOT_KEY = "● is the median, on a log scale. The line covers the middle half of the attempts."


def solvers(summary: Summary, scaling: Scaling) -> list[Standing]:
    """Those that have a time in it, best first."""
    return [s for s in summary.standings if any(s.position in t.spreads for t in scaling.steps)]


def value_of(step: Step) -> str:
    if step.value is None:
        return words.NOTHING
    return f"{step.value:g}" if isinstance(step.value, float) else str(step.value)


def solvability_varies(scaling: Scaling) -> bool:
    return all(
        any(getattr(step, name) for step in scaling.steps)
        for name in ("with_solution", "without_solution")
    )


def solvable_share(step: Step) -> float | None:
    """Among the problems for which that is known."""
    known = step.with_solution + step.without_solution
    return step.with_solution / known if known else None


def table(summary: Summary, scaling: Scaling) -> Table:
    shown, with_family = solvers(summary, scaling), len(scaling.families) > 1
    with_share, rows = solvability_varies(scaling), []
    for step in scaling.steps:
        share = solvable_share(step)
        rows.append(
            [str(step.family)] * with_family
            + [value_of(step), f"{step.problems:,}"]
            + [words.NOTHING if share is None else f"{share:.0%}"] * with_share
            + [_cell(step, standing) for standing in shown]
        )
    header = ["family"] * with_family + [str(scaling.field), "n"] + ["solvable"] * with_share
    header += [standing.label for standing in shown]
    return Table(header, rows, 1 + with_family, _caption(summary, scaling))


def _cell(step: Step, standing: Standing) -> str:
    if not (spread := step.spreads.get(standing.position)):
        return words.NOTHING
    out_of = f" of {spread.attempts:,} attempts" * (spread.attempts > step.problems)
    count = f" ({spread.solved_attempts:,}{out_of})" * (spread.solved_attempts < spread.attempts)
    if math.isinf(spread.median_s):
        return f"unsolved{count}"
    return words.seconds(spread.median_s, after="*" * standing.amortised + count)


def _caption(summary: Summary, scaling: Scaling) -> str:
    noun = summary.noun
    said = [f"Each solver's median time on the n {noun}s of each {scaling.field}."]
    if any(s.solved_attempts < s.attempts for t in scaling.steps for s in t.spreads.values()):
        said.append("In brackets is the number that it solved, where that is not all.")
    if solvability_varies(scaling):
        said.append("Solvable is the share that has a solution, of those for which that is known.")
    if any(standing.amortised for standing in solvers(summary, scaling)):
        said.append("* is an equal share of a batch's time.")
    if any(step.value is None for step in scaling.steps):
        said.append(
            f"The row {words.NOTHING} has the {noun}s whose file states no {scaling.field}."
        )
    return " ".join(said)


def records(summary: Summary, scaling: Scaling) -> list[dict[str, Any]]:
    """A record for each group and solver. A time is None if it is that of an unsolved problem."""
    return [
        ({"family": step.family} if step.family else {})
        | {str(scaling.field): step.value, "problems": step.problems}
        | {"solvable": solvable_share(step), "solver": standing.label}
        | {k: None if v == math.inf else v for k, v in vars(spread).items()}
        for step, standing, spread in spreads(summary, scaling)
    ]


def spreads(summary: Summary, scaling: Scaling) -> Iterator[tuple[Step, Standing, Spread]]:
    shown = solvers(summary, scaling)
    for step in scaling.steps:
        yield from (
            (step, s, step.spreads[s.position]) for s in shown if s.position in step.spreads
        )


def plot(summary: Summary, scaling: Scaling) -> list[str]:
    """The lines of a figure in text, with a block for each solver. Unsolved is the right edge."""
    found = list(spreads(summary, scaling))
    ends = [time for *_, spread in found for time in (spread.low_s, spread.median_s, spread.high_s)]
    if not (finite := [time for time in ends if 0 < time < math.inf]):
        return []
    highest = max(finite) if math.inf not in ends else summary.settings.timeout
    low = math.floor(math.log10(min(finite)))
    high = max(math.ceil(math.log10(highest)), low + 1)

    def column(time: float) -> int:
        power = min(max(math.log10(time or 10**low), low), high)
        return round((power - low) / (high - low) * (PLOT_WIDTH - 1))

    with_family = len(scaling.families) > 1
    names = {
        id(s): printable(f"{s.family} " * with_family + value_of(s))[-LONGEST_NAME:]
        for s in scaling.steps
    }
    margin, lines = max(map(len, names.values())) + 2, []
    for standing in solvers(summary, scaling):
        lines.append(printable(standing.label))
        for step, _, spread in (each for each in found if each[1] is standing):
            left, right = column(spread.low_s), column(spread.high_s)
            cells = ["─" if left <= at <= right else " " for at in range(PLOT_WIDTH)]
            cells[column(spread.median_s)] = "●" if spread.median_s < math.inf else ">"
            lines.append(f"{names[id(step)]:>{margin}} │{''.join(cells).rstrip()}")
    axis, labels = ["─"] * PLOT_WIDTH, ""
    for power in range(low, high + 1):
        axis[at := column(10.0**power)] = "┬"
        if at > len(labels) or not labels:
            unit = words.unit_for(10.0**power)
            labels = f"{labels:{at}}{10.0**power / words.UNITS[unit]:g} {unit}"
    return [*lines, f"{'':{margin}} └{''.join(axis)}", f"{'':{margin}}  {labels}"]
