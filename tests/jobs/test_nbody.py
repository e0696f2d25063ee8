"""Gravity against NumPy's doubles, conservation laws and published orbits."""
import numpy as np
import pytest
from scipy.integrate import solve_ivp

from published import OUTER_SOLAR_SYSTEM

COLUMNS = "m x y z vx vy vz".split()
EXTENDED = "--precision", "extended"
PLAIN = "--fixed-step", "--precision", "single"

# Chenciner and Montgomery (2000), with Simo's values.
EIGHT = np.array([[1, 0.97000436, -0.24308753, 0, 0.466203685, 0.432365730, 0],
                  [1, -0.97000436, 0.24308753, 0, 0.466203685, 0.432365730, 0],
                  [1, 0, 0, 0, -0.93240737, -0.86473146, 0]])
PERIOD = 6.32591398


def run(fragmill, bodies, dt, steps, *options, **settings):
    np.savetxt(fragmill.folder / "b.csv", bodies, delimiter=",", header=",".join(COLUMNS),
               comments="")
    result = fragmill.simulate("nbody", "b.csv", "--dt", dt, "--steps", steps, *options, **settings)
    if not isinstance(result, str):
        result.end = np.column_stack([result.final[name] for name in COLUMNS])
    return result


def pull(m, x, softening):
    apart = x - x[:, None]
    squared = (apart ** 2).sum(axis=2) + softening ** 2
    np.fill_diagonal(squared, np.inf)
    return ((m * squared ** -1.5)[..., None] * apart).sum(axis=1), -m @ squared ** -0.5 @ m / 2


def leapfrog(bodies, dt, steps, softening):
    m, x, v = bodies[:, 0], bodies[:, 1:4], bodies[:, 4:]
    a, potential = pull(m, x, softening)
    for _ in range(steps):
        v = v + a * dt / 2
        x = x + v * dt
        a, potential = pull(m, x, softening)
        v = v + a * dt / 2
    return np.column_stack([m, x, v]), m @ (v ** 2).sum(axis=1) / 2, potential


def cluster(count):
    bodies = np.random.default_rng(count).normal(size=(count, 7))
    bodies[:, 0] = abs(bodies[:, 0]) / count
    return bodies


@pytest.mark.parametrize("options, limits", [
    *((("--variant", name), "") for name in "eight divide four two one simple".split()),
    (("--variant", "four", "--profile", "gl2"), "max_texture=32,loop_limit=1"),
    (("--profile", "sm2"), ""), (("--profile", "sm2"), "max_texture=32"),
    (("--profile", "rgba8"), ""), (("--profile", "rgba8"), "loop_limit=0,max_texture=128"),
    (EXTENDED, ""), ((*EXTENDED, "--profile", "gl2"), "max_texture=32,loop_limit=4")], ids=str)
def test_agrees_with_numpy_and_keeps_momentum(fragmill, options, limits):
    tolerance = 1e-12 if "extended" in options else 5e-6
    for count, softening in (2, 0), (333, 0.05):
        bodies = cluster(count)
        got = run(fragmill, bodies, 0.05, 3, "--softening", softening, *PLAIN, *options,
                  env={"FRAGMILL_LIMITS": limits})
        expected, kinetic, potential = leapfrog(bodies, 0.05, 3, softening)
        assert abs(got.end - expected).max() < tolerance
        assert list(got.energy[-1]) == pytest.approx(
            [0.15, kinetic, potential, kinetic + potential], abs=tolerance)
        assert abs(bodies[:, 0] @ (got.end[:, 4:] - bodies[:, 4:])).max() < tolerance / 10


@pytest.mark.parametrize("count", [1, 8, 9, 33, 64, 1025])
def test_any_number_of_bodies(fragmill, count):
    bodies = cluster(count)
    got = run(fragmill, bodies, 0.02, 2, "--softening", 0.1, *PLAIN)
    assert abs(got.end - leapfrog(bodies, 0.02, 2, 0.1)[0]).max() < 5e-6


