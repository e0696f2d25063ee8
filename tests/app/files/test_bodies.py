"""STL and aerofoil files, as other programs write them, and the bodies that they become."""
import re

import numpy as np
import pytest
from PIL import Image

import bodies
from bodies import ascii_stl, binary_stl, box, sphere

SMALL = "tunnel", "--size", "36x24x24", "--length", 10, "--re", 20, "--steps", 60
AXES = "left", "right", "bottom", "top", "back", "front"
PUSHED = {"size": [24, 20, 16], "viscosity": 0.1, "force": [1e-4, 2e-5, 0], "steps": 1,
          "collision": "regularised", "sides": dict.fromkeys(AXES, "periodic")}


def in_tunnel(fragmill, data, *options, name="body.stl", **more):
    (fragmill.folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return fragmill.flow(*(options or SMALL), "--obstacle", name, **more)


def placed(fragmill, faces, scene=PUSHED, **keys):
    """The mesh's own coordinates are cells."""
    (fragmill.folder / "part.stl").write_bytes(binary_stl(faces))
    shape = {"shape": "stl", "file": "part.stl", "scale": 1, "origin": [0, 0, 0], "up": "y", **keys}
    return fragmill.flow({**scene, "obstacles": [shape]})


def solid(flow):
    return ~flow.velocity.any(-1)


def block(low, high):
    cells = np.zeros((16, 20, 24), bool)
    cells[low[2]:high[2], low[1]:high[1], low[0]:high[0]] = True
    return cells


def test_a_sample_fills_a_porous_scene(fragmill):
    blocks = np.r_[box([2, 1, 1]), box([2, 1, 1], [2, 1, 1])]
    (fragmill.folder / "rock.stl").write_bytes(binary_stl(blocks))
    pores = np.indices((16, 32)).min(0) > 7
    Image.fromarray(np.uint8(255 * pores)).save(fragmill.folder / "rock.png")
    for name, wrong, right, porosity in [("rock.stl", "16x16x16", "16x8x8", 0.75),
                                         ("rock.png", "16x16", "16x8", 0.375)]:
        sample = "porous", "--obstacle", name, "--steps", 2, "--size"
        assert f"--size {right} fits" in fragmill.flow(*sample, wrong, status=2)
        assert fragmill.flow(*sample, right).porosity == porosity


def test_a_thick_wing_refers_to_its_chord(fragmill):
    wing = in_tunnel(fragmill, binary_stl(box([1, 1.6, 0.2])))
    assert (wing.reference_length, wing.reference_area) == pytest.approx((10, 160))


def test_a_seam_is_no_opening(fragmill):
    ball = sphere(3)
    ball[ball[..., 0].mean(1) > 0, :, 0] += 1e-5
    assert "opening" not in in_tunnel(fragmill, binary_stl(ball)).stderr


def test_a_section_may_lie_in_the_plane_of_x_and_z(fragmill):
    options = "tunnel", "--size", "48x32", "--re", 20, "--steps", 50
    section = bodies.naca(30)
    flat, standing = (in_tunnel(fragmill, bodies.selig(section, form), *options, name="foil.dat")
                      for form in ("%f %f\n", "%f 0 %f\n"))
    assert standing.lift == flat.lift != 0


def test_every_form_of_a_sphere_is_the_scenes_own(fragmill):
    ball, rng = sphere(4), np.random.default_rng(1)
    flipped = np.where(rng.random((len(ball), 1, 1)) < 0.5, ball, ball[:, ::-1])
    sphere_scene = {"size": [36, 24, 24], "reynolds": 20, "steps": 60, "sides": {
        **dict.fromkeys(AXES, {"type": "wall", "velocity": [0.08, 0]}), "right": "outlet",
        "left": {"type": "inlet", "velocity": [0.08, 0]}},
        "obstacles": [{"shape": "sphere", "centre": [15, 12], "diameter": 10}]}
    own, plain = fragmill.flow(sphere_scene), in_tunnel(fragmill, binary_stl(ball))
    assert plain.drag_coefficient == pytest.approx(own.drag_coefficient, rel=0.01)
    assert re.search(r"2048 triangles.* 10 cells for each.*\n.*blocks 14% of", plain.stderr)
    assert (plain.cells_across, plain.blockage) == pytest.approx((10, 0.136), rel=0.01)
    two_solids = ascii_stl(ball[:700], "left side") + ascii_stl(ball[700:], "")
    for data, tolerance in [
            (binary_stl(flipped, b"solid by a CAD program") + bytes(70), 1e-5),
            ("\ufeff" + two_solids.upper().replace("\n", "\r\n"), 1e-4),
            (binary_stl(np.r_[1000 * ball + 1e6, np.zeros((1, 3, 3))]), 1e-3),
            (binary_stl(np.r_[ball, 0.7 * ball + 0.05]), 1e-5),
            (binary_stl(ball + rng.normal(0, 1e-4, ball.shape)), 0.02),
            (binary_stl(ball[rng.random(len(ball)) > 0.01]), 1e-3),
            (binary_stl(ball[ball[..., 0].mean(1) > -0.49]), 0.02)]:
        other = in_tunnel(fragmill, data)
        assert other.drag_coefficient == pytest.approx(plain.drag_coefficient, rel=tolerance)
        assert solid(other)[8:16, 10:14, 13:17].all()


def test_with_no_other_option(fragmill):
    car = np.r_[box((4400, 1800, 700), (0, 0, 600)), box((2200, 1600, 600), (300, 0, 1200))]
    flow = in_tunnel(fragmill, binary_stl(car), "tunnel", "--steps", 1, name="CAR.STL")
    assert flow.velocity.shape == (96, 96, 192, 3) and "expect errors" not in flow.stderr
    assert flow.blockage == pytest.approx(0.0218, rel=0.01)
    assert flow.cells_across / flow.body_scale == pytest.approx(1250)
    assert flow.reference_area / flow.body_scale**2 == pytest.approx(1800 * 700 + 1600 * 550, 0.01)


@pytest.mark.parametrize("up, yaw, corner", [("z", 0, (1, 3, -2)), ("-x", 0, (2, -1, 3)),
                                             ("y", 90, (3, 2, -1))])
def test_standing_up_never_mirrors(fragmill, up, yaw, corner):
    cells = solid(placed(fragmill, box((2, 2, 2), (1, 2, 3)), up=up, yaw=yaw, origin=[12, 10, 8]))
    assert np.argwhere(cells).mean(0)[::-1] + 0.5 == pytest.approx(np.add((12, 10, 8), corner))


def test_faces_and_edges_on_cell_centres(fragmill):
    cube = solid(placed(fragmill, box((6, 6, 6), (11.5, 9.5, 7.5))))
    assert np.array_equal(cube, block((8, 6, 4), (15, 13, 11)))


def test_overlapping_parts_are_their_union(fragmill):
    pair = np.r_[box((8, 8, 8), (9, 8, 7)), box((8, 8, 8), (14, 11, 9))]
    expected = block((5, 4, 3), (13, 12, 11)) | block((10, 7, 5), (18, 15, 13))
    assert np.array_equal(solid(placed(fragmill, pair)), expected)


def test_a_body_that_a_side_cuts_is_still_solid(fragmill):
    assert np.array_equal(solid(placed(fragmill, box((6, 6, 40), (11, 1, 8)))),
                          block((8, 0, 0), (14, 4, 16)))


@pytest.mark.parametrize("angle, drive", [(0, "bottom"), (30, "bottom"), (90, "left")])
@pytest.mark.parametrize("depth", [0, 6])
def test_a_fin_a_tenth_of_a_cell_thick_blocks_the_flow(fragmill, angle, drive, depth):
    fin = {"shape": "box" if depth else "rectangle", "centre": [12.2, 10.2], "angle": angle,
           "size": [90, 0.1, 90][:3 if depth else 2]}
    sides = {drive: {"type": "outlet", "pressure": 0.01}, AXES[AXES.index(drive) + 1]: "outlet"}
    flow = fragmill.flow({"size": [24, 20, depth][:3 if depth else 2], "viscosity": 0.1,
                          "sides": sides, "obstacles": [fin], "steps": 150, "ramp_steps": 50})
    y, x = np.mgrid[:20, :24] + 0.5
    beyond = (y - 10.2) * np.cos(np.radians(angle)) + (x - 12.2) * np.sin(np.radians(angle)) > 0
    assert flow.pressure[..., ~beyond].max() > 0.005 and not flow.pressure[..., beyond].any()


def test_thin_walls_lie_at_their_true_distance(fragmill):
    sheets = np.r_[box((90, 0, 90), (0, 2.3, 0))[4:6], box((90, 0, 90), (0, 11.9, 0))[4:6]]
    scene = {**PUSHED, "size": [2, 14, 2], "force": [1e-4, 0], "steps": 900, "collision": "trt"}
    flow = placed(fragmill, sheets, scene)
    y = np.arange(2, 12) + 0.5
    walls = np.sort(np.roots(np.polyfit(y, flow.velocity[0, 2:12, 0, 0], 2)))
    assert walls == pytest.approx([2.3, 11.9], abs=0.03) and "thin shell" in flow.stderr


def test_a_wheel_less_than_a_cell_from_its_arch(fragmill):
    parts = np.r_[bodies.wheel(1, 1, 0), bodies.wheel(1.1, 1.4, 0, turn=np.pi)]
    flow = in_tunnel(fragmill, binary_stl(parts), "tunnel", "--size", "44x26x20", "--length", 11,
                     "--re", 200, "--steps", 1500)
    assert 1 < flow.drag_coefficient < 3 and flow.peak_mach < 0.3


def with_nan(data):
    return data[:84 + 50 * 3 + 16] + np.float32("nan").tobytes() + data[84 + 50 * 3 + 20:]


GOOD, TEXT = binary_stl(sphere(1), b"solid"), ascii_stl(sphere(0))
SECTION = bodies.naca(40)
SELIG = bodies.selig(SECTION)
DAMAGED = {
    "offset 1000: it is cut short": GOOD[:1000],
    "offset 40": bytes(40),
    "counts 4000000000 triangles": GOOD[:80] + (4 * 10**9).to_bytes(4, "little") + GOOD[84:],
    "counts 9 triangles, and there are 32": GOOD[:80] + bytes([9, 0, 0, 0]) + GOOD[84:],
    "offset 250: triangle 4": with_nan(GOOD),
    "no triangles": binary_stl(np.zeros((0, 3, 3))),
    "line 2: it has no triangles": "solid a\nendsolid a\n",
    "line 8: it is cut short": "".join(TEXT.splitlines(True)[:8]),
    "line 4: 'nan'": TEXT.replace("0.5", "nan", 1),
    "line 4: '0,5'": TEXT.replace(".", ","),
    "UTF-16": TEXT.encode("utf-16"),
    "has any area": binary_stl(np.ones((3, 3, 3))),
    "line 50: it is cut short.dat": "".join(SELIG.splitlines(True)[:50]),
    "line 2: it counts 40 and 40 points, and 79.dat": bodies.lednicer(SECTION)[:-22],
    "line 3: a point is two.dat": SELIG.replace(".", ","),
    "line 21: 'oops'.dat": "".join(SELIG.splitlines(True)[:20]) + "oops\n" + SELIG[500:],
}


@pytest.mark.parametrize("case", DAMAGED)
def test_a_damaged_file_gets_its_place(fragmill, case):
    words, name = case.removesuffix(".dat"), "foil.dat" if case.endswith(".dat") else "body.stl"
    message = in_tunnel(fragmill, DAMAGED[case], name=name, status=2)
    assert f"{name}: " in message and words in message


def test_every_form_of_an_aerofoil(fragmill):
    def run(text):
        return in_tunnel(fragmill, text, "tunnel", "--size", "100x60", "--length", 40, "--angle", 5,
                         "--steps", 100, name="foil.dat")

    plain = run(SELIG)
    assert solid(plain).sum() == pytest.approx(0.681 * 0.12 * 40**2, rel=0.06)
    assert (plain.reference_length, plain.moment_centre) == (40, [37.5, 30])
    for text, tolerance in [
            (bodies.lednicer(SECTION), 1e-5),
            ("\ufeff" + SELIG.replace("\n", "\r\n\r\n") + "From the tunnel at Stuttgart", 1e-5),
            (bodies.selig([100 * surface for surface in SECTION], "%.5f,%.5f\n")[10:], 1e-5),
            (bodies.selig(bodies.naca(40, closed=False)), 0.02)]:
        other = run(text)
        assert (other.drag, other.lift) == pytest.approx((plain.drag, plain.lift), rel=tolerance)


def test_an_aerofoil_as_a_wing(fragmill):
    flow = in_tunnel(fragmill, SELIG, "tunnel", "--size", "60x30x24", "--length", 20, "--angle", 10,
                     "--steps", 300, name="foil.dat")
    assert flow.reference_area == 20 * 16 and flow.lift > 0 and abs(flow.side_force) < 1e-6
    assert solid(flow).any((1, 2)).tolist() == [False] * 4 + [True] * 16 + [False] * 4


@pytest.mark.full_size
def test_a_million_triangles(fragmill):
    ball = sphere(8)
    flow = placed(fragmill, np.r_[32 * ball, 20 * ball] + 24, {**PUSHED, "size": [48, 48, 48]})
    assert "1048576 triangles" in flow.stderr
    assert solid(flow).sum() == pytest.approx(np.pi / 6 * flow.cells_across**3, rel=0.05)
