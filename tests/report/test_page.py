"""The page works out its own tables and figures. Under any filter they are those of `export`."""

import json
import subprocess
from functools import partial
from math import inf, nan
from pathlib import Path

import numpy as np
import pytest
from browser import ON_EACH_SCREEN, filter_by, opened, points_of, rows_of, table
from markdown_it import MarkdownIt
from pasting import paste
from pytest import approx
from scored_runs import DECLINED, NOTHING, Lowest, block_of, board, found, proof, write
from scripted import write_run
from support import ROGUES, line, starter

import harness
from harness.analysis.summary import summarise
from harness.cli.export import Format, TableName, export
from harness.records.errors import HarnessError
from harness.records.fields import Field
from harness.report import words
from harness.report.figure_data import FigureData
from harness.report.page import choosing, contents
from harness.report.page.launcher import Launcher
from harness.store.reader import RunReader
from harness.store.subset import Subset
from solvers.families.queens import Queens

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    """Three families, with a batch solver, declines, a time-out, a liar, seeds and isomorphs."""
    folder = tmp_path_factory.mktemp("mixed")
    (folder / "a, b.txt").write_text("".join(f"{line(each)}\n" for each in starter("easy")[:13]))
    problems = [
        folder / "a, b.txt",
        *harness.generate(2, size=[4, 6], seed=1),
        *harness.generate(family="queens", size=[3, 5, 6]),
        *harness.generate(2, family="colouring", size=[6, 8], fill=[0.3, 0.6]),
    ]
    solvers = {name: name for name in ("learn", "table", "native")}
    solvers |= {"spins": ROGUES + "spins", "liar": ROGUES + "bad_grid"}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ROGUE_TARGET", line(starter("easy")[2]))
        run = harness.compare(
            problems, solvers, out=folder / "run", seeds=2, isomorphs=2, timeout=0.5
        )
    return run.folder


def tables_in(markdown):
    tables = []
    for token in MarkdownIt().enable("table").parse(markdown):
        if token.type == "table_open":
            tables.append([])
        elif token.type == "tr_open":
            tables[-1].append(row := [])
        elif token.type == "inline" and token.level > 1:
            row.append("".join(part.content for part in token.children))
    return tables


@pytest.fixture
def exported(capsys):
    """What `export` prints for a filter, or nothing if it says that there is no such table."""

    def printed(run, chosen, **flags):
        where = [f"{k}={','.join(map(str, each))}" for k, each in chosen.items() if k != "solver"]
        try:
            export(run, solver=chosen.get("solver"), where=where, **flags)
        except HarnessError as error:
            assert "has no table" in str(error)
        return capsys.readouterr().out

    return printed


def without_folders(rows, folder):
    with RunReader(Path(folder)) as run:
        return Launcher.of(run).paths.hidden_in(rows)


def assert_tables_match(page, exported, run, chosen):
    for box in page.locator("#scaling .controls input").all():
        box.check()
    choices = {str(name): {"table": name} for name in TableName}
    for field in page.locator("#scaling .controls label").all_inner_texts():
        choices[f"by-{field.strip()}"] = {"by": Field(field.strip())}
    for name, flags in choices.items():
        expected = tables_in(exported(run, chosen, format=Format.MARKDOWN, **flags)) or [None]
        assert table(page, name) == without_folders(expected[0], run), (name, chosen)


def assert_figures_match(page, run, chosen):
    """Python rounds the numbers of its figures to four digits."""
    shown = page.evaluate(
        """async () => {
            const { speedRecords } = await import("page/figures/records.js");
            return speedRecords((await import("page/report.js")).summary);
        }"""
    )
    where = {field: list(map(str, values)) for field, values in chosen.items() if field != "solver"}
    with Subset(run, chosen.get("solver", ()), where) as reader:
        data = FigureData(reader, summarise(reader))
        expected = {
            "ranking": data.ranking(),
            "phases": data.phases(),
            "cactus": data.cactus(),
            "profile": data.profile(),
            "clues": data.by_clues(),
            "isomorphs": data.spreads(),
        }
    shown["clues"] = shown["clues"]["points"]
    for name, records in expected.items():
        for ours, theirs in zip(shown[name], records, strict=True):
            for key, value in theirs.items():
                near = approx(value, rel=1e-3, abs=1e-9) if isinstance(value, float) else value
                assert ours[key] == near, (name, chosen)


