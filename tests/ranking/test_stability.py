import numpy as np
import pytest
from pytest import approx

from analysis.ranking.stability import stability, undo_shift


def between(before, now, is_text=False):
    return stability(before * 1.0, now * 1.0, np.ones(len(before)), is_text)


def test_the_index_by_hand():
    found = between(np.repeat([0, 1], [50_000, 50_000]), np.repeat([0, 1], [80_000, 20_000]))
    assert found.index == approx(0.3 * np.log(0.8 / 0.5) + 0.3 * np.log(0.5 / 0.2), abs=1e-3)


def test_an_empty_bin_leaves_it_finite():
    assert 1 < between(np.repeat([0, 1], 500), np.repeat([1, 2], 500)).index < np.inf


@pytest.mark.parametrize(("size", "times"), [(200, 1), (200, 50), (2000, 0.02)])
def test_two_samples_of_one_population_differ_no_more_often_than_chance(size, times):
    random, chances = np.random.default_rng(0), []
    for _ in range(300):
        sizes = (size, int(size * times))
        chances.append(between(*(random.lognormal(size=n) for n in sizes)).p)
        chances.append(between(*(random.geometric(0.3, n) - 1 for n in sizes), is_text=True).p)
    assert np.mean(np.less(chances, 0.01)) <= 0.02


def test_undoing_a_change_of_unit_gives_each_customer_their_own_value_back():
    before = np.random.default_rng(0).lognormal(size=500)
    before[::10] = np.nan
    assert undo_shift(before, 100 * before[::-1], np.ones(500)) == approx(before[::-1], nan_ok=True)


def test_undoing_moves_only_as_many_levels_as_it_must():
    before, now = np.repeat([0.0, 1, 2], [50, 30, 20]), np.repeat([0.0, 1, -1], [45, 35, 20])
    undone = undo_shift(before, now, np.ones(100), is_text=True)
    assert (list(np.bincount(undone.astype(int))), (undone != now).sum()) == ([50, 30, 20], 25)
