"""The core profile, ES 3 and ES 2. `make validate` also runs the whole suite under each."""
import os
import subprocess
import sys

import numpy as np
import pytest

from app.test_devices import ALL_OK, break_library, failed_variants
from conftest import ROOT

mesa = pytest.mark.mesa
APIS = ["core", "es3", "es2"]
NO_PRIMALITY = {**ALL_OK, **dict.fromkeys(["prp", "ll", "pm1"], "unsupported")}


@pytest.mark.parametrize("api", APIS)
def test_every_job_runs_or_names_its_limit(fragmill, api):
    report = fragmill.json("selftest", "--api", api)
    assert report["api"] == api and not failed_variants(report)
    assert all(" need" in reason for reason in report["reasons"].values())
    if report["profile"] != "rgba8":  # which is all that some drivers' ES 2 reaches
        assert report["jobs"] == (NO_PRIMALITY if api == "es2" else ALL_OK)


@mesa
@pytest.mark.parametrize("api, env", [
    ("core", {"FRAGMILL_PROFILE": "sm2"}), ("es3", {"FRAGMILL_LIMITS": "draw_buffers=4"}),
    ("es2", {}), pytest.param("es3", {"FRAGMILL_PROFILE": "rgba8"}, marks=pytest.mark.full_size),
    pytest.param("es2", {"MESA_GLES_VERSION_OVERRIDE": "2.0"}, marks=pytest.mark.full_size)],
    ids=str)
def test_the_main_jobs(fragmill, api, env):
    fragmill.env.update(FRAGMILL_API=api, **env)
    a, b = np.random.default_rng(1).random((2, 37, 37))
    assert np.allclose(fragmill.multiply(a, b), a @ b, 1e-5)
    # ES 1.00 would round a constant that goes straight to a target.
    z, constant = fragmill.kernel("""void kernel() {
        for (int k = 0; k <= thread.x; k++) z += x(thread.y, k);
        constant = 349525.0; }""", outputs="z constant", x=a)
    assert np.allclose(z, a.cumsum(1), 1e-5) and (constant == 349525).all()
    assert "233" in fragmill("tf", 29, 1, 12).stdout
    scene = "cavity", "--size", "16x16", "--steps", 50
    assert np.allclose(fragmill.flow(*scene).velocity,
                       fragmill.flow(*scene, "--api", "gl", env=dict.fromkeys(env, "")).velocity,
                       atol=1e-6)


def test_without_counting_fragments_overflow_and_round_off_still_show(fragmill):
    np.save(fragmill.folder / "a.npy", np.int32([2**31 - 1, 1, -5]))
    assert "overflow" in fragmill("scan", "a.npy", "--type", "int32", "-o", "-", "--api", "es3",
                                  status=1).stderr
    fragmill.program(fragmill.build / "tests/jobs/test_prime", env={"FRAGMILL_API": "es3"})


@mesa
def test_the_default_is_the_first_that_works(fragmill):
    def chosen(**env):
        return fragmill.json("info", env=env)["devices"][0]["api"]

    assert chosen() == "gl" and chosen(FRAGMILL_API="es2") == "es2"
    break_library(fragmill, "libOpenGL.so.0")
    only_es = break_library(fragmill, "libGL.so.1")
    assert chosen(**only_es) == "es3"
    assert chosen(**only_es, MESA_GLES_VERSION_OVERRIDE="2.0") == "es2"
    fragmill.multiply([[2]], [[3]], env=only_es)


@mesa
def test_a_missing_api_is_named(fragmill):
    assert "choose gl, core, es3 or es2" in fragmill("info", "--api", "vulkan", status=2).stderr
    env = break_library(fragmill, "libGLESv2.so.2")
    assert "libGLESv2" in fragmill("selftest", "--api", "es3", env=env, status=1).stderr


@mesa
def test_glx_has_a_core_profile(fragmill):
    report = fragmill.json("selftest", "--compile-only", "--api", "core", "--device", "glx",
                           under=("xvfb-run", "-a"))
    assert "Core Profile" in report["driver"] and report["jobs"] == ALL_OK


@pytest.mark.full_size
@pytest.mark.parametrize("api", APIS)
def test_the_quick_suite(api):
    marks = "not (full_size or ports or installs or mesa or browser)"
    result = subprocess.run([sys.executable, "-m", "pytest", "-m", marks, "-p", "no:cacheprovider"],
                            cwd=ROOT, env={**os.environ, "FRAGMILL_API": api}, text=True,
                            capture_output=True)
    assert result.returncode == 0, result.stdout
    print(result.stdout.splitlines()[-1])
