"""Whether an engine's Python package is there."""

from importlib import import_module

from solvers.errors import Unavailable


def installed_version(distribution: str, module: str) -> str:
    """Import `module`, and name the version of the `distribution` that brings it."""
    from importlib.metadata import version

    try:
        import_module(module)
        return f"{distribution} {version(distribution)}"
    except ImportError as error:  # a missing distribution is one too
        raise Unavailable(f"pip install {distribution} ({error})") from error
