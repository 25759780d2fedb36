"""Noticing the threads and processes that a solver leaves behind after it has answered.

They would take processor time from the next solver, so the worker is then replaced. Helpers may
stay so long as they are idle between attempts: threads, the processes of `multiprocessing`, and
any processes that were started on import or in the warm-up.
"""

from __future__ import annotations

import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from harness.isolation.keeper import has_children

if TYPE_CHECKING:
    import psutil

LEFT_PROCESSES = "it left processes running"
LEFT_BUSY = "it left threads or processes busy"

PROBE_SECONDS = (0.001, *[0.015] * 16)
"""One glance, which is enough for idle helpers. A pool may spin for a moment, so more follow."""
IDLE_SHARE = 0.1
"""Background work counts as idle if it uses less than this share of a core."""
LEAST_BURST = 0.03
"""Seconds of background work between two turns that cannot be an error of measurement."""
MULTIPROCESSING_HELPERS = ("resource_tracker import main", "forkserver import main")


class Leftovers:
    def __init__(self) -> None:
        self._descendants: list[psutil.Process] = []
        """As they were when last listed. That takes milliseconds, so it is done once a turn."""
        self._strays_allowed, self._threads = 0, 1
        self._rested_at, self._cpu_at_rest = time.monotonic(), 0.0
        self._worked_while_resting = False

    def keep_helpers(self) -> None:
        """Allow as many processes as there are now."""
        self._strays_allowed, self._worked_while_resting = self._count_strays(), False

    def rest(self) -> None:
        """Call when the worker begins to wait for a request."""
        self._rested_at, self._cpu_at_rest = time.monotonic(), self._background_cpu()

    def wake(self) -> None:
        """Call when a request has come. This finds background work that comes in bursts."""
        used = self._background_cpu() - self._cpu_at_rest
        waited = time.monotonic() - self._rested_at
        self._worked_while_resting |= used > max(LEAST_BURST, IDLE_SHARE * waited)

    def after_attempt(self, last: bool) -> str | None:
        """Say what was left behind, if anything.

        Looking takes time. So it waits for a turn's last attempt, unless there is a cheap sign of
        a new thread or of a first child.
        """
        known, self._threads = self._threads, _count_threads()
        new = self._threads > known or (not self._descendants and has_children())
        if not (last or new or self._worked_while_resting):
            return None
        if self._count_strays() > self._strays_allowed:
            return LEFT_PROCESSES
        return LEFT_BUSY if self._worked_while_resting or not self.goes_idle() else None

    def goes_idle(self) -> bool:
        if _count_threads() == 1 and not self._descendants:
            return True
        for seconds in PROBE_SECONDS:
            before = self._background_cpu()
            time.sleep(seconds)
            if self._background_cpu() - before < IDLE_SHARE * seconds and not self._any_can_run():
                return True
        return False

    def _background_cpu(self) -> float:
        """The processor time that the other threads, and the descendants, have used."""
        seconds = time.process_time() - time.thread_time()
        for process in self._descendants:
            with suppress(Exception):  # It has ended.
                seconds += sum(process.cpu_times()[:4])
        return seconds

    def _any_can_run(self) -> bool:
        """Whether another thread or a descendant is at work, though its time may not show yet."""
        for process in self._descendants:
            with suppress(Exception):
                if process.status() in ("running", "disk-sleep"):
                    return True
        for thread in Path("/proc/self/task").glob("*"):
            with suppress(OSError):
                state = (thread / "stat").read_bytes().rpartition(b")")[2].split()[0]
                if state == b"R" and int(thread.name) != threading.get_native_id():
                    return True
        return False

    def _count_strays(self) -> int:
        """List the descendants anew, and count those that are not `multiprocessing`'s."""
        self._descendants = []
        if has_children():
            import psutil

            self._descendants = psutil.Process().children(recursive=True)
        return sum(not _is_from_multiprocessing(process) for process in self._descendants)


def _count_threads() -> int:
    """Only Linux shows cheaply the threads that were started from C."""
    try:
        return os.stat("/proc/self/task").st_nlink - 2  # noqa: PTH116 - this is called very often
    except OSError:
        return threading.active_count()


def _is_from_multiprocessing(process: psutil.Process) -> bool:
    """Whether it is a member of a pool, say, or a helper that the library keeps for itself."""
    if not (library := sys.modules.get("multiprocessing")):
        return False
    if any(child.pid == process.pid for child in library.active_children()):
        return True
    try:
        return any(helper in " ".join(process.cmdline()) for helper in MULTIPROCESSING_HELPERS)
    except Exception:
        return not process.is_running()