@pytest.mark.full_size
@pytest.mark.parametrize("profile", ["gl3", "gl2", "sm2"])
def test_many_bodies(fragmill, profile):
    bodies = cluster(40001 if profile != "sm2" else 12001)
    bodies[:, 4:] = 0
    got = run(fragmill, bodies, 1, 1, "--softening", 0.02, "--profile", profile, *PLAIN)
    for i in range(0, len(bodies), 1000):
        apart = bodies[:, 1:4] - bodies[i, 1:4]
        a = bodies[:, 0] * ((apart ** 2).sum(axis=1) + 0.02 ** 2) ** -1.5 @ apart
        assert abs(got.end[i, 1:4] - bodies[i, 1:4] - a / 2).max() < 3e-6


@pytest.mark.parametrize("options", [
    (), *(pytest.param(options, marks=pytest.mark.full_size) for options in (
        ("--profile", "gl2"), ("--profile", "sm2"), ("--profile", "rgba8"), EXTENDED))], ids=str)
def test_figure_eight(fragmill, options):
    got = run(fragmill, EIGHT, PERIOD / 1000, 1000, *options)
    distance = np.linalg.norm(got.end[:, 1:4] - EIGHT[:, 1:4], axis=1).max()
    change = abs(got.final_energy / got.initial_energy - 1)
    print(options, distance, change)
    assert distance < 3e-4 and change < 1e-5 and not got.stderr


@pytest.mark.full_size
@pytest.mark.parametrize("profile", ["gl3", "gl2"])
def test_outer_solar_system(fragmill, profile):
    bodies = np.array(OUTER_SOLAR_SYSTEM) * [4 * np.pi ** 2, 1, 1, 1, *[365.24] * 3]
    bodies[0, 4:] = -bodies[:, 0] @ bodies[:, 4:] / bodies[0, 0]
    got = run(fragmill, bodies, 0.01, 1000, *EXTENDED, "--fixed-step", "--profile", profile)
    print(got.final_energy)
    assert [f"{energy:.9f}" for energy in got.energy["total"][[0, -1]]] == [
        "-0.169075164", "-0.169075065"]


@pytest.mark.parametrize("options, tolerance", [((), 3e-4), (EXTENDED, 1e-4)], ids=str)
@pytest.mark.parametrize("distance", [1, 100])
def test_one_orbit_in_a_year_in_si_units(fragmill, options, tolerance, distance):
    g, sun, earth, radius = 6.6743e-11, 1.98841e30, 5.9722e24, 1.495978707e11 * distance
    year = 365.2564 * 86400 * distance ** 1.5
    bodies = [[sun, *[0] * 6], [earth, radius, 0, 0, 0, (g * (sun + earth) / radius) ** 0.5, 0]]
    got = run(fragmill, bodies, year / 1000, 1000, "--g", g, *options)
    assert np.linalg.norm(got.end[1, 1:4] - got.end[0, 1:4] - [radius, 0, 0]) < tolerance * radius
    assert got.initial_energy == pytest.approx(-g * sun * earth / radius / 2, rel=1e-5)


def test_units_place_and_speed_make_no_difference(fragmill):
    plain = run(fragmill, EIGHT, 0.01, 100).end
    length, time, mass = 3e-15, 7e-22, 2e-27
    scale = np.array([mass, *[length] * 3, *[length / time] * 3])
    moved = run(fragmill, (EIGHT + [0, 1e7, 0, 0, 0, -3e4, 0]) * scale, 0.01 * time, 100,
                "--g", length ** 3 / time ** 2 / mass).end
    assert abs(moved / scale - [0, 1e7, -3e4, 0, 0, -3e4, 0] - plain).max() < 1e-5


def test_a_negative_step_undoes_a_positive_one(fragmill):
    there = run(fragmill, EIGHT, 0.01, 50, *EXTENDED).end
    assert abs(run(fragmill, there, -0.01, 50, *EXTENDED).end - EIGHT).max() < 1e-11


