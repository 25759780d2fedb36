"""The standard streams. Results go to stdout, and everything else goes to stderr."""

import io
import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from harness.formats.printable import printable


def prepare() -> None:
    """Make stdout and stderr accept any text, even if the caller closed them.

    A closed descriptor gets the null device. Otherwise the next file that we open would take its
    number, and workers would inherit that file as a standard stream.
    """
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        os.set_inheritable(descriptor, True)
    os.close(descriptor)
    sys.stdout = sys.stdout or os.fdopen(1, "w", closefd=False)
    sys.stderr = sys.stderr or os.fdopen(2, "w", closefd=False)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def tell(message: str) -> None:
    """Print a line on stderr. If that fails, the command still goes on."""
    with suppress(OSError):
        sys.stderr.write(printable(message) + "\n")  # one write, since any thread may call this
        sys.stderr.flush()


def warn(message: str) -> None:
    tell(f"warning: {message}")


def report_error(message: str) -> int:
    """Print an error, and return the exit status for it."""
    tell(f"error: {message}")
    return 2


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2))


def discard_stdout() -> None:
    """Send further output to the null device, so that the flush at exit cannot fail again."""
    with suppress(OSError):
        sys.stdout.flush()
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@contextmanager
def reader_may_leave() -> Iterator[None]:
    """Ignore a closed pipe, as after `| head`, so that the command can still return its verdict."""
    try:
        yield
        sys.stdout.flush()
    except BrokenPipeError:
        discard_stdout()
