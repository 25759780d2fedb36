"""Showing a problem that came from a file or a model: its counts, and the user's own text."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from io import BytesIO, TextIOWrapper
from itertools import chain, islice, repeat
from typing import Any

from harness.report.views.general import Place, View, by_name, goal_and_variables
from harness.report.views.text import Json, SourceText, short_lines
from harness.report.words import counted
from harness.store.tables import BlockKind
from solvers import Grid
from solvers.expressions.describing import describe

SOURCE = "Its file"
LONGEST_MODEL, LONGEST_DATA, LONGEST_LINE = 60_000, 10_000, 1000
"""In characters."""
MOST_READ = 100_000
"""In bytes, of a file in which no line is marked."""
MOST_FILES, MOST_KINDS, MOST_LISTED = 12, 20, 100
LINES_AROUND = 5
KIND = re.compile(r"(?:the )?(\w*)")
"""The first word of a label such as "int_le on line 7" or "the domain of x"."""


@dataclass(frozen=True)
class FileView(View):
    language: str

    def title(self, kind: BlockKind) -> str:
        if kind.model:
            return f"{self.language} model {kind.short_model}"
        return f"{self.language} with {counted(kind.parameters['size'], 'variable')}"

    def facts(self, problem: Any) -> Iterator[tuple[str, str]]:
        yield from goal_and_variables(problem)
        kinds = self.constraints(problem)
        listed = [f"{count:,} {kind}" for kind, count in kinds.most_common(MOST_KINDS) if count]
        listed += [f"and {counted(len(kinds) - MOST_KINDS, 'more kind')}"] * (
            len(kinds) > MOST_KINDS
        )
        yield (
            "constraints" + " once flattened" * bool(problem.compiler),
            ", ".join(listed) or "none",
        )

    def constraints(self, problem: Any) -> Counter[str]:
        """How many it has of each kind. A CPMpy constraint has only a number for a label."""
        kinds = Counter[str]()
        for label, expression in problem.constraints:
            (kind,) = KIND.findall(label)[:1]
            is_numbered = kind == "constraint" and not isinstance(expression, int)
            kinds[expression[0] if is_numbered else kind] += 1
        return kinds

    def files(self, problem: Any, broken: Collection[Place]) -> list[Json]:
        texts, is_cut = list(getattr(problem, "sources", ())), False
        if file := problem.source_file:
            content = file.content() if broken else file.start(MOST_READ)
            texts, is_cut = [(SOURCE, _text_of(content))], len(content) == MOST_READ
        texts = texts or [("Its first constraints", "\n".join(self.first_constraints(problem)))]
        return [
            _excerpt(name, text, lines, is_cut)
            for at, (name, text) in enumerate(texts)
            for lines in [[place.line for place in broken if place.file == name]]
            if lines or (text and at < MOST_FILES)
        ]

    def first_constraints(self, problem: Any) -> Iterator[str]:
        """For a problem that has no file, such as an isomorph or one that was generated."""
        for label, expression in islice(problem.constraints, MOST_LISTED):
            yield f"{label}: {describe(expression, problem.names, problem.shared)}"

    def answer(self, problem: Any, values: Grid) -> Json:
        return by_name(problem, values)

    def broken_line(self, problem: Any, reason: str) -> Place | None:
        if found := re.search(r"it breaks the constraint at (.+):(\d+)$", reason):
            return Place(found[1], int(found[2]))
        found = re.search(r" on line (\d+) is broken", reason)
        return Place(SOURCE, int(found[1])) if found else None


class CnfView(FileView):
    """Its reasons give a constraint's number, and not its line."""

    def constraints(self, problem: Any) -> Counter[str]:
        return Counter(clauses=len(problem.clauses))

    def first_constraints(self, problem: Any) -> Iterator[str]:
        return (_spaced(*clause, 0) for clause in islice(problem.clauses, MOST_LISTED))

    def broken_line(self, problem: Any, reason: str) -> Place | None:
        found = re.search(r"(?:clause|constraint) (\d+) ", reason)
        if not (found and problem.source_file):
            return None
        text = _text_of(problem.source_file.content())
        last = len(text.rstrip())  # The last constraint may lack what should end it.
        offset = next(islice(self.offsets(text), int(found[1]) - 1, None), last)
        return Place(SOURCE, text.count("\n", 0, offset) + 1)

    def offsets(self, text: str) -> Iterator[int]:
        """A place within each constraint of the file, in order."""
        ends = re.finditer(r"(?m)^[ \t]*[cp].*|(?<!\S)(0)(?!\S)", text)
        return (end.start() for end in ends if end[1])


class WcnfView(CnfView):
    def constraints(self, problem: Any) -> Counter[str]:
        return Counter({"hard clauses": len(problem.hard), "soft clauses": len(problem.soft)})

    def first_constraints(self, problem: Any) -> Iterator[str]:
        hard = zip(repeat("h"), problem.hard)
        weighted = chain(hard, zip(problem.weights, problem.soft, strict=False))
        return (_spaced(weight, *clause, 0) for weight, clause in islice(weighted, MOST_LISTED))

    def offsets(self, text: str) -> Iterator[int]:
        """Only a hard clause can be broken."""
        top = re.search(r"(?m)^[ \t]*p[ \t]+wcnf(?:[ \t]+(\d+)){3}", text)
        for weight in re.finditer(r"(?m)^[ \t]*(h|\d+)\s", text):
            if weight[1] == "h" or (top and int(weight[1]) >= int(top[1])):
                yield weight.start()


class OpbView(CnfView):
    def constraints(self, problem: Any) -> Counter[str]:
        counts = Counter(problem.relations)
        return Counter({f"sums with {relation}": count for relation, count in counts.items()})

    def first_constraints(self, problem: Any) -> Iterator[str]:
        """A sketch has no terms, so it lists nothing."""
        terms = zip(problem.coefficients, problem.terms, strict=False)
        stated = zip(problem.lengths, problem.relations, problem.bounds, strict=True)
        for length, relation, bound in islice(stated, MOST_LISTED if problem.terms.data else 0):
            summed = (
                _spaced(f"{coefficient:+}", *(f"{'~' * (n < 0)}x{abs(n)}" for n in literals))
                for coefficient, literals in islice(terms, length)
            )
            yield _spaced(*summed, relation, bound, ";")

    def offsets(self, text: str) -> Iterator[int]:
        relations = re.finditer(r"\*.*|([<>!]?=|[<>≤≥])", text)
        return (relation.start() for relation in relations if relation[1])


def _text_of(content: bytes) -> str:
    return TextIOWrapper(BytesIO(content), "utf-8-sig", "replace").read()


def _spaced(*words: object) -> str:
    return " ".join(map(str, words))


def _excerpt(name: str, text: str, broken: Iterable[int], is_cut: bool) -> Json:
    """The start of a file, and the lines around those that are broken, each with its number."""
    room = LONGEST_MODEL if name.endswith(".mzn") else LONGEST_DATA
    lines, kept = text.removesuffix("\n").split("\n"), set[int]()
    for at, line in enumerate(lines):
        kept.add(at)
        if (room := room - min(len(line), LONGEST_LINE) - 1) < 0:
            break
    for number in broken:
        kept.update(range(len(lines))[max(0, number - 1 - LINES_AROUND) : number + LINES_AROUND])
    shown = {at + 1: lines[at].rstrip().expandtabs(4) for at in sorted(kept)}
    return {
        "name": short_lines(name),
        "lines": [
            (number, SourceText(short_lines(line, LONGEST_LINE))) for number, line in shown.items()
        ],
        "goesOn": is_cut or len(lines) not in shown,
    }
