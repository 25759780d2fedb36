"""Proofs are made and checked in a worker, so that they keep to a limit and cannot end the run."""

import time
from pathlib import Path

from harness.isolation.limits import Allowance, WorkerLost
from harness.isolation.machine import memory_bytes
from harness.isolation.messages import Prove
from harness.records.errors import HarnessError
from harness.records.outcomes import Outcome
from harness.running.plan import WorkUnit
from harness.running.referees import PLAIN_CNF
from harness.running.specs import spec_of
from harness.running.supervision.lifecycle import Lifecycle
from harness.running.supervision.options import Supervision
from solvers.proofs.statements import Proof, Statement

LEAST_SECONDS = 30.0
TIMES_THE_TIMEOUT = 3


class SupervisedProver:
    """Its worker is started when the first proof is wanted."""

    def __init__(self, timeout: float, folder: Path | None, supervision: Supervision) -> None:
        untimed = Supervision(supervision.warn, stop=supervision.stop)
        self._lifecycle = Lifecycle(spec_of(PLAIN_CNF), None, {}, untimed)
        self._limit = max(LEAST_SECONDS, TIMES_THE_TIMEOUT * timeout)
        self._allowance = Allowance(self._limit, memory_bytes() // 2 // supervision.jobs)
        self._folder = folder
        self.seconds = 0.0
        """The time that it has taken so far."""

    def close(self) -> None:
        self._lifecycle.close()

    def prove(self, unit: WorkUnit, start: int, index: int, statement: Statement) -> Proof:
        """The puzzle is the one at `index`, counted from the place `start` of the unit."""
        name = f"{unit.first + start + index}" + f"-{unit.isomorph}" * bool(unit.isomorph)
        puzzle, began = unit.puzzles.batch.puzzle(start + index), time.monotonic()
        request = Prove(puzzle, statement, self._folder and self._folder / name)
        try:
            return self._lifecycle.worker().call(request, self._allowance)
        except WorkerLost as lost:
            if lost.outcome is Outcome.TIMEOUT:
                return Proof(failure=f"it was not made and checked within {self._limit:g} s")
            return Proof(failure=f"the prover ended in a {lost.outcome}: {lost.detail}")
        finally:
            self.seconds += time.monotonic() - began


def prepare_folder(folder: Path, resume: bool) -> Path:
    """Make the folder for --proofs, and return its absolute path."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        older = next((each for each in folder.iterdir() if each.suffix in (".cnf", ".drat")), None)
    except OSError as error:
        raise HarnessError(f"--proofs: cannot use {folder} as a folder: {error.strerror}") from None
    if older and not resume:
        raise HarnessError(f"--proofs: {folder} holds {older.name} already. Name another folder")
    return folder.absolute()
