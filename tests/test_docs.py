"""The manual's examples run, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import ROOT, need_program, read_puzzles

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def run(*command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PATH": path})
    assert done.returncode == 0, done.stdout + done.stderr


def test_adding_a_solver():
    need_program("qqwing")
    for source in examples("adding-a-solver.md", "python"):
        Path(source.splitlines()[0].removeprefix("# ")).write_text(source)
    scripts = examples("adding-a-solver.md", "sh")
    assert len(scripts) == 4
    run("sh", "-e", "-c", "".join(scripts))


def test_the_python_interface():
    run(sys.executable, "-c", "".join(examples("commands.md", "python")))


def test_the_json_example():
    (each,) = read_puzzles(examples("formats.md", "json")[0])
    assert str(each.rules) == "4x4 killer"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / (target or page.name)
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text())
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]
