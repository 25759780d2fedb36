"""Speed and memory targets. Ratios are measured side by side, since machines drift."""

import os
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    print()


@pytest.fixture(scope="session")
def corpora():
    if not os.environ.get("SUDOKU_CORPORA"):
        pytest.skip("set SUDOKU_CORPORA to the folder of public puzzles")
    return Path(os.environ["SUDOKU_CORPORA"], "corpora")
