"""Making text safe to show."""

import re

UNSAFE = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
"""Control characters, line separators, direction overrides, and what cannot be encoded."""


def printable(text: str) -> str:
    """Spell out the control characters in text from a user's file or solver, as Python does."""
    if text.isprintable():
        return text
    return re.sub(UNSAFE, lambda match: ascii(match[0])[1:-1], text)
