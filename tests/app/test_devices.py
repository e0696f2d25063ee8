"""Finding, choosing and describing devices; selftest and bench."""
import json
import os
import re
import signal
import subprocess

import pytest

mesa = pytest.mark.mesa
ALL_OK = dict.fromkeys("matmul run reduce scan sort blur lbm nbody pic tf work prp ll pm1".split(),
                       "ok")
OLDER = {**ALL_OK, **dict.fromkeys(["pic", "prp", "ll", "pm1"], "unsupported")}


@pytest.mark.beyond_es2
def test_info_lists_measured_capabilities(fragmill):
    devices = fragmill.json("info")["devices"]
    assert [device["number"] for device in devices] == list(range(len(devices)))
    [chosen] = [device for device in devices if device["chosen"]]
    assert (chosen["profile"], chosen["mantissa_bits"], chosen["max_exponent"]) == ("gl3", 24, 127)
    assert chosen["loop_limit"] >= 65535 and chosen["infinities"]
    assert f"* {chosen['number']}  {chosen['name']}" in fragmill("info").stdout


@pytest.mark.parametrize("profile, expected", [
    ("gl2", dict(glsl=120, max_texture=4096, draw_buffers=4, loop_limit=255, uniform_block=0)),
    ("sm2", dict(glsl=110, max_texture=2048, draw_buffers=4, loop_limit=0, mantissa_bits=24)),
    ("rgba8", dict(glsl=110, max_texture=2048, draw_buffers=1, float_textures=0, infinities=1,
                   mantissa_bits=24, max_exponent=127))])
def test_a_profile_caps_features_but_not_arithmetic(fragmill, profile, expected):
    for report in (fragmill.json("info", "--profile", profile, env={"FRAGMILL_PROFILE": "gl3"}),
                   fragmill.json("info", env={"FRAGMILL_PROFILE": profile})):
        assert expected.items() <= report["devices"][0].items()


def failed_variants(report):
    return {name for checks in report["checks"].values() for name in checks
            if checks[name] == "failed"}


@pytest.mark.beyond_es2
def test_every_usable_device_can_be_picked_and_computes(fragmill):
    for device in fragmill.json("info")["devices"]:
        if device["usable"]:
            report = fragmill.json("selftest", "--device", device["number"])
            assert (report["device"], report["jobs"]) == (device["name"], ALL_OK)
            assert not failed_variants(report)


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
    result = fragmill("info", "--api", "gl", env={"MESA_GL_VERSION_OVERRIDE": "1.3"}, status=1)
    assert "OpenGL 1.3 has no GLSL" in result.stdout and "software renderer" in result.stderr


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


def on_a_display(fragmill, *arguments, server="", **options):
    fragmill.env["LSAN_OPTIONS"] = "detect_leaks=0"  # GLX unloads the driver, and its leaks' names
    return fragmill.json(*arguments, under=("xvfb-run", "-a", "-s", server), **options)


@mesa
def test_works_with_only_glx(fragmill):
    break_library(fragmill, "libEGL.so.1")
    report = on_a_display(fragmill, "selftest", env=break_library(fragmill, "libOSMesa.so.8"))
    assert report["device"].endswith("via GLX") and report["jobs"] == ALL_OK


@mesa
def test_a_display_that_draws_in_software_is_chosen_last(fragmill):
    devices = on_a_display(fragmill, "info")["devices"]
    [glx] = [device for device in devices if "GLX" in device["name"]]
    assert glx["usable"] and not glx["chosen"]


@mesa
def test_a_display_without_opengl_is_passed_over(fragmill):
    first = on_a_display(fragmill, "info", server="-extension GLX")["devices"][0]
    assert (first["name"], first["usable"]) == ("GLX", False) and "no OpenGL" in first["problem"]
    result = fragmill("info", env={"DISPLAY": "no colon"})
    assert "DISPLAY names does not answer" in result.stdout


@mesa
def test_a_named_device_does_not_wait_for_the_display(fragmill):
    with subprocess.Popen(["Xvfb", "-displayfd", "1"], stdout=subprocess.PIPE, text=True) as server:
        env = {"DISPLAY": ":" + server.stdout.readline().strip()}
        server.send_signal(signal.SIGSTOP)
        try:
            for device in "software", "surfaceless":
                assert fragmill.multiply([[2]], [[3]], "--device", device, env=env) == 6
        finally:
            server.terminate()
            server.send_signal(signal.SIGCONT)


