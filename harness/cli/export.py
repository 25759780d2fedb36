"""The `export` command."""

import sys
from enum import StrEnum
from typing import Annotated

from typer import Option

from harness.cli import flags
from harness.records.errors import HarnessError


class Format(StrEnum):
    JSONL = "jsonl"
    CSV = "csv"
    MARKDOWN = "markdown"
    LATEX = "latex"


class TableName(StrEnum):
    FAMILIES = "families"
    OBJECTIVES = "objectives"


NEEDS = {
    TableName.FAMILIES: "several families and a ranked solver",
    TableName.OBJECTIVES: "a problem that was optimised",
}


def export(
    run: flags.RunFolder,
    format: Annotated[
        Format, Option(help="jsonl and csv are the rows; markdown and latex the summary.")
    ] = Format.JSONL,
    table: Annotated[TableName | None, Option(help="Print only this table, in any format.")] = None,
) -> int:
    """Print a stored run's rows or tables."""
    from harness.analysis.summary import summarise
    from harness.report import by_group, by_problem, rows, tables
    from harness.store.reader import RunReader

    with RunReader(run) as reader:
        if not table and format in (Format.JSONL, Format.CSV):
            (rows.write_jsonl if format is Format.JSONL else rows.write_csv)(reader, sys.stdout)
            return 0
        summary = summarise(reader)
    records = []
    if table:
        records = (by_group if table is TableName.FAMILIES else by_problem).records(summary)
        if not records:
            raise HarnessError(f"{run}: has no table of {table}, which needs {NEEDS[table]}")
    if format is Format.JSONL:
        rows.write_records_as_jsonl(records, sys.stdout)
    elif format is Format.CSV:
        rows.write_records_as_csv(records, list(records[0]), sys.stdout)
    else:
        write = tables.markdown if format is Format.MARKDOWN else tables.latex
        sys.stdout.write(write(summary, table))
    return 0
