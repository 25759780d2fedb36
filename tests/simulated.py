"""Made-up races between two solvers whose true ratios are known, to test the intervals on."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from harness.analysis import ratios
from harness.analysis.batches import sample_starts

NO_LIMIT = 1e100


@dataclass(frozen=True)
class Race:
    """Puzzles vary in hardness, and each solver has its own luck on each. The median time is 1."""

    factor: float = 1
    """How many times as long the first solver takes."""
    timeout: float = NO_LIMIT
    luck: tuple[float, float] = (1, 1)
    """For each solver, the standard deviation of the logarithm of its luck."""
    pareto: bool = False
    """Whether hardness has a Pareto tail with no variance, and not a log-normal one."""
    tick: float = 0
    """Times are rounded up to a multiple of this, which makes ties."""
    batch: int = 0
    """If not 0, the first solver is timed in batches of this size, each with its own noise."""

    def times(self, random, size):
        hardness = random.pareto(1.1, size) if self.pareto else random.lognormal(0, 2, size)
        times = hardness * random.lognormal(0, np.c_[list(self.luck)], (2, size))
        if self.batch:
            sums = times.reshape(2, -1, self.batch).sum(axis=2)
            sums *= random.lognormal(0, 0.3, sums.shape)
            times = np.repeat(sums / self.batch, self.batch, axis=1)
        times[0] *= self.factor
        if self.tick:
            times = np.ceil(times / self.tick) * self.tick
        return np.where(times > self.timeout, np.inf, times)

    def ratios(self, random, samples):
        """The PAR-2, total and typical ratios of one race, and whether a puzzle went unsolved."""
        first, second = times = self.times(random, samples * max(1, self.batch))
        if self.batch:
            index, totals = np.arange(len(first)), ratios.Totals(self.timeout)
            starts = sample_starts(index // self.batch, index)
            totals.add(first, second, starts)
            found, typical = totals.ratios(), ratios.typical_ratio(*times[:, starts])
        else:
            found = ratios.by_puzzle(first, second, self.timeout)
            typical = found.typical
        return (found.par2, found.total, typical), np.isinf(times).any()


@cache
def true_ratios(race):
    if race.luck[0] == race.luck[1] and (race.factor == 1 or race.timeout == NO_LIMIT):
        return (race.factor,) * 3
    return [ratio.value for ratio in race.ratios(np.random.default_rng(0), 2_000_000)[0]]


def miss_rates(race, samples, trials):
    """How often the PAR-2, total and typical intervals leave out the truth.

    If every puzzle was solved, the headline calls the PAR-2 ratio a ratio of total times. It is
    then held to that truth.
    """
    random, misses = np.random.default_rng(samples), np.zeros(3)
    par2, total, typical = true_ratios(race)
    for _ in range(trials):
        found, any_unsolved = race.ratios(random, samples)
        truths = par2 if any_unsolved else total, total, typical
        misses += [_misses(ratio, truth) for ratio, truth in zip(found, truths, strict=True)]
    return misses / trials


def _misses(ratio, truth):
    return ratio is not None and ratio.low is not None and not ratio.low <= truth <= ratio.high


RACES = {
    "equal": Race(),
    "equal, Pareto tail": Race(pareto=True),
    "equal, ties and time-outs": Race(timeout=10, tick=1),
    "equal, batches": Race(batch=10),
    "3× slower": Race(3),
    "3× slower, Pareto tail": Race(3, pareto=True),
    "3× slower, batches": Race(3, batch=10),
}
"""In these, the solvers' times are alike but for a factor, so the test is exact."""
CUT_SHORT = {
    "3× slower, many time-outs": Race(3, timeout=10),
    "3× slower, rare time-outs": Race(3, timeout=100, luck=(0.2, 0.2)),
    "10× slower, some time-outs": Race(10, timeout=300),
}
"""In these, the limit cuts off more of one solver's tail than of the other's."""
