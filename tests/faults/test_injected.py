"""Allocations, OpenGL calls and file operations fail at each place in turn; see inject.c.

A run then succeeds with the right files, or fails with a message and leaves only whole files, and
the same command finishes the work. Under `make sanitize` it must not leak either.
"""
import json
import random
import re
import shutil

import numpy as np
import pytest
from PIL import Image

from conftest import ROOT

SIMULATION = "-o run --resume --frames 2 --steps 4"
COMMANDS = {
    "matmul": "matmul a.csv a.npy -o c.csv",
    "extended": "matmul a.npy a.csv -o c.npy --precision extended",
    "run": "run k.glsl --in a=a.npy --edge a=wrap --set b=2 --fold 3 --steps 2 --feed z=a "
           "--out z=z.npy",
    "reduce": "reduce argmax a.npy",
    "scan": "scan a.npy -o b.npy",
    "sort": "sort a.csv -o b.csv --profile rgba8",
    "blur": "blur dot.png --sigma 1 -o b.png",
    "lbm": f"lbm tunnel --obstacle dot.png --re 5 {SIMULATION}",
    "nbody": f"nbody {ROOT}/examples/planets.csv --g 6.6743e-11 --dt 1e4 {SIMULATION}",
    "pic": f"pic {ROOT}/examples/ion-sound.json --particles 4096 --cells 16 {SIMULATION}",
    "tf": "work tf",
    "prp": "work prp",
    "pm1": "work pm1",
}
QUEUES = {"tf": "Factor=100043,1,30", "prp": "PRP=1,2,89,-1\nTest=67",
          "pm1": "Pminus1=1,2,67,-1,70,3000"}


def prepare(fragmill, name):
    for path in fragmill.folder.iterdir():
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    a = np.random.default_rng(1).integers(-9, 9, (9, 9))
    np.save(fragmill.folder / "a.npy", a)
    np.savetxt(fragmill.folder / "a.csv", a, "%d", ",")
    (fragmill.folder / "k.glsl").write_text(
        "#define B b\nuniform float b; void fold(int k) { z += B * a_near(k, 0); }")
    dot = np.full((24, 40), 255, np.uint8)
    dot[9:15, 9:15] = 0
    Image.fromarray(dot).save(fragmill.folder / "dot.png")
    if name in QUEUES:
        (fragmill.folder / name).mkdir()
        (fragmill.folder / name / "worktodo.add").write_text(QUEUES[name] + "\n")
    if SIMULATION in COMMANDS[name]:
        fragmill(*COMMANDS[name].split(), "--steps", 2)


def contents(path):
    """What a file says, less its times and rates. A file that is not whole cannot be read."""
    if path.name == "summary.json":
        return sorted(json.loads(path.read_text()))
    if path.name == "results.json.txt":
        return [{key: line.get(key) for key in ("exponent", "status", "factors", "res64")}
                for line in map(json.loads, path.read_text().splitlines())]
    if path.suffix == ".npy":
        return np.load(path).round(2).tolist()
    return path.read_bytes()


def files(fragmill):
    return {str(path.relative_to(fragmill.folder)): contents(path)
            for path in fragmill.folder.rglob("*") if path.is_file() and "cache" not in path.parts}


def try_places(fragmill, name, kind, choose):
    def run(**options):
        return fragmill.program(fragmill.build / "tests/faults/fragmill", *COMMANDS[name].split(),
                                "--quiet", **options)

    prepare(fragmill, name)
    before = files(fragmill)
    whole = run(env={"FAULT_KIND": kind})
    after, places = files(fragmill), len(re.findall("^place ", whole.stderr, re.M))
    assert places > 0
    for place in choose(places):
        prepare(fragmill, name)
        result = run(env={"FAULT_KIND": kind, "FAULT_AT": str(place)}, status=None)
        left, story = files(fragmill), f"place {place}: {result.stderr}"
        assert result.returncode in (0, 1, 2), story
        assert not [path for path in left if path.endswith(".tmp")], story
        if result.returncode:
            assert re.search("^fragmill: ", result.stderr, re.M), story
            assert result.returncode == 1 or kind == "file", story
            for path in left.keys() & after.keys() if name not in QUEUES else ():
                is_log_so_far = path.endswith("energy.csv") and left[path].endswith(b"\n")
                assert left[path] in (before.get(path), after[path]) or (
                    is_log_so_far and after[path].startswith(left[path])), story
            run()
        elif name == "reduce":
            assert result.stdout == whole.stdout, story
        now = files(fragmill)
        if "fragmill: out of memory" in result.stderr:  # from GMP or jansson, it is like a kill
            now = {path: text for path, text in now.items() if not path.endswith(".lck")}
        assert [path for path in now | after if now.get(path) != after.get(path)] == [], story
    print(places, "places")


@pytest.mark.parametrize("name, kind", [
    (name, ("memory", "gl", "file")[i % 3]) for i, name in enumerate(COMMANDS)])
def test_a_few_places(fragmill, name, kind):
    try_places(fragmill, name, kind, lambda places: random.Random(1).sample(range(places), 2))


@pytest.mark.full_size
@pytest.mark.parametrize("kind", ["memory", "gl", "file"])
@pytest.mark.parametrize("name", COMMANDS)
def test_every_place(fragmill, name, kind):
    try_places(fragmill, name, kind, range)
