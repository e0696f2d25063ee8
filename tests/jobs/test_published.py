"""Flows with published or exact answers. `PYTEST_FLAGS=-rP` shows the figures."""
import numpy as np
import pytest

from published import GHIA_U, GHIA_V

full_size = pytest.mark.full_size
COLLISIONS = ["regularised", "bgk", "trt"]

# Botella and Peyret (1998), Computers & Fluids 27: the least u, and the greatest and least v.
EXTREMA = {100: (-0.2140424, 0.1795728, -0.2538030), 1000: (-0.3885698, 0.3769447, -0.5270771)}
# Schaefer and Turek (1996), case 2D-1, as refined by Nabh (1998).
DRAG, PRESSURE_DROP = 5.57953523, 0.11752017
# Sangani and Acrivos (1982), Int. J. Multiphase Flow 8, Table 1: the drag on each cylinder of a
# square array, over viscosity and mean speed, by the share that they fill.
CYLINDERS = {0.05: 15.56, 0.1: 24.83, 0.2: 51.53, 0.3: 102.90, 0.4: 217.89, 0.5: 532.55}
# Zick and Homsy (1982), J. Fluid Mech. 115: the same for a cubic array of spheres, over Stokes's.
SPHERES = {0.125: 4.292, 0.216: 7.442, 0.45: 28.1}
SIDES = "left", "right", "bottom", "top", "back", "front"


def centre_lines(flow):
    """u up the middle and v across it, in lid speeds, with both walls' values."""
    half, velocity = flow.width // 2, flow.velocity / flow.reference_speed
    places = np.r_[0, (np.arange(flow.width) + 0.5) / flow.width, 1]
    return (places, np.r_[0, velocity[:, half - 1:half + 1, 0].mean(1), 1],
            np.r_[0, velocity[half - 1:half + 1, :, 1].mean(0), 0])


def extrema_error(flow):
    _, u, v = centre_lines(flow)
    return np.abs(np.subtract((u.min(), v.max(), v.min()), EXTREMA[flow.reynolds])).max()


def ghia_error(flow):
    places, *lines = centre_lines(flow)
    worst = 0
    for table, line in zip(np.array([GHIA_U, GHIA_V]), lines):
        published = table[:, 1 if flow.reynolds == 100 else 2]
        worst = max(worst, np.abs(np.interp(table[:, 0] / 128, places, line) - published).max())
    return worst


def within(name, figure, limit):
    print(f"{name}: {figure:.3g}, limit {limit}")
    assert abs(figure) < limit


def test_small_cavity_runs_until_it_settles(fragmill):
    flow = fragmill.flow("cavity", "--size", "48x48")
    assert flow.settled and flow.velocity.shape == (48, 48, 2)
    within("extrema", extrema_error(flow), 0.004)


@full_size
@pytest.mark.parametrize("collision", COLLISIONS)
@pytest.mark.parametrize("reynolds, steps, ghia, extrema",
                         [(100, 28000, 0.012, 0.0015), (1000, 108000, 0.02, 0.002)])
def test_cavity(fragmill, reynolds, steps, ghia, extrema, collision):
    flow = fragmill.flow("cavity", "--re", reynolds, "--steps", steps, "--collision", collision)
    within("Ghia", ghia_error(flow), ghia)
    within("extrema", extrema_error(flow), extrema)


@full_size
def test_cavity_in_half_storage(fragmill):
    flow = fragmill.flow("cavity", "--steps", 28000, "--storage", "half")
    within("extrema", extrema_error(flow), 0.003)


def test_small_cylinder(fragmill):
    flow = fragmill.flow("cylinder", "--size", "220x41", "--steps", 6000)
    within("drag", flow.drag_coefficient / DRAG - 1, 0.03)


@full_size
@pytest.mark.parametrize("collision", COLLISIONS)
@pytest.mark.parametrize("walls, limit", [("staircase", 0.03), ("interpolated", 0.01)])
def test_steady_cylinder(fragmill, walls, limit, collision):
    flow = fragmill.flow("cylinder", "--steps", 15000, "--walls", walls, "--collision", collision)
    within("drag", flow.drag_coefficient / DRAG - 1, limit)


