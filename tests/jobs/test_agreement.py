"""Every variant, profile and tiling of the fluid solver against NumPy."""
import functools
import json

import numpy as np
import pytest
from test_programs import NO_FLOATS
from jobs.numpy_lbm import SIDES, Flow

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

MIRRORED = {**TUNNEL, "size": [31, 19], "force": [0, 1e-4], "steps": 60,
            "sides": {"left": {"type": "inlet", "velocity": [0.06, 0]}, "right": "outlet",
                      "bottom": "slip", "top": "slip"},
            "obstacles": [{"shape": "circle", "centre": [14.2, 1.6], "diameter": 11}]}
DUCT = {**TUNNEL, "size": [17, 11, 10], "steps": 35, "force": [0, 0, 1e-4],
        "sides": {**TUNNEL["sides"], "back": {"type": "wall", "velocity": [0, 0.02, 0]}},
        "obstacles": [{"shape": "sphere", "centre": [7.2, 5.6, 4.3], "diameter": 5.5}]}
SLAB = {**DUCT, "size": [9, 13, 15], "force": [1e-4, 0, 0],
        "sides": {"left": "periodic", "right": "periodic", "bottom": "slip", "top": "slip",
                  "back": "outlet", "front": {"type": "inlet", "velocity": [0.01, 0, -0.05]}},
        "obstacles": [{"shape": "sphere", "centre": [3.2, 1.1, 8.3], "diameter": 5.5}]}


@functools.cache
def reference(text):
    return Flow(json.loads(text)).run()


def check(fragmill, scene, *arguments, tolerance=2e-5, **options):
    scene = {"collision": "regularised", **scene}
    got, expected = fragmill.flow(scene, *arguments, **options), reference(json.dumps(scene))
    speed = np.abs(expected.velocity).max()
    assert speed > 1e-3
    assert np.abs(got.velocity - expected.velocity).max() < tolerance * speed
    assert np.abs(got.density - expected.density).max() < 3 * tolerance * speed + 2e-7
    if scene.get("obstacles"):
        force = got.drag, got.lift, getattr(got, "side_force", 0)
        moment = [getattr(got, f"moment_{axis}", 0) for axis in "xyz"]
        assert np.linalg.norm(expected.drag - force) < 10 * tolerance * speed
        assert np.linalg.norm(expected.moment - moment) < 50 * tolerance * speed
    return got


@pytest.mark.parametrize("scene", [TUNNEL, PERIODIC, MIRRORED],
                         ids=["tunnel", "periodic", "mirrored"])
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
    regularised = reference(json.dumps({"collision": "regularised", **TUNNEL}))
    assert np.abs(got.velocity - regularised.velocity).max() > 1e-4


@pytest.mark.parametrize("scene, variant, env", [
    (DUCT, "compact", {}), (DUCT, "cell", {"FRAGMILL_LIMITS": "max_texture=32"}),
    (DUCT, "split", {"FRAGMILL_PROFILE": "gl2", "FRAGMILL_LIMITS": "max_texture=64"}),
    (SLAB, "compact", {"FRAGMILL_PROFILE": "sm2", "FRAGMILL_LIMITS": "max_texture=32"}),
    ({**SLAB, "collision": "trt"}, "cell", {}),
    ({**DUCT, "collision": "bgk", "smagorinsky": 0.3}, "cell", {}),
    ({**DUCT, "smagorinsky": 0.3}, "compact", {})])
def test_three_dimensions(fragmill, scene, variant, env):
    assert check(fragmill, scene, "--variant", variant, env=env).variant == variant


def test_three_dimensions_in_half_storage(fragmill):
    assert check(fragmill, DUCT, "--storage", "half", tolerance=4e-3).storage == "half"


@pytest.mark.mesa
def test_three_dimensions_name_what_rgba8_lacks(fragmill):
    assert "float textures" in fragmill.flow(DUCT, "--profile", "rgba8", status=1)


def test_staircase_walls(fragmill):
    check(fragmill, {**TUNNEL, "walls": "staircase"})


@pytest.mark.parametrize("variant", VARIANTS)
def test_half_storage(fragmill, variant):
    got = check(fragmill, TUNNEL, "--storage", "half", "--variant", variant, tolerance=4e-3,
                env={"FRAGMILL_LIMITS": "max_texture=32"})
    assert got.storage == "half"


def random_scene(seed, dimensions):
    rng = np.random.default_rng(seed)
    size = rng.integers(2, 50 if dimensions == 2 else 14, dimensions).tolist()
    sides, has_outlet = {}, False
    for axis, names in enumerate(SIDES[:dimensions]):
        first, second = rng.permutation(names)
        inward = np.eye(dimensions)[axis] * (1 if first == names[0] else -1)
        sliding = np.eye(dimensions)[axis - 1]
        sides[first], sides[second] = [
            ("periodic", "periodic"), ("slip", "wall"), ("slip", "slip"),
            ({"type": "wall", "velocity": list(0.05 * sliding)}, "wall"),
            ({"type": "outlet", "pressure": 0.002}, "outlet"),
            ({"type": "inlet", "velocity": list(0.04 * inward + 0.01 * sliding)}, "outlet"),
        ][rng.choice([0, 3, 4, 5] if axis == 0 else range(5 if has_outlet else 6))]
        has_outlet |= sides[second] == "outlet"
    ball = {"shape": ["circle", "sphere"][dimensions - 2], "diameter": min(size) / 2,
            "centre": list(rng.uniform(0.1, 0.9, dimensions) * size)}
    return {"size": size, "sides": sides, "viscosity": rng.uniform(0.03, 0.3), "speed": 0.05,
            "force": list(rng.uniform(1e-4, 3e-4, dimensions)), "steps": 40, "ramp_steps": 10,
            "obstacles": [ball] * (min(size) > 5)}


@pytest.mark.parametrize("seed, dimensions", [
    *((seed, 2) for seed in range(12)), *((seed, 3) for seed in range(4)),
    *(pytest.param(seed, 2 + seed % 2, marks=pytest.mark.full_size) for seed in range(12, 60))])
def test_random_scenes(fragmill, seed, dimensions):
    check(fragmill, random_scene(seed, dimensions),
          env={"FRAGMILL_LIMITS": f"max_texture={32 << seed // 2 % 2}"})


@pytest.mark.parametrize("variant", VARIANTS)
def test_a_closed_box_keeps_its_mass(fragmill, variant):
    scene = {"size": [32, 32], "reynolds": 50, "steps": 3000,
             "sides": {"top": {"type": "wall", "velocity": [0.1, 0]}},
             "obstacles": [{"shape": "circle", "centre": [15, 14], "diameter": 10}]}
    got = fragmill.flow(scene, "--variant", variant)
    assert np.ptp(got.density) > 0.01
    assert abs(got.density.astype(float).mean() - 1) < 2e-7
