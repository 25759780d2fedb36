"""Comparing solvers, and opening a stored run."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from harness.analysis.summary import Summary, summarise
from harness.api.inputs import Reading, blocks_of, member, read_options, task_named
from harness.api.logs import read_logs
from harness.formats import python_values
from harness.formats.known import read_known
from harness.formats.python_models import made_by, python_models
from harness.formats.python_values import Puzzles
from harness.generating import suites
from harness.isolation.tools import limited_to
from harness.records.errors import HarnessError
from harness.records.fields import Field
from harness.records.known import KnownResult
from harness.records.settings import Settings
from harness.records.shards import Shard
from harness.report import commentary, exports, rows
from harness.running.race import Observer, RunOptions, race
from harness.running.specs import Solvers, specs_of
from harness.running.varying import varied
from harness.store.subset import Subset
from solvers import Task
from solvers.options import spell

if TYPE_CHECKING:
    import pandas


class Figure:
    """One figure of a run. A notebook draws it."""

    def __init__(self, vega_lite: dict[str, Any]) -> None:
        self.vega_lite = vega_lite
        """Its specification, which Altair's `Chart.from_dict` takes."""

    def save(self, path: str | os.PathLike[str]) -> Path:
        """Write it as SVG, PNG or PDF, as the path's suffix says."""
        from harness.report.charts import picture
        from harness.report.saving import save

        if (kind := Path(path).suffix[1:].lower()) not in ("svg", "png", "pdf"):
            raise HarnessError(f"{path}: a figure's name must end in .svg, .png or .pdf")
        return save(Path(path), picture(self.vega_lite, kind))

    def _repr_svg_(self) -> str:
        from harness.report.charts import picture

        return picture(self.vega_lite, "svg").decode()


class Run:
    """A stored run. Get one from `compare` or `open_run`."""

    def __init__(self, folder: str | os.PathLike[str], known: Iterable[KnownResult] = ()) -> None:
        self.folder, self._known = Path(folder), list(known)
        self._labels: list[str] = []
        self._where: dict[str, list[str]] = {}
        self._by: list[Field] = []
        with self._open() as reader:
            self.folder = reader.folder

    def __repr__(self) -> str:
        return f"<Run {self.folder}: {self.headline}>"

    def _repr_html_(self) -> str:
        from harness.report.markup import as_html

        return as_html(self._summary)

    def _open(self) -> Subset:
        reader = Subset(self.folder, self._labels, self._where)
        reader.known = self._known or reader.known
        return reader

    @cached_property
    def _summary(self) -> Summary:
        with self._open() as reader:
            return summarise(reader, self._by)

    def only(self, *solvers: str, **where: object) -> Run:
        """The same run with only these solvers, and only such problems, as in `size=[9, 16]`."""
        return self._view(list(solvers) or self._labels, self._where | _as_text(where), self._by)

    def by(self, *fields: str) -> Run:
        """The same run with a table and a figure by a field, such as `size` or `model`."""
        return self._view(self._labels, self._where, [member(Field, "field", f) for f in fields])

    def _view(self, labels: list[str], where: dict[str, list[str]], by: list[Field]) -> Run:
        view = Run(self.folder, self._known)
        view._labels, view._where, view._by = labels, where, by
        view._open().close()  # This refuses a solver or a value that the run does not have.
        return view

    @property
    def headline(self) -> str:
        """Who leads, by how much, and what that shows."""
        return commentary.headline(self._summary)

    @property
    def ok(self) -> bool:
        """Whether something was measured, and no solver was wrong, crashed or raised."""
        return self._summary.exit_status == 0

    def summary(self) -> dict[str, Any]:
        """What `compare --json` prints."""
        return exports.as_json(self._summary)

    def rows(self) -> Iterator[dict[str, Any]]:
        """A dictionary for each attempt, as `export` gives them."""
        with self._open() as reader:
            yield from rows.rows(reader)

    def logs(self, *problems: str | int) -> Iterator[dict[str, Any]]:
        """What each attempt printed, as `logs --json` gives it. A problem is an id or an index."""
        with self._open() as reader:
            yield from read_logs(reader, list(map(str, problems)))

    def dataframe(self) -> pandas.DataFrame:
        """The same rows as a pandas DataFrame, with a column for each parameter and counter.

        One whose name is taken by another column gets `_` at its end.
        """
        import pandas

        with self._open() as reader:
            frame = pandas.DataFrame(rows.rows(reader), columns=list(rows.FIELDS))
            stated = {entry.first: reader.kinds[entry.id].parameters for entry in reader.blocks}
        # Only an instance has parameters of its own, and it is alone in its block.
        own = [
            {k: v for k, v in stated.get(at, {}).items() if k not in tuple(Field)}
            for at in frame["index"]
        ]
        for more in (own, frame["stats"].tolist()):
            added = pandas.DataFrame(more, index=frame.index)
            frame = frame.join(added.rename(columns={name: f"{name}_" for name in frame.columns}))
        return frame.astype(dict.fromkeys(("count", "seed", "objective", "bound"), "Int64"))

    def figures(self) -> dict[str, Figure]:
        """Its figures, by name."""
        from harness.report import charts
        from harness.report.figure_data import FigureData

        with self._open() as reader:
            drawn = charts.figures(FigureData(reader, summarise(reader, self._by)))
        return {name: Figure(each) for name, each in drawn.items()}

    def report(self) -> Path:
        """Write `report.html`, and return its path."""
        from harness.report.page.report import write_report

        with self._open() as reader:
            return write_report(reader, summarise(reader, self._by))


