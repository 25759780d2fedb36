"""How often the 95% interval misses the true median ratio. docs/performance.md has the figures."""

import pytest
from simulated import RACES, miss_rate

TRIALS = 4000
SIZES = (6, 10, 20, 60, 200, 3000)
MOST_MISSES = 0.05 + 3 * (0.05 * 0.95 / TRIALS) ** 0.5


@pytest.mark.parametrize("name", RACES)
def test_the_interval_keeps_its_5_percent(name):
    rates = [miss_rate(RACES[name], size, TRIALS) for size in SIZES]
    print(f"| {name} | {' | '.join(f'{100 * rate:.1f}' for rate in rates)} |")
    assert max(rates) <= MOST_MISSES
