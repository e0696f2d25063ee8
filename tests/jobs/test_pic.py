"""Particle-in-cell against NumPy's doubles, conservation laws and the dispersion relation."""
import json

import numpy as np
import pytest
from scipy.signal import argrelmax
from scipy.special import ndtr, ndtri

ELECTRONS = dict(particles=3001, thermal_speed=0.7, density=1.5, amplitude=0.4)
IONS = dict(particles=1500, charge=2, mass=30, density=0.4, thermal_speed=0.1, amplitude=-0.2)
SCENES = {
    1: dict(size=9, cells=30, species=[{**ELECTRONS, "drift": 0.5}, {**IONS, "mode": 2}]),
    2: dict(size=[7, 4], cells=[20, 12], species=[
        {**ELECTRONS, "drift": [0.5, -1], "mode": [1, -1]}, {**IONS, "mode": [0, 1]}])}


def run(fragmill, scene, steps, *options, **settings):
    (fragmill.folder / "s.json").write_text(json.dumps({"version": 1, "dt": 0.1, **scene}))
    return fragmill.simulate("pic", "s.json", "--steps", steps, *options, **settings)


def stored_particles(got):
    path = got.folder / "checkpoint.bin"
    return np.memmap(path, "<f4", "r", path.stat().st_size - 4 - 16 * got.particles,
                     (got.particles, 4))


def mirrored(numbers, base, count):
    digits = np.arange(int(np.ceil(np.log(count) / np.log(base) - 1e-9)))
    return (numbers[:, None] // base ** digits % base @ float(base) ** -(digits + 1)
            + 0.5 / base ** len(digits))


def quiet_start(species, dimensions, numbers=None):
    count = species["particles"]
    numbers = np.arange(count) if numbers is None else numbers
    even = np.column_stack([(numbers + 0.5) / count, mirrored(numbers, 3, count)])[:, :dimensions]
    mode = np.atleast_1d(species.get("mode", [1, 0][:dimensions]))
    shift = 0
    for _ in range(100):
        shift = -species.get("amplitude", 0) * np.sin(2 * np.pi * even @ mode + shift)
    normal = ndtri(np.column_stack([mirrored(numbers, base, count) for base in (2, 5)]))
    return ((even + np.outer(shift, mode / (mode @ mode)) / (2 * np.pi)) % 1,
            species.get("drift", 0) + species["thermal_speed"] * normal[:, :dimensions])


def solve(x, charges, size, cells):
    """The field at each particle, and on the grid, and the grid's charge."""
    corners = [(x * cells).astype(int) + corner for corner in np.ndindex(*[2] * len(cells))]
    weights = [(1 - abs(x * cells - corner)).prod(axis=1) for corner in corners]
    places = [tuple((corner % cells).T) for corner in corners]
    rho, step = np.zeros(cells), size / cells
    for place, weight in zip(places, weights):
        np.add.at(rho, place, weight * charges / step.prod())
    angles = np.meshgrid(*(2 * np.pi * np.fft.fftfreq(n) for n in cells), indexing="ij")
    laplacian = sum((2 - 2 * np.cos(angle)) / h ** 2 for angle, h in zip(angles, step))
    laplacian.flat[0] = np.inf
    phi = np.fft.ifftn(np.fft.fftn(rho) / laplacian).real
    field = np.stack([(np.roll(phi, 1, axis) - np.roll(phi, -1, axis)) / (2 * h)
                      for axis, h in enumerate(step)], axis=-1)
    return sum(weight[:, None] * field[place] for place, weight in zip(places, weights)), field, rho


