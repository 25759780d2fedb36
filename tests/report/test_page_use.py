"""Using the page as a reader does: with a mouse, a finger or the keyboard."""

import json
import subprocess
import sys
from dataclasses import dataclass
from math import inf, nan
from pathlib import Path
from random import Random
from xml.etree import ElementTree

import pytest
from browser import (
    NASTY,
    ON_EACH_SCREEN,
    PHONE,
    assert_is_text,
    cut_off,
    filter_by,
    open_problem,
    opened,
    points_of,
    rows_of,
    table,
)
from pasting import paste
from random_models import BUILT_IN_RULES, random_rule
from scored_runs import NAME, Lowest, found, proof, write
from scripted import write_run
from support import CLASSIC, starter

import harness
from solvers import Cage, Puzzle, Rule, Rules, Solver, load
from solvers.families import Colouring, Queens

pytestmark = pytest.mark.slow
PUZZLES = starter("easy")[:8]
TIMES = {"a": [1, 2, 3, 4, 5, 6, 7, 8], "b": [9, 1, inf, 8, nan, 7, inf, 6]}


@dataclass(frozen=True)
class Noted(Rule):
    name = "noted"
    cells: tuple[int, ...]
    note: str

    def check(self, grid, rules):
        yield from ()

    def lower(self, rules, variables):
        yield from ()


class Rude(Solver):
    """All that it says is markup: why it declines, what it raises, and its counter's name."""

    def declines(self, rules, task):
        return NASTY if getattr(rules, "size", 0) == 6 else None

    def search(self, model, limit):
        if model.cells == PUZZLES[0].cells:
            raise ValueError(NASTY)
        return load("learn").solve(model).with_stats(**{NASTY: 1})


@pytest.fixture(scope="module")
def nasty_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nasty")
    source = folder / f"{NASTY.replace('/', '')}.jsonl"
    records = [{"id": f"{NASTY}\x1b{n}", "cells": each.cells} for n, each in enumerate(PUZZLES)]
    source.write_text("".join(json.dumps(record) + "\n" for record in records))
    noted = Puzzle(Rules(4, box=(2, 2), extras=[Noted((0, 1), NASTY)]), (0,) * 16)
    problems = [source, noted, *harness.generate(size=6)]
    solvers = {NASTY: "learn", f"rude {NASTY}": Rude, "a very long name " * 4 + "indeed": "table"}
    return harness.compare(problems, solvers, out=folder / "run", isomorphs=2, tags={NASTY: NASTY})


@ON_EACH_SCREEN
def test_users_text_stays_text_in_every_view(nasty_run, screen):
    with opened(nasty_run.folder / "report.html", screen) as page:
        page.locator("#scaling").get_by_label("source").check()
        for section in (
            "ranking",
            "failures",
            "scaling",
            "head-to-head",
            "scores",
            "problems",
            "how",
        ):
            assert_is_text(page.locator(f"#{section}"))
        assert_is_text(page.locator("#filters"))
        assert NASTY in table(page, "details")[0]
        assert page.locator("figure").count() >= 7
        for figure in page.locator("figure").all():
            assert any(NASTY in text for text in points_of(figure))
        assert f"ValueError: {NASTY}" in page.locator("#failures").text_content()
        assert f"declined: {NASTY}" in page.locator("#failures").text_content()

        dialog = open_problem(page, f"{NASTY}\\x1b0")
        assert_is_text(dialog, f"ValueError: {NASTY}")
        assert cut_off(page) == []
        page.keyboard.press("Escape")
        page.locator("#problems input").fill("noted")
        page.locator("#problems td button").first.click()
        assert_is_text(dialog.locator(".key"), json.dumps(NASTY, ensure_ascii=False))
        page.keyboard.press("Escape")

        filter_by(page, solver=[NASTY])
        done = paste(page.locator("#filtered code").text_content(), nasty_run.folder)
        assert done.returncode == 0 and "onerror" in done.stdout and "rude" not in done.stdout
        assert cut_off(page) == []


def test_the_names_and_drawings_of_a_users_family_stay_text():
    with opened(write([Lowest(-5)], {"liar": [found(-6)]}).report()) as page:
        dialog = open_problem(page, "p0")
        assert_is_text(dialog, f"{NAME} = -6")
        assert dialog.locator("pre").all_inner_texts() == [
            "<i>-6\\x1b",
            f"{NAME} = -6\ny = 0",
            "floor: -5",
        ]
        assert not dialog.locator("i, pre b, dd b").count()


