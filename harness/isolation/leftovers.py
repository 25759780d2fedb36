"""Noticing the threads and processes that a solver leaves behind after it has answered.

They would take processor time from the next solver, so the worker is then replaced. Helpers that
were started on import or in the warm-up may stay, so long as they are idle between attempts.
"""

from __future__ import annotations

import os
import threading
import time
from contextlib import suppress
from typing import TYPE_CHECKING

from harness.isolation.keeper import has_children

if TYPE_CHECKING:
    import psutil

LEFT_PROCESSES = "it left processes running"
LEFT_BUSY = "it left threads or processes busy"

PROBE_SECONDS = 0.015
"""Longer than the tick at which the system adds up other processes' time."""
PROBES = 16
"""A thread pool may spin for a moment before it sleeps, so it gets this many probes to do so."""
IDLE_SHARE = 0.1
"""Background work counts as idle if it uses less than this share of a core."""
MULTIPROCESSING_HELPERS = ("resource_tracker import main", "forkserver import main")


class Leftovers:
    def __init__(self) -> None:
        self._helpers, self._threads = 0, 1
        self._rested_at, self._cpu_at_rest = time.monotonic(), 0.0
        self._worked_while_resting = False

    def keep_helpers(self) -> None:
        """Allow as many processes as there are now."""
        self._helpers, self._worked_while_resting = _count_processes(), False

    def rest(self) -> None:
        """Call when the worker begins to wait for a request."""
        self._rested_at, self._cpu_at_rest = time.monotonic(), _background_cpu()

    def wake(self) -> None:
        """Call when a request has come. This finds background work that comes in bursts."""
        used, waited = _background_cpu() - self._cpu_at_rest, time.monotonic() - self._rested_at
        self._worked_while_resting |= used > max(2 * PROBE_SECONDS, IDLE_SHARE * waited)

    def after_attempt(self, last: bool) -> str | None:
        """Say what was left behind, if anything.

        Probing takes time, so it is done only for a new thread, or after a turn's last attempt.
        """
        if _count_processes() > self._helpers:
            return LEFT_PROCESSES
        known, self._threads = self._threads, _count_threads()
        if self._worked_while_resting or ((last or self._threads > known) and not self.goes_idle()):
            return LEFT_BUSY
        return None

    def goes_idle(self) -> bool:
        if _count_threads() == 1 and not has_children():
            return True
        for _ in range(PROBES):
            before = _background_cpu()
            time.sleep(PROBE_SECONDS)
            if _background_cpu() - before < IDLE_SHARE * PROBE_SECONDS and not _waits_for_a_core():
                return True
        return False


def _count_threads() -> int:
    """Only Linux shows cheaply the threads that were started from C."""
    try:
        return os.stat("/proc/self/task").st_nlink - 2  # noqa: PTH116 - this is called very often
    except OSError:
        return threading.active_count()


def _background_cpu() -> float:
    """The processor time that the other threads, and the live descendants, have used."""
    seconds = time.process_time() - time.thread_time()
    for process in _descendants():
        with suppress(Exception):  # It has just ended.
            seconds += sum(process.cpu_times()[:4])
    return seconds


def _waits_for_a_core() -> bool:
    """Whether a descendant is ready to run. On a busy machine it may have had no time to use."""
    for process in _descendants():
        with suppress(Exception):
            if process.status() == "running":
                return True
    return False


def _count_processes() -> int:
    """The descendants, apart from those that `multiprocessing` keeps for its own use."""
    found = 0
    for process in _descendants():
        found += 1
        with suppress(Exception):
            command = " ".join(process.cmdline()) if process.ppid() == os.getpid() else ""
            found -= any(helper in command for helper in MULTIPROCESSING_HELPERS)
    return found


def _descendants() -> list[psutil.Process]:
    if not has_children():
        return []
    import psutil

    return psutil.Process().children(recursive=True)