def leapfrog(scene, steps):
    size, cells = np.atleast_1d(scene["size"]), np.atleast_1d(scene["cells"])
    x, v = map(np.concatenate, zip(*(quiet_start(s, len(cells)) for s in scene["species"])))
    charges, masses = (np.concatenate([
        np.full(s["particles"], s.get(key, default) * s["density"] * size.prod() / s["particles"])
        for s in scene["species"]]) for key, default in (("charge", -1), ("mass", 1)))
    energies, momentum = [], masses @ v
    for step in range(steps + 1):
        at_particles, field, rho = solve(x, charges, size, cells)
        half_kick = at_particles * (charges / masses)[:, None] * 0.05
        v = v + half_kick * (step > 0)
        energies.append([masses @ (v ** 2).sum(axis=1) / 2,
                         (field ** 2).sum() * (size / cells).prod() / 2])
        v = v + half_kick
        x = (x + v * 0.1 / size) % 1
    return np.array(energies), field.T.squeeze(), rho.T, charges.sum(), momentum


@pytest.mark.parametrize("profile, limits", [("gl3", ""), ("gl2", "max_texture=32")])
@pytest.mark.parametrize("dimensions", SCENES)
def test_agrees_with_numpy_and_keeps_charge_and_momentum(fragmill, dimensions, profile, limits):
    got = run(fragmill, SCENES[dimensions], 20, "--profile", profile,
              env={"FRAGMILL_LIMITS": limits})
    energies, field, rho, charge, momentum = leapfrog(SCENES[dimensions], 20)
    assert got.energy["time"] == pytest.approx(np.arange(21) / 10)
    assert got.energy["kinetic"] == pytest.approx(energies[:, 0], rel=1e-5)
    assert got.energy["potential"] == pytest.approx(energies[:, 1], rel=1e-4)
    assert abs(got.field_grid - field).max() < 1e-5 and abs(got.charge_grid - rho).max() < 1e-4
    assert got.charge == pytest.approx(charge, rel=2e-6)
    assert got.momentum[:dimensions] == pytest.approx(momentum, abs=5e-5)


@pytest.mark.full_size
@pytest.mark.parametrize("profile", ["gl3", "gl2"])
def test_the_quiet_start_runs_on_through_many_textures(fragmill, profile):
    species = dict(particles=21000001, thermal_speed=1, charge=0)
    got = run(fragmill, dict(size=[1e6, 1e6], cells=[4, 4], dt=1e-6, species=[species]), 1,
              "--profile", profile)
    numbers = np.arange(0, species["particles"], 997)
    x, v = quiet_start(species, 2, numbers)
    stored = stored_particles(got)[numbers]
    assert abs(stored[:, :2] - x).max() < 1e-6
    assert abs(ndtr(stored[:, 2:]) - ndtr(v)).max() < 1e-6


@pytest.mark.full_size
def test_a_small_grid_loses_no_charge_to_rounding(fragmill):
    got = fragmill.simulate("pic", "landau", "--particles", 5e7, "--cells", 8, "--amplitude", 0,
                            "--steps", 1, "--checkpoint-every", "never")
    assert abs(got.charge_grid + 1).max() < 1e-5 and got.peak_texture_bytes < 20 * 5e7


@pytest.mark.parametrize("profile", ["gl3", pytest.param("gl2", marks=pytest.mark.full_size)])
def test_two_streams(fragmill, profile):
    got = fragmill.simulate("pic", "two-stream", "--steps", 300, "--profile", profile)
    time, energy = got.energy["time"][180:], got.energy["potential"][180:]
    rate = np.polyfit(time, np.log(energy), 1)[0] / 2
    print(rate)
    assert got.particles == 16384 and rate == pytest.approx(8 ** -0.5, rel=0.02)


@pytest.mark.full_size
@pytest.mark.parametrize("options", [
    (), ("--profile", "gl2"),
    ("--cells", "64x4", "--particles", 2 ** 20, "--amplitude", 0.02)], ids=str)
def test_landau_damping(fragmill, options):
    """Canosa (1973) has 1.4156 - 0.1533i at k = 0.5."""
    got = fragmill.simulate("pic", "landau", "--steps", 150, *options)
    y = np.log(got.energy["potential"])
    peaks = argrelmax(y, order=5)[0]
    slope, bend = (y[peaks + 1] - y[peaks - 1]) / 2, y[peaks + 1] - 2 * y[peaks] + y[peaks - 1]
    times, heights = (peaks - slope / bend) * got.dt, y[peaks] - slope ** 2 / bend / 2
    frequency = np.pi / np.polyfit(np.arange(len(times)), times, 1)[0]
    rate = np.polyfit(times, heights, 1)[0] / 2
    print(options, frequency, rate)
    assert frequency == pytest.approx(1.4156, rel=0.015)
    assert rate == pytest.approx(-0.1533, rel=0.05)


