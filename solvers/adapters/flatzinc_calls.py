"""Asking a program for solutions with FlatZinc's standard flags, and reading its output.

The `minizinc` program has the same flags and the same output as the solvers behind it.
"""

import re
from abc import abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice

from solvers.adapters.competition import Verdict, final_verdict, require_proof
from solvers.adapters.stream import Stream
from solvers.encodings.flatzinc import FLATZINC_LINEAGE, FlatZinc, Globals, check_size
from solvers.errors import BadAnswer
from solvers.interface import BUILD_TIME, Answer, Improved
from solvers.model import Problem
from solvers.model.lowering import Lowered
from solvers.problem_solver import ProblemSolver
from solvers.reporting import report_engine_bound, report_stats

Solution = tuple[int, ...]
END_OF_SOLUTION, COMPLETE, ERROR = "-" * 10, "=" * 10, "=====ERROR====="
VERDICTS = {
    "=====UNSATISFIABLE=====": Verdict.UNSATISFIABLE,
    "=====UNSATorUNBOUNDED=====": Verdict.UNSATISFIABLE,  # No domain of ours is unbounded.
    "=====UNKNOWN=====": Verdict.UNKNOWN,
}
ASSIGNMENT = re.compile(r"(?:^|(?<=;))\s*(\w+)\s*=\s*([^;]*);")
STATISTIC = re.compile(r"%%%mzn-stat:? (nodes|failures|propagations)=([0-9]+)$")
BOUND = re.compile(r"%%%mzn-stat:? objectiveBound=(-?[0-9]+(?:\.[0-9]*)?(?:[eE][-+]?[0-9]{1,3})?)$")
FLATTENING = re.compile(r"%%%mzn-stat:? flatTime=([0-9]+(?:\.[0-9]*)?(?:e-[0-9]+)?)$")
"""What `minizinc` prints when it has flattened the model, before it starts the solver."""
TRUTH_VALUES = {"false": 0, "true": 1}
LARGEST_COUNT = 2**31 - 1
"""Programs read the number after `-n` as a C int."""


class Output:
    """What one call prints. Iterate over it for the solutions, and then ask for the verdict."""

    def __init__(
        self,
        stream: Stream,
        names: Sequence[str] = (),
        read: Callable[[Mapping[str, str]], Sequence[int]] | None = None,
    ) -> None:
        """A solution is the numbers with these `names`, or what `read` makes of all its texts."""
        self._stream = stream
        self._read = read or (lambda texts: [_number(name, texts.get(name)) for name in names])
        self._said: Verdict | None = None
        self._has_solution = self._failed = False
        self.statistics: dict[str, float] = {}
        if "-s" in stream.words:
            stream.interrupt_at_limit()

    def __iter__(self) -> Iterator[Solution]:
        texts: dict[str, str] = {}
        for line in self._stream:
            if line == END_OF_SOLUTION:
                self._has_solution = True
                yield tuple(self._read(texts))
                texts = {}
            elif line == COMPLETE:
                self._said = Verdict.OPTIMUM if self._has_solution else Verdict.UNSATISFIABLE
            elif line[0] == "=":
                self._said = VERDICTS.get(line, self._said)
                self._failed |= line == ERROR
            elif line[0] != "%":
                texts.update(ASSIGNMENT.findall(line))
            elif statistic := STATISTIC.match(line):
                self.statistics[statistic[1]] = int(statistic[2])
                report_stats(**{statistic[1]: int(statistic[2])})
            elif self._has_solution and (bound := BOUND.match(line)):  # Else it may be a default.
                _report_printed_bound(bound[1])
            elif flattening := FLATTENING.match(line):
                self.statistics[BUILD_TIME] = float(flattening[1])

    def verdict(self) -> Verdict:
        """OPTIMUM says that the search was complete, even if there is no objective."""
        if self._failed:
            raise self._stream.crash("it reported an error, and ")
        return final_verdict(self._stream, self._said, self._has_solution)


def _report_printed_bound(text: str) -> None:
    """A large one may have been rounded, as in 1.23457e+06, and then says too little."""
    number = Decimal(text)
    if int(number.as_tuple().exponent) <= 0:
        report_engine_bound(int(number) if number == int(number) else float(number))


def _number(name: str, text: str | None) -> int:
    if text is None:
        raise BadAnswer(f"it printed a solution with no value for {name}")
    try:
        return TRUTH_VALUES[text] if text in TRUTH_VALUES else int(text)
    except ValueError:
        raise BadAnswer(f"it gave {name} the value {text[:40]!r}, which is not an int") from None


