"""An attempt costs at most half of what it did in an earlier commit, taken from git's history."""

import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest
from timing import ROOT, checkout, write_easy_puzzles

EARLIER = "8c7d45c"
FEW, MANY = 200, 100_200


@pytest.fixture
def earlier(tmp_path):
    return checkout(EARLIER, tmp_path / "earlier")


def processor_seconds(tree, puzzles):
    """Of the whole command and its workers, with every claim refereed, found wrong and stored."""
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    words = "-m", "harness", "compare", puzzles, "-s", "idle.py:solve", "--no-save"
    environment = os.environ | {"PYTHONPATH": str(tree)}
    done = subprocess.run([sys.executable, *words], env=environment, capture_output=True)
    assert done.returncode == 1, done.stderr
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def test_an_attempt_of_a_function_that_does_nothing(earlier):
    """A short run is taken off a long one, which leaves out the cost of starting the command."""
    Path("idle.py").write_text("def solve(rows):\n    return None\n")
    files = {count: write_easy_puzzles(Path(f"{count}.txt"), count) for count in (FEW, MANY)}
    took = {(tree, count): [] for count in files for tree in (earlier, ROOT)}
    for _ in range(3):
        for tree, count in took:
            took[tree, count].append(processor_seconds(tree, files[count]))
    before, now = (
        (min(took[tree, MANY]) - min(took[tree, FEW])) / (MANY - FEW) for tree in (earlier, ROOT)
    )
    whole = min(took[ROOT, MANY]) / min(took[earlier, MANY])
    print(f"{now * 1e6:.1f} µs an attempt, and {before * 1e6:.1f} µs in {EARLIER}")
    print(f"{now / before:.2f} times as much; with starting the command, {whole:.2f} times")
    assert now <= before / 2
