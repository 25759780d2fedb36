"""What the conventions of the solver competitions have in common."""

import re
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import ClassVar

from solvers.adapters.endings import fatal_signal
from solvers.adapters.program import Program
from solvers.adapters.stream import Stream
from solvers.errors import AskedToStop, BadAnswer, Crashed, Declined, GaveUp
from solvers.options import NOT_AN_OPTION

ENGINES = {
    "cadical": "cadical|kissat",
    "minisat": "minisat|minicard|glucose|gluecard|maple",
    "cpsat": "cp-?sat|or-?tools",
    **{name: name for name in ("gecode", "chuffed", "highs", "z3", "choco", "pumpkin", "scip")},
}
"""The engines that other backends use too, each with a pattern that finds it in a name."""


class Verdict(Enum):
    """What a program says of a problem, as an `s` line spells it."""

    SATISFIABLE = "SATISFIABLE"
    UNSATISFIABLE = "UNSATISFIABLE"
    OPTIMUM = "OPTIMUM FOUND"
    UNKNOWN = "UNKNOWN"
    UNSUPPORTED = "UNSUPPORTED"


EXIT_STATUSES = {
    10: (Verdict.SATISFIABLE, Verdict.OPTIMUM),
    20: (Verdict.UNSATISFIABLE,),
    30: (Verdict.OPTIMUM, Verdict.SATISFIABLE),
}
"""The verdict that each status stands for, then any other that it fits. 0 fits them all."""
OTHER_SPELLINGS = {"UPPER BOUND": "SATISFIABLE"}
"""What Sat4j says of a MaxSAT solution when it is stopped."""
GAVE_UP_STATUS = 15
"""CryptoMiniSat's."""
GAVE_UP_LINES = ("s INDETERMINATE", "INDETERMINATE", "c UNKNOWN")
"""How Glucose and CryptoMiniSat, MiniSat, and CaDiCaL say `s UNKNOWN`."""
ADVICE = {
    ".cnf": (
        "A DIMACS program prints 's UNSATISFIABLE', or 's SATISFIABLE' and 'v' lines of literals. "
        "Some need a flag for those, such as -model. If it writes its result to a file, as MiniSat "
        "does, name that file {out}, as in 'minisat {in} {out}'"
    ),
    ".fzn": (
        "A FlatZinc program prints '=====UNSATISFIABLE=====', or 'x = 1;' for each output and then "
        "'----------'. Check its flags, and put {in} where it takes the name of the file"
    ),
    ".opb": (
        "A pseudo-Boolean program prints an 's' line, and 'v' lines such as 'v x1 -x2'. Check its "
        "flags, and put {in} where it takes the name of the file"
    ),
    ".wcnf": (
        "A MaxSAT program prints an 's' line, and 'v' lines such as 'v 10' or 'v 1 -2'. Some need "
        "a flag for those. Put {in} where it takes the name of the file"
    ),
    ".xml": (
        "An XCSP3 program prints an 's' line, and an <instantiation> on 'v' lines. Check its "
        "flags, and put {in} where it takes the name of the file"
    ),
}
"""What to try if the output fits no convention, by the suffix of the program's input."""
WARNING = re.compile(r"\bwarning\b", re.IGNORECASE)
TRY_REWRITING = (
    ". It was given your file as it is. If it cannot read that, try the option rewrite=true"
)


@dataclass
class CompetitionProgram:
    """A command line that follows one of the conventions."""

    command: str = field(metadata=NOT_AN_OPTION)
    format: str = ""
    engine: str | None = None
    """Its lineage. By default, any engine that the names of its files give away."""

    starts_processes: ClassVar[bool] = True
    placeholders: ClassVar[tuple[str, ...]] = ("in",)

    def __post_init__(self) -> None:
        self._program = Program(
            self.command, self.placeholders, f"a command with format={self.format}"
        )
        names = [Path(word).name for word in self._program.words]
        self.engine = self.engine or engine_in(" ".join([*names, self.sources()[0].resolve().name]))

    def sources(self) -> Sequence[Path]:
        return self._program.files()


@contextmanager
def on_the_users_file(stream: Stream) -> Iterator[None]:
    """Programs differ in the dialects that they read, so a failure says how to give it ours."""
    try:
        yield
    except Crashed as error:
        if _died_of_a_signal(stream):
            raise
        raise type(error)(f"{error}{TRY_REWRITING}") from None