@ON_EACH_SCREEN
def test_nothing_is_cut_off_and_every_legend_is_whole(screen):
    labels = ["cpsat:model=bool", "cpsat:model=alldiff,lean=true", *"cdefgh"]
    times = {label: [time * (at + 1) for time in TIMES["b"]] for at, label in enumerate(labels)}
    with opened(write_run("run", PUZZLES, times).report(), screen) as page:
        assert cut_off(page) == []
        for name in ("cactus", "profile"):
            assert page.locator(f"[data-figure={name}] .legend").all_text_contents() == labels
        page.locator("[data-figure=cactus] .legend text").first.evaluate(
            "it => it.setAttribute('x', 2000)"
        )
        assert cut_off(page) == ["text: cpsat:model=bool"]


def names(page):
    return [row[1] for row in rows_of(page.locator("#problems"))[1:]]


def test_a_number_leads_to_its_problems_and_those_to_their_attempts():
    with opened(write_run("run", PUZZLES, TIMES, repeat=2).report()) as page:
        header = table(page, "ranking")[0]
        cells = page.locator("[data-table=ranking] tbody tr").nth(1).locator("td")
        cells.nth(header.index("timed out")).get_by_role("button", name="4").click()
        assert names(page) == ["scripted:3", "scripted:7"]
        cells.nth(header.index("declined")).get_by_role("button").click()
        assert names(page) == ["scripted:5"]
        cells.nth(header.index("total")).get_by_role("button").click()
        assert [name[-1] for name in names(page)] == list("37146825")

        page.locator("#problems").get_by_role("button", name="9.05 s").click()
        attempts = rows_of(page.locator("dialog .scroll").nth(1))
        assert attempts[1:] == [
            ["attempt 1", "correct", "9.00 s"],
            ["attempt 2", "correct", "9.09 s"],
        ]


def test_a_count_leads_to_just_the_problems_that_it_counts():
    attempts = {"a": [proof(1, 5), found(6), found(9)], "b": [found(6), found(7), found(8)]}
    with opened(write([Lowest(5)] * 3, attempts).report()) as page:
        for name, title, expected in (
            ("ranking", "finished", ["p0"]),
            ("ranking", "best", ["p0", "p1"]),
            ("scores", "solved", ["p0"]),
        ):
            page.locator(f"[data-table={name}] td[data-title={title}] button").first.click()
            assert sorted(names(page)) == expected


def test_a_time_out_among_repeats_is_the_attempt_that_opens_and_bounds_the_win_fairly():
    run = write_run("run", PUZZLES[:2], {"a": [[1, 1]] * 2, "b": [[2, 2], [inf, 2]]}, repeat=2)
    with opened(run.report()) as page:
        assert rows_of(page.locator(".wins"))[1][-1] == "> 6.00×"
        page.locator("[data-table=ranking] td[data-title='timed out'] button").click()
        page.locator("#problems").get_by_role("button", name="1 of 2 timed out").click()
        assert "attempt 2" in page.locator("dialog [aria-current]").last.inner_text()


def test_problems_are_sorted_searched_and_paged():
    times = {"a": [(at * 7 % 30 + 1) / 10 for at in range(30)]}
    with opened(write_run("run", starter("")[:30], times).report()) as page:
        section = page.locator("#problems")
        assert len(names(page)) == 20
        section.get_by_role("button", name="Next").click()
        assert names(page) == [f"scripted:{at}" for at in range(21, 31)]
        section.locator("th").get_by_role("button", name="a", exact=True).click()
        assert [row[-1] for row in rows_of(section)[1:3]] == ["3.00 s", "2.90 s"]
        page.keyboard.press("Enter")
        assert [row[-1] for row in rows_of(section)[1:3]] == ["100 ms", "200 ms"]
        section.locator("input").fill("SCRIPTED:3")
        assert sorted(names(page)) == ["scripted:3", "scripted:30"]


FAILING = """
def wrong(rows):
    return [[1] * 9] * 9

def raises(rows):
    raise (KeyError if rows[0][0] else IndexError)(sum(map(sum, rows)))
"""


