"""Reading FlatZinc. `syntax` parses it, `declarations` and `predicates` give it its meaning, and
`reader` puts the instance together."""

from harness.formats.instances.flatzinc.reader import read_flatzinc

__all__ = ["read_flatzinc"]
