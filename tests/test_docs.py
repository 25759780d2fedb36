"""The manual's examples run, and its links lead somewhere."""

import os
import re
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import pytest
from random_models import BUILT_IN_RULES
from support import ROOT, need_program, read_puzzles

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.DOTALL)


def run(*command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PATH": path})
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("page", "scripts"),
    [
        pytest.param("solvers.md", 5, marks=pytest.mark.slow),
        pytest.param("variants.md", 2, marks=pytest.mark.slow),
        pytest.param("problems.md", 4, marks=pytest.mark.slow),
        pytest.param("experiments.md", 3, marks=pytest.mark.slow),
        pytest.param("model.md", 1, marks=pytest.mark.slow),
        pytest.param("proofs.md", 1, marks=pytest.mark.slow),
    ],
)
def test_examples_of_adding_things(page, scripts):
    need_program("qqwing")
    for source in examples(page, "python"):
        Path(source.splitlines()[0].removeprefix("# ")).write_text(source)
    assert len(examples(page, "sh")) == scripts
    run("sh", "-e", "-c", "".join(examples(page, "sh")))


def test_the_table_of_variants_has_every_rule_with_its_keys():
    table = re.findall(r"(?m)^\| `([a-z-]+)` \|(.*?)\|", (ROOT / "docs/variants.md").read_text())
    listed = {name: re.findall(r"`(\w+)`", keys) for name, keys in table if name != "symmetry"}
    assert listed == {cls.name: [field.name for field in fields(cls)] for cls in BUILT_IN_RULES}


def test_the_python_interface():
    run(sys.executable, "-c", "".join(examples("python.md", "python")))


def test_the_json_example():
    (each,) = read_puzzles(examples("formats.md", "json")[0])
    assert str(each.rules) == "4x4 killer"
    (each,) = read_puzzles(examples("variants.md", "json")[0])
    assert str(each.rules) == "4x4 anti-knight odd thermometer"
    instances = read_puzzles(examples("problems.md", "json")[0])
    assert [each.family for each in instances] == ["colouring", "sat", "jobshop"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / (target or page.name)
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text())
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
