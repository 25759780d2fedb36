"""How to call this program again, for the commands that it prints."""

import shutil
import sys
from pathlib import Path

from harness.formats import plugins

SCRIPT = "sudoku-harness"


def program() -> list[str]:
    """Return the words that start this program again, with the plug-ins that it has loaded."""
    return [*bare_program(), *(word for place in plugins.loaded for word in ("--plugin", place))]


def bare_program() -> list[str]:
    """Return the words that started this program, without its folder if it is on PATH."""
    started = Path(sys.argv[0]) if sys.argv else Path()
    if started.stem == SCRIPT:
        return [_shortest(started)]
    return [_shortest(Path(sys.executable)), "-m", "harness"]


def _shortest(path: Path) -> str:
    found = shutil.which(path.name)
    return path.name if found and Path(found).absolute() == path.absolute() else str(path)
