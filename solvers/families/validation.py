"""The test that most families make of their fields."""

from collections.abc import Iterable


def require_whole(what: str, numbers: Iterable[object], low: int, high: int) -> None:
    """Raise ValueError unless each of the numbers is a whole one from `low` to `high`."""
    for number in numbers:
        if type(number) is not int or not low <= number <= high:
            given = repr(number)[:20]
            raise ValueError(f"{what} must be a whole number from {low:,} to {high:,}, not {given}")
