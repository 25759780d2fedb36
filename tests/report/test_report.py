import csv
import io
import json
import re
import subprocess
from math import inf, nan
from pathlib import Path

import altair
import pytest
from rich.console import Console
from scripted import write_run
from support import FIXTURES, line, need_program, starter

import harness
from harness.analysis.summary import summarise
from harness.report import by_solver, terminal
from harness.store.reader import RunReader

PUZZLES = starter("easy")[:8]
STEADY = [1.0, 2, 3, 4, 5, 6, 7, 8]
NASTY = "</script><img src=x onerror=alert(1)> [bold]_*|&%$#{}\\input~^ é 스\x1b[2J"


@pytest.mark.parametrize(
    ("rival", "said"),
    [
        (
            [1.1, 1.9, 3.1, 3.9, 5, 6, 7, 9.8],
            "a leads: 1.05× as fast as b in total over 8 puzzles. On the median puzzle, they "
            "cannot be told apart: a is 1.00× as fast (95% interval 0.950 to 1.2",
        ),
        (
            [0.1, *[inf] * 7],
            "a leads: it solved 8 of 8 puzzles to b's 1, with a PAR-2 score 3.89× better. On the",
        ),
        (
            [0.1, *[nan] * 7],
            "a solved 8 of 8 puzzles; b solved 1 and declined 7. "
            "On the 1 puzzle that both took, b is 10.0× as fast as a in total. That is too few",
        ),
        ([inf] * 8, "a solved 8 of 8 puzzles in 36.0 s. It is the only solver"),
    ],
)
def test_the_headline(rival, said):
    write_run("run", PUZZLES, {"b": rival, "a": STEADY})
    assert harness.open_run("run").headline.startswith(said)


@pytest.mark.parametrize(("factor", "warned"), [(1.03, True), (1.2, False)])
def test_a_small_lead_is_warned_of(factor, warned):
    run = write_run("run", PUZZLES, {"a": STEADY, "b": [time * factor for time in STEADY]})
    assert any("The lead is small" in note for note in run.summary()["notes"]) == warned
    assert ("a is faster on most" in run.headline) != warned


def test_the_leader_in_total_may_be_the_slower_on_most_puzzles():
    times = {"steady": [1] * 11 + [inf], "erratic": [0.5] * 10 + [inf] * 2}
    assert write_run("run", starter("easy")[:12], times).headline == (
        "steady leads: it solved 11 of 12 puzzles to erratic's 10, with a PAR-2 score 1.45× better."
        " erratic is faster on most such puzzles that either solves: 2.00× as fast on the median"
        " one (95% interval 2.00 to 2.00)."
    )


NARROW = [time / 1000 for time in STEADY[:6]] + [nan, nan]


def test_coverage_and_speed_are_two_statements(cli):
    run = write_run("run", PUZZLES, {"narrow": NARROW, "wide": [*STEADY[:6], 1, 1]})
    assert run.headline == (
        "wide solved 8 of 8 puzzles; narrow solved 6 and declined 2. On the 6 puzzles that both "
        "took, narrow is 1,000× as fast as wide in total. narrow is faster on most such puzzles: "
        "1,000× as fast on the median one (95% interval 1,000 to 1,000)."
    )
    (pair,) = run.summary()["pairs"]
    assert pair["puzzles_both_took"] == 6
    shown = [cli("export", "run", "--format", kind).stdout for kind in ("markdown", "latex")]
    for text in [*shown, cli("report", "run").stdout, Path("run/report.html").read_text()]:
        assert "charge a declined puzzle like a time" in text and "told apart" not in text


def test_a_fast_solver_that_ranks_low_for_declining_has_its_speed_stated():
    times = {"a": [0.1] * 8, "b": [0.2] * 8, "c": [*[0.3] * 7, inf], "narrow": NARROW}
    notes = " ".join(write_run("run", PUZZLES, times).summary()["notes"])
    assert "On the 6 puzzles that both took, narrow is 28.6× as fast as a" in notes
    assert "told apart" not in notes


def test_solvers_that_took_different_puzzles_have_no_speed_ratio():
    run = write_run("run", PUZZLES, {"a": NARROW, "b": [*[nan] * 6, 1, 1]})
    assert "took no puzzle in common" in run.headline


def test_repeats_are_not_independent_samples():
    write_run("run", PUZZLES[:2], {"a": [1, 1], "b": [2, 2]}, repeat=20)
    assert "too few samples" in harness.open_run("run").headline


def test_one_batch_is_one_sample_even_against_a_solver_timed_by_the_puzzle():
    times = {"a": [1] * 8, "b": [2] * 8}
    headline = write_run("once", PUZZLES, times, amortised=["a"]).headline
    assert headline.startswith("a leads") and "a solves many puzzles in one go" in headline
    advised = int(re.search(r"--repeat (\d+)", headline)[1])
    again = write_run("again", PUZZLES, times, amortised=["a"], repeat=advised)
    assert "Over 6 timings, a is 2.00 to 2.00 times as fast, with 95% conf" in again.headline
    assert any("timing it again and again" in note for note in again.summary()["notes"])


def test_batches_are_told_apart_even_if_their_times_are_equal():
    times = {"a": [1] * 16, "b": [2] * 16}
    run = write_run("run", starter("easy"), times, amortised=True, batch_size=2)
    assert run.summary()["pairs"][0]["median"] == {"value": 2, "low": 2, "high": 2, "samples": 8}


