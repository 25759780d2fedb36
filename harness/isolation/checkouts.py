"""Making a worker find a solver in another copy of the user's repository."""

import os
import re
import shlex
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path

from harness.isolation.identity import is_code
from solvers import SpecError
from solvers.adapters.program import split_command
from solvers.spec import Checkout, Spec

WHOLE_PATH = re.compile(r"(?<![^=:])/[^:]*")
"""A word that is an absolute path, or has one after `=` or in a list parted by colons."""
PATH_IN_SCRIPT = re.compile(r"""(?<![\w.])/[^\s:;'"]*""")


def enter(spec: Spec, checkout: Checkout) -> Spec:
    """Go to the same folder of the copy, and return a spec whose absolute paths lead there too.

    The copy comes first on the import path. Otherwise a package that was installed with `pip -e`
    would still be imported from the original.
    """
    in_copy = partial(_in_copy, checkout)
    sys.path[:] = map(in_copy, sys.path)
    if others := os.environ.get("PYTHONPATH"):
        os.environ["PYTHONPATH"] = os.pathsep.join(map(in_copy, others.split(os.pathsep)))
    os.chdir(checkout.moved(Path.cwd()) or checkout.copy)
    sys.path[:0] = dict.fromkeys(map(str, (Path.cwd(), checkout.copy, checkout.copy / "src")))
    if not spec.is_command:
        return replace(spec, target=_redirected(checkout, spec.target))
    words = [_redirected(checkout, word) for word in split_command(spec.target)]
    return replace(spec, target=shlex.join(words))


def _redirected(checkout: Checkout, word: str) -> str:
    are_paths = all(os.path.lexists(path.removesuffix("*")) for path in WHOLE_PATH.findall(word))
    pattern = WHOLE_PATH if are_paths and WHOLE_PATH.search(word) else PATH_IN_SCRIPT
    return pattern.sub(lambda found: _required(checkout, found[0]), word)


def _in_copy(checkout: Checkout, path: str) -> str:
    """What git ignores, such as a virtual environment, is only in the original."""
    if not (Path(path).is_absolute() or path in ("", ".")):
        return path
    moved = checkout.moved(Path(path).resolve())
    return str(moved) if moved and moved.exists() else path


def _required(checkout: Checkout, path: str) -> str:
    """Refuse code that only the original has, since both versions would then run it."""
    if path.endswith("/*"):  # as in Java's class path
        return _required(checkout, path[:-2]) + "/*"
    real = Path(path := _in_copy(checkout, path)).resolve()
    is_installed = any((folder / "pyvenv.cfg").exists() for folder in (real, *real.parents))
    if checkout.moved(real) and not is_installed:
        files = real.rglob("*") if real.is_dir() else [real]
        if any(file.is_file() and is_code(file) for file in files):
            raise SpecError(f"{path} is not in this revision")
    return path
