"""Detecting a user's own `solvers` module, which Python would import in place of ours."""

from importlib.util import find_spec
from pathlib import Path


def name_clash() -> str | None:
    """Return the error message if Python would import the wrong `solvers`, or else None."""
    found, ours = find_spec("solvers"), Path(__file__).resolve().parents[1] / "solvers"
    if found is None or (found.origin and Path(found.origin).resolve().parent == ours):
        return None
    place = found.origin or next(iter(found.submodule_search_locations or ()), "solvers")
    return (
        f"your {place} hides the package `solvers` that sudoku-harness is built on. "
        "Use the `sudoku-harness` command, which works here and can load your solvers by path; "
        "or start Python with -P; or rename yours."
    )
