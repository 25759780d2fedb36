"""`learn` against Chuffed and `cpsat` on the MiniZinc Challenge, and against `cpsat` on schedules.

CHUFFED_MSC names Chuffed's solver configuration. Reading and flattening are on nobody's clock.
Only 2020 and 2021 may be used to tune `learn`, so 2024 is reported apart.
"""

import csv
import json
import math
import os
import re
import subprocess
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import pytest

import harness
from harness.running.audits.auditor import Auditor

LIMIT, ADDED_S, FLATTENING_LIMIT = 20, 0.05, 180
OURS, RIVALS = ["learn", "cpsat"], ["cpsat", "Chuffed"]
YEARS = {"tuned": ("2020", "2021"), "held out": ("2024",)}


class Result(NamedTuple):
    seconds: float
    """Until the search was complete. It is infinite if the problem was left open."""
    cost: float
    """Lower is better. It is 0 if there is no objective, and infinite if there is no answer."""

    def __str__(self):
        return f"{self.seconds:6.2f} s" if self.seconds < math.inf else f"open at {self.cost:g}"


def is_quick(row):
    """Whether Chuffed or CP-SAT closed it within the limit in the Challenge itself."""
    return any(row[each] and float(row[each]) <= LIMIT for each in ("chuffed_s", "cpsat_s"))


def listed(folder, prefixes):
    with (folder / "known.csv").open() as file:
        return [row for row in csv.DictReader(file) if row["problem"].startswith(prefixes)]


def files_of(folder, row):
    """The model, if there is one, and then the data."""
    return [folder / name for name in dict.fromkeys([row["model"], row["problem"]]) if name]


def race_ours(folder, row):
    *model, data = files_of(folder, row)
    (problem,) = harness.read(data, model=next(iter(model), None))
    options = {"timeout": LIMIT, "known": folder / "known.csv", "referee": "none", "report": False}
    run = harness.compare([problem], OURS, **options)
    assert run.ok
    return {each["solver"]: _result_of(each, problem.goal) for each in run.rows()}


def _result_of(row, goal):
    seconds = row["total_s"] if row["outcome"] == "finished" else math.inf
    if row["objective"] is None:
        return Result(seconds, 0 if seconds < math.inf else math.inf)
    return Result(seconds, goal.sign * row["objective"])


def race_chuffed(files):
    """With free search and its own library. It builds as it reads, so only its search is timed.

    If it closes the problem while it reads, it prints no time, and is charged none.
    """
    flattening = ["minizinc", "-c", "--solver", os.environ["CHUFFED_MSC"], "--no-output-ozn"]
    flattening += ["--fzn", "flat.fzn", *files]
    subprocess.run(flattening, check=True, capture_output=True, timeout=FLATTENING_LIMIT)
    command = [chuffed_program(), "-f", "-s", "-r", "1", "-t", str(1000 * LIMIT), "flat.fzn"]
    printed = subprocess.run(command, capture_output=True, text=True).stdout
    statistics = dict(re.findall(r"mzn-stat: (\w+)=(\S+)", printed))
    has_solution, has_objective = "-" * 10 in printed, "objective" in statistics
    is_closed = re.search("=====(=|UNSAT)", printed) or (has_solution and not has_objective)
    seconds = float(statistics.get("solveTime", 0)) if is_closed else math.inf
    if not (has_objective and has_solution):
        return Result(seconds, 0 if is_closed else math.inf)
    maximises = " maximize " in Path("flat.fzn").read_text().rpartition("\nsolve")[2]
    return Result(seconds, int(statistics["objective"]) * (-1 if maximises else 1))


def chuffed_program():
    asking = ["minizinc", "--solver-json", os.environ["CHUFFED_MSC"]]
    return json.loads(subprocess.check_output(asking))["extraInfo"]["executable"]


def race(folder, rows):
    """Each solver's results. An instance that this MiniZinc cannot flatten in time is left out."""
    results = {solver: [] for solver in ("learn", *RIVALS)}
    for row in rows:
        try:
            each = {"Chuffed": race_chuffed(files_of(folder, row))} | race_ours(folder, row)
        except subprocess.SubprocessError as error:
            print(f"{row['problem']}: MiniZinc did not flatten it ({type(error).__name__})")
            continue
        print(row["problem"], *(f"{solver} {each[solver]}" for solver in results), sep="; ")
        for solver, its in results.items():
            its.append(each[solver])
    return results


def point(one, other):
    """The Challenge's share of a point: to close beats a better objective, which beats speed."""
    mine, theirs = ((each.seconds == math.inf, each.cost) for each in (one, other))
    if one.cost == math.inf or mine != theirs:
        return float(mine < theirs)
    both = one.seconds + other.seconds
    return other.seconds / both if 0 < both < math.inf else 0.5


@pytest.fixture
def challenge(corpora, monkeypatch):
    """The audit of MiniZinc is left out. It is on no clock, but flattens each model again."""
    monkeypatch.setattr(Auditor, "audit", lambda *_: None)
    if not os.environ.get("CHUFFED_MSC"):
        pytest.skip("set CHUFFED_MSC")
    return corpora.parent / "challenge"


@pytest.mark.parametrize("years", YEARS)
def test_on_the_quick_instances(challenge, years):
    closed, means, quick = {}, {}, filter(is_quick, listed(challenge, YEARS[years]))
    for solver, results in race(challenge, quick).items():
        closed[solver] = sum(each.seconds < math.inf for each in results)
        means[solver] = geometric_mean(min(each.seconds, 2 * LIMIT) + ADDED_S for each in results)
        print(f"{solver}: closed {closed[solver]} of {len(results)}, geomean {means[solver]:.3f} s")
    assert closed["learn"] >= max(closed[rival] for rival in RIVALS)
    assert 2 * means["learn"] <= min(means[rival] for rival in RIVALS)


@pytest.mark.parametrize("years", YEARS)
def test_on_one_other_instance_of_each_model(challenge, years):
    first = {}
    for row in listed(challenge, YEARS[years]):
        if not is_quick(row):
            first.setdefault(Path(row["problem"]).parts[:2], row)
    results = race(challenge, first.values())
    points = {
        solver: sum(sum(map(point, its, results[rival])) for rival in results if rival != solver)
        for solver, its in results.items()
    }
    print(", ".join(f"{solver}: {won:.1f} points" for solver, won in points.items()))
    assert points["learn"] > max(points[rival] for rival in RIVALS)


@pytest.mark.parametrize("prefixes", [("jobshop",), ("rcpsp", "psplib")], ids=["shops", "projects"])
def test_on_schedules(corpora, prefixes):
    """An optimum that is not proved within the limit counts as twice the limit."""
    folder, totals = corpora.parent / "standard", dict.fromkeys(OURS, 0.0)
    for row in listed(folder, prefixes):
        results = race_ours(folder, row)
        print(row["problem"], *(f"{solver} {results[solver]}" for solver in OURS), sep="; ")
        for solver, result in results.items():
            totals[solver] += min(result.seconds, 2 * LIMIT)
    print(", ".join(f"{solver}: {total:.2f} s" for solver, total in totals.items()))
    assert totals["learn"] <= totals["cpsat"]