def test_kernels_are_tested_where_fragments_cannot_be_counted(fragmill):
    assert fragmill.json("selftest", env={"FRAGMILL_LIMITS": "count_bits=0"})["jobs"]["run"] == "ok"


def test_the_report_for_the_hardware_page(fragmill):
    text = fragmill("selftest", "--report", "--profile", "sm2").stdout
    report = json.loads(text)
    assert (report["report_format"], report["system"], report["jobs"]) == (1, "Linux", OLDER)
    assert report["capabilities"]["max_texture"] == 2048
    assert "loops" in report["reasons"]["matmul/quad"]
    assert str(fragmill.folder) not in text


def test_no_opengl_at_all_says_what_to_install(fragmill):
    break_library(fragmill, "libEGL.so.1")
    result = fragmill("info", env=break_library(fragmill, "libOSMesa.so.8"), status=1)
    assert "libegl1" in result.stderr


@mesa
def test_softpipe_is_a_second_implementation(fragmill):
    env = {"GALLIUM_DRIVER": "softpipe"}
    report = fragmill.json("selftest", env=env)
    assert "softpipe" in report["device"] and report["jobs"] == ALL_OK
    assert not failed_variants(report)
    assert fragmill.multiply([[2]], [[3]], env=env) == 6
    assert "a derivative for each pixel" in fragmill(
        "matmul", "a.npy", "b.npy", "-o", "-", "--variant", "quad", env=env, status=1).stderr


@mesa
def test_integers_are_kept_or_refused(fragmill):
    """softpipe on an x87 damages those that look like a signalling NaN."""
    env = {"GALLIUM_DRIVER": "softpipe"}
    kept = fragmill.json("info", env=env)["devices"][0]["profile"] == "gl3"
    z = fragmill.kernel("#version 130\nvoid kernel() { z = a(); }", "--type", "a=int32", "--type",
                        "z=int32", a=[-5000000], env=env, status=0 if kept else 1)
    assert list(z) == [-5000000] if kept else "gl3" in z


@pytest.mark.parametrize("env, words", [
    ({"FRAGMILL_LIMITS": "max_textur=64"}, "max_texture=N"),
    ({"FRAGMILL_LIMITS": "max_texture=8"}, "32 or more"),
    ({"FRAGMILL_LIMITS": "draw_buffers=two"}, "whole number"),
    ({"FRAGMILL_DUTY": "0"}, "1 to 100"), ({"FRAGMILL_DUTY": "50%%"}, "1 to 100"),
    ({"FRAGMILL_PROFILE": "gl9"}, "gl3, gl2, sm2 or rgba8")])
def test_bad_settings(fragmill, env, words):
    assert words in fragmill("selftest", env=env, status=2).stderr


@pytest.mark.parametrize("duty", [0, 101, 2.5, "half"])
def test_a_duty_is_a_percentage(fragmill, duty):
    assert "1 to 100" in fragmill("work", "--duty", duty, status=2).stderr


def test_a_duty_may_have_its_percent_sign(fragmill):
    assert "not in this folder" in fragmill("work", "--list", "--duty", "50%").stdout
    (fragmill.folder / "worktodo.txt").write_text("Factor=11,1,7\n")
    assert fragmill.json("work", "--list", "--duty", "50%")["duty"] == 50
    assert fragmill.json("work", "--list", env={"FRAGMILL_DUTY": "60%"})["duty"] == 60


@pytest.mark.parametrize("profile, supported", [
    ("gl3", {"strip", "quad", "tall", "tile", "row", "simple"}),
    ("gl2", {"quad", "tile", "row", "simple"}), ("sm2", {"tile", "row"}),
    ("rgba8", {"team", "simple"})])
@pytest.mark.beyond_es2
def test_selftest_passes_every_variant_of_the_profile(fragmill, profile, supported):
    report = fragmill.json("selftest", "--profile", profile)
    assert report["profile"] == profile and report["variants"]["matmul"] in supported
    is_newer = profile.startswith("gl")
    assert report["jobs"] == (ALL_OK if is_newer else OLDER)
    assert report["parts"] == {
        **dict.fromkeys("fft live ceilings maths matmul-helpers nbody-survey tensors".split(),
                        "ok"),
        **dict.fromkeys(["lbm-3d", "lbm-teaching"], "unsupported" if profile == "rgba8" else "ok"),
        **dict.fromkeys(["extended", "lbm-vortices", "matmul-extended", "nbody-extended",
                         "scatter"],
                        "ok" if is_newer else "unsupported")}
    assert not failed_variants(report)
    supported = supported - fragmill.misfits(report)
    for name, verdict in report["checks"]["matmul"].items():
        assert verdict == ("ok" if name in supported else "unsupported")


