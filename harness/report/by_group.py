"""The table that ranks the solvers apart on each family of problems."""

from dataclasses import asdict
from typing import Any

from harness.analysis.ranking import Group, Place
from harness.analysis.summary import Summary
from harness.report import words
from harness.report.table import Table


def families(summary: Summary) -> Table:
    """A row for each family, and one for the whole run. No rows if there is only one family."""
    places = {
        s.position: Place(s.rank, s.solved, s.declined, s.par2_s or 0, s.borda)
        for s in summary.ranked
    }
    whole = Group("all", summary.puzzles, summary.by_points, places)
    rows = [
        [group.name, f"{group.problems:,}"]
        + [_cell(group.places[standing.position], group) for standing in summary.ranked]
        for group in ([*summary.families, whole] if summary.families else [])
    ]
    return Table(["family", "n", *(s.label for s in summary.ranked)], rows, may_be_tight=True)


def _cell(place: Place, group: Group) -> str:
    if place.declined == group.problems:
        return words.NOTHING
    if group.by_points and place.points is not None:
        score = f"{_short(place.points)}pt"
    elif place.solved == group.problems:
        score = _short_time(place.par2_s)
    else:
        score = f"{place.solved:,}/{group.problems:,}"
    return f"{score} #{place.rank}" if place.rank else score


def _short(value: float) -> str:
    return f"{value:.1f}" if value < 9.95 else f"{value:,.0f}"


def _short_time(seconds: float) -> str:
    for unit, scale in (("s", 1), ("ms", 1e-3)):
        if seconds >= 0.9995 * scale:
            return _short(seconds / scale) + unit
    return f"{_short(seconds * 1e6)}µs"


def caption(summary: Summary) -> str:
    points = " With objectives, it is points (pt)." * summary.by_points
    return (
        "By family: each solver's score and #rank on the n problems. The score is the mean time, "
        f"or how many it solved if not all.{points} {words.NOTHING} is a declined family."
    )


def records(summary: Summary) -> list[dict[str, Any]]:
    """A record for each family and ranked solver."""
    return [
        {"family": group.name, "problems": group.problems, "solver": standing.label}
        | {"ranked_by": "points" if group.by_points else "par2"}
        | asdict(group.places[standing.position])
        for group in summary.families
        for standing in summary.ranked
    ]
