"""A debug build of `learn` holds each explanation to `holds`. audit.c says how."""

import os
import shutil
import subprocess
import sysconfig
from importlib.util import module_from_spec, spec_from_file_location
from itertools import count
from pathlib import Path
from random import Random

import pytest
from propagated import (
    MAKERS,
    Planting,
    differences,
    is_solution,
    many_boxes,
    penalised,
    relaxed,
    some_solutions,
)

import solvers.search.learn
from solvers.search.learn import kinds

pytestmark = pytest.mark.slow

ROUNDS = int(os.environ.get("LEARN_ROUNDS", "1"))
SOURCE = Path(solvers.search.learn.__file__).parent
MOST_WITNESSES, DIVES = 300, 60


def debug_build(folder, source=SOURCE):
    library = folder / "learn_audit.so"
    files = [file for file in source.rglob("*.c") if file.name != "module.c"]
    includes = [f"-I{source}", f"-I{sysconfig.get_path('include')}"]
    flags = [
        "-O1",
        "-std=gnu11",
        "-shared",
        "-fPIC",
        "-fvisibility=hidden",
        *os.environ.get("CFLAGS", "").split(),
    ]
    audit = Path(__file__).with_name("audit.c")
    subprocess.run(["cc", *flags, *includes, audit, *files, "-lm", "-o", library], check=True)
    return module_from_spec(spec_from_file_location("learn_audit", library))


@pytest.fixture(scope="module")
def audited(tmp_path_factory):
    return debug_build(tmp_path_factory.mktemp("audit"))


def audit(build, makers, seed):
    """Return how many explanations were checked."""
    random = Random(seed)
    plant = Planting(random)
    problem, planted = plant.problem(*(part for make in makers for part in make(plant)))
    solutions = some_solutions(problem, planted, random)
    witnesses = random.sample(solutions, min(len(solutions), MOST_WITNESSES))
    try:
        checked, found = build.audit(problem, kinds(), witnesses, DIVES, seed)
        assert all(is_solution(each, problem) for each in found), "a dive ended in no solution"
        # Dives reach corners that a walk does not, so they give witnesses for a second round.
        return checked + build.audit(problem, kinds(), sorted(found), DIVES, seed + 1)[0]
    except AssertionError as error:
        error.add_note(f"seed {seed}: {problem}")
        raise


@pytest.mark.parametrize("make", MAKERS, ids=lambda make: make.__name__)
def test_no_explanation_rules_out_what_holds(audited, make):
    assert (
        sum(
            audit(audited, [make], seed)
            for seed in range((4 if make is many_boxes else 60) * ROUNDS)
        )
        > 100
    )


@pytest.mark.parametrize("make", [relaxed, penalised], ids=lambda make: make.__name__)
def test_each_method_finds_the_optimum_by_itself(audited, make):
    cpsat = solvers.load("cpsat")
    for seed in range(200 * ROUNDS):
        plant = Planting(Random(seed))
        problem, _ = plant.problem(*make(plant))
        optimum = cpsat.solve(problem, "optimal").grids[0][-1]
        for method in count():
            if (found := audited.optimise(problem, kinds(), method)) is None:
                break
            assert all(is_solution(each, problem) for each in found), (seed, method)
            assert found[-1][problem.objective.variable] == optimum, (seed, method)


def test_an_explanation_that_blames_too_little_is_caught(tmp_path):
    source = shutil.copytree(SOURCE, tmp_path / "source")
    file = source / "propagators/differences.c"
    file.write_text(file.read_text().replace("engine, from, bound)", "engine, from, bound - 1)"))
    faulty = debug_build(tmp_path, source)
    with pytest.raises(AssertionError, match="an explanation rules out a solution"):
        for seed in range(60):
            audit(faulty, [differences], seed)
