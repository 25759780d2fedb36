"""Writing `history.html`."""

from dataclasses import replace
from pathlib import Path

from harness.analysis.commands import Shell
from harness.analysis.intervals import Ratio
from harness.formats import plugins
from harness.formats.invocation import SCRIPT
from harness.formats.printable import printable
from harness.guarding.history import History, Point, Regression
from harness.guarding.history_output import caption, headline, ratio_of, sentence, tables
from harness.records.origin import Origin
from harness.report.page.exhibit import Exhibit
from harness.report.page.launcher import Launcher
from harness.report.page.rendering import render
from harness.report.saving import save
from harness.report.views.text import Json, short_lines
from harness.store.rivals import Rivals

MOST_EXAMPLES = 20


class AnyClone(Shell):
    """Writes commands for any copy of the repository, on any machine."""

    def program(self) -> list[str]:
        return [SCRIPT]


def write_page(history: History, path: Path) -> Path:
    by_solver = tables(history)
    trends = {solver: _plotted(history, solver) for solver in by_solver}
    wrong = [each for each in history.regressions if each.kind == "wrong"][:MOST_EXAMPLES]
    examples = [_example(history, each) if each in wrong else None for each in history.regressions]
    page = render(
        "history",
        {
            "threshold": history.threshold,
            "trends": [(printable(name), each) for name, each in trends.items()],
            "examples": examples,
        },
        headline=headline(history),
        regressions=[(each.kind, sentence(each)) for each in history.regressions],
        tables=by_solver,
        trends=trends,
        caption=caption(history),
    )
    return save(path, page)


def _example(history: History, regression: Regression) -> Json | None:
    """One of the failures behind a regression, with its problem and a command that replays it."""
    if not (failure := history.example_of(regression)):
        return None
    shell, where = _shell_for(regression.point)
    exhibit = Exhibit(failure.puzzle)
    attempt = exhibit.add_failure(replace(failure, shell=shell))
    return {
        "name": printable(failure.name),
        "reason": short_lines(failure.reason),
        "attempt": attempt | {"solver": {"label": printable(regression.point.solver)}},
        "form": exhibit.as_json(),
        "where": printable(where),
    }


def _shell_for(point: Point) -> tuple[Shell, str]:
    """What writes the commands for this version, and a sentence on where they work."""
    if not point.run:
        where = f"Check out {point.name}, build it if need be, and run this where history was run."
        return AnyClone(Origin(plugins=plugins.loaded)), where
    with Rivals(Path(point.run)) as run:
        (launcher := Launcher.of(run)).save(run.folder)
    return launcher, f"Run it in the folder of the run {Path(point.run).name}."


def _plotted(history: History, solver: str) -> list[Json]:
    kinds = {id(each.point): each.kind for each in reversed(history.regressions)}
    records = []
    for number, point in enumerate((p for p in history.points if p.solver == solver), 1):
        ratio = Ratio(1.0) if point.is_baseline else ratio_of(point.overall)
        is_broken = point.unusable or point.is_broken
        records.append(
            {
                "version": printable(f"{number}. {point.name}"),
                "about": printable(point.about),
                "ratio": ratio and ratio.value,
                "low": ratio and ratio.low,
                "high": ratio and ratio.high,
                "regression": kinds.get(id(point), "wrong" if is_broken else "none"),
                "guilt": kinds.get(id(point)),
            }
        )
    return records
