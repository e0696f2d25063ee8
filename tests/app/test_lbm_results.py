"""`fragmill lbm`: polars, probes, frames and pictures, and all of its files in three dimensions."""
import re
import xml.etree.ElementTree as xml

import numpy as np
import pytest
from PIL import Image

import bodies
from app.test_lbm import contents, forces

BALL = "sphere", "--size", "40x24x22", "--re", 20, "--quiet"
WING = "tunnel", "--obstacle", "foil.dat", "--size", "64x40", "--steps", 300, "--re", 40


def table(path):
    return np.genfromtxt(path, delimiter=",", names=True)


def read_vti(path):
    from vtkmodules.util.numpy_support import vtk_to_numpy
    from vtkmodules.vtkIOXML import vtkXMLImageDataReader
    reader = vtkXMLImageDataReader()
    reader.SetFileName(str(path))
    reader.Update()
    image = reader.GetOutput()
    return image, lambda name: vtk_to_numpy(image.GetPointData().GetArray(name)).reshape(
        *image.GetDimensions()[::-1], -1)


@pytest.mark.mesa
def test_files_in_three_dimensions(fragmill):
    flow = fragmill.flow(*BALL, "--steps", 500, "--frames", 250, "--frames-of", "fields,vortices")
    assert (flow.velocity.shape, flow.pressure.shape) == ((22, 24, 40, 3), (22, 24, 40))
    assert (flow.dimensions, flow.depth, flow.cells_across) == (3, 22, 4)
    assert flow.reference_area == pytest.approx(4 * np.pi, rel=2e-3)
    assert flow.blockage == pytest.approx(flow.reference_area / (24 * 22))
    assert flow.drag_coefficient == pytest.approx(2 * flow.drag / 0.08**2 / flow.reference_area)
    assert forces(flow.folder)[-1]["moment_y"] == pytest.approx(flow.moment_y, abs=1e-9)

    frames = xml.parse(flow.folder / "fields.pvd").findall(".//DataSet")
    assert [frame.get("timestep") for frame in frames] == ["250", "500"]
    assert len(list(flow.folder.glob("frames/*"))) == 4
    for path in "fields.vti", frames[1].get("file"):
        image, field = read_vti(flow.folder / path)
        assert image.GetPoint(0) == (0.5, 0.5, 0.5)
        assert np.array_equal(field("velocity"), flow.velocity)
    slopes = np.gradient(flow.velocity, axis=(2, 1, 0))
    curl = [slopes[i - 2][..., i - 1] - slopes[i - 1][..., i - 2] for i in range(3)]
    assert np.abs(field("vorticity") - np.stack(curl, -1)).max() < 1e-7


def test_the_camera_sees_the_body_and_its_vortex(fragmill):
    def picture(camera):
        flow = fragmill.flow(*BALL, "--steps", 500, "--camera", camera, "--resume")
        pixels = np.asarray(Image.open(flow.folder / "vortices.png"))[:-96].astype(int)
        return np.argwhere(np.ptp(pixels, axis=-1) > 12) / pixels.shape[:2]

    front, behind = picture("0,0"), picture("180,0")
    assert len(front) > 10000 and front[:, 0].mean() == pytest.approx(0.5, abs=0.01)
    assert front[:, 1].mean() < 0.4
    assert behind[:, 1].mean() == pytest.approx(1 - front[:, 1].mean(), abs=0.01)


def test_a_slice_and_a_range(fragmill):
    def lightness(*options):
        flow = fragmill.flow("cavity", "--size", "12x12x12", "--re", 5, "--steps", 50, *options)
        return np.asarray(Image.open(flow.folder / "speed.png").convert("L"))[480, 560]

    assert lightness("--slice", "y=12") > 200 and lightness() < 90
    assert lightness("--slice", "y=12", "--range", "speed=0:1") < 90