@dataclass(frozen=True)
class Caller:
    """A command line, and the standard flags that it takes."""

    words: Sequence[str]
    suffix: str
    flags: Collection[str]
    """Any of `a`, `n`, `i` and `s`. A program with none of them still does every task."""
    can_list: bool = True
    """Whether to use those flags for counting too, and not only for optimising."""
    settings: Sequence[str] = ()
    """Flags for every call."""

    def start(self, text: str | bytes, variables: int, flags: Sequence[str] = ()) -> Stream:
        """The flags go before the word that names the input, since some programs insist."""
        inputs = (n for n, word in enumerate(self.words) if "{in}" in word or word == "-")
        place = next(inputs, len(self.words))
        flags = [*self.settings, *["-s"] * ("s" in self.flags), *flags]
        words = [*self.words[:place], *flags, *self.words[place:]]
        return Stream(words, text, self.suffix, variables)

    def count(
        self, write: Callable[[list[Solution]], str], names: Sequence[str], shown: int, limit: int
    ) -> Answer:
        """Call it until `limit` solutions differ in their first `shown` values, or none is left.

        `write` gives a model that forbids the solutions so far. One call is usually enough for a
        program that can list solutions. Any other finds one in each call.
        """
        found: dict[Solution, Solution] = {}
        effort, is_complete = Counter[str](), False
        while len(found) < limit and not is_complete:
            known, wanted = len(found), min(limit - len(found), LARGEST_COUNT)
            flags = self._listing(wanted)
            with self.start(write(list(found.values())), len(names), flags) as stream:
                output, printed = Output(stream, names), 0
                for solution in islice(output, wanted if flags == ["-a"] else None):
                    found.setdefault(solution[:shown], solution)
                    printed += 1
                if printed and len(found) == known:
                    raise BadAnswer("it printed a solution again, though that had been forbidden")
                if flags != ["-a"] or printed < wanted:
                    verdict = output.verdict()
                    is_complete = not printed or (bool(flags) and verdict is Verdict.OPTIMUM)
            effort.update(output.statistics)
        return Answer.collect(found.values(), limit).with_stats(**effort)

    @property
    def improving(self) -> list[str]:
        """The flag that has it print each better solution at once, if it takes one."""
        return [f"-{flag}" for flag in "ia" if flag in self.flags][:1]

    def optimise(self, text: str, names: Sequence[str], improved: Improved) -> Answer:
        with self.start(text, len(names), self.improving) as stream:
            return self.follow(stream, Output(stream, names), improved)

    def follow(self, stream: Stream, output: Output, improved: Improved) -> Answer:
        """Pass on the solutions of a call that optimises, and return the last."""
        best = list[Solution]()
        if not self.improving:
            stream.stop_before_limit()
        for solution in output:
            if [solution] != best:
                improved(solution)
                best = [solution]
        require_proof(stream, output.verdict())
        return Answer(len(best), best, output.statistics)

    def _listing(self, wanted: int) -> list[str]:
        if wanted == 1 or not self.can_list:
            return []
        return ["-n", str(wanted)] if "n" in self.flags else ["-a"] * ("a" in self.flags)


class FlatZincSolver(ProblemSolver[FlatZinc]):
    """A backend that hands our FlatZinc to a program."""

    encoder_lineage = FLATZINC_LINEAGE

    @property
    @abstractmethod
    def caller(self) -> Caller: ...

    @property
    @abstractmethod
    def whole(self) -> Globals:
        """The global constraints that the program has."""

    def primitives(self, problem: Problem) -> Collection[type]:
        return self.whole.primitives

    def lower_for_engine(self, problem: Problem) -> Lowered:
        return self.whole.lower(problem)

    def check_size(self, problem: Problem) -> None:
        check_size(problem, self.whole.limits)

    def search(self, model: FlatZinc, limit: int) -> Answer:
        return self._count(model, model.solve_item(counting=limit > 2), limit)

    def optimise(self, model: FlatZinc, puzzle: Problem, improved: Improved) -> Answer:
        text = model.text(model.solve_item(optimise=True))
        return self.caller.optimise(text, model.outputs, improved)

    def _count(self, model: FlatZinc, solve_item: str, limit: int) -> Answer:
        def write(found: list[Solution]) -> str:
            return model.without(found).text(solve_item)

        return self.caller.count(write, model.outputs, model.problem.shown, limit)
