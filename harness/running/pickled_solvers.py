"""Keeping a copy of a solver that has no file to be found in, so that it can be replayed."""

import hashlib
import pickle
import sys
from pathlib import Path

from harness.store.schema import explained
from solvers.importing import PICKLE
from solvers.spec import Spec


def needs_a_copy(spec: Spec) -> bool:
    """A lambda or an instance has no name to import. To import a script would run it."""
    script = getattr(sys.modules.get("__main__"), "__file__", None)
    return spec.kind == "pickle" and spec.target.rpartition(":")[0] in ("", script)


def spec_of_copy(spec: Spec) -> str:
    """The spec that loads the copy, relative to its folder."""
    return f"{_file_name(spec)}:solver{spec.text.removeprefix(spec.target)}"


def keep_copy(spec: Spec, folder: Path) -> None:
    """The copy may refer to the user's modules, so it says where those are looked for."""
    with explained(path := folder / _file_name(spec)):
        folder.mkdir(parents=True, exist_ok=True)
        path.write_bytes(pickle.dumps((list(map(str, sys.path)), spec.payload)))


def _file_name(spec: Spec) -> str:
    return f"solver-{hashlib.sha256(spec.payload).hexdigest()[:12]}{PICKLE}"