@pytest.mark.parametrize("options", [(), ("--collision", "trt", "--storage", "half")], ids=str)
def test_resuming_in_three_dimensions_is_bit_for_bit(fragmill, options):
    options = *BALL, *options, "--probe", "25,13,9", "--frames", 60, "--frames-of", "fields"
    tiled = {"env": {"FRAGMILL_LIMITS": "max_texture=256"}}
    whole = fragmill.flow(*options, "--steps", 130, out="whole", **tiled)
    fragmill.flow(*options, "--steps", 77, **tiled)
    resumed = fragmill.flow(*options, "--steps", 130, "--resume", **tiled)
    first, second = contents(whole.folder), contents(resumed.folder)
    assert [str(name) for name in first if first[name] != second[name]] == ["summary.json"]


def test_probes(fragmill):
    scene = fragmill.root / "examples/cylinder.json"
    probes = "--probe", "0.0525,0.2025", "--probe", "0.1,0.305"
    fragmill.flow(scene, "--steps", 200)
    flow = fragmill.flow(scene, "--steps", 400, "--resume", *probes)
    trace = table(flow.folder / "probes.csv")
    assert (trace["step"][0], trace["time"][-1]) == (220, pytest.approx(flow.time))
    assert [trace[-1][f"{name}_1"] for name in ("velocity_x", "velocity_y", "pressure")] == (
        pytest.approx([*flow.velocity[40, 10], flow.pressure[40, 10]], rel=1e-5))
    assert trace[-1]["pressure_2"] == pytest.approx(flow.pressure[60:62, 19:21].mean(), rel=1e-5)
    assert (flow.folder / "probes.png").exists()
    for more, words in [((), "its probes are at 0.0525,0.2025 0.1,0.305"),
                        (("--probe", "3,0.1"), "runs from 0 to 2.2"), (("--probe", "1"), "X,Y"),
                        (("--probe", "0.2,0.2"), "inside the obstacle")]:
        assert words in fragmill.flow(scene, "--steps", 500, "--resume", *more, status=2)


def test_a_polar(fragmill):
    (fragmill.folder / "foil.dat").write_text(bodies.selig(bodies.naca(30, camber=0)))
    sweep = fragmill.flow(*WING, "--angle", "-10:0:10")
    single = fragmill.flow(*WING, "--angle", 10, out="single")
    assert "--resume" in fragmill("lbm", *WING, "--angle", "0:1:1", "-o", "flow", status=2).stderr
    longer = fragmill.flow(*WING, "--angle", "-10:15:10", "--resume")
    assert longer.stderr.count("resuming from step 300") == 2
    polar = table(sweep.folder / "polar.csv")
    assert polar["angle"].tolist() == [row["angle"] for row in longer.polar] == [-10, 0, 10]
    assert single.lift_coefficient > 0.1
    lifts = single.lift_coefficient * np.r_[-1:2]
    assert polar["lift_coefficient"] == pytest.approx(lifts, abs=1e-4)
    assert (sweep.reynolds, sweep.reference_length) == (single.reynolds, single.reference_length)
    assert (sweep.folder / "polar.png").exists() and (sweep.folder / "angle_-10/speed.png").exists()


def test_a_polar_keeps_its_runs_until_it_is_replaced(fragmill):
    (fragmill.folder / "foil.dat").write_text(bodies.selig(bodies.naca(30)))
    wing = "tunnel", "--obstacle", "foil.dat", "--size", "40x32", "--steps", 20
    folder = fragmill.flow(*wing, "--re", 20, "--angle", "2:4:2").folder

    def angles():
        return sorted(path.name[6:] for path in folder.glob("angle_*"))

    more = fragmill.flow(*wing, "--re", 20, "--angle", "0:6:6", "--resume")
    assert [row["angle"] for row in more.polar] == [0, 2, 4, 6]
    refusal = fragmill.flow(*wing, "--re", 30, "--angle", "-2:-1:1", "--resume", status=2)
    assert "Reynolds" in refusal
    assert table(folder / "polar.csv")["angle"].tolist() == [0, 2, 4, 6]
    (folder / "angle_6/notes.txt").write_text("mine")
    fragmill("lbm", *wing, "--re", 30, "--angle", "-2:0:1", "--overwrite", "-o", folder)
    assert angles() == ["-1", "-2", "0", "6"] and len(list(folder.glob("angle_6/*"))) == 1
    fragmill("lbm", *wing, "--re", 30, "--overwrite", "-o", folder)
    assert angles() == ["6"]


