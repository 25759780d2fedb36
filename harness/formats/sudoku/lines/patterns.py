"""The fast way to read many lines of one form: a pattern made from a line parsed in full."""

import re
from collections.abc import Collection
from math import isqrt
from operator import itemgetter

from harness.formats.sudoku.context import ReadContext
from harness.formats.sudoku.lines.fields import FIELD, SEPARATORS, SMALL_CELL, Fields
from harness.formats.sudoku.raw import RawPuzzles

LONGEST_WORD = 40
SPACES = "".join(filter(str.isspace, map(chr, range(0x3001))))
OTHER = "[^{}]".format(SEPARATORS.replace(r"\s", SPACES))
"""A character of a field. With the spaces spelt out, the test is one look-up in a table."""
NUMERAL = "[0-9./-]"
"""A character of a rating or a date."""


def pattern_like(
    text: str, fields: Fields, size: int, literals: Collection[str]
) -> re.Pattern[str] | None:
    """Make a pattern for lines with the same separators and fields as this one, if one is safe.

    A field whose text is among the `literals` must be the same on every line that matches.
    """
    area = size * size
    longest = min(LONGEST_WORD, area - 1)
    # A grid whose first cell equals a neighbour may be a region map, and is parsed in full.
    unlike_a_map = f"(?!(?P<corner>.)(?:.{{{size - 1}}})?(?P=corner))"
    id_gaps = map(re.escape, FIELD.split(fields.id or ""))
    patterns = {
        "puzzle": f"{SMALL_CELL}{{{area}}}+",
        "solution": f"{unlike_a_map}[1-9]{{{area}}}+",
        "id": f"{OTHER}{{1,{LONGEST_WORD}}}+".join(id_gaps),
        "count": "[0-9]{1,18}",
    }
    stated = [(value, role) for role in patterns if (value := getattr(fields, role))]
    roles = dict(stated)
    words = list(FIELD.finditer(text))
    if fields.id and not FIELD.fullmatch(fields.id):  # an id of several words counts as one
        whole_id = f"(?<!{OTHER}){re.escape(fields.id)}(?!{OTHER})"
        words = list(re.finditer(f"{whole_id}|{FIELD.pattern}", text))
    written = [word[0] for word in words]
    if len(roles) < len(stated) or any(written.count(value) != 1 for value in roles):
        return None
    pieces, end = [r"(?![-*_]+\s*$|//|%)"], 0
    for word in words:
        if role := roles.get(word[0]):
            part = f"(?P<{role}>{patterns[role]})"
        elif word[0] in literals:
            part = re.escape(word[0])
        elif re.fullmatch(f"{NUMERAL}+", word[0]):
            part = f"{NUMERAL}{{1,{longest}}}+"
        else:  # it is kept, since it may name a variant
            part = f"(?P<word{word.start()}>{OTHER}{{1,{longest}}}+)"
        pieces += [re.escape(text[end : word.start()]), part]
        end = word.end()
    return re.compile("".join(pieces) + re.escape(text[end:]))


def from_matches(matches: list[re.Match[str]], following: int, context: ReadContext) -> RawPuzzles:
    """Return the puzzles of consecutive lines. `following` is the number of the next line."""
    groups = matches[0].re.groupindex.items()
    parts = {role: list(map(itemgetter(at), matches)) for role, at in groups if role != "corner"}
    lines = range(following - len(matches), following)
    words = [set(part) for role, part in parts.items() if role.startswith("word")]
    if any(map(context.mentions.may_be_in, [parts.get("id", []), *words])):
        for line, match in zip(lines, matches, strict=True):
            context.mentions.scan(match.string, line)
    return RawPuzzles(
        isqrt(len(parts["puzzle"][0])),
        context.characters("".join(parts["puzzle"])),
        lines,
        ids=parts.get("id"),
        solutions=context.characters("".join(parts["solution"])) if "solution" in parts else None,
        counts=list(map(int, parts["count"])) if "count" in parts else None,
    )
