"""Setting up a user's Python files that were sent from another machine."""

import sys
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from solvers.importing import is_file
from solvers.spec import Spec


def unpack(spec: Spec, files: Mapping[str, bytes], scratch: Path) -> Spec:
    """Write the files under `scratch`, and return a spec that finds the solver there."""
    paths = [scratch / "code" / name for name in files]
    for path, content in zip(paths, files.values(), strict=True):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    sys.path[:0] = sorted({str(root) for path in paths for root in _import_roots(path, scratch)})
    place, _, name = spec.target.rpartition(":")
    moved = spec.kind == "object" and is_file(place)
    return replace(spec, target=f"{paths[0]}:{name}") if moved else spec


def _import_roots(path: Path, top: Path) -> list[Path]:
    return [p for p in path.parents if top in p.parents and not (p / "__init__.py").exists()]
