"""Installing, and using what was installed once the source is gone."""
import re
import shlex
import shutil

import pytest

from test_docs import check_links

pytestmark = pytest.mark.installs


def make(fragmill, source, *arguments):
    fragmill.program("make", "-s", "-j2", "-C", source, "CFLAGS=-O0", *arguments,
                     env={"MAKEFLAGS": ""})


def unpack_tarball(fragmill):
    make(fragmill, fragmill.root, "dist", f"BUILD={fragmill.folder}")
    tarball, = fragmill.folder.glob("fragmill-*.tar.gz")
    fragmill.program("tar", "-xf", tarball)
    return fragmill.folder / tarball.name.removesuffix(".tar.gz")


def clone(fragmill):
    fragmill.program("git", "clone", "-q", fragmill.root, "clone")
    return fragmill.folder / "clone"


def check_library(fragmill, prefix):
    headers = "".join(path.read_text() for path in (prefix / "include/fragmill").iterdir())
    symbols = fragmill.program("nm", "-D", "--defined-only", *prefix.glob("lib/*.so")).stdout
    declared = re.findall(r"^FM_API [^(]*\b(fm_\w+)\(", headers, re.M)
    assert sorted(re.findall(r"(\w+)@@FRAGMILL_0$", symbols, re.M)) == sorted(declared)
    assert "gmp" not in fragmill.program("readelf", "-d", prefix / "lib/libfragmill.so").stdout
    for header in (prefix / "include/fragmill").iterdir():
        for language, standard in ("c", "c11"), ("c++", "c++11"):
            fragmill.program("cc", "-x", language, f"-std={standard}", "-Wall", "-Wpedantic",
                             "-Werror", "-fsyntax-only", "-I", prefix / "include", header)

    env = {"PKG_CONFIG_PATH": str(prefix / "lib/pkgconfig"), "LD_LIBRARY_PATH": str(prefix / "lib")}
    for options in [], ["--static"]:
        flags = shlex.split(fragmill.program("pkg-config", "--cflags", "--libs", *options,
                                             "fragmill", env=env).stdout)
        flags = [flag.replace("-lfragmill", "-l:libfragmill.a") if options else flag
                 for flag in flags]
        fragmill.program("cc", prefix / "share/doc/fragmill/examples/chain.c", *flags)
        assert fragmill.program("./a.out", env=env).stdout == "pi is about 3.1416\n"
        assert ("libfragmill.so.0" in fragmill.program("ldd", "a.out").stdout) == (not options)

    snippets = re.findall("```c\n(.*?)```", (fragmill.root / "docs/c-api.md").read_text(), re.S)
    (fragmill.folder / "manual.c").write_text(
        "#include <fragmill/fragmill.h>\n#include <fragmill/mersenne.h>\n#include <stdio.h>\n"
        "int main(void) { fm_device *gpu; fm_open(&gpu, NULL);" + "".join(snippets[-3:]) +
        'printf("%.2f %d %d", bodies[1].position[0], field[9] != 0, info.is_prime); }')
    flags = fragmill.program("pkg-config", "--cflags", "--libs", "fragmill-mersenne", env=env)
    fragmill.program("cc", "manual.c", *shlex.split(flags.stdout))
    assert fragmill.program("./a.out", env=env).stdout == "193707721\n-1.00 1 1"


def check_numpy_and_r(fragmill, prefix):
    examples = prefix / "share/doc/fragmill/examples"
    env = {"LD_LIBRARY_PATH": str(prefix / "lib"), "PKG_CPPFLAGS": f"-I'{prefix}/include'",
           "PKG_LIBS": f"-L'{prefix}/lib' -lfragmill"}
    shutil.copy(examples / "r_glue.c", fragmill.folder)
    shutil.copy(examples / "r_dgemm.R", fragmill.folder)
    fragmill.program("R", "CMD", "SHLIB", "r_glue.c", env=env)
    for command in ("/usr/bin/python3", examples / "numpy_dgemm.py"), ("Rscript", "r_dgemm.R"):
        assert 0 < float(fragmill.program(*command, env=env).stdout.split(":")[1]) < 1e-13
        refusal = fragmill.program(*command, env={**env, "FRAGMILL_PROFILE": "sm2"}, status=1)
        assert "needs profile gl3 or gl2" in refusal.stderr


def check_program(fragmill, prefix):
    program, examples = prefix / "bin/fragmill", prefix / "share/doc/fragmill/examples"
    (fragmill.folder / "x.csv").write_text("1,2,3\n")
    assert fragmill.program(program, "run", examples / "saxpy.glsl", "--in", "x=x.csv", "--in",
                            "y=x.csv", "--set", "alpha=2", "--out", "z=-").stdout == "3\n6\n9\n"
    page = fragmill.program("man", "--warnings", prefix / "share/man/man1/fragmill.1")
    assert "--show-glsl" in page.stdout and "--obstacle" in page.stdout and not page.stderr
    for words, expected in ("s", "scan sort selftest"), ("run --sh", "--shape --show-glsl"):
        script = (f'. "$0"; COMP_WORDS=(fragmill {words}); COMP_CWORD={len(words.split())}; '
                  '_fragmill "$1"; echo "${COMPREPLY[@]}"')
        assert fragmill.program("bash", "-c", script,
                                prefix / "share/bash-completion/completions/fragmill",
                                program).stdout.strip() == expected


@pytest.mark.parametrize("fetch",
                         [unpack_tarball, pytest.param(clone, marks=pytest.mark.full_size)])
def test_install(fragmill, fetch):
    source = fetch(fragmill)
    prefix, stage = fragmill.folder / "my prefix", fragmill.folder / "stage"
    make(fragmill, source, "install", f"DESTDIR={stage}", "PREFIX=/usr", "WINDOW=none")
    live = "lbm", "cavity", "-o", "flow", "--live"
    assert "without GLFW" in fragmill.program(stage / "usr/bin/fragmill", *live, status=1).stderr
    assert "prefix=/usr\n" in (stage / "usr/lib/pkgconfig/fragmill.pc").read_text()
    make(fragmill, source, "uninstall", f"DESTDIR={stage}", "PREFIX=/usr")
    assert all(path.is_dir() for path in stage.rglob("*"))

    make(fragmill, source, "install", f"PREFIX={prefix}")
    shutil.rmtree(source)
    assert "no display" in fragmill.program(prefix / "bin/fragmill", *live, status=1).stderr
    check_library(fragmill, prefix)
    check_numpy_and_r(fragmill, prefix)
    check_program(fragmill, prefix)
    check_links(prefix.glob("share/doc/**/*.md"))
