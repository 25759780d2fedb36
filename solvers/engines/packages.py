"""Finding out whether an engine's Python package is installed, and which package it is."""

import re
from importlib import import_module
from itertools import chain
from pathlib import Path
from types import ModuleType

from solvers.errors import Unavailable


def installed_version(distribution: str, module: str) -> str:
    """Import `module`, and return the name and version of the distribution that provides it.

    That is usually `distribution`, but another one may install a module of the same name.
    """
    try:
        imported = import_module(module)
    except ImportError as error:
        raise Unavailable(f"pip install {distribution} ({error})") from error
    if not (provider := _provider(imported, distribution)):
        place = imported.__file__ or module
        raise Unavailable(f"pip install {distribution} ({place} is not from an installed package)")
    return provider


def _provider(module: ModuleType, expected: str) -> str | None:
    """Go by the file's checksum, because two distributions may have overwritten each other."""
    from importlib.metadata import distributions, packages_distributions

    if not module.__file__:  # a bare folder of that name
        return None
    entry = _record_entry(Path(module.__file__))
    candidates = chain(distributions(name=expected), distributions())
    found = next((each for each in candidates if entry in (each.read_text("RECORD") or "")), None)
    if not found:  # system packages and editable installs keep no checksums
        names = packages_distributions().get(module.__name__.partition(".")[0], [expected])
        found = next(iter(distributions(name=names[0])), None)
    return f"{re.sub(r'[-_.]+', '-', found.name).lower()} {found.version}" if found else None


def _record_entry(path: Path) -> str:
    """The text by which the RECORD file of an installed wheel lists this file."""
    from base64 import urlsafe_b64encode
    from hashlib import sha256

    checksum = urlsafe_b64encode(sha256(path.read_bytes()).digest()).rstrip(b"=").decode()
    return f"{path.parent.name}/{path.name},sha256={checksum},"
