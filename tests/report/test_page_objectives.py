"""Who finds good solutions soonest, and what else the page keeps of an attempt to optimise."""

from pathlib import Path

import pytest
from browser import (
    NASTY,
    ON_EACH_SCREEN,
    assert_is_text,
    cut_off,
    facts_of,
    filter_by,
    go_to,
    opened,
    points_of,
    rows_of,
    table,
)
from scored_runs import NOTHING, Lowest, block_of, ended, found, proof, write
from support import need_program

import harness
from harness.records.outcomes import Outcome
from solvers import Instance
from solvers.families import JobShop

pytestmark = pytest.mark.slow


@ON_EACH_SCREEN
def test_the_gap_to_the_best_is_shown_for_the_whole_run_and_for_each_model(screen):
    shops = [block_of(Lowest(10), f"{n}.dzn", f"shop{n}", "/year/shop/shop.mzn") for n in range(7)]
    sack = block_of(Lowest(10), "s.dzn", "sack", "/year/sack/sack.mzn")
    attempts = {"a": [proof(2, 10)] * 7 + [NOTHING], "b": [found(20, at=2)] * 7 + [found(10, at=4)]}
    with opened(write([*shops, sack], attempts).report(), screen) as page:
        # On a shop, b has no solution for 2 s, and then a gap of 50% for 8 s.
        assert table(page, "gaps") == [
            ["model", "n", "a", "b"],
            ["shop", "7", "1.00 s", "6.00 s"],
            ["sack", "1", "10.0 s", "4.00 s"],
            ["all", "8", "2.12 s", "5.75 s"],
        ]
        best = page.locator("[data-table=gaps] .best").all_text_contents()
        assert best == ["1.00 s", "4.00 s", "2.12 s"]
        figures = page.locator("[data-figure=gaps]")
        titles = [f"Gap to the best on {each}" for each in ("all the problems", "shop", "sack")]
        assert figures.locator("h3").all_text_contents() == titles
        assert points_of(figures.first)[-1] == "b: 43.75% at 4.00 s" and cut_off(page) == []
        filter_by(page, solver=["b"], model=["shop"])
        assert table(page, "gaps")[1:] == [["shop", "7", "2.00 s"]]


def test_the_figures_for_a_paper_give_each_model_its_turn():
    shops = [block_of(Lowest(10), f"{n}.dzn", f"shop{n}", "/year/shop/shop.mzn") for n in range(13)]
    sack = block_of(Lowest(10), "s.dzn", "sack", "/year/sack/sack.mzn")
    panels = write([*shops, sack], {"a": [found(11)] * 14}).figures()["objectives"].vega_lite
    assert [each["title"]["text"] for each in panels["concat"]][:3] == ["shop0", "sack", "shop1"]


@ON_EACH_SCREEN
def test_a_poor_first_solution_does_not_flatten_the_rest_and_bounds_are_shown(screen):
    climb = ended(Outcome.TIMEOUT, 10.0, (0.1, 99), (1, 4), (2, 2), bound=-1, peak_mb=80.4)
    with opened(write([Lowest(0)], {"a": [climb], "b": [found(3)]}).report(), screen) as page:
        dialog = go_to(page, "problem=0&of=a")
        assert [row[-2:] for row in rows_of(dialog)[1:]] == [["≤ 2", "-1"], ["≤ 3", "–"]]
        assert facts_of(dialog)["peak memory"] == "80 MB"
        figure = dialog.locator("[data-figure=objectives]")
        assert figure.locator(".legend").all_text_contents()[2:] == ["its bound", "off the scale"]
        assert "a: solution at 100 ms, with 99" in points_of(figure)
        ticks = figure.locator(".plot svg > text[text-anchor=end]").all_text_contents()
        assert max(map(int, ticks)) == 4 and cut_off(page) == []


def talker(problem: Instance):
    print(NASTY)


@ON_EACH_SCREEN
def test_an_attempt_has_its_log_and_the_constraints_that_came_in_pieces(screen):
    shop = JobShop((((0, 2), (1, 1)), ((0, 1), (1, 2))))
    run = harness.compare(shop, {"sat": "sat", "talker": talker}, logs=True)
    with opened(run.folder / "report.html", screen) as page:
        assert "NoOverlap" in facts_of(go_to(page, "problem=0&of=sat"))["got in pieces"]
        dialog = go_to(page, "problem=0&of=talker")
        assert_is_text(dialog.locator("details", has_text="What it printed"))


@ON_EACH_SCREEN
def test_each_rival_has_its_own_model_shown(screen):
    need_program("minizinc")
    models = {"one.mzn": "int: n; var 1..n: x;", "two.mzn": "int: n; var 1..n: y;"}
    for name, text in {**models, "n.dzn": "n = 2;"}.items():
        Path(name).write_text(text)
    run = harness.compare("n.dzn", "learn", model=list(models))
    with opened(run.folder / "report.html", screen) as page:
        assert "two is two.mzn" in page.text_content("#how")
        for name, text in models.items():
            dialog = go_to(page, f"problem=0&of=learn@{name[:3]}")
            assert facts_of(dialog)["model"] == name
            assert dialog.locator(".line").first.text_content() == text
