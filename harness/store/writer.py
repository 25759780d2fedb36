"""Writing a run. One writer holds a folder at a time."""

import hashlib
import json
import sqlite3
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any, Self

import numpy as np

from harness import __version__
from harness.formats.sudoku.rules_json import rules_to_json
from harness.records.attempts import Attempts
from harness.records.blocks import Block
from harness.records.entrants import Entrant
from harness.records.errors import StoreError
from harness.records.judgement import Judgement
from harness.records.settings import Settings
from harness.store import schema
from harness.store.attempt_blobs import encode
from harness.store.lock import FolderLock
from harness.store.schema import explained, pack, pack_json

COMMIT_EVERY = 0.4


class Digest:
    """A digest of the puzzles, and of the solutions and counts that their files state.

    It depends on where the blocks end, which `repack` keeps the same from run to run.
    """

    def __init__(self) -> None:
        self._hash = hashlib.sha256()
        self.puzzles = 0

    def add(self, block: Block) -> None:
        self._hash.update(json.dumps(rules_to_json(block.batch.rules)).encode())
        for array in (block.batch.cells, block.solutions, block.counts):
            self._hash.update(b"-" if array is None else array.tobytes())
        self.puzzles += len(block)

    def __str__(self) -> str:
        return self._hash.hexdigest()


class RunWriter:
    def __init__(self, folder: Path) -> None:
        self.folder, self.path = folder, folder / schema.FILE_NAME
        with explained(folder):
            if folder.exists() and not folder.is_dir():
                raise StoreError(f"{folder}: is a file, and a run needs a folder")
            folder.mkdir(parents=True, exist_ok=True)
            self._lock = FolderLock(folder)
        self._database: sqlite3.Connection | None = None
        self._committed = time.monotonic()
        self._spills = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        try:
            self.commit()
        finally:
            self._disconnect()
            self._lock.release()

    def begin_run(
        self,
        blocks: Iterable[tuple[int, Block]],
        settings: Settings,
        entrants: Sequence[Entrant],
        command: str,
        jobs: int,
    ) -> None:
        """Store the puzzles and all about the run, wholly or not at all.

        Each block comes with its isomorph number. Number 0 is the original, and its other isomorphs
        follow it directly.
        """
        self._spills = True  # ten million puzzles must not wait in memory
        try:
            for statement in schema.TABLES.split(";\n"):
                self._execute(statement)
            self._execute(f"PRAGMA user_version = {schema.VERSION}")
            self._execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
            digest = Digest()
            first = 0
            for isomorph, block in blocks:
                if isomorph == 0:
                    first = digest.puzzles
                    digest.add(block)
                self._add_block(block, first, isomorph)
            about = {
                "settings": asdict(settings),
                "entrants": [asdict(entrant) | {"files": []} for entrant in entrants],
                "puzzles": digest.puzzles,
                "digest": str(digest),
                "command": command,
                "started": datetime.now().astimezone().isoformat(timespec="seconds"),
                "version": __version__,
                "jobs": jobs,
            }
            for key, value in about.items():
                self._insert("run", key, json.dumps(value))
            self.commit()
        finally:
            self._spills = False
            self._disconnect()

    def add_attempts(
        self, block: int, series: int, start: int, attempts: Attempts, machine: Mapping[str, Any]
    ) -> None:
        host = machine["host"]
        self._execute("INSERT OR IGNORE INTO hosts VALUES (?, ?)", host, json.dumps(machine))
        self._insert("attempts", block, series, start, len(attempts), host, *encode(attempts))

    def add_verdicts(self, block: int, start: int, judgement: Judgement) -> None:
        notes = pack_json({"reasons": judgement.reasons, "file": judgement.file_faults})
        size = judgement.verdicts.shape[1]
        self._insert("verdicts", block, start, size, pack(judgement.verdicts), notes)

    def commit_if_due(self) -> None:
        if time.monotonic() - self._committed > COMMIT_EVERY:
            self.commit()

    def commit(self) -> None:
        if self._database and self._database.in_transaction:
            with explained(self.path):
                self._database.commit()
        self._committed = time.monotonic()

    def _add_block(self, block: Block, first: int, isomorph: int) -> None:
        rules = block.batch.rules
        self._insert(
            "blocks",
            *(None, first, len(block), isomorph),
            json.dumps({"size": rules.size} | rules_to_json(rules)),
            json.dumps(block.source),
            pack(np.diff(block.lines, prepend=0).astype("<i8")),
            None if block.ids is None else pack_json(block.ids.tolist()),
            None if block.counts is None else pack(block.counts.astype("<i8")),
            pack(block.batch.cells, compress=False),
            None if block.solutions is None else pack(block.solutions, compress=False),
        )

    def _insert(self, table: str, *values: object) -> None:
        self._execute(f"INSERT INTO {table} VALUES ({', '.join('?' * len(values))})", *values)

    def _execute(self, sql: str, *arguments: object) -> None:
        with explained(self.path):
            if not self._database:
                self._database = schema.connect(self.path, create=True)
                # Writing before the commit locks readers out, and this process is also a reader.
                self._database.execute(f"PRAGMA cache_spill = {self._spills}")
            if not self._database.in_transaction:
                self._database.execute("BEGIN")
            self._database.execute(sql, arguments)

    def _disconnect(self) -> None:
        """What was not committed is rolled back, and a file that holds nothing is removed."""
        if self._database:
            self._database.close()
            self._database = None
        with suppress(OSError):
            if not self.path.stat().st_size:
                self.path.unlink()
