"""An instance as a JSON object: its family, and its fields."""

from solvers import Instance


def instance_to_json(instance: Instance) -> dict[str, object]:
    return {"family": instance.family, **instance.arguments}