def test_failures_are_grouped_and_each_is_reached_and_replayed():
    Path("bad.py").write_text(FAILING)
    solvers = {"4": "bad.py:wrong:form=rows,blank=0", "raises": "bad.py:raises:form=rows,blank=0"}
    run = harness.compare("starter", solvers, first=57)
    permissions = ["clipboard-read", "clipboard-write"]
    with opened(run.folder / "report.html", permissions=permissions) as page:
        section = page.locator("#failures")
        assert section.locator("summary").all_inner_texts() == ["4: 57 wrong", "raises: 57 raised"]
        assert section.locator("details").nth(1).locator("li").count() == 2
        assert section.bounding_box()["height"] < 600
        assert "Failures" in page.locator("#contents a").all_inner_texts()
        reached = 0
        for listing in section.get_by_role("button", name="list all").all():
            listing.click()
            reached += int(page.locator("#problems [role=status]").inner_text().split()[-2])
        assert reached == 2 * 57

        section.get_by_role("button").first.click()
        dialog = page.locator("dialog")
        assert dialog.locator(".drawing .fault").count() > 0
        dialog.get_by_role("button", name="Copy").click()
        dialog.get_by_role("button", name="Copied").wait_for()
        done = paste(page.evaluate("navigator.clipboard.readText()"), run.folder)
        assert done.returncode == 1 and run.summary()["failures"][0]["reason"] in done.stdout
        page.keyboard.press("Escape")
        again = page.locator("#how code").inner_text() + " --no-save"
        assert paste(again, run.folder).returncode == 1


@pytest.mark.parametrize("size", [9, 16, 36])
def test_reasons_that_differ_only_in_a_grid_have_one_cause(size):
    def says_none(rows):
        return None

    puzzles = harness.generate(3, size=size, fill=0.9)
    with opened(harness.compare(puzzles, ["learn", says_none]).folder / "report.html") as page:
        (cause,) = page.locator("#failures li").all_inner_texts()
        assert cause.startswith("3 wrong, such as: it says there is no solution, but this is one: ")
        assert "…" not in cause


def test_a_solver_called_4_has_its_colour_only_beside_its_name():
    run = write_run("run", PUZZLES[:4], {"4": [1] * 4, "b": [2] * 4})
    with opened(run.report()) as page:
        assert sum(row.count("4") for row in table(page, "ranking")) == 3
        assert page.locator("[data-table=ranking] .swatch").count() == 2


def test_points_are_reached_by_the_mouse_and_the_keyboard():
    with opened(write_run("run", PUZZLES, TIMES).report()) as page:
        figure, dialog = page.locator("[data-figure=scatter]"), page.locator("dialog")
        figure.locator(".plot svg").focus()
        for key in ("Home", "ArrowRight", "ArrowRight", "Enter"):
            page.keyboard.press(key)
        assert "scripted:3: a 3.00 s; b timed out" in figure.locator(".readout").inner_text()
        assert dialog.locator("h2").inner_text() == "scripted:3"
        page.keyboard.press("Escape")
        figure.locator(".plot svg > .mark").last.click()
        assert dialog.locator("h2").inner_text() == "scripted:8"


def test_a_first_tap_reads_a_point_and_a_second_opens_it():
    with opened(write_run("run", PUZZLES, TIMES).report(), PHONE) as page:
        figure, dialog = page.locator("[data-figure=scatter]"), page.locator("dialog")
        figure.locator(".plot svg > .mark").first.tap()
        assert "scripted:1" in figure.locator(".readout").inner_text() and dialog.is_hidden()
        figure.locator(".plot svg > .mark").first.tap(force=True)
        assert dialog.locator("h2").inner_text() == "scripted:1"


def test_the_theme_follows_the_system_and_a_saved_figure_is_light_whatever_the_theme():
    def is_dark():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").split(",")[0]) < 64

    def saved(kind):
        with page.expect_download() as download:
            page.locator("[data-figure=cactus]").get_by_text(f"Save {kind}").click()
        assert download.value.suggested_filename == f"cactus-plot.{kind.lower()}"
        return Path(download.value.path()).read_bytes()

    with opened(write_run("run", PUZZLES, TIMES).report(), color_scheme="dark") as page:
        assert is_dark()
        in_the_dark = saved("SVG")
        page.locator("#theme").click()
        assert not is_dark() and saved("SVG") == in_the_dark and b"var(" not in in_the_dark
        assert "puzzles solved" in ElementTree.fromstring(in_the_dark).itertext()
        assert saved("PNG").startswith(b"\x89PNG")


def test_a_filter_that_leaves_nothing_says_so():
    run = harness.compare([Queens(5), PUZZLES[0]], "learn,table")
    with opened(run.folder / "report.html") as page:
        page.locator("#scaling").get_by_label("size").check()
        filter_by(page, family=["queens"], size=[9])
        assert page.locator("h1").inner_text() == "No problem passes all of these filters."
        assert names(page) == [] and not page.locator("figure:visible").count()
        filter_by(page)
        assert len(names(page)) == 2


