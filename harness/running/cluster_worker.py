"""What runs on a Dask worker: the same bench as on one machine, kept warm between shares."""

import threading
import time
from collections import defaultdict

from harness import __version__
from harness.isolation import machine
from harness.records.errors import HarnessError
from harness.running.plan import Event, Job, Share
from harness.running.runner import Bench, describe_all
from harness.running.supervisor import CannotLoad

IDLE_SECONDS = 60
"""A bench that nobody has used for so long belongs to a run that has died."""

_lock = threading.Lock()
_idle: dict[str, list[tuple[Bench, threading.Timer]]] = defaultdict(list)
_stops: dict[str, threading.Event] = defaultdict(threading.Event)


def probe(run: str, job: Job, version: str, threads: int) -> str | None:
    """Why this host cannot take part, if it cannot."""
    host = machine.describe()["host"]
    if version != __version__:
        return f"{host} has sudoku-harness {__version__}, not {version}"
    bench = _take(run, job, threads)
    try:
        for result in describe_all(bench.supervisors):
            if isinstance(result, CannotLoad):
                raise result
        bench.referees.check()
    except HarnessError as error:
        bench.close()
        return f"on {host}, {error}"
    _put_back(run, bench)
    return None


def work(run: str, job: Job, share: Share, threads: int) -> tuple[list[Event], float]:
    """All that came of a share, and the seconds that it took."""
    bench, start = _take(run, job, threads), time.monotonic()
    try:
        events = list(bench.work(share))
    except BaseException:
        bench.close()
        raise
    _put_back(run, bench)
    return events, time.monotonic() - start


def dismiss(run: str) -> None:
    """Stop the run's benches, busy or idle."""
    with _lock:
        _stops[run].set()
        idle = _idle.pop(run, [])
    for bench, timer in idle:
        timer.cancel()
        bench.close()


def _take(run: str, job: Job, threads: int) -> Bench:
    with _lock:
        if not _idle[run]:
            return Bench(job, _stops[run], threads)
        bench, timer = _idle[run].pop()
    timer.cancel()
    return bench


def _put_back(run: str, bench: Bench) -> None:
    def retire() -> None:
        with _lock:
            if (bench, timer) not in _idle[run]:
                return
            _idle[run].remove((bench, timer))
        bench.close()

    timer = threading.Timer(0 if _stops[run].is_set() else IDLE_SECONDS, retire)
    timer.daemon = True
    with _lock:
        _idle[run].append((bench, timer))
    timer.start()
