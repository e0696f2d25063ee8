"""float32 in four bytes, on a driver that really has no float textures."""
import numpy as np
import pytest

from test_programs import NO_FLOATS

pytestmark = pytest.mark.mesa


@pytest.mark.parametrize("driver", ["llvmpipe", "softpipe"])
def test_every_kind_of_number_comes_through_a_shader_bit_for_bit(fragmill, driver):
    fractions = np.r_[0, 1, 2**22, 2**23 - 1, np.random.default_rng(8).integers(0, 2**23, 60)]
    bits = (np.arange(1, 255)[:, None] << 23 | fractions).ravel()
    a = np.r_[np.uint32(bits).view(np.float32), np.float32([0, np.inf])]
    a = np.r_[a, -a, np.float32(np.nan)]
    z = fragmill.kernel("void kernel() { z = a(); }", a=a,
                        env={**NO_FLOATS, "GALLIUM_DRIVER": driver})
    assert np.array_equal(z.view(np.uint32), a.view(np.uint32))


def test_overflow_and_nan_are_made_and_carried_on(fragmill):
    z = fragmill.kernel("void kernel() { z = a() * a() - b(); }", "--steps", 2, "--feed", "z=a",
                        a=[1e30, 1e10, 1e30, 2], b=[0, 0, np.inf, 1], env=NO_FLOATS)
    np.testing.assert_equal(z, [np.inf, np.inf, np.nan, 8])


def test_it_is_chosen_and_nothing_higher_can_be(fragmill):
    assert fragmill.json("info", env=NO_FLOATS)["devices"][0]["profile"] == "rgba8"
    result = fragmill("selftest", "--profile", "sm2", env=NO_FLOATS, status=1)
    assert "rgba8, not sm2" in result.stderr
    assert "float textures" in fragmill.flow("cavity", "--storage", "half", env=NO_FLOATS, status=1)
