"""The zips that `make dist-windows` makes: what they hold, and what they do under Wine."""
import json
import os
import re
import subprocess
import zipfile

import numpy as np
import pytest
from PIL import Image

from app.test_devices import ALL_OK
from conftest import BUILD

pytestmark = pytest.mark.ports
MINGW = {32: "i686-w64-mingw32", 64: "x86_64-w64-mingw32"}
BINARIES = ["fragmill.exe", "fragmill.dll", "libgmp-10.dll"]

# The import libraries offer these, but the msvcrt.dll of Windows XP has none of them.
LATER_RUNTIME = re.compile(
    r"\w+_[sl]|\w+(32|32i64|64i32)|_f(seek|tell)i64|_[gs]et_(?!osf)\w+|w?(str|cs)nlen|_wassert|"
    r"mbs?r(tow|len)\w*|wcs?rtomb\w*|btowc|wctob|_(create|free)_locale|_except_handler4\w*")


@pytest.fixture(scope="module", params=MINGW)
def bits(request):
    return request.param


def unpack(tmp_path_factory, bits):
    folder = tmp_path_factory.mktemp("Program Files")
    version = subprocess.check_output([BUILD / "fragmill", "--version"], text=True).split()[1]
    archive = BUILD / f"fragmill-{version}-win{bits}.zip"
    zipfile.ZipFile(archive).extractall(folder)
    return folder / archive.stem


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory, bits):
    return unpack(tmp_path_factory, bits)


@pytest.fixture(scope="module")
def for_xp(tmp_path_factory):
    return unpack(tmp_path_factory, 32)


