"""The figures for papers and notebooks, in Vega-Lite. The page draws its own."""

import math
from pathlib import Path
from typing import Any

import altair as alt

from harness.analysis.objectives import Optimised
from harness.analysis.scaling import Scaling, Step
from harness.analysis.summary import Standing, Summary
from harness.formats.printable import printable
from harness.records.errors import HarnessError
from harness.report import by_field
from harness.report.figure_data import FLOOR, FigureData, Records, solver_name, span_of
from harness.report.palette import DASHES, colour
from harness.report.saving import save, usual_folder
from harness.report.words import DECLINED_MARK
from harness.store.reader import RunReader

WIDTH, HEIGHT = 400, 300
PANEL_WIDTH, PANEL_HEIGHT, PANELS_ACROSS = 270, 170, 3
INK, FAINT = "#333333", "#e6e6e6"
FONT = "Helvetica, Arial, DejaVu Sans, sans-serif"
TIME_LABEL = (
    "datum.value >= 1 ? format(datum.value, '~g') + ' s'"
    " : datum.value >= 0.999e-3 ? format(datum.value * 1e3, '~g') + ' ms'"
    " : datum.value >= 0.999e-6 ? format(datum.value * 1e6, '~g') + ' µs'"
    " : format(datum.value * 1e9, '~g') + ' ns'"
)
SHAPE = alt.expr("datum.is_unsolved ? 'triangle-up' : 'circle'")
TIMES_OF_A_SPREAD = ("low_s", "median_s", "high_s")

Chart = Any
VEGA_LITE = alt.SCHEMA_VERSION.rpartition(".")[0]


def figures(plotted: FigureData) -> dict[str, dict[str, Any]]:
    """Vega-Lite specifications of the figures that this run has the data for."""
    charts = {}
    if len(plotted.summary.ranked) >= (2 if plotted.summary.by_points else 1):
        charts["ranking"] = _ranking(plotted)
    if problems := plotted.panels():
        panels = [_objective_over_time(plotted, problem) for problem in problems]
        charts["objectives"] = alt.concat(*panels, columns=PANELS_ACROSS)
    if plotted.timed:
        charts |= {"cactus": _cactus(plotted), "phases": _phases(plotted)}
        points = plotted.by_clues()
        if len({point["clues"] for point in points}) > 1:
            charts["clues"] = _by_clues(plotted, points)
        if spreads := plotted.spreads():
            charts["isomorphs"] = _spreads(plotted, spreads)
    if len(plotted.timed) > 1:
        charts["profile"] = _profile(plotted)
    if len(alone := [each for each in plotted.timed if not each.amortised]) > 1:
        charts["scatter"] = _scatter(plotted, alone[:2])
    for scaling in plotted.summary.scalings:
        if chart := _scaling(plotted.summary, scaling):
            charts[f"by-{scaling.field}"] = chart
    return {key: _styled(chart).to_dict(validate=False) for key, chart in charts.items()}


def _styled(chart: Chart) -> Chart:
    text = {"labelFontSize": 12, "titleFontSize": 12, "labelColor": INK, "titleColor": INK}
    return (
        chart.configure(font=FONT, background="white")
        .configure_view(stroke=None)
        .configure_axis(gridColor=FAINT, titleFontWeight="normal", labelLimit=220, **text)
        .configure_legend(
            labelLimit=220, symbolStrokeWidth=2, symbolType="stroke", symbolSize=900, **text
        )
    )


def _chart(records: Records, height: Any = HEIGHT) -> Chart:
    return alt.Chart({"values": records}, width=WIDTH, height=height)


def _colour(solvers: list[Standing]) -> Any:
    """For marks that are named in some other way than by a legend."""
    return _by_solver(solvers)["color"].legend(None)


def _by_solver(solvers: list[Standing]) -> dict[str, Any]:
    """The colours and dashes of lines."""
    names = list(map(solver_name, solvers))
    hues = alt.Scale(domain=names, range=[colour(s.position) for s in solvers])
    dashes = alt.Scale(domain=names, range=[DASHES[s.position % len(DASHES)] for s in solvers])
    return {
        "color": alt.Color("solver:N", scale=hues, title=None),
        "strokeDash": alt.StrokeDash("solver:N", scale=dashes, title=None),
    }


