"""Working out which code a solver shares with others. See `solvers.Solver.lineages`."""

import hashlib
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from harness.records.entrants import Entrant
from solvers import Rules, Solver, Task, Unavailable, load
from solvers.registry import BUILT_IN


class Lineages:
    """A user's solver may declare none, so its files and the backends it imports count as well."""

    def __init__(self, solver: Solver[Any], entrant: Entrant) -> None:
        self._solver, self._code, self._imported = solver, set[str](), list[Solver[Any]]()
        if not entrant.trusted:
            contents = filter(bytes.strip, (Path(file).read_bytes() for file in entrant.files))
            self._code = {entrant.fingerprint, *(hashlib.sha256(c).hexdigest() for c in contents)}
            self._imported = [
                load(name)
                for name, entry in BUILT_IN.items()
                if entry.target.partition(":")[0] in sys.modules
            ]

    def on(self, rules: Rules, task: Task) -> frozenset[str]:
        names = {*self._code, *map(str, self._solver.lineages(rules, task))}
        for backend in self._imported:
            with suppress(Unavailable):  # The solver cannot be using a backend that cannot run.
                names |= backend.lineages(rules, task)
        return frozenset(names)