def test_bodies_with_no_mass_are_pulled_but_do_not_pull(fragmill):
    got = run(fragmill, [[1, *[0] * 6], *[[0, 1, 0, 0, 0, 1, 0]] * 2], 0.01, 100)
    assert not got.end[0, 1:].any()
    assert abs(got.end[1:, 1:3] - [np.cos(1), np.sin(1)]).max() < 1e-4


def test_softened_bodies_at_one_point_have_their_energy(fragmill):
    got = run(fragmill, [[2, *[0] * 6], [3, *[0] * 6]], 0.01, 1, "--softening", 0.5)
    assert got.final_energy == pytest.approx(-12)


def test_a_drift_in_energy_is_told(fragmill):
    assert run(fragmill, EIGHT, 0.5, 100, *PLAIN).stderr.count("energy has drifted") == 1
    assert run(fragmill, EIGHT, 0.5, 100).energy_drift < 1e-3


def test_a_moving_centre_of_mass_hides_no_drift(fragmill):
    bodies = [[1, 0, 0, 0, 0, 0, 7], [1e-6, 1, 0, 0, 0, 0.1, 7]]
    assert "drifted" in run(fragmill, bodies, 0.01, 200, *PLAIN).stderr


@pytest.mark.parametrize("profile", ["gl3", "rgba8"])
def test_moves_below_the_last_bit_add_up(fragmill, profile):
    got = run(fragmill, [[1, -3, 0, 0, 1e-8, 0, 0], [1, 3, 0, 0, -1e-8, 0, 0]], 1, 500, "--g", 0,
              "--profile", profile)
    assert got.end[0, 1] + 3 == pytest.approx(5e-6, abs=5e-7)


def test_an_orbit_too_fine_for_single_precision_gets_more(fragmill):
    bodies = [[2e30, *[0] * 6], [6e24, 1.5e11, 0, 0, 0, 3e4, 0],
              [4e5, 1.500068e11, 0, 0, 0, 37660, 0]]
    options = 1, 100, "--g", 6.6743e-11
    assert run(fragmill, bodies, *options).precision == "extended"
    refusal = run(fragmill, bodies, *options, "--precision", "single", status=1)
    assert "line 3 and the body on line 4" in refusal and "--precision extended" in refusal


def test_one_body_in_si_units(fragmill):
    got = run(fragmill, [[2e30, 1, 2, 3, 4, 0, 0]], 3600, 2, "--g", 6.6743e-11)
    assert list(got.end[0]) == [2e30, 28801, 2, 3, 4, 0, 0]


def test_a_softening_too_small_to_honour_counts_as_none(fragmill):
    bodies = [[1, *[0] * 6], [1, *[0] * 6], [1, 1, *[0] * 5]]
    assert "at one point" in run(fragmill, bodies, 0.1, 1, "--softening", 1e-15, status=2)


def test_the_example(fragmill):
    got = fragmill.simulate("nbody", fragmill.root / "examples/planets.csv", "--g", 6.6743e-11,
                            "--dt", 86400, "--steps", 365, *EXTENDED)
    earth_to_moon = np.hypot(*(np.diff(got.final[axis][2:4]) for axis in "xy"))
    assert earth_to_moon == pytest.approx(4e8, rel=0.1)


def test_the_plummer_sphere_is_in_balance(fragmill):
    got = fragmill.simulate("nbody", "plummer", "--bodies", 3000, "--softening", 0.01, "--dt", 0.01,
                            "--steps", 30, *PLAIN)
    assert got.final["m"].sum() == pytest.approx(1) and got.energy_drift < 1e-3
    assert got.energy["kinetic"] == pytest.approx(0.25, rel=0.06)
    assert got.energy["potential"] == pytest.approx(-0.5, rel=0.06)


def test_the_galaxies_pass_each_other(fragmill):
    got = fragmill.simulate("nbody", "galaxies", "--bodies", 201)
    assert got.final["m"].sum() == pytest.approx(1) and not got.stderr
    assert 4 < got.energy["time"][got.energy["potential"].argmin()] < 9


