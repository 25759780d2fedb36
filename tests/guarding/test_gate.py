"""`gate` and `history` on a scripted repository, and their decisions on made-up times."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from browser import PHONE, cut_off, opened, points_of
from repositories import commit, run_git
from scripted import write_run
from support import need_program, starter

import harness
from harness.guarding.timing import PAIR, Timing
from harness.isolation import checkouts
from solvers import registry
from solvers.spec import Checkout

SOLVER = """
import time
from solvers import Answer, Puzzle, Rules, load
from mine.tuning import NAP, NODES, REFUSED

def solve(rows):
    time.sleep(NAP)
    found = load("learn").solve(Puzzle(Rules.classic(9), tuple(v for row in rows for v in row)))
    return Answer(0) if rows[0][0] in REFUSED else found.with_stats(nodes=NODES)
"""
FEW = "easy", "--first", 6
QUICK = *FEW, "-s", "solver.py:solve", "--budget", 0, "--threshold", 300
"""A sleep that is 30 times as long, or the same, is far from this threshold on any machine."""


def tune(nap=0.005, nodes=1, refused=()):
    Path("src/mine/tuning.py").write_text(f"NAP, NODES, REFUSED = {nap}, {nodes}, {refused}\n")


@pytest.fixture
def first(monkeypatch):
    """As after `pip install -e`, the import path leads into the working tree."""
    need_program("git")
    run_git("init")
    Path("src/mine").mkdir(parents=True)
    Path("solver.py").write_text(SOLVER)
    Path(".gitignore").write_text("results\nbuilt\n")
    paths = [str(Path("src").resolve()), *filter(None, [os.environ.get("PYTHONPATH")])]
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(paths))
    tune()
    return commit("Begin")


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.slow
def test_a_slow_commit_and_a_wrong_one_are_named_by_history_and_stopped_by_gate(cli, first):
    commit("Tidy")
    tune(nap=0.15)
    slow = commit("Slow <script>")
    cli("gate", *QUICK, "--base", "HEAD~", status=3)
    tune(nap=0.15, refused=(starter("easy")[0].cells[0],))
    wrong = commit("Wrong")
    cli("gate", *QUICK, "--base", slow, status=1)
    commit("Still wrong")
    found = json.loads(cli("history", *QUICK, "--commits", f"{first}..", "--json", status=1).stdout)
    named = [(each["commit"], each["kind"]) for each in found["regressions"]]
    assert named == [(slow, "slower"), (wrong, "wrong")]
    with opened("results/history.html", PHONE) as page:
        shown = page.locator("table").text_content()
        assert slow[:8] in shown and "Slow <script>" in shown and cut_off(page) == []
        assert "Slow <script>" in points_of(page.locator("[data-figure=history]"))[2]
        assert page.locator(".legend").all_text_contents() == ["slower", "wrong"]
        example = page.locator("#regressions > li").last
        assert example.locator(".drawing[role=img]").count() > 0
        assert f"Check out {wrong[:8]}" in example.inner_text()


@pytest.mark.slow
def test_the_gate_times_the_working_tree_in_rounds_and_touches_nothing(cli, first):
    tune(nap=0.05, nodes=2)
    before = snapshot()
    shown = cli("gate", *FEW, "-s", "solver.py:solve", "--markdown", "-", status=3).stdout
    assert (
        shown.startswith("### Slower") and "rounds" in shown and "nodes went from 6 to 12" in shown
    )
    assert snapshot() == before


@pytest.mark.slow
def test_an_answer_that_is_only_sometimes_wrong_stops_the_gate(cli, first):
    counter = Path("results").resolve()
    counter.mkdir()
    Path("src/mine/tuning.py").write_text(
        f"import os, tempfile\ntempfile.mkstemp(dir={str(counter)!r})\nNAP, NODES = 0.005, 1\n"
        f"REFUSED = range(10) if len(os.listdir({str(counter)!r})) > 5 else ()\n"
    )
    assert "only sometimes" in cli("gate", *FEW, "-s", "solver.py:solve", status=1).stdout


@pytest.mark.slow
def test_both_versions_are_built_in_copies_even_from_a_git_hook(cli, first, monkeypatch):
    Path("source.sh").write_text("#!/bin/sh\necho none\n")
    commit("Add a program")
    Path("source.sh").write_text("#!/bin/sh\nexit 9\n")
    monkeypatch.setenv("GIT_INDEX_FILE", str(Path(".git/index").resolve()))
    before, none = snapshot(), starter("none")[0]
    flags = "gate", "-", "-s", f"exec:{Path('built').resolve()}", "--budget", 0
    puzzle = "".join(map(str, none.cells))
    assert "--build" in cli(*flags, stdin=puzzle, status=2).stderr
    shown = cli(*flags, "--build", "install source.sh built", stdin=puzzle, status=1).stdout
    assert "status 9" in shown
    build = "grep none source.sh || { echo it broke; exit 2; }; install source.sh built"
    assert "it broke" in cli(*flags, "--build", build, stdin=puzzle, status=1).stdout
    assert snapshot() == before


@pytest.mark.slow
def test_code_that_is_not_the_revisions_own_is_refused(cli, first):
    Path("built").write_text("#!/bin/sh\necho none\n")
    Path("built").chmod(0o755)
    Path("results").mkdir()
    Path("results/Main.class").touch()
    Path("link").symlink_to(".")
    for spec, said in (
        (f"exec:{Path('built').resolve()}", "is not in this revision"),
        (f"exec:ls {Path('link/results').absolute()}", "is not in this revision"),
        ("json:loads", "has none of its code"),
        ("table", "built in"),
    ):
        assert said in cli("gate", "-s", spec, status=2).stderr
    assert "not a commit" in cli("gate", *QUICK, "--base", "--all", status=2).stderr


@pytest.mark.slow
def test_a_committed_binary_is_built_again(cli, first):
    source = '#include <stdio.h>\nint main(void) {{ getchar(); puts("{}"); }}\n'
    Path("main.c").write_text(source.format("none"))
    Path("Makefile").write_text("solver: main.c\n\tcc main.c -o solver\n")
    subprocess.run([need_program("make")], check=True, capture_output=True)
    commit("Add a program")
    Path("main.c").write_text(source.format("oops"))
    commit("Break its source")
    flags = "-", "-s", "exec:./solver", "--build", "make", "--budget", 0
    cli("gate", *flags, "--base", "HEAD~", stdin="11" + "." * 79, status=1)
    cli("history", *flags, "--commits", "HEAD~..", "--no-report", stdin="11" + "." * 79, status=1)


@pytest.mark.parametrize(
    "word", ["'{}/my src/p.sh'", r"{}/my\ src/p.sh", "{}/../link.sh", "-c 'sh {}/../link.sh'"]
)
def test_a_path_into_the_repository_leads_into_the_copy(word, tmp_path, monkeypatch):
    for folder in ("original", "copy"):
        Path(folder, "my src").mkdir(parents=True)
        Path(folder, "my src/p.sh").touch()
    Path("link.sh").symlink_to("original/my src/p.sh")
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.delenv("PYTHONPATH", raising=False)
    checkout = Checkout(tmp_path.resolve() / "original", tmp_path.resolve() / "copy")
    spec = checkouts.enter(registry.parse(f"exec:sh {word.format(checkout.original)}"), checkout)
    assert shlex.split(spec.target)[-1].endswith(str(checkout.copy / "my src/p.sh"))


def rounds(factors, noise=0.0, count=12):
    """Puzzle N takes N + 1 milliseconds, and `factors` times as long in the new version."""
    pairs, random = np.zeros((count, len(factors)), PAIR), np.random.default_rng(0)
    pairs["round"], pairs["puzzle"] = np.indices(pairs.shape)
    pairs["old"] = (pairs["puzzle"] + 1) * 1e-3
    pairs["new"] = pairs["old"] * factors * random.lognormal(0, noise, (count, 1))
    return pairs.ravel()


@pytest.mark.parametrize(
    ("factors", "noise", "verdict", "is_clear"),
    [
        ([1] * 20, 0.01, "same", True),
        ([1.1] * 20, 0.01, "slower", True),
        ([0.8] * 20, 0.01, "faster", True),
        ([1.035] * 20, 0.06, "inconclusive", False),
        ([3] * 3 + [1] * 17, 0.01, "slower", True),
        ([1] * 19 + [2], 0.01, "slower", True),
    ],
)
def test_verdicts_on_rounds(factors, noise, verdict, is_clear):
    timing = Timing.of(rounds(factors, noise), threshold=0.05)
    assert (timing.verdict, timing.is_clear) == (verdict, is_clear)


def test_the_total_is_given_only_if_it_decided():
    assert Timing.of(rounds([1] * 19 + [2]), 0.05).deciding_total > 1.05
    assert Timing.of(rounds([2] * 20), 0.05).deciding_total is None


def test_five_rounds_settle_nothing_and_one_interruption_changes_nothing():
    assert Timing.of(rounds([2] * 20, count=5), 0.05).verdict == "untested"
    pairs = rounds([1] * 20, count=6)
    pairs["new"][0] *= 10
    assert Timing.of(pairs, 0.05).verdict == "same"


@pytest.mark.slow
def test_small_slowdowns_add_up_against_the_first_run(cli):
    puzzles, runs = starter("easy"), []
    for step in range(5):
        times = [0.001 * 1.5**n * 1.04**step for n in range(len(puzzles))]
        runs.append(write_run(f"run{step}", puzzles, {"mine": times}).folder)
    Path("failures").mkdir()
    found = json.loads(cli("history", *runs, "failures", "--json", "--no-report", status=3).stdout)
    assert [(r["run"], r["kind"], r["against"]) for r in found["regressions"]] == [
        ("run3", "slower", "baseline")
    ]
    assert "No regression" in cli("history", *runs[:3], "--no-report").stdout


@pytest.mark.slow
def test_runs_record_their_commit_and_tags_and_history_names_the_wrong_one(cli, first):
    flags = "compare", *FEW, "-s", "solver.py:solve", "--no-report", "--tag", "by=ci", "--json"
    summary = json.loads(cli(*flags, "--out", "results/a").stdout)
    assert (summary["commit"], summary["dirty"], summary["tags"]) == (first, False, {"by": "ci"})
    tune(refused=tuple(range(10)))
    cli(*flags, "--out", "results/b", status=1)
    shown = cli("history", "results/a", "results/b", "--no-report", status=1).stdout
    assert f"WRONG   At {first[:8]}+ b" in shown and "by=ci" in shown
    report = harness.diff("results/a", harness.open_run("results/b"))
    assert not report and report.summary()["changes"][0]["broken"] == 6 and "BROKEN" in str(report)
