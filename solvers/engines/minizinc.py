"""Any solver that the `minizinc` program on PATH can run."""

import json
import re
import shutil
import subprocess
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

from solvers.engines.minizinc_model import ModelWriter, check_size
from solvers.errors import Crashed, Unavailable, unknown
from solvers.interface import DERIVED_SMALLEST, Answer, Structure, Task
from solvers.model import Problem
from solvers.model.primitives import PRIMITIVES
from solvers.problem_solver import ProblemSolver
from solvers.sudoku.puzzle import Puzzle

MINIZINC_LINEAGE = "minizinc"
"""Every solver is given the same model, through the same flattener."""
ENGINES = {"gecode": "gecode", "cpsat": "cp-?sat|or-?tools", "highs": "highs"}
"""Our names for engines that go by several ids, each with a pattern that finds it in an id."""
GECODE = "org.gecode.gecode"
STATISTICS = ("nodes", "failures", "propagations")
TRIAL_MODEL = "array[1..1] of var 1..2: x :: add_to_output;"

Grid = tuple[int, ...]


@dataclass(frozen=True)
class Configuration:
    """What MiniZinc says about one of its solvers."""

    id: str
    name: str
    version: str
    flags: frozenset[str]
    """The standard flags that the solver takes, such as `-n`."""
    opens_window: bool

    @staticmethod
    def find(name: str) -> "Configuration":
        """Ask MiniZinc which solver it runs for this name, id or tag."""
        if not shutil.which("minizinc"):
            raise Unavailable("put the minizinc program on PATH (on Debian: apt install minizinc)")
        try:
            found = json.loads(_minizinc("--solver-json", name))
        except Crashed:
            ids = [each["id"] for each in json.loads(_minizinc("--solvers-json"))]
            names = [each.rpartition(".")[2] for each in ids]
            raise Unavailable(unknown("MiniZinc solver", name, names)) from None
        return Configuration(
            found["id"],
            found["name"],
            found["version"],
            frozenset(found.get("stdFlags", ())),
            found.get("isGUIApplication", False),
        )

    @property
    def has_old_library(self) -> bool:
        """Whether it offers its global constraints only under the names of older MiniZincs.

        Asked for them by their new names, MiniZinc would silently break them into weak pieces.
        """
        return self.id == GECODE and self.version.startswith(("6.0", "6.1", "6.2"))

    @property
    def engine(self) -> str:
        for engine, pattern in ENGINES.items():
            if re.search(pattern, f"{self.id} {self.name}", re.IGNORECASE):
                return engine
        return self.id.rpartition(".")[2].lower()


@dataclass
class Output:
    """What one call of MiniZinc printed."""

    grids: list[Grid] = field(default_factory=list)
    statistics: dict[str, Any] = field(default_factory=dict)
    status: str = "UNKNOWN"


