"""reduce, scan, sort and blur, against NumPy and SciPy."""
import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import gaussian_filter

SMALL = {"FRAGMILL_LIMITS": "max_texture=32"}
profiles = pytest.mark.parametrize("profile", ["gl3", "gl2", "sm2", "rgba8"])


def reduce(fragmill, kind, a, *arguments, **options):
    np.save(fragmill.folder / "a.npy", a)
    result = fragmill("reduce", kind, "a.npy", *arguments, **options)
    return result.stderr if result.returncode else result.stdout.strip()


def transform(fragmill, command, a, *arguments, **options):
    np.save(fragmill.folder / "a.npy", a)
    result = fragmill(command, "a.npy", "-o", "b.npy", *arguments, **options)
    return result.stderr if result.returncode else np.load(fragmill.folder / "b.npy")


@profiles
def test_a_million_ones(fragmill, profile):
    assert reduce(fragmill, "sum", np.ones(1000003, bool), "--profile", profile) == "1000003"


def test_rounding_grows_with_the_logarithm(fragmill):
    a = np.random.default_rng(1).random((1500, 2000), np.float32)
    exact = np.cumsum(a, dtype=float)
    assert float(reduce(fragmill, "sum", a)) == pytest.approx(exact[-1], rel=3e-7)
    assert np.abs(transform(fragmill, "scan", a) / exact - 1).max() < 1e-6


@profiles
def test_special_numbers(fragmill, profile):
    a = np.float32([3, -0.0, np.inf, np.nan, 0, -np.inf, -np.nan, 3.4028235e38, -1e-30] * 130)
    options = "--profile", profile
    result = transform(fragmill, "sort", a, *options, env=SMALL)
    assert np.array_equal(result, np.sort(a), equal_nan=True)
    if profile == "rgba8":
        a[np.isnan(a)] = np.nan  # it has only the one
    assert sorted(result.view(np.uint32)) == sorted(a.view(np.uint32))
    assert [reduce(fragmill, kind, a, *options, env=SMALL)
            for kind in ("min", "argmin", "argmax", "sum")] == ["nan", "3", "3", "nan"]
    assert reduce(fragmill, "min", [1, -0.0, 0.0], *options) == "-0"
    assert reduce(fragmill, "argmax", [-1, -0.0, 0.0], *options) == "1"
    assert np.array_equal(transform(fragmill, "scan", a[:6], *options), np.cumsum(a[:6]), True)


def test_the_smallest_floats_are_sorted_or_refused(fragmill):
    a = np.float32([3e-45, 0, -1e-40, 1e-45])
    assert transform(fragmill, "sort", a).tobytes() == np.sort(a).tobytes()
    assert np.float32(reduce(fragmill, "max", a)) == a[0]
    assert "1.2e-38" in transform(fragmill, "sort", a, "--profile", "gl2", status=1)


@pytest.mark.parametrize("kind", ["int32", "uint32"])
def test_integers(fragmill, kind):
    limits, options = np.iinfo(kind), ("--type", kind)
    a = np.random.default_rng(2).integers(limits.min, limits.max, 3001, endpoint=True)
    a[[5, 2000, 2500]] = limits.max, limits.min, limits.min
    assert [int(reduce(fragmill, name, a, *options, env=SMALL))
            for name in ("sum", "max", "argmin")] == [a.sum(), limits.max, 2000]
    result = transform(fragmill, "sort", a, *options, env=SMALL)
    assert result.dtype == kind and np.array_equal(result, np.sort(a))
    small = a // 4000
    assert np.array_equal(transform(fragmill, "scan", small, *options, env=SMALL), small.cumsum())
    assert "overflow" in transform(fragmill, "scan", [0, limits.max, 1], *options, status=1)
    assert "--type int32" in reduce(fragmill, "sum", a, status=2)
    assert "gl3" in reduce(fragmill, "sum", a, *options, "--profile", "gl2", status=1)


def test_text_and_json(fragmill):
    (fragmill.folder / "a.csv").write_text("x;y\r\n2147483647;-5\r\n3;16777217\r\n")
    assert fragmill("sort", "a.csv", "--type", "int32", "-o", "-").stdout.split() == [
        "-5", "3", "16777217", "2147483647"]
    report = fragmill.json("reduce", "argmin", "a.csv", "--type", "int32")
    assert (report["index"], report["value"]) == (1, -5)
    assert "line 2, column 2" in fragmill("reduce", "max", "a.csv", "--type", "uint32",
                                          status=2).stderr


def test_empty_and_single(fragmill):
    assert reduce(fragmill, "sum", []) == "0" and reduce(fragmill, "max", 2.5) == "2.5"
    assert "empty" in reduce(fragmill, "min", [], status=2)
    assert transform(fragmill, "sort", []).size == transform(fragmill, "scan", []).size == 0


def blur(fragmill, image, sigma, *arguments, **saving):
    image.save(fragmill.folder / "in.png", **saving)
    fragmill("blur", "in.png", "--sigma", sigma, "-o", "out.png", *arguments)
    return Image.open(fragmill.folder / "out.png")


@pytest.mark.parametrize("sigma, profile, mode", [
    (0, "gl3", "L"), (0.4, "gl3", "RGBA"), (2.5, "sm2", "RGB"), (9, "gl2", "LA"), (300, "gl2", "L"),
    (3, "gl3", "I;16")])
def test_blur(fragmill, sigma, profile, mode):
    rng = np.random.default_rng(3)
    image = Image.frombytes(mode, (97, 41), rng.bytes(97 * 41 * 4))
    pixels = np.atleast_3d(image).astype(float)
    result = blur(fragmill, image, sigma, "--profile", profile)
    assert result.mode == mode.split(";")[0] or result.mode == mode
    weights = np.ones_like(pixels)
    if mode.endswith("A"):
        weights[..., :-1] = pixels[..., -1:] + 1e-9
    exact = np.divide(*(gaussian_filter(planes, (sigma, sigma, 0), mode="nearest")
                        for planes in (pixels * weights, weights)))
    assert np.abs(np.atleast_3d(result) - exact).max() < 0.52


def test_blur_of_a_palette_and_at_a_vast_sigma(fragmill):
    image = Image.new("P", (30, 20))
    image.putpalette([0, 0, 0, 200, 100, 40])
    image.putpixel((0, 0), 1)
    assert blur(fragmill, image, 1e12).getcolors() == [(600, (50, 25, 10))]


def test_blur_refusals(fragmill):
    blur(fragmill, Image.effect_noise((30, 20), 50), 1)
    whole = (fragmill.folder / "in.png").read_bytes()
    before = (fragmill.folder / "out.png").read_bytes()
    for data, sigma, words in (whole, -1, "--sigma"), (whole[:99], 1, "cut"), (b"x" * 99, 1, "PNG"):
        (fragmill.folder / "in.png").write_bytes(data)
        assert words in fragmill("blur", "in.png", "--sigma", sigma, "-o", "out.png",
                                 status=2).stderr
    assert (fragmill.folder / "out.png").read_bytes() == before


def test_a_clear_ground_does_not_tint_a_blurred_shape(fragmill):
    pixels = np.full((40, 40, 4), (255, 0, 0, 0), np.uint8)
    pixels[12:28, 12:28] = 255
    Image.fromarray(pixels).save(fragmill.folder / "in.png")
    fragmill("blur", "in.png", "--sigma", 3, "-o", "out.png")
    blurred = np.array(Image.open(fragmill.folder / "out.png"))
    assert 100 < blurred[20, 12, 3] < 160 and (blurred[blurred[..., 3] > 0, :3] == 255).all()
