"""Finding, choosing and describing devices; selftest and bench."""
import json
import os

import numpy as np
import pytest

mesa = pytest.mark.mesa
ALL_OK = {"matmul": "ok", "tf": "ok", "work": "ok"}


def test_info_lists_measured_capabilities(fragmill):
    devices = fragmill.json("info")["devices"]
    assert [device["number"] for device in devices] == list(range(len(devices)))
    [chosen] = [device for device in devices if device["chosen"]]
    assert (chosen["profile"], chosen["mantissa_bits"], chosen["max_exponent"]) == ("gl3", 24, 127)
    assert chosen["loop_limit"] >= 65535 and chosen["infinities"]
    assert f"* {chosen['number']}  {chosen['name']}" in fragmill("info").stdout


@pytest.mark.parametrize("profile, expected", [
    ("gl2", dict(glsl=120, max_texture=4096, draw_buffers=4, loop_limit=255, uniform_block=0)),
    ("sm2", dict(glsl=110, max_texture=2048, draw_buffers=4, loop_limit=0, mantissa_bits=24))])
def test_a_profile_caps_features_but_not_arithmetic(fragmill, profile, expected):
    for report in (fragmill.json("info", "--profile", profile, env={"FRAGMILL_PROFILE": "gl3"}),
                   fragmill.json("info", env={"FRAGMILL_PROFILE": profile})):
        assert expected.items() <= report["devices"][0].items()


def test_every_usable_device_can_be_picked_and_computes(fragmill):
    for device in fragmill.json("info")["devices"]:
        if device["usable"]:
            report = fragmill.json("selftest", "--device", device["number"])
            assert (report["device"], report["jobs"]) == (device["name"], ALL_OK)
            assert "failed" not in report["checks"]["matmul"].values()


@mesa
@pytest.mark.parametrize("part", ["egl DEVICE", "surfaceless", "osmesa"])
def test_part_of_a_name_picks(fragmill, part):
    report = fragmill.json("selftest", "--compile-only", env={"FRAGMILL_DEVICE": part})
    assert part.lower() in report["device"].lower()


@pytest.mark.parametrize("wanted", ["99", "99999999999999999999", "voodoo"])
def test_an_unknown_device_lists_the_known(fragmill, wanted):
    message = fragmill("selftest", "--device", wanted, status=2).stderr
    assert wanted in message
    assert all(device["name"] in message for device in fragmill.json("info")["devices"])


def test_hardware_means_hardware(fragmill):
    has_gpu = any(d["usable"] and not d["software"] for d in fragmill.json("info")["devices"])
    report = fragmill.json("selftest", "--device", "hardware", status=0 if has_gpu else 1)
    assert report.get("software") is (False if has_gpu else None)


@mesa
def test_software_rendering_is_announced(fragmill):
    assert "CPU" in fragmill("selftest", "--device", "software").stderr


@mesa
def test_opengl_1_names_the_way_out(fragmill):
    result = fragmill("info", env={"MESA_GL_VERSION_OVERRIDE": "1.3"}, status=1)
    assert "OpenGL 1.3 has no GLSL" in result.stdout and "software renderer" in result.stderr


@mesa
def test_hidden_float_textures_are_an_error_and_never_black(fragmill):
    env = {"MESA_GL_VERSION_OVERRIDE": "2.1", "MESA_EXTENSION_OVERRIDE": "-GL_ARB_texture_float"}
    np.save(fragmill.folder / "a.npy", [[1.5, -2], [2, 2]])
    result = fragmill("matmul", "a.npy", "a.npy", "-o", "-", env=env, status=1)
    assert "float textures" in result.stderr and result.stdout == ""


def break_library(fragmill, name):
    """An empty file, first in the search path, is as good as a missing library to dlopen."""
    (fragmill.folder / name).touch()
    return {"LD_LIBRARY_PATH": f"{fragmill.folder}:{os.environ.get('LD_LIBRARY_PATH', '')}"}


def test_works_with_no_display_and_no_osmesa(fragmill):
    env = break_library(fragmill, "libOSMesa.so.8")
    assert "OSMesa" not in fragmill("info", env=env).stdout
    assert fragmill.multiply([[2]], [[3]], env=env) == 6


@mesa
def test_works_with_only_osmesa(fragmill):
    env = break_library(fragmill, "libEGL.so.1")
    assert "EGL" not in fragmill("info", env=env).stdout
    assert fragmill.multiply([[2]], [[3]], env=env) == 6


def test_no_opengl_at_all_says_what_to_install(fragmill):
    break_library(fragmill, "libEGL.so.1")
    result = fragmill("info", env=break_library(fragmill, "libOSMesa.so.8"), status=1)
    assert "libegl1" in result.stderr


@mesa
def test_softpipe_is_a_second_implementation(fragmill):
    report = fragmill.json("selftest", env={"GALLIUM_DRIVER": "softpipe"})
    assert "softpipe" in report["device"] and report["checks"]["matmul"]["tile"] == "ok"


@pytest.mark.parametrize("env, words", [
    ({"FRAGMILL_LIMITS": "max_textur=64"}, "max_texture=N"),
    ({"FRAGMILL_LIMITS": "max_texture=8"}, "32 or more"),
    ({"FRAGMILL_LIMITS": "draw_buffers=two"}, "whole number"),
    ({"FRAGMILL_PROFILE": "gl9"}, "gl3, gl2 or sm2")])
def test_bad_settings(fragmill, env, words):
    assert words in fragmill("selftest", env=env, status=2).stderr


@pytest.mark.parametrize("profile, supported", [
    ("gl3", {"strip", "quad", "tile", "row", "simple"}),
    ("gl2", {"quad", "tile", "row", "simple"}), ("sm2", {"tile", "row"})])
def test_selftest_passes_every_variant_of_the_profile(fragmill, profile, supported):
    report = fragmill.json("selftest", "--profile", profile)
    assert report["profile"] == profile and report["variants"]["matmul"] in supported
    assert report["jobs"]["tf"] == ("unsupported" if profile == "sm2" else "ok")
    for name, verdict in report["checks"]["matmul"].items():
        assert verdict == ("ok" if name in supported else "unsupported")


def test_bench_reports_every_figure(fragmill):
    result = fragmill("bench", "matmul", "--size", 48, "--json", env={"TMPDIR": "."})
    report = json.loads(result.stdout)
    assert report["ceilings"]["multiply_add_gflops"] > 0 and report["ceilings"]["copy_gb_per_s"] > 0
    matmul = report["matmul"]
    assert [row["n"] for row in matmul["sizes"]] == [32, 48]
    for key in "on_device_gflops", "with_transfers_gflops", "cpu_gflops":
        assert all(row[key] > 0 for row in matmul["sizes"])
    assert "OpenBLAS" in matmul["cpu"] and "beats_cpu_from" in matmul
    assert matmul["variants_gflops"]["simple"] > 0 and matmul["command"]["peak_mib"] > 0
    assert [path.name for path in fragmill.folder.iterdir()] == ["cache"]