def _lines(plotted: FigureData, records: Records, **mark: Any) -> Chart:
    lines = _chart(records).mark_line(strokeWidth=2, **mark).encode(**_by_solver(plotted.timed))
    if batched := ", ".join(solver_name(each) for each in plotted.timed if each.amortised):
        said = f"Each puzzle has an equal share of a batch's time: {batched}"
        return lines.properties(title=alt.Title(said, fontSize=12, fontWeight="normal", color=INK))
    return lines


def _decades(values: list[float]) -> list[float]:
    low, high = math.floor(math.log10(min(values))), math.ceil(math.log10(max(values)))
    return [10.0**power for power in range(low, max(high, low + 1) + 1)]


def _time_axis(channel: Any, field: str, title: str | None, values: list[float]) -> Any:
    ticks = _decades(values)
    scale = alt.Scale(type="log", domain=[ticks[0], ticks[-1]])
    return channel(
        f"{field}:Q", title=title, scale=scale, axis=alt.Axis(values=ticks, labelExpr=TIME_LABEL)
    )


def _share_axis(channel: Any, title: str, ticks: int = 5) -> Any:
    axis = alt.Axis(format="%", tickCount=ticks)
    return channel("share:Q", title=title, axis=axis, scale=alt.Scale(domain=[0, 1]))


def _by_row(records: Records) -> Chart:
    """A chart with a row for each solver."""
    names = alt.Axis(ticks=False, domain=False, labelPadding=8)
    return _chart(records, alt.Step(26)).encode(
        alt.Y("solver:N", title=None, sort=None, axis=names)
    )


def _ranking(plotted: FigureData) -> Chart:
    records = plotted.ranking()
    if plotted.summary.by_points:
        scale = alt.Scale(domain=[0, 1.15 * max(record["points"] for record in records)])
        across = alt.X("points:Q", title="points", scale=scale, axis=alt.Axis(tickCount=6))
    else:
        span = [factor * record["seconds"] for record in records for factor in (1, 2)]
        title = f"PAR-2: mean time for a {plotted.summary.noun}"
        if any(standing.declined for standing in plotted.summary.ranked):
            title += f" ({DECLINED_MARK} declined ones count as time-outs)"
        across = _time_axis(alt.X, "seconds", title, span)
    base = _by_row(records).encode(across)
    dots = base.mark_circle(size=130, opacity=1).encode(color=_colour(plotted.summary.ranked))
    return dots + base.mark_text(align="left", dx=11, fontSize=12, color=INK).encode(text="text:N")


