"""A verdict that rests on a compiler is shown with that compiler's name."""

from dataclasses import dataclass

import pytest
from browser import open_problem, opened
from scored_runs import Lowest, ended, proof, summary_of, write

from harness.records.outcomes import Outcome
from harness.report import markup, terminal
from solvers.instance import FAMILIES


@dataclass(frozen=True)
class Compiled(Lowest):
    family = "compiled"

    compiler: str = ""
    sources: tuple[tuple[str, str], ...] = ()


@pytest.fixture
def run(monkeypatch):
    monkeypatch.setattr(FAMILIES, "reserved_fields", ())  # It stands in for a built-in family.
    compiled = Compiled(5, "Flattener 1.2", (("model.mzn", "the text of the model"),))
    attempts = {
        "right": [proof(1, 5)] * 2,
        "wrong": [ended(Outcome.FINISHED, 1, values=(4, 0))] * 2,
    }
    return write([compiled, Lowest(5)], attempts)


@pytest.mark.slow
def test_the_summary_names_it_for_the_problems_that_it_compiled(run):
    shown = terminal.as_text(lambda out: terminal.show_summary(out, summary_of(run)))
    assert "The verdicts on 1 problem also rest on the compiler, Flattener 1.2." in shown
    assert shown.count("wrong is wrong on") == 2 and shown.count("  compiler: Flattener 1.2") == 1
    assert run.summary()["compilers"] == {"Flattener 1.2": 1}


def test_so_does_a_table_that_is_exported_alone(run):
    assert "Flattener 1.2" in markup.markdown(summary_of(run), ["objectives"])


@pytest.mark.slow
def test_so_does_the_page(run):
    with opened(run.report()) as page:
        assert "Flattener 1.2" in page.locator("#ranking").inner_text()
        for name, is_compiled in (("p0", True), ("p1", False)):
            facts = open_problem(page, name).locator(".facts").last.inner_text()
            assert ("compiled by\nFlattener 1.2" in facts) == is_compiled
            page.keyboard.press("Escape")
