"""Users' text and values, cut to a length that can be shown, and made safe to show."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from typing import Any

from harness.formats.printable import printable

LONGEST_ITEM, LONGEST_TEXT = 60, 3000
VALUES_ON_A_LINE = 20
NUMBERED = re.compile(r"(.*?)([0-9]{1,18})(\]?)", re.DOTALL)
"""A name such as `x7`, `q[7]` or `m[2,7]`."""

Json = dict[str, Any]


class SourceText(str):
    """A line of a user's model or data, in which a slash is most likely an operator."""


def as_text(item: object) -> str:
    return item if isinstance(item, str) else json.dumps(item, default=list)


def short_text(item: object) -> str:
    text = as_text(item)
    return text if len(text) <= LONGEST_ITEM else f"{text[:LONGEST_ITEM]}..."


def short_lines(text: str, longest: int = LONGEST_TEXT) -> str:
    cut = text if len(text) <= longest else f"{text[:longest]} (and so on)"
    return "\n".join(map(printable, cut.split("\n")))


def printable_json(value: Any) -> Any:
    """The same JSON, with its text made safe to show. A user's rule may hold any."""
    if isinstance(value, dict):
        return {printable(key): printable_json(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(printable_json, value))
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return printable(value) if isinstance(value, str) else value


def assignments(values: Mapping[str, str]) -> Iterator[str]:
    """Lines such as `y = 2`. Names that are numbered in turn share one: `x1 to x3 = 2, 3, 1`."""
    for names in _runs(values):
        last = f" to {names[-1]}" * (len(names) > 1)
        yield f"{names[0]}{last} = {', '.join(map(values.__getitem__, names))}"


def _runs(names: Mapping[str, object]) -> list[list[str]]:
    runs, expected = list[list[str]](), None
    for name in names:
        if name != expected or len(runs[-1]) == VALUES_ON_A_LINE:
            runs.append([])
        runs[-1].append(name)
        parts = NUMBERED.fullmatch(name)
        expected = parts and f"{parts[1]}{int(parts[2]) + 1}{parts[3]}"
    return runs
