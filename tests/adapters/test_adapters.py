"""Specs, functions and programs."""

import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import FIXTURES, line, need_program, solutions, starter

import harness
from harness.running.supervision import warm_up
from solvers import Answer, BadAnswer, Puzzle, Rules, SpecError, Task, load, registry
from solvers.adapters.function import Function
from solvers.adapters.program import split_command
from solvers.spec import split_specs
from solvers.sudoku.variants import Thermometer

EASY, SEVERAL, NONE = (starter(kind)[0] for kind in ("easy", "several", "none"))
SOLVED = solutions(EASY)[0]
PYTHON = shlex.quote(sys.executable)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("cpsat", ("cpsat", "name", "cpsat", {})),
        ("a=cpsat:model=bool,workers=2", ("a", "name", "cpsat", {"model": "bool", "workers": "2"})),
        ("z3:seed=1", ("z3:seed=1", "name", "z3", {"seed": "1"})),
        ("m=dir/my file.py:Mine:depth=3", ("m", "object", "dir/my file.py:Mine", {"depth": "3"})),
        (r"m=C:\code\mine.py:solve", ("m", "object", r"C:\code\mine.py:solve", {})),
        ("m=package.module:Outer.solve", ("m", "object", "package.module:Outer.solve", {})),
        ("x=exec:./run --depth=3,4 a:b", ("x", "exec", "./run --depth=3,4 a:b", {})),
        (
            "x=batch:blank=0,none=No way:./run",
            ("x", "batch", "./run", {"blank": "0", "none": "No way"}),
        ),
    ],
)
def test_specs(text, parts):
    spec = registry.parse(text)
    assert (spec.label, spec.kind, spec.target, spec.options) == parts


def test_commas_part_solvers_only_where_there_is_no_colon():
    assert split_specs("a, b=c") == ["a", "b=c"]
    assert split_specs("cpsat:a=1,b=2") == ["cpsat:a=1,b=2"]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "=table",
        "mine.py",
        "sat:prune",
        "sat:engine=kissat",
        "table:x=1",
        "os:sep",
        "exec:",
        "exec:'open",
    ],
)
def test_bad_specs(text):
    with pytest.raises(SpecError):
        load(text)


def test_a_quoted_windows_path_loses_its_quotes_and_keeps_its_backslashes():
    command = r'"C:\Program Files\solve.exe" --in="D:\my files\{in}" \\host\Bob' + "'s"
    words = [r"C:\Program Files\solve.exe", r"--in=D:\my files\{in}", r"\\host\Bob's"]
    assert split_command(command, windows=True) == words


@given(st.lists(st.text("a \\\"'^%&", max_size=6), max_size=4))
def test_a_windows_command_splits_into_the_words_that_python_joined(words):
    assert split_command(subprocess.list2cmdline(words), windows=True) == words


def fills(result):
    def function(rows):
        rows[:] = [list(SOLVED[at : at + 9]) for at in range(0, 81, 9)]
        return result

    return function


@pytest.mark.parametrize(
    ("function", "count"),
    [
        (fills(None), 1),
        (fills(True), 1),
        (fills(np.True_), 1),
        (fills(False), 0),
        (lambda rows: None, 0),
        (lambda rows: False, 0),
        (lambda rows: iter([]), 0),
    ],
)
def test_what_a_function_means_by_returning_no_grid(function, count):
    assert Function(function).solve(EASY).count == count


def test_true_with_blanks_left_is_wrong():
    with pytest.raises(BadAnswer):
        Function(lambda rows: True).solve(EASY)


def test_a_function_counts_only_if_declared_to():
    def counter(rows, rules, limit=None):
        return Answer(limit, stats={"size": rules.size})

    assert "tasks=count" in Function(counter).declines(EASY.rules, Task.COUNT)
    declared = Function(counter, tasks=(Task.COUNT,))
    assert declared.declines(EASY.rules, Task.COUNT) is None
    assert declared.solve(EASY, "count", 5) == Answer(5, stats={"size": 9})


def rows(solver, puzzles=(EASY, SEVERAL, NONE), **settings):
    return list(harness.compare(puzzles, solver, report=False, **settings).rows())


def test_a_judge_submission_works_unmodified_and_its_start_up_is_measured():
    run = harness.compare(
        [EASY, SEVERAL, NONE],
        f"exec:{PYTHON} {FIXTURES / 'judge_style.py'}",
        task="smallest",
        report=False,
    )
    assert [row["verdict"] for row in run.rows()] == ["correct"] * 3
    assert run.summary()["solvers"][0]["startup_s"] > 0
    assert "to start" in " ".join(run.summary()["notes"])


def test_qqwing_works_as_it_is():
    need_program("qqwing")
    found = rows("batch:qqwing --solve --one-line", ["starter", "11" + "." * 79])
    assert {(row["verdict"], row["amortised"]) for row in found} == {("correct", True)}


@pytest.mark.filterwarnings("ignore:.*warm-up puzzle")
def test_files_blanks_and_spacing():
    Path("solve.py").write_text(
        "import sys\ntext = open(sys.argv[1]).read()\n"
        f"assert text.startswith({' '.join(line(EASY)[:9]).replace('.', '_')!r})\n"
        f"print('chatter')\nopen(sys.argv[2], 'w').write(' '.join({line(SOLVED)!r}))\n"
    )
    (row,) = rows(f"exec:blank=_,sep=space:{PYTHON} solve.py {{in}} {{out}}", [EASY])
    assert row["verdict"] == "correct"


@pytest.mark.parametrize(
    ("spec", "ending", "detail"),
    [
        ("exec:sed d", "correct", None),
        ("exec:true", "skipped", "stdin"),
        ("exec:echo NONE", "correct", None),
        ("exec:none=no luck+-1:echo No luck!", "correct", None),
        ("exec:sed -n '1s/.*/No luck/p'", "wrong", "none=WORDS"),
        ("exec:sed -n '1s/.*/$HOME; echo none/p'", "wrong", "$HOME; echo none"),
        ("exec:sh -c 'sed d; yes'", "wrong", "more than"),
        ("batch:true", "wrong", "0 lines"),
        ("exec:sh -c 'echo none; echo oh dear >&2; exit 7'", "crash", "status 7: oh dear"),
        ("exec:sh -c 'yes >&2'", "timeout", None),
    ],
)
@pytest.mark.filterwarnings("ignore:.*warm-up puzzle")
@pytest.mark.slow
def test_what_a_program_says(spec, ending, detail, monkeypatch):
    monkeypatch.setattr(warm_up, "EXTRA_SECONDS", 0)
    (row,) = rows(spec, [NONE], timeout=0.5 if ending == "timeout" else 30)
    assert (row["verdict"] or row["outcome"]) == ending
    assert detail is None or detail in row["detail"]


def test_a_program_can_count():
    first, second, *_ = found = solutions(SEVERAL)
    spec = f"exec:tasks=count:echo {len(found)} {line(first)} {line(second)}"
    assert rows(spec, [SEVERAL], task="count")[0]["verdict"] == "correct"


@pytest.mark.parametrize(("cells", "count"), [((0, 1), 1), ((1, 0), 0)])
def test_none_for_a_full_grid_means_no_solution_if_that_breaks_a_variant_rule(cells, count):
    Path("quiet.py").write_text("def solve(rows, rules):\n    return None\n")
    rules = Rules(4, box=(2, 2), extras=(Thermometer(cells),))
    full = Puzzle(rules, (1, 2, 3, 4, 3, 4, 1, 2, 2, 1, 4, 3, 4, 3, 2, 1))
    assert load("quiet.py:solve:rules=thermometer").solve(full).count == count
