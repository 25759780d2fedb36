"""`check` on programs that read CNF, WCNF and OPB."""

import runpy
import shlex
import sys
from pathlib import Path

import pytest
from support import FIXTURES, need_program

from harness.checking import checks
from harness.checking.options import CheckOptions, Scope
from harness.formats.options import ReadOptions
from harness.formats.read import read_all
from harness.running.specs import spec_of

pytestmark = pytest.mark.slow

PLANTED = FIXTURES / "planted_booleans.py"
BUGS = runpy.run_path(PLANTED)["BUGS"]
MOST_VARIABLES = {
    "cuts-a-clause-at-64": 65,
    "counts-a-clause-in-two-cores": 8,
    "minimises-too-much": 30,
    "forgets-original-clauses": 30,
}
"""Of a shrunk failure, for the bugs that need more than a few."""
FAMILIES = {"dimacs": "sat", "wcnf": "maxsat", "opb": "pseudoboolean"}


def check(form, command, files=(), task="optimal", **terms):
    scope = Scope.chosen([task], (), (), [FAMILIES[form]])
    spec = spec_of(f"exec:format={form}:{command} {{in}}")
    (checked,) = checks.check([spec], files, CheckOptions(scope, **terms), warn=pytest.fail)
    return checked


def planted(bug):
    return shlex.join([sys.executable, "-IS", str(PLANTED), bug])


def check_on(formula, script, form="dimacs", name="own.cnf", **terms):
    """Check a sound solver, which runs these lines of shell first, on a formula of our own."""
    need_program("sh")
    Path(name).write_text(formula)
    Path("solver.sh").write_text(f'{script}\nexec {planted("none")} "$1"\n')
    files = list(read_all([name], ReadOptions(), pytest.fail, suites={}))
    return check(form, "sh solver.sh", files, budget=0, **terms)


@pytest.mark.parametrize(("form", "bug"), [(form, bug) for form in BUGS for bug in BUGS[form]])
def test_every_planted_bug_is_found_and_shrunk(form, bug):
    (failure,) = check(form, planted(bug), budget=600, fail_fast=True).failures
    assert failure.kind == "wrong"
    assert failure.puzzle.size <= MOST_VARIABLES.get(bug, 4)


@pytest.mark.parametrize("form", BUGS)
def test_the_solver_that_they_are_planted_in_passes(form):
    checked = check(form, planted("none"), budget=2)
    assert checked.status == 0
    assert not any(coverage.unsupported for coverage in checked.coverage.values())


def test_cadical_passes():
    checked = check("dimacs", need_program("cadical"), budget=2)
    assert (checked.status, checked.coverage["CNF"].unsupported) == (0, {})


def test_what_clasp_refuses_is_listed_and_is_no_failure():
    checked = check("wcnf", need_program("clasp"), budget=0)
    assert checked.status == 0
    unsupported = set(map(str, checked.coverage["WCNF"].unsupported))
    assert unsupported >= {
        "soft clauses with no header",
        "soft clauses with a weight of over 31 bits",
    }


def test_a_crash_is_shrunk_though_its_message_quotes_the_line():
    script = """line=$(grep -n '^7 7 ' "$1") && echo "Error in line ${line%%:*}" >&2 && exit 1"""
    (failure,) = check_on("c one\nc two\np cnf 7 3\n1 0\n2 0\n7 7 0\n", script).failures
    assert failure.puzzle.source_file.content() == b"p cnf 7 1\n7 7 0\n"


def test_a_hang_is_not_shrunk_to_a_file_on_which_it_is_only_slow():
    hangs = """grep -q '^p cnf 2 2' "$1" && sleep 99"""
    script = f"""if grep -q '^c slow' "$1"; then {hangs}; sleep 1.5; fi"""
    formula = "c slow\np cnf 2 2\n1 0\n2 0\n"
    (failure,) = check_on(formula, script, timeout=4).failures
    assert failure.puzzle.source_file.content().decode() == formula
    assert failure.reason == "it had not answered after 4 s"


def test_a_slow_program_that_is_started_for_each_solution_does_not_hang_on_a_count():
    script = """grep -q '^p cnf 7 ' "$1" && sleep 0.3"""
    checked = check_on("p cnf 7 1\n1 2 0\n", f"sleep 0.1; {script}", task="count", timeout=4)
    assert checked.tally["timeout"] and not checked.failures


def test_a_slow_start_excuses_no_hang_on_a_count():
    script = """sleep 0.2; grep -q '^p cnf 7 ' "$1" && sleep 99"""
    (failure,) = check_on("p cnf 7 1\n1 2 0\n", script, task="count", timeout=2).failures
    assert failure.kind == "timeout"


def test_a_quick_program_that_never_ends_a_count_hangs():
    script = """grep -q '^p cnf 7 3' "$1" && sleep 99"""
    (failure,) = check_on("p cnf 7 1\n1 2 0\n", script, task="count", timeout=4, limit=4).failures
    assert failure.kind == "timeout"


def test_one_fault_that_shows_in_equalities_too_is_reported_once():
    """Neither file shrinks to the other, since `+0 x1 >= -1` has a solution."""
    ignores = """grep -qE '^[+]0 x1 (>= 1|= -1) ' "$1" && echo s SATISFIABLE && echo v x1 && exit"""
    formula = "* #variable= 1 #constraint= 1\n+0 x1 = -1 ;\n"
    (failure,) = check_on(formula, ignores, "opb", "own.opb").failures
    assert failure.cause.endswith("a coefficient of 0 (also on equalities)")
