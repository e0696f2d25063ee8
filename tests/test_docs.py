"""The manual's examples print what it shows, and its links lead somewhere."""
import re

import pytest

from conftest import ROOT

SLOW = {"fluids", "hardware", "nbody", "plasma"}


def examples(page):
    """Each `$ command`, with its output as a pattern in which ... stands for anything."""
    found = re.findall(r"^    \$ (.*)\n((?:    (?!\$ ).*\n)*)", page.read_text(), re.M)
    return [(line, ".*".join(map(re.escape, re.sub("(?m)^    ", "", output).split("..."))))
            for line, output in found]


@pytest.mark.parametrize("page", [
    pytest.param(page, id=page.stem, marks=[pytest.mark.full_size] if page.stem in SLOW else [])
    for page in sorted(ROOT.glob("docs/*.md")) if examples(page)])
def test_examples(fragmill, page):
    (fragmill.folder / "examples").symlink_to(ROOT / "examples")
    for line, pattern in examples(page):
        shows_fault = bool(re.search(r"glsl:\d+:\d+:", pattern))
        output = fragmill.program("sh", "-c", f"exec 2>&1; {line}",
                                  env={"PATH": f"{fragmill.build}:/usr/bin:/bin"},
                                  status=int(shows_fault)).stdout
        output = re.sub(r"(?m)^(.*shaders run on the CPU|.* left$|.*\d%).*\n", "", output)
        assert re.fullmatch(pattern, output, re.S), line


def check_links(pages):
    for page in pages:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            path = page.parent / target if target else page
            assert path.exists(), (page, target)
            if anchor:
                titles = re.findall("^#+ (.*)", path.read_text().lower(), re.M)
                assert anchor in [re.sub(r"[^\w -]", "", t).replace(" ", "-") for t in titles], page


def test_links():
    check_links([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("tests/*/*.md")])
