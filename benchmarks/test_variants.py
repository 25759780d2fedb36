"""The engines on published variant puzzles."""

import json
import warnings
from statistics import geometric_mean

import harness
from harness.report.words import seconds

TIMEOUT = 20


def race(corpora, solvers, timeout):
    """Print each solver's figures, and return the puzzles that got their published solution."""
    data = corpora.parent
    published = json.loads((data / "answers/variants.json").read_text())
    names = [name for name in published if not name.startswith("stubborn")]
    with warnings.catch_warnings(action="ignore"):
        puzzles = [each for name in names for each in harness.read(data / "variants" / name)]
    run = harness.compare(puzzles, solvers, task="unique", timeout=timeout, report=False)
    assert run.ok
    solved = set()
    for solver in solvers:
        rows = dict(zip(names, (r for r in run.rows() if r["solver"] == solver), strict=True))
        done = {name: row for name, row in rows.items() if row["outcome"] == "finished"}
        for name, row in done.items():
            assert (row["count"], row["solution"]) == (1, published[name]["solution"].upper())
        times = [done[name]["total_s"] if name in done else timeout for name in names]
        mean, longest = seconds(geometric_mean(times)), seconds(max(times))
        print(f"{solver}: {len(done)} of {len(names)}, geometric mean {mean}, longest {longest}")
        solved |= done.keys()
    return solved, names


def test_cpsat_or_sat_solves_each_within_20_seconds(corpora):
    solved, names = race(corpora, ["sat", "cpsat"], TIMEOUT)
    assert solved == set(names)


def test_the_ladder_on_variants(corpora):
    race(corpora, ["learn", "sat", "cpsat", "z3", "minizinc", "highs", "constraint", "table"], 2)
