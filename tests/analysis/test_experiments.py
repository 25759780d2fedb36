"""Option grids, seeds, times by a field, subsets of a run, and their forms for a paper."""

import csv
import json
import subprocess
from math import inf, nan
from pathlib import Path

import pytest
from scripted import write_run
from support import backend, need_program, starter

import harness
from harness.report import markup, words
from harness.report.table import Table
from solvers import load
from solvers.families import Queens

SEEDED = """
from dataclasses import dataclass
from solvers import Answer, Solver, load

@dataclass
class Mine(Solver):
    seed: int = 10
    depth: int = 0
    lies_at: int = -1

    def search(self, model, limit):
        found = Answer(0) if self.seed == self.lies_at else load("learn").solve(model)
        return found.with_stats(used=self.seed, size=self.depth)
"""
EASY = starter("easy")[:2]


def compared(puzzles, solvers, **settings):
    Path("mine.py").write_text(SEEDED)
    return harness.compare(puzzles, solvers, report=False, **settings)


@pytest.mark.slow
def test_one_generate_and_one_compare_give_a_table_for_a_paper_and_a_figure(cli):
    Path("q.jsonl").write_text(cli("generate", "--family", "queens", "--size", "6..10:2").stdout)
    flags = "-s", "cpsat", "--vary", "model=bool,alldiff", "--seeds", 3, "--by", "size"
    shown = cli("compare", "q.jsonl", *flags, "--out", "run").stdout
    assert (
        "3 seeds" in shown
        and "●" in shown
        and 'data-table="by-size">' in Path("run/report.html").read_text()
    )
    latex = cli("export", "run", "--by", "size", "--format", "latex").stdout
    assert (
        r"\label{tab:by-size}" in latex and latex.count("s) &") == 1 and "\n    10 & 1 &" in latex
    )
    cli("report", "run", "--by", "size", "--plots", "pdf")
    body = latex + r"\includegraphics{run/by-size.pdf}"
    Path("paper.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{graphicx}}\begin{{document}}{body}\end{{document}}"
    )
    done = subprocess.run(
        [need_program("pdflatex"), "-halt-on-error", "paper.tex"], capture_output=True
    )
    assert done.returncode == 0, done.stdout


def test_seeds_are_replicates_of_one_solver_and_each_row_says_which():
    run = compared(EASY, ["mine.py:Mine", "table"], seeds=3, repeat=2)
    mine = [row for row in run.rows() if row["solver"] != "table" and row["index"] == 0]
    assert [(r["seed"], r["stats"]["used"], r["repeat"]) for r in mine] == [
        (seed, seed, repeat) for seed in (10, 11, 12) for repeat in (0, 1)
    ]
    summary = run.summary()
    assert summary["pairs"][0]["par2"]["samples"] == 2
    assert "table takes no seed" in " ".join(summary["notes"])
    assert set(run.dataframe().query("solver != 'table'")["size_"]) == {0}


def test_each_seeds_solver_is_made_once_and_warmed_up():
    Path("lazy.py").write_text(
        "from dataclasses import dataclass\nfrom solvers.search.table import Table\n"
        "@dataclass\nclass Lazy(Table):\n    seed: int = 0\n    calls = 0\n"
        "    def search(self, model, limit):\n        self.calls += 1\n"
        "        return super().search(model, limit).with_stats(calls=self.calls)\n"
    )
    calls = [row["stats"]["calls"] for row in compared(EASY, "lazy.py:Lazy", seeds=3).rows()]
    assert calls == [2, 2, 2, 3, 3, 3]


@pytest.mark.slow
def test_a_failure_under_one_seed_is_replayed_with_that_seed():
    (failure,) = compared(EASY[:1], "mine.py:Mine:lies_at=11", seeds=3).summary()["failures"]
    assert subprocess.run(failure["replay"], shell=True, capture_output=True).returncode == 1


@pytest.mark.parametrize("engine", ["cadical195", "glucose42"])
@pytest.mark.slow
def test_a_sat_engines_seed_changes_its_search(engine):
    puzzle = harness.read("25x25")[0]
    found = [backend(f"sat:engine={engine},seed={seed}").solve(puzzle) for seed in (0, 1, 1)]
    assert found[0].stats != found[1].stats == found[2].stats
    assert not load("sat").has_seed


@pytest.mark.slow
def test_vary_makes_a_grid_of_the_solvers_that_have_the_options():
    with pytest.warns(UserWarning, match="table does not have the option"):
        run = compared(EASY, ["m=mine.py:Mine", "table"], vary={"depth": [1, 2], "seed": (5, 6)})
    found = {row["solver"]: row["stats"] for row in run.rows()}
    assert {label: (s.get("size"), s.get("used")) for label, s in found.items()} == {
        **{f"m:depth={d},seed={s}": (d, s) for d in (1, 2) for s in (5, 6)},
        "table": (None, None),
    }