@contextmanager
def telling_a_refusal(stream: Stream, extras: Callable[[], Iterable[str]]) -> Iterator[None]:
    """Few programs say UNSUPPORTED. Most end with an error or UNKNOWN, which may be a refusal.

    `extras` names what the file has that is legal, but that a program need not support.
    """
    try:
        yield
    except (Crashed, GaveUp) as error:
        has_ended_itself = not (stream.asked_to_stop or _died_of_a_signal(stream))
        if has_ended_itself and (what := " and ".join(extras())):
            raise Declined(f"it refused a file with {what}: {error}") from None
        raise


def line_of_refusal(words: re.Pattern[str], error: Crashed, stream: Stream) -> str | None:
    """The line, if any, in which a program that failed says with these words what it lacks.

    A warning is not why it stopped. Some programs abort on purpose, but no other signal is meant.
    """
    lines = (line for line in str(error).splitlines() if not WARNING.search(line))
    if (line := next(filter(words.search, lines), None)) is None:
        return None
    return line.strip() if fatal_signal(stream.exit_status()) in (None, signal.SIGABRT) else None


def _died_of_a_signal(stream: Stream) -> bool:
    return fatal_signal(stream.exit_status()) is not None


def engine_in(name: str) -> str | None:
    return next((each for each in ENGINES if re.search(ENGINES[each], name, re.IGNORECASE)), None)


def tagged_lines(stream: Stream) -> Iterator[tuple[str, str]]:
    """The letter and the rest of each `s`, `v` and `o` line. All others are comments.

    A program that dies loses what it had buffered, so its last line may be only part of one.
    """
    has_verdict = False
    for line in stream:
        may_be_cut = stream.ended_mid_line and not line.endswith("</instantiation>")
        if may_be_cut and stream.exit_status() not in (0, *EXIT_STATUSES):
            return
        if line in GAVE_UP_LINES:
            if not has_verdict:
                yield "s", Verdict.UNKNOWN.value
        elif line[0] in "svo" and not line[1:2].strip():
            has_verdict |= line[0] == "s"
            yield line[0], line[1:].strip()


def read_verdict(words: str, before: Verdict | None) -> Verdict:
    """Read an `s` line, which may follow another."""
    try:
        verdict = Verdict(OTHER_SPELLINGS.get(words) or " ".join(words.split()))
    except ValueError:
        raise Crashed(f"it printed {f's {words}'[:100]!r}, which is not a verdict") from None
    if before not in (None, Verdict.UNKNOWN, verdict) and Verdict.UNSATISFIABLE in (
        before,
        verdict,
    ):
        raise BadAnswer(f"it said {before and before.value}, and then {verdict.value}")
    return verdict


def final_verdict(stream: Stream, said: Verdict | None, has_solution: bool) -> Verdict:
    """Hold what a program said to its exit status and to what it showed, once it has ended.

    Return SATISFIABLE, OPTIMUM or UNSATISFIABLE, or raise the reason why there is no answer.
    """
    status, advice = stream.exit_status(), ADVICE.get(stream.suffix, "Check its flags")
    if said is Verdict.UNSUPPORTED:
        raise Declined("it says that it does not support this problem")
    if said is Verdict.UNKNOWN and status == GAVE_UP_STATUS:
        status = 0
    if fitting := EXIT_STATUSES.get(status):
        if said and said not in fitting:
            raise BadAnswer(
                f"it said {said.value}, but exited with status {status}, "
                f"which means {fitting[0].value}"
            )
        if not (said or has_solution or Verdict.UNSATISFIABLE in fitting):
            raise Declined(
                f"its exit status, {status}, says that there is a solution, but it showed none "
                f"that could be checked. {advice}"
            )
        said = said or fitting[0]
    elif status and not stream.asked_to_stop:
        raise stream.crash()
    if said is Verdict.UNSATISFIABLE:
        if has_solution:
            raise BadAnswer("it said UNSATISFIABLE, though it printed a solution")
        return said
    if has_solution:
        return said if said is Verdict.OPTIMUM else Verdict.SATISFIABLE
    if stream.asked_to_stop:
        raise AskedToStop("asked to stop, it printed no solution")
    if said is None:
        raise stream.misfit("it printed no verdict, and ", advice)
    if said is Verdict.UNKNOWN:
        raise GaveUp("it said UNKNOWN")
    raise BadAnswer(f"it said {said.value}, but printed no solution. {advice}")


def require_proof(stream: Stream, verdict: Verdict) -> None:
    """Under the task `optimal`, a solution alone is no answer."""
    if verdict is Verdict.SATISFIABLE:
        no_proof = "did not say that its solution is optimal"
        if stream.asked_to_stop:
            raise AskedToStop(f"it was asked to stop just before the time limit, and {no_proof}")
        raise GaveUp(f"it ended, and {no_proof}")
