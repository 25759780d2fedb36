"""The `generate` command."""

import sys
from typing import Annotated

from typer import Option

from harness.cli import flags
from harness.formats.options import Form, Kind, parse_box

KINDS = (
    "unique: one solution, with givens removed down to --fill or until none can be. "
    "fill: random cells of a solved "
    "grid. multiple: several solutions. none: no solution, and no clash. hard: found by search. "
    "By default unique, or fill if --fill is given."
)
RULES = (
    "classic, diagonal, latin, jigsaw or killer; a variant such as thermometer, arrow, kropki, "
    "sandwich, futoshiki or kenken; or a mix such as thermometer+anti-knight."
)


def generate(
    count: Annotated[
        int, Option("-n", "--count", metavar="N", min=1, help="How many to make.")
    ] = 1,
    kind: Annotated[Kind | None, Option(help=KINDS)] = None,
    size: Annotated[
        int | None, Option(metavar="N", help="From 4 to 100. By default 9, or what --box implies.")
    ] = None,
    rules: Annotated[str, Option(metavar="NAME[+NAME]", help=RULES)] = "classic",
    box: flags.Box = None,
    fill: Annotated[
        float | None, Option(metavar="SHARE", help="The share of cells given, such as 0.45.")
    ] = None,
    seed: flags.Seed = 0,
    format: Annotated[
        Form | None, Option(help="By default line, or jsonl where the rules need it.")
    ] = None,
) -> int:
    """Make puzzles. The same seed makes the same ones."""
    from harness.families.sudoku import generate as generator
    from harness.families.sudoku.mixes import Mix
    from harness.formats.sudoku.write import keeps_rules, write

    shape = None if box is None else parse_box(box)
    size = size if size is not None else shape[0] * shape[1] if shape else 9
    kind = kind or (Kind.UNIQUE if fill is None else Kind.FILL)
    mix = Mix.parse(rules)
    recipe = generator.Recipe(kind, size, mix.variant, shape, fill, mix.extras)
    for block in generator.generate(recipe, count, seed):
        usual = Form.LINE if keeps_rules(Form.LINE, block.batch.rules) else Form.JSONL
        sys.stdout.writelines(write(block, format or usual))
        sys.stdout.flush()
    return 0
