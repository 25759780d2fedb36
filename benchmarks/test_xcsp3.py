"""XCSP3: our CP-SAT model of each public instance against CPMpy's own, and the cost of reading."""

import copy
import resource
import subprocess
import sys
import time
from importlib.util import find_spec
from statistics import geometric_mean
from typing import NamedTuple

import pytest

import solvers
from harness.formats.instances.xcsp3 import read_xcsp3

pytestmark = pytest.mark.skipif(not find_spec("pycsp3"), reason="pycsp3 is not installed")

SEEDS = (1, 2, 3)
LIMIT = 10
"""In CP-SAT's deterministic seconds, which do not depend on the machine or on its load."""
SEARCHING = 0.1
"""Where both sides take fewer seconds than this, the race is mostly one of Python code."""
SAVE = "import sys, cpmpy.tools.io.xcsp3 as x; x.load_xcsp3(sys.argv[1]).to_file('model.pickle')"
"""CPMpy's reader imports pycsp3, and so it too needs a process of its own."""


class Run(NamedTuple):
    seconds: float
    """CPU time, from the model as it was read to the end of the search."""
    answer: tuple[bool, int | None] | None
    """Whether there is a solution, and the optimum. None if the limit came first."""

    @property
    def charged(self):
        return self.seconds if self.answer else 2 * self.seconds


def ours(instance, seed):
    solver = solvers.load(f"cpsat:seed={seed},max_deterministic_time={LIMIT}")
    instance, start = copy.copy(instance), time.process_time()  # A copy is lowered afresh.
    try:
        found = solver.solve(instance, "optimal").grids
    except solvers.GaveUp:
        return Run(time.process_time() - start, None)
    seconds = time.process_time() - start
    return Run(seconds, (bool(found), instance.objective(found[0]) if instance.goal else None))


def theirs(cpmpy, seed):
    """CPMpy gets the parameters that `cpsat` sets."""
    model, start = cpmpy.Model.from_file("model.pickle"), time.process_time()
    solver = cpmpy.SolverLookup.get("ortools", model)
    found = solver.solve(
        num_workers=1,
        random_seed=seed,
        max_deterministic_time=LIMIT,
        absolute_gap_limit=0,
        catch_sigint_signal=False,
    )
    seconds, status = time.process_time() - start, solver.status().exitstatus.name
    finished = status in ("OPTIMAL", "UNSATISFIABLE") or (found and not model.has_objective())
    return Run(seconds, (found, solver.objective_value()) if finished else None)


@pytest.mark.filterwarnings("ignore:Model contains auxiliary")
def test_our_model_keeps_up_with_cpmpys(corpora):
    cpmpy = pytest.importorskip("cpmpy")
    solvers.load("cpsat").version()  # This imports OR-Tools, which is on neither clock.
    times = []
    for path in sorted((corpora.parent / "problems/xcsp3").glob("*.xml")):
        command = [sys.executable, "-c", SAVE, path, "-nocompile"]
        if subprocess.run(command, capture_output=True).returncode:
            print(f"{path.stem:28} left out: CPMpy cannot read it")
            continue
        instance = read_xcsp3(path.read_text(), path.name)
        races = [(ours(instance, seed), theirs(cpmpy, seed)) for seed in SEEDS]
        answers = [run.answer for race in races for run in race]
        if not any(answers):
            print(f"{path.stem:28} left out: neither side finishes")
            continue
        assert len(set(answers) - {None}) == 1, path.name
        sides = list(zip(*races, strict=True))
        mine, other = (geometric_mean(run.charged for run in side) for side in sides)
        stops = " and ".join(str(sum(not run.answer for run in side)) for side in sides)
        times.append((mine, other))
        print(
            f"{path.stem:28} ours {mine:7.3f} s  CPMpy {other:7.3f} s  {mine / other:5.2f}x"
            f"  runs stopped: {stops}"
        )
    groups = {"all": times, f"over {SEARCHING} s": [t for t in times if max(t) > SEARCHING]}
    for name, group in groups.items():
        ratio = geometric_mean(mine / other for mine, other in group)
        print(f"{name}: {ratio:.2f}x by geometric mean, over {len(group)} instances")
        assert ratio <= 1.5


def each(count, pattern):
    return " ".join(pattern.format(n, n + 1) for n in range(count))


SHAPES = {
    "constraints": lambda n: each(n, "<intension> ne(x[{}],x[{}]) </intension>"),
    "group": lambda n: (
        f"<group><intension>ne(%0,%1)</intension>{each(n, '<args> x[{}] x[{}] </args>')}</group>"
    ),
    "slide": lambda n: "<slide> <list> x[] </list> <intension> ne(%0,%1) </intension> </slide>",
    "table": lambda n: (
        f"<extension><list>x[0..1]</list><supports>{each(n, '({},{})')}</supports></extension>"
    ),
    "expression": lambda n: f"<intension> eq(add({each(n, 'abs(x[{}]),')} 1),9) </intension>",
}


def reading_seconds(shape, size):
    """The CPU time of this process and of the parser's."""
    text = (
        f'<instance format="XCSP3" type="CSP"> <variables> <array id="x" size="[{size + 1}]"> 0..9 '
        f"</array> </variables> <constraints> {SHAPES[shape](size)} </constraints> </instance>"
    )

    def used():
        return time.process_time() + sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    start = used()
    read_xcsp3(text, shape)
    return used() - start


@pytest.mark.parametrize("shape", SHAPES)
def test_reading_is_linear(shape):
    small, large = reading_seconds(shape, 20_000), reading_seconds(shape, 80_000)
    print(f"{shape}: {small:.1f} s for 20,000 items, and {large:.1f} s for 80,000")
    assert large <= 6 * small
