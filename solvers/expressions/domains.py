"""Sets of integers. A range may be far too wide to go through, so these never do."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence

from solvers.model import Domain

MOST_LISTED = 10_000
"""How many values are worth listing one by one, where a range around them would also do."""


def span(low: int, high: int) -> range:
    return range(low, high + 1)


def has(domain: Domain, value: int) -> bool:
    if isinstance(domain, range):
        return value in domain
    place = bisect_left(domain, value)
    return place < len(domain) and domain[place] == value


def clipped(domain: Domain, low: int, high: int) -> Domain:
    """The values from `low` to `high`."""
    if isinstance(domain, range) and domain.step == 1:
        return range(max(low, domain.start), min(high + 1, domain.stop))
    return domain[bisect_left(domain, low) : bisect_right(domain, high)]


def common(first: Domain, second: Domain) -> Domain:
    if not first or not second:
        return ()
    for whole, other in ((first, second), (second, first)):
        if isinstance(whole, range) and whole.step == 1:
            return clipped(other, whole[0], whole[-1])
    shorter, longer = sorted((first, second), key=len)
    return tuple(value for value in shorter if has(longer, value))


def listed(values: Iterable[int]) -> Domain:
    """These values in ascending order, as a range if they have no gap."""
    ordered = tuple(sorted(set(values)))
    whole = ordered and ordered[-1] - ordered[0] < len(ordered)
    return span(ordered[0], ordered[-1]) if whole else ordered


def covering(domains: Sequence[Domain]) -> Domain:
    """All the values of the domains, and those between them too if there are many."""
    if any(each[200:] for each in domains):
        return span(min(each[0] for each in domains), max(each[-1] for each in domains))
    return listed(value for each in set(domains) for value in each)


def as_runs(domain: Domain) -> tuple[tuple[int, int], ...]:
    """The first and last value of each run of consecutive values."""
    if domain and len(domain) > domain[-1] - domain[0]:
        return ((domain[0], domain[-1]),)
    runs: list[tuple[int, int]] = []
    for value in domain:
        runs.append((runs.pop()[0] if runs and runs[-1][1] == value - 1 else value, value))
    return tuple(runs)


def from_runs(runs: Sequence[tuple[int, int]]) -> Domain:
    ranges = [span(first, last) for first, last in runs]
    return ranges[0] if len(ranges) == 1 else tuple(value for each in ranges for value in each)
