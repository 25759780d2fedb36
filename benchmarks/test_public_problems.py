"""Every backend that models problems, on public files with published answers."""

import csv
import warnings
from collections import Counter

import harness

BACKENDS = [
    *("learn", "cpsat", "sat", "z3", "highs", "minizinc", "constraint", "table"),
    *("cpmpy:solver=choco", "cpmpy:solver=pumpkin"),
]
TIMEOUT = 2
MOST_REFUSED = 5


def read_all(data):
    """Each instance that is not refused, with its row of published answers."""
    instances, refused = [], 0
    for known in csv.DictReader((data / "answers/problems.csv").read_text().splitlines()):
        model = {"model": data / "problems" / known["model"]} if known["model"] else {}
        try:
            with warnings.catch_warnings(action="ignore"):
                (instance,) = harness.read(data / "problems" / known["file"], **model)
            instances.append((instance, known))
        except harness.InputError as error:
            print(f"refused: {error}")
            refused += 1
    assert refused <= MOST_REFUSED
    return instances


def contradicts(row, instance, known):
    if row["outcome"] == "finished" and bool(row["count"]) != (known["answer"] != "none"):
        return True
    if row["objective"] is None or not known["objective"]:
        return False
    worse_by = instance.goal.sign * (row["objective"] - int(known["objective"]))
    return worse_by < 0 or (worse_by > 0 and row["outcome"] == "finished")


def test_no_backend_contradicts_a_published_answer(corpora):
    instances = read_all(corpora.parent)
    problems = [instance for instance, _ in instances]
    run = harness.compare(problems, BACKENDS, timeout=TIMEOUT, referee="none", report=False)
    rows = list(run.rows())
    for backend in BACKENDS:
        outcomes = Counter(row["outcome"] for row in rows if row["solver"] == backend)
        print(f"{backend}, of {len(problems)}: {dict(outcomes)}")
    assert len(rows) == len(BACKENDS) * len(problems)
    assert not [row for row in rows if contradicts(row, *instances[row["index"]])]
    assert run.ok
