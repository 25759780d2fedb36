"""The summary as tables of text, and those as Markdown, LaTeX and JSON."""

import math
import re
import unicodedata
from dataclasses import asdict
from typing import Any

from harness.analysis import scores
from harness.analysis.summary import Pair, Standing, Summary
from harness.formats.printable import printable
from harness.report import by_group, by_problem, words
from harness.report.table import Table
from harness.report.words import NOTHING, seconds, three_digits

COUNTS_ALWAYS_SHOWN = {"correct": "correct", "wrong": "wrong", "timeout": "timed out"}
COUNTS_SHOWN_IF_ANY = {
    "unconfirmed": "unconfirmed",
    "memout": "memory",
    "crash": "crashed",
    "error": "raised",
    "skipped": "declined",
}


def ranking(summary: Summary) -> Table:
    """The main table: how each solver's attempts ended, and how long they took."""
    shown = COUNTS_ALWAYS_SHOWN | {
        key: title
        for key, title in COUNTS_SHOWN_IF_ANY.items()
        if any(standing.tally[key] for standing in summary.standings)
    }
    rows = [
        {"#": str(s.rank or NOTHING), "solver": s.label}
        | ({"points": words.marked_points(s)} if summary.by_points else {})
        | {title: f"{s.tally[key]:,}" for key, title in shown.items()}
        | _measures(s, summary)
        for s in summary.standings
    ]
    return Table(list(rows[0]), [list(row.values()) for row in rows], labels=2)


def _measures(standing: Standing, summary: Summary) -> dict[str, str]:
    if summary.by_points:
        counts = {"finished": f"{standing.proved:,}", "best": f"{standing.best:,}"}
        # Over several families, each solver's median may be that of quite other problems.
        return counts | ({} if summary.families else {"median": seconds(standing.median_s)})
    return {
        "median": seconds(standing.median_s),
        "total": words.total(standing, summary),
        "vs best": words.to_best(standing, summary),
    }


def scoreboard(summary: Summary) -> Table:
    """The scores that papers and solver competitions use."""
    header = ["solver", "solved", "median", "p90", "p99", "PAR-2", "geomean", "Borda", "VBS loss"]
    rows = [_scores(standing, summary) for standing in summary.standings]
    if summary.virtual_best:
        solved, par2 = summary.virtual_best
        rows.append(["virtual best", f"{solved:,}", "", "", "", seconds(par2), "", "", ""])
    return Table(header, rows)


def _scores(standing: Standing, summary: Summary) -> list[str]:
    bound = "> " if standing.geomean_s and standing.solved < summary.puzzles else ""
    return [
        standing.label + (" (wrong)" if standing.tally["wrong"] else ""),
        f"{standing.solved:,}",
        *map(seconds, (standing.median_s, standing.p90_s, standing.p99_s)),
        words.par2(standing),
        bound + seconds(standing.geomean_s),
        words.points(standing.borda),
        NOTHING if standing.contribution is None else f"{three_digits(standing.contribution)}×",
    ]


def pairs(summary: Summary) -> Table:
    columns = {
        "PAR-2": "par2",
        "PAR-2 where both took": "both_took",
        "total time": "total",
        f"typical {words.noun(summary.all_sudoku)}": "typical",
    }
    if not any(pair.any_declined for pair in summary.pairs):
        del columns["PAR-2 where both took"]
    rows = [
        [pair.ahead.label, pair.behind.label]
        + [
            words.factor(getattr(pair.ratios, name), with_interval=True)
            for name in columns.values()
        ]
        for pair in summary.pairs
    ]
    return Table(["ahead", "behind", *columns], rows, labels=2)


def scores_caption(summary: Summary) -> str:
    return (
        f"The geometric mean is shifted by {seconds(scores.SHIFT)}. VBS loss is how many times "
        "worse the virtual best solver's PAR-2 would be without the solver. PAR-2, the geometric "
        f"mean and Borda count a declined {words.noun(summary.all_sudoku)} as a time-out."
    ) + " Borda is the points. The other scores count only a proof as solved." * summary.by_points


def pairs_caption(summary: Summary) -> str:
    puzzle = words.noun(summary.all_sudoku)
    return (
        "How many times as long each solver takes as the one ranked above it, with 95% intervals "
        "from a paired permutation test where there are enough samples. Total and typical "
        f"(geometric mean) cover the {puzzle}s that both solved. PAR-2 charges a declined {puzzle} "
        "like a time-out."
    )


def _captioned(summary: Summary, only: str | None) -> list[tuple[Table, str]]:
    lead = " ".join([words.headline(summary), f"{words.description(summary)}."])
    tables = {
        "ranking": (ranking(summary), " ".join([lead, *words.notes(summary)])),
        "families": (by_group.families(summary), by_group.caption(summary)),
        "objectives": (by_problem.objectives(summary), by_problem.CAPTION),
        "scores": (scoreboard(summary), scores_caption(summary)),
        "pairs": (pairs(summary), pairs_caption(summary)),
    }
    return [each for name, each in tables.items() if each[0].rows and only in (None, name)]


