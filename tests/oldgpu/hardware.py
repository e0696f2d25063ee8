"""hardware.py PROGRAM PAGE: rewrites the page's table from `selftest --report`.

The rows come from this machine's software renderers, from the chips under oldgpu, and from the
reports that are kept in docs/reports.
"""
import json
import os
import re
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
JOBS = "matmul run reduce scan sort blur lbm nbody pic tf prp".split()
CHIPS = dict(rv350="Radeon 9600", rv370="Radeon X300", rv410="Radeon X700", rv515="Radeon X1300",
             rv610="Radeon HD 2400", cedar="Radeon HD 5450", c61="GeForce 6150SE",
             gma950="Intel GMA 950", gm965="Intel GMA X3100", gm45="Intel GMA 4500",
             ilk="Intel Ironlake", snb="Intel HD 3000")
NO_FLOATS = {"MESA_GL_VERSION_OVERRIDE": "2.1", "MESA_GLSL_VERSION_OVERRIDE": "120",
             "MESA_EXTENSION_OVERRIDE": "-GL_ARB_texture_float -GL_ARB_color_buffer_float"}


def line(*cells):
    return "| " + " | ".join(cells) + " |\n"


def row(name, report, evidence=None):
    evidence = evidence or ("compiled only" if report["compile_only"] else "ran")
    words = {"ok": evidence, "unsupported": "no", "failed": "**failed**"}
    return line(name, f"`{report['profile']}`",
                *(words.get(report["jobs"].get(job), "") for job in JOBS))


def chip_row(chip, report):
    modelled = report["profile"] == "sm2"
    return row(f"{CHIPS[chip]} ({chip})", report, "ran in a model" if modelled else None)


def selftest(*command, options=(), **env):
    result = subprocess.run([*command, "selftest", "--report", *options], check=True,
                            env={**os.environ, **env}, capture_output=True)
    return json.loads(result.stdout)


def table(program, reports):
    for rounding in "zero", "nearest":
        model = selftest(TESTS / "seventeen/seventeen", rounding, program)
        lacking = {job for job in JOBS if model["jobs"][job] != "ok"}
        assert lacking == {"pic", "prp"}, "so no chip's jobs ran in the model"
    yield line("Device", "Profile", *JOBS)
    yield "|---" * (2 + len(JOBS)) + "|\n"
    yield row("llvmpipe", selftest(program, FRAGMILL_DEVICE="llvmpipe"))
    yield row("llvmpipe with no float textures",
              selftest(program, FRAGMILL_DEVICE="llvmpipe", **NO_FLOATS))
    yield row("softpipe", selftest(program, FRAGMILL_DEVICE="softpipe", GALLIUM_DRIVER="softpipe"))
    for path in sorted(reports.glob("*.json")):
        name = f"[{path.stem.replace('-', ' ')}](reports/{path.name})"
        yield row(name, json.loads(path.read_text()))
    for chip in CHIPS:
        yield chip_row(chip, selftest(TESTS / "oldgpu/oldgpu", chip, program,
                                      options=["--compile-only"]))


if __name__ == "__main__":
    page = Path(sys.argv[2])
    rows = "".join(table(sys.argv[1], page.parent / "reports"))
    page.write_text(re.sub(r"^\| Device \|.*\n(\|.*\n)*", lambda _: rows, page.read_text(), count=1,
                           flags=re.M))
