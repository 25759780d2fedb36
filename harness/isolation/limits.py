"""The watch over one worker: requests go out, and limits are enforced until the reply comes."""

import math
import sys
import threading
import time
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from harness.isolation.machine import MB
from harness.isolation.process import Died, WorkerProcess
from harness.isolation.timed_call import Record, collect
from harness.records.attempts import Attempts
from harness.records.outcomes import Outcome
from solvers import Batch, Query, Rules
from solvers.spec import Spec

POLL = 0.02
HAND_OVER = 0.25
"""Seconds after which the attempts that are done go on to be stored, while the rest still run."""
PATIENCE = 120.0
"""Seconds that a worker may take over anything that is not an attempt, such as its imports."""


class Stopped(Exception):
    """The run was called off."""


@dataclass
class WorkerLost(Exception):
    """The worker is gone, or had to be killed, before it replied."""

    outcome: Outcome
    detail: str
    seconds: float
    attempt: int
    """Which attempt of the request it had reached; -1 if none."""
    blameless: bool = False
    """Whether the cause seems to lie outside the solver, so that another try is fair."""


class LimitEnforcer:
    def __init__(self, memory: int, stop: threading.Event) -> None:
        self.memory, self._stop = memory, stop
        self._process = WorkerProcess()
        self.fit = True

    def close(self) -> None:
        if self.fit:
            self.fit = False
            self._process.kill()

    def load(self, spec: Spec, files: Mapping[str, bytes], memory: int) -> dict[str, Any] | str:
        """The solver's identity, or why it cannot be had. Loading may use `memory` bytes."""
        limit, self.memory = self.memory, memory
        try:
            identity: dict[str, Any] | str = self._call("load", spec, sys.path, files)
        finally:
            self.memory = limit
        return identity

    def plan(self, rules: Rules, query: Query) -> tuple[Record | None, bool]:
        plan: tuple[Record | None, bool] = self._call("plan", rules, query)
        return plan

    def run_each(self, batch: Batch, query: Query) -> Iterator[Attempts]:
        """Attempts on the first puzzles of the batch, as they come. `WorkerLost` follows them."""
        self._process.send("run_each", batch.rules, batch.cells.tobytes(), query, self.memory)
        reply = loss = None
        try:
            while not (reply or loss):
                try:
                    reply = self._wait(query.timeout, at_most=HAND_OVER)
                except WorkerLost as error:
                    loss = error
                if reply == (False,):
                    self.close()
                if records := self._process.journal.read_new():
                    yield collect(records, batch.rules.area)
        finally:
            if not reply:
                self.close()
        if loss:
            raise loss

    def run_batch(self, batch: Batch, query: Query, seconds: float | None) -> Attempts | Record:
        result, fit = self._call("run_batch", batch, query, self.memory, seconds=seconds)
        if not fit:
            self.close()
        assert isinstance(result, Attempts | Record)
        return result

    def _call(self, method: str, *arguments: object, seconds: float | None = None) -> Any:
        self._process.send(method, *arguments)
        reply = self._wait(seconds, at_most=math.inf)
        assert reply
        return reply[0]

    def _wait(self, timeout: float | None, at_most: float) -> tuple[Any] | None:
        """Enforce the limits until there is a reply, or for `at_most` seconds."""
        process, start = self._process, time.monotonic()
        while time.monotonic() - start < at_most:
            try:
                if reply := process.reply(POLL):
                    return reply
            except Died:
                attempt, seconds = process.journal.current()
                blameless = process.was_killed_from_outside
                self.close()
                raise WorkerLost(
                    Outcome.CRASH, process.epitaph(), seconds, attempt, blameless
                ) from None
            attempt, seconds = process.journal.current()
            if self._stop.is_set():
                self.close()
                raise Stopped
            if seconds > (PATIENCE if attempt < 0 else timeout or math.inf):
                self.close()
                raise WorkerLost(Outcome.TIMEOUT, "", seconds, attempt)
            if process.memory() > self.memory:
                self.close()
                raise WorkerLost(Outcome.MEMOUT, f"over {self.memory // MB} MB", seconds, attempt)
        return None
