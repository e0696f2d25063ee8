"""Pictures, frames and the end of the steps."""
import signal

import numpy as np
import pytest
from PIL import Image

COUNT_DOWN = "void kernel() { z = max(a() - 1.0, 0.0); }"


def run(fragmill, text, command, **options):
    (fragmill.folder / "k.glsl").write_text(text)
    return fragmill("run", "k.glsl", *command.split(), **options)


@pytest.mark.parametrize("shape, kind",
                         [((5, 7), np.uint8), ((5, 7), np.uint16), ((1, 3, 2), np.uint8),
                          ((5, 7, 3), np.uint8), ((5, 1, 4), np.uint8)])
def test_a_picture_goes_through_unchanged(fragmill, shape, kind):
    full = np.iinfo(kind).max
    pixels = np.random.default_rng(1).integers(0, full + 1, shape).astype(kind)
    Image.fromarray(pixels).save(fragmill.folder / "in.png")
    run(fragmill, "void kernel() { z = y = a(); }", "--in a=in.png --out z=z.PNG --out y=y.npy")
    assert np.array_equal(np.asarray(Image.open(fragmill.folder / "z.PNG")), pixels)
    assert np.array_equal(np.load(fragmill.folder / "y.npy"), np.float32(pixels / full))


def test_what_a_picture_cannot_hold_is_told(fragmill):
    np.save(fragmill.folder / "a.npy", [[-1, 0.5, 2, np.nan]])
    result = run(fragmill, "void kernel() { z = a(); }", "--in a=a.npy --out z=z.png")
    assert "3 of its 4" in result.stderr
    assert np.asarray(Image.open(fragmill.folder / "z.png")).tolist() == [[0, 128, 255, 0]]


@pytest.mark.parametrize("command, words", [
    ("--shape 9 --out z=z.png", "(H, W)"), ("--shape 2,2,5 --out z=z.png", "1 to 4 channels"),
    ("--shape 0,2 --out z=z.png", "(0, 2)"), ("--in a=k.png --out z=z.png", "as a PNG"),
    ("--in a=k.png --type a=int32 --out z=z.png", "float32"),
    ("--shape 2 --out z=- --frames 1", "--frames needs"), ("--in a --shape 2 --out z=-", "--feed"),
    ("--in a --feed z=a --out z=-", "--shape")])
def test_refusals(fragmill, command, words):
    (fragmill.folder / "k.png").write_text("no picture")
    assert words in run(fragmill, "void kernel() { z = 1.0; }", command, status=2).stderr
    assert not (fragmill.folder / "z.png").exists()


@pytest.mark.parametrize("variant", ["1x1", "2x2"])
def test_frames_are_the_steps_of_one_run(fragmill, variant):
    text = "void kernel() { z = a() + fm_random() + fm_step; y = -z; }"
    command = "--shape 3,3 --in a --feed z=a --out z=z.npy --out y=y.csv "
    command += f"--variant {variant} --steps "
    run(fragmill, text, command + "7 --frames 3")
    assert sorted(path.name for path in fragmill.folder.glob("*_*")) == [
        "y_000003.csv", "y_000006.csv", "z_000003.npy", "z_000006.npy"]
    last = np.load(fragmill.folder / "z.npy")
    for steps, frame in (6, np.load(fragmill.folder / "z_000006.npy")), (7, last):
        run(fragmill, text, command + str(steps))
        assert np.array_equal(np.load(fragmill.folder / "z.npy"), frame)


def test_a_frame_never_replaces_an_input(fragmill):
    np.save(fragmill.folder / "z_000002.npy", [5.0])
    result = run(fragmill, COUNT_DOWN, "--in a=z_000002.npy --feed z=a --out z=z.npy --steps 4 "
                 "--frames 1", status=2)
    assert "would replace" in result.stderr and np.load(fragmill.folder / "z_000002.npy") == 5


def test_ctrl_c_between_frames_saves_a_whole_step(fragmill):
    (fragmill.folder / "k.glsl").write_text("void kernel() { z = a() + 1.0; }")
    process = fragmill.start(*"run k.glsl --shape 9 --in a --feed z=a --out z=z.npy --frames 500 "
                             "--steps 1e7".split())
    fragmill.wait_for(process, (fragmill.folder / "z_000500.npy").exists)
    process.send_signal(signal.SIGINT)
    message = process.communicate()[1]
    assert process.returncode == 130
    assert f"after step {np.load(fragmill.folder / 'z.npy')[0]:.0f}," in message


@pytest.mark.parametrize("more", ["", "--frames 4", "--variant 2x2", "--profile rgba8",
                                  "--profile sm2 --steps 99"])
def test_until(fragmill, more):
    a = np.zeros((131, 101))
    a[130, 100] = 10
    np.save(fragmill.folder / "a.npy", a)
    (fragmill.folder / "k.glsl").write_text(COUNT_DOWN)
    report = fragmill.json(*"run k.glsl --in a=a.npy --feed z=a --until z --out z=z.npy".split(),
                           *more.split())
    assert (report["steps"], report["reached_until"], report["warnings"]) == (10, True, [])
    assert not np.load(fragmill.folder / "z.npy").any()


def test_until_says_when_the_limit_came_first(fragmill):
    np.save(fragmill.folder / "a.npy", [0, np.nan])
    (fragmill.folder / "k.glsl").write_text(COUNT_DOWN)
    report = fragmill.json(*"run k.glsl --in a=a.npy --feed z=a --until z --out z".split(),
                           "--steps", 5)
    assert (report["steps"], report["reached_until"]) == (5, False)
    assert "still not zero" in report["warnings"][0]
