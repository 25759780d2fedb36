"""Making instances of any family but Sudoku from a seed."""

from collections.abc import Callable, Iterator
from random import Random

from harness.records.blocks import AnyBlock, Block
from harness.records.errors import BrokenRule, HarnessError
from solvers import Instance
from solvers.instance import MOST_VARIABLES


def generate_instances(
    family: type[Instance],
    size: int | None,
    fill: float | None,
    count: int,
    seed: int,
    warn: Callable[[str], None],
) -> Iterator[AnyBlock]:
    """Yield `count` instances. Instance N is the same however many are asked for."""
    for number in range(1, count + 1):
        random = Random(f"{seed}/{size}/{fill}/{number}")
        unused = random.getstate()
        instance = _make(family, size, fill, random)
        words = [family.family, *instance.parameters.values()]
        is_random = random.getstate() != unused
        if is_random or count > 1:
            words += [seed, number]
        if number == 2 and not is_random:
            warn(f"there is only one {instance}, so all {count} are the same: vary --size instead")
        yield Block.of_instance(instance, "generated", number, "-".join(map(str, words)))


def _make(family: type[Instance], size: int | None, fill: float | None, random: Random) -> Instance:
    try:
        instance = family.generate(size, fill, random)
        width = instance.width
    except ValueError as error:
        raise HarnessError(f"--family {family.family}: {error}") from None
    except Exception as error:  # A user may have written the family.
        raise BrokenRule.of(family.family, "could not generate a problem", error) from error
    if width > MOST_VARIABLES:
        raise HarnessError(f"{instance} has more than {MOST_VARIABLES:,} variables, the limit")
    return instance
