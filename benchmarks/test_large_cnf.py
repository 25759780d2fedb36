"""All that `compare` costs on CNF: one large formula, and many small ones."""

import os
import shutil
from pathlib import Path

import pytest
from timing import HARNESS, checkout, cost_of, write_formula

CADICAL = "exec:format=dimacs:cadical {in}"
BEFORE_FLAT_CLAUSES = "8c7d45c"
needs_cadical = pytest.mark.skipif(not shutil.which("cadical"), reason="needs cadical")


def easy_formula(clauses):
    """With 2.5 clauses for each variable, it has a solution that takes hardly any search."""
    return write_formula(Path(f"{clauses}.cnf"), clauses * 2 // 5, clauses)


def compare(path):
    return cost_of([*HARNESS, "compare", path, "-s", CADICAL, "--timeout", "900"])


@needs_cadical
def test_a_million_clauses():
    path, alone, ours = easy_formula(1_000_000), [], []
    for _ in range(3):
        alone.append(cost_of(["cadical", path], status=10))
        ours.append(compare(path))
    alone, ours = min(alone), min(ours)
    print(f"CaDiCaL alone: {alone}\nall of compare: {ours}")
    assert ours.cpu_s <= 3 * alone.cpu_s and ours.mb <= 3 * alone.mb


@needs_cadical
def test_twenty_million_clauses():
    """CaDiCaL's own time grows faster than the formula, so it is taken off."""
    added = {}
    for millions in (2, 20):
        path = easy_formula(millions * 1_000_000)
        alone, ours = cost_of(["cadical", path], status=10), compare(path)
        print(f"{millions} million clauses. CaDiCaL alone: {alone}. All of compare: {ours}")
        added[millions] = (ours.cpu_s - alone.cpu_s) / millions
    assert ours.mb <= 8 * 1024 and added[20] <= 1.5 * added[2]


def test_ten_thousand_small_files(tmp_path):
    before, files = checkout(BEFORE_FLAT_CLAUSES, tmp_path / "before"), 10_000
    Path("small").mkdir()
    for seed in range(files):
        write_formula(Path("small", f"{seed}.cnf"), 20, 60, seed)
    words = [*HARNESS, "compare", "small", "-s", "learn"]
    old = cost_of(words, env=os.environ | {"PYTHONPATH": str(before)}).cpu_s / files
    new = cost_of(words).cpu_s / files
    print(f"{1000 * new:.2f} ms for each file, and {1000 * old:.2f} ms in {BEFORE_FLAT_CLAUSES}")
    assert new <= old / 4
