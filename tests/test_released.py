"""Programs written against a released version keep working. Entries here are never taken out."""

import inspect
import pickle
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest
from support import line, solutions, starter

LIMITS = "* task limit timeout memory"
PARAMETERS = {
    "harness:compare": f"puzzles solvers {LIMITS} jobs repeat isomorphs first sample seed referee "
    "out resume report cluster",
    "harness:open_run": "folder",
    "harness:read": "source",
    "harness:solve": f"puzzle solver {LIMITS}",
    "harness:solve_all": f"puzzles solver {LIMITS}",
    "harness:validate": "grid puzzle",
    "harness:InputError": "source line cause",
    "harness:Run": "folder",
    "harness:Solution": "puzzle outcome count grid detail",
    "harness:Validation": "reason cells",
    "harness.testing:assert_correct": "solver * budget tasks sizes rules puzzles timeout seed out",
    "solvers:Answer": "count grids stats",
    "solvers:Answers": "counts grids * stats timed_out",
    "solvers:Batch": "rules cells",
    "solvers:Cage": "sum cells",
    "solvers:Puzzle": "rules cells",
    "solvers:Query": "task limit timeout",
    "solvers:Rules": "size * box diagonal regions cages",
    "solvers:load": "spec",
    "solvers.search.native:solve": "puzzles task * limit timeout kernel",
}
ATTRIBUTES = {
    "harness": "HarnessError __version__",
    "harness:Run": "headline ok summary rows dataframe report",
    "solvers": "BadAnswer Grid SpecError Unavailable",
    "solvers:Answer": "collect with_stats",
    "solvers:Batch": "of puzzle",
    "solvers:BatchSolver": "search_batch keeps_time finds_smallest",
    "solvers:Puzzle": "rows blanks used candidates",
    "solvers:Rules": "classic area kinds contents named_houses houses groups groups_of",
    "solvers:Solver": "engine version sources declines build search smallest solve "
    "starts_processes",
    "solvers:Task": "ANY SMALLEST UNIQUE COUNT limit",
}


def find(name):
    module, _, attribute = name.partition(":")
    return getattr(import_module(module), attribute) if attribute else import_module(module)


@pytest.mark.parametrize("name", PARAMETERS)
def test_released_calls_still_bind(name):
    by_position, _, by_keyword = PARAMETERS[name].partition("*")
    signature = inspect.signature(find(name))
    keywords = {each: each for each in by_keyword.split()}
    bound = signature.bind(*by_position.split(), **keywords).arguments
    assert bound == {each: each for each in [*by_position.split(), *keywords]}


@pytest.mark.parametrize("name", ATTRIBUTES)
def test_released_attributes_are_still_there(name):
    assert [each for each in ATTRIBUTES[name].split() if not hasattr(find(name), each)] == []


@pytest.mark.parametrize("spec", ["solvers/sudoku.py:solve", "solvers.sudoku:solve"])
def test_a_users_file_may_have_the_name_of_a_module_that_we_added_later(spec):
    easy = starter("easy")[0]
    Path("solvers").mkdir()
    Path("solvers/__init__.py").touch()
    Path("solvers/sudoku.py").write_text(
        f"def solve(rows):\n    return {list(solutions(easy)[0])}\n"
    )
    command = [Path(sys.executable).with_name("sudoku-harness"), "solve", "-s", spec]
    done = subprocess.run(command, input=line(easy), capture_output=True, text=True)
    assert done.stdout == f"{line(solutions(easy)[0])}\n", done.stderr


def test_a_class_is_still_found_under_the_name_that_old_pickles_give_it():
    assert pickle.loads(b"csolvers.puzzle\nPuzzle\n.") is find("solvers:Puzzle")
