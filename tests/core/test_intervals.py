import numpy as np
import pytest
from scipy.stats import binomtest

from embedcore.evaluation.intervals import accuracy_difference, wilson
from embedcore.evaluation.intrinsic import rho_difference


@pytest.mark.parametrize(("right", "total"), [(0, 2), (2, 2), (1, 2), (81, 263), (0, 1)])
def test_wilsons_interval_is_scipys(right, total):
    assert wilson(right, total) == pytest.approx(
        binomtest(right, total).proportion_ci(method="wilson"), abs=1e-6
    )


def test_a_gap_in_accuracy_needs_enough_items():
    def sign(items):
        return accuracy_difference(np.ones(items, bool), np.zeros(items, bool)).sign

    assert (sign(1), sign(2), sign(10)) == (0, 0, 1)
    same = np.arange(50) % 2 == 0
    assert accuracy_difference(same, same).sign == 0


def test_equal_models_are_told_apart_about_one_time_in_twenty():
    rng = np.random.default_rng(0)
    signs = [accuracy_difference(*(rng.random((2, 120)) < 0.7)).sign for _ in range(2000)]
    assert 0.03 < np.mean(np.abs(signs)) < 0.07


def test_a_gap_in_correlation_is_judged_on_the_same_pairs():
    ratings, first, second = np.random.default_rng(0).normal(size=(3, 200))
    better = rho_difference(ratings + first / 2, ratings + 2 * second, ratings)
    assert better.sign == 1 and better.low < better.value < better.high
    assert rho_difference(ratings + 2 * second, ratings + first / 2, ratings).sign == -1
    assert rho_difference(ratings + first, ratings + second, ratings).sign == 0
