"""What was written against an earlier fragmill, or stored by one, keeps working.

The other samples are opened by their jobs' own tests.
"""
import json
import platform
import shutil
import sys

import numpy as np
import pytest

from conftest import ROOT

SAMPLES = ROOT / "tests/samples"
FACTORS = ["200087", "9604129"]


def test_the_public_surface_is_as_recorded(fragmill):
    now = fragmill.program(sys.executable, ROOT / "tests/promises/surface.py", fragmill.executable)
    recorded = {line for line in (ROOT / "tests/promises/surface.txt").read_text().splitlines()
                if ": " not in line or platform.machine() == "x86_64"}
    assert sorted(recorded - set(now.stdout.splitlines())) == [], "these were promised"
    assert sorted(set(now.stdout.splitlines()) - recorded) == [], "add these, to keep for good"


def test_a_trial_factoring_checkpoint(fragmill):
    shutil.copy(SAMPLES / "tf-1/M100043_1-40_4620.ckp", fragmill.folder)
    result = fragmill("tf", 100043, 1, 40, "--json")
    assert "resuming" in result.stderr
    whole = fragmill.json("tf", 100043, 1, 40)["factors"]
    assert json.loads(result.stdout)["factors"] == whole and whole[:2] == FACTORS


def test_shards_and_their_result_line(fragmill):
    shutil.copytree(SAMPLES / "tf-1", fragmill.folder, dirs_exist_ok=True)
    stored = (fragmill.folder / "results.json.txt").read_text()
    factors = fragmill.json("tf", "--merge", "shard-1.json", "shard-2.json")["factors"]
    assert factors == json.loads(stored)["factors"] and factors[:2] == FACTORS
    assert (fragmill.folder / "results.json.txt").read_text() == stored


def test_a_painted_flow(fragmill):
    sample = SAMPLES / "lbm-painted-1"
    shutil.copytree(sample, fragmill.folder / "flow")
    flow = fragmill.flow(sample / "scene.json", "--resume", "--steps", 1000)
    assert "resuming from step 20" in flow.stderr and flow.painted
    y, x = np.indices((12, 16)) + 0.5
    assert np.array_equal((flow.velocity == 0).all(axis=2), np.hypot(x - 6, y - 6) < 1.75)
    assert flow.velocity[:, :, 0].sum(axis=0) == pytest.approx(0.6, 0.06)