def _objective_over_time(plotted: FigureData, problem: Optimised) -> Chart:
    records, name = plotted.steps(problem), printable(problem.name)
    title = alt.Title(name if len(name) <= 40 else f"...{name[-37:]}", fontSize=12, color=INK)
    low, high = span_of(problem) or (0, 0)
    margin = max(1, (high - low) // 12)
    scale = alt.Scale(domain=[low - margin, high + margin], nice=False, zero=False)
    whole = alt.Axis(tickMinStep=1, tickCount=5, format=",d")
    solvers = [s for s in plotted.summary.ranked if s.statistics.get("proved") or s.unproved]
    style = _by_solver(solvers)
    base = alt.Chart({"values": records}, width=PANEL_WIDTH, height=PANEL_HEIGHT).encode(
        _time_axis(alt.X, "seconds", None, [record["seconds"] for record in records]),
        alt.Y("objective:Q", title=f"objective to {problem.goal}", scale=scale, axis=whole),
        style["color"],
        tooltip=["solver:N", "event:N", "objective:Q", "seconds:Q"],
    )
    shapes = alt.Scale(domain=["solution", "claimed optimal"], range=["circle", "diamond"])
    key = alt.Legend(title=None, symbolFillColor=INK, symbolStrokeWidth=0, symbolSize=90)
    size = alt.expr("datum.event == 'solution' ? 18 : 170")
    return alt.layer(
        base.mark_line(strokeWidth=2, interpolate="step-after", clip=True).encode(
            style["strokeDash"], order="step:Q"
        ),
        base.transform_filter("datum.event != 'stopped'")
        .mark_point(filled=True, opacity=1, size=size, clip=True)
        .encode(alt.Shape("event:N", scale=shapes, legend=key)),
        title=title,
    )


def _cactus(plotted: FigureData) -> Chart:
    records = plotted.cactus()
    whole = alt.Axis(tickMinStep=1, tickCount=6)
    return _lines(plotted, records, point=plotted.summary.puzzles <= 12).encode(
        alt.X("solved:Q", title=f"{plotted.summary.noun}s solved", axis=whole),
        _time_axis(alt.Y, "seconds", "time for each", [record["seconds"] for record in records]),
        tooltip=["solver:N", "solved:Q", "seconds:Q"],
    )


def _factor_axis(field: str, title: str, highest: float) -> Any:
    ticks = _decades([1, highest]) if highest > 30 else [1, 1.5, 2, 3, 5, 10, 20, 30]
    axis = alt.Axis(values=ticks, labelExpr="format(datum.value, ',~g') + '×'")
    scale = alt.Scale(type="log", domain=[1, max(highest, 1.5)], nice=False)
    return alt.X(f"{field}:Q", title=title, scale=scale, axis=axis)


def _profile(plotted: FigureData) -> Chart:
    records = plotted.profile()
    highest = max(record["factor"] for record in records)
    return _lines(plotted, records, interpolate="step-after").encode(
        _factor_axis("factor", "within this factor of the fastest solver", highest),
        _share_axis(alt.Y, f"share of {plotted.summary.noun}s"),
        tooltip=["solver:N", "factor:Q", alt.Tooltip("share:Q", format=".1%")],
    )


def _scatter(plotted: FigureData, pair: list[Standing]) -> Chart:
    """An unsolved puzzle is a triangle at the time limit."""
    records = plotted.scatter(*pair)
    span = [record[axis] for record in records for axis in "xy"] or [FLOOR]
    low, *_, high = _decades(span)
    across = _time_axis(alt.X, "x", solver_name(pair[0]), span)
    up = _time_axis(alt.Y, "y", solver_name(pair[1]), span)
    points = _chart(records, WIDTH).mark_point(filled=True, size=42, opacity=0.75, shape=SHAPE)
    corners = _chart([{"x": low, "y": low}, {"x": high, "y": high}], WIDTH)
    return alt.layer(
        corners.mark_line(color="#999999", strokeDash=[4, 4], strokeWidth=1).encode(across, up),
        points.encode(across, up, _colour(pair), tooltip=["puzzle:N", "x:Q", "y:Q"]),
    )


def _phases(plotted: FigureData) -> Chart:
    shade = alt.Scale(domain=["build", "search"], range=[0.35, 1])
    legend = alt.Legend(
        title=None, symbolFillColor=INK, symbolStrokeWidth=0, symbolType="square", symbolSize=120
    )
    bars = _by_row(plotted.phases()).mark_bar(height=16)
    return bars.encode(
        _share_axis(alt.X, "share of the time"),
        _colour(plotted.summary.ranked),
        alt.Opacity("phase:O", scale=shade, legend=legend),
        alt.Order("phase:O"),
        tooltip=["solver:N", "phase:N", "mean:N"],
    )


def _by_clues(plotted: FigureData, records: Records) -> Chart:
    whole = alt.Axis(tickMinStep=1, tickCount=8)
    return _lines(plotted, records, point=True).encode(
        alt.X(
            "clues:Q",
            title=f"clues, in {plotted.commonest_rules} puzzles",
            scale=alt.Scale(zero=False),
            axis=whole,
        ),
        _time_axis(alt.Y, "seconds", "median time", [record["seconds"] for record in records]),
        tooltip=["solver:N", "clues:Q", "puzzles:Q", "seconds:Q"],
    )


def _spreads(plotted: FigureData, records: Records) -> Chart:
    highest, title = max(record["high"] for record in records), "slowest over fastest isomorph"
    base = _by_row(records).encode(tooltip=["solver:N", "low:Q", "median:Q", "high:Q"])
    hue = _colour(plotted.summary.ranked)
    return alt.layer(
        base.mark_rule().encode(_factor_axis("low", title, highest), hue, x2="high:Q"),
        base.mark_bar(height=14).encode(_factor_axis("q1", title, highest), hue, x2="q3:Q"),
        base.mark_tick(color="white", thickness=2, size=14, opacity=1).encode(
            _factor_axis("median", title, highest)
        ),
    )


def _scaling(summary: Summary, scaling: Scaling) -> Chart | None:
    """A panel for each family. Under it goes the share that has a solution, if that varies."""
    solvers, limit, panels = by_field.solvers(summary, scaling), summary.settings.timeout, []
    for family in scaling.families:
        steps = [s for s in scaling.steps if s.family == family and s.value is not None]
        part = Scaling(scaling.field, steps)
        records = [
            {
                "solver": solver_name(standing),
                "value": _plotted_value(step),
                "solved": spread.solved,
            }
            | {name: max(FLOOR, min(limit, getattr(spread, name))) for name in TIMES_OF_A_SPREAD}
            | {"is_unsolved": spread.median_s > limit}
            for step, standing, spread in by_field.spreads(summary, part)
        ]
        if not records:
            continue
        draw = _curves if scaling.field.is_numeric else _ranges
        title = [printable(family or "")] * (len(scaling.families) > 1)
        if any(record["is_unsolved"] for record in records):
            title.append(f"A triangle is unsolved within {limit:g} s.")
        panel = draw(records, solvers, str(scaling.field))
        if any(record["high_s"] == limit for record in records):
            panel += _limit_line(limit, "y" if scaling.field.is_numeric else "x")
            title.append("The dashed line is the time limit.")
        heading = alt.Title(title, fontSize=12, fontWeight="normal", color=INK)
        panel = panel.properties(title=heading if title else "")
        if scaling.field.is_numeric and by_field.solvability_varies(part):
            panel = alt.vconcat(panel, _solvable_shares(part)).resolve_scale(x="shared")
        panels.append(panel)
    return alt.concat(*panels, columns=2) if panels else None


def _limit_line(limit: float, axis: str) -> Chart:
    line = alt.Chart({"values": [{}]}).mark_rule(color=INK, strokeDash=[4, 4])
    return line.encode(**{axis: alt.datum(limit)})


def _plotted_value(step: Step) -> object:
    return printable(step.value) if isinstance(step.value, str) else step.value


def _across(field: str, records: Records) -> Any:
    values = sorted({record["value"] for record in records})
    axis = alt.Axis(values=values, format="~g") if len(values) <= 12 else alt.Undefined
    scale = alt.Scale(zero=False, nice=False, padding=12)
    return alt.X("value:Q", title=field, scale=scale, axis=axis)


def _medians(base: Chart) -> Chart:
    marks = base.mark_point(filled=True, opacity=1, size=50, shape=SHAPE)
    return marks.encode(
        tooltip=["solver:N", "value:N", "solved:Q", *(f"{name}:Q" for name in TIMES_OF_A_SPREAD)]
    )


def _curves(records: Records, solvers: list[Standing], field: str) -> Chart:
    times = [record[name] for record in records for name in TIMES_OF_A_SPREAD]
    low, median = (_time_axis(alt.Y, name, "median time", times) for name in ("low_s", "median_s"))
    base, hue = _chart(records).encode(_across(field, records)), _colour(solvers)
    # A null breaks the line, so that a time-out is joined to nothing.
    solved = base.transform_calculate(
        **{name: f"datum.is_unsolved ? null : datum.{name}" for name in TIMES_OF_A_SPREAD}
    )
    return alt.layer(
        solved.mark_area(opacity=0.18).encode(low, hue, y2="high_s:Q"),
        solved.mark_line(strokeWidth=2).encode(median, **_by_solver(solvers)),
        _medians(base.encode(median, hue)),
    ).resolve_scale(color="independent", strokeDash="independent")


def _ranges(records: Records, solvers: list[Standing], field: str) -> Chart:
    """For a field that has no order: a row for each of its values and each solver."""
    times = [record[name] for record in records for name in TIMES_OF_A_SPREAD]
    low, median = (_time_axis(alt.X, name, "median time", times) for name in ("low_s", "median_s"))
    rows = [record | {"row": f"{record['value'][-30:]}: {record['solver']}"} for record in records]
    down = alt.Y("row:N", title=field, sort=None, axis=alt.Axis(labelLimit=360))
    base = _chart(rows, alt.Step(18)).encode(down, _colour(solvers))
    return alt.layer(
        base.mark_rule(strokeWidth=2).encode(low, x2="high_s:Q"), _medians(base.encode(median))
    )


def _solvable_shares(scaling: Scaling) -> Chart:
    records = [{"value": s.value, "share": by_field.solvable_share(s)} for s in scaling.steps]
    line = _chart(records, 80).mark_line(color=INK, point=alt.OverlayMarkDef(color=INK))
    return line.encode(_across(str(scaling.field), records), _share_axis(alt.Y, "solvable", 3))


def write_figures(
    run: RunReader, summary: Summary, kind: str, folder: Path | None = None
) -> list[Path]:
    drawn = figures(FigureData(run, summary))
    return [
        save((folder or usual_folder(run)) / f"{name}.{kind}", picture(figure, kind))
        for name, figure in drawn.items()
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