def test_processes_share_the_tuners_cache(fragmill):
    runs = [fragmill.start("lbm", "cavity", "--size", "16x16", "--steps", 1, "--retune", "-o", name,
                           stdout=subprocess.DEVNULL) for name in "abc"]
    assert [(run.communicate(), run.returncode)[1] for run in runs] == [0, 0, 0]
    ranking, = (fragmill.cache / "fragmill").iterdir()
    assert sorted(ranking.read_text().split()[3:]) == ["block", "cell", "split"]


def test_bench_of_kernels_and_primitives(fragmill):
    jobs = ["run", "reduce", "scan", "sort", "blur"]
    report = fragmill.json("bench", *jobs, "--size", 50)
    figures = [figure for job in jobs for figure in report[job].values()]
    assert len(figures) == 16 and min(figures) > 0


def test_bench_of_the_fluid(fragmill):
    report = fragmill.json("bench", "lbm", "--size", 64)["lbm"]
    rows, cube = report["variants"], report["three_dimensions"]["variants"]
    assert [(row["variant"], row["bytes_moved_per_cell"]) for row in (rows[0], cube[0])] == [
        ("block", 48), ("compact", 128)]
    assert all(row["mlups"] > 0 for row in cube) and any(row["sphere"] for row in cube)
    assert {row["variant"] for row in rows} == {"block", "cell", "split"}
    assert {row["storage"] for row in rows} == {"single", "half"}
    assert all(row["mlups"] > 0 and row["teaching_mlups"] > 0 for row in rows)


def test_bench_of_particles_and_squaring(fragmill):
    report = fragmill.json("bench", "nbody", "pic", "ll", "--size", 32)
    assert report["prp"]["exponent"] == 1025 and min(report["prp"].values()) > 0
    assert len([row for row in report["nbody"]["variants"] if row["pairs_per_second"] > 0]) == 7
    assert report["pic"]["particles"] == 65536 and min(report["pic"].values()) > 0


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
    assert 0 < matmul["extended"]["relative_error"] < 1e-13
    assert [path.name for path in fragmill.folder.iterdir()] == ["cache"]


@pytest.mark.mesa
def test_opengl_21_with_a_newer_glsl(fragmill):
    env = {"MESA_GL_VERSION_OVERRIDE": "2.1", "MESA_GLSL_VERSION_OVERRIDE": "130"}
    assert fragmill.json("info", env=env)["devices"][0]["profile"] == "gl2"
    assert fragmill.multiply([[2.0]], [[3.0]], env=env) == 6


def test_the_size_of_layered_textures_is_asked_for(fragmill):
    """A GeForce 6 allows only 512."""
    env = {"FRAGMILL_LIMITS": "max_3d_texture=32", "FRAGMILL_PROFILE": "gl2", "FRAGMILL_API": "gl"}
    assert fragmill.json("ll", 9689, "--iterations", 100, env=env)["res64"] == "D96D53426ACB0260"
    assert "too large" in fragmill("ll", 756839, env=env, status=1).stderr


@pytest.mark.stock_mesa
def test_selftest_with_the_driver_as_users_have_it(fragmill):
    report = fragmill.json("selftest", "--profile", "gl3")
    assert report["jobs"] == ALL_OK and not failed_variants(report)


@mesa
def test_no_variant_needs_more_than_opengl_33(fragmill):
    """As `bench` says of its figures."""
    newest = fragmill.json("selftest", "--compile-only", env={"FRAGMILL_SAVE_GLSL": "."})
    text = "".join(path.read_text() for path in fragmill.folder.glob("*.frag"))
    assert set(re.findall(r"#version (\d+)", text)) == {"130"}
    assert set(re.findall(r"#extension GL_(ARB\w+)", text)) == {
        "ARB_uniform_buffer_object", "ARB_shader_bit_encoding"}  # of 3.1 and 3.3
    held = fragmill.json("selftest", "--compile-only", env={
        "MESA_GL_VERSION_OVERRIDE": "3.3COMPAT", "MESA_GLSL_VERSION_OVERRIDE": "330",
        "MESA_EXTENSION_MAX_YEAR": "2010"})
    assert held["checks"] == newest["checks"]