@pytest.fixture(scope="module")
def desktop(tmp_path_factory, bits):
    server = subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "640x480x24"],
                              stdout=subprocess.PIPE, text=True)
    env = {"DISPLAY": ":" + server.stdout.readline().strip(), "WINEDEBUG": "-all",
           "WINEPREFIX": str(tmp_path_factory.mktemp("wine")), "WINEARCH": f"win{bits}",
           "WINEDLLOVERRIDES": "mscoree=;mshtml="}
    quietly = dict(env={**os.environ, **env}, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    version = "winxp" if bits == 32 else "win10"
    subprocess.run(["wine", "winecfg", "/v", version], check=True, **quietly)
    subprocess.run(["wineserver", "--wait"], **quietly)
    # Wine's services would otherwise start with a test's program, and hold its pipes open.
    subprocess.run(["wineserver", "--persistent"], **quietly)
    subprocess.run(["wine", "wineboot"], **quietly)
    yield env
    subprocess.run(["wineserver", "--kill"], **quietly)
    server.terminate()
    server.wait()


@pytest.fixture
def windows(fragmill, unpacked, desktop):
    fragmill.env.update(desktop)
    fragmill.under, fragmill.executable = ("wine",), unpacked / "fragmill.exe"
    return fragmill


def test_it_holds_the_program_the_library_and_every_licence(unpacked):
    assert {path.name for path in unpacked.glob("*.*")} == {*BINARIES, "README.md", "CHANGELOG.md"}
    assert {path.stem for path in (unpacked / "licences").iterdir()} == set(
        "fragmill glfw gmp jansson libcsv libepoxy libpng mingw-w64 stb zlib".split())


@pytest.mark.parametrize("name", BINARIES)
def test_it_imports_nothing_newer_than_windows_xp(fragmill, for_xp, name):
    listing = fragmill.program(f"{MINGW[32]}-objdump", "-p", for_xp / name).stdout
    assert int(re.search(r"MajorSubsystemVersion\s+(\d+)", listing)[1]) <= 5
    imports = {library.lower(): set(re.findall(r"^\s+\w+\s+\d+\s+(\w+)$", table, re.M))
               for library, table in re.findall(r"DLL Name: (\S+)\n(.*?)\n\n", listing, re.S)}
    imports.pop("libgmp-10.dll", None)
    assert not [function for function in imports.pop("msvcrt.dll")
                if LATER_RUNTIME.fullmatch(function)]
    assert imports["kernel32.dll"]
    assert set(imports) <= {f"{part}.dll" for part in
                            "kernel32 user32 gdi32 opengl32 psapi advapi32 shell32".split()}
    declared = fragmill.program(
        f"{MINGW[32]}-gcc", "-E", "-D_WIN32_WINNT=0x0501", "-DPSAPI_VERSION=1", "-",
        input="#include <windows.h>\n#include <psapi.h>\n").stdout
    assert not set().union(*imports.values()) - set(re.findall(r"\w+", declared))


@pytest.mark.parametrize("name", BINARIES)
def test_no_instruction_needs_sse2(fragmill, for_xp, name):
    code = fragmill.program(f"{MINGW[32]}-objdump", "-d", for_xp / name).stdout
    assert "fmul" in code and "%xmm" not in code


@pytest.mark.parametrize("api", ["gl", "core"])
def test_selftest(windows, bits, api):
    report = json.loads(windows("selftest", "--report", "--api", api).stdout)
    assert (report["architecture"], report["api"]) == (f"x86_{bits}", api)
    assert (report["system"], report["jobs"]) == ("Windows", ALL_OK) and "WGL" in report["device"]


def test_the_live_window(windows):
    seen, unseen = (windows.flow("cavity", "--size", "32x32", "--steps", 50, *options)
                    for options in (["--live"], []))
    assert "window" in seen.device and np.array_equal(seen.velocity, unseen.velocity)


def test_it_has_every_command(windows):
    assert windows("--help").stdout == windows.program(BUILD / "fragmill", "--help").stdout


def test_it_multiplies_files(windows):
    a, b = np.random.default_rng(1).random((2, 70, 70))
    assert np.allclose(windows.multiply(a, b), a @ b, 1e-5)
    (windows.folder / "my data").mkdir()
    (windows.folder / "my data/é.csv").write_bytes(b"1.5,2\r\n3,4\r\n")
    windows("matmul", r"my data\é.csv", r"my data\é.csv", "-o", r"my data\è.csv",
            env={"LC_ALL": "C.UTF-8"})
    assert (windows.folder / "my data/è.csv").read_text() == "8.25,11\n16.5,22\n"
    assert "would replace" in windows("scan", "a.npy", "-o", r".\A.NPY", status=2).stderr


def test_it_works_through_a_worktodo(windows):
    (windows.folder / "worktodo.txt").write_bytes(
        b"# mine\r\nFactor=100043,1,40\r\nFactor=100003,1,22\r\n")
    (windows.folder / "worktodo.txt.lck").write_text("fragmill process 4321\n")  # left by a kill
    windows("work")
    results = map(json.loads, (windows.folder / "results.json.txt").read_text().splitlines())
    assert [(result["exponent"], result["status"], result["os"]["os"]) for result in results] == [
        (100043, "F", "Windows"), (100003, "NF", "Windows")]
    assert (windows.folder / "worktodo.txt").read_bytes() == b"# mine\r\n"
    assert not list(windows.folder.glob("*.lck"))


def test_a_primality_test_resumes_on_linux(windows):
    for iterations in 50, 200:
        windows("prp", 1279, "--iterations", iterations)
    windows.under, windows.executable = (), BUILD / "fragmill"
    result = windows("prp", 1279)
    assert "at iteration 200" in result.stderr and "a probable prime" in result.stdout


def test_two_workers_share_a_folder(windows):
    exponents = [100003, 100019, 100049, 100057]
    (windows.folder / "worktodo.txt").write_text("".join(f"Factor={p},1,36\n" for p in exponents))
    (windows.folder / "mfaktc.ini").write_text("Stages=0\nStopAfterFactor=0\n")
    workers = [windows.start("work", stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [(worker.communicate(), worker.returncode)[1] for worker in workers] == [0, 0]
    lines = (windows.folder / "results.json.txt").read_text().splitlines()
    assert sorted(json.loads(line)["exponent"] for line in lines) == exponents


def test_a_flow_resumes_and_agrees_with_linux(windows):
    scene = "cavity", "--size", "24x24"
    windows.flow(*scene, "--steps", 100)
    resumed = windows.flow(*scene, "--steps", 200, "--resume")
    windows.under, windows.executable = (), BUILD / "fragmill"
    whole = windows.flow(*scene, "--steps", 200, out="linux")
    assert np.allclose(resumed.velocity, whole.velocity, atol=1e-6)
    for picture in resumed.folder.glob("*.png"):
        assert Image.open(picture).size == Image.open(whole.folder / picture.name).size


@pytest.mark.parametrize("job", [
    ("nbody", "plummer", "--bodies", 50, "--precision", "extended"),
    ("pic", "landau", "--particles", 4000)], ids=["nbody", "pic"])
def test_particles_resume_on_linux(windows, job):
    whole = windows.simulate(*job, "--steps", 20, out="whole")
    windows.simulate(*job, "--steps", 10)
    windows.under, windows.executable = (), BUILD / "fragmill"
    resumed = windows.simulate(*job, "--steps", 20, "--resume")
    assert resumed.energy["potential"] == pytest.approx(whole.energy["potential"], rel=1e-4)


def test_kernels_pictures_and_bench(windows):
    x = np.arange(10.0)
    assert np.array_equal(windows.kernel("void kernel() { z = 2.0 * x(); }\r\n", x=x), 2 * x)
    Image.new("L", (9, 7), 26).save(windows.folder / "in.png")  # 26 ends a file in text mode
    windows("blur", "in.png", "--sigma", 1, "-o", "out.png")
    assert np.array_equal(Image.open(windows.folder / "out.png"), np.full((7, 9), 26))
    assert windows.json("bench", "matmul", "--size", 32)["matmul"]["command"]["seconds"] > 0


def test_a_program_can_use_the_dll(windows, unpacked, bits):
    example = unpacked / "examples/multiply.c"
    windows.program(f"{MINGW[bits]}-gcc", example, "-I", unpacked / "include",
                    "-L", unpacked / "lib", "-lfragmill", "-o", "multiply.exe")
    output = windows.program("wine", "multiply.exe", env={"WINEPATH": str(unpacked)}).stdout
    assert output == "fm_sgemm: 58 64 / 139 154\nfm_matmul: 58 64 / 139 154\n"


def test_a_device_outlives_the_thread_that_opened_it(windows, unpacked, bits):
    (windows.folder / "user.c").write_text("""
        #include <fragmill/fragmill.h>
        #include <windows.h>
        static fm_device *device;
        static DWORD WINAPI open_it(void *unused) { return fm_open(&device, NULL); }
        int main(void) {
            float a = 3, c = 0;
            WaitForSingleObject(CreateThread(NULL, 0, open_it, NULL, 0, NULL), INFINITE);
            fm_sgemm(device, FM_ROW_MAJOR, FM_NO_TRANS, FM_NO_TRANS, 1, 1, 1,
                     1, &a, 1, &a, 1, 0, &c, 1);
            fm_close(&device);
            return (int)c;
        }""")
    windows.program(f"{MINGW[bits]}-gcc", "user.c", "-I", unpacked / "include",
                    "-L", unpacked / "lib", "-lfragmill", "-o", "user.exe")
    windows.program("wine", "user.exe", env={"WINEPATH": str(unpacked)}, status=9)


def test_names_that_differ_in_case_are_one_file(windows):
    (windows.folder / "k.glsl").write_text("void kernel() { a = 1.0; b = 2.0; }")
    windows("run", "k.glsl", "--shape", 2, "--out", "a=z.csv", "--out", "b=Z.csv", status=2)
