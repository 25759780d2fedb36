"""Having a DRAT proof verified by a checker that other people wrote."""

import shutil
import subprocess
from pathlib import Path

DRAT_TRIM, DRATIFY = "drat-trim", "dratify"


class NoProof(Exception):
    """The message says why nothing was proved."""


def verify(formula: Path, proof: Path) -> str:
    """Return the name of the checker that verified the proof, or raise `NoProof`."""
    program = shutil.which(DRAT_TRIM)
    checker = DRAT_TRIM if program else DRATIFY
    objection = _ask_drat_trim(program, formula, proof) if program else _ask_dratify(formula, proof)
    if objection:
        raise NoProof(f"{checker} did not accept the proof: {objection}")
    return checker


def _ask_drat_trim(program: str, formula: Path, proof: Path) -> str | None:
    """Only its verdict line counts, since it exits with 0 after some errors."""
    try:
        done = subprocess.run(
            [program, formula, proof], capture_output=True, text=True, errors="replace"
        )
    except OSError as error:
        return f"it could not be run: {error.strerror}"
    lines = done.stdout.splitlines()
    if [line for line in lines if line.startswith("s ")] == ["s VERIFIED"]:
        return None
    said = [line for line in lines + done.stderr.splitlines() if line.strip()]
    complaints = [line for line in said if "ERROR" in line or "failed" in line]
    return (complaints[:1] or said[-1:] or ["it printed nothing"])[0][:200]


def _ask_dratify(formula: Path, proof: Path) -> str | None:
    from dratify import check_proof, parse_dimacs

    try:
        result = check_proof(parse_dimacs(formula.read_text()), proof.read_text())
    except ValueError as error:
        return str(error)
    return None if result.ok else result.reason or "it gave no reason"