def _as_text(values: Mapping[str, object]) -> dict[str, list[str]]:
    """Spell each value, or each of a list of values, as a flag would."""
    return {
        name: list(
            map(spell, each if isinstance(each, Iterable) and not isinstance(each, str) else [each])
        )
        for name, each in values.items()
    }


def open_run(folder: str | os.PathLike[str], known: str | os.PathLike[str] | None = None) -> Run:
    """Open a run folder, finished or not. No code is run.

    `known` is a file of published results, to use in place of any that the run has.
    """
    return Run(folder, read_known(known))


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
    shard: str | tuple[int, int] | None = None,
    report: bool = True,
    cluster: object = None,
    prove: bool = False,
    proofs: str | os.PathLike[str] | None = None,
    tags: Mapping[str, object] | None = None,
    seeds: int = 1,
    logs: bool = False,
    vary: Mapping[str, Iterable[object]] | None = None,
    known: str | os.PathLike[str] | None = None,
    **reading: Unpack[Reading],
) -> Run:
    """Run solvers on puzzles; judge and store every attempt. The keywords are the flags.

    `solvers` are specs, functions, or `Solver` classes or instances; a mapping gives them labels.
    `cluster` may also be one of Dask's cluster objects.
    """
    task, prove = task_named(task), bool(prove) or proofs is not None
    settings = Settings(
        *(task, limit, timeout, memory, repeat, isomorphs, first, sample, seed),
        *(referee, prove, seeds, bool(logs)),
    )
    folder, kept = (None if each is None else Path(each) for each in (out, proofs))
    labels = {str(name): str(text) for name, text in (tags or {}).items()}
    options = RunOptions(
        *(folder, resume, jobs, cluster, kept, labels),
        known=read_known(known),
        shard=Shard.of(shard),
        is_demo=puzzles is None and not reading.get("model"),
    )
    if models := python_models(reading.get("model")):
        blocks = made_by(models, puzzles)
    else:
        reading.setdefault("flatten_memory", memory)
        how = read_options(reading, comparing=True)
        blocks = blocks_of((how.model or suites.DEFAULT) if puzzles is None else puzzles, how)
    specs = varied(specs_of(solvers), _as_text(vary or {}), python_values.warn)
    command = "harness.compare(...), from Python"
    with limited_to(memory):  # the puzzles are read as the race stores them
        run = Run(race(blocks, specs, settings, options, command, Observer(python_values.warn)))
    if report and run._summary.size:  # A shard may have no problems.
        run.report()
    return run
