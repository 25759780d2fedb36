"""The process in which a solver runs. It answers requests from the harness until it is killed."""

import os
import pickle
import sys
import threading
import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from harness.isolation.calibration import Calibration
from harness.isolation.identity import identify
from harness.isolation.journal import Journal
from harness.isolation.keeper import has_children
from harness.isolation.timed_call import (
    FINISHED,
    Record,
    attempt,
    attempt_batch,
    describe_error,
    failure,
)
from harness.records.outcomes import Outcome
from solvers import Batch, BatchSolver, Puzzle, Query, Rules, Solver, SpecError, Unavailable, load
from solvers.importing import is_file
from solvers.spec import Spec


class Worker:
    """Each public method is a request. Those that run the solver say if it is still fit for use."""

    solver: Solver[Any]

    def __init__(self, journal: Journal, scratch: Path) -> None:
        self._journal, self._scratch = journal, scratch
        self._has_helpers = False
        self._calibration = Calibration()

    def load(self, spec: Spec, path: list[str], files: Mapping[str, bytes]) -> dict[str, Any] | str:
        """The solver's identity, or why it cannot be had."""
        sys.path += [entry for entry in path if entry not in sys.path]
        before = set(sys.modules)
        try:
            spec = self._unpack(spec, files) if files else spec
            self.solver = load(spec)
            identity = identify(self.solver, spec, before)
        except (SpecError, Unavailable) as error:
            return str(error)
        except BaseException as error:
            if isinstance(error, ImportError) and error.name == "solvers":
                return (
                    f"{error.msg}. The name `solvers` is ours: rename a module of yours that has it"
                )
            return f"loading it raised {describe_error(error)}"
        self._has_helpers = has_children()  # started on import, and so meant to stay
        return identity

    def run_each(self, rules: Rules, cells: bytes, query: Query, memory: int) -> bool:
        """Attempt puzzles one by one into the journal, until one fails or it is full."""
        journal, area = self._journal, rules.area
        _ = rules.groups_of  # the rules' own tables are nobody's cost
        self._calibration.start()
        for index in range(len(cells) // area):
            puzzle = Puzzle(rules, tuple(cells[index * area : (index + 1) * area]))
            journal.begin(index)
            record = attempt(self.solver, puzzle, query)
            if _peak_memory() > memory:
                record = Record(int(Outcome.MEMOUT), total_s=record.total_s)
            if littered := self._left_children():
                record = record._replace(detail=record.detail or "it left processes running")
            room = journal.append((*record, self._calibration.around_attempt()))
            if littered or record.outcome != FINISHED:
                return False
            if not room:
                break
        return True

    def run_batch(self, batch: Batch, query: Query, memory: int) -> tuple[object, bool]:
        """The attempts, or else one record for the failure of the whole batch."""
        assert isinstance(self.solver, BatchSolver)
        self._calibration.start()
        start = time.perf_counter()
        self._journal.begin(0)
        try:
            attempts = attempt_batch(self.solver, batch, query)
        except Exception as error:
            return failure(error, time.perf_counter() - start), False
        if _peak_memory() > memory:
            return Record(int(Outcome.MEMOUT), total_s=time.perf_counter() - start), False
        attempts.rows["calibration_s"] = self._calibration.around_attempt()
        return attempts, not self._left_children()

    def plan(self, rules: Rules, query: Query) -> tuple[Record | None, bool]:
        """What stands for every attempt if it declines, and whether it takes them as a batch."""
        try:
            reason = self.solver.declines(rules, query.task)
        except Exception as error:
            return failure(error, 0.0), False
        declined = Record(int(Outcome.SKIPPED), detail=str(reason)) if reason else None
        solver, derived = self.solver, query.task == "smallest"
        return declined, isinstance(solver, BatchSolver) and (solver.finds_smallest or not derived)

    def _left_children(self) -> bool:
        return not self._has_helpers and has_children()

    def _unpack(self, spec: Spec, files: Mapping[str, bytes]) -> Spec:
        """Lay out a user's files that came from another machine. The first is the solver's own."""
        paths = [self._scratch / "code" / name for name in files]
        for path, content in zip(paths, files.values(), strict=True):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        sys.path[:0] = sorted(
            {str(p) for path in paths for p in _import_roots(path, self._scratch)}
        )
        place, _, name = spec.target.rpartition(":")
        moved = spec.kind == "object" and is_file(place)
        return replace(spec, target=f"{paths[0]}:{name}") if moved else spec


def _import_roots(path: Path, top: Path) -> list[Path]:
    return [p for p in path.parents if top in p.parents and not (p / "__init__.py").exists()]


def _peak_memory() -> int:
    if sys.platform == "win32":
        return 0
    import resource

    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak if sys.platform == "darwin" else peak * 1024


def serve(journal: int | str, scratch: str) -> None:
    """Take stdin and stdout for the harness, so that a solver can neither read nor spoil them."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.dont_write_bytecode = True
    sys.argv = ["sudoku-harness"]
    worker, pid = Worker(Journal(journal), Path(scratch)), os.getpid()
    while True:
        try:
            method, arguments = pickle.load(requests)
        except EOFError:
            os._exit(0)
        reply = getattr(worker, method)(*arguments)
        if os.getpid() != pid:  # a solver forked, and the copy came back here
            os._exit(0)
        pickle.dump(reply, replies, pickle.HIGHEST_PROTOCOL)
        replies.flush()


def exit_with_parent(parent: int) -> None:
    """Where there is no `fork`, and so no keeper, a thread does what it can."""
    import psutil

    def watch() -> None:
        psutil.Process(parent).wait()
        for child in psutil.Process().children(recursive=True):
            child.kill()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
