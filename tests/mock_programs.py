"""A program that prints what a test tells it to."""

from pathlib import Path

from support import need_program


def mock(options, printed="", then=""):
    """Return its spec. It saves its input and arguments, and prints lines that | parts."""
    Path("printed.txt").write_text(printed.replace("|", "\n") + "\n")
    script = 'for last; do :; done; cp "$last" input.txt; echo "" "$@" > words.txt; cat printed.txt'
    Path("mock.sh").write_text(f"{script}\n{then}\n")
    return f"exec:format={options}:{need_program('sh')} mock.sh {{in}}"
