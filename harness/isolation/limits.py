"""Sending requests to one worker, and enforcing the limits from outside until it replies."""

import math
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from harness.isolation.machine import MB
from harness.isolation.messages import Ran, Reply, Request, RunEach
from harness.isolation.process import Died, WorkerProcess
from harness.isolation.timed_call import Record, collect
from harness.records.attempts import Attempts
from harness.records.outcomes import Outcome

POLL = 0.02
HAND_OVER = 0.25
"""Seconds after which the attempts that are done go on to be stored, while the rest still run."""
PATIENCE = 120.0
"""Seconds that a worker may take over anything that is not an attempt, such as its imports."""


class Stopped(Exception):
    """The run was called off."""


@dataclass(frozen=True)
class Allowance:
    """What one call of the solver's code may use."""

    seconds: float | None
    memory: int
    """In bytes."""


@dataclass
class WorkerLost(Exception):
    """The worker died, or had to be killed, before it replied."""

    outcome: Outcome
    detail: str
    seconds: float
    attempt: int
    """Which attempt of the request it had reached, or -1 if none."""
    blameless: bool = False
    """Whether the cause seems to lie outside the solver, so that another try is fair."""

    def as_record(self) -> Record:
        return Record(self.outcome, total_s=self.seconds, detail=self.detail or None)


class LimitEnforcer:
    """Starts a worker, and kills it when it passes a limit or says that it cannot be reused."""

    def __init__(self, stop: threading.Event) -> None:
        self._stop = stop
        self._process = WorkerProcess()
        self.alive = True

    def close(self) -> None:
        if self.alive:
            self.alive = False
            self._process.kill()

    def call(self, request: Request[Reply], allowance: Allowance) -> Reply:
        """Return the worker's reply, or raise `WorkerLost`."""
        self._process.send(request)
        reply: Reply = self._wait(allowance, at_most=math.inf)
        return reply

    def run_each(self, request: RunEach) -> Iterator[Attempts]:
        """Yield attempts on the first puzzles as they come. `WorkerLost` is raised after them."""
        self._process.send(request)
        allowance, reply, lost = Allowance(request.query.timeout, request.memory), None, None
        try:
            while not (reply or lost):
                try:
                    reply = self._wait(allowance, at_most=HAND_OVER)
                except WorkerLost as error:
                    lost = error
                if records := self._process.journal.read_new():
                    yield collect(records, request.rules.area)
        finally:
            if not reply:
                self.close()
        if lost:
            raise lost

    def _wait(self, allowance: Allowance, at_most: float) -> Any:
        """Enforce the limits until there is a reply. Return None after `at_most` seconds."""
        start = time.monotonic()
        while time.monotonic() - start < at_most:
            try:
                reply = self._process.reply(POLL)
            except Died:
                raise self._crash() from None
            if reply is not None:
                if isinstance(reply, Ran) and not reply.reusable:
                    self.close()
                return reply
            if reason := self._reason_to_kill(allowance):
                self.close()
                raise reason
        return None

    def _crash(self) -> WorkerLost:
        attempt, seconds = self._process.journal.current()
        blameless = self._process.was_killed_from_outside
        self.close()
        return WorkerLost(Outcome.CRASH, self._process.describe_end(), seconds, attempt, blameless)

    def _reason_to_kill(self, allowance: Allowance) -> Stopped | WorkerLost | None:
        attempt, seconds = self._process.journal.current()
        if self._stop.is_set():
            return Stopped()
        if seconds > (PATIENCE if attempt < 0 else allowance.seconds or math.inf):
            return WorkerLost(Outcome.TIMEOUT, "", seconds, attempt)
        if self._process.memory() > allowance.memory:
            return WorkerLost(Outcome.MEMOUT, f"over {allowance.memory // MB} MB", seconds, attempt)
        return None
