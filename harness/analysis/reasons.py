"""Telling whether two failures were given the same reason."""

import re

GRID = r"(?=[A-Z.]{0,35}\d)[\dA-Z.]{16,}"
QUOTED = r"""'[^']*'|"[^"]*"|\[[^\]]*\]"""
PARTICULARS = re.compile(rf"{GRID}|0x\w+|\br\d+c\d+|(?<!line )\b\d+|{QUOTED}")
"""What differs between two messages of one fault: grids, numbers, cells and quoted values."""
LISTS = re.compile(r"[-.…]*…(?:(?:,? and |, ?| )?[-.…]*…)*")


def without_particulars(reason: str) -> str:
    """Its first line, with an ellipsis for each particular or list of them."""
    return LISTS.sub("…", PARTICULARS.sub("…", reason.partition("\n")[0]))
