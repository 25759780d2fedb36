"""A run keeps the instances that could not be read, and flattens nothing again when it resumes."""

import json
from pathlib import Path

import pytest
from support import need_program

import harness
from harness.formats.instances.minizinc.making import ModelWithData


def test_the_summary_lists_them(cli):
    Path("good.cnf").write_text("p cnf 1 1\n1 0\n")
    Path("bad.cnf").write_text("p cnf 1 1\nx 0\n")
    done = cli("compare", "bad.cnf", "good.cnf", "-s", "learn", "--no-report", "--json")
    summary = json.loads(done.stdout)
    (unread,) = summary["unread"]
    assert unread["id"] == "bad.cnf" and unread["reason"].startswith("bad.cnf:2: ")
    assert any(unread["reason"] in note for note in summary["notes"])


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*it is ignored")
def test_a_fault_in_a_model_is_told_once():
    need_program("minizinc")
    Path("t").mkdir()
    Path("t/good.cnf").write_text("p cnf 1 1\n1 0\n")
    Path("t/top.mzn").write_text("int: n; var 1..n: x; constraint x < y; solve satisfy;")
    for n in (1, 2, 3):
        Path(f"t/{n}.dzn").write_text(f"n = {n};")
    summary = harness.compare("t", "learn", report=False).summary()
    (note,) = [each for each in summary["notes"] if "could not be read" in each]
    assert note.startswith("1.dzn and 2 others could not") and len(summary["unread"]) == 3


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*it is ignored")
def test_resuming_flattens_only_what_has_changed(monkeypatch):
    need_program("minizinc")
    Path("t").mkdir()
    Path("t/top.mzn").write_text("int: n; var 1..n: x; solve satisfy;")
    Path("t/a.dzn").write_text("n = 2;")
    Path("t/b.dzn").write_text("n = ;")
    first = harness.compare("t", "learn", out="run", jobs=2, report=False).summary()
    assert [each["id"] for each in first["unread"]] == ["b.dzn"]

    flattened, make = [], ModelWithData.make
    monkeypatch.setattr(ModelWithData, "make", lambda m: flattened.append(m.data) or make(m))
    again = harness.compare("t", "learn", out="run", resume=True, report=False).summary()
    assert again["unread"] == first["unread"] and not flattened

    Path("t/b.dzn").write_text("n = 3;")
    run = harness.compare("t", "learn", out="run", resume=True, report=False)
    assert flattened == [(Path("t/b.dzn"),)] and not run.summary()["unread"]
    assert [row["puzzle"] for row in run.rows()] == ["a.dzn", "b.dzn"]


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:.*(it is ignored|no run to resume)")
@pytest.mark.parametrize("where", [{}, {"out": "run"}, {"out": "run", "resume": True}])
def test_what_was_flattened_before_an_interruption_is_not_flattened_again(monkeypatch, where):
    need_program("minizinc")
    Path("t").mkdir()
    Path("t/top.mzn").write_text("int: n; var 1..n: x; solve maximize x;")
    for name, value in {"a": "2", "b": "", "c": "4"}.items():
        Path(f"t/{name}.dzn").write_text(f"n = {value};")
    flattened, make = [], ModelWithData.make

    def interrupted_once(maker):
        flattened.append(maker.data[0].stem)
        if flattened == ["a", "b", "c"]:
            raise KeyboardInterrupt
        return make(maker)

    monkeypatch.setattr(ModelWithData, "make", interrupted_once)
    with pytest.raises(KeyboardInterrupt):
        harness.compare("t", "learn", task="optimal", report=False, **where)
    run = harness.compare("t", "learn", task="optimal", report=False, **where)
    assert flattened == ["a", "b", "c", "c"]
    assert {row["puzzle"]: row["objective"] for row in run.rows()} == {"a.dzn": 2, "c.dzn": 4}
    assert [each["id"] for each in run.summary()["unread"]] == ["b.dzn"]
    assert not list(Path().rglob(".flattened"))


@pytest.mark.slow
def test_no_folder_is_left_if_nothing_can_be_flattened():
    need_program("minizinc")
    Path("bad.mzn").write_text("var 1..: x; solve satisfy;")
    with pytest.raises(harness.HarnessError, match=r"bad\.mzn:1"):
        harness.compare("bad.mzn", "learn", out="runs/first")
    assert not Path("runs").exists()
