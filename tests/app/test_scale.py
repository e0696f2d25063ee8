"""Every job at ten times its usual size, and past its limits with little memory."""
import json
import re
import resource

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter

full_size = pytest.mark.full_size
rng = np.random.default_rng(1)


def small_integers(*shape):
    return rng.integers(-3, 4, shape, np.int8).astype(np.float32)


@full_size
def test_a_product_of_ten_times_the_work(fragmill):
    a, b = small_integers(4500, 4400), small_integers(4400, 4300)
    assert np.array_equal(fragmill.multiply(a, b), a @ b)


@full_size
def test_arrays_of_168_million(fragmill):
    x = small_integers(168_000_001)
    assert np.array_equal(fragmill.kernel("void kernel() { z = 2.0 * x(); }", x=x), 2 * x)
    assert fragmill.json("reduce", "sum", "x.npy")["value"] == x.sum(dtype=np.float64)
    fragmill("scan", "x.npy", "-o", "z.npy")
    assert np.array_equal(np.load(fragmill.folder / "z.npy"), x.cumsum())


@full_size
def test_a_sort_of_ten_million(fragmill):
    x = rng.standard_normal(10_000_001, np.float32)
    np.save(fragmill.folder / "x.npy", x)
    fragmill("sort", "x.npy", "-o", "z.npy")
    assert np.array_equal(np.load(fragmill.folder / "z.npy"), np.sort(x))


@full_size
def test_a_blur_of_forty_megapixels(fragmill):
    pixels = np.kron(rng.integers(0, 256, (50, 80), np.uint8), np.ones((100, 100), np.uint8))
    Image.fromarray(pixels).save(fragmill.folder / "in.png")
    fragmill("blur", "in.png", "--sigma", 2, "-o", "out.png")
    expected = gaussian_filter(pixels.astype(np.float32), 2, mode="nearest")
    assert abs(np.array(Image.open(fragmill.folder / "out.png")) - expected).max() < 0.51


@full_size
def test_a_flow_of_ten_million_cells(fragmill):
    """Until sound has crossed it, a corner does not know how large its cavity is."""
    large, small = (fragmill.flow("cavity", "--size", f"{side}x{side}", "--re", side, "--steps", 40)
                    for side in (3200, 200))
    assert abs(large.velocity[-50:, -50:] - small.velocity[-50:, -50:]).max() < 1e-6
    assert large.velocity[-1, 1600, 0] > 0.05


@full_size
def test_particles_at_ten_times(fragmill):
    bodies = fragmill.simulate("nbody", "plummer", "--bodies", 102400, "--steps", 1)
    assert bodies.initial_energy == pytest.approx(-0.25, 0.05) and bodies.energy_drift < 1e-5
    plasma = fragmill.simulate("pic", "landau", "--particles", 2e7, "--steps", 3)
    assert plasma.charge == pytest.approx(-plasma.size[0], 1e-4) and plasma.energy_drift < 1e-4


@full_size
def test_mersenne_numbers_at_ten_times(fragmill):
    p = 1000000007
    factors = fragmill.json("tf", p, 1, 60)["factors"]
    assert all(pow(2, p, int(q)) == 1 for q in factors)
    assert [int(q) for q in factors if int(q) < 2 * 10**5 * p] == [
        q for q in range(2 * p + 1, 2 * 10**5 * p, 2 * p) if pow(2, p, q) == 1]
    assert fragmill.json("prp", 12577871, "--iterations", 20)["res64"] == (
        f"{pow(3, 2**20, 2**64):016X}")


def npy_header(shape):
    text = repr({"descr": "<f4", "fortran_order": False, "shape": shape}).encode() + b"\n"
    return b"\x93NUMPY\1\0" + len(text).to_bytes(2, "little") + text


@pytest.mark.installs  # a sanitizer needs terabytes of address space
@pytest.mark.parametrize("command, status, words", [
    ("matmul tall.npy wide.npy -o c.npy", 1, "memory|MiB"),
    ("matmul huge.npy huge.npy -o c.npy", 1, "memory"),
    ("reduce sum huge.npy", 1, "memory"),
    ("scan huge.npy -o c.npy", 1, "memory"),
    ("sort huge.npy -o c.npy", 1, "memory"),
    ("run k.glsl --shape 40000,40000 --out z=c.npy", 1, "MiB"),
    ("run k.glsl --shape 100000,100000,100000 --out z=c.npy", 1, "MiB"),
    ("blur vast.png --sigma 1 -o c.png", 2, "limit"),
    ("lbm cavity --size 16000x16000 --re 20000 -o run", 1, "MiB"),
    ("lbm cylinder --size 30000x8000 --re 2000 -o run", 1, "memory|MiB"),
    ("lbm cavity --size 70000x70000 -o run", 2, "65536"),
    ("nbody plummer --bodies 2e7 -o run", 2, "16777216"),
    ("pic landau --particles 1e9 -o run", 1, "MiB"),
    ("pic landau --cells 100000x100000 -o run", 2, "cells"),
    ("tf 4294967311 70 71", 2, "2\\^32|429496729"),
    ("tf 100000007 95 96", 2, "95"),
    ("prp 400000009", 1, "memory|MiB"),
    ("ll 4294967291", 1, "large|past|limit"),
    ("pm1 400000009 --b1 100", 1, "memory|MiB")])
def test_too_much_is_refused(fragmill, command, status, words):
    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (3 << 29, 3 << 29))

    np.save(fragmill.folder / "tall.npy", np.ones((40000, 1), np.float32))
    np.save(fragmill.folder / "wide.npy", np.ones((1, 40000), np.float32))
    with open(fragmill.folder / "huge.npy", "wb") as sparse:
        sparse.truncate(sparse.write(npy_header((22000, 22000))) + 4 * 22000**2)
    if "vast" in command:
        Image.new("1", (9000, 9000)).save(fragmill.folder / "vast.png")
    (fragmill.folder / "k.glsl").write_text("void kernel() { z = 1.0; }")
    result = fragmill(*command.split(), "--json", status=status, preexec_fn=cap,
                      env={"LP_NUM_THREADS": "2"})
    assert re.search(words, json.loads(result.stdout)["error"])
    assert not [*fragmill.folder.glob("c.*"), *fragmill.folder.glob("run/*")]
