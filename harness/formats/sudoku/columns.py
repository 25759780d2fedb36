"""The names that data sets give their columns and keys."""

import csv
import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import zip_longest

from harness.formats.sudoku.lines.fields import Fields

NAMES = {
    "puzzle": "cells puzzle puzzles quiz quizzes quizes question questions problem clues givens "
    "grid board sudoku input mission start initial unsolved data value",
    "solution": "solution solutions answer answers solved output target",
    "id": "id name title index no number",
    "count": "count solutioncount numsolutions nsolutions",
}
QUOTES = " \t\"'="
"""What may stand around a value: spreadsheets keep digits as text by writing `="007"` or `'007`."""


@lru_cache(maxsize=256)
def plain_name(name: str) -> str:
    """Reduce a name to lower-case letters and digits, so that `Solution_Count` is found."""
    return re.sub(r"[\W_]", "", name.lower())


@dataclass(frozen=True)
class Header:
    """The header of a table: which columns hold the puzzle, its solution, id and count."""

    delimiter: str
    width: int
    columns: dict[str, int]
    names: list[str]

    @staticmethod
    def of(text: str) -> "Header | None":
        delimiter = max(",;\t|", key=text.count)
        names = [plain_name(name) for name in split(text, delimiter)]
        columns = {}
        for role, known in NAMES.items():
            if found := [names.index(name) for name in known.split() if name in names]:
                columns[role] = found[0]
        return Header(delimiter, len(names), columns, names) if "puzzle" in columns else None

    def fields(self, text: str) -> Fields | None:
        """Return the fields of a row, or None if the row ends before the puzzle's column."""
        row = split(text, self.delimiter)
        parts = {role: row[at].strip(QUOTES) for role, at in self.columns.items() if at < len(row)}
        for role in parts.keys() & {"puzzle", "solution"}:
            parts[role] = without_point(parts[role])
        return Fields(**parts) if "puzzle" in parts else None

    def other_columns(self, text: str) -> list[tuple[str, str]]:
        """Return the name and value of each column of a row that `fields` does not read."""
        row = zip_longest(self.names, split(text, self.delimiter), fillvalue="")
        read = self.columns.values()
        return [
            (name, value.strip(QUOTES)) for at, (name, value) in enumerate(row) if at not in read
        ]


def without_point(value: str) -> str:
    """Return the digits of a 9x9 that was written out as a number, with `.0` after it."""
    return re.sub(r"^([0-9]{81})[.,]0$", r"\1", value)


def split(text: str, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:  # an overlong field
        return text.split(delimiter)
