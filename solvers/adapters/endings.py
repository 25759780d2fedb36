"""How a process ended, and what it said on stderr."""

import os
import signal
from collections import deque
from threading import Thread
from typing import IO

STDERR_TAIL_BYTES = 600
"""How many bytes from the end of stderr go into a failure's message."""


class Tail:
    """Drains a pipe, so that its writer never blocks, and keeps only the end."""

    def __init__(self, pipe: IO[bytes] | None) -> None:
        self._pieces = deque[bytes](maxlen=32)
        self._thread = Thread(target=self._drain, args=[pipe], daemon=True)
        self._thread.start()

    def _drain(self, pipe: IO[bytes]) -> None:
        with pipe:
            while piece := os.read(pipe.fileno(), 1 << 16):
                self._pieces.append(piece[-STDERR_TAIL_BYTES:])

    def text(self) -> str:
        """Return the end of what was written. Call this after the writer has ended."""
        self._thread.join(0.5)
        return b"".join(self._pieces.copy())[-STDERR_TAIL_BYTES:].decode(errors="replace").strip()


def describe_exit(status: int) -> str:
    if status >= 0:
        return f"exited with status {status}"
    names = {int(each): each.name for each in signal.Signals}
    return f"killed by {names.get(-status, f'signal {-status}')}"
