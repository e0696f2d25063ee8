"""Sides and walls that neither leak, echo nor break a symmetry."""
import numpy as np
import pytest
from PIL import Image, ImageDraw

from jobs.test_published import within

full_size = pytest.mark.full_size
STREAM = {"left": {"type": "inlet", "velocity": [0.06, 0]}, "right": "outlet"}
PERIODIC = dict.fromkeys(("left", "right", "bottom", "top"), "periodic")


@full_size
@pytest.mark.parametrize("scene", [
    {"size": [64, 64], "obstacles": [{"shape": "circle", "centre": [30.3, 37], "diameter": 21}]},
    {"size": [64, 64], "collision": "trt",
     "obstacles": [{"shape": "naca", "code": "2412", "chord": 40, "nose": [9, 44], "angle": 20}]},
    {"size": [20, 20, 20],
     "obstacles": [{"shape": "sphere", "centre": [9.3, 11, 8.8], "diameter": 10}]}])
def test_a_closed_box_keeps_its_mass(fragmill, scene):
    flow = fragmill.flow({**scene, "reynolds": 20, "steps": 50000,
                          "sides": {"top": {"type": "wall", "velocity": [0.1, 0]}}})
    within("mass", 3 * flow.pressure.astype(float).mean(), 1e-6)


@full_size
def test_a_vortex_street_leaves_without_changing_the_forces(fragmill):
    def run(diameters_behind):
        return fragmill.flow({
            "size": [60 + 12 * diameters_behind, 120], "reynolds": 100, "steps": 27000,
            "ramp_steps": 1000, "sides": {"left": {"type": "inlet", "velocity": [0.08, 0]},
                                          "right": "outlet", "bottom": "slip", "top": "slip"},
            "obstacles": [{"shape": "circle", "centre": [60, 57], "diameter": 12}]})

    near, usual, far = map(run, (10, 20, 40))
    for key in "drag_coefficient", "drag_coefficient_max", "lift_coefficient_max", "strouhal":
        whole = far.strouhal if key == "strouhal" else far.drag_coefficient
        within(f"{key} at 10", (getattr(near, key) - getattr(far, key)) / whole, 0.01)
        within(f"{key} at 20", getattr(usual, key) / getattr(far, key) - 1, 0.01)
    assert 0 < usual.drag_coefficient_uncertainty < 0.002 * usual.drag_coefficient


def test_an_eddy_that_draws_fluid_back_in_stays_stable(fragmill):
    flow = fragmill.flow({"size": [60, 50], "reynolds": 400, "steps": 5000, "sides": STREAM,
                          "obstacles": [{"shape": "rectangle", "centre": [40, 23],
                                         "size": [1, 16]}]})
    assert flow.velocity[:, -1, 0].min() < -0.005 and flow.peak_mach < 0.3


@pytest.mark.parametrize("depth", [(), (2,)])
def test_two_pressures_drive_a_flow(fragmill, depth):
    flow = fragmill.flow({"size": [24, 12, *depth], "viscosity": 0.1, "collision": "trt", "sides": {
        "left": {"type": "outlet", "pressure": 0.003},
        "right": {"type": "outlet", "pressure": -1e-3},
        **dict.fromkeys(("back", "front")[:2 * len(depth)], "slip")}})
    y = np.arange(12)[:, None] + 0.5
    exact = 0.004 / 24 * y * (12 - y) / 0.2
    assert flow.settled and flow.permeability == pytest.approx(12, rel=0.005)
    within("velocity", np.abs(flow.velocity[..., 0] - exact).max() / exact.max(), 1e-3)


@pytest.mark.parametrize("depth", [(), (14,)])
def test_a_side_that_slips_is_a_plane_of_symmetry(fragmill, depth):
    def run(height, middle, bottom):
        inlet = {**STREAM["left"], "profile": "parabolic", "velocity": [0.03, 0]}
        plate = {"shape": "rectangle", "centre": [22.3, middle], "size": [0.1, 5.4]}
        return fragmill.flow({
            "size": [32, height, *depth], "viscosity": 0.05, "steps": 200, "ramp_steps": 100,
            "sides": {"left": inlet, "right": "outlet", "bottom": bottom}, "obstacles": [
                {"shape": "sphere" if depth else "circle", "centre": [11.2, middle], "diameter": 7},
                plate]})

    whole, half = run(20, 10, "wall"), run(10, 0, "slip")
    assert np.abs(half.velocity - whole.velocity[..., 10:, :, :]).max() < 1e-6
    assert half.drag == pytest.approx(whole.drag / 2, rel=1e-4)


@pytest.mark.parametrize("height", [60, 61])
def test_a_symmetric_aerofoil_has_no_lift(fragmill, height):
    wing = {"shape": "naca", "code": "0012", "chord": 40, "nose": [30, height / 2]}
    flow = fragmill.flow({"size": [120, height], "reynolds": 100, "length": 40, "steps": 1500,
                          "sides": STREAM, "obstacles": [wing]})
    within("lift", flow.lift_coefficient, 1e-5)


