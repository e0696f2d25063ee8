"""`fragmill lbm`: its files, and runs that stop, fail or go on."""
import re
import shutil
import signal

import numpy as np
import pytest
from PIL import Image

SMALL = ("cylinder", "--size", "132x40", "--quiet")
FOREVER = ("lbm", *SMALL, "--steps", 10**9, "-o", "flow")


def contents(folder):
    return {path.relative_to(folder): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


def forces(folder):
    return np.genfromtxt(folder / "forces.csv", delimiter=",", names=True)


def test_files(fragmill):
    flow = fragmill.flow(*SMALL, "--steps", 400)
    assert {path.name for path in flow.folder.iterdir()} == {
        "velocity.npy", "density.npy", "pressure.npy", "fields.vti", "speed.png", "vorticity.png",
        "pressure.png", "streamlines.png", "forces.csv", "forces.png", "summary.json",
        "checkpoint.bin"}
    assert (flow.velocity.shape, flow.density.shape) == ((40, 132, 2), (40, 132))
    assert (flow.steps, flow.reference_speed, flow.strouhal) == (400, 0.05, None)
    assert flow.mlups > 0 and "still changing" in flow.stderr
    last = forces(flow.folder)[-1]
    assert (last["step"], last["drag"]) == (400, pytest.approx(flow.drag, rel=1e-6))
    assert last["drag_coefficient"] == pytest.approx(flow.drag_coefficient, rel=1e-6)
    report = fragmill.json("lbm", *SMALL, "--steps", 400, "-o", "again")
    assert report["drag"] == pytest.approx(flow.drag, rel=1e-5)


@pytest.mark.mesa
def test_vtk_reads_the_fields(fragmill):
    from vtkmodules.util.numpy_support import vtk_to_numpy
    from vtkmodules.vtkIOXML import vtkXMLImageDataReader
    flow = fragmill.flow(fragmill.root / "examples/cylinder.json", "--steps", 50)
    reader = vtkXMLImageDataReader()
    reader.SetFileName(str(flow.folder / "fields.vti"))
    reader.Update()
    image = reader.GetOutput()
    assert image.GetDimensions() == (440, 82, 1)
    assert image.GetPoint(441) == pytest.approx((0.0075, 0.0075, 0))
    velocity = vtk_to_numpy(image.GetPointData().GetArray("velocity"))
    assert np.array_equal(velocity[:, :2], flow.velocity.reshape(-1, 2)) and velocity.any()
    solid = vtk_to_numpy(image.GetPointData().GetArray("solid")).reshape(82, 440)
    assert solid[40, 40] == 1 and solid.sum() == pytest.approx(np.pi * 100, rel=0.02)


def test_pictures_have_the_lid_on_top_and_frames_suit_a_video(fragmill):
    flow = fragmill.flow("cavity", "--size", "33x31", "--steps", 250, "--frames", 100)
    frames = sorted((flow.folder / "frames").iterdir())
    assert [path.name for path in frames] == [
        f"{name}_00000{number}.png" for name in ("speed", "vorticity") for number in (1, 2)]
    (width, height), = {Image.open(path).size for path in frames}
    assert width % 2 == height % 2 == 0
    lightness = np.asarray(Image.open(flow.folder / "speed.png").convert("L"))[:, width // 2]
    top = np.flatnonzero(lightness < 255)[0]
    assert lightness[top] > 180 and lightness[height * 2 // 3] < 90


@pytest.mark.parametrize("options", [("--variant", "block"), ("--variant", "cell"),
                                     ("--variant", "split"), ("--storage", "half")], ids=str)
def test_resuming_is_bit_for_bit(fragmill, options):
    whole = fragmill.flow(*SMALL, "--steps", 1000, "--frames", 400, *options, out="whole")
    fragmill.flow(*SMALL, "--steps", 503, "--frames", 400, *options)
    again = options if "half" in options else ()
    resumed = fragmill.flow(*SMALL, "--steps", 1000, "--frames", 400, "--resume", *again)
    first, second = contents(whole.folder), contents(resumed.folder)
    assert [str(name) for name in first if first[name] != second[name]] == ["summary.json"]


@pytest.mark.parametrize("first, second", [("gl3", "sm2"), ("gl2", "gl3")])
def test_resuming_on_another_device(fragmill, first, second):
    whole = fragmill.flow(*SMALL, "--steps", 400, out="whole")
    fragmill.flow(*SMALL, "--steps", 200, "--profile", first)
    resumed = fragmill.flow(*SMALL, "--steps", 400, "--resume", "--profile", second,
                            env={"FRAGMILL_LIMITS": "max_texture=64"})
    assert resumed.variant == "cell"
    assert np.abs(resumed.velocity - whole.velocity).max() < 1e-6


@pytest.mark.parametrize("version", [1, 2])
def test_every_version_opens_whole_and_goes_on(fragmill, version):
    scene = fragmill.root / "tests/samples/lbm-1/scene.json"
    sample = fragmill.root / f"tests/samples/lbm-{version}"
    shutil.copytree(sample, fragmill.folder / "flow")
    options = scene, "--probe", "0.02,0.08", "--steps"
    opened = fragmill.flow(*options, 50, "--resume")
    assert "resuming from step 50" in opened.stderr

    stored = (sample / "checkpoint.bin").read_bytes().split(b"\n", 2)[2]
    words = np.frombuffer(stored, "<f4")[:-1 - 13 * (version > 1)]
    cells = words[-2000:].reshape(10, 20, 10)
    fluid = opened.velocity.any(-1)
    assert fluid.sum() > 160
    assert np.abs(opened.density / 1.2 - 1 - cells[..., 9])[fluid].max() < 1e-6
    samples = len(forces(opened.folder))
    drags = words[:samples * (2 if version == 1 else 6)].reshape(samples, -1)[:, 0]
    in_newtons = drags * 1.2 * 0.01**3 / opened.dt**2
    assert forces(opened.folder)["drag"] == pytest.approx(in_newtons, 1e-5)

    resumed, whole = (fragmill.flow(*options, 2500, *more, out=out)
                      for more, out in [(["--resume"], "flow"), ([], "whole")])
    assert np.abs(resumed.velocity - whole.velocity).max() < 1e-3 * np.abs(whole.velocity).max()


def test_a_resumed_flow_keeps_the_collision_that_it_began_with(fragmill):
    options = "porous", "--size", "24x24", "--steps"
    assert fragmill.flow(*options, 10).collision == "trt"
    fragmill.flow(*options, 10, "--collision", "regularised")
    assert fragmill.flow(*options, 20, "--resume").collision == "regularised"


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
@pytest.mark.stock_mesa
def test_stopping_loses_and_repeats_nothing(fragmill, number):
    killed, folder = number == signal.SIGKILL, fragmill.folder / "flow"
    run = fragmill.start(*FOREVER, "--frames", 50, "--checkpoint-every", 0.02 if killed else 300)
    awaited = ["frames/speed_000003.png"] + ["forces.csv"] * killed
    fragmill.wait_for(run, lambda: all((folder / name).exists() for name in awaited))
    saved = fragmill.stop(run, number, folder)
    resumed = fragmill.flow(*SMALL, "--steps", saved + 100, "--frames", 50, "--resume")
    whole = fragmill.flow(*SMALL, "--steps", saved + 100, "--frames", 50, "--variant",
                          resumed.variant, out="whole")
    first, second = contents(whole.folder), contents(resumed.folder)
    assert first.keys() == second.keys()
    assert [str(name) for name in first if first[name] != second[name]] == ["summary.json"]


def test_a_folder_has_one_run_at_a_time(fragmill):
    run = fragmill.start(*FOREVER)
    try:
        fragmill.wait_for(run, (fragmill.folder / "flow/run.lck").exists)
        assert "in use" in fragmill.flow(*SMALL, status=1)
    finally:
        run.kill()
        run.communicate()


def test_divergence_names_the_step_and_keeps_the_checkpoint(fragmill):
    scene = ("cavity", "--size", "32x32", "--re", 900, "--collision", "bgk")
    flow = fragmill.flow(*scene, "--steps", 100)
    assert "may be unstable" in flow.stderr
    before = contents(flow.folder)
    message = fragmill.flow(*scene, "--steps", 10**5, "--resume", status=1)
    assert re.search(r"diverged by step \d+.*checkpoint of step 100 is kept", message)
    assert contents(flow.folder) == before


def test_refusals_harm_no_earlier_run(fragmill):
    folder = fragmill.flow(*SMALL, "--steps", 20).folder
    before = contents(folder)
    for arguments, words in [
            (SMALL, "--resume"),
            ((*SMALL, "--resume", "--re", 21), "Reynolds number is 20, and this run's is 21"),
            ((*SMALL, "--resume", "--storage", "half"), "storage"),
            ((*SMALL, "--resume", "--walls", "staircase"), "obstacle"),
            ((*SMALL, "--resume", "--steps", 10), "at step 20"),
            ((*SMALL, "--overwrite", "--re", 1e7), "would be stable"),
            ((*SMALL, "--overwrite", "--obstacle", "absent.png"), "absent.png"),
            ((*SMALL, "--overwrite", "--variant", "none"), "block, cell, split"),
            (("cavity", "--overwrite", "--size", "64"), "WxH"),
            (("cavty", "--overwrite"), "cavity, channel")]:
        assert words in fragmill("lbm", *arguments, "-o", folder, status=2).stderr
        assert contents(folder) == before


def test_bad_checkpoints(fragmill):
    path = fragmill.flow(*SMALL, "--steps", 20).folder / "checkpoint.bin"
    good = path.read_bytes()
    for data, words in [(b"", "not a checkpoint"), (good[:-9], "cut short"),
                        (good[:5000] + bytes([good[5000] ^ 1]) + good[5001:], "damaged"),
                        (good.replace(b"checkpoint 2", b"checkpoint 3"), "later fragmill")]:
        path.write_bytes(data)
        message = fragmill.flow(*SMALL, "--resume", status=2)
        assert "checkpoint.bin" in message and words in message
        assert path.read_bytes() == data


def test_overwriting_leaves_nothing_of_the_old_run(fragmill):
    fragmill.flow(*SMALL, "--steps", 20, "--frames", 10)
    folder = fragmill.flow("cavity", "--size", "16x16", "--steps", 10).folder
    assert not (folder / "forces.csv").exists() and not list(folder.glob("frames/*"))


def test_a_frame_that_cannot_be_removed_stops_an_overwrite(fragmill):
    options = "cavity", "--size", "24x24", "--frames", 10, "--steps"
    frames = fragmill.flow(*options, 40).folder / "frames"
    (frames / "speed_000003.png").unlink()
    (frames / "speed_000003.png/stuck").mkdir(parents=True)
    assert "speed_000003.png: cannot remove" in fragmill.flow(*options, 20, status=1)


def test_the_speed_suits_the_narrowest_gap(fragmill):
    picture = np.full((40, 100), 255, np.uint8)
    picture[:17, 30:34] = picture[23:, 30:34] = 0
    Image.fromarray(picture).save(fragmill.folder / "slot.png")
    slot = "tunnel", "--obstacle", "slot.png", "--re", 5, "--steps", 3000
    flow = fragmill.flow(*slot)
    assert 0.1 < flow.peak_mach < 0.3 and "lattice speed was lowered" in flow.stderr
    insisted = fragmill.flow(*slot, "--lattice-speed", 0.03)
    assert insisted.peak_mach > 0.3 and any("Mach" in warning for warning in insisted.warnings)


def test_a_scene_in_lattice_units_keeps_its_velocity(fragmill):
    scene = {"size": [96, 32], "reynolds": 20, "steps": 3000,
             "sides": {"left": {"type": "inlet", "velocity": [0.05, 0]}, "right": "outlet"},
             "obstacles": [{"shape": "circle", "centre": [30, 16], "diameter": 18}]}
    slowed = fragmill.flow(scene)
    plain = fragmill.flow(scene, "--lattice-speed", 0.05, out="plain")
    assert slowed.lattice_speed < 0.05 and slowed.time == pytest.approx(3000 * slowed.dt)
    assert slowed.velocity[16, 0, 0] == pytest.approx(0.05, rel=0.03)
    assert slowed.drag == pytest.approx(plain.drag, rel=0.05)


def test_a_flow_past_mach_03_is_refused(fragmill):
    driven = {"size": [4, 16], "viscosity": 0.1, "speed": 0.05, "force": [7e-4, 0], "steps": 2000,
              "sides": {"left": "periodic", "right": "periodic"}}
    assert "--lattice-speed" in fragmill.flow(driven, status=1)
