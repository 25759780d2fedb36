"""Writing each figure as a file of its own. Nothing else needs the image converter."""

from pathlib import Path
from typing import Any

import altair as alt

from harness.analysis.summary import Summary
from harness.records.errors import HarnessError
from harness.report import charts
from harness.report.figure_data import FigureData
from harness.report.saving import save, usual_folder
from harness.store.reader import RunReader

VEGA_LITE = alt.SCHEMA_VERSION.rpartition(".")[0]


def write_figures(
    run: RunReader, summary: Summary, kind: str, folder: Path | None = None
) -> list[Path]:
    figures = charts.figures(FigureData(run, summary))
    return [
        save((folder or usual_folder(run)) / f"{name}.{kind}", picture(figure, kind))
        for name, figure in figures.items()
    ]


def picture(figure: dict[str, Any], kind: str) -> bytes:
    """Draw a figure as `svg`, `png` or `pdf`."""
    try:
        import vl_convert
    except ImportError:
        raise HarnessError(
            "writing a figure as a file needs the image converter: pip install vl-convert-python. "
            "Without it, you can still save a figure from report.html"
        ) from None
    if kind == "svg":
        return vl_convert.vegalite_to_svg(figure, VEGA_LITE).encode()
    if kind == "png":
        return vl_convert.vegalite_to_png(figure, VEGA_LITE, scale=2)
    return vl_convert.vegalite_to_pdf(figure, VEGA_LITE)
