"""How to call this program again, for the commands that it prints."""

import shutil
import sys
from contextlib import suppress
from pathlib import Path

from harness.formats import plugins
from harness.records.origin import Origin
from solvers.importing import is_file

SCRIPT = "sudoku-harness"


def program(in_any_shell: bool = False) -> list[str]:
    """Return the words that start this program, from any folder.

    A program that is on PATH goes by its name, unless the words are for a shell with another PATH.
    """
    started = Path(sys.argv[0]) if sys.argv else Path()
    is_script = started.stem == SCRIPT
    path = (started if is_script else Path(sys.executable)).absolute()
    found = None if in_any_shell else shutil.which(path.name)
    first = path.name if found and Path(found).absolute() == path else str(path)
    return [first] if is_script else [first, "-m", "harness"]


def here() -> Origin:
    """This process's working folder, and the plug-ins that it has loaded."""
    with suppress(OSError):  # The folder may have been deleted.
        places = [str(Path(each).absolute()) if is_file(each) else each for each in plugins.loaded]
        return Origin(str(Path.cwd()), places)
    return Origin()
