"""A progress bar on stderr; or, where that is no terminal, a line now and then."""

import time
from pathlib import Path
from typing import Self

from rich import progress
from rich.console import Console

from harness.cli.streams import tell, warn

LINE_EVERY = 30.0
REFEREEING = "mostly refereeing (--referee none skips it)"


class Progress:
    def __init__(self) -> None:
        self.folder: Path | None = None
        self._bar = progress.Progress(
            progress.BarColumn(bar_width=24),
            progress.MofNCompleteColumn(),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.description}", markup=False),
            console=Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            refresh_per_second=4,
        )
        self._task = self._bar.add_task("starting", total=None)
        self._began = self._told = time.monotonic()
        self._refereeing_s, self._warned = 0.0, False

    def __enter__(self) -> Self:
        if self._bar.console.is_terminal:
            self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar.console.is_terminal:
            self._bar.stop()

    def warn(self, message: str) -> None:
        warn(message)

    def begin(self, folder: Path, done: int, total: int) -> None:
        self.folder, self._began = folder, time.monotonic()
        self._bar.update(self._task, description="attempts", completed=done, total=total)
        if done:
            tell(f"Resuming {folder}: {done:,} of {total:,} attempts are stored.")

    def advance(self, attempts: int, refereeing_s: float) -> None:
        self._refereeing_s += refereeing_s
        dominates = self._refereeing_s > max(1.0, (time.monotonic() - self._began) / 2)
        self._bar.update(
            self._task, advance=attempts, description=REFEREEING if dominates else "attempts"
        )
        due = time.monotonic() - self._told > LINE_EVERY or (dominates and not self._warned)
        if due and not self._bar.console.is_terminal:
            task = self._bar.tasks[0]
            tell(
                f"{task.completed:,.0f} of {task.total:,.0f} attempts"
                + f", {REFEREEING}" * dominates
            )
            self._told, self._warned = time.monotonic(), self._warned or dominates