@pytest.mark.parametrize("kind", ["shapes", "picture"])
def test_a_mirrored_scene_gives_the_mirrored_flow(fragmill, kind):
    picture = Image.new("L", (240, 160), 255)
    ImageDraw.Draw(picture).line((60, 40, 130, 90, 130, 120), fill=0)
    ImageDraw.Draw(picture).ellipse((160, 60, 199, 99), fill=0)

    def run(sign):
        picture.transpose(Image.FLIP_TOP_BOTTOM).save(fragmill.folder / "-1.png")
        picture.save(fragmill.folder / "1.png")
        shapes = [{"shape": "naca", "code": "0009", "chord": 25, "nose": [10, 20 + sign * 5.5],
                   "angle": 12 * sign},
                  {"shape": "rectangle", "centre": [45.5, 20 - sign * 4.5], "size": [4, 6]}]
        return fragmill.flow({"size": [60, 40], "viscosity": 0.05, "steps": 200, "sides": STREAM,
                              "obstacles": shapes if kind == "shapes"
                              else [{"shape": "image", "file": f"{sign}.png"}]})

    one, other = run(1), run(-1)
    assert np.abs(one.velocity - other.velocity[::-1] * (1, -1)).max() < 1e-6
    assert (one.lift, one.moment_z) == pytest.approx((-other.lift, -other.moment_z), rel=1e-3)


@pytest.mark.parametrize("rows", [10, pytest.param(32, marks=full_size)])
def test_flow_over_a_step(fragmill, rows):
    """Armaly, Durst, Pereira and Schoenung (1983). Their Re is on twice the inlet's height."""
    flow = fragmill.flow({
        "size": [12 * rows, 2 * rows], "reynolds": 100, "length": 2 * rows,
        "sides": {**STREAM, "left": {**STREAM["left"], "profile": "parabolic"}},
        "obstacles": [{"shape": "rectangle", "centre": [0, 0], "size": [4 * rows, 2 * rows]}]})
    y = (np.arange(rows) + 0.5) / rows
    within("inlet", np.abs(flow.velocity[rows:, 1, 0] / 0.06 - 6 * y * (1 - y)).max(), 0.03)
    along_floor = flow.velocity[0, 3 * rows:, 0] - flow.velocity[1, 3 * rows:, 0] / 9
    last = np.flatnonzero(along_floor < 0)[-1]
    reattaches = last + 0.5 + along_floor[last] / (along_floor[last] - along_floor[last + 1])
    within("reattachment", (1 + reattaches / rows) / 2.9 - 1, 0.03)


@pytest.mark.parametrize("drive", ["force", "pressure"])
def test_permeability_does_not_depend_on_viscosity(fragmill, drive):
    picture, rng = Image.new("L", (160, 128), 255), np.random.default_rng(2)
    for x, y in rng.uniform((20, 0), (140, 128), (14, 2)):
        ImageDraw.Draw(picture).ellipse((x - 11, y - 11, x + 11, y + 11), fill=0)
    picture.save(fragmill.folder / "rock.png")
    scene = {"force": [1e-7, 0], "sides": PERIODIC} if drive == "force" else {
        "sides": {"left": {"type": "outlet", "pressure": 1e-5}, "right": "outlet"}}
    flows = [fragmill.flow({**scene, "size": [40, 32], "viscosity": (tau - 0.5) / 3},
                           "--obstacle", "rock.png", "--size", "40x32") for tau in (0.55, 0.8, 2)]
    assert all(flow.settled and flow.collision == "trt" for flow in flows)
    found = [flow.permeability for flow in flows]
    within("spread", np.ptp(found) / found[1], 0.01)
    assert flows[0].porosity == pytest.approx(np.asarray(picture).mean() / 255, abs=0.01)
    assert flows[0].flow_rate == pytest.approx(flows[0].velocity[:, 0, 0].sum(), rel=0.02)


def test_a_medium_in_si_needs_no_speed(fragmill):
    side = 1e-4
    flow = fragmill.flow({"units": "si", "size": [side, side], "length": side, "viscosity": 1e-6,
                          "cells_per_length": 32, "density": 1000, "force": [0, -9.81],
                          "sides": PERIODIC, "obstacles": [
                              {"shape": "circle", "centre": [side / 2] * 2,
                               "diameter": side * (0.8 / np.pi)**0.5}]})
    assert flow.settled and side**2 / flow.permeability == pytest.approx(51.53, rel=0.01)
    assert flow.flow_rate == pytest.approx(flow.permeability * 9.81 / 1e-6 * side)
    assert flow.reference_speed == pytest.approx(flow.flow_rate / side)