@pytest.mark.parametrize(
    ("vary", "said"),
    [
        ({"dept": [1]}, "Did you mean 'depth'"),
        ({"depth": ["x"]}, "whole number"),
        ({"depth": [1, 1]}, "different values"),
    ],
)
@pytest.mark.slow
def test_a_wrong_vary_is_an_error(vary, said):
    with pytest.raises(harness.HarnessError, match=said):
        compared(EASY, "mine.py:Mine", vary=vary)


def test_the_median_is_over_problems_and_the_band_over_attempts():
    times = {"a": [[1, 2, 3, inf, nan], [5, 6, 7, inf, nan]], "b": [1] * 5}
    run = write_run("run", starter("easy")[:5], times, repeat=2).by("size")
    record = next(each for each in run.summary()["by"]["size"] if each["solver"] == "a")
    wanted = {"problems": 5, "tried": 4, "solved": 3, "median_s": 4, "low_s": 2, "high_s": 7}
    assert {key: record[key] for key in wanted} == wanted
    assert "<td>4.00 s (6 of 10 attempts)</td>" in run._repr_html_()


@pytest.mark.slow
def test_a_sudokus_fill_is_kept_and_subsets_agree_with_the_rows(cli):
    made = cli("generate", "--size", "4,6", "--fill", "0.6,0.3", "-n", 2).stdout
    cli(
        "compare",
        "-",
        "-s",
        "table,learn,scan",
        "--isomorphs",
        2,
        "--no-report",
        "--out",
        "run",
        stdin=made,
    )
    only = "-s", "learn", "-s", "scan", "--where", "size=6"
    table = cli("export", "run", "--by", "fill", "--format", "csv", *only).stdout.splitlines()
    assert sorted((r["fill"], r["problems"], r["solver"]) for r in csv.DictReader(table)) == [
        (fill, "2", solver) for fill in ("0.3", "0.6") for solver in ("learn", "scan")
    ]
    run = harness.open_run("run")
    wanted = [row for row in run.rows() if row["size"] == 6 and row["solver"] != "table"]
    assert list(map(json.loads, cli("export", "run", *only).stdout.splitlines())) == wanted
    assert list(run.only("learn", "scan", size=6).rows()) == wanted
    assert "4 puzzles of size 6" in cli("export", "run", "--format", "markdown", *only).stdout
    assert "Choose from: 4, 6" in cli("export", "run", "--where", "size=9", status=2).stderr


def test_a_wrong_solver_has_no_curve_and_families_are_kept_apart():
    run = compared([*EASY, Queens(3), Queens(9)], {"right": "learn", "wrong": lambda rows: False})
    records = run.by("size").summary()["by"]["size"]
    assert [(r["family"], r["size"], r["solvable"], r["solver"]) for r in records] == [
        ("sudoku", 9, 1, "right"),
        ("queens", 3, 0, "right"),
        ("queens", 9, 1, "right"),
    ]


@pytest.mark.slow
def test_a_notebook_gets_figures_and_a_table_in_which_text_stays_text():
    run = write_run("run", EASY, {"<img src=x>": [1, 2], "b": [2, inf]}).by("size", "source")
    assert "<img" not in run._repr_html_() and "&lt;img src=x&gt;" in run._repr_html_()
    figures = run.figures()
    assert figures["by-source"]._repr_svg_().startswith("<svg")
    assert figures["by-size"].save("size.png").read_bytes().startswith(b"\x89PNG")


def test_the_headline_says_when_the_winner_mostly_builds():
    Path("slow.py").write_text(
        "import time\nfrom solvers.search.table import Table\nclass Slow(Table):\n"
        "    def build(self, p):\n        time.sleep(0.2)\n        return super().build(p)\n"
    )
    run = compared(EASY[:1], "slow.py:Slow")
    assert "goes to building its model" in run.headline
    assert run.summary()["solvers"][0]["mean_build_s"] >= 0.2


def test_a_column_for_a_paper_has_one_unit_and_keeps_its_marks():
    cells = [words.seconds(2e-5), words.seconds(0.004, "> ", "*"), words.seconds(3), "unsolved"]
    table = markup.with_units_in_header(Table(["total"], [[cell] for cell in cells]))
    assert table.header == ["total (ms)"]
    assert [cell for (cell,) in table.rows] == ["0.0200", "> 4.00*", "3,000", "unsolved"]


@pytest.mark.slow
def test_a_source_with_a_comma_in_its_name_can_be_chosen(cli):
    for name in ("a, b.txt", "c.txt", "d.txt"):
        Path(name).write_text("1" + "." * 80)
    harness.compare(["a, b.txt", "c.txt", "d.txt"], "native", out="run", report=False)
    rows = cli("export", "run", "--where", "source=a, b.txt,d.txt").stdout.splitlines()
    assert [json.loads(row)["source"] for row in rows] == ["a, b.txt", "d.txt"]
