"""What every page shares: its templates, the chart library, and how it is saved."""

import os
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import altair as alt
import jinja2
import vl_convert

from harness.formats.printable import printable
from harness.records.errors import StoreError

VEGA_LITE = alt.SCHEMA_VERSION.rpartition(".")[0]


def render(template: str, **values: object) -> bytes:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template(template).render(libraries=_libraries(), **values).encode()


def _libraries() -> str:
    """Return Vega, Vega-Lite and Vega-Embed as one script.

    Bundling them takes seconds, so the result is kept in the user's cache folder. The page must
    carry their licences, which are in `vega_notices.txt`.
    """
    cache = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    path = cache / "sudoku-harness" / f"vega-{version('vl-convert-python')}-{VEGA_LITE}.js"
    with suppress(OSError, UnicodeError):
        return path.read_text(encoding="utf-8")
    bundle = vl_convert.javascript_bundle(vl_version=VEGA_LITE)  # type: ignore[call-arg]
    script = bundle.replace("</script", "<\\/script")
    with suppress(StoreError):
        save(path, script.encode())
    return script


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
