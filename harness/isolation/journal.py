"""Memory that a worker shares with the harness.

The worker notes there which attempt it is on and appends each result, at no system call's cost.
Whatever it wrote is still there after it has crashed or been killed.
"""

import marshal
import mmap
import sys
import time
from typing import Any

SIZE = 8 << 20
LARGEST_RECORD = 1 << 16
BEGUN, SINCE, END, HEADER = 0, 1, 2, 24


class Journal:
    def __init__(self, handle: int | str) -> None:
        """`handle` is a file descriptor, or on Windows a name."""
        if sys.platform == "win32":
            self._memory = mmap.mmap(-1, SIZE, tagname=str(handle))
        else:
            self._memory = mmap.mmap(int(handle), SIZE)
        self._header = memoryview(self._memory)[:HEADER].cast("d")  # each is one machine store
        self._position = HEADER

    def close(self) -> None:
        self._header.release()
        self._memory.close()

    # The worker's side.

    def begin(self, attempt: int) -> None:
        self._header[SINCE] = time.monotonic()
        self._header[BEGUN] = attempt + 1

    def append(self, record: tuple[Any, ...]) -> bool:
        """Returns whether there is room for another."""
        data, start = marshal.dumps(record), int(self._header[END])
        end = start + 4 + len(data)
        self._memory[start:end] = len(data).to_bytes(4) + data
        self._header[END] = end
        return end + LARGEST_RECORD < SIZE

    # The harness's side.

    def reset(self) -> None:
        self._header[BEGUN], self._header[SINCE] = 0, time.monotonic()
        self._header[END] = self._position = HEADER

    def current(self) -> tuple[int, float]:
        """The latest attempt to begin (-1 if none has), and the seconds since it did."""
        return int(self._header[BEGUN]) - 1, time.monotonic() - self._header[SINCE]

    def read_new(self) -> list[tuple[Any, ...]]:
        data = self._memory[self._position : int(self._header[END])]
        self._position += len(data)
        records, start = [], 0
        while start < len(data):
            end = start + 4 + int.from_bytes(data[start : start + 4])
            records.append(marshal.loads(data[start + 4 : end]))
            start = end
        return records