FILTERS = [
    {},
    {"family": ["sudoku"]},
    {"family": ["colouring"], "fill": [0.6]},
    {"family": ["queens", "sudoku"], "solver": ["learn", "table", "spins"]},
    {"size": [4, 6]},
    {"size": [9], "solver": ["native", "table"]},
    {"solver": ["liar"]},
    {"family": ["queens"], "solver": ["native"]},
]


@ON_EACH_SCREEN
def test_filtered_tables_and_figures_are_those_of_export(mixed, exported, screen):
    with opened(mixed / "report.html", screen) as page:
        shown = page.locator("#filters label", has_text="/a, b.txt").text_content().strip()
        for chosen in [*FILTERS, {"source": [mixed.parent / "a, b.txt"]}]:
            filter_by(page, **({"source": [shown]} if "source" in chosen else chosen))
            assert_tables_match(page, exported, mixed, chosen)
            assert_figures_match(page, mixed, chosen)


@ON_EACH_SCREEN
def test_each_point_of_a_filtered_scaling_figure_is_a_row_of_export(mixed, exported, screen):
    chosen = {"family": ["sudoku"], "solver": ["learn", "table"]}
    rows = list(map(json.loads, exported(mixed, chosen, by=Field.SIZE).splitlines()))
    with opened(mixed / "report.html", screen) as page:
        page.locator("#scaling").get_by_label("size").check()
        assert page.locator("[data-figure=by-size]").count() == 3
        page.locator("#scaling").get_by_label("family").check()
        assert page.locator("[data-figure=by-family]").count() == 1
        filter_by(page, **chosen)
        assert len(rows) == 6 and sorted(
            points_of(page.locator("[data-figure=by-size]"))
        ) == sorted(
            f"{row['solver']}, size {row['size']}: {words.seconds(row['median_s'])}, "
            f"having solved {row['solved_attempts']} of {row['attempts']} attempts"
            for row in rows
        )


@pytest.mark.parametrize(
    ("puzzles", "settings"),
    [
        (5, {}),
        (11, {"repeat": 2}),
        (40, {"repeat": 3}),
        (40, {"amortised": ["a", "c"], "repeat": 2, "batch_size": [7, 9]}),
        (1500, {}),
        (1500, {"amortised": ["b"], "batch_size": 100}),
    ],
)
def test_scores_and_intervals_are_those_of_export(exported, puzzles, settings):
    random = np.random.default_rng(puzzles)
    times = random.lognormal(-6, 2, puzzles) * random.lognormal(0, 1, (4, puzzles))
    times[2:][random.random((2, puzzles)) < 0.2] = inf
    times[3][random.random(puzzles) < 0.2] = nan
    distinct = harness.generate(puzzles, kind="fill", fill=0.8, seed=1)
    run = write_run("run", distinct, dict(zip("abcd", times, strict=True)), **settings)
    with opened(run.report()) as page:
        for chosen in ({}, {"solver": ["a", "d"]}, {"solver": ["b", "c"]}):
            filter_by(page, **chosen)
            assert_tables_match(page, exported, run.folder, chosen)
            assert_figures_match(page, run.folder, chosen)


def test_points_and_objectives_are_those_of_export(exported):
    """Some of these objectives are too large for a number of JavaScript to tell apart."""
    attempts = {
        "prover": [proof(2, -5), NOTHING, found(2**60 + 2)],
        "finder": [found(-5), found(22), found(2**60 + 1)],
        "quick": [found(-2), found(21), DECLINED],
        "liar": [found(-6), NOTHING, NOTHING],
    }
    run = write([Lowest(-5), Lowest(20), Lowest(2**60)], attempts)
    with opened(run.report()) as page:
        for chosen in ({}, {"solver": ["prover", "finder"]}, {"solver": ["quick", "liar"]}):
            filter_by(page, **chosen)
            assert_tables_match(page, exported, run.folder, chosen)


