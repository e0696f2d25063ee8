"""--live, under Xvfb. The window is compared with NumPy, through its legend's colours."""
import json
import signal
import subprocess

import numpy as np
import pytest

from live.desktop import Window

pytestmark = pytest.mark.mesa
full_size = pytest.mark.full_size
SHAPE = 40, 110
TUNNEL = {"version": 1, "size": SHAPE[::-1], "reynolds": 10, "length": 10, "ramp_steps": 0,
          "sides": {"left": {"type": "inlet", "velocity": [0.05, 0]}, "right": "outlet"}}
DISC = {"obstacles": [{"shape": "circle", "centre": [30, 20], "diameter": 10}]}


@pytest.fixture
def watch(fragmill):
    windows = []

    def start(*arguments, **env):
        fragmill.env.update(env)
        windows.append(Window(fragmill, *arguments))
        return windows[-1]

    with subprocess.Popen("Xvfb -displayfd 1 -noreset -screen 0 1024x900x24".split(), text=True,
                          stdout=subprocess.PIPE) as server:
        # GLX unloads the driver, and with it the names of its leaks.
        fragmill.env.update(DISPLAY=":" + server.stdout.readline().strip(),
                            LSAN_OPTIONS="detect_leaks=0")
        yield start
        for window in windows:
            window.run.kill()
            window.run.wait()
        server.terminate()


def scene(fragmill, **keys):
    (fragmill.folder / "scene.json").write_text(json.dumps({**TUNNEL, **keys}))
    return "lbm", "scene.json", "-o", "flow"


def near(expected, tolerance=0.02):
    return lambda shown: np.allclose(shown, np.clip(expected, 0, 1), 0, tolerance, equal_nan=True)


def test_with_no_display_it_says_so_and_keeps_the_folder(fragmill):
    before = fragmill.flow("cavity", "--size", "16x16", "--steps", 5)
    for env in {}, {"DISPLAY": "no display"}:
        assert "--live: there is no display" in fragmill.flow("cavity", "--live", status=1, env=env)
    assert np.array_equal(np.load(before.folder / "velocity.npy"), before.velocity)
    assert "needs --live" in fragmill.flow("cavity", "--paused", status=2)


@pytest.mark.parametrize("command", [
    "lbm cylinder --size 110x20 --steps 130", "nbody plummer --bodies 50 --steps 25",
    "pic two-stream --particles 4096 --steps 12"])
def test_watching_changes_no_result(fragmill, watch, command):
    fragmill(*command.split(), "-o", "unseen")
    fragmill(*command.split(), "-o", "seen", "--live")
    for path in (fragmill.folder / "unseen").iterdir():
        if path.name != "summary.json":
            assert path.read_bytes() == (fragmill.folder / "seen" / path.name).read_bytes(), path


def test_a_drag_orbits_the_vortices(fragmill, watch):
    command = "lbm", "sphere", "--size", "40x24x24", "--re", 20, "-o", "flow"
    fragmill(*command, "--steps", 500)
    speed = np.linalg.norm(np.load(fragmill.folder / "flow/velocity.npy")[12], axis=2)
    window, shape = watch(*command, "--resume", "--paused"), speed.shape
    left, top, width, height = window.frame(shape)

    def vortex_is_at(low, high):
        coloured = np.ptp(window.screenshot()[top:top + height, left:left + width], axis=-1) > 12
        return coloured.any() and low < np.argwhere(coloured)[:, 1].mean() / width < high

    fragmill.wait_for(window.run, lambda: vortex_is_at(0.1, 0.45))
    window.drag(shape, (39, 12), (20, 12), (1, 12))
    fragmill.wait_for(window.run, lambda: vortex_is_at(0.55, 0.9))
    window.press("2", until="lbm: speed")
    window.wait_until_it_shows(shape, near(np.where(speed > 0, speed / 0.12, np.nan)[::-1]))


def test_the_device_is_the_windows(fragmill, watch):
    assert "draws the window" in fragmill.flow("cavity", "--live", "--device", "voodoo", status=2)


@pytest.mark.parametrize("env", [
    pytest.param({}, id="gl3"), pytest.param({"FRAGMILL_PROFILE": "sm2"}, id="sm2"),
    pytest.param({"FRAGMILL_PROFILE": "rgba8"}, id="rgba8", marks=full_size),
    *(pytest.param({"FRAGMILL_API": api}, id=api, marks=full_size)
      for api in ("core", "es3", "es2"))])
