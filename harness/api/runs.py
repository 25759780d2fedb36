"""Comparing solvers, and opening a stored run."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from harness.analysis.summary import Summary, summarise
from harness.api.inputs import Reading, blocks_of, read_options, task_named
from harness.families import suites
from harness.families.every_family import EVERY_FAMILY
from harness.formats import python_values
from harness.formats.python_values import Puzzles
from harness.records.settings import Settings
from harness.report import rows, tables, words
from harness.running.race import Quiet, RunOptions, race
from harness.running.specs import Solvers, specs_of
from harness.store.reader import RunReader
from solvers import Task

if TYPE_CHECKING:
    import pandas


class Run:
    """A stored run. Get one from `compare` or `open_run`."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        with RunReader(Path(folder)) as reader:
            self.folder = reader.folder

    def __repr__(self) -> str:
        return f"<Run {self.folder}: {self.headline}>"

    @cached_property
    def _summary(self) -> Summary:
        with RunReader(self.folder) as reader:
            return summarise(reader)

    @property
    def headline(self) -> str:
        """One sentence that says who won, by how much and how surely."""
        return words.headline(self._summary)

    @property
    def ok(self) -> bool:
        """Whether something was measured, and no solver was wrong, crashed or raised."""
        return self._summary.exit_status == 0

    def summary(self) -> dict[str, Any]:
        """What `compare --json` prints."""
        return tables.as_json(self._summary)

    def rows(self) -> Iterator[dict[str, Any]]:
        """A dictionary for each attempt, as `export` gives them."""
        with RunReader(self.folder) as reader:
            yield from rows.rows(reader)

    def dataframe(self) -> pandas.DataFrame:
        """The same rows as a pandas DataFrame."""
        import pandas

        return pandas.DataFrame(self.rows(), columns=list(rows.FIELDS)).astype(
            dict.fromkeys(("count", "seed", "objective"), "Int64")
        )

    def report(self) -> Path:
        """Write `report.html`, and return its path."""
        from harness.report.page import write_report

        with RunReader(self.folder) as reader:
            return write_report(reader, summarise(reader))


def open_run(folder: str | os.PathLike[str]) -> Run:
    """Open a run folder, finished or not. No code is run."""
    return Run(folder)


def compare(
    puzzles: Puzzles | None = None,
    solvers: Solvers | None = None,
    *,
    task: Task | str = "optimal",
    limit: int = 1000,
    timeout: float = 10.0,
    memory: float | None = None,
    jobs: int = 1,
    repeat: int = 1,
    isomorphs: int = 1,
    first: int | None = None,
    sample: int | None = None,
    seed: int = 0,
    referee: str = "auto",
    out: str | os.PathLike[str] | None = None,
    resume: bool = False,
    report: bool = True,
    cluster: str | None = None,
    prove: bool = False,
    proofs: str | os.PathLike[str] | None = None,
    tags: Mapping[str, object] | None = None,
    **reading: Unpack[Reading],
) -> Run:
    """Run solvers on puzzles; judge and store every attempt. The keywords are the flags.

    `solvers` are specs, functions, or `Solver` classes or instances; a mapping gives them labels.
    """
    prove = bool(prove) or proofs is not None
    settings = Settings(
        task_named(task),
        limit,
        timeout,
        memory,
        repeat,
        isomorphs,
        first,
        sample,
        seed,
        referee,
        prove,
    )
    folder, kept = (None if each is None else Path(each) for each in (out, proofs))
    run_options = RunOptions(
        folder, resume, jobs, cluster, kept, {str(k): str(v) for k, v in (tags or {}).items()}
    )
    if puzzles is None:
        puzzles = reading.get("model") or suites.DEFAULT
    blocks, specs = blocks_of(puzzles, read_options(reading)), specs_of(solvers)
    run = Run(
        race(
            blocks,
            EVERY_FAMILY,
            specs,
            settings,
            run_options,
            "harness.compare(...), from Python",
            Quiet(python_values.warn),
        )
    )
    if report:
        run.report()
    return run
