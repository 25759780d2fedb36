"""What a loaded solver is: its version, its options, and a digest of its code."""

import ast
import hashlib
import os
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from harness.records.entrants import Entrant
from solvers import BatchSolver, Solver
from solvers.adapters.capabilities import Capabilities
from solvers.importing import OURS, is_file, without_ids
from solvers.options import option_names, option_values
from solvers.registry import is_built_in
from solvers.spec import Spec

CODE_SUFFIXES = frozenset(
    {".py", ".sh", ".js", ".mjs", ".ts", ".rb", ".pl", ".php", ".lua", ".r", ".jl", ".ps1", ".lp"}
    | {".jar", ".class", ".java", ".kts", ".dll", ".so", ".wasm", ".go", ".hs", ".ml", ".mzn"}
)


def identify(solver: Solver[Any], spec: Spec, modules_before: set[str]) -> Entrant:
    """Describe a solver. Of the modules that it imported, only the user's own are fingerprinted."""
    built_in = is_built_in(spec)
    files = [] if built_in else _users_files(solver, spec, modules_before)
    ours = [*OURS.glob("*.py"), *_our_files()] if built_in else []
    digests = [hashlib.sha256(without_ids(spec.payload)).digest()]
    for path in {*files, *ours, *_with_siblings(solver.sources())}:
        digests.append(file_digest(path))
    fingerprint = hashlib.sha256(b"".join(sorted(digests))).hexdigest()[:16]
    return Entrant(
        label=spec.label,
        spec=spec.text,
        about=(type(solver).__doc__ or "").strip().partition("\n")[0],
        version=str(solver.version()),
        options=option_values(solver),
        engine=str(solver.engine or f"user:{fingerprint}"),
        trusted=built_in,
        batches=isinstance(solver, BatchSolver),
        keeps_time=isinstance(solver, BatchSolver) and solver.keeps_time,
        starts_processes=solver.starts_processes,
        fingerprint=fingerprint,
        files=[str(path) for path in files if not _is_installed(path)],
        seed=_seed(solver),
        convention=solver.convention() if isinstance(solver, Capabilities) else "",
        load_failure=spec.target if spec.kind == "unloadable" else "",
    )


def _seed(solver: Any) -> int | None:
    """A backend for several engines says with `has_seed` whether the chosen one takes a seed."""
    if "seed" not in option_names(type(solver)) or not getattr(solver, "has_seed", True):
        return None
    seed = solver.seed or 0
    return seed if type(seed) is int and 0 <= seed < 2**62 else None


def program_files(solver: Solver[Any], spec: Spec) -> dict[Path, bytes]:
    """The digest of each file of code that the solver may read again for every attempt."""
    files = _with_siblings(solver.sources())
    if spec.is_command:  # A command may also name files that the program writes.
        files = set(filter(is_code, files))
    return {path.absolute(): file_digest(path) for path in files}


def is_code(path: Path) -> bool:
    return path.suffix.lower() in CODE_SUFFIXES or os.access(path, os.X_OK)


def file_digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _our_files() -> Iterator[Path]:
    for folder in ("model", "sudoku", "encodings", "search", "engines", "adapters"):
        yield from (
            p for p in (OURS / folder).rglob("*") if p.suffix in (".py", ".c", ".h", ".mzn")
        )


def _users_files(solver: Solver[Any], spec: Spec, modules_before: set[str]) -> list[Path]:
    defined_in = getattr(getattr(solver, "function", type(solver)), "__module__", None)
    found = set()
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if name not in modules_before and isinstance(file, str) and Path(file).is_file():
            path = Path(file).resolve()
            if OURS not in path.parents and (name == defined_in or not _is_installed(path)):
                found.add(path)
    place = spec.target.rpartition(":")[0]
    if spec.kind == "object" and is_file(place):
        found.add(Path(place).resolve())
    return sorted(_with_siblings(found))


def _is_installed(path: Path) -> bool:
    library = Path(sysconfig.get_path("stdlib")).resolve()
    return library in path.parents or bool({"site-packages", "dist-packages"} & set(path.parts))


def _with_siblings(files: Iterable[Path]) -> set[Path]:
    """Add the neighbouring files that these import, perhaps only later, inside a function."""
    found, unread = set(files), list(files)
    while unread:
        path = unread.pop()
        for name in _imported_names(path):
            for folder in (path.parent, path.parent.parent):
                stem = folder.joinpath(*name.split("."))
                for sibling in (stem.with_name(f"{stem.name}.py"), stem / "__init__.py"):
                    if sibling not in found and OURS not in sibling.parents and sibling.is_file():
                        found.add(sibling)
                        unread.append(sibling)
    return found


def _imported_names(path: Path) -> Iterator[str]:
    if path.suffix != ".py" or _is_installed(path) or OURS.parent / "harness" in path.parents:
        return
    try:
        tree = ast.parse(path.read_bytes())
    except SyntaxError:  # It has not been imported yet, or loading would have failed.
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            prefix = [node.module] if node.module else []
            yield from prefix
            yield from (".".join([*prefix, alias.name]) for alias in node.names)
