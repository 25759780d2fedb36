"""For grading: a page of feedback for the author of each solver, and one table of them all."""

import re
from collections.abc import Sequence
from pathlib import Path

from harness.checking import output
from harness.checking.checks import Checked
from harness.report.rows import write_records_as_csv


def write_feedback(everyone: Sequence[Checked], folder: Path) -> None:
    """Each file is named after its solver's label, with any unsafe characters replaced."""
    folder.mkdir(parents=True, exist_ok=True)
    taken = set[str]()
    for checked in everyone:
        stem = name = re.sub(r"[^\w.-]+", "_", checked.result.solver).lstrip(".")[:50] or "_"
        number = 1
        while name.casefold() in taken:
            name = f"{stem}-{(number := number + 1)}"
        taken.add(name.casefold())
        text = output.as_text(checked, for_author=True)
        (folder / f"{name}.txt").write_text(text, encoding="utf-8")


def write_csv(everyone: Sequence[Checked], path: Path) -> None:
    records = [
        {
            "solver": each.result.solver,
            "result": output.WORDS[each.status][0].lower(),
            **{key: each.result.tally[key] for key in output.COUNTED},
            "seconds": round(each.result.seconds, 2),
            "causes": "; ".join(output.causes_of(each)),
        }
        for each in everyone
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as out:
        write_records_as_csv(records, list(records[0]), out)
