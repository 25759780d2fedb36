"""The stand-in that gives a file its row in the results, though the file could not be loaded."""

from typing import NoReturn

from solvers.errors import Crashed
from solvers.interface import Solver


class Unloadable(Solver[object]):
    """A file that could not be loaded."""

    def __init__(self, reason: str) -> None:
        self.reason = reason

    def _fail(self, *_: object) -> NoReturn:
        raise Crashed(f"it could not be loaded: {self.reason}")

    understands = declines = declines_instance = search = _fail  # type: ignore[assignment]
