"""The `validate` command."""

import sys
from typing import Annotated

from typer import Option

from harness.cli import flags
from harness.formats.options import RuleSet


def validate(
    files: flags.Files = None,
    explain: Annotated[bool, Option("--explain", help="Say why a grid is invalid.")] = False,
    strict: Annotated[bool, Option("--strict", help="Exit with 1 if any grid is invalid.")] = False,
    puzzles: Annotated[
        str | None, Option(metavar="FILE", help="Also check the givens and rules of these puzzles.")
    ] = None,
    rules: flags.Rules = RuleSet.CLASSIC,
    box: flags.Box = None,
    symbols: flags.Symbols = None,
    skip_bad: flags.SkipBad = False,
    model: flags.Model = None,
) -> int:
    """Print "#1 1" for a valid filled grid, "#2 0" for an invalid one, and so on."""
    from harness.judging import filled_grids
    from harness.records.blocks import sudoku_only

    if model and puzzles is None:
        puzzles = str(model)
    options = flags.read_options(rules, box, symbols, skip_bad, model)
    grids = sudoku_only(flags.read_puzzles(files, options.for_filled_grids(puzzles is not None)))
    if puzzles is None:
        faults = filled_grids.faults(grids)
    else:
        faults = filled_grids.faults_against(
            grids, sudoku_only(flags.read_puzzles([puzzles], options))
        )
    failed = False
    for number, fault in enumerate(faults, 1):
        why = f" {fault.reason}" if fault and explain else ""
        sys.stdout.write(f"#{number} {int(not fault)}{why}\n")
        failed |= bool(fault)
    return int(strict and failed)