@full_size
def test_steady_cylinder_in_si(fragmill):
    flow = fragmill.flow(fragmill.root / "examples/cylinder.json")
    assert flow.settled and flow.strouhal == 0
    within("drag", flow.drag / 0.01116 - 1, 0.01)
    front, back = (flow.pressure[39:41, columns].mean(0) for columns in ([29, 28], [50, 51]))
    within("pressure drop", (front - back) @ [1.5, -0.5] / PRESSURE_DROP - 1, 0.03)


@full_size
@pytest.mark.parametrize("collision", COLLISIONS)
def test_vortex_shedding(fragmill, collision):
    flow = fragmill.flow("cylinder", "--re", 100, "--steps", 50000, "--collision", collision)
    print("Strouhal", flow.strouhal)
    assert 0.295 < flow.strouhal < 0.305


@pytest.mark.parametrize("collision, limit", [("regularised", 1.5e-3), ("bgk", 1.5e-3),
                                              ("trt", 1e-4)])
@pytest.mark.parametrize("rows", [12, pytest.param(32, marks=full_size)])
def test_poiseuille(fragmill, rows, collision, limit):
    force, y = 0.04 / rows**2, np.arange(rows) + 0.5
    flow = fragmill.flow({"size": [4, rows], "viscosity": 0.1, "speed": 0.05, "force": [force, 0],
                          "sides": {"left": "periodic", "right": "periodic"},
                          "collision": collision, "steps": 16 * rows**2})
    exact = force * y * (rows - y) / 0.2
    error = np.linalg.norm(flow.velocity[:, 0, 0] - exact) / np.linalg.norm(exact)
    within("relative L2", error, limit * (1 if collision == "trt" else (32 / rows)**2))


def test_the_channel_keeps_its_parabola(fragmill):
    flow = fragmill.flow("channel", "--size", "64x16")
    y = (np.arange(16) + 0.5) / 16
    error = flow.velocity[:, :48, 0].T / flow.reference_speed - 6 * y * (1 - y)
    assert flow.settled
    within("profile", np.abs(error).max(), 0.01)
    slope = np.polyfit(range(16, 48), flow.pressure[8, 16:48], 1)[0]
    within("pressure", slope / (-12 * flow.reference_speed**2 / 16 / flow.reynolds) - 1, 0.01)


@pytest.mark.parametrize("share, side, limit", [
    (0.3, 40, 0.01), *(pytest.param(share, 96, 0.005, marks=full_size) for share in CYLINDERS)])
def test_array_of_cylinders(fragmill, share, side, limit):
    diameter = side * (4 * share / np.pi)**0.5
    circle = {"shape": "circle", "centre": [side / 2] * 2, "diameter": diameter}
    flow = fragmill.flow({"size": [side] * 2, "viscosity": 0.5, "force": [1e-7, 0],
                          "sides": dict.fromkeys(SIDES[:4], "periodic"), "obstacles": [circle]})
    assert flow.settled and flow.porosity == pytest.approx(1 - share, abs=1e-3)
    within("drag", side**2 / flow.permeability / CYLINDERS[share] - 1, limit)


@pytest.mark.parametrize("share, side, limit", [
    (0.216, 16, 0.02), *(pytest.param(share, 40, 0.01, marks=full_size) for share in SPHERES)])
def test_array_of_spheres(fragmill, share, side, limit):
    diameter = side * (6 * share / np.pi)**(1 / 3)
    flow = fragmill.flow({"size": [side] * 3, "viscosity": 0.5, "force": [0, 0, 1e-7],
                          "sides": dict.fromkeys(SIDES, "periodic"), "obstacles": [
                              {"shape": "sphere", "centre": [side / 2] * 3, "diameter": diameter}]})
    within("drag", side**3 / flow.permeability / (3 * np.pi * diameter) / SPHERES[share] - 1, limit)
