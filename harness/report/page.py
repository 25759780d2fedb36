"""Writing `report.html`, which works offline, and writing each figure as a file of its own."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import vl_convert

from harness.analysis.failures import AnyFailure
from harness.analysis.summary import Summary
from harness.report import by_field, by_group, by_problem, charts, tables, words
from harness.report.figure_data import MOST_PANELS, FigureData
from harness.report.pages import VEGA_LITE, render, save
from harness.report.rule_list import drawn_lines, offending_values, rule_list
from harness.store.reader import RunReader
from solvers import Puzzle

CELLS_DRAWN = 20_000
"""Once the page has drawn this many cells, further failures are listed without their grids."""
OBJECTIVES_LISTED = 200


def write_report(run: RunReader, summary: Summary, folder: Path | None = None) -> Path:
    data = FigureData(run, summary)
    by_file = summary.measurements.spans_by(lambda kind: kind.source)
    groups = {"file": by_file, "size and rules": data.breakdown.by_rules}
    page = render(
        "report.html.jinja",
        run=run,
        summary=summary,
        settings={key: value for key, value in asdict(run.settings).items() if value is not None},
        words=words,
        tables=tables,
        noun=data.noun,
        by_group=by_group,
        by_field=by_field,
        objectives=by_problem.objectives(summary, OBJECTIVES_LISTED),
        objectives_caption=by_problem.CAPTION,
        most_panels=MOST_PANELS,
        rule_list=rule_list,
        offending_values=offending_values,
        drawn_lines=drawn_lines,
        colours={s.label: charts.colour(s.position) for s in summary.standings},
        figures=charts.figures(data),
        groups=[data.grouped(*each) for each in groups.items()] if data.ranked else [],
        hardest=data.hardest() if data.timed else None,
        failures=list(_with_grids(summary.measurements.failures)),
    )
    return save((folder or _usual_folder(run)) / "report.html", page)


def write_figures(
    run: RunReader, summary: Summary, kind: str, folder: Path | None = None
) -> list[Path]:
    figures = charts.figures(FigureData(run, summary))
    return [
        save((folder or _usual_folder(run)) / f"{name}.{kind}", picture(figure, kind))
        for name, figure in figures.items()
    ]


def _usual_folder(run: RunReader) -> Path:
    """The page and the figures of a subset must not replace those of the whole run."""
    return run.folder if run.is_whole else run.folder / "subset"


def picture(figure: dict[str, Any], kind: str) -> bytes:
    """Draw a figure as `svg`, `png` or `pdf`."""
    if kind == "svg":
        return vl_convert.vegalite_to_svg(figure, VEGA_LITE).encode()
    if kind == "png":
        return vl_convert.vegalite_to_png(figure, VEGA_LITE, scale=2)
    return vl_convert.vegalite_to_pdf(figure, VEGA_LITE)


def _with_grids(
    failures: list[AnyFailure],
) -> Iterator[tuple[AnyFailure, list[list[dict[str, Any]]]]]:
    cells = 0
    for failure in failures:
        if isinstance(failure.puzzle, Puzzle) and cells + len(failure.puzzle.cells) <= CELLS_DRAWN:
            cells += len(failure.puzzle.cells)
            yield failure, _grid(failure.puzzle, failure)
        else:
            yield failure, []


def _grid(puzzle: Puzzle, failure: AnyFailure) -> list[list[dict[str, Any]]]:
    """Return the cells of the solver's grid, or else of the puzzle, with their CSS classes."""
    rules, givens = puzzle.rules, puzzle.cells
    size, sums = rules.size, {min(cage.cells): cage.sum for cage in rules.cages}
    region = [groups[2] if rules.box or rules.regions else 0 for groups in rules.groups_of]
    cage = {cell: number for number, each in enumerate(rules.cages) for cell in each.cells}
    cells = []
    for cell, value in enumerate(failure.grid or givens):
        classes = {
            "given": bool(givens[cell]),
            "fault": cell in failure.marked,
            "left": cell % size > 0 and region[cell] != region[cell - 1],
            "top": cell >= size and region[cell] != region[cell - size],
            f"cage{cage.get(cell, 0) % 5}": cell in cage,
        }
        named = " ".join(name for name, applies in classes.items() if applies)
        cells.append({"value": value or "", "classes": named, "sum": sums.get(cell)})
    return [cells[start : start + size] for start in range(0, rules.area, size)]
