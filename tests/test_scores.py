"""Each score against a small case that can be worked out on paper."""

from math import inf, nan

import numpy as np
import pytest
from pytest import approx

from harness.analysis import gate, ratios, scores
from harness.report.words import seconds

A, B, C = (np.array(times) for times in ([1.0, 3, inf, 2], [3.0, 1, 4, inf], [nan, nan, 1, nan]))


def test_solved_and_par2_count_a_declined_puzzle_as_unsolved():
    assert [scores.solved(times) for times in (A, B, C)] == [3, 3, 1]
    assert [scores.par2(times, 10) for times in (A, B, C)] == [26 / 4, 28 / 4, 61 / 4]


def test_a_percentile_is_a_measured_time_or_unsolved():
    assert scores.percentiles(A, [25, 50, 75, 76]) == [1, 2, 3, inf]
    assert scores.percentiles(C, [50]) == [1]


def test_shifted_geometric_mean():
    assert scores.shifted_geometric_mean(np.array([1.0, inf]), 7, shift=1) == approx(3)


def test_borda():
    assert scores.borda([A, B]) == approx([3 / 4 + 1 / 4 + 0 + 1, 1 / 4 + 3 / 4 + 1 + 0])
    assert scores.borda([A * 1e-6, B * 1e-6, C * 1e-6]) == approx([2 + 3, 2 + 2.2, 1 + 0.8])


def test_virtual_best_and_contributions():
    assert scores.virtual_best([A, B, C]).tolist() == [1, 1, 1, 2]
    assert scores.contributions([A, B, C], 10) == approx([25 / 5, 7 / 5, 8 / 5])


def test_ratios_leave_out_what_either_did_not_solve_and_give_no_interval_on_few():
    assert ratios.total_ratio(A * 2, B) == ratios.Ratio(2.0)
    assert ratios.typical_ratio(A * 2, B).value == approx(2)
    assert ratios.total_ratio(A, C) is None


def test_intervals_cover_the_truth_about_95_times_in_100():
    random = np.random.default_rng(0)
    pairs = random.lognormal(size=(200, 1, 60)) * random.lognormal(sigma=0.3, size=(200, 2, 60))
    assert 3 <= sum(ratios.typical_ratio(*pair).differs for pair in pairs) <= 20


def test_many_puzzles_are_resampled_in_groups_to_the_same_effect(monkeypatch):
    slow, fast = np.random.default_rng(0).uniform(1, 2, (2, 3000))
    grouped = ratios.total_ratio(slow, fast)
    monkeypatch.setattr(ratios, "MOST_UNITS", 3000)
    single = ratios.total_ratio(slow, fast)
    assert grouped.high - grouped.low == approx(single.high - single.low, rel=0.15)


def test_one_batch_is_one_sample():
    fast = np.full(1000, 1e-6)
    assert ratios.total_ratio(fast * 1.1, fast, ratios.batches(fast)).low is None


@pytest.mark.parametrize(
    ("factor", "noise", "drift", "verdict"),
    [
        (1.25, 0.05, 1, "slower"),
        (1.05, 0.01, 1, "same"),
        (1.2, 2, 1, "same"),
        (0.7, 0.05, 1, "faster"),
        (1.15, 0.05, 4, "same"),
    ],
)
def test_a_slowdown_must_pass_the_threshold_the_test_and_the_drift(factor, noise, drift, verdict):
    old = np.geomspace(1e-4, 1, 40)
    new = old * factor * np.exp(noise * np.resize([1, -1], 40))
    assert gate.judge_speed(old, new, drift, 0.1).verdict == verdict


def test_time_outs_are_bounds():
    old, new = gate.censor(np.array([1, inf, 8, 2]), np.array([inf, inf, 9, 1.0]), 5)
    np.testing.assert_equal([old, new], [[1, nan, nan, 2], [5, nan, nan, 1]])


def test_times_read_well():
    assert [seconds(t) for t in (12.34, 0.99999, 0.0456, 7e-6, 3e-7)] == [
        "12.3 s",
        "1.00 s",
        "45.6 ms",
        "7.00 µs",
        "300 ns",
    ]
