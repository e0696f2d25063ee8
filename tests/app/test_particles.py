"""What nbody and pic share with the wind tunnel: the folder, frames, checkpoints and resuming."""
import re
import shutil
import signal

import numpy as np
import pytest
from PIL import Image

BODIES = "nbody", "plummer", "--bodies", 60
PLASMA = "pic", "landau", "--particles", 3000, "--cells", "16x8"
EXTENDED = *BODIES, "--precision", "extended"
BOTH = pytest.mark.parametrize("job", [BODIES, PLASMA], ids=["nbody", "pic"])


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*") if path.is_file() and path.name != "summary.json"}


@pytest.mark.parametrize("job", [BODIES, EXTENDED, PLASMA], ids=["nbody", "extended", "pic"])
def test_resuming_is_bit_for_bit(fragmill, job):
    whole = fragmill.simulate(*job, "--steps", 45, "--frames", 20, out="whole")
    for steps in 23, 30, 45, 45:
        resumed = fragmill.simulate(*job, "--steps", steps, "--frames", 20, "--resume")
    assert contents(whole.folder) == contents(resumed.folder)
    assert whole.final_energy == resumed.final_energy
    for path in whole.folder.rglob("*.png"):
        picture = Image.open(path)
        assert picture.width % 2 == picture.height % 2 == 0 and len(picture.getcolors(9999)) > 9


@pytest.mark.parametrize("job, profile", [(BODIES, "rgba8"), (EXTENDED, "gl2"), (PLASMA, "gl2")],
                         ids=["nbody", "extended", "pic"])
def test_resuming_on_another_device(fragmill, job, profile):
    whole = fragmill.simulate(*job, "--steps", 20, out="whole")
    fragmill.simulate(*job, "--steps", 10)
    resumed = fragmill.simulate(*job, "--steps", 20, "--resume", "--profile", profile,
                                env={"FRAGMILL_LIMITS": "max_texture=32"})
    assert resumed.energy["potential"] == pytest.approx(whole.energy["potential"], rel=1e-4)


@pytest.mark.parametrize("name, scene, options", [
    ("nbody-1", "bodies.csv", ("--dt", 0.01)), ("nbody-2", "bodies.csv", ("--dt", 0.05)),
    ("pic-1", "scene.json", ())])
def test_every_version_still_opens(fragmill, name, scene, options):
    job, sample = name[:-2], fragmill.root / "tests/samples" / name
    whole = fragmill.simulate(job, sample / scene, "--steps", 40, *options, out="whole")
    shutil.copytree(sample, fragmill.folder / "run")
    result = fragmill(job, sample / scene, "--steps", 40, *options, "--resume", "-o", "run")
    assert "resuming from step 25" in result.stderr
    assert np.loadtxt(fragmill.folder / "run/energy.csv", delimiter=",", skiprows=1) == (
        pytest.approx(np.array(whole.energy.tolist()), rel=1e-3))


@BOTH
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_stopping_loses_and_repeats_nothing(fragmill, job, number):
    killed, folder = number == signal.SIGKILL, fragmill.folder / "run"
    run = fragmill.start(*job, "--steps", 99999, "--frames", 50, "-o", "run",
                         "--checkpoint-every", 0 if killed else 300)
    fragmill.wait_for(run, lambda: list(folder.glob("frames/*2.png")))
    saved = fragmill.stop(run, number, folder)
    resumed = fragmill.simulate(*job, "--steps", saved + 15, "--frames", 50, "--resume")
    whole = fragmill.simulate(*job, "--steps", saved + 15, "--frames", 50, out="whole")
    assert contents(whole.folder) == contents(resumed.folder)


@pytest.mark.parametrize("job", [
    ("nbody", "plummer", "--bodies", 12000, "--variant", "four", "--energy-every", 1),
    ("pic", "landau", "--particles", 6e5)], ids=["nbody", "pic"])
def test_a_checkpoint_may_interrupt_a_long_step(fragmill, job):
    whole = fragmill.simulate(*job, "--steps", 3, out="whole")
    interrupted = fragmill.simulate(*job, "--steps", 3, "--checkpoint-every", 0)
    assert contents(whole.folder) == contents(interrupted.folder)


@BOTH
def test_no_checkpoint_if_so_asked(fragmill, job):
    got = fragmill.simulate(*job, "--steps", 2, "--checkpoint-every", "never")
    assert got.energy["time"][-1] == got.time and not (got.folder / "checkpoint.bin").exists()


@pytest.mark.parametrize("job, refusals", [
    (BODIES, [(("--bodies", 61), "60 bodies of plummer"), (("--dt", 0.02), "time step is 0.01"),
              (("--precision", "extended"), "precision is single"), (("--g", 2), "G is 1"),
              (("--softening", 1), "softening"), (("--variant", "x"), "eight, divide")]),
    (PLASMA, [(("--k", 0.4), "box"), (("--cells", 16), "grid is 16x8"),
              (("--particles", 3001), "species 1 is 3000"), (("--steps", 4), "at step 5")])],
    ids=["nbody", "pic"])
def test_refusals_harm_no_earlier_run(fragmill, job, refusals):
    folder = fragmill.simulate(*job, "--steps", 5).folder
    before = contents(folder)
    other = PLASMA if job == BODIES else BODIES
    assert "--resume" in fragmill(*job, "-o", folder, status=2).stderr
    assert f"not a checkpoint of fragmill {other[0]}" in fragmill.simulate(*other, "--resume",
                                                                           status=2)
    for options, words in refusals:
        assert words in fragmill.simulate(*job, "--resume", *options, status=2)
    assert contents(folder) == before


def test_another_job_overwrites_all_of_a_run(fragmill):
    fragmill.flow("cavity", "--size", "16x16", "--steps", 10, "--frames", 5, out="run")
    fragmill.simulate(*PLASMA, "--steps", 2, "--frames", 1)
    assert sorted(contents(fragmill.simulate(*BODIES, "--steps", 2).folder)) == [
        "bodies.png", "checkpoint.bin", "energy.csv", "energy.png", "final.csv"]


def test_divergence_names_the_step_and_keeps_the_checkpoint(fragmill):
    (fragmill.folder / "b.csv").write_text("m,x,y,z,vx,vy,vz\n1,0,0,0,1e9,0,0\n1,1,0,0,0,0,0\n")
    job = "nbody", "b.csv", "--dt", 1e8, "--precision", "extended"
    before = contents(fragmill.simulate(*job, "--steps", 1).folder)
    message = fragmill.simulate(*job, "--steps", 1000, "--resume", status=1)
    assert re.search(r"diverged by step \d+.*checkpoint of step 1 is kept", message)
    assert contents(fragmill.folder / "run") == before