def test_amortised_times_get_a_median_and_no_other_percentile():
    write_run("run", PUZZLES, {"a": STEADY}, amortised=True)
    (solver,) = harness.open_run("run").summary()["solvers"]
    assert (solver["median_s"], solver["p99_s"], solver["total_s"]) == (4, None, 36)


def test_mixed_hardware_is_warned_of():
    write_run("run", PUZZLES, {"a": STEADY, "b": STEADY}, processors=["old", "new"])
    assert "Mixed hardware" in harness.open_run("run").report().read_text()


@pytest.fixture(scope="module")
def nasty_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nasty")
    records = [
        {"id": f"={NASTY}{n}", "cells": p.cells}
        for n, p in enumerate(PUZZLES + starter("medium")[:4])
    ]
    (folder / "set.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    rogues = f"{FIXTURES / 'rogues.py'}:"
    solvers = {NASTY: "table", "sat": "sat", "raises": rogues + "raises", "spins": rogues + "spins"}
    solvers |= {"liar": rogues + "bad_grid", "native": "native"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ROGUE_TARGET", line(PUZZLES[2]))
        return harness.compare(
            folder / "set.jsonl", solvers, out=folder / "run", isomorphs=2, timeout=0.5
        )


@pytest.mark.slow
def test_the_figures_are_valid_vega_lite_and_keep_their_colours(nasty_run):
    figures = {name: figure.vega_lite for name, figure in nasty_run.figures().items()}
    for figure in figures.values():
        altair.Chart.from_dict(figure)
    scales = [
        figures[name]["encoding"]["color"]["scale"] for name in ("cactus", "profile", "phases")
    ]
    assert len({scale["range"][scale["domain"].index("sat")] for scale in scales}) == 1


@pytest.mark.parametrize(
    ("kind", "magic"), [("svg", b"<svg"), ("png", b"\x89PNG"), ("pdf", b"%PDF")]
)
@pytest.mark.slow
def test_figures_as_files(cli, kind, magic):
    write_run("run", PUZZLES, {"a": STEADY, "b": [*STEADY[1:], inf]})
    cli("report", "run", "--plots", kind)
    assert [path.read_bytes()[:4] for path in Path("run").glob(f"*.{kind}")] == [magic] * 5


@pytest.mark.parametrize("preamble", ["", r"\usepackage{graphicx}"])
def test_latex_compiles(cli, nasty_run, preamble):
    write_run("declines", PUZZLES, {"narrow": NARROW, "wide": STEADY})
    runs = nasty_run.folder, "declines"
    latex = "".join(cli("export", run, "--format", "latex").stdout for run in runs)
    assert latex.count(r"\begin{tabular}") == 6 and "U+2020" not in latex
    Path("paper.tex").write_text(
        f"\\documentclass{{article}}{preamble}\\begin{{document}}\n{latex}\\end{{document}}"
    )
    done = subprocess.run(
        [need_program("pdflatex"), "-halt-on-error", "paper.tex"],
        capture_output=True,
        stdin=subprocess.DEVNULL,
    )
    assert done.returncode == 0, done.stdout.decode()[-800:]


def test_text_stays_text_in_markdown_terminals_and_spreadsheets(cli, nasty_run):
    from markdown_it import MarkdownIt

    markdown = cli("export", nasty_run.folder, "--format", "markdown").stdout
    html = MarkdownIt().enable("table").render(markdown)
    assert (
        html.count("<table>") == 3 and "<img" not in html and "[bold]_*|&amp;%$#{}\\input~^" in html
    )
    shown = cli("report", nasty_run.folder).stdout
    assert "[bold]" in shown and "\x1b" not in shown
    rows = csv.DictReader(io.StringIO(cli("export", nasty_run.folder, "--format", "csv").stdout))
    assert {row["puzzle"][:2] for row in rows} == {"'="}


def test_a_narrow_terminal_cuts_no_figure():
    write_run("run", PUZZLES, {"a long name for a solver": STEADY, "b": [nan, inf, *STEADY[2:]]})
    out = Console(width=60, file=io.StringIO())
    with RunReader(Path("run")) as run:
        table = by_solver.ranking(summarise(run))
    terminal.show_table(out, table)
    shown = out.file.getvalue()
    cells = {cell for line in shown.splitlines() for cell in re.split(r"  +", line.strip())}
    assert cells >= {cell for row in [table.header, *table.rows] for cell in row}
    assert shown.count("#") > 1  # it was too wide for one table
    assert max(map(len, shown.splitlines())) <= 60


def test_par2_is_shown_where_the_totals_would_contradict_the_rank(cli):
    write_run("run", PUZZLES, {"slow": STEADY, "gives_up": [0.1, *[inf] * 7]})
    header, _, first, second = cli("export", "run", "--format", "markdown").stdout.split("\n")[:4]
    assert header.endswith("| total | PAR-2 | vs best |")
    assert first.endswith("| 36.0 s | 4.50 s | 1.00× |")
    assert second.endswith("| &gt; 100 ms | 17.5 s | 3.89× |")


def test_a_readers_warning_is_shown_wherever_the_summary_is(cli):
    with pytest.warns(match="the header says 3"):
        run = harness.compare(f"3\n{line(PUZZLES[0])}\n", "native", out="run")
    (warning,) = run.summary()["warnings"]
    shown = cli("report", "run").stdout, Path("run/report.html").read_text(), run._repr_html_()
    assert all(f"Warning: {warning}." in text for text in shown)
