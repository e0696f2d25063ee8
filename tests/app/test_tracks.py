"""nbody's trajectories, units and pictures."""
import csv
import shutil
import signal

import numpy as np
import pytest
from PIL import Image

BODIES = 'name,m,x,y,z,vx,vy,vz\nSun,1,0,0,0,0,0,0\n"=Zoë, b",0,1,0,0,0,0.01720209895,0\n'
ORBIT = "nbody", "b.csv", "--units", "au-day-sun", "--dt", 1, "--quiet"
BLUE, ORANGE = (0, 114, 178), (213, 94, 0)


@pytest.fixture
def folder(fragmill):
    (fragmill.folder / "b.csv").write_text(BODIES)
    return fragmill.folder


def pixels_like(path, colour):
    return abs(np.asarray(Image.open(path)).astype(int) - colour).max(axis=2) < 60


@pytest.mark.beyond_es2
def test_gausss_year(fragmill, folder):
    fragmill(*ORBIT, "--steps", 366, "--track", 6, "--scale", 2, "-o", "run")
    header, *rows = csv.reader((folder / "run/trajectories.csv").open())
    assert header == "time name x y z vx vy vz".split()
    assert [row[1] for row in rows] == ["Sun", "'=Zoë, b"] * 62
    time, x, y, _, vx, vy, _ = np.array([row[:1] + row[2:] for row in rows[1::2]], float).T
    assert time.tolist() == list(range(0, 367, 6))
    turn = np.exp(0.01720209895j * time)
    np.testing.assert_allclose([x + 1j * y, (vx + 1j * vy) / 0.01720209895j], [turn, turn], 1e-7)

    down, across = np.nonzero(pixels_like(folder / "run/bodies.png", ORANGE))
    trail = (across - 500 + 1j * (down - 424)) / 190
    assert abs(abs(trail) - 1).max() < 0.05 and np.histogram(np.angle(trail), 12)[0].all()


def test_a_resumed_run_has_the_same_files(fragmill, folder):
    fragmill(*ORBIT, "--steps", 1100, "--track", 7, "-o", "whole")
    fragmill(*ORBIT, "--steps", 0, "--track", 7, "-o", "parts")
    assert "\nSun,1,0,0,0,0,0,0\n" in (folder / "parts/final.csv").read_text()
    track = folder / "parts/trajectories.csv"
    for steps in 600, 1100:
        track.write_text(track.read_text() + "rows that a killed run left")
        fragmill(*ORBIT, "--steps", steps, "-o", "parts", "--resume")
    for name in "trajectories.csv", "bodies.png":
        assert (folder / "parts" / name).read_bytes() == (folder / "whole" / name).read_bytes()

    track.write_text(changed := track.read_text().replace("Sun", "Sol"))
    refusal = fragmill(*ORBIT, "--steps", 1200, "-o", "parts", "--resume", status=1).stderr
    assert "move it" in refusal
    assert track.read_text() == changed
    fragmill(*ORBIT, "--steps", 3, "-o", "parts", "--overwrite")
    assert not track.exists()


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_loses_no_row(fragmill, folder, number):
    options = *ORBIT, "--track", 3, "-o", "run", "--checkpoint-every", 0.02
    run = fragmill.start(*options, "--steps", 10**9)
    fragmill.wait_for(run, (folder / "run/energy.csv").exists)
    steps = fragmill.stop(run, number, folder / "run") + 10
    fragmill(*options, "--steps", steps, "--resume")
    times = [float(row[0]) for row in [*csv.reader((folder / "run/trajectories.csv").open())][1::2]]
    assert times == list(range(0, steps + 1, 3))


def test_each_galaxy_has_its_colour(fragmill, folder):
    fragmill("nbody", "galaxies", "--bodies", 400, "--steps", 0, "-o", "run")
    left, right = (np.nonzero(pixels_like(folder / "run/bodies.png", colour))[1]
                   for colour in (BLUE, ORANGE))
    assert left.max() < 500 < right.min()
    assert "not both" in fragmill(*ORBIT, "--g", 1, "--steps", 1, "-o", "x", status=2).stderr


def test_the_stored_sample_goes_on(fragmill, folder):
    shutil.copytree(fragmill.root / "tests/samples/nbody-tracked-2", folder / "parts")
    fragmill(*ORBIT, "--steps", 60, "-o", "parts", "--resume")
    fragmill(*ORBIT, "--steps", 60, "--track", 7, "-o", "whole")
    parts, whole = (np.loadtxt(folder / run / "trajectories.csv", delimiter=",", skiprows=1,
                               usecols=(0, -2, -3)) for run in ("parts", "whole"))
    np.testing.assert_allclose(parts, whole, atol=1e-8)
    parts, whole = (pixels_like(folder / run / "bodies.png", ORANGE).sum()
                    for run in ("parts", "whole"))
    assert parts == pytest.approx(whole, 0.05)
