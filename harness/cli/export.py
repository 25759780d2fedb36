"""The `export` command."""

import sys
from enum import StrEnum
from typing import Annotated

from typer import Option

from harness.cli import flags


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    MARKDOWN = "markdown"
    LATEX = "latex"


def export(
    run: flags.RunFolder,
    format: Annotated[
        Format, Option(help="jsonl and csv are the rows; markdown and latex the summary.")
    ] = Format.JSONL,
) -> int:
    """Print a stored run's rows or tables."""
    from harness.analysis.summary import summarise
    from harness.report import rows, tables
    from harness.store.reader import RunReader

    with RunReader(run) as reader:
        if format in (Format.JSONL, Format.CSV):
            (rows.write_jsonl if format is Format.JSONL else rows.write_csv)(reader, sys.stdout)
        else:
            write = tables.markdown if format is Format.MARKDOWN else tables.latex
            sys.stdout.write(write(summarise(reader)))
    return 0
