"""Choosing a processor core for the solvers, and leaving it to them."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import psutil


def quietest_core(warn: Callable[[str], None]) -> int | None:
    """Of the cores that this process may use, the one that is least busy just now."""
    if not hasattr(os, "sched_setaffinity"):
        warn("this system cannot pin a process to a core, so the times are less steady")
        return None
    loads = dict(enumerate(psutil.cpu_percent(interval=0.1, percpu=True)))
    return min(os.sched_getaffinity(0), key=lambda core: (loads.get(core, 0), -core))


@contextmanager
def keeping_off(core: int | None) -> Iterator[None]:
    """Run this process on the other cores. Its watch over the limits would interrupt a solver."""
    if core is None or len(allowed := os.sched_getaffinity(0)) == 1:
        yield
        return
    _allow(allowed - {core})
    try:
        yield
    finally:
        _allow(allowed)


def _allow(cores: set[int]) -> None:
    for thread in psutil.Process().threads():
        with suppress(OSError):  # It has ended.
            os.sched_setaffinity(thread.id, cores)
