"""run.py SECONDS FUZZER...: runs each fuzzer, starting from the reader tests' own samples."""
import runpy
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent
READER_TESTS = TESTS / "app/files"


def seeds(name):
    if name == "fuzz_npy":
        samples = runpy.run_path(READER_TESTS / "test_npy.py")
        return [samples["GOOD"], *samples["BAD"].values()]
    if name == "fuzz_gimps":
        samples = runpy.run_path(TESTS / "app/test_work.py")
        return [samples["MIXED_QUEUE"], samples["CHECKPOINT_V1"].encode(), b"Stages=0\nV5UserID=a",
                b"B1=9,B2=99;Pfactor=N/A,1,2,67,-1,60,1.3\nTest=0,107\nPRP=1,2,11,-1,\"23\"",
                (TESTS / "samples/savefile-1/M67_100.pm1").read_bytes()]
    project = TESTS.parent
    if name == "fuzz_kernel":
        samples = runpy.run_path(project / "tests/app/test_run_errors.py")
        generator = runpy.run_path(TESTS / "lang/generator.py")["Generator"]
        kernels = ["\n".join(generator(seed, 2, seed % 2).glsl).replace(" n = ", " z = ")
                   for seed in range(24)]
        return [*(text.encode() for text, _, _ in samples["REFUSALS"]),
                *(text.encode() for text in kernels),
                b"#version 130\n#pragma fm_check_overflow\nvoid kernel() { int i = int(a()) * 9; "
                b"fm_assert(i < 5, i, b()); z = fm_divide(fm_rounded(a() + 1.0), b()); }",
                *(path.read_bytes() for path in project.glob("examples/*.glsl"))]
    if name == "fuzz_lbm":
        return [path.read_bytes() for pattern in ("examples/*.json", "tests/samples/lbm-*/*")
                for path in project.glob(pattern)]
    if name == "fuzz_body":
        bodies = runpy.run_path(TESTS / "bodies.py")
        ball, section = bodies["sphere"](0), bodies["naca"](8)
        return [bodies["binary_stl"](ball), bodies["binary_stl"](bodies["box"]((1, 2, 3))[1:]),
                *(text.encode() for text in (bodies["ascii_stl"](ball[:5]),
                                             bodies["selig"](section),
                                             bodies["lednicer"](section)))]
    if name == "fuzz_particles":
        return [path.read_bytes() for job in ("nbody", "pic")
                for path in project.glob(f"tests/samples/{job}-*/*")]
    samples = runpy.run_path(READER_TESTS / "test_text.py")
    return [b"\0" + text.encode() for text in (*samples["FORMS"].values(), *samples["BAD"])]


def fuzz(fuzzer):
    corpus = fuzzer.with_name(fuzzer.name + "_corpus")
    corpus.mkdir(exist_ok=True)
    for number, seed in enumerate(seeds(fuzzer.name)):
        (corpus / f"seed-{number}").write_bytes(seed)
    subprocess.run([fuzzer, corpus, f"-max_total_time={sys.argv[1]}", "-seed=1", "-verbosity=0",
                    "-print_final_stats=1", f"-artifact_prefix={fuzzer}-"], check=True)


with ThreadPoolExecutor(2) as pool:
    list(pool.map(fuzz, map(Path, sys.argv[2:])))
