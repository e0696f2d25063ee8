"""@fm.kernel gives what plain Python gives for each element, or an error at the Python line."""
import inspect
import math

import numpy as np
import pytest

import fragmill as fm
from python.checks import check, numbers

OFFSETS = ((0, 1), (1, 0), (0, -1), (-1, 0))
WEIGHTS = np.array([0.25, 0.5, 0.25])
RATE = 0.5


@fm.kernel
def arithmetic(a, n):
    """A docstring."""
    i, j = fm.thread()
    x, k = a[i, j], n[i][j]
    return (k // 3, k % -5, k / 4), (x // 0.75, x % -1.25, -x**2), k**3, 2**(i + j), 2.0**-j, ~k


@fm.kernel
def logic(a, n):
    i, j = fm.thread()
    x, k = a[i, j], n[i, j]
    return (-1 < x <= k, k and 7 // k, x or 2.5, not k, x if j and 6 % j == 0 else -1,
            (i, j) in OFFSETS, k not in (1, 2, 3), (x > 0) ^ (k > 0), (i > 0) + (j > 0))


@fm.kernel
def built_ins(a, n):
    i, j = fm.thread()
    x, k = a[i, j], n[i, j]
    return (abs(k), min(x, k, 1), max((i, j)), int(x), round(x), math.floor(x), math.ceil(x),
            divmod(k, 5), sum((i, j, x)), len(a) + a.size + a.ndim, float(k), bool(x))


@fm.kernel
def maths(a, n):
    i, j = fm.thread()
    x = a[i, j]
    return (math.sqrt(abs(x)) + np.exp(x) * math.sin(math.pi * x), math.atan2(x, n[i, j]),
            math.log(4 + x, 3), math.hypot(x, j), math.fmod(x, 0.75), math.copysign(2, x),
            np.arctan(x) + math.erf(x), math.isfinite(x), min(x, math.inf))


@fm.kernel
def loops(a, n):
    i, j = fm.thread()
    total = 0
    for k in range(a.shape[1] - 1, -1, -2):
        if k == j:
            continue
        total += a[i, k]
        k = 100
    steps, m = 0, abs(n[i, j]) + 1
    while m != 1:
        m = m // 2 if m % 2 == 0 else 3 * m + 1
        steps += 1
        if steps > 9:
            break
    for last in range(i, 9, j + 1):
        pass
    return total, steps, last


def neighbours(grid, i, j, scale=1):
    rows, columns = grid.shape
    total = 0.0
    for di, dj in OFFSETS:
        total += grid[(i + di) % rows, j + dj - columns if j + dj > 0 else j + dj]
    return total * scale, rows


@fm.kernel
def first_above(row, limit):
    for k in range(len(row)):
        if row[k] > limit:
            return k
    return -1


@fm.kernel
def calls(a, n):
    i, j = fm.thread()
    x, y = neighbours(a, i, j, scale=RATE)
    x, y = y, x + y
    row = a[-1 - i]
    for weight in WEIGHTS:
        x += weight * row[j]
    return x, y, first_above(row, j - 2), neighbours(n, 0, 0)[0], OFFSETS[j % 4][0]


@pytest.mark.parametrize("kernel", [arithmetic, logic, built_ins, maths, loops, calls],
                         ids=lambda kernel: kernel.__name__)
def test_it_means_what_python_means(device, kernel):
    a, n = numbers((4, 5)), numbers((4, 5), "int32", 1)

    def compare(got, want):
        if not isinstance(want, tuple):
            return check(got, want, 2e-6)
        assert len(got) == len(want)
        for pair in zip(got, want):
            compare(*pair)

    compare(kernel(a, fm.asarray(n)), kernel.in_python(a.astype(float), n.astype(object)))


def test_a_long_product(device):
    @fm.kernel
    def product(a, b):
        i, j = fm.thread()
        total = 0.0
        for k in range(a.shape[1]):
            total += a[i, k] * b[k, j]
        return total

    a, b = numbers((3, 700)), numbers((700, 4), seed=1)
    check(product(a, b, shape=(3, 4)), a @ b)


def test_numbers_and_names_are_read_at_each_call(gl3):
    offset = 1

    @fm.kernel
    def shifted(x, by, pair=(0, 0), *, flag=False):
        i, = fm.thread()
        return x[i] * by + offset + pair[flag]

    check(shifted([1, 2], 2), [3, 5])
    check(shifted([1, 2], 3, (10, 20), flag=True), [24, 27])
    offset = 0.5
    check(shifted([1, 2], fm.asarray(2)), [2.5, 4.5])
    assert shifted(np.zeros(0), 1).shape == (0,)


def test_bits(gl3, open_device):
    @fm.kernel
    def bits(n):
        k = n[fm.thread()]
        return (k & 6 | 1) ^ (k << 20 >> 18), k >> 40

    n = numbers(9, "int32")
    for got, want in zip(bits(n), bits.in_python(n.astype(object))):
        check(got, want)
    pytest.raises(OverflowError, bits, [5000])
    open_device("gl2")
    assert "gl3" in str(pytest.raises(fm.KernelError, bits, n).value)


def test_random_numbers(gl3):
    @fm.kernel
    def noise():
        return np.random.random()

    assert fm.array_equal(noise(shape=50, seed=4), fm.random.default_rng(4).random(50))
    assert not fm.array_equal(noise(shape=50), noise(shape=50))


def outside(x):
    return x[fm.thread() + 2]  # here


def divides(x):
    return 7 // (fm.thread() - 1)  # here


def overflows(x):
    big = int(x[2]) * 30000
    return big * big  # here


def unset(x):
    if fm.thread() != 1:
        y = 1
    return y  # here


def asserts(x):
    assert x[fm.thread()] != 2, "no {twos}"  # here
    return 1


def falls_off(x):  # here
    if fm.thread() != 1:
        return 1


def never_ends(x):
    while x[0] > 0:  # here
        pass
    return 1


def marked_line(function):
    lines, first = inspect.getsourcelines(function)
    return first + next(i for i, line in enumerate(lines) if "# here" in line)


@pytest.mark.parametrize("function, error", [
    (outside, IndexError), (divides, ZeroDivisionError), (overflows, OverflowError),
    (unset, UnboundLocalError), (asserts, AssertionError), (falls_off, TypeError),
    (never_ends, fm.DeviceError)])
@pytest.mark.parametrize("profile", ["gl3", "sm2"])
def test_faults_name_the_python_line(open_device, profile, function, error):
    open_device(profile)
    message = str(pytest.raises(error, fm.kernel(function), [1.0, 2, 3], max_iterations=99).value)
    assert f'File "{__file__}", line {marked_line(function)}\n' in message
    assert "# here" in message and ("(1,)" in message or function in (overflows, never_ends))


def writes(x):
    x[0] = 1  # here


def prints(x):
    print(x[0])  # here


def makes_a_list(x):
    return sum([v for v in x])  # here


def recurs(x):
    return recurs(x)  # here


def slices(x):
    return x[1:][0]  # here


def indexes_by_a_float(x):
    return x[fm.thread() / 1]  # here


def has_a_string(x):
    return "1"  # here


def misspells(x):
    return math.sine(x[0])  # here


def mixes(x):
    y = 1
    y = y, y  # here


def uses_a_whole_array(x):
    return x * 2  # here


def calls_a_method(x):
    return x.sum()  # here


def calls_numpy(x):
    return np.median(x)  # here


def returns_nothing(x):  # here
    pass


@pytest.mark.parametrize("function", [
    writes, prints, makes_a_list, recurs, slices, indexes_by_a_float, has_a_string, misspells,
    mixes, uses_a_whole_array, calls_a_method, calls_numpy, returns_nothing])
def test_anything_else_is_an_error_at_its_line(gl3, function):
    error = pytest.raises(fm.KernelError, fm.kernel(function), [1.0, 2]).value
    assert (error.filename, error.lineno) == (__file__, marked_line(function))
    assert "# here" in error.text


def test_a_function_with_no_text():
    names = {}
    exec("def f(x): return 1", names)
    assert "file or a notebook" in str(pytest.raises(fm.KernelError, fm.kernel, names["f"]).value)
