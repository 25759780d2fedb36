"""Any solver that the `minizinc` program on PATH knows."""

import json
import shutil
import subprocess
from dataclasses import dataclass
from typing import Any, ClassVar

from solvers.errors import Crashed, Unavailable, unknown
from solvers.interface import Answer, Solver
from solvers.sudoku.puzzle import Puzzle

STATISTICS = ("nodes", "failures", "propagations")


@dataclass
class MiniZinc(Solver[str]):
    """MiniZinc with all_different, on Gecode or any other solver that it knows."""

    solver: str = "gecode"
    domain: bool = True
    """Ask for domain-consistent all_different, in place of the solver's own default."""
    seed: int = 0

    starts_processes: ClassVar[bool] = True

    @property
    def engine(self) -> str:
        name = self.solver.lower().rpartition(".")[2]
        return "cpsat" if name in ("cp-sat", "cpsat", "or-tools", "ortools", "sat") else name

    def version(self) -> str:
        if not shutil.which("minizinc"):
            raise Unavailable("put the minizinc program on PATH (on Debian: apt install minizinc)")
        known = json.loads(_minizinc("--solvers-json"))
        for each in known:
            if self.solver in (each["id"], each["id"].rpartition(".")[2], *each.get("tags", ())):
                driver = _minizinc("--version").partition("version ")[2].split()[0].strip(",")
                return f"MiniZinc {driver}, {each['name']} {each['version']}"
        names = [each["id"].rpartition(".")[2] for each in known]
        raise Unavailable(unknown("MiniZinc solver", self.solver, names))

    def build(self, puzzle: Puzzle) -> str:
        rules = puzzle.rules
        strength = " :: domain" if self.domain else ""
        lines = [
            'include "all_different.mzn";',
            f"array[0..{rules.area - 1}] of var 1..{rules.size}: x :: add_to_output;",
        ]
        lines += [f"constraint x[{c}] = {given};" for c, given in enumerate(puzzle.cells) if given]
        for group in rules.groups:
            lines.append(f"constraint all_different([x[c] | c in {list(group)}]){strength};")
        for cage in rules.cages:
            lines.append(f"constraint sum(c in {list(cage.cells)})(x[c]) = {cage.sum};")
        return "\n".join(lines)

    def search(self, model: str, limit: int) -> Answer:
        return self._solve(model, "dom_w_deg", limit)

    def smallest(self, model: str, puzzle: Puzzle) -> Answer:
        if self.engine == "gecode":  # other solvers are free to ignore a search annotation
            return self._solve(model, "input_order", 1)
        return super().smallest(model, puzzle)

    def _solve(self, model: str, order: str, limit: int) -> Answer:
        flags = ["--solver", self.solver, "--random-seed", str(self.seed), "--statistics"]
        flags += ["--json-stream", "--output-mode", "json", "--input-from-stdin"]
        flags += ["--num-solutions", str(limit)] if limit > 1 else []
        goal = f"\nsolve :: int_search(x, {order}, indomain_min) satisfy;\n"
        grids: dict[tuple[int, ...], None] = {}
        stats: dict[str, Any] = {}
        status = ""
        for line in filter(str.strip, _minizinc(*flags, text=model + goal).splitlines()):
            message = json.loads(line)
            if message["type"] == "solution":
                grids[tuple(message["output"]["json"]["x"])] = None
            stats |= message.get("statistics", {})
            status = message.get("status", status)
        if len(grids) < limit and status not in ("ALL_SOLUTIONS", "UNSATISFIABLE"):
            raise RuntimeError(f"MiniZinc stopped with the status {status or 'UNKNOWN'}")
        effort = {name: stats[name] for name in STATISTICS if name in stats}
        return Answer.collect(grids, limit).with_stats(**effort)


def _minizinc(*flags: str, text: str = "") -> str:
    done = subprocess.run(["minizinc", *flags], input=text, capture_output=True, text=True)
    if done.returncode:
        said = (done.stderr or done.stdout).strip()[-500:]
        raise Crashed(f"minizinc exited with status {done.returncode}: {said}")
    return done.stdout