def markdown(summary: Summary, only: str | None = None) -> str:
    parts = []
    for table, caption in _captioned(summary, only):
        parts += [markdown_table(table), markdown_text(caption)]
    return "\n\n".join(parts) + "\n"


def markdown_table(table: Table) -> str:
    rule = [":--" if at < table.labels else "--:" for at in range(len(table.header))]
    header, *rows = (list(map(markdown_text, row)) for row in [table.header, *table.rows])
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, rule, *rows])


def markdown_text(text: str) -> str:
    text = re.sub(r"([\\`*_\[\]|~$!#@])", r"\\\1", printable(text))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


LATEX = {symbol: f"\\{symbol}" for symbol in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",
    "*": "{*}",
    "-": "{-}",
    "`": r"\`{}",
    "×": r"$\times$",
    "µ": r"$\mu$",
    "–": "--",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "†": r"\dag{}",
}
ACCENTS = {"\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0308": '"'}


def _latex_symbol(symbol: str) -> str:
    """Escape a character. One that plain pdfLaTeX cannot set is shown as its code point."""
    if symbol in LATEX or symbol.isascii():
        return LATEX.get(symbol, symbol)
    parts = unicodedata.normalize("NFD", symbol)
    if parts[0].isascii() and parts[0].isalpha() and parts[1:] in ACCENTS:
        return f"\\{ACCENTS[parts[1]]}{{{parts[0]}}}"
    return f"{{[}}U+{ord(symbol):04X}]"


def latex(summary: Summary, only: str | None = None) -> str:
    """The tables as LaTeX that needs no extra package."""

    def escape(text: str) -> str:
        return "".join(map(_latex_symbol, printable(text)))

    def row(cells: list[str]) -> str:
        return "    " + " & ".join(map(escape, cells)) + r" \\"

    lines = []
    for table, caption in _captioned(summary, only):
        columns = "l" * table.labels + "r" * (len(table.header) - table.labels)
        lines += [r"\begin{table}", r"  \centering\small", rf"  \begin{{tabular}}{{{columns}}}"]
        lines += [r"    \hline", row(table.header), r"    \hline", *map(row, table.rows)]
        lines += [r"    \hline", r"  \end{tabular}", rf"  \caption{{{escape(caption)}}}"]
        lines += [r"\end{table}", ""]
    return "\n".join(lines)


def as_json(summary: Summary) -> dict[str, Any]:
    """A run of Sudoku alone has none of the keys that only other problems need."""
    more = {
        "ranked_by": "points" if summary.by_points else "par2",
        "families": by_group.records(summary),
        "objectives": by_problem.records(summary),
    }
    return {
        "run": str(summary.folder),
        "headline": words.headline(summary),
        "settings": asdict(summary.settings),
        "commit": summary.commit and summary.commit.id,
        "dirty": summary.commit and summary.commit.dirty,
        "tags": dict(summary.tags),
        "puzzles": summary.size,
        "complete": summary.puzzles == summary.size,
        "solvers": [standing_as_json(s) | _points_as_json(s, summary) for s in summary.standings],
        "pairs": [_pair_as_json(pair) for pair in summary.pairs],
        "against_best": [_pair_as_json(pair) for pair in summary.against_best],
        "failures": [failure.as_json() for failure in summary.measurements.failures],
        "file_faults": summary.measurements.file_faults,
        "notes": words.notes(summary),
        **({} if summary.all_sudoku else more),
    }


def _points_as_json(standing: Standing, summary: Summary) -> dict[str, Any]:
    counts = {"proved": standing.proved, "unproved": standing.unproved, "best": standing.best}
    return {"points": standing.borda, **counts} if summary.by_points else {}


def _pair_as_json(pair: Pair) -> dict[str, Any]:
    lead = {"lead": asdict(pair.lead)} if pair.lead else {}
    return {"ahead": pair.ahead.label, "behind": pair.behind.label, **asdict(pair.ratios), **lead}


def standing_as_json(standing: Standing) -> dict[str, Any]:
    names = (
        "total_s",
        "median_s",
        "p90_s",
        "p99_s",
        "par2_s",
        "geomean_s",
        "borda",
        "contribution",
    )
    values = {name: getattr(standing, name) for name in names}
    return {
        "solver": standing.label,
        "version": standing.entrant.version,
        "rank": standing.rank,
        **{key: standing.tally[key] for key in COUNTS_ALWAYS_SHOWN | COUNTS_SHOWN_IF_ANY},
        "bases": {basis: standing.bases[basis] for basis in words.BASES},
        "solved": standing.solved,
        "declined": standing.declined,
        "amortised": standing.amortised,
        **{name: None if value == math.inf else value for name, value in values.items()},
        "to_best": standing.to_best and asdict(standing.to_best),
        "cache": standing.cache and asdict(standing.cache),
        "startup_s": standing.entrant.startup_s,
        "spec": standing.entrant.spec,
    }
