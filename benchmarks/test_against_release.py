"""Our solvers are as fast as they were in earlier releases, which are taken from git's history."""

import os
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
from timing import HARNESS, ROOT, checkout, cost_of

RELEASE, FIRST_WITH_LEARN = "aeb0a4b", "8c7d45c"
ALLOWED = 1.1

TIMER = """
import sys, time, harness, solvers
spec, task, *sources = sys.argv[1:]
solver, puzzles = solvers.load(spec), [each for source in sources for each in harness.read(source)]
for line in sys.stdin:
    puzzle = puzzles[int(line)]
    start = time.perf_counter()
    solver.solve(puzzle, task)
    print(time.perf_counter() - start, flush=True)
"""
"""Runs under either version, and times one puzzle for each line that it is sent."""


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return checkout(RELEASE, tmp_path_factory.mktemp("release"))


@pytest.fixture(scope="module")
def first_with_learn(tmp_path_factory):
    return checkout(FIRST_WITH_LEARN, tmp_path_factory.mktemp("learn"))


def total_times(trees, arguments, puzzles, rounds):
    """For each tree, the sum of its best times. The trees take turns on each puzzle."""
    with ExitStack() as stack:
        timers = [
            stack.enter_context(
                subprocess.Popen(
                    [sys.executable, "-c", TIMER, *arguments],
                    env=os.environ | {"PYTHONPATH": str(tree)},
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    text=True,
                )
            )
            for tree in trees
        ]
        times = {(timer, index): [] for timer in timers for index in range(puzzles)}
        for number in range(rounds):
            for index in range(puzzles):
                for timer in timers[:: -1 if number % 2 else 1]:
                    print(index, file=timer.stdin, flush=True)
                    times[timer, index].append(float(timer.stdout.readline()))
        return [sum(min(times[timer, index]) for index in range(puzzles)) for timer in timers]


@pytest.mark.parametrize(
    ("spec", "suite", "puzzles", "rounds"),
    [
        *[
            (spec, "easy", 20, 25)
            for spec in ("table", "constraint", "sat", "cpsat", "z3", "highs")
        ],
        *[(spec, "hard", 10, 15) for spec in ("sat", "cpsat", "z3")],
        *[(spec, "hard", 4, 5) for spec in ("table", "constraint", "highs", "minizinc")],
        *[(spec, "16x16", 6, 9) for spec in ("sat", "cpsat", "z3")],
        ("highs", "16x16", 2, 3),
    ],
)
def test_build_and_search(release, spec, suite, puzzles, rounds):
    before, now = total_times([release, ROOT], [spec, "unique", suite], puzzles, rounds)
    print(f"{spec} on {suite}: {now / before:.2f} times its time in {RELEASE}")
    assert now / before <= ALLOWED


def check_no_loss(name, before, now):
    print(f"{name}: {now:.2f} s, or {now / before:.2f} times its time in {FIRST_WITH_LEARN}")
    assert now / before <= ALLOWED


@pytest.mark.parametrize(
    ("flags", "count", "rounds"),
    [("--size 25 --fill 0.45 -n 200", 200, 3), ("--family sat --size 100..225:25 -n 20", 120, 1)],
    ids=["25x25", "3-SAT"],
)
def test_learn_on_generated_problems(first_with_learn, flags, count, rounds):
    """They are many, since any change to a search changes its luck on each."""
    words = [*HARNESS, "generate", *flags.split(), "--format", "jsonl", "--seed", "2026"]
    earlier = os.environ | {"PYTHONPATH": str(first_with_learn)}
    Path("made.jsonl").write_bytes(subprocess.check_output(words, env=earlier))
    times = total_times([first_with_learn, ROOT], ["learn", "any", "made.jsonl"], count, rounds)
    check_no_loss(flags, *times)


def test_learn_on_published_cnf(first_with_learn, corpora):
    files = sorted(corpora.parent.glob("problems/cnf/*"))
    times = total_times([first_with_learn, ROOT], ["learn", "any", *files], len(files), 3)
    check_no_loss("CNF", *times)


def test_learn_as_a_referee(first_with_learn, corpora):
    words = [*HARNESS, "compare", corpora / "puzzles5_forum_hardest_1905_11+", "--first", 10_000]
    words += ["-s", "native", "--task", "unique", "--no-save"]
    trees = [os.environ | {"PYTHONPATH": str(tree)} for tree in (first_with_learn, ROOT)]
    rounds = [[cost_of(words, env=tree).cpu_s for tree in trees] for _ in range(3)]
    check_no_loss("refereeing", *map(min, zip(*rounds, strict=True)))
