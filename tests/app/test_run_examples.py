"""The kernels of examples/, each with the command that its own comment gives."""
import shlex
import shutil

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from app.test_run import noise, profiles


def example(fragmill, name, *more, **inputs):
    for file in f"{name}.glsl", "glider.csv":
        shutil.copy(fragmill.root / "examples" / file, fragmill.folder)
    for file, array in inputs.items():
        np.save(fragmill.folder / file, array)
    text = (fragmill.folder / f"{name}.glsl").read_text()
    result = fragmill(*shlex.split(text.split("// fragmill ")[1].splitlines()[0]), *more)
    assert "outside 0 to 1" not in result.stderr
    return result.stdout


def picture(fragmill, name):
    return np.asarray(Image.open(fragmill.folder / name)) / 255


def escape_times(c, most):
    turns, z, inside = np.zeros(c.size), np.zeros_like(c.ravel()), np.arange(c.size)
    for _ in range(most):
        turns[inside] += 1
        z = z * z + c.ravel()[inside]
        z, inside = z[abs(z) <= 2], inside[abs(z) <= 2]
    return turns.reshape(c.shape)


@profiles
def test_examples(fragmill, profile):
    fragmill.env["FRAGMILL_PROFILE"] = profile
    x, y = noise(3, 3), np.arange(9).reshape(3, 3)
    example(fragmill, "saxpy", x=x, y=y)
    assert np.array_equal(np.load(fragmill.folder / "z.npy"), 2 * x + y)

    plate = noise(40, 50)
    example(fragmill, "heat", plate=plate)
    for _ in range(100):
        plate = plate + 0.2 * ndimage.laplace(np.float64(plate), mode="nearest")
    assert np.load(fragmill.folder / "later.npy") == pytest.approx(plate, abs=1e-4)

    moved = np.loadtxt(example(fragmill, "life").splitlines(), delimiter=",")
    glider = np.loadtxt(fragmill.folder / "glider.csv", delimiter=",")
    assert np.array_equal(moved, np.roll(glider, (1, 1), (0, 1)))

    example(fragmill, "mandelbrot")
    row, column = np.mgrid[:400, :600]
    turns = escape_times((column - 299.5 + 1j * (row - 199.5)) * 0.006 - 0.5, 200)
    assert np.mean(np.load(fragmill.folder / "turns.npy") == turns) > 0.995


@profiles
def test_product_example(fragmill, profile):
    fragmill.env["FRAGMILL_PROFILE"] = profile
    a, b = noise(300, 2000) // 8, noise(2000, 500) // 8
    example(fragmill, "product", a=a, b=b)
    assert np.array_equal(np.load(fragmill.folder / "c.npy"), a @ b)


@pytest.mark.full_size
@profiles
def test_a_product_of_2000(fragmill, profile):
    a, b = noise(2000, 2000) // 8, noise(2000, 2000).T // 9
    c = fragmill.kernel(fragmill.root / "examples/product.glsl", "--profile", profile, outputs="c",
                        a=a, b=b)
    assert np.array_equal(c, a @ b)


@pytest.mark.parametrize("side", [8, pytest.param(64, marks=pytest.mark.full_size)])
@profiles
def test_mandelbrot_to_100000_iterations(fragmill, profile, side):
    """The middle column leads to the neck at -0.75, where a point takes pi over its height."""
    height = side * 2.0**-10
    turns, _ = fragmill.kernel(fragmill.root / "examples/mandelbrot.glsl", "--shape", f"{side},3",
                               "--set", "most=100000",
                               "--set", f"centre=-0.75,{height / 2 - 2**-11}",
                               "--set", f"height={height}", "--profile", profile,
                               outputs="turns shade")
    row, column = np.mgrid[:side, :3]
    points = (column - 1 + 1j * row) * 2.0**-10 - 0.75
    expected, *nudged = escape_times(np.add.outer([0, 2e-7, -2e-7, 2e-7j, -2e-7j], points), 100000)
    is_stable = abs(nudged - expected).max(0) <= 0.002 * expected  # a few orbits are chaotic
    assert turns[0, 1] == 100000 and turns[1, 1] == pytest.approx(np.pi * 2**10, rel=0.01)
    assert is_stable.mean() > 0.8 and turns[is_stable] == pytest.approx(expected[is_stable], 0.01)


@pytest.mark.parametrize("channels", [3, 4])
def test_sobel(fragmill, channels):
    photo = np.random.default_rng(0).integers(0, 256, (30, 41, channels), np.uint8)
    Image.fromarray(photo).save(fragmill.folder / "photo.png")
    example(fragmill, "sobel")
    expected = photo / 255
    for plane in np.moveaxis(expected, 2, 0)[:3]:
        plane[:] = np.minimum(np.hypot(ndimage.sobel(plane, 0), ndimage.sobel(plane, 1)) / 2, 1)
    assert picture(fragmill, "edges.png") == pytest.approx(expected, abs=0.51 / 255)


def test_gray_scott(fragmill):
    example(fragmill, "gray-scott", "--shape", "90,90", "--steps", 1, "--frames", 9)
    u = picture(fragmill, "coral.png").round(2)
    v = (1 - u) / 2
    example(fragmill, "gray-scott", "--shape", "90,90", "--steps", 600, "--frames", 300)
    for _ in range(599):
        reaction = u * v * v
        u, v = (u + 0.2 * ndimage.laplace(u, mode="wrap") - reaction + 0.055 * (1 - u),
                v + 0.1 * ndimage.laplace(v, mode="wrap") + reaction - 0.117 * v)
    assert v.max() > 0.2 and picture(fragmill, "coral_000600.png") == pytest.approx(u, abs=0.01)


def test_pi(fragmill):
    example(fragmill, "pi")
    assert float(fragmill("reduce", "sum", "pi.npy").stdout) == pytest.approx(np.pi, abs=2e-3)


def test_ising_has_onsagers_magnetisation(fragmill):
    example(fragmill, "ising", "--set", "start_up=1")
    magnetisation = 2 * picture(fragmill, "spins.png").mean() - 1
    assert magnetisation == pytest.approx((1 - np.sinh(1)**-4)**(1 / 8), abs=0.012)
