"""Every variant, profile and tiling of the fluid solver against NumPy."""
import functools
import json

import numpy as np
import pytest
from test_programs import NO_FLOATS
from jobs.numpy_lbm import Flow

VARIANTS = ["block", "cell", "split"]
TUNNEL = {"size": [45, 27], "viscosity": 0.03, "steps": 90, "ramp_steps": 30,
          "sides": {"left": {"type": "inlet", "velocity": [0.06, 0.01], "profile": "parabolic"},
                    "right": {"type": "outlet", "pressure": 0.003},
                    "top": {"type": "wall", "velocity": [-0.04, 0]}},
          "obstacles": [{"shape": "circle", "centre": [15.2, 12.6], "diameter": 11}]}
PERIODIC = {"size": [44, 38], "viscosity": 0.1, "steps": 60, "ramp_steps": 0, "speed": 0.02,
            "force": [3e-4, -2e-4],
            "sides": dict.fromkeys(("left", "right", "bottom", "top"), "periodic"),
            "obstacles": [{"shape": "circle", "centre": [8.1, 29.7], "diameter": 12}]}


@functools.cache
def reference(text):
    return Flow(json.loads(text)).run()


def check(fragmill, scene, *arguments, tolerance=2e-5, **options):
    got, expected = fragmill.flow(scene, *arguments, **options), reference(json.dumps(scene))
    speed = np.abs(expected.velocity).max()
    assert speed > 1e-3
    assert np.abs(got.velocity - expected.velocity).max() < tolerance * speed
    assert np.abs(got.density - expected.density).max() < 3 * tolerance * speed + 2e-7
    if scene.get("obstacles"):
        assert np.hypot(*(expected.drag - (got.drag, got.lift))) < 10 * tolerance * speed
    return got


@pytest.mark.parametrize("scene", [TUNNEL, PERIODIC], ids=["tunnel", "periodic"])
@pytest.mark.parametrize("limits", ["", "max_texture=32"], ids=["whole", "tiled"])
@pytest.mark.parametrize("variant", VARIANTS)
def test_variants(fragmill, variant, limits, scene):
    got = check(fragmill, scene, "--variant", variant, env={"FRAGMILL_LIMITS": limits})
    assert got.variant == variant


@pytest.mark.parametrize("variant", ["cell", "split"])
@pytest.mark.parametrize("env", [
    {"FRAGMILL_PROFILE": "gl2"}, {"FRAGMILL_PROFILE": "sm2", "FRAGMILL_LIMITS": "max_texture=32"},
    pytest.param({"MESA_GL_VERSION_OVERRIDE": "2.0", "MESA_GLSL_VERSION_OVERRIDE": "110",
                  "MESA_EXTENSION_OVERRIDE": "-GL_ARB_color_buffer_float -GL_ARB_texture_rg"},
                 marks=pytest.mark.mesa)], ids=["gl2", "sm2", "OpenGL 2.0"])
def test_profiles(fragmill, env, variant):
    check(fragmill, TUNNEL, "--variant", variant, env=env)


@pytest.mark.mesa
@pytest.mark.parametrize("variant", ["cell", pytest.param("split", marks=pytest.mark.full_size)])
def test_with_no_float_textures(fragmill, variant):
    check(fragmill, TUNNEL, "--variant", variant,
          env={**NO_FLOATS, "FRAGMILL_LIMITS": "max_texture=64"})


@pytest.mark.parametrize("collision, smagorinsky, variant", [
    ("bgk", 0, "cell"), ("trt", 0, "cell"), ("bgk", 0.3, "split"), ("trt", 0.3, "split"),
    ("regularised", 0.3, "block")])
def test_collisions(fragmill, collision, smagorinsky, variant):
    scene = {**TUNNEL, "collision": collision, "smagorinsky": smagorinsky, "force": [1e-4, 1e-4]}
    got = check(fragmill, scene, "--variant", variant)
    assert np.abs(got.velocity - reference(json.dumps(TUNNEL)).velocity).max() > 1e-4


def test_staircase_walls(fragmill):
    check(fragmill, {**TUNNEL, "walls": "staircase"})


@pytest.mark.parametrize("variant", VARIANTS)
def test_half_storage(fragmill, variant):
    got = check(fragmill, TUNNEL, "--storage", "half", "--variant", variant, tolerance=4e-3,
                env={"FRAGMILL_LIMITS": "max_texture=32"})
    assert got.storage == "half"


def random_scene(seed):
    rng = np.random.default_rng(seed)
    size = rng.integers(2, 50, 2).tolist()
    sides = {}
    for axis, names in enumerate((["left", "right"], ["bottom", "top"])):
        first, second = rng.permutation(names)
        inward, sliding = np.eye(2)[axis] * (1 if first == names[0] else -1), np.eye(2)[1 - axis]
        sides[first], sides[second] = [
            ("periodic", "periodic"),
            ({"type": "wall", "velocity": list(0.05 * sliding)}, "wall"),
            ({"type": "inlet", "velocity": list(0.04 * inward + 0.01 * sliding)}, "outlet"),
            ({"type": "outlet", "pressure": 0.002}, "outlet")][rng.integers(4)]
    if [side for side in sides.values() if side == "outlet"][1:]:
        sides.update(bottom="wall", top="wall")
    circle = {"shape": "circle", "centre": list(rng.uniform(0.1, 0.9, 2) * size),
              "diameter": min(size) / 2}
    return {"size": size, "sides": sides, "viscosity": rng.uniform(0.03, 0.3), "speed": 0.05,
            "force": list(rng.uniform(1e-4, 3e-4, 2)), "steps": 40, "ramp_steps": 10,
            "obstacles": [circle] * (min(size) > 7)}


@pytest.mark.parametrize("seed", range(12))
def test_random_scenes(fragmill, seed):
    check(fragmill, random_scene(seed), env={"FRAGMILL_LIMITS": f"max_texture={32 << seed % 2}"})


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_closed_box_keeps_its_mass(fragmill, variant):
    scene = {"size": [32, 32], "reynolds": 50, "steps": 3000, "walls": "staircase",
             "sides": {"top": {"type": "wall", "velocity": [0.1, 0]}},
             "obstacles": [{"shape": "circle", "centre": [15, 14], "diameter": 10}]}
    got = fragmill.flow(scene, "--variant", variant)
    assert np.ptp(got.density) > 0.01
    assert abs(got.density.astype(float).mean() - 1) < 2e-7
