"""Making a worker find a solver in another copy of the user's repository."""

import os
import re
import sys
from dataclasses import replace
from pathlib import Path

from harness.isolation.identity import is_code
from solvers import SpecError
from solvers.spec import Checkout, Spec


def enter(spec: Spec, checkout: Checkout) -> Spec:
    """Go to the same folder of the copy, and return a spec whose absolute paths lead there too.

    The copy comes first on the import path. Otherwise a package that was installed with `pip -e`
    would still be imported from the original.
    """

    def in_copy(path: str) -> str:
        """What git ignores, such as a virtual environment, is only in the original."""
        moved = (
            checkout.moved(_real(path)) if Path(path).is_absolute() or path in ("", ".") else None
        )
        return str(moved) if moved and moved.exists() else path

    sys.path[:] = map(in_copy, sys.path)
    if others := os.environ.get("PYTHONPATH"):
        os.environ["PYTHONPATH"] = os.pathsep.join(map(in_copy, others.split(os.pathsep)))
    os.chdir(checkout.moved(Path.cwd()) or checkout.copy)
    sys.path[:0] = dict.fromkeys(map(str, (Path.cwd(), checkout.copy, checkout.copy / "src")))

    def required(found: re.Match[str]) -> str:
        path = _real(text := in_copy(found[0]))
        is_installed = any((folder / "pyvenv.cfg").exists() for folder in (path, *path.parents))
        may_be_code = path.is_dir() or path.name == "*" or (path.is_file() and is_code(path))
        if checkout.moved(path) and may_be_code and not is_installed:
            raise SpecError(f"{text} is not in this revision")
        return text

    absolute = rf"""({re.escape(str(checkout.original))}|(?<![\w.])/)[^\s:'"]*"""
    return replace(spec, target=re.sub(absolute, required, spec.target))


def _real(path: str) -> Path:
    """Follow the links to its folder, but not a link to a file, such as a virtual `python`."""
    given = Path(path)
    return given.resolve() if given.is_dir() else given.parent.resolve() / given.name
