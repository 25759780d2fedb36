import os
import subprocess
import sys
import tarfile
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np
import psutil
import pytest

from harness.formats.read import read_suite
from harness.generating import suites
from harness.running.isomorphs import isomorph
from solvers.sudoku.bulk import line_forms

ROOT = Path(__file__).parents[1]
HARNESS = sys.executable, "-m", "harness"


def side_by_side(rounds, **runners):
    """The best time of each, with all taking turns."""
    best = dict.fromkeys(runners, float("inf"))
    for _ in range(rounds):
        for name, run in runners.items():
            start = time.perf_counter()
            run()
            best[name] = min(best[name], time.perf_counter() - start)
    return best


def command(*arguments, status=0):
    """Seconds from start to exit."""
    start = time.perf_counter()
    assert _start([*HARNESS, *arguments]).wait() == status
    return time.perf_counter() - start


def command_with_memory(*arguments):
    """Seconds, and the peak of the real memory of all its processes together, in MB."""
    cost = cost_of([*HARNESS, *arguments])
    return cost.wall_s, cost.mb


class Cost(NamedTuple):
    cpu_s: float
    wall_s: float
    mb: float
    """The peak of the real memory of all its processes together."""

    def __str__(self):
        return f"{self.cpu_s:.2f} s of processor time, {self.wall_s:.2f} s, {self.mb:,.0f} MB"


def cost_of(words, status=0, env=None):
    """What any program takes from start to exit, with all that it starts."""
    before, start, peak = os.times(), time.perf_counter(), 0
    process = _start(words, env)
    while process.poll() is None:
        with suppress(psutil.Error):
            tree = [top := psutil.Process(process.pid), *top.children(recursive=True)]
            peak = max(peak, sum(each.memory_info().rss for each in tree))
        time.sleep(0.03)
    assert process.returncode == status
    cpu_s = sum(os.times()[2:4]) - sum(before[2:4])
    return Cost(cpu_s, time.perf_counter() - start, peak / 2**20)


def _start(words, env=None):
    return subprocess.Popen(list(map(str, words)), stdout=subprocess.DEVNULL, env=env)


def checkout(commit, folder):
    """The project's files as they were at that commit, with its own C extensions built."""
    folder.mkdir(exist_ok=True)
    if subprocess.run(["git", "-C", ROOT, "archive", "-o", folder / "all.tar", commit]).returncode:
        pytest.skip("needs the project's git history")
    with tarfile.open(folder / "all.tar") as archive:
        archive.extractall(folder)
    build = [sys.executable, "setup.py", "build_ext", "--inplace"]
    subprocess.run(build, cwd=folder, capture_output=True, check=True)
    return folder


def write_formula(path, variables, clauses, seed=0):
    """Random 3-SAT."""
    random = np.random.default_rng(variables + seed)
    literals = random.integers(1, variables + 1, (clauses, 3))
    literals *= random.choice((-1, 1), (clauses, 3))
    with path.open("w") as file:
        file.write(f"p cnf {variables} {clauses}\n")
        for part in np.array_split(literals, 1 + clauses // 100_000):
            file.write("%d %d %d 0\n" * len(part) % tuple(part.ravel().tolist()))
    return path


def write_easy_puzzles(path, count):
    """Distinct isomorphs of the `easy` suite."""
    easy = next(read_suite("easy", suites.FILES)).batch
    with path.open("w") as file:
        for number in range(count // len(easy)):
            file.write("\n".join(line_forms(isomorph(easy, number, 0).cells, 9)) + "\n")
    return path