def test_models_known_results_bounds_and_memory_are_those_of_export(exported):
    problems = [
        block_of(Lowest(-5), "a.dzn", "a", "/year/shop/shop.mzn"),
        block_of(Lowest(20), "b.dzn", "b", "/year/shop/shop.mzn"),
        block_of(Queens(4), "c.dzn", "c", "/year/board/queens.mzn"),
        block_of(Lowest(0), "d", "d"),
    ]
    attempts = {
        "prover": [proof(2, -5), NOTHING, board(3), found(3, at=4, peak_mb=80.5)],
        "finder": [found(-5, bound=-9), found(22, bound=20), DECLINED, NOTHING],
        "quick": [found(-2, at=0.1, peak_mb=1200), found(21), board(1), NOTHING],
    }
    Path("known.csv").write_text("problem,objective,status\na,-4,\nb,20,optimal\n")
    run = write(problems, attempts)
    with opened(harness.open_run(run.folder, known="known.csv").report()) as page:
        assert "BEATS A KNOWN RESULT: on a, prover and finder" in page.inner_text("#known")
        for chosen in (
            {},
            {"model": ["shop"]},
            {"model": ["board", "none"], "solver": ["prover", "finder"]},
            {"solver": ["quick"]},
        ):
            filter_by(page, **chosen)
            assert_tables_match(page, partial(exported, known="known.csv"), run.folder, chosen)


def test_a_solver_that_caches_is_scored_by_its_first_attempts_here_too(exported):
    times = {"caches": [[1.0] * 8, *[[1e-5] * 8] * 2], "honest": [[0.5] * 8] * 3}
    run = write_run("run", starter("easy")[:8], times, repeat=3)
    with opened(run.report()) as page:
        assert [row[1] for row in table(page, "ranking")[1:]] == ["honest", "caches"]
        assert_tables_match(page, exported, run.folder, {})


