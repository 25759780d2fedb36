"""Lists and ranges of numbers, as `--size` and `--fill` take them."""

import re
from decimal import Decimal

from harness.records.errors import HarnessError

MOST_NUMBERS = 10_000
NUMBER = (
    r"\s*([-+]?(?:[0-9]{1,18}(?:\.(?!\.)[0-9]{0,30})?|\.[0-9]{1,30})(?:[eE][-+]?[0-9]{1,2})?)\s*"
)
ITEM = re.compile(rf"{NUMBER}(?:\.\.{NUMBER}(?::{NUMBER})?)?")


def parse_sizes(text: str) -> list[int]:
    numbers = _parse("--size", text, "8,12 or 8..32:8")
    if any(number != int(number) for number in numbers):
        raise HarnessError(f"--size takes whole numbers, not {text!r}")
    return list(map(int, numbers))


def parse_fills(text: str) -> list[float]:
    return list(map(float, _parse("--fill", text, "0.4,0.5 or 0.3..0.6:0.1")))


def _parse(flag: str, text: str, examples: str) -> list[Decimal]:
    """Each number once. They are decimals, so that 0.1..0.3:0.1 ends at exactly 0.3."""
    numbers: list[Decimal] = []
    for item in text.split(","):
        if not (found := ITEM.fullmatch(item)):
            raise HarnessError(f"{flag} takes a number, or several as in {examples}, not {text!r}")
        first, last, step = map(Decimal, (found[1], found[2] or found[1], found[3] or 1))
        if last < first or step <= 0:
            raise HarnessError(f"{flag} {item}: a range must go upwards, by a step above 0")
        if not found[3] and last - first != int(last - first):
            raise HarnessError(f"{flag} {item}: give the step too, as in {item}:0.1")
        if len(numbers) + (last - first) / step >= MOST_NUMBERS:
            raise HarnessError(f"{flag} takes at most {MOST_NUMBERS:,} numbers")
        numbers += (first + step * at for at in range(int((last - first) // step) + 1))
    return list(dict.fromkeys(numbers))
