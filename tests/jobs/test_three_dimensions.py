"""D3Q19 against known answers: at full size on a GPU, and coarse on a software renderer."""
import numpy as np
import pytest

import bodies
from jobs.test_published import SIDES, within

full_size = pytest.mark.full_size
# Albensoeder and Kuhlmann (2005), J. Comput. Phys. 206: the least u, and the greatest and least v.
CUBIC_CAVITY = -0.2803833, 0.2466511, -0.4350186
# Schaefer and Turek (1996), case 3D-1Z, as refined by FeatFlow.
CYLINDER_DRAG = 6.18533


@pytest.fixture
def on_gpu(fragmill):
    return not fragmill.flow("cavity", "--size", "4x4", "--re", 1, "--steps", 1).software


def test_a_flow_that_is_uniform_in_z_is_the_plane_one(fragmill):
    scene = {"viscosity": 0.04, "steps": 500, "collision": "bgk", "force": [0, 1e-5],
             "sides": {"left": {"type": "inlet", "velocity": [0.04, 0], "profile": "parabolic"},
                       "right": "outlet"},
             "obstacles": [{"shape": "circle", "centre": [14.3, 11], "diameter": 8},
                           {"shape": "naca", "code": "4412", "chord": 16, "nose": [24, 16]}]}
    plane = fragmill.flow({**scene, "size": [50, 26]})
    slab = fragmill.flow({**scene, "size": [50, 26, 3],
                          "sides": {**scene["sides"], "back": "periodic", "front": "periodic"}})
    within("velocity", np.abs(slab.velocity[..., :2] - plane.velocity).max() / 0.04, 1e-4)
    assert slab.moment_z == pytest.approx(3 * plane.moment_z, rel=1e-3)


def test_permuting_the_axes_changes_nothing(fragmill):
    def run(order):
        def turned(vector):
            return np.take(vector, order).tolist()

        sides = [({"type": "inlet", "velocity": turned([0.03, 0, 0]), "profile": "parabolic"},
                  "outlet"), ("slip", {"type": "wall", "velocity": turned([0.02, 0, 0.03])}),
                 ("wall", "wall")]
        flow = fragmill.flow({
            "size": turned([22, 12, 14]), "viscosity": 0.02, "steps": 150, "smagorinsky": 0.1,
            "sides": dict(zip(SIDES, (side for axis in order for side in sides[axis]))),
            "obstacles": [{"shape": "sphere", "centre": turned([8.2, 3, 6.6]), "diameter": 6},
                          {"shape": "box", "centre": turned([15, 6, 7]),
                           "size": turned([0.1, 4, 5])}]})
        back = np.argsort(order)
        return (flow.velocity.transpose(2, 1, 0, 3).transpose(*back, 3)[..., back],
                np.array([flow.drag, flow.lift, flow.side_force])[back])

    velocity, force = run([0, 1, 2])
    for other, other_force in map(run, ([1, 2, 0], [2, 1, 0])):
        within("velocity", np.abs(other - velocity).max() / np.abs(velocity).max(), 1e-5)
        assert other_force == pytest.approx(force, abs=1e-4 * np.abs(force).max())


@pytest.mark.parametrize("centre, diameter", [
    ([8.2, 7.3, 6.6], 6), ([8, 7, 7], 4), ([8, 0.3, 7], 6.5)])
def test_a_coarse_sphere_has_the_walls_of_a_fine_mesh(fragmill, centre, diameter):
    (fragmill.folder / "ball.stl").write_bytes(bodies.binary_stl(bodies.sphere(6)))
    own, meshed = (fragmill.flow({
        "size": [20, 14, 14], "viscosity": 0.02, "steps": 100, "obstacles": [shape],
        "sides": {**dict.fromkeys(SIDES, "slip"), "right": "outlet",
                  "left": {"type": "inlet", "velocity": [0.05, 0, 0]}}}) for shape in (
        {"shape": "sphere", "centre": centre, "diameter": diameter},
        {"shape": "stl", "file": "ball.stl", "centre": centre, "scale": diameter}))
    within("drag", own.drag / meshed.drag - 1, 1e-3)


