"""Limits fall on the attempts that pass them, and on no others."""

from pathlib import Path

from support import FIXTURES, line, rows, starter

EASY = starter("easy")[:3]
HONEST = f"import sys\nsys.path.append({str(FIXTURES)!r})\nfrom rogues import honest, is_target\n"


def test_memory_that_an_import_has_freed_is_not_charged_but_a_brief_spike_is(monkeypatch):
    monkeypatch.setenv("ROGUE_TARGET", line(EASY[1]))
    Path("mine.py").write_text(
        HONEST + "b'x' * (300 << 20)\n"
        "def solve(rows):\n"
        "    b'x' * (is_target(sum(rows, [])) * 100 << 20)\n"
        "    return honest(rows)\n"
    )
    found = rows("mine.py:solve", EASY, memory=100)
    assert [row["outcome"] for row in found] == ["finished", "memout", "finished"]
