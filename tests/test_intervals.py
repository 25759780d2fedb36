"""The intervals keep their stated 5%. benchmarks/test_coverage.py measures it more finely."""

from itertools import product

import numpy as np
import pytest
from pytest import approx
from simulated import CUT_SHORT, RACES, miss_rates

from harness.analysis import intervals, ratios, scores
from harness.analysis.batches import sample_starts


@pytest.mark.parametrize("name", RACES)
def test_intervals_miss_the_true_ratio_at_most_1_time_in_20(name):
    rates = np.mean([miss_rates(RACES[name], samples, 200) for samples in (6, 12, 60)], axis=0)
    assert rates.max() < 0.075  # 5%, and three standard errors of 600 trials
    assert rates.max() > 0.01  # an interval that never misses is too wide to be of use


@pytest.mark.parametrize("name", CUT_SHORT)
def test_par2_intervals_allow_for_puzzles_that_both_would_time_out_on(name):
    par2, _, typical = np.mean([miss_rates(CUT_SHORT[name], n, 200) for n in (6, 20, 60)], axis=0)
    assert par2 < 0.075 and typical < 0.075


def test_the_interval_is_what_flipping_every_sign_does_not_refute():
    a, b = np.random.default_rng(0).lognormal(size=(2, 9))
    signs = np.array(list(product((1, -1), repeat=9)))

    def refuted(ratio):
        sums = signs @ (a - ratio * b)
        return 2 * min((sums >= sums[0]).mean(), (sums <= sums[0]).mean()) <= 0.05

    found = ratios.by_puzzle(a, b, timeout=100).par2
    tried = found.low * 0.9999, found.low * 1.0001, found.high * 0.9999, found.high * 1.0001
    assert [refuted(ratio) for ratio in tried] == [True, False, False, True]


def test_it_takes_six_puzzles_to_win_and_ties_do_not_count():
    def wins(puzzles, ties):
        slow, fast = ([time] * puzzles + [np.inf] * ties for time in (2.0, 1.0))
        return ratios.by_puzzle(np.array(slow), np.array(fast), timeout=10).par2.differs

    assert [wins(5, ties=0), wins(5, ties=3), wins(6, ties=0), wins(6, ties=3)] == [0, 0, 1, 1]


def test_picking_the_best_two_of_seven_equal_solvers_makes_no_false_winners():
    random, winners = np.random.default_rng(0), 0
    for times in random.lognormal(0, 2, (400, 1, 20)) * random.lognormal(0, 1, (400, 7, 20)):
        best, second, *_ = sorted(times, key=np.sum)
        winners += ratios.by_puzzle(second, best, timeout=1e9).par2.differs
    assert winners <= 20


def test_many_puzzles_are_flipped_in_groups_to_the_same_effect(monkeypatch):
    slow, fast = np.random.default_rng(0).uniform(1, 2, (2, 3000))
    monkeypatch.setattr(scores, "SLICE", 700)
    grouped = ratios.by_puzzle(slow, fast, timeout=10).par2
    monkeypatch.setattr(intervals, "MOST_GROUPS", 3000)
    single = ratios.by_puzzle(slow, fast, timeout=10).par2
    assert grouped.value == approx(slow.sum() / fast.sum())
    assert grouped.high - grouped.low == approx(single.high - single.low, rel=0.15)


@pytest.mark.parametrize(
    ("first", "second", "starts"),
    [
        ([0, 0, 2, 2], [0, 1, 2, 3], [0, 2]),
        ([0, 0, 2, 2, 4], [0, 1, 1, 3, 4], [0, 4]),
        ([0, 1, 0, 3], [0, 1, 2, 3], [0, 3]),  # a time-out in the middle of a batch
        ([9, 9, 7, 7], [0, 1, 2, 3], [0, 2]),  # a run that took the puzzles in another order
    ],
)
def test_a_sample_never_splits_a_batch_of_either_solver(first, second, starts):
    assert sample_starts(np.array(first), np.array(second)).tolist() == starts
