"""Results go to stdout; all else goes to stderr."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from harness.formats.printable import printable


def tell(message: str) -> None:
    with suppress(OSError):
        print(printable(message), file=sys.stderr, flush=True)


def warn(message: str) -> None:
    tell(f"warning: {message}")


def complain(message: str) -> int:
    tell(f"error: {message}")
    return 2


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def let_go_of_stdout() -> None:
    """So that Python's last flush has nothing to fail on."""
    with suppress(OSError):
        sys.stdout.flush()
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def reader_may_leave() -> Iterator[None]:
    """For output after which a verdict is still to be returned, as with `| head`."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        let_go_of_stdout()
