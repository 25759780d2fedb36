"""The `convert` command."""

import sys
from typing import Annotated

from typer import Option

from harness.cli import flags
from harness.formats.options import Form, RuleSet


def convert(
    files: flags.Files = None,
    format: Annotated[
        Form, Option(help="Only jsonl keeps ids, claims and every rule.")
    ] = Form.LINE,
    first: flags.First = None,
    sample: flags.Sample = None,
    seed: flags.Seed = 0,
    rules: flags.Rules = RuleSet.CLASSIC,
    box: flags.Box = None,
    symbols: flags.Symbols = None,
    skip_bad: flags.SkipBad = False,
    model: flags.Model = None,
) -> int:
    """Write puzzles again in another form."""
    from harness.formats.sudoku.write import write
    from harness.records.blocks import sudoku_only

    options = flags.read_options(rules, box, symbols, skip_bad, model)
    for block in sudoku_only(flags.read_puzzles(files, options, first, sample, seed)):
        sys.stdout.writelines(write(block, format))
    return 0
