"""Where pages and figures are written, and how."""

import os
from contextlib import suppress
from pathlib import Path

from harness.records.errors import StoreError
from harness.store.reader import RunReader


def usual_folder(run: RunReader) -> Path:
    """The page and the figures of a subset must not replace those of the whole run."""
    return run.folder if run.is_whole else run.folder / "subset"


def save(path: Path, content: bytes) -> Path:
    """Write a file through a temporary one, so that it is never left half written."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(content)
        return draft.replace(path)
    except OSError as error:
        raise StoreError(f"{path}: cannot be written: {error.strerror}") from error
    finally:
        with suppress(OSError):
            draft.unlink()
