"""`check` on MiniZinc models, through the backend `minizinc`."""

import runpy
from contextlib import suppress
from dataclasses import replace
from random import Random
from types import SimpleNamespace

import pytest
from support import FIXTURES, need_program

from harness.checking import checks
from harness.checking.coverage import Coverage
from harness.checking.languages.language import CANDIDATES
from harness.checking.languages.minizinc.draft import MinizincDraft
from harness.checking.languages.minizinc.forms import GLOBALS, Forms
from harness.checking.languages.minizinc.language import MinizincLanguage
from harness.checking.languages.trees import nodes
from harness.checking.options import CheckOptions, Scope
from harness.running.specs import spec_of
from solvers.families import Minizinc

PLANTED = SimpleNamespace(**runpy.run_path(FIXTURES / "planted_library.py"))


def drawn(count):
    supervisor = SimpleNamespace(spec=spec_of("learn"))
    subject = SimpleNamespace(options=CheckOptions(), supervisor=supervisor)
    language = MinizincLanguage(subject, Coverage())
    return [language.draw() for _ in range(count * CANDIDATES)][::CANDIDATES]


def with_source(text):
    return Minizinc(("x",), (((0, 1),),), (), compiler="MiniZinc", sources=(("a.mzn", text),))


def check(fault, **terms):
    need_program("minizinc")
    need_program("fzn-gecode")
    options = CheckOptions(Scope(families=("minizinc",)), timeout=60, **terms)
    spec = spec_of(PLANTED.solver_with(fault, "."))
    (checked,) = checks.check([spec], [], options, warn=pytest.fail)
    return checked


def test_every_global_is_drawn_and_every_draft_is_taken_apart_again():
    drafts = drawn(300)
    assert set(GLOBALS) <= {name for each in drafts for name in each.features().constraints}
    for draft in drafts:
        again = MinizincDraft.of(with_source(draft.text))
        assert (again.text, again.features()) == (draft.text, draft.features())


def test_a_dag_has_all_its_nodes_since_libraries_differ_on_an_edge_without_them():
    stated = [Forms(Random(seed)).constraint("dag") for seed in range(5)]
    calls = [each for each in nodes(*stated) if each.name == "dag("]
    assert [each.items[2].items for each in calls] == [("true",) * 3] * 5


def test_a_users_own_model_is_not_taken_apart():
    with pytest.raises(ValueError, match="we did not write it"):
        MinizincDraft.of(with_source("var 1..3: x1;\nconstraint x1 > 1; % Why.\nsolve satisfy;\n"))


@pytest.mark.slow
def test_drafts_are_read():
    """MiniZinc 2.6.4 cannot compile some of its own library, such as one form of `arg_min`."""
    need_program("minizinc")
    read = []
    for draft in drawn(20):
        with suppress(ValueError):
            read.append((draft, draft.instance()))
    assert len(read) >= 18
    assert all(MinizincDraft.of(instance).text == draft.text for draft, instance in read)


@pytest.mark.slow
@pytest.mark.parametrize("fault", PLANTED.FAULTS)
def test_a_fault_in_a_solvers_library_is_found(fault):
    (failure,) = check(fault, budget=600, fail_fast=True).failures
    assert failure.kind == "wrong" and PLANTED.FAULTS[fault][0] in failure.cause


@pytest.mark.slow
def test_the_sound_library_passes():
    checked = check(None, budget=8)
    assert checked.status == 0 and checked.coverage["MiniZinc"].problems


@pytest.mark.slow
def test_a_fault_of_the_compiler_is_not_the_solvers(monkeypatch):
    """Our flattening has lost every solution, so the solver's right answer contradicts it."""
    flatten = MinizincDraft.instance

    def miscompiled(draft):
        instance = flatten(draft)
        return replace(instance, constraints=(*instance.constraints, ("false", ("eq", 0, 1))))

    monkeypatch.setattr(MinizincDraft, "instance", miscompiled)
    checked = check(None, budget=0)
    assert not checked.failures and not checked.tally["wrong"]
    (reason,) = checked.coverage["MiniZinc"].unsupported.values()
    assert "is faulty on this model" in reason
