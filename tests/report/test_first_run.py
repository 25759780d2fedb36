"""`compare` with no arguments leaves a newcomer no riddle."""

import pytest
from browser import DESKTOP, PHONE, opened, table

import harness
from solvers.registry import BUILT_IN


@pytest.mark.slow
def test_it_says_what_was_raced_who_won_and_how_surely(cli):
    printed = cli("compare", "--out", "run").stdout
    assert "The task any asks for one solution" in printed
    assert all(f"\n{name}: " in printed for name, entry in BUILT_IN.items() if entry.default)
    assert "(95% interval " in printed.partition("\n")[0] and "--repeat" not in printed
    for screen in (DESKTOP, PHONE):
        with opened("run/report.html", screen) as page:
            assert "native: A C kernel" in page.inner_text("#about")
            header, *rows = table(page, "ranking")
            (native,) = (row for row in rows if row[1] == "native")
            assert native[header.index("median")].endswith("s")
            figures = page.locator("#speed figure").all()
            assert len(figures) == 5
            assert all("native" in each.locator(".plot").text_content() for each in figures)


@pytest.mark.slow
def test_a_solver_that_is_timed_by_the_batch_has_a_marked_median_and_is_drawn():
    run = harness.compare("starter", "native,learn")
    with opened(run.folder / "report.html") as page:
        header, *rows = table(page, "ranking")
        (native,) = (row for row in rows if row[1] == "native")
        assert native[header.index("median")].endswith("s*")
        said = page.text_content("[data-figure=cactus]")
        assert "For native, each puzzle has an equal share" in said and said.count("native") > 1