def test_a_close_pair_stays_bound(fragmill):
    pair = np.array([[1, 0, 0, 0, 0, 0, 0], [1, 1, 0, 0, 0, 0.01, 0]])
    got = run(fragmill, pair, 0.01, 300)
    assert np.linalg.norm(got.end[0, 1:4] - got.end[1, 1:4]) < 1.01
    assert got.energy_drift < 5e-3 and got.precision == "extended"
    thrown = run(fragmill, pair, 0.01, 300, *PLAIN)
    assert thrown.energy_drift > 1 and thrown.warnings
    for profile in "sm2", "rgba8":
        assert "--softening" in run(fragmill, pair, 0.01, 300, "--profile", profile, status=1)


@pytest.mark.parametrize("dt, steps", [(5, 1166), (1166, 5)])
def test_a_massless_satellite_keeps_its_orbit(fragmill, dt, steps):
    bodies = [[1.989e30, 0, 0, 0, 0, 0, 0], [5.972e24, 1.496e11, 0, 0, 0, 29780, 0],
              [0, 1.496e11 + 7e6, 0, 0, 0, 37326, 0]]
    end = run(fragmill, bodies, dt, steps, "--g", 6.674e-11).end
    assert end[2, 1:3] - end[1, 1:3] == pytest.approx([7e6, 5.7e3], abs=1e3)


@pytest.mark.parametrize("dt, count", [(30, 1), *(
    pytest.param(*case, marks=pytest.mark.full_size)
    for case in [(100, 1), (10, 1), (1, 1), (30, 300)])])
def test_satellites_keep_their_phase_whatever_the_step(fragmill, dt, count):
    g, earth, radius, time = 6.6743e-11, 5.972e24, 6.778e6, 18000
    rate = (g * earth / radius ** 3) ** 0.5
    start = radius * np.exp(2j * np.pi * np.arange(count) / count)
    bodies = [[earth, *[0] * 6], *([0, z.real, z.imag, 0, -rate * z.imag, rate * z.real, 0]
                                   for z in start)]
    end = run(fragmill, bodies, dt, time // dt, "--g", g).end
    error = abs(end[1:, 1] + 1j * end[1:, 2] - start * np.exp(1j * rate * time)).max()
    print(dt, count, error)
    assert error < (300 if count == 1 else 3000)


@pytest.mark.parametrize("seed", range(3))
def test_a_comet_agrees_with_scipy_whatever_the_step(fragmill, seed):
    rng = np.random.default_rng(seed)
    comet = np.r_[1, 0, 0, rng.uniform(-0.3, 0.3), rng.uniform(0.03, 0.2), 0.02]
    exact = solve_ivp(lambda _, y: np.r_[y[3:], -y[:3] / np.linalg.norm(y[:3]) ** 3], (0, 3), comet,
                      "DOP853", rtol=1e-12, atol=1e-12).y[:, -1]
    got = run(fragmill, [[1, 0, 0, 0, 0, 0, 0], [0, *comet]], 3 / 4 ** seed, 4 ** seed)
    assert got.end[1, 1:] == pytest.approx(exact, abs=2e-3)


def test_a_head_on_fall_stops_and_names_the_pair(fragmill):
    message = run(fragmill, [[1, 0, 0, 0, 0, 0, 0], [1, 1, 0, 0, 0, 0, 0]], 0.1, 20, status=1)
    assert "line 2" in message and "line 3" in message and "--softening" in message


@pytest.mark.parametrize("options", [(), EXTENDED, ("--profile", "sm2")], ids=str)
def test_more_bodies_than_a_texture_holds(fragmill, options):
    model = "nbody", "plummer", "--bodies", 1500, "--steps", 2, *options
    whole = fragmill.simulate(*model)
    tiled = fragmill.simulate(*model, out="tiled", env={"FRAGMILL_LIMITS": "max_texture=32"})
    for name in COLUMNS:
        assert tiled.final[name] == pytest.approx(whole.final[name], rel=1e-5, abs=1e-5)
    assert tiled.final_energy == pytest.approx(whole.final_energy, rel=1e-5)
