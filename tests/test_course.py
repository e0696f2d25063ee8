"""The course does what its pages say."""
import re
import shutil

import pytest

from conftest import ROOT

COURSE = ROOT / "docs/course"
PAGES = sorted(COURSE.glob("*.md"))
EXERCISES = sorted(path.stem for path in (COURSE / "exercises").iterdir())


@pytest.fixture
def shell(fragmill):
    shutil.copytree(COURSE, fragmill.folder / "docs/course")
    shutil.copytree(ROOT / "examples", fragmill.folder / "examples")
    env = {"PATH": f"{fragmill.build}:/usr/bin:/bin", "LC_ALL": "C"}
    return lambda line, status=None: fragmill.program(
        "bash", "-c", f"cd docs/course; exec 2>&1; {line}", env=env, status=status).stdout


def blocks(page, language):
    return re.findall(f"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_a_pages_commands_print_what_it_shows(shell, page):
    assert blocks(page, "console") or blocks(page, "sh")
    for block in blocks(page, "console"):
        for line, output in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.M):
            assert shell(line).strip() == output.strip(), line
    for line in blocks(page, "sh"):
        line = line.replace("--live --paused", "").replace("--size 512", "--size 32")
        shell(line.replace("race.py", "race.py 16"), status=0)


def test_the_pages_quote_real_code_and_use_every_file():
    def bare(text):
        return re.sub(r'\s|\\n|["\\]', "", text)
    code = bare("".join(path.read_text() for path in [*COURSE.glob("listings/*"),
                                                      *ROOT.glob("examples/*.glsl")]))
    for page in PAGES:
        for block in blocks(page, "c") + blocks(page, "glsl"):
            assert bare(block) in code, block
        assert page.stem == "README" or re.search(r"!\[.*check\.py", page.read_text(), re.S)
    used = "".join(path.read_text() for path in [*PAGES, COURSE / "race.py"])
    for folder in "listings", "exercises", "pictures":
        assert all(f"{folder}/{path.name}" in used for path in (COURSE / folder).iterdir())


@pytest.mark.parametrize("profile", ["gl3", pytest.param("rgba8", marks=pytest.mark.full_size)])
def test_the_solutions_are_right(shell, profile):
    assert shell(f"FRAGMILL_PROFILE={profile} ./check.py --solutions", status=0).splitlines() == [
        f"{name}: right" for name in EXERCISES]


def test_the_exercises_run_and_are_wrong(shell):
    verdicts = shell("./check.py", status=1)
    assert re.findall(r"^(..): not yet: (?:.*\] is|C is right)", verdicts, re.M) == EXERCISES


def test_the_race(shell):
    assert shell("./race.py 16 --solutions", status=0).count("GFLOP/s") == 4
