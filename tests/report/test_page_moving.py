"""Moving about the page: its address, its filters, and what leaves it as a file."""

from itertools import combinations
from math import dist, inf
from pathlib import Path
from xml.etree import ElementTree

import pytest
from browser import ON_EACH_SCREEN, cut_off, filter_by, go_to, opened, points_of, settle, table
from scored_runs import NOTHING, ended, write
from scripted import write_run
from support import starter

import harness
from harness.guarding.history import over_runs
from harness.guarding.history_page import write_page
from harness.records.outcomes import Outcome
from harness.report import palette
from solvers.families import Queens

pytestmark = pytest.mark.slow
PUZZLES = starter("easy")[:4]
TIMES = {"a": [1, 1, 1, 8], "b": [2, 2, 2, 6], "c": [4, 4, 4, 4]}


def ranked(page):
    return [row[1] for row in table(page, "ranking")[1:]]


def is_open(page):
    return page.locator("#notes").evaluate("notes => notes.open")


def menu(page, field):
    (found := page.locator(f"#filters [data-field={field}]")).locator("summary").click()
    return found


@ON_EACH_SCREEN
def test_the_address_keeps_the_filter_and_the_open_problem(screen):
    with opened(write_run("run", PUZZLES, TIMES).report(), screen) as page:
        dialog = page.locator("dialog")
        menu(page, "solver").get_by_label("a", exact=True).uncheck()
        page.keyboard.press("Escape")
        page.locator("#problems tbody tr").nth(2).get_by_role("button").last.click()
        assert page.url.endswith("#solver=b&solver=c&problem=2&of=c")

        page.reload()
        assert dialog.locator("h2").inner_text() == "scripted:3" and ranked(page) == ["b", "c"]
        assert dialog.locator("#verdict").inner_text().startswith("c, ")
        page.go_back()
        assert dialog.is_hidden() and ranked(page) == ["b", "c"]
        page.go_back()
        assert ranked(page) == ["a", "b", "c"]
        page.go_forward()
        page.go_forward()
        assert dialog.is_visible()
        dialog.get_by_role("button", name="Close").click()
        page.wait_for_url("**#solver=b&solver=c")

        page.locator("#contents").get_by_text("Scores").click()
        assert page.evaluate("scrollY") > 0 and ranked(page) == ["b", "c"]
        page.go_back()
        page.wait_for_function("() => scrollY < document.getElementById('scores').offsetTop - 99")
        assert go_to(page, "problem=99&solver=nobody&at=nowhere").is_hidden()
        assert ranked(page) == ["a", "b", "c"]


@ON_EACH_SCREEN
def test_under_a_filter_the_headline_is_that_of_its_table(screen):
    with opened(write_run("run", PUZZLES, TIMES).report(), screen) as page:
        assert page.inner_text("h1").startswith("a leads") and is_open(page)
        filter_by(page, solver=["b", "c"])
        said = "Under this filter, b leads: 1.33× as fast as c in total over 4 puzzles."
        assert page.inner_text("h1") == said and not is_open(page)
        assert "these of the tables: ranking, scores, pairs." in page.inner_text("#filtered")
        menu(page, "solver").get_by_label("b", exact=True).uncheck()
        assert page.inner_text("h1") == "Under this filter, c solved 4 of 4 puzzles."
        assert page.locator("#filters").get_by_label("c", exact=True).is_disabled()
        assert cut_off(page) == []


@ON_EACH_SCREEN
def test_scaling_counts_attempts_and_joins_no_time_out(screen):
    took = [1, 1, 2, 2, 3, inf, 4, 4]
    attempts = [NOTHING if seconds == inf else ended(Outcome.FINISHED, seconds) for seconds in took]
    run = write([Queens(size) for size in (4, 5, 6, 7)], {"a": attempts}, repeat=2)
    with opened(run.by("size").report(), screen) as page:
        assert table(page, "by-size")[3][-1] == "unsolved (1 of 2 attempts)"
        figure = page.locator("[data-figure=by-size]")
        assert "unsolved, having solved 1 of 2 attempts" in points_of(figure)[2]
        assert figure.locator(".legend").all_text_contents() == ["a", "time limit"]
        curves = figure.locator(".plot svg > path[stroke-width='2']").all()
        assert [each.get_attribute("d").count("L") for each in curves] == [1, 0]


def test_a_run_remembers_by(cli):
    cli("compare", "queens", "--first", "3", "-s", "learn", "--by", "size", "--out", "run")
    assert list(harness.open_run("run").summary()["by"]) == ["size"]
    assert list(harness.open_run("run").by("family").summary()["by"]) == ["family"]
    with opened(harness.open_run("run").report()) as page:
        assert table(page, "by-size")


@ON_EACH_SCREEN
def test_a_saved_figure_has_its_own_name_its_title_and_its_key(screen):
    def saved(figure):
        with page.expect_download() as download:
            figure.get_by_text("Save SVG").click()
        texts = ElementTree.parse(download.value.path()).getroot().itertext()
        return download.value.suggested_filename, " ".join(texts)

    run = harness.compare(harness.read("killer")[:2], "learn,sat")
    with opened(run.folder / "report.html", screen) as page:
        name, text = saved(page.locator("[data-figure=cactus]"))
        assert name == "cactus-plot.svg" and text.startswith("Cactus plot learn")
        assert text.endswith("Lower and longer is better.")
        drawings = [saved(go_to(page, f"problem={at}").locator("figure")) for at in range(2)]
        assert drawings[0][0] != drawings[1][0]
        assert "The answer of" in drawings[0][1] and "add up to its number" in drawings[0][1]


@ON_EACH_SCREEN
def test_a_win_opens_with_the_winners_attempt_and_its_verdict_is_in_sight(screen):
    with opened(write_run("run", PUZZLES, TIMES).report(), screen) as page:
        section = page.locator("#head-to-head")
        section.get_by_label("first solver").select_option("c")
        section.locator(".wins").get_by_role("button", name="scripted:4").click()
        settle(page)
        verdict = page.locator("#verdict")
        assert verdict.inner_text() == "c, correct. Its answer: a solution."
        assert verdict.bounding_box()["y"] < screen["viewport"]["height"] / 2


def test_no_two_solvers_look_alike_in_the_dark():
    colours = [tuple(bytes.fromhex(each[1:])) for each in palette.ON_DARK]
    assert min(dist(*pair) for pair in combinations(colours, 2)) > 65
    assert dist(colours[1], colours[5]) > 120  # learn and cpsat, among the default solvers


@ON_EACH_SCREEN
def test_a_history_explains_a_wrong_version_and_marks_the_guilty_rows(screen):
    versions = [(1, ()), (1, range(2)), (1, ()), (4, ())]
    folders = [
        write_run(f"{at}", starter("easy"), {"mine": [seconds] * 16}, wrong=wrong).folder
        for at, (seconds, wrong) in enumerate(versions)
    ]
    page_file = write_page(over_runs(folders, 0.1, pytest.fail), Path("history.html"))
    with opened(page_file, screen) as page:
        rows = page.locator("tbody tr").all()
        assert [row.get_attribute("class") for row in rows] == [None, "wrong", None, "slower"]
        example = page.locator("#regressions > li").first
        assert (
            example.locator("pre").inner_text()
            == harness.open_run("1").summary()["failures"][0]["reason"]
        )
        assert example.locator("[role=img] .value").count() > 0
        assert "harness.sh compare" in example.locator("code").inner_text()
        assert cut_off(page) == []
