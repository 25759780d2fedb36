"""A summary as a notebook shows it."""

from html import escape

from harness.analysis.summary import Summary
from harness.formats.printable import printable
from harness.report import tables, words
from harness.report.table import Table

LEFT_OUT = ("objectives", "scores", "pairs", "details")


def as_html(summary: Summary) -> str:
    parts = [_element("p", words.headline(summary))]
    for name, (table, caption) in tables.captioned(summary).items():
        if name not in LEFT_OUT:
            notes = " ".join([f"{words.description(summary)}.", *words.notes(summary)])
            parts += [_table(table), _element("small", notes if name == "ranking" else caption)]
    parts.append(_element("p", "Its figures are in .figures(), and its attempts in .dataframe()."))
    # These classes keep Jupyter from reading a $ in a user's text as mathematics.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _table(table: Table) -> str:
    rows = [("th", table.header), *(("td", row) for row in table.rows)]
    cells = ("".join(_element(tag, cell) for cell in row) for tag, row in rows)
    return "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"


def _element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(printable(text))}</{tag}>"
