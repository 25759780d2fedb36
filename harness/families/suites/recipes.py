"""How the built-in suites are made. Run this module to write them again."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from harness.families import suites
from harness.families.sudoku.generate import Recipe, generate
from harness.families.sudoku.mixes import Mix
from harness.formats.options import Kind, Variant
from harness.formats.sudoku.write import json_line

VARIANTS = {
    "thermometer": 0.12,
    "arrow": 0.12,
    "whisper": 0.16,
    "renban": 0.17,
    "kropki": 0.1,
    "xv": 0.12,
    "sandwich": 0.28,
    "little-killer": 0.15,
    "anti-knight": 0.18,
    "non-consecutive": 0.16,
    "windoku": 0.2,
    "futoshiki": 0.32,
    "kenken": 0.03,
    "skyscraper": 0.31,
    "thermometer+anti-king": 0.1,
}
"""Each mix with its share of givens. With fewer, the slowest default solvers run out of time."""


def _mixed(rules: str, fill: float) -> Recipe:
    mix = Mix.parse(rules)
    return Recipe(variant=mix.variant, fill=fill, extras=mix.extras)


RECIPES = {
    "starter": {
        "easy": (Recipe(fill=0.47), 16),
        "medium": (Recipe(fill=0.36), 16),
        "minimal": (Recipe(), 12),
        "hard": (Recipe(Kind.HARD), 4),
        "several": (Recipe(Kind.MULTIPLE, fill=0.36), 6),
        "none": (Recipe(Kind.NONE, fill=0.36), 6),
    },
    "easy": {"easy": (Recipe(fill=0.45), 200)},
    "hard": {"hard": (Recipe(Kind.HARD), 30)},
    "16x16": {"16x16": (Recipe(size=16), 12)},
    "25x25": {"25x25": (Recipe(Kind.FILL, size=25, fill=0.45), 10)},
    "diagonal": {"diagonal": (Recipe(variant=Variant.DIAGONAL), 20)},
    "jigsaw": {"jigsaw": (Recipe(variant=Variant.JIGSAW), 20)},
    "killer": {"killer": (Recipe(variant=Variant.KILLER), 12)},
    "latin": {"latin": (Recipe(Kind.FILL, size=25, variant=Variant.LATIN, fill=0.58), 10)},
    "variants": {rules: (_mixed(rules, fill), 2) for rules, fill in VARIANTS.items()},
}


def lines(name: str) -> Iterator[str]:
    """Yield a suite as JSON Lines, without solutions. Each part of it has a seed of its own."""
    first_seed = 100 * list(RECIPES).index(name)
    for seed, (part, (recipe, count)) in enumerate(RECIPES[name].items(), first_seed):
        for number, block in enumerate(generate(recipe, count, seed), 1):
            named = np.array([f"{part}-{number:02}"], object)
            yield json_line(replace(block, ids=named, solutions=None), 0) + "\n"


if __name__ == "__main__":
    for suite in RECIPES:
        suites.FILES[suite].write_text("".join(lines(suite)))
