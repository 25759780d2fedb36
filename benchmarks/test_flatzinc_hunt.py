"""How soon `check` finds bugs in FlatZinc programs, when it is told nothing of where they are."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from harness.checking import checks
from harness.checking.brute_force import _solutions
from harness.checking.examination import Examination
from harness.checking.options import CheckOptions
from harness.running.specs import spec_of

PLANTED = Path(__file__).parents[1] / "tests" / "fixtures" / "small_flatzinc.py"
FAULTS = re.findall(r'"([a-z-]+)" in FAULTS', PLANTED.read_text())
SEEDS, SECONDS = range(10), 300
PUBLISHED = {
    "int_mod(y, x, x)": r"int_mod\([^,]+, (\w+), \1\)",
    "int_lin_ne_reif on a bool2int": r"(?s)(?=.*bool2int\()(?=.*int_lin_ne_reif\()",
}
"""Two bugs of Gecode 6.2, each with a pattern for the files that show it."""
MISREAD = {
    "int_lt": "int_le",
    "int_max": "int_min",
    "int_div": "int_mod",
    "int_abs": "int_eq",
    "bool_or": "bool_xor",
    "set_subset": "set_eq",
}

needs_gecode = pytest.mark.skipif(not shutil.which("fzn-gecode"), reason="needs fzn-gecode")


def check(command, **terms):
    """Each check has a folder of its own, so that it meets no failure that another has saved."""
    folder = Path(f"failures-{len(list(Path().glob('failures-*')))}")
    spec = spec_of(f"exec:format=flatzinc:{command} {{in}}")
    (result,) = checks.check([spec], [], CheckOptions(**terms), folder=folder, warn=print)
    return result


def text_of(failure):
    return failure.puzzle.source_file.content().decode() if failure.puzzle.source_file else ""


def published_among(failures):
    wrong = [each for each in failures if each.kind == "wrong"]
    return {
        name: each
        for name, pattern in PUBLISHED.items()
        for each in wrong
        if re.search(pattern, text_of(each))
    }


def fails_with_gecode_alone(result, failure):
    """Gecode prints other solutions of the saved file than it has."""
    (saved,) = result.reports[result.failures.index(failure)].inputs
    printed = subprocess.run(["fzn-gecode", "-a", saved], capture_output=True, text=True).stdout
    problem = failure.puzzle
    found = (dict(re.findall(r"(\w+) = (.*);", each)) for each in printed.split("-" * 10)[:-1])
    solutions = {tuple(each[: problem.shown]) for each in _solutions(problem)}
    return {tuple(problem.shown_values(each)) for each in found} != solutions


@needs_gecode
def test_both_published_bugs_of_gecode_are_found(monkeypatch):
    has_enough = Examination._has_enough.fget

    def has_both(examination):
        found = [*examination._found.values(), *examination._result.failures]
        return len(published_among(found)) == len(PUBLISHED) or has_enough(examination)

    monkeypatch.setattr(Examination, "_has_enough", property(has_both))
    successes = 0
    for seed in SEEDS:
        result = check("fzn-gecode", budget=SECONDS, seed=seed)
        found = published_among(result.failures)
        print(
            f"seed {seed}: {len(found)} of 2, among {len(result.failures)} causes, "
            f"after {result.attempts:,} cases and {result.seconds:.0f} s"
        )
        assert all(fails_with_gecode_alone(result, each) for each in found.values())
        successes += len(found) == len(PUBLISHED)
    assert successes >= 0.9 * len(SEEDS)


@needs_gecode
def test_six_broken_builtins_are_each_named_in_the_default_budget():
    edits = "".join(f"s/constraint {old}(/constraint {new}(/;" for old, new in MISREAD.items())
    Path("broken.sh").write_text(
        f'for file; do :; done; sed -i \'{edits}\' "$file"; exec fzn-gecode "$@"\n'
    )
    causes = " ".join(each.cause for each in check("sh broken.sh").failures)
    print(causes)
    assert set(MISREAD) <= set(re.findall(r"\w+", causes))


@pytest.mark.parametrize("fault", FAULTS)
def test_a_planted_fault_is_found_in_the_default_budget(fault):
    result = check(shlex.join([sys.executable, "-IS", str(PLANTED), fault]), fail_fast=True)
    print(f"{fault}: {result.attempts:,} cases, {result.seconds:.1f} s")
    assert result.failures
