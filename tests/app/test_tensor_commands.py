"""reduce along an axis, histogram and fft, against NumPy."""
import numpy as np
import pytest

PROFILES = ["gl3", "gl2", "sm2", "rgba8"]
A = np.random.default_rng(0).normal(size=(5, 6, 7)).astype(np.float32)


def result(fragmill, a, *arguments):
    np.save(fragmill.folder / "a.npy", a)
    fragmill(*arguments, "a.npy", "-o", "b.npy")
    return np.load(fragmill.folder / "b.npy")


@pytest.mark.parametrize("name, axis, profile", [
    ("sum", 0, "gl3"), ("min", 1, "gl2"), ("max", 2, "sm2"), ("mean", -1, "rgba8"),
    ("argmin", 0, "sm2"), ("argmax", 1, "gl3")])
def test_along_an_axis(fragmill, name, axis, profile):
    got = result(fragmill, A, "reduce", name, "--axis", axis, "--profile", profile)
    assert got.dtype.kind == getattr(A, name)(axis).dtype.kind
    np.testing.assert_allclose(got, getattr(A, name)(axis), atol=1e-6)


def test_columns_of_a_table(fragmill):
    (fragmill.folder / "t.csv").write_text("a,b\n16777216,1\n1,2\n")
    columns = "t.csv", "--axis", 0, "-o", "-"
    assert fragmill("reduce", "sum", *columns).stdout.split() == ["16777217", "3"]
    assert fragmill("reduce", "mean", *columns).stdout.split()[1] == "1.5"
    assert fragmill.json("reduce", "mean", "t.csv")["value"] == 4194305
    assert "--axis" in fragmill("reduce", "sum", "t.csv", "--axis", 2, "-o", "-", status=2).stderr
    assert "together" in fragmill("reduce", "sum", "t.csv", "--axis", 0, status=2).stderr


@pytest.mark.parametrize("profile", PROFILES)
def test_histogram(fragmill, profile):
    got = result(fragmill, A, "histogram", "--bins", 9, "--profile", profile)
    assert got.tolist() == np.histogram(A, 9)[0].tolist()


def test_histogram_with_weights_and_a_range(fragmill):
    np.save(fragmill.folder / "w.npy", A**2)
    got = result(fragmill, A, "histogram", "--bins", 4, "--range", "-1,0.5", "--weights", "w.npy")
    np.testing.assert_allclose(got, np.histogram(A, 4, (-1, 0.5), weights=A**2)[0], 1e-5)
    report = fragmill.json("histogram", "a.npy", "--bins", 3, "-o", "b.npy")
    assert report["range"] == pytest.approx([A.min(), A.max()])
    np.save(fragmill.folder / "w.npy", A[0])
    np.save(fragmill.folder / "nan.npy", [1, np.nan])
    for wrong in ("a.npy --range 1", "a.npy --range 2,1", "a.npy --weights w.npy", "nan.npy"):
        fragmill("histogram", "--bins", 2, *wrong.split(), "-o", "refused.npy", status=2)
    assert not (fragmill.folder / "refused.npy").exists()


def test_fft_there_and_back(fragmill):
    spectrum = result(fragmill, A[:4], "fft")
    assert spectrum.dtype == np.complex64
    np.testing.assert_allclose(spectrum, np.fft.fftn(A[:4]), atol=1e-4)
    for saved in spectrum, np.asfortranarray(spectrum.astype(">c16")):
        np.testing.assert_allclose(result(fragmill, saved, "fft", "--inverse"), A[:4], atol=1e-5)
    assert ".npy" in fragmill("fft", "a.npy", "-o", "b.csv", status=2).stderr


def test_the_mean_of_large_ints_is_exact(fragmill):
    (fragmill.folder / "t.csv").write_text("1700000001\n1700000002\n1700000006\n")
    assert fragmill("reduce", "mean", "t.csv", "--type", "int32").stdout == "1700000003\n"
