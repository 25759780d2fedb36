"""The `generate` command."""

import sys
from collections.abc import Iterator
from itertools import product
from typing import TYPE_CHECKING, Annotated, TypeAlias

from typer import Option

from harness.cli import flags
from harness.cli.streams import warn
from harness.formats.options import FileForm, Kind, parse_box
from harness.records.errors import HarnessError
from solvers.family_classes import SUDOKU

if TYPE_CHECKING:
    from harness.records.blocks import AnyBlock

Points: TypeAlias = list[tuple[int | None, float | None]]
"""Each size with each fill. None stands for the default."""
Made: TypeAlias = Iterator[tuple["AnyBlock", dict[str, float]]]
"""Each problem, with the size and fill to record beside it if it does not state them itself."""

FAMILIES = "sudoku, queens, colouring, sat, golomb, magic, jobshop, knapsack, or your own."
KINDS = (
    "unique: one solution, with givens removed down to --fill or until none can be. "
    "fill: random cells of a solved "
    "grid. multiple: several solutions. none: no solution, and no clash. hard: found by search. "
    "By default unique, or fill if --fill is given."
)
RULES = (
    "classic (the default), diagonal, latin, jigsaw or killer; a variant such as thermometer, "
    "arrow, kropki, sandwich, futoshiki or kenken; or a mix such as thermometer+anti-knight."
)
SIZES = (
    "One, a list (8,12) or a range (8..32:8). "
    "A Sudoku's is from 4 to 100: by default 9, or what --box implies."
)
FILLS = (
    "One, a list or a range: the share of cells given (0.45), the edge density, the clauses for "
    "each variable, or the knapsack's share of the total weight."
)


def generate(
    family: Annotated[str, Option(metavar="NAME", help=FAMILIES)] = SUDOKU,
    count: Annotated[
        int,
        Option("-n", "--count", metavar="N", min=1, help="How many to make of each size and fill."),
    ] = 1,
    kind: Annotated[Kind | None, Option(help=KINDS)] = None,
    size: Annotated[str | None, Option(metavar="N", help=SIZES)] = None,
    rules: Annotated[str | None, Option(metavar="NAME[+NAME]", help=RULES)] = None,
    box: flags.Box = None,
    fill: Annotated[str | None, Option(metavar="SHARE", help=FILLS)] = None,
    seed: flags.Seed = 0,
    format: Annotated[
        FileForm | None, Option(help="By default jsonl, or line where that loses nothing.")
    ] = None,
    out: flags.OutFolder = None,
) -> int:
    """Make puzzles, or other problems. The same seed makes the same ones."""
    from harness.cli.writing import write_apart
    from harness.formats.number_lists import parse_fills, parse_sizes
    from harness.formats.write import as_lines, usual_form

    sizes = [None] if size is None else parse_sizes(size)
    fills = [None] if fill is None else parse_fills(fill)
    points: Points = list(product(sizes, fills))
    if family == SUDOKU:
        made = _puzzles(points, kind, rules, box, count, seed)
    else:
        for flag, given in {"--kind": kind, "--rules": rules, "--box": box}.items():
            if given is not None:
                raise HarnessError(f"{flag} is for Sudoku, and does not apply to --family {family}")
        made = _instances(points, family, count, seed)
    if out or (format and format.holds_one_problem):
        write_apart((block for block, _ in made), format, out)
        return 0
    for block, labels in made:
        sys.stdout.writelines(as_lines(block, format or usual_form(block, labels), **labels))
        sys.stdout.flush()
    return 0


def _puzzles(
    points: Points, kind: Kind | None, rules: str | None, box: str | None, count: int, seed: int
) -> Made:
    from harness.families.sudoku import generate as generator
    from harness.families.sudoku.mixes import Mix

    shape = None if box is None else parse_box(box)
    usual_size, mix = (
        shape[0] * shape[1] if shape else 9,
        Mix.parse("classic" if rules is None else rules),
    )
    recipes = [
        generator.Recipe(
            kind or (Kind.UNIQUE if fill is None else Kind.FILL),
            usual_size if size is None else size,
            mix.variant,
            shape,
            fill,
            mix.extras,
        )
        for size, fill in points
    ]
    for recipe in recipes:
        labels = recipe.parameters if len(recipes) > 1 else {}
        for block in generator.generate(recipe, count, seed, labels.values()):
            yield block, labels


def _instances(points: Points, family: str, count: int, seed: int) -> Made:
    from harness.families.generate import generate_instances
    from harness.formats.plugins import family_named

    try:
        cls = family_named(family)
    except ValueError as error:
        raise HarnessError(f"--family: {error}") from None
    for size, fill in points:
        for block in generate_instances(cls, size, fill, count, seed, warn):
            yield block, {}
