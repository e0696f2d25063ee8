"""Cases that array libraries have got wrong."""
import numpy as np
import pytest

import fragmill as fm
from python.checks import check


def test_overlapping_views(device):
    x = fm.asarray([1, 2, 3, 4])
    x[1:] += x[:-1]
    check(x, [1, 3, 5, 7])


def test_a_later_write_changes_nothing(device):
    x = fm.zeros(3)
    y = x + 1
    x[0] = 9
    check(y, np.ones(3))
    check(x, [9.0, 0, 0])


@pytest.mark.parametrize("count", [41, 300_007,
                                   pytest.param(30_000_000, marks=pytest.mark.full_size)])
def test_the_mean_of_ones(device, count):
    x = fm.asarray(np.ones((count, 1), np.float32))
    assert float(x.mean()) == 1 and x.mean(axis=0).tolist() == [1]


def test_the_variance_of_near_numbers(device):
    x = np.float32([10000.1, 10000.2, 10000.3])
    assert float(fm.var(x)) == pytest.approx(x.astype(float).var(), 1e-3)


def test_softmax(device):
    x = fm.asarray([-0.03, -1e9, -1e9])
    powers = fm.exp(x - x.max())
    check(powers / powers.sum(), [1.0, 0, 0])


def test_argmax(device):
    assert (int(fm.argmax([1, np.nan, 5])), int(fm.argmax([5, 5]))) == (1, 0)


def test_the_last_bin_has_its_right_edge(device):
    check(fm.histogram([0, 0.5, 1], 2)[0], [1, 2])


@pytest.mark.full_size
def test_counts_past_the_range_of_floats(open_device):
    open_device("gl3")
    check(fm.histogram(fm.ones(20_000_000), 1)[0], [20_000_000])
    open_device("gl2")
    pytest.raises(OverflowError, lambda: fm.histogram(fm.ones(20_000_000), 1)[0].tolist())


def test_the_way_not_taken(device):
    x = fm.asarray([-1.0, 1])
    check(fm.where(x > 0, fm.log(x), 0), [0.0, 0])


def test_any_layout_of_a_numpy_array(gl3):
    a = np.arange(6.0).reshape(2, 3)
    frozen = a.astype(np.float32)
    frozen.flags.writeable = False
    for given in a.T, a[::-1, ::-1], frozen, frozen.T, a.astype(">f4"), a.astype(">i4"):
        assert fm.asarray(given).tolist() == given.tolist()


def test_ints_that_do_not_fit(device):
    pytest.raises(OverflowError, fm.asarray, np.array([1, 2**40]))


def test_division(device):
    x = fm.asarray(-7)
    assert ((x // 2).item(), (x % 2).item(), (-x / 2).item()) == (-4, 1, 3.5)


def test_streams_are_independent(gl3):
    one, other = fm.random.default_rng(1), fm.random.default_rng(2)
    draws = np.array([np.asarray(each.random(40_000)) for each in (one, other, one, other)])
    for shift in 0, 1, 2:
        both = np.corrcoef(draws, np.roll(draws, shift, axis=1))[:4, 4:]
        assert abs(both - np.eye(4) * (shift == 0)).max() < 0.025
