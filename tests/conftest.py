import os
import secrets
import subprocess
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings
from support import COMMAND

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Each test works in an empty folder."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def corpora():
    if not os.environ.get("SUDOKU_CORPORA"):
        pytest.skip("set SUDOKU_CORPORA to the folder of public puzzles")
    return Path(os.environ["SUDOKU_CORPORA"])


@pytest.fixture
def cli():
    """Runs the real command, checks its exit status, and that it showed no traceback."""

    def run(*arguments, stdin="", status=0):
        done = subprocess.run(
            [*COMMAND, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stdout + done.stderr
        return done

    return run


@pytest.fixture
def mark(monkeypatch):
    """A token that every process started by the test inherits. See `marked_processes`."""
    monkeypatch.setenv("TEST_MARK", token := secrets.token_hex(8))
    return token
