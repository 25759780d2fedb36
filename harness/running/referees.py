"""Which engines settle what the solvers of a run leave open."""

from collections.abc import Iterable, Iterator
from functools import partial

from harness.judging.refereeing import Referee
from harness.records.settings import Limits
from harness.running.specs import spec_of
from harness.running.supervision.lifecycle import CannotLoad
from harness.running.supervision.options import Supervision
from harness.running.supervision.supervisor import Supervisor
from solvers import Query
from solvers.structure import Structure

LEAST_TIMEOUT = 10.0
SPECS = {
    "native": ["native"],
    "learn": ["learn"],
    "sat": ["sat", "solvers.engines.plain_cnf:PlainCnf"],
    "cpsat": ["cpsat:model=alldiff"],
}
"""The referees that stand for each backend. No two share a lineage."""


def automatic_referees(structure: Structure) -> list[str]:
    """Their specs, fastest first. `propagate` comes last, since it learns nothing as it goes."""
    fastest = structure.fastest_backends
    specs = [spec for name in fastest for spec in SPECS.get(name, ())]
    return [*specs, "propagate"] if "propagate" in fastest else specs


class Referees:
    """The referees that `--referee` allows. Each is started when it is first needed."""

    def __init__(self, choice: str, limits: Limits, supervision: Supervision) -> None:
        """`limits` are those of the solvers."""
        self._choice, self._supervision = choice, supervision.untimed()
        self._timeout = max(limits.timeout or 0, LEAST_TIMEOUT)
        self._limits = Limits(self._timeout, limits.memory)
        self._started: dict[str, Supervisor | None] = {}

    def check(self) -> None:
        """Fail now if the referee that the user named cannot be loaded."""
        if self._choice not in ("auto", "none"):
            self._start(self._choice)

    def warn_if_related(
        self, solvers: Iterable[Supervisor], structure: Structure, query: Query
    ) -> None:
        """Tell the user which solvers' claims the referee that they named cannot confirm."""
        for referee in self.for_puzzles(structure, query) if self._choice != "auto" else ():
            for solver in solvers:
                if not referee.claimant.is_independent_of(solver.claimant(structure, query)):
                    self._supervision.warn(
                        f"the referee {self._choice} shares code with {solver.spec.label}, so it "
                        "cannot confirm that solver's claims"
                    )

    def for_puzzles(self, structure: Structure, query: Query) -> Iterator[Referee]:
        specs = {"auto": automatic_referees(structure), "none": []}.get(
            self._choice, [self._choice]
        )
        for supervisor in filter(None, map(self._start, specs)):
            describe = partial(supervisor.claimant, structure, query)
            yield Referee(describe, self._timeout, supervisor.run_all)

    def close(self) -> None:
        for supervisor in filter(None, self._started.values()):
            supervisor.close()

    def _start(self, spec: str) -> Supervisor | None:
        """Return None for an automatic referee that is not available here."""
        if spec not in self._started:
            supervisor = Supervisor(spec_of(spec), self._limits, self._supervision, trusted=True)
            self._started[spec] = supervisor
            try:
                supervisor.describe()
            except CannotLoad:
                self._started[spec] = None
                if self._choice != "auto":
                    raise
        return self._started[spec]
