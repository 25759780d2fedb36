"""Making text safe to show."""

import re


def printable(text: str) -> str:
    """Text from a user's file or solver, with control characters spelt out and so made harmless."""
    unsafe = r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
    return re.sub(unsafe, lambda match: ascii(match[0])[1:-1], text)