def test_moves_below_the_last_bit_add_up(fragmill):
    species = dict(particles=1000, charge=0, drift=1e-7)
    got = run(fragmill, dict(size=1, cells=4, species=[species]), 300)
    moves = stored_particles(got)[:, 0] - quiet_start({**species, "thermal_speed": 0}, 1)[0][:, 0]
    assert moves == pytest.approx(3e-6, abs=3e-7)


def test_noise_that_would_drown_the_ripple_gets_a_warning(fragmill):
    options = "pic", "landau", "--cells", "16x16", "--particles", 65536, "--steps", 1
    assert "noise may grow" in fragmill.simulate(*options).stderr
    assert not fragmill.simulate(*options, "--amplitude", 0.2).stderr


def test_the_example(fragmill):
    got = fragmill.simulate("pic", fragmill.root / "examples/ion-sound.json", "--steps", 3)
    assert not got.stderr and abs(got.charge) < 1e-3


def test_cells_of_ten_debye_lengths_get_a_warning(fragmill):
    scene = dict(size=160, cells=16, species=[dict(particles=999, thermal_speed=1)])
    assert "a cell is 10 Debye lengths" in run(fragmill, scene, 1).stderr


@pytest.mark.parametrize("profile", ["sm2", "rgba8"])
def test_a_device_that_cannot_scatter_says_so(fragmill, profile):
    assert "scattering needs" in fragmill.simulate("pic", "landau", "--profile", profile, status=1)


def test_too_many_particles_are_refused_at_once(fragmill):
    message = fragmill.simulate("pic", "landau", "--particles", 1e11, status=1)
    assert "100000000000 particles, this needs" in message


@pytest.mark.parametrize("changes, options, words", [
    (dict(cels=3), (), '"cels" is not a key'),
    (dict(version=2, novelty=1), (), "later fragmill"),
    (dict(cells=[8, 8]), (), '"cells" must be one whole number'),
    (dict(cells=34), (), "try 35"),
    (dict(species=[]), (), "list of 1 to 16"),
    (dict(species=[dict(particles=9, termal_speed=1)]), (), '"species[0].termal_speed"'),
    (dict(species=[dict(particles=9), {}]), (), '"species[1].particles" is missing'),
    (dict(species=[dict(particles=9, mass=0)]), (), '"species[0].mass"'),
    (dict(species=[dict(particles=9, mode=0)]), (), "at least one wave"),
    ({}, ("--dt", 2), "unstable"), ({}, ("--k", 1), "--k and --amplitude are for"),
    ({}, ("--cells", "8x8"), "--cells N"), ({}, ("--cells", "8x"), "N or NxN"),
    ({}, ("--particles", 1), "none for species 2")])
def test_refusals(fragmill, changes, options, words):
    assert words in run(fragmill, {**SCENES[1], **changes}, 1, *options, status=2)
    assert not (fragmill.folder / "run").exists()


@pytest.mark.parametrize("cells", ["240", "80x36", "12x90"])
def test_a_grid_larger_than_a_texture(fragmill, cells):
    scene = "pic", "landau", "--cells", cells, "--particles", 20000, "--steps", 4
    whole = fragmill.simulate(*scene)
    tiled = fragmill.simulate(*scene, out="tiled", env={"FRAGMILL_LIMITS": "max_texture=32"})
    assert tiled.charge_grid == pytest.approx(whole.charge_grid, abs=2e-4)
    assert tiled.field_grid == pytest.approx(whole.field_grid, abs=2e-5)
    assert tiled.final_energy == pytest.approx(whole.final_energy, rel=1e-5)
