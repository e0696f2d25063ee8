"""A copy of the program in which one shader has a syntax error must not pass for sound."""
import json
import random

import pytest

from conftest import ROOT

SHADERS = sorted(str(path.relative_to(ROOT / "glsl")) for path in ROOT.glob("glsl/*/*"))
QUICK = ["nbody/group.glsl", *random.Random(14).sample(SHADERS, 2)]
PROFILES = {"prelude/packed.glsl": "rgba8", "matmul/team.glsl": "rgba8"}


def break_shader(fragmill, name):
    """Its opening comment loses its slashes, also wherever it is included."""
    text = (ROOT / "glsl" / name).read_bytes()
    if name == "tensor/elementwise.glsl":  # its first paragraph is never compiled
        text = text[text.index(b"\n\n//") + 2:]
    first = text.split(b"\n")[0]
    program = fragmill.executable.read_bytes()
    assert first.startswith(b"//") and first in program
    fragmill.executable = fragmill.folder / "broken"
    fragmill.executable.write_bytes(program.replace(first, b")(" + first[2:]))
    fragmill.executable.chmod(0o755)


@pytest.mark.parametrize("name", [
    pytest.param(name, marks=[] if name in QUICK else [pytest.mark.full_size]) for name in SHADERS])
def test_selftest_fails(fragmill, name):
    break_shader(fragmill, name)
    for profile in [PROFILES[name]] if name in PROFILES else ["gl3", "sm2"]:
        result = fragmill("selftest", "--json", "--profile", profile, status=None)
        if result.returncode:
            break
    report = json.loads(result.stdout)
    assert result.returncode == 1
    assert "jobs" not in report or "failed" in {**report["jobs"], **report["parts"]}.values()


@pytest.mark.beyond_es2
def test_a_job_says_that_it_took_the_next_variant(fragmill):
    break_shader(fragmill, "lbm/layout_block.glsl")
    flow = fragmill.flow("cavity", "--size", "16x16", "--steps", 9)
    assert flow.variant == "cell" and "block" in flow.warnings[0] and "block" in flow.stderr
