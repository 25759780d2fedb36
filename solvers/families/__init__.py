"""The built-in families of instances. Each is one short file, which a user can copy."""

from solvers.families.primitives import Primitives
from solvers.families.queens import Queens

__all__ = ["Primitives", "Queens"]