@pytest.mark.parametrize("diameter", [6, 2 * 5**0.5, 2 * 4.5**0.5])
def test_a_sphere_through_cells_centres_or_touching_links_has_no_lift(fragmill, diameter):
    flow = fragmill.flow({
        "size": [20, 13, 13], "viscosity": 0.02, "steps": 100,
        "obstacles": [{"shape": "sphere", "centre": [8.5, 6.5, 6.5], "diameter": diameter}],
        "sides": {"left": {"type": "inlet", "velocity": [0.05, 0, 0]}, "right": "outlet"}})
    within("lift", np.hypot(flow.lift, flow.side_force) / flow.drag, 1e-5)


@pytest.mark.parametrize("side, limit", [(12, 0.02), pytest.param(32, 0.005, marks=full_size)])
def test_square_duct(fragmill, side, limit):
    flow = fragmill.flow({"size": [2, side, side], "viscosity": 0.1, "force": [0.1 / side**2, 0, 0],
                          "sides": {"left": "periodic", "right": "periodic"}})
    middle = flow.velocity[side // 2 - 2:side // 2 + 2, side // 2 - 2:side // 2 + 2, 0, 0]
    cubic = np.array([-1, 9, 9, -1]) / 16
    assert flow.settled
    peak = cubic @ middle @ cubic
    within("peak over mean", peak / flow.velocity[..., 0].mean() / 2.0962 - 1, limit)


@full_size
def test_cubic_cavity(fragmill, on_gpu):
    side, limit = (96, 0.03) if on_gpu else (48, 0.08)
    flow = fragmill.flow("cavity", "--size", f"{side}x{side}x{side}", "--re", 1000,
                         "--steps", 500 * side)
    middle = slice(side // 2 - 1, side // 2 + 1)
    u = flow.velocity[middle, :, middle, 0].mean((0, 2)) / flow.reference_speed
    v = flow.velocity[middle, middle, :, 1].mean((0, 1)) / flow.reference_speed
    within("extrema", np.abs(np.divide((u.min(), v.max(), v.min()), CUBIC_CAVITY) - 1).max(), limit)


@full_size
def test_cylinder_in_a_duct(fragmill, on_gpu):
    size, limit = ("500x82x82", 0.02) if on_gpu else ("200x41x41", 0.04)
    flow = fragmill.flow("cylinder", "--size", size)
    assert flow.settled
    assert flow.reference_area / flow.height**2 == pytest.approx(0.041 / 0.41**2, 1e-3)
    within("drag", flow.drag_coefficient / CYLINDER_DRAG - 1, limit)


@full_size
def test_sphere_and_its_stl(fragmill, on_gpu):
    diameter, limit = (20, 0.05) if on_gpu else (8, 0.15)  # the grid's error is second order
    centre = [4.5 * diameter] * 3
    (fragmill.folder / "ball.stl").write_bytes(bodies.binary_stl(bodies.sphere(5)))
    own, meshed = (fragmill.flow({
        "size": [12 * diameter, 9 * diameter, 9 * diameter], "reynolds": 100, "obstacles": [shape],
        "steps": 400 * diameter,
        "sides": {**dict.fromkeys(SIDES, "slip"), "right": "outlet",
                  "left": {"type": "inlet", "velocity": [0.08, 0, 0]}}}) for shape in (
        {"shape": "sphere", "centre": centre, "diameter": diameter},
        {"shape": "stl", "file": "ball.stl", "centre": centre, "scale": diameter}))
    assert own.blockage < 0.01
    within("drag", own.drag_coefficient / 1.08 - 1, limit)
    within("from an STL", meshed.drag_coefficient / own.drag_coefficient - 1, 0.01)
