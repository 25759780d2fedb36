"""`check` on programs that read XCSP3."""

import runpy
import shlex
import subprocess
import sys
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest
from random_xcsp3 import ace_jar, spaced, tag
from support import FIXTURES, ROOT, need_program

from harness.checking import checks
from harness.checking.coverage import Coverage, Features
from harness.checking.examination import Budget
from harness.checking.languages.language import CANDIDATES
from harness.checking.languages.xcsp3.draft import Xcsp3Draft
from harness.checking.languages.xcsp3.language import Xcsp3Language, pinned, without_solutions
from harness.checking.options import CheckOptions
from harness.formats.instances.xcsp3 import read_own_xcsp3
from harness.running.audits.assignments import assignments
from harness.running.specs import spec_of

PLANTED = FIXTURES / "planted_xcsp3.py"
SPOILT = {
    "star": ("extension", "a star"),
    "repeat": ("sum", "a repeated variable"),
    "start": ("element", "startIndex"),
    "circular": ("slide", 'circular="true"'),
    "zero": ("noOverlap", None),
    "interval": (None, None),
    "closed": ("cardinality", 'closed="true"'),
    "incumbent": ("maximize", None),
}
"""For each planted fault, a constraint and a trait that its cause must name."""


def language():
    return Xcsp3Language(SimpleNamespace(options=CheckOptions()), Coverage())


@cache
def drawn(count):
    source = language()
    return [source.draw() for _ in range(count * CANDIDATES)][::CANDIDATES]


def solutions(instance):
    return set(filter(instance.is_solution, assignments(instance)))


def draft_of(variables, constraints):
    text = tag("instance", variables=variables, constraints=constraints)
    return Xcsp3Draft.of(read_own_xcsp3(text))


def check(fault, **terms):
    command = shlex.join([sys.executable, "-IS", str(PLANTED), fault])
    spec = spec_of(f"exec:format=xcsp3:{command} {{in}}")
    (checked,) = checks.check([spec], [], CheckOptions(**terms), warn=pytest.fail)
    return checked


def test_every_draft_is_read_and_taken_apart_again():
    source = language()
    for draft in (*drawn(150), *map(source.sharpened, drawn(20))):
        again = Xcsp3Draft.of(draft.instance())
        assert (again.text, again.features()) == (draft.text, draft.features())


def test_a_table_rules_out_just_the_solutions_and_pins_keep_just_theirs():
    solved = [(each, sorted(solutions(each.instance()))) for each in drawn(30)]
    solved = [(draft, found) for draft, found in solved if found]
    for draft, found in solved:
        assert not solutions(without_solutions(draft, found).instance())
        assert solutions(without_solutions(draft, found[1:]).instance()) == {found[0]}
    copies = pinned([(draft, found[0]) for draft, found in solved])
    values = dict(zip(copies.domains, (v for _, found in solved for v in found[0]), strict=True))
    instance = copies.instance()
    assert instance.is_solution([values[name] for name in instance.names])


def test_a_users_file_keeps_its_meaning_as_a_draft_and_when_it_is_restated():
    variables = tag('array id="m" size="[2][2]"', "0..2") + tag('var id="y"', "0 2")
    group = tag("group", tag("sum", list="%...", condition="(ge,%0)"), args="y m[][0]")
    slide = tag('slide circular="true"', list="m[0][] y", intension="le(%0,add(%1,1))")
    others = tag("allDifferent", matrix="m[][]")
    others += tag("sum", list="m[1][]", coeffs="2x2", condition="(le,4)")
    text = tag("instance", variables=variables, constraints=tag("block", group, slide, others))
    instance = read_own_xcsp3(text)
    drafts = [draft := Xcsp3Draft.of(instance), *draft.restated()]
    assert len(drafts) == 4 and solutions(instance)
    assert all(solutions(each.instance()) == solutions(instance) for each in drafts)


@pytest.mark.parametrize(
    "constraint",
    [
        tag("element", list="5 6", index="x[0]", value="x[1]"),
        tag("circuit", list="x[0] x[1]"),
        tag("channel", tag('list startIndex="1"', "x[]")),
        tag("allDifferent", list="x[0]"),
        tag("intension", "x[0]"),
    ],
)
def test_shrinking_may_not_enter_a_case_that_is_left_open(constraint):
    with pytest.raises(ValueError, match="too short, or an index"):
        draft_of(tag('array id="x" size="[3]"', "0..2"), constraint).instance()


@pytest.mark.slow
def test_the_official_checker_agrees_on_a_solution_and_another_assignment_of_each_draft():
    questions, ours = [], []
    for number, draft in enumerate(drawn(150)):
        Path(f"{number}.xml").write_text(draft.text)
        instance = draft.instance()
        for is_valid, values in {instance.is_solution(a): a for a in assignments(instance)}.items():
            given = tag("instantiation", list=spaced(instance.names), values=spaced(values))
            questions.append(f"{number}.xml\t{given}\n")
            ours.append(is_valid)
    java = [need_program("java"), "-XX:TieredStopAtLevel=1", "-cp", ace_jar()]
    command = [*java, ROOT / "tests/XcspChecker.java"]
    said = subprocess.check_output(command, input="".join(questions), text=True).splitlines()
    # It stops at an expression that it simplifies to a leaf.
    pairs = [
        (is_valid, line.startswith("OK"))
        for is_valid, line in zip(ours, said, strict=True)
        if line not in ("NullPointerException", "WrongTypeException")
    ]
    assert len(pairs) > 0.95 * len(ours)
    assert set(pairs) == {(True, True), (False, False)}


@pytest.mark.slow
@pytest.mark.parametrize("fault", runpy.run_path(PLANTED)["FAULTS"])
def test_a_planted_fault_is_found_and_shrunk(fault):
    (failure,) = check(fault, budget=600, fail_fast=True).failures
    draft = Xcsp3Draft.of(failure.puzzle)
    assert failure.kind == "wrong" and len(draft.items) <= 2, draft.text
    assert all(each in failure.cause for each in SPOILT[fault] if each), failure.cause


@pytest.mark.slow
def test_the_sound_solver_passes_and_what_it_lacks_is_listed():
    checked = check("none", budget=10)
    assert checked.status == 0 and not checked.tally["wrong"]
    for lacked in checked.coverage["XCSP3"].unsupported:
        assert not Features(frozenset({"intension", "sum", "extension"})).includes(lacked)


def test_the_fixed_cases_catch_a_maximum_that_starts_from_0():
    assert check("incumbent", budget=0, fail_fast=True).failures


@pytest.mark.slow
def test_a_program_that_takes_no_sudoku_gets_its_whole_budget_in_its_own_format(monkeypatch):
    parts = []
    monkeypatch.setattr(Budget, "share", lambda budget, part: parts.append(part) or budget)
    spec = spec_of(f"exec:format=xcsp3:{shlex.join([sys.executable, str(PLANTED), 'none'])} {{in}}")
    list(checks.check([spec], [], CheckOptions(budget=0), warn=pytest.fail))
    assert parts[0] == 1
