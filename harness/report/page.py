"""Writing `report.html`, which works offline, and writing each figure as a file of its own."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

import altair as alt
import jinja2
import vl_convert

from harness.analysis.failures import AnyFailure
from harness.analysis.summary import Summary
from harness.formats.printable import printable
from harness.records.errors import StoreError
from harness.report import by_group, by_problem, charts, tables, words
from harness.report.figure_data import MOST_PANELS, FigureData
from harness.report.rule_list import drawn_lines, offending_values, rule_list
from harness.store.reader import RunReader
from solvers import Puzzle

VEGA_LITE = alt.SCHEMA_VERSION.rpartition(".")[0]
CELLS_DRAWN = 20_000
"""Once the page has drawn this many cells, further failures are listed without their grids."""
OBJECTIVES_LISTED = 200


def write_report(run: RunReader, summary: Summary, folder: Path | None = None) -> Path:
    data = FigureData(run, summary)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    by_file = summary.measurements.spans_by(lambda kind: kind.source)
    groups = {"file": by_file, "size and rules": data.breakdown.by_rules}
    page = environment.get_template("report.html.jinja").render(
        run=run,
        summary=summary,
        settings={key: value for key, value in asdict(run.settings).items() if value is not None},
        words=words,
        tables=tables,
        noun=data.noun,
        by_group=by_group,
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
        libraries=_libraries(),
    )
    return _save((folder or run.folder) / "report.html", page.encode())


def write_figures(
    run: RunReader, summary: Summary, kind: str, folder: Path | None = None
) -> list[Path]:
    paths = []
    for name, figure in charts.figures(FigureData(run, summary)).items():
        if kind == "svg":
            content = vl_convert.vegalite_to_svg(figure, VEGA_LITE).encode()
        elif kind == "png":
            content = vl_convert.vegalite_to_png(figure, VEGA_LITE, scale=2)
        else:
            content = vl_convert.vegalite_to_pdf(figure, VEGA_LITE)
        paths.append(_save((folder or run.folder) / f"{name}.{kind}", content))
    return paths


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


def _libraries() -> str:
    """Return Vega, Vega-Lite and Vega-Embed as one script.

    Bundling them takes seconds, so the result is kept in the user's cache folder. The page must
    carry their licences, which are in `vega_notices.txt`.
    """
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    path = cache / "sudoku-harness" / f"vega-{version('vl-convert-python')}-{VEGA_LITE}.js"
    with suppress(OSError, UnicodeError):
        return path.read_text(encoding="utf-8")
    bundle = vl_convert.javascript_bundle(vl_version=VEGA_LITE)  # type: ignore[call-arg]
    script = bundle.replace("</script", "<\\/script")
    with suppress(StoreError):
        _save(path, script.encode())
    return script


def _save(path: Path, content: bytes) -> Path:
    """Write a file through a temporary one, so that it is never left half written."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        return draft.replace(path)
    except OSError as error:
        raise StoreError(f"{path}: cannot be written: {error.strerror}") from error
    finally:
        with suppress(OSError):
            draft.unlink()
