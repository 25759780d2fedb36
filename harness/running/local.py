"""Working through a plan on this machine, with a thread for each bench."""

import queue
import threading
from collections.abc import Generator, Sequence
from contextlib import suppress

from harness.isolation.limits import Stopped
from harness.running.plan import Event, Plan, Share
from harness.running.runner import Bench

TICK = 0.1


def run_locally(
    plan: Plan, benches: Sequence[Bench], stop: threading.Event
) -> Generator[Event | None, None, None]:
    """Events as they come, and None at least every TICK. Only this thread touches the store."""
    shares, events = queue.SimpleQueue[Share | None](), queue.Queue[Event | Exception | None](16)

    def post(event: Event | Exception | None) -> None:
        while not stop.is_set():
            with suppress(queue.Full):
                return events.put(event, timeout=TICK)
        raise Stopped

    def serve(bench: Bench) -> None:
        with suppress(Stopped):
            try:
                while share := shares.get():
                    for event in bench.work(share):
                        post(event)
                    post(None)
            except Exception as error:
                post(error)

    threads = [threading.Thread(target=serve, args=[bench], daemon=True) for bench in benches]
    for thread in threads:
        thread.start()
    try:
        busy = 0
        while True:
            while busy < len(benches) and (share := plan.take(_share_size(plan, len(benches)))):
                shares.put(share)
                busy += 1
            if not busy:
                return
            try:
                event = events.get(timeout=TICK)
                busy -= event is None
            except queue.Empty:
                event = None
            if isinstance(event, Exception):
                raise event
            yield event
    finally:
        stop.set()
        for _ in threads:
            shares.put(None)
        for thread in threads:
            thread.join()


def _share_size(plan: Plan, benches: int) -> int:
    """Shares shrink as the end nears, so that the benches finish together."""
    return plan.remaining if benches == 1 else max(1, plan.remaining // (4 * benches))
