"""A solver as it stands in one revision: checked out, built, and known to load."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from itertools import count
from pathlib import Path

from harness.guarding.repository import Repository, Revision, without_git_variables
from harness.records.errors import HarnessError
from harness.records.settings import Limits
from harness.running.supervision.lifecycle import CannotLoad
from harness.running.supervision.options import Supervision
from harness.running.supervision.supervisor import Supervisor
from solvers import registry
from solvers.adapters.endings import describe_exit
from solvers.spec import Checkout, Spec

BUILD_LINES_SHOWN = 12
LONG_AGO = 316_000_000
"""In January 1980, the earliest month that a ZIP file can record."""


class Unusable(HarnessError):
    """The solver cannot be built or loaded in some revision."""

    def __init__(self, reason: str, output: list[str] | None = None) -> None:
        super().__init__(reason)
        self.output = output or []
        """The end of what its build printed."""


class Copies(ExitStack):
    """Makes copies in a temporary folder, which it removes when it is closed."""

    def __init__(self, spec: Spec, build: str | None, warn: Callable[[str], None]) -> None:
        super().__init__()
        if registry.is_built_in(spec):
            raise HarnessError(f"{spec.text} is built in: name a solver that is in the repository")
        self.repository = Repository.here()
        self._spec, self._build, self._warn = spec, build, warn
        made = tempfile.TemporaryDirectory(prefix="sudoku-harness-", ignore_cleanup_errors=True)
        self.folder = Path(self.enter_context(made)).resolve()
        self._numbers = count()

    def solver_at(self, revision: Revision | None) -> Spec:
        """Return the spec of the solver in that revision, or with None in the working tree."""
        # Paths of one length keep even the size of a process's environment the same.
        copy = self.folder / f"{next(self._numbers):05}" / self.repository.root.name
        if revision:
            self.repository.check_out(revision.id, copy)
        else:
            self.repository.copy_working_tree(copy)
        checkout = Checkout(self.repository.root, copy)
        start = checkout.moved(Path.cwd().resolve()) or copy
        start.mkdir(parents=True, exist_ok=True)
        if self._build:
            _age_binary_files(copy)
            _build(self._build, start)
        return self._loaded(replace(self._spec, checkout=checkout), checkout)

    def remove(self, spec: Spec) -> None:
        if spec.checkout:
            shutil.rmtree(spec.checkout.copy, ignore_errors=True)

    def _loaded(self, spec: Spec, checkout: Checkout) -> Spec:
        """Make sure that the code which runs is the copy's, or the two versions would be one."""
        with Supervisor(spec, Limits(), Supervision(self._warn)) as supervisor:
            try:
                files = list(map(Path, supervisor.describe().files))
            except CannotLoad as error:
                reason = error.reason.replace(f"{checkout.copy}{os.sep}", "")
                if spec.is_command and not self._build:
                    reason += ". If it has to be built, say how with --build"
                raise Unusable(f"cannot be loaded: {reason}") from None
        if stray := next(filter(checkout.moved, files), None):
            raise Unusable(f"imports {stray}, and not the revision's own copy of it")
        if spec.kind in ("name", "object") and not any(checkout.copy in f.parents for f in files):
            raise Unusable(f"has none of its code in {checkout.original}")
        return supervisor.spec


def _age_binary_files(folder: Path) -> None:
    """One may be left from a build, and even committed. `make` must not take it for up to date."""
    for path in folder.rglob("*"):
        if path.is_file() and not path.is_symlink():
            with path.open("rb") as file:
                if b"\0" in file.read(8192):
                    os.utime(path, (LONG_AGO, LONG_AGO))


def _build(command: str, folder: Path) -> None:
    done = subprocess.run(
        command,
        shell=True,
        cwd=folder,
        env=without_git_variables() | {"PWD": str(folder)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        check=False,
    )
    if done.returncode:
        lines = done.stdout.decode(errors="replace").strip().splitlines()[-BUILD_LINES_SHOWN:]
        raise Unusable(f"cannot be built: {command} {describe_exit(done.returncode)}", lines)
