"""Our modules do not hide a user's own, and theirs do not hide ours."""

import subprocess
import sys
from pathlib import Path

import pytest
from support import line, solutions, starter

pytestmark = pytest.mark.slow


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


@pytest.mark.parametrize("file", ["search/table.py", "engines/constraint.py"])
def test_a_built_in_name_is_not_a_file_in_the_working_folder(file):
    easy = starter("easy")[0]
    namesake = Path("solvers", file)
    namesake.parent.mkdir(parents=True)
    namesake.write_text("raise RuntimeError('This is not the installed backend.')\n")
    command = [Path(sys.executable).with_name("sudoku-harness"), "solve", "-s", namesake.stem]
    done = subprocess.run(command, input=line(easy), capture_output=True, text=True)
    assert done.stdout == f"{line(solutions(easy)[0])}\n", done.stderr
