"""Clean installs, outside the checkout. Run by `make install-check`: each takes a minute or so.

INSTALL_PYTHON names the interpreter to install for.
"""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT


def run(*command, **keywords):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **keywords)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


@pytest.fixture
def checkout():
    run("git", "clone", "--quiet", ROOT, "checkout")
    return Path("checkout").resolve()


def install(source, **environment):
    run(os.environ.get("INSTALL_PYTHON", sys.executable), "-m", "venv", "clean")
    run("clean/bin/pip", "install", "--no-compile", source, env=os.environ | environment)
    return Path("clean/bin").resolve()


@pytest.mark.parametrize("form", ["wheel", "sdist", "git"])
def test_compare_runs_with_native_and_writes_its_report(checkout, form):
    source = f"git+{checkout.as_uri()}"
    if form != "git":
        python = os.environ.get("INSTALL_PYTHON", sys.executable)
        builder = (
            [python, "-m", "pip", "wheel", "--no-deps", "-w"]
            if form == "wheel"
            else [sys.executable, "-m", "build", "--sdist", "-o"]
        )
        run(*builder, "dist", checkout)
        (source,) = Path("dist").iterdir()
    programs = install(source)
    summary = json.loads(run(programs / "sudoku-harness", "compare", "--json", "--out", "run"))
    assert {each["solver"]: each["correct"] for each in summary["solvers"]}["native"] == 60
    assert Path("run/report.html").stat().st_size > 500_000
    assert "Wrote" in run(programs / "sudoku-harness", "new-solver", "mine")

    shutil.rmtree(checkout / "build", ignore_errors=True)
    from_checkout = run(
        programs / "python", "-m", "harness", "solve", "-s", "native", "easy", cwd=checkout
    )
    assert len(from_checkout.splitlines()) == 200


def test_without_a_compiler_it_installs_and_says_why_native_is_missing(checkout):
    programs = install(checkout, CC="/no/such/compiler")
    assert "native (default) is not available: its C extension" in run(
        programs / "sudoku-harness", "solvers"
    )
    assert len(run(programs / "sudoku-harness", "solve", "easy").splitlines()) == 200
