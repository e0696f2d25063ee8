"""Reading .npy files that NumPy wrote, and refusing those that it did not."""
import io

import numpy as np
import pytest

MATRIX = np.arange(12).reshape(3, 4)


def npy_bytes(array, version=None):
    stream = io.BytesIO()
    np.lib.format.write_array(stream, array, version)
    return stream.getvalue()


def with_header(text, data=b""):
    return b"\x93NUMPY\1\0" + len(text).to_bytes(2, "little") + text.encode() + data


@pytest.mark.parametrize("kind", "f2 f4 f8 g i1 i2 i4 i8 u1 u2 u4 u8 b1".split())
def test_every_type_in_both_byte_orders(fragmill, kind):
    values = MATRIX * {"f": -0.37, "g": 0.37, "i": -11}.get(kind[0], 21)
    for order, layout, version in ("<", "C", (1, 0)), (">", "F", (2, 0)):
        array = values.astype(order + kind, order=layout)
        (fragmill.folder / "A.NPY").write_bytes(npy_bytes(array, version))
        assert np.array_equal(fragmill.read("A.NPY", 4)[0], array.astype(np.float32))


def test_every_finite_half(fragmill):
    halves = np.arange(65536, dtype=np.uint16).view(np.float16).reshape(-1, 1)
    got = fragmill.multiply(halves, [[1]])
    assert np.array_equal(got, halves.astype(np.float32), equal_nan=True)


@pytest.mark.parametrize("contents", [
    npy_bytes(np.asfortranarray(MATRIX, np.float32), (3, 0)),
    with_header('{"shape":(3L,4L),"fortran_order":False,"descr":"|u1"}', bytes(range(12)))],
    ids=["version 3", "another writer"])
def test_other_headers(fragmill, contents):
    (fragmill.folder / "a.npy").write_bytes(contents)
    assert np.array_equal(fragmill.read("a.npy", 4)[0], MATRIX)


def test_large_integers_that_float32_holds(fragmill):
    values = np.array([[2**24, -2**63, 2**40 + 2**20]])
    assert np.array_equal(fragmill.multiply(values, np.eye(3)), values)


GOOD = npy_bytes(MATRIX)
BAD = {
    "not a .npy": b"1,2\n3,4\n",
    "numpy.savez": b"PK\3\4" + bytes(40),
    "cut short": GOOD[:-1],
    "more than one array": GOOD + GOOD,
    "version 4": GOOD[:6] + b"\4" + GOOD[7:],
    "limit of 65535": b"\x93NUMPY\2\0\xff\xff\xff\x7f",
    "complex": npy_bytes(MATRIX.astype(complex)),
    "Python objects": npy_bytes(MATRIX.astype(object)),
    "strings": npy_bytes(MATRIX.astype(str)),
    "records": npy_bytes(np.zeros(2, "f4,i4")),
    "more than 3 axes": npy_bytes(np.zeros((1, 1, 1, 1))),
    "0 axes": npy_bytes(np.array(1.0)),
    "damaged": with_header("{'descr': '<f4', 'shape': (1,)}", bytes(4)),
    "expected a length": GOOD.replace(b"(3, 4)", b"(-3,4)"),
    "past the limit": with_header("{'descr':'<f4','fortran_order':False,'shape':(0,4294967296)}"),
    "promises": with_header("{'descr':'<f4','fortran_order':False,'shape':(999999999,999999999)}"),
    "[1, 0]: 16777217 is an integer": npy_bytes(np.asfortranarray([[1, 2], [2**24 + 1, 3]])),
    "18446744073709551615 is an integer": npy_bytes(np.array([2**64 - 1], np.uint64)),
    "[0, 1]: -1e+39 is too large": npy_bytes(np.array([[1, -1e39]])),
}


@pytest.mark.parametrize("words", BAD)
def test_refusals(fragmill, words):
    (fragmill.folder / "a.npy").write_bytes(BAD[words])
    assert words in fragmill.refusal("a.npy")


@pytest.mark.parametrize("spelling", [b"'=f4'", b"'f4' ", b"'|f4'"])
def test_types_with_no_byte_order(fragmill, spelling):
    path = fragmill.folder / "a.npy"
    np.save(path, np.float32([[1.5, 2]]))
    path.write_bytes(path.read_bytes().replace(b"'<f4'", spelling))
    assert np.array_equal(fragmill.read("a.npy", 2)[0], np.load(path))
