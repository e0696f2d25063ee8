"""No command loses an input, an old result or a new one."""
import os
import resource
import signal

import numpy as np
import pytest
from PIL import Image

CLUSTER = "nbody", "plummer", "--bodies", 20, "-o", "y"


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_a_run_never_replaces_its_input(fragmill):
    fragmill(*CLUSTER, "--steps", 2)
    fragmill("lbm", "cavity", "--size", "16x16", "--steps", 2, "-o", "k")
    (fragmill.folder / "link.csv").symlink_to("y/final.csv")
    before = contents(fragmill.folder / "y") | contents(fragmill.folder / "k")
    for command in [("nbody", "y/final.csv", "--dt", 1, "-o", "y"),
                    ("nbody", "link.csv", "--dt", 1, "-o", "./y/"),
                    ("lbm", "tunnel", "--obstacle", "k/speed.png", "-o", "k")]:
        refusal = fragmill(*command, "--steps", 2, "--overwrite", status=2)
        assert "would replace the input" in refusal.stderr
    assert contents(fragmill.folder / "y") | contents(fragmill.folder / "k") == before


@pytest.mark.parametrize("command", [
    "matmul a.csv a.csv -o a.csv", "sort a.csv -o link.csv", "scan link.csv -o ./a.csv",
    "run k.glsl --in x=a.csv --out z=a.csv --out w=b.csv", "blur a.png --sigma 1 -o a.png",
    "run k.glsl --shape 2 --out z=a.csv --out w=link.csv"])
def test_nor_does_an_output_replace_an_input_or_another_output(fragmill, command):
    (fragmill.folder / "a.csv").write_text("2\n")
    (fragmill.folder / "link.csv").symlink_to("a.csv")
    (fragmill.folder / "k.glsl").write_text("void kernel() { z = 1.0; w = 2.0; }")
    Image.fromarray(np.uint8([[0, 255]])).save(fragmill.folder / "a.png")
    before = contents(fragmill.folder)
    message = fragmill(*command.split(), status=2).stderr
    assert "would replace the input" in message or "are one file" in message
    assert contents(fragmill.folder) == before


@pytest.mark.parametrize("command", ["scan - -o y/final.csv",
                                     "nbody - --dt 0.01 --steps 2 -o y --overwrite"])
def test_nor_a_file_behind_standard_input(fragmill, command):
    fragmill(*CLUSTER, "--steps", 2)
    before = contents(fragmill.folder / "y")
    with open(fragmill.folder / "y/final.csv") as file:
        assert "would replace the input" in fragmill(*command.split(), stdin=file, status=2).stderr
    assert contents(fragmill.folder / "y") == before


def test_standard_input_is_read_once_even_if_it_is_also_named(fragmill):
    (fragmill.folder / "a.csv").write_text("2\n")
    (fragmill.folder / "k.glsl").write_text("void kernel() { z = a() + b() + c(); }")
    command = "run k.glsl --in a=a.csv --in b=- --in c=- --out z=z.csv".split()
    with open(fragmill.folder / "a.csv") as file:
        assert "only one input" in fragmill(*command, stdin=file, status=2).stderr


def test_the_old_run_outlasts_a_failure_to_write_the_new(fragmill):
    fragmill(*CLUSTER, "--steps", 4, "--frames", 2)
    before = contents(fragmill.folder / "y")
    fragmill(*CLUSTER, "--steps", 3, "--frames", 1, "--overwrite", status=1,
             env={"MESA_SHADER_CACHE_DISABLE": "true"},
             preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300)))
    assert contents(fragmill.folder / "y") == before
    fragmill(*CLUSTER, "--steps", 1, "--frames", 1, "--overwrite")
    assert [path.name for path in fragmill.folder.glob("y/*/*")] == ["bodies_000001.png"]


@pytest.mark.parametrize("attempt", range(3))
def test_two_signals_at_once_still_save(fragmill, attempt):
    run = fragmill.start(*CLUSTER, "--steps", 10 ** 8, "--frames", 20 + attempt)
    fragmill.wait_for(run, lambda: list(fragmill.folder.glob("y/frames/*.png")))
    run.send_signal(signal.SIGTERM)
    os.sched_yield()
    assert fragmill.stop(run, signal.SIGTERM, fragmill.folder / "y") >= 20


def test_a_result_that_nobody_can_read_is_an_error(fragmill):
    shard = "tf", 100043, 1, 30, "--shard", "1/2", "--json"
    fragmill(*shard, stdout=None, preexec_fn=lambda: os.close(1), status=1)
    assert "200087" in fragmill(*shard).stdout


def test_warnings_are_in_the_json(fragmill):
    report = fragmill.json("lbm", "cylinder", "--size", "88x16", "--steps", 1, "-o", "k")
    assert any("cells across" in warning for warning in report["warnings"])
    assert fragmill.json(*CLUSTER, "--steps", 1)["warnings"] == []
