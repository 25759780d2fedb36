"""The Python solvers and the engines."""

import pytest
from timing import side_by_side

import harness
from harness.report.words import seconds
from solvers import load
from solvers.registry import BUILT_IN


def nodes(name, puzzles):
    solver = load(name)
    return sum(solver.solve(each).stats["nodes"] for each in puzzles)


@pytest.mark.parametrize("name", ["scan", "table", "propagate", "constraint", "cpsat", "sat"])
def test_project_euler(benchmark, corpora, name):
    solver, puzzles = load(name), harness.read(corpora / "p096_sudoku.txt")
    answers = benchmark.pedantic(
        lambda: list(map(solver.solve, puzzles)), rounds=3, warmup_rounds=1
    )
    assert {answer.count for answer in answers} == {1}


def test_table_is_twice_as_fast_as_scan(corpora):
    puzzles = harness.read(corpora / "p096_sudoku.txt")
    best = side_by_side(
        7, scan=lambda: nodes("scan", puzzles), table=lambda: nodes("table", puzzles)
    )
    print(f"{best}: {best['scan'] / best['table']:.2f}x on {nodes('table', puzzles):,} nodes")
    assert nodes("scan", puzzles) == nodes("table", puzzles)
    assert best["scan"] / best["table"] >= 2


def test_propagate_on_top95(corpora):
    solver, puzzles = load("propagate"), harness.read(corpora / "norvig_sudoku-top95.txt")
    each = side_by_side(7, all=lambda: list(map(solver.solve, puzzles)))["all"] / len(puzzles)
    print(f"propagate: {seconds(each)} a puzzle")
    assert each < 3e-3


@pytest.mark.parametrize(
    "name",
    [
        "kaggle_9m_first10000.csv",
        "all_17_clue_sudokus.txt",
        "puzzles3_magictour_top1465",
        "puzzles6_forum_hardest_1106",
    ],
)
def test_the_whole_ladder(corpora, name):
    solvers = [each for each in BUILT_IN if each != "native"]
    run = harness.compare(
        corpora / name, solvers, task="unique", sample=21, timeout=2, report=False
    )
    for each in run.summary()["solvers"]:
        print(
            f"{name} {each['solver']}: median {seconds(each['median_s'])}, {each['solved']} solved"
        )
    assert run.ok