def pasted(command, folder):
    done = subprocess.run(command, shell=True, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_command_under_a_filter_prints_its_tables_even_on_the_page_of_a_subset(mixed, cli):
    cli(
        "report",
        mixed,
        "-s",
        "learn",
        "-s",
        "table",
        "--where",
        "family=sudoku,queens",
        "--out",
        ".",
    )
    with opened("report.html") as page:
        filter_by(page, size=[6, 9])
        printed = tables_in(pasted(page.locator("#filtered code").inner_text(), mixed))
        assert printed == [table(page, name) for name in ("ranking", "families", "scores", "pairs")]


def test_head_to_head_has_the_ratio_of_any_pair_and_the_largest_wins_each_way(exported):
    times = {"a": [1, 2, 3, 4, 5, 6, 7, 8], "b": [9] * 8, "c": [0.5, 9, inf, 1, 6, 7, 8, 9]}
    run = write_run("run", starter("easy")[:8], times)
    ratio = exported(run.folder, {"solver": ["a", "c"]}, table="pairs", format=Format.MARKDOWN)
    with opened(run.report()) as page:
        section = page.locator("#head-to-head")
        section.get_by_label("second solver").select_option("c")
        assert [rows_of(section)] == tables_in(ratio)
        assert section.locator(".wins h3").all_inner_texts() == [
            "a wins on 6 of 8 puzzles, most of all on these",
            "c wins on 2 of 8 puzzles",
        ]
        ours, theirs = (rows_of(each) for each in section.locator(".wins .scroll").all())
        assert [row[1:] for row in ours[1:3]] == [
            ["2.00 s", "9.00 s", "4.50×"],
            ["3.00 s", "timed out", "> 3.33×"],
        ]
        assert [row[-1] for row in theirs[1:]] == ["4.00×", "2.00×"]


def test_the_axes_of_a_pair_fit_its_points_however_far_apart_the_two_are():
    steady = np.arange(1, 9)
    run = write_run("run", starter("easy")[:8], {"a": steady * 1e-6, "b": steady})
    with opened(run.report()) as page:
        plot = page.locator("[data-figure=scatter] .plot svg")
        boxes = [mark.bounding_box() for mark in plot.locator("> .mark").all()]
        whole = plot.bounding_box()
        assert len(boxes) == 8
        assert np.ptp([box["x"] for box in boxes]) > 0.7 * whole["width"]
        assert np.ptp([box["y"] for box in boxes]) > 0.7 * whole["height"]


def test_a_page_with_no_room_for_every_drawing_says_so_and_how_to_get_the_rest(monkeypatch):
    monkeypatch.setattr(choosing, "WHOLE_RUN", 10)
    monkeypatch.setattr(choosing, "PART_OF_A_RUN", 14)
    times = {"a": [1] * 8, "b": [2, 2, 2, 2, 2, inf, 2, 2]}
    run = write_run("run", starter("easy")[:8], times)
    with opened(run.report()) as page:
        assert "here for 2 of the 8 puzzles" in page.locator("#left-out").inner_text()
        pasted(page.locator("#left-out code").inner_text(), "run")
        assert len(Path("run/attempts.csv").read_text().splitlines()) == 1 + 16
        page.locator("#problems tbody tr").nth(5).get_by_role("button").first.click()
        assert page.locator("dialog .drawing[role=img]").count() == 1
        page.keyboard.press("Escape")
        page.locator("#problems tbody tr").nth(7).get_by_role("button").first.click()
        printed = pasted(page.locator("dialog code").inner_text(), "run")
        rows = map(json.loads, printed.splitlines())
        assert [(row["index"], row["solver"]) for row in rows] == [(7, "a"), (7, "b")]


def test_a_failure_that_the_page_has_no_room_for_is_still_replayed(monkeypatch):
    monkeypatch.setattr(choosing, "WHOLE_RUN", 1)
    monkeypatch.setattr(choosing, "PART_OF_A_RUN", 1)
    run = harness.compare("easy", ROGUES + "bad_grid", first=4, isomorphs=2, seed=3)
    with opened(run.folder / "report.html") as page:
        page.locator("#problems tbody tr").nth(2).get_by_role("button").first.click()
        page.locator("dialog").get_by_role("button", name="attempt 2").click()
        name = page.locator("dialog h2").inner_text()
        assert "no room" in page.locator("dialog").inner_text()
        done = paste(page.locator("dialog code").last.inner_text() + " --json", run.folder)
    stored = [each for each in run.summary()["failures"] if each["puzzle"].startswith(name)]
    again = json.loads(done.stdout)["failures"]
    assert len(stored) == 2 and [it["reason"] for it in again] == [it["reason"] for it in stored]


def test_a_page_with_no_room_for_every_attempt_still_has_the_whole_runs_figures(
    mixed, exported, monkeypatch, cli
):
    monkeypatch.setattr(contents, "MOST_ATTEMPTS", 10)
    monkeypatch.setattr(choosing, "WHOLE_RUN", 10)
    monkeypatch.setattr(choosing, "PART_OF_A_RUN", 200)
    Path("copy").mkdir()
    Path("copy/run.sqlite").write_bytes((mixed / "run.sqlite").read_bytes())
    with opened(mixed / "report.html") as page:
        cactus = [text.split(" on ")[0] for text in points_of(page.locator("[data-figure=cactus]"))]
        causes = page.locator("#failures summary").all_inner_texts()
    with opened(harness.open_run("copy").by("size").report()) as page:
        assert "cannot be filtered" in page.locator("#left-out").inner_text()
        assert not page.locator("#filters input").count()
        assert_tables_match(page, exported, mixed, {})
        assert len(points_of(page.locator("[data-figure=cactus]"))) == len(cactus)
        assert page.locator("[data-figure=by-size]").count() == 3
        assert page.locator("#failures summary").all_inner_texts() == causes
        assert 1 < len(rows_of(page.locator("#problems"))) < 15
        page.locator("#failures details", has_text="liar").get_by_role("button").first.click()
        assert page.locator("dialog .drawing .fault").count() > 0


def test_rounded_times_are_owned_up_to(monkeypatch):
    times = np.random.default_rng(0).lognormal(-6, 1, (2, 3000))
    puzzles = harness.generate(3000, kind="fill", fill=0.8, seed=1)
    run = write_run("run", puzzles, {"a": times[0], "b": times[1]})
    exact = json.loads(run.report().read_text().split('id="data">')[1].split("</script>")[0])
    del exact["details"]
    monkeypatch.setattr(contents, "ROOM_FOR_ATTEMPTS", len(json.dumps(exact)) - 1)
    with opened(run.report()) as page:
        assert "rounded to within 0.002%" in page.locator("#left-out").inner_text()
        held = page.evaluate("import('page/report.js').then(({ run }) => [...run.arrays.times])")
        assert held == approx(times.ravel(), rel=2e-5) and held != approx(times.ravel(), rel=1e-6)