STREAM = {"size": [60, 32], "reynolds": 10, "steps": 200, "sides": {
    "left": {"type": "inlet", "velocity": [0.04, 0]}, "right": "outlet",
    "bottom": "slip", "top": "slip"}}


def test_half_of_a_body_has_the_coefficient_of_the_whole(fragmill):
    def circle(height, y):
        return fragmill.flow({**STREAM, "size": [60, height], "obstacles": [
            {"shape": "circle", "centre": [20, y], "diameter": 10}]})
    whole = circle(32, 16)
    for half in circle(16, 0), circle(16, 16):
        assert half.tau == whole.tau and half.drag == pytest.approx(whole.drag / 2, rel=1e-4)
        assert half.drag_coefficient == pytest.approx(whole.drag_coefficient, rel=1e-4)


def test_a_thin_polygon_turns_and_has_its_moment_about_its_middle(fragmill):
    scene = {**STREAM, "obstacles": [{"shape": "polygon", "points": [[20, 11], [20, 21]]}]}
    upright, turned = fragmill.flow(scene), fragmill.flow(scene, "--angle", 40)
    assert upright.moment_z_coefficient == pytest.approx(0, abs=1e-3)
    assert upright.moment_centre == [20, 16] == pytest.approx(turned.moment_centre, abs=0.1)


def test_a_turned_body_keeps_its_references(fragmill):
    scene = {"size": [30, 24, 16], "reynolds": 10, "steps": 1,
             "sides": {"left": {"type": "inlet", "velocity": [0.03, 0]}, "right": "outlet"},
             "obstacles": [{"shape": "box", "centre": [12, 12], "size": [10, 3, 8]}]}
    level, turned = fragmill.flow(scene), fragmill.flow(scene, "--angle", 90)
    assert (level.reference_length, level.reference_area) == (3, 24)
    assert (turned.reference_length, turned.reference_area) == (3, 24)
    assert turned.blockage == pytest.approx(80 / (24 * 16))
    assert fragmill.flow(scene, "--area", 50).reference_area == 50


@pytest.mark.parametrize("options, words", [
    (("--angle", "0:20"), "FROM:TO:STEP"), (("--angle", "0:20:0"), "FROM:TO:STEP"),
    (("--angle", 5), "can turn"), (("--slice", "z=1"), "three dimensions"),
    (("--range", "speed=1:0"), "LOW:HIGH"), (("--frames-of", "fields"), "--frames EVERY"),
    (("--up", "y"), "for an STL"), (("--obstacle", "a.stl", "--size", "64x32"), "WxHxD")])
def test_bad_options(fragmill, options, words):
    assert words in fragmill.flow("tunnel", *options, status=2)


@pytest.mark.parametrize("halves", [1, 0])
def test_a_grid_that_is_too_large_is_told_one_that_fits(fragmill, halves):
    small = {"env": {"FRAGMILL_LIMITS": f"memory_mb=16,half_textures={halves}"}}
    message = fragmill.flow("sphere", "--size", "4000x2000x2000", status=1, **small)
    assert halves or "half" not in message
    size = re.search(r"that fits is about (\w+)", message)[1]
    flow = fragmill.flow("sphere", "--size", size, "--steps", 1, **small)
    assert flow.width * flow.height * flow.depth > 16 * 2**20 / 200