def test_every_built_in_rule_is_drawn_or_explained():
    empty = (0,) * 81
    puzzles = [
        Puzzle(Rules(9, box=(3, 3), extras=[random_rule(cls, CLASSIC, Random(0))]), empty)
        for cls in BUILT_IN_RULES
    ]
    run = harness.compare([Puzzle(CLASSIC, empty), *puzzles], "native")
    with opened(run.folder / "report.html") as page:
        known = page.evaluate("import('page/drawing/rules.js').then(it => Object.keys(it.RULES))")
        assert sorted(known) == sorted(cls.name for cls in BUILT_IN_RULES)

        def parts(problem):
            page.evaluate(
                "problem => import('page/widgets/following.js').then(it => it.follow({ problem }))",
                problem,
            )
            drawing = page.locator("dialog .drawing[role=img]")
            assert "NaN" not in drawing.inner_html() and "undefined" not in drawing.inner_html()
            return drawing.locator(":not(.value)").count()

        plain = parts(0)
        for problem, (cls, each) in enumerate(zip(BUILT_IN_RULES, puzzles, strict=True), 1):
            is_on_cells = hasattr(each.rules.extras[0], "cells") or cls.name == "single-diagonal"
            assert (parts(problem) > plain) == is_on_cells, cls.name
            assert f"{cls.name}: " in page.locator("dialog .key").inner_text()


@ON_EACH_SCREEN
def test_touching_cages_have_outlines_of_their_own_and_legible_sums(screen):
    (killer,) = harness.read("killer")[:1]
    with opened(harness.compare([killer], "learn").folder / "report.html", screen) as page:
        page.locator("#problems td button").first.click()
        drawing = page.locator("dialog .drawing[role=img]")
        assert drawing.locator(".cage").count() == len(killer.rules.cages)
        sums = drawing.locator(".sum")
        assert sums.all_text_contents() == [str(cage.sum) for cage in killer.rules.cages]
        assert sums.first.bounding_box()["height"] >= 11
        assert drawing.locator(".numbering").count() == 18 and cut_off(page) == []


def test_the_pieces_of_a_cage_or_a_region_share_a_letter():
    regions = (0, 1, 1, 0, 0, 1, 1, 0, *[2] * 4, *[3] * 4)
    rules = Rules(4, regions=regions, cages=[Cage(5, (3, 4)), Cage(3, (8, 9))])
    with opened(harness.compare(Puzzle(rules, (0,) * 16), "learn").folder / "report.html") as page:
        dialog = open_problem(page, "input:1")
        assert dialog.locator("[role=img] .region").all_text_contents() == ["a", "a"]
        assert dialog.locator("[role=img] .sum").all_text_contents() == ["5b", "5b", "3"]
        assert "same small letter" in dialog.locator(".key").inner_text()


def test_a_large_drawing_can_be_enlarged_until_it_is_legible():
    run = harness.compare(harness.generate(size=25, fill=0.9), "learn")
    with opened(run.folder / "report.html", PHONE) as page:
        dialog = open_problem(page, "input:1")
        value = dialog.locator(".value").first
        assert value.bounding_box()["height"] < 12
        dialog.get_by_role("button", name="Enlarge").tap()
        assert value.bounding_box()["height"] > 18


def in_a_line(problem: Queens):
    return list(range(1, problem.size + 1))


def all_alike(problem: Colouring):
    return [1] * problem.size


def test_queens_and_colourings_are_drawn_with_their_faults():
    problems = [Queens(5), Colouring(4, ((1, 2), (2, 3), (1, 3)))]
    run = harness.compare(problems, ["learn", in_a_line, all_alike])
    with opened(run.folder / "report.html") as page:
        dialog = page.locator("dialog")
        for row, part, count, faults in ((0, ".queen", 5, 4), (1, ".node", 4, 1)):
            page.locator("#problems tbody tr").nth(row).get_by_role("button").first.click()
            fault = dialog.locator(".fault:not([d=''])")
            assert dialog.locator(part).count() == count and fault.count() == faults
            dialog.get_by_role("button", name="learn").click()
            assert dialog.locator(part).count() == count and fault.count() == 0
            page.keyboard.press("Escape")


def test_a_page_is_written_without_the_image_converter_or_the_chart_library():
    write_run("run", PUZZLES, TIMES)
    hidden = "import sys; sys.modules['vl_convert'] = sys.modules['altair'] = None"
    script = f"{hidden}; import harness; harness.open_run('run').report()"
    subprocess.run([sys.executable, "-c", script], check=True)
    with opened("run/report.html") as page:
        assert len(points_of(page.locator("[data-figure=cactus]"))) == 8 + 5
