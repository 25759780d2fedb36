"""Reads XCSP3 files, with the parser of pycsp3.

Importing pycsp3 patches Python's built-in types and sets it to write a file at exit. So it is only
ever imported by `__main__.py`, in a process of its own, in an empty folder. A user's file is
read under limits of time and memory.
"""

import atexit
import marshal
import os
import subprocess
import sys
import sysconfig
from contextlib import ExitStack
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from harness.isolation.tools import OverLimit, run_tool
from harness.records.errors import InputError
from solvers import Instance
from solvers.families import Xcsp3
from solvers.source_file import SourceFile

MOST_CHARACTERS = 50_000_000
MOST_SECONDS = 120
PARSER = [sys.executable, "-m", __name__]


def read_xcsp3(text: str, source: str) -> Instance:
    """Raise InputError if the text is not XCSP3, or uses a construct that we lack."""
    if len(text) > MOST_CHARACTERS:
        raise InputError(source, None, f"XCSP3 is read up to {MOST_CHARACTERS:,} characters")
    _require_pycsp3(source)
    match marshal.loads(_run_parser(text, source)):
        case (line, cause):
            raise InputError(source, line, cause)
        case fields:
            try:
                return Xcsp3(**fields)
            except ValueError as error:
                raise InputError(source, None, str(error)) from None


def read_own_xcsp3(text: str) -> Instance:
    """Read a small file that we wrote, or raise ValueError.

    It needs no limits, so one process reads all such files, and each takes about a millisecond.
    """
    questions, answers = _kept_parser()
    try:
        marshal.dump(text.encode(), questions)
        questions.flush()
        answer = marshal.load(answers)
    except BaseException:  # The next file must not get the answer to this one.
        _kept_parser.cache_clear()
        raise
    if isinstance(answer, tuple):
        raise ValueError(answer[1])
    return Xcsp3(**answer).with_source_file(SourceFile.of(text.encode()))


def _require_pycsp3(source: str) -> None:
    if not find_spec("pycsp3"):
        cause = "reading XCSP3 needs pycsp3: pip install 'sudoku-harness[xcsp3]'"
        raise InputError(source, None, cause)


@cache
def _kept_parser() -> tuple[IO[bytes], IO[bytes]]:
    """The input and the output of a parser's process, which ends when ours does."""
    _require_pycsp3("XCSP3")
    atexit.register((stack := ExitStack()).close)
    folder, pipe = stack.enter_context(TemporaryDirectory()), subprocess.PIPE
    parser = stack.enter_context(
        subprocess.Popen(
            PARSER, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, **_within(folder)
        )
    )
    assert parser.stdin and parser.stdout
    return parser.stdin, parser.stdout


def _within(folder: str) -> dict[str, Any]:
    """The arguments for a process that runs in this folder, and imports what we do.

    A plug-in's folder leads our import path, and must not hide the standard library there.
    """
    first = sysconfig.get_path("stdlib"), Path(__file__).parents[4]
    folders = [*first, *(Path(each).resolve() for each in sys.path if each)]
    return {"cwd": folder, "env": os.environ | {"PYTHONPATH": os.pathsep.join(map(str, folders))}}


def _run_parser(text: str, source: str) -> bytes:
    question = marshal.dumps(text.encode(errors="replace"))
    try:
        with TemporaryDirectory() as folder:
            finished = run_tool(PARSER, MOST_SECONDS, stdin=question, **_within(folder))
    except OverLimit as over:
        raise InputError(source, None, f"the XCSP3 parser {over}") from None
    if finished.returncode or not finished.stdout:
        said = finished.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        cause = f"the XCSP3 parser stopped: {said or f'exit status {finished.returncode}'}"
        raise InputError(source, None, cause)
    return finished.stdout
