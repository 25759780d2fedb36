"""Workers on hosts that lack something, or that hand them something they should not get."""

import os

from support import rows, starter

EASY = starter("easy")[:1]


def test_a_python_without_memfd_create(monkeypatch):
    monkeypatch.delattr(os, "memfd_create", raising=False)
    assert rows("table", EASY)[0]["verdict"] == "correct"
