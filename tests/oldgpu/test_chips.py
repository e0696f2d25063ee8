"""Old chips' real compilers. Nothing is drawn, so nothing may pass for a result."""
import pytest

pytestmark = pytest.mark.mesa

CHIPS = [("rv350", "sm2", "tile"), ("rv370", "sm2", "tile"), ("rv410", "sm2", "tile"),
         ("rv515", "gl2", "quad"), ("gm45", "gl2", "quad"), ("snb", "gl3", "quad"),
         ("rv710", "gl3", "quad")]


def oldgpu(fragmill, chip):
    return fragmill.root / "tests/oldgpu/oldgpu", chip


@pytest.mark.parametrize("chip, profile, variant", CHIPS)
def test_profile_and_fit(fragmill, chip, profile, variant):
    report = fragmill.json("selftest", "--compile-only", under=oldgpu(fragmill, chip),
                           env={"FRAGMILL_SAVE_GLSL": "."})
    assert report["profile"] == profile
    assert report["jobs"]["matmul"] == "ok"
    assert report["jobs"]["tf"] == ("ok" if chip in ("gm45", "snb", "rv710") else "unsupported")
    assert report["checks"]["matmul"][variant] == "ok"

    # The probe also draws, which is when some drivers first compile.
    shaders = [path for name in (variant, "pack", "unpack", "heartbeat")
               for path in fragmill.folder.glob(f"{name}-*.frag")]
    assert len(shaders) >= 4
    fragmill.program(*oldgpu(fragmill, chip), fragmill.build / "tests/oldgpu/probe", *shaders)


@pytest.mark.parametrize("chip", [chip for chip, _, _ in CHIPS])
def test_drawing_nothing_gives_no_file(fragmill, chip):
    (fragmill.folder / "a.csv").write_text("0,0\n0,0\n")
    result = fragmill("matmul", "a.csv", "a.csv", "-o", "c.csv", under=oldgpu(fragmill, chip),
                      status=1)
    assert "known answer" in result.stderr
    assert [path.name for path in fragmill.folder.iterdir()] == ["a.csv"]


def test_selftest_and_info_tell_of_it(fragmill):
    under = oldgpu(fragmill, "gm45")
    assert set(fragmill.json("selftest", under=under, status=1)["jobs"].values()) == {"failed"}
    fragmill("tf", 100003, 1, 30, under=under, status=1)
    assert not (fragmill.folder / "results.json.txt").exists()
    devices = fragmill.json("info", under=under, status=1)["devices"]
    assert "GM45" in devices[0]["name"]
    assert not any(device["usable"] for device in devices)


def test_a_chip_cannot_be_raised_to_a_newer_profile(fragmill):
    result = fragmill("selftest", "--compile-only", "--profile", "gl2",
                      under=oldgpu(fragmill, "rv410"), status=1)
    assert "sm2, not gl2" in result.stderr


def test_a_shader_that_links_but_does_not_fit(fragmill):
    fragmill.program(*oldgpu(fragmill, "rv370"), fragmill.build / "tests/oldgpu/test_fit")
