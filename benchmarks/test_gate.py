"""How often `diff` cries wolf, and how often it misses one, at default settings."""

import subprocess
import sys
from pathlib import Path

import pytest
from timing import command

TRIALS = 20
SLOWED = """
import time
from dataclasses import dataclass
from solvers import Solver, load

@dataclass
class Slowed(Solver):
    backend: str = ""
    by: float = 0.0

    def __post_init__(self):
        self.inner = load(self.backend)

    def search(self, model, limit):
        start = time.perf_counter()
        answer = self.inner.solve(model)
        end = start + (time.perf_counter() - start) * (1 + self.by)
        while time.perf_counter() < end:
            pass
        return answer
"""


def flags_a_slowdown(*arguments):
    done = subprocess.run(
        [sys.executable, "-m", "harness", "diff", *arguments], capture_output=True
    )
    assert done.returncode in (0, 3)
    return done.returncode == 3


@pytest.mark.parametrize("backend", ["propagate", "cpsat"])
@pytest.mark.parametrize("interleaved", [False, True])
def test_false_alarms_and_misses(backend, interleaved):
    Path("slowed.py").write_text(SLOWED)
    versions = {"old": 0, "same": 0, "slow": 0.25}
    specs = {name: f"slowed.py:Slowed:backend={backend},by={by}" for name, by in versions.items()}
    flagged = {"same": 0, "slow": 0}
    for trial in range(TRIALS):
        if interleaved:
            solvers = [word for name, spec in specs.items() for word in ("-s", f"{name}={spec}")]
            command("compare", *solvers, "--out", f"all{trial}", "--no-report")
        else:
            for name, spec in specs.items():
                command("compare", "-s", f"mine={spec}", "--out", f"{name}{trial}", "--no-report")
        for name in flagged:
            runs = (
                [f"all{trial}", "--new", name] if interleaved else [f"old{trial}", f"{name}{trial}"]
            )
            flagged[name] += flags_a_slowdown(*runs)
    print(f"{backend}, {'one run' if interleaved else 'two runs'}: flagged {flagged} of {TRIALS}")
    assert flagged["same"] <= 1 and flagged["slow"] >= TRIALS - 1