def test_a_flows_fields(fragmill, watch, env):
    command = scene(fragmill, **DISC)
    fragmill(*command, "--steps", 300, env=env)
    u, v = np.moveaxis(np.load(fragmill.folder / "flow/velocity.npy"), 2, 0)
    pressure = np.load(fragmill.folder / "flow/pressure.npy")
    hidden = np.where(np.hypot(u, v) == 0, np.nan, 0)
    curl = np.gradient(v, axis=1) - np.gradient(u, axis=0)
    window = watch(*command, "--resume", "--paused", **env)
    for keys, name, shares in [("1", "speed", np.hypot(u, v) / 0.1),
                               ("f", "vorticity", 0.5 + curl / 0.06),
                               ("Tab", "pressure", 0.5 + pressure / 0.04),
                               ("Up", "pressure", 0.5 + pressure / 0.02)]:
        window.press(keys, until=f"{name}.*step 300, paused")
        window.wait_until_it_shows(SHAPE, near((shares + hidden)[::-1]))
    window.xdotool("windowsize", window.id, 500, 500, "key", "1")
    window.wait_until_it_shows(SHAPE, near((np.hypot(u, v) / 0.1 + hidden)[::-1]))


def test_a_grid_of_many_tiles_shows_every_other_cell(fragmill, watch):
    command = "lbm", "cavity", "--size", "300x24", "--re", 20, "-o", "flow"
    fragmill(*command, "--steps", 100)
    speed = np.linalg.norm(np.load(fragmill.folder / "flow/velocity.npy"), axis=2)
    window = watch(*command, "--resume", "--paused", FRAGMILL_LIMITS="max_texture=200")
    left, top, width, height = window.frame(speed.shape)
    fragmill.wait_for(window.run, lambda: len(np.unique(window.screenshot()[top + 1], axis=0)) > 2)
    lightness = window.screenshot()[top + 1, left:left + width].sum(axis=1)
    lid = speed[22, ::2][(np.arange(width) + 0.5).astype(int) * 150 // width]
    assert np.corrcoef(lightness, lid)[0, 1] > 0.97


def test_pause_step_pace_and_closing(fragmill, watch):
    window = watch(*scene(fragmill, **DISC), "--paused")
    window.press("N Right period", until="step 3, paused")
    window.press("plus space", until=r"step \d{3,}$")
    window.press("space", until="paused")
    step = window.step()
    window.press("n", until=f"step {step + 1}, paused")
    assert f"stopped at step {step + 1}; add --resume" in window.click_close()
    seen = np.load(fragmill.folder / "flow/velocity.npy")
    resumed = fragmill.flow("scene.json", "--resume", "--steps", step + 50)
    whole = [fragmill.flow("scene.json", "--steps", steps, "--variant", resumed.variant, out="all")
             for steps in (step + 1, step + 50)]
    assert np.array_equal(seen, whole[0].velocity)
    assert np.array_equal(resumed.velocity, whole[1].velocity)


def test_a_run_of_given_length_stops_as_at_ctrl_c(fragmill, watch):
    window = watch("nbody", "plummer", "--bodies", 9, "--steps", 1e6, "-o", "run", "--paused")
    window.press("n n", until="step 2,")
    window.run.send_signal(signal.SIGINT)
    assert "stopped at step 2" in window.messages()
    assert {path.name for path in (fragmill.folder / "run").iterdir()} == {"checkpoint.bin",
                                                                           "energy.csv"}


@pytest.mark.parametrize("variant", ["block", pytest.param("split", marks=full_size)])
def test_a_painted_disc_is_a_scenes_disc(fragmill, watch, variant):
    window = watch(*scene(fragmill), "--paused", "--variant", variant)
    window.press("n " * 25, until="step 25,")
    window.xdotool("click", "--repeat", 7, "--delay", 1, 4)  # a brush of 8 pixels x 1.25^7
    window.drag(SHAPE, (30, 20))
    window.drag(SHAPE, (70, 10), (90, 30))
    window.wait_until_it_shows(SHAPE, lambda shown: np.isnan(shown[20, 80]))
    window.xdotool("click", 4)
    window.drag(SHAPE, (70, 10), (80, 20), (90, 30), button=3)
    y, x = np.indices(SHAPE) + 0.5
    diameter = 2 * 1.25**7
    disc = np.hypot(x - 30, y - 20) < diameter / 2
    window.wait_until_it_shows(SHAPE, lambda shown: np.array_equal(np.isnan(shown), disc))
    window.drag(SHAPE, (60, 0.5), (60, 45))
    window.wait_for("Not painted: the obstacle blocks every way")
    window.xdotool("key", "Escape")
    window.messages()

    painted = fragmill.flow("scene.json", "--resume", "--steps", 6000)
    assert painted.painted and "was painted on" in painted.stderr
    forces = np.genfromtxt(painted.folder / "forces.csv", delimiter=",", names=True)
    assert np.array_equal(forces["drag"] == 0, forces["step"] <= 25) and len(forces) == 600
    drawn = fragmill.flow({**TUNNEL, "obstacles": [{**DISC["obstacles"][0], "diameter": diameter}]},
                          "--steps", 6000, out="drawn")
    assert painted.drag == pytest.approx(drawn.drag, 2e-3)
    assert abs(painted.velocity - drawn.velocity).max() < 2e-4
    assert "its obstacle is none" in fragmill.flow("scene.json", "--resume", status=2)


def test_the_forces_are_of_the_last_shape(fragmill, watch):
    off_centre = {**DISC["obstacles"][0], "centre": [30, 19]}
    command = scene(fragmill, reynolds=100, obstacles=[off_centre])
    assert fragmill.json(*command, "--steps", 15000)["periods"] > 2
    window = watch(*command, "--resume", "--paused")
    window.xdotool("click", "--repeat", 9, "--delay", 1, 4)
    window.drag(SHAPE, (30, 19), button=3)
    checkpoint = fragmill.folder / "flow/checkpoint.bin"
    fragmill.wait_for(window.run, lambda: b'"painted_at": 15000' in checkpoint.read_bytes())
    window.run.kill()
    window.run.wait()
    flow = fragmill.flow("scene.json", "--resume", "--steps", 15500)
    assert (flow.drag, flow.periods) == (0, 0)


def test_clicks_that_change_nothing_paint_nothing(fragmill, watch):
    window = watch(*scene(fragmill), "--paused")
    window.drag(SHAPE, (50, -8), (50, 10))
    window.drag(SHAPE, (20, 20), button=3)
    window.press("n", until="step 1,")
    window.xdotool("key", "Q")
    assert "painted" not in window.messages()
    assert not (fragmill.folder / "flow/forces.csv").exists()


@pytest.mark.parametrize("profile", ["gl3", "sm2"])
def test_bodies_are_where_they_are(fragmill, watch, profile):
    places = np.array([[-3, -1, 0.5], [2, -1, -2], [1, 2, 1.5]]) + 0.01
    np.savetxt(fragmill.folder / "b.csv", np.c_[np.ones(3), places, np.zeros((3, 3))],
               delimiter=",", header="m,x,y,z,vx,vy,vz", comments="")
    window = watch("nbody", "b.csv", "--dt", 0.1, "-o", "run", "--paused", "--profile", profile)
    places -= places.mean(axis=0)
    for keys, axes, reach in [("1", "xy", 1), ("f", "xz", 1), ("3 Down", "yz", 2)]:
        reach *= 1.4 * np.hypot(3, 1)
        window.press(keys, until=f"{axes[0]}-{axes[1]}, {2 * reach:.3g} wide")
        across, up = (np.floor(64 + 64 * places[:, "xyz".index(axis)] / reach + 1e-6)
                      for axis in axes)
        expected = np.zeros((128, 128))
        expected[127 - up.astype(int), across.astype(int)] = 1
        window.wait_until_it_shows((128, 128), lambda shown: (shown > 0.5).sum() == 3 and all(
            shown[row - 1:row + 2, column - 1:column + 2].max() > 0.9
            for row, column in np.argwhere(expected)))


def test_a_plasmas_beams_and_field(fragmill, watch):
    options = "--amplitude", 0.2, "--particles", 4096
    field = fragmill.simulate("pic", "two-stream", *options, "--steps", 1).field_grid
    window = watch("pic", "two-stream", *options, "-o", "seen", "--paused")
    fastest = float(window.title().split("to ")[1].split(":")[0])
    beams = np.isclose(abs((np.arange(64) - 31.5) / 32 * fastest), 1, atol=fastest / 32)
    window.wait_until_it_shows(
        (64, 64), lambda shown: np.array_equal(shown.mean(axis=1) > 0.2, beams), outline=(6, 10))
    window.press("n 2", until="electric field along x, step 1")
    left, top, width, height = window.frame((6, 10))

    def curve_follows_the_field():
        columns = left + ((np.arange(len(field)) + 0.5) * width / len(field)).astype(int)
        darkest = window.screenshot()[top:top + height, columns].sum(axis=2).argmin(axis=0)
        return np.ptp(darkest) > height / 2 and np.corrcoef(-darkest, field)[0, 1] > 0.999
    fragmill.wait_for(window.run, curve_follows_the_field)


def life(cells, steps):
    for _ in range(steps):
        around = sum(np.roll(cells, (i, j), (0, 1)) for i in (-1, 0, 1) for j in (-1, 0, 1)) - cells
        cells = 1.0 * ((around == 3) | (around == 2) & (cells == 1))
    return cells


@pytest.mark.parametrize("profile, shape", [
    ("gl3", (30, 44)), ("rgba8", (5, 90)), pytest.param("sm2", (30, 44), marks=full_size)])
def test_life_is_seen_and_saved(fragmill, watch, profile, shape):
    cells = 1.0 * (np.random.default_rng(1).random(shape) < 0.35)
    np.save(fragmill.folder / "start.npy", cells)
    command = ("run", fragmill.root / "examples/life.glsl", "--in", "now=start.npy", "--edge",
               "now=wrap", "--feed", "next=now", "--out", "next=end.npy", "--profile", profile)
    window = watch(*command, "--paused")
    window.wait_until_it_shows(shape, near(life(cells, 1)))
    window.press("n n", until="next, step 3, paused")
    window.wait_until_it_shows(shape, near(life(cells, 3)))
    window.press("plus plus space", until=r"step \d\d")
    step = int(window.click_close().split("stopped after step ")[1].split(",")[0])
    assert np.array_equal(np.load(fragmill.folder / "end.npy"), life(cells, step))
    fragmill(*command, "--live", "--steps", 7)
    assert np.array_equal(np.load(fragmill.folder / "end.npy"), life(cells, 7))


def test_each_output_and_channel_is_a_field(fragmill, watch):
    (fragmill.folder / "k.glsl").write_text("""#version 130
        void kernel() { a = (thread.z - 4) * (thread.x + 1); b = sqrt(thread.y - 1.0); }""")
    window = watch("run", "k.glsl", "--shape", "9,10,2", "--out", "a", "--type", "a=int32",
                   "--out", "b", "--paused")
    rows, columns = np.indices((9, 10))
    window.press("2", until="a, channel 1")
    window.wait_until_it_shows((9, 10), near(rows / 8))
    window.press("3", until="b, channel 0")
    roots = np.where(columns, np.sqrt(abs(columns - 1)), np.nan)
    window.wait_until_it_shows((9, 10), near(roots / 3))


def test_a_kernels_fault_names_its_step(fragmill, watch):
    np.save(fragmill.folder / "a.npy", np.zeros(4))
    (fragmill.folder / "k.glsl").write_text("void kernel() { z = a(fm_step); }")
    result = fragmill("run", "k.glsl", "--in", "a=a.npy", "--out", "z=z.npy", "--live", status=1)
    assert "step 4" in result.stderr and not (fragmill.folder / "z.npy").exists()


@pytest.mark.parametrize("size", ["3e37", "3e-35"])
def test_the_scale_follows_any_size(fragmill, watch, size):
    (fragmill.folder / "k.glsl").write_text(f"void kernel() {{ z = thread.x * {size}; }}")
    window = watch("run", "k.glsl", "--shape", "8,11", "--out", "z", "--paused")
    window.wait_until_it_shows((8, 11), near(np.indices((8, 11))[1] / 10))


def test_a_kernels_limits(fragmill, watch):
    assert "timeout" in fragmill.kernel("void kernel() { z = fm_step; }", "--shape", "600,600",
                                        "--timeout", 0.05, "--live", status=1)
    assert "at most 131072" in fragmill.kernel("void kernel() { z = 1.0; }", "--shape", 200000,
                                               "--profile", "sm2", "--live", status=1)
