"""Files of integers give exact integers, or an error that names the way to accept rounding."""
import numpy as np
import pytest

SQUARE = "void kernel() { z = x() * x(); }"


def test_the_smallest_cases(fragmill):
    (fragmill.folder / "a.csv").write_text("4097\n")
    (fragmill.folder / "b.csv").write_text("10000001\n10000002\n")
    product = "matmul", "a.csv", "a.csv", "-o", "-"
    assert fragmill(*product).stdout == "16785409\n"
    assert float(fragmill(*product, "--precision", "single").stdout) == 16785408
    assert "--precision single" in fragmill(*product, "--profile", "sm2", status=1).stderr
    assert fragmill("scan", "b.csv", "-o", "-").stdout == "10000001\n20000003\n"
    total = "reduce", "sum", "b.csv"
    assert float(fragmill(*total, "--type", "float32").stdout) == 20000004
    assert "--type float32" in fragmill(*total, "--profile", "gl2", status=1).stderr


def test_a_kernel(fragmill):
    assert fragmill.kernel(SQUARE, x=np.array([4095]))[0] == 4095 ** 2
    assert "--type z=" in fragmill.kernel(SQUARE, x=np.array([4097]), status=1)
    assert fragmill.kernel(SQUARE, "--type", "z=float32", x=np.array([4097]))[0] == 16785408


@pytest.mark.parametrize("bits", [4, 10, 12, 18])
def test_random_products_and_sums(fragmill, bits):
    a, b = np.random.default_rng(bits).integers(-2 ** bits, 2 ** bits, (2, 37, 37))
    assert np.array_equal(fragmill.multiply(a, b), a @ b)
    np.save(fragmill.folder / "a.npy", 63 * abs(a))
    assert int(fragmill("reduce", "sum", "a.npy").stdout) == 63 * abs(a).sum()


@pytest.mark.parametrize("form", ["%.18e", "%.1f", "%.8g"])
def test_integers_however_they_are_written(fragmill, form):
    np.savetxt(fragmill.folder / "a.csv", [4097], form)
    np.savetxt(fragmill.folder / "b.csv", [10000001, 10000002, 1e8], form)
    np.savetxt(fragmill.folder / "c.csv", [16777217, 1e8], form)
    assert fragmill("matmul", "a.csv", "a.csv", "-o", "-").stdout == "16785409\n"
    assert fragmill("reduce", "sum", "b.csv").stdout == "120000003\n"
    assert "--type" in fragmill("sort", "c.csv", "-o", "-", status=2).stderr


def test_integers_are_printed_in_full(fragmill):
    assert fragmill("sort", "-", "-o", "-", input=f"{2 ** 30}\n3\n").stdout == f"3\n{2 ** 30}\n"
    assert fragmill("reduce", "max", "-", input=f"{2 ** 40}\n3\n").stdout == f"{2 ** 40}\n"