@dataclass
class MiniZinc(ProblemSolver[str]):
    """MiniZinc with its global constraints, on Gecode or any other solver that it knows."""

    solver: str = "gecode"
    domain: bool = True
    """Ask for domain-consistent all_different, in place of the solver's own default."""
    seed: int = 0

    starts_processes: ClassVar[bool] = True

    @cached_property
    def _configuration(self) -> Configuration:
        return Configuration.find(self.solver)

    @property
    def _follows_search_order(self) -> bool:
        """Gecode's own program does. Other solvers are free to ignore a search annotation."""
        return self._configuration.id == GECODE

    @property
    def engine(self) -> str:
        return self._configuration.engine

    def lineages(self, rules: Structure, task: Task) -> frozenset[str]:
        names = {MINIZINC_LINEAGE, self.engine}
        if task is Task.SMALLEST and not self._follows_search_order:
            names.add(DERIVED_SMALLEST)
        return frozenset(names)

    def version(self) -> str:
        found = self._configuration
        which = f"{found.name} ({found.id})"
        if found.opens_window:
            raise Unavailable(f"{which} waits for a person in a window: choose another solver")
        if self.seed and "-r" not in found.flags:
            raise Unavailable(f"{which} takes no random seed: leave out the option seed")
        try:  # MiniZinc also lists solvers that are not installed, so only a trial can tell
            self._solve(TRIAL_MODEL, "x", "input_order", 1)
        except (Crashed, RuntimeError) as error:
            raise Unavailable(
                f"MiniZinc lists {which} but cannot run it: install it, or choose another "
                f"solver ({error})"
            ) from None
        driver = _minizinc("--version").partition("version ")[2].split()[0].strip(",")
        return f"MiniZinc {driver}, {found.name} {found.version}"

    def primitives(self, problem: Problem) -> Collection[type]:
        return PRIMITIVES

    def check_size(self, problem: Problem) -> None:
        check_size(problem)

    def translate(self, problem: Problem) -> str:
        return ModelWriter(problem, self.domain, self._configuration.has_old_library).text()

    def search(self, model: str, limit: int) -> Answer:
        """Branching on hidden variables helps, but then Gecode lists every way to fill them.

        So a count leaves them out, and Gecode finds one way for each solution.
        """
        return self._solve(model, "x ++ hidden" if limit <= 2 else "x", "dom_w_deg", limit)

    def smallest(self, model: str, puzzle: Puzzle | Problem) -> Answer:
        if self._follows_search_order:
            return self._solve(model, "x", "input_order", 1)
        return super().smallest(model, puzzle)

    def _solve(self, model: str, variables: str, order: str, limit: int) -> Answer:
        """Call MiniZinc until it has found `limit` solutions, or has shown that there are no more.

        One call is enough for a solver that can list solutions. Any other finds one solution in
        each call, and the next call forbids all that were found.
        """
        goal = f"solve :: int_search({variables}, {order}, indomain_min) satisfy;"
        grids: list[Grid] = []
        effort: dict[str, float] = {}
        while len(grids) < limit:
            text = "\n".join([model, *map(_forbid, grids), goal])
            output = _parse(_minizinc(*self._flags(limit - len(grids)), text=text))
            for name in filter(output.statistics.__contains__, STATISTICS):
                effort[name] = effort.get(name, 0) + output.statistics[name]
            known = len(grids)
            grids = list(dict.fromkeys(grids + output.grids))
            if output.status in ("ALL_SOLUTIONS", "UNSATISFIABLE"):
                break
            if len(grids) == known:
                raise RuntimeError(f"MiniZinc stopped with the status {output.status}")
        return Answer.collect(grids, limit).with_stats(**effort)

    def _flags(self, solutions: int) -> list[str]:
        """The command line, with only those standard flags that the solver declares."""
        taken = self._configuration.flags
        flags = ["--solver", self.solver, "--json-stream", "--output-mode", "json"]
        if "-r" in taken:
            flags += ["-r", str(self.seed)]
        if "-s" in taken:
            flags += ["-s"]
        if "-n" in taken and solutions > 1:
            flags += ["-n", str(min(solutions, 2**31 - 1))]  # it reads a C int
        return [*flags, "--input-from-stdin"]


def _forbid(grid: Grid) -> str:
    return f"constraint exists(c in index_set(x))(x[c] != {list(grid)}[c]);"


def _parse(printed: str) -> Output:
    output = Output()
    for message in _messages(printed):
        if message["type"] == "solution":
            output.grids.append(tuple(message["output"]["json"]["x"]))
        output.statistics |= message.get("statistics", {})
        output.status = message.get("status", output.status)
    return output


def _messages(printed: str) -> Iterable[dict[str, Any]]:
    """MiniZinc prints a JSON object on each line. A solver's library may print other lines."""
    return (json.loads(line) for line in printed.splitlines() if line.startswith('{"'))


def _minizinc(*flags: str, text: str = "") -> str:
    done = subprocess.run(["minizinc", *flags], input=text, capture_output=True, text=True)
    if done.returncode:
        errors = [each["message"] for each in _messages(done.stdout) if each["type"] == "error"]
        printed = (" ".join(errors) or done.stderr or done.stdout).strip()[-500:]
        raise Crashed(f"minizinc exited with status {done.returncode}: {printed}")
    return done.stdout
