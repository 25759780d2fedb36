"""Which engines settle what the solvers of a run leave open."""

import threading
import time
from collections.abc import Iterator
from dataclasses import replace

from harness.records.attempts import Attempts
from harness.records.entrants import Claimant
from harness.records.settings import Limits
from harness.running.specs import spec_of
from harness.running.supervision.lifecycle import CannotLoad
from harness.running.supervision.supervisor import Supervisor
from solvers import Batch, Query, Rules
from solvers.fastest import fastest_first

LEAST_TIMEOUT = 10.0


class SupervisedReferee:
    def __init__(self, supervisor: Supervisor, timeout: float) -> None:
        self.supervisor, self.timeout = supervisor, timeout
        self.claimant: Claimant = replace(supervisor.describe().claimant, trusted=True)
        self.seconds = 0.0

    def ask(self, batch: Batch, query: Query) -> Attempts:
        start = time.monotonic()
        attempts = self.supervisor.run_all(batch, query)
        self.seconds += time.monotonic() - start
        return attempts


class Referees:
    """The referees that `--referee` allows. Each is started when it is first needed."""

    def __init__(self, choice: str, timeout: float | None, stop: threading.Event | None) -> None:
        self._choice, self._stop = choice, stop
        self._timeout = max(timeout or 0, LEAST_TIMEOUT)
        self._started: dict[str, SupervisedReferee | None] = {}

    @property
    def seconds(self) -> float:
        """The time that they have taken so far."""
        return sum(referee.seconds for referee in self._started.values() if referee)

    def check(self) -> None:
        """Fail now if a referee that was named cannot be had."""
        if self._choice not in ("auto", "none"):
            self._start(self._choice)

    def for_rules(self, rules: Rules) -> Iterator[SupervisedReferee]:
        if self._choice != "none":
            names = fastest_first(rules) if self._choice == "auto" else [self._choice]
            yield from filter(None, map(self._start, names))

    def close(self) -> None:
        for referee in filter(None, self._started.values()):
            referee.supervisor.close()

    def _start(self, name: str) -> SupervisedReferee | None:
        if name not in self._started:
            limits = Limits(self._timeout)
            supervisor = Supervisor(spec_of(name), limits, stop=self._stop, warm=False)
            try:
                self._started[name] = SupervisedReferee(supervisor, self._timeout)
            except CannotLoad:
                if self._choice != "auto":
                    raise
                self._started[name] = None
        return self._started[name]
