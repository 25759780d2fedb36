"""Working out which code a solver shares with others. See `solvers.Solver.lineages`."""

import hashlib
import sys
from pathlib import Path
from typing import Any

from harness.records.entrants import Entrant
from solvers import Rules, Solver, Task, load
from solvers.registry import BUILT_IN


class Lineages:
    """A user's solver may declare none, so its files and the backends it imports count as well."""

    def __init__(self, solver: Solver[Any], entrant: Entrant) -> None:
        self._solvers, self._code = [solver], set[str]()
        if not entrant.trusted:
            contents = filter(bytes.strip, (Path(file).read_bytes() for file in entrant.files))
            self._code = {entrant.fingerprint, *(hashlib.sha256(c).hexdigest() for c in contents)}
            self._solvers += [
                load(name)
                for name, entry in BUILT_IN.items()
                if entry.target.partition(":")[0] in sys.modules
            ]

    def on(self, rules: Rules, task: Task) -> frozenset[str]:
        declared = (name for solver in self._solvers for name in solver.lineages(rules, task))
        return frozenset(map(str, declared)) | self._code
