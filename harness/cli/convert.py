"""The `convert` command."""

import sys
from typing import Annotated

from typer import Option

from harness.cli import flags
from harness.formats.options import FileForm, RuleSet

FORMS = (
    "By default line for Sudoku, and jsonl for others. Only jsonl keeps ids, claims and every "
    "rule. cnf and fzn are for other tools, and hold one problem."
)


def convert(
    files: flags.Files = None,
    format: Annotated[FileForm | None, Option(help=FORMS)] = None,
    out: flags.OutFolder = None,
    first: flags.First = None,
    sample: flags.Sample = None,
    seed: flags.Seed = 0,
    rules: flags.Rules = RuleSet.CLASSIC,
    box: flags.Box = None,
    symbols: flags.Symbols = None,
    skip_bad: flags.SkipBad = False,
    model: flags.Model = None,
) -> int:
    """Write puzzles, or other problems, again in another form."""
    from harness.cli.writing import write_apart
    from harness.formats.write import as_lines
    from harness.records.blocks import is_sudoku

    options = flags.read_options(rules, box, symbols, skip_bad, model)
    blocks = flags.read_puzzles(files, options, first, sample, seed)
    if out or (format and format.holds_one_problem):
        write_apart(blocks, format, out)
        return 0
    for block in blocks:
        usual = FileForm.LINE if is_sudoku(block) else FileForm.JSONL
        sys.stdout.writelines(as_lines(block, format or usual))
    return 0
