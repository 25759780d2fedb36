"""How often each 95% interval misses the true ratio. docs/scores.md has the figures."""

import numpy as np
import pytest
from simulated import CUT_SHORT, RACES, Race, miss_rates

TRIALS = 2000
SIZES = (5, 6, 10, 20, 60, 200)
MOST_MISSES = 0.05 + 3 * (0.05 * 0.95 / TRIALS) ** 0.5


def measure(name, race):
    rates = np.array([miss_rates(race, size, TRIALS) for size in SIZES])
    cells = [" / ".join(f"{100 * rate:.1f}" for rate in row) for row in rates]
    print(f"| {name} | {' | '.join(cells)} |")
    return rates


@pytest.mark.parametrize("name", RACES)
def test_every_interval_keeps_its_5_percent(name):
    assert measure(name, RACES[name]).max() <= MOST_MISSES


@pytest.mark.parametrize("name", CUT_SHORT)
def test_par2_and_typical_keep_it_when_the_limit_cuts_one_solver_short(name):
    assert measure(name, CUT_SHORT[name])[:, [0, 2]].max() <= MOST_MISSES


def test_typical_keeps_it_when_the_tails_differ():
    assert measure("one far more erratic", Race(luck=(1.5, 0.2)))[:, 2].max() <= MOST_MISSES


def test_grouped_puzzles_keep_it():
    rates = miss_rates(RACES["3× slower"], 3000, TRIALS)
    print(f"3,000 puzzles: {100 * rates}")
    assert rates.max() <= MOST_MISSES
