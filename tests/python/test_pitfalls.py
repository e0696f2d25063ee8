"""Cases that array libraries have got wrong."""
import random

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


def test_a_product_of_int_matrices_does_not_wrap(gl3):
    x = fm.arange(2000)
    pytest.raises(OverflowError, int, x @ x)
    assert int(x[:1800] @ x[:1800]) == 1942380300
    pytest.raises(OverflowError, (fm.full((9, 9), 2**16) @ fm.full((9, 9), 2**16)).tolist)


def test_sums_and_elements_are_as_immutable_as_numpys_scalars(gl3):
    def program(xp):
        x, total, totals = xp.arange(4), 0, []
        for element in x:
            total += element
            totals.append(total)
        share = (x > 0).sum()
        share /= 4
        counter, view = xp.zeros(()), x[1, ...]
        for alias in counter, view:
            alias += 5
        x[0] += 7
        return [float(each) for each in (*totals, share, counter, *x)]

    assert program(fm) == program(np)


def test_ravel_is_a_view_where_numpys_is(gl3):
    def program(xp, key):
        x = xp.arange(12).reshape(3, 4)
        x[key].ravel()[:] = -1
        return x

    for key in np.s_[1], np.s_[1:], np.s_[:, 0], np.s_[0, ::2], np.s_[0, ::-1], np.s_[1, 1:3]:
        check(program(fm, key), program(np, key))


def test_a_mask_is_not_dropped(gl3):
    pytest.raises(TypeError, fm.asarray, np.ma.masked_greater([1.0, 2], 1))


def test_habits_of_the_first_hour(gl3):
    a = np.float32([[1, -2, 3], [4, 5, -6]])
    x, z = fm.asarray(a), a + 0.5j
    for exponent in 0, 2, 5, -3:
        check(fm.asarray(z)**exponent, z**exponent, 1e-5)
    check(fm.where(x > 0)[1], np.where(a > 0)[1])
    check(x.diagonal().astype("int"), a.diagonal().astype(int))
    for use in np.cbrt, np.ptp, np.maximum.accumulate, lambda y: np.add(y, 1, a * 0, where=y > 0):
        assert np.array_equal(use(x), use(a))
    pytest.raises(TypeError, np.cbrt, x, out=x)
    with pytest.raises(AttributeError, match="np.median takes"):
        fm.median(x)


def test_the_modules_seed_reaches_kernels(gl3):
    @fm.kernel
    def noise():
        return random.random()

    runs = []
    for _ in range(2):
        fm.random.seed(1)
        runs.append([noise(shape=3).tolist(), noise(shape=3).tolist()])
    assert runs[0] == runs[1] and runs[0][0] != runs[0][1]
