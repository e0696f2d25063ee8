"""Random kernels on each profile, width and dialect against NumPy, faults included."""
import re

import numpy as np
import pytest

from lang.generator import Generator
from lang.meaning import PADS, Fault, Thread, Unsure

EXACT = {"gl3": 2**31, "gl2": 2**24, "sm2": 2**17, "rgba8": 2**24}
# The profile, more options, and FRAGMILL_LIMITS.
WAYS = [
    ("gl3", "", ""), ("gl3", "--variant 2x2", ""), ("gl3", "--variant 1x1", "operations=60"),
    ("gl2", "", ""), ("gl2", "--variant 2x2", "max_texture=32"), ("gl2", "", "loop_limit=8"),
    ("sm2", "", ""), ("sm2", "--variant 2x2", ""), ("sm2", "--variant 1x1", "operations=200"),
    ("rgba8", "", ""), ("rgba8", "--dialect es100", ""),
    ("gl3", "--dialect es300 --variant 2x2", "draw_buffers=1"), ("gl3", "--dialect 330", "")]
SHAPES = [(13,), (4, 6), (5, 3), (2, 3, 4), (37,), (3, 2, 3), (1, 9), (35, 1)]
UNIFORMS = dict(scale=np.float64(0.5), table=np.float64([2, -1.25, 0]), length=3)


def run_in_numpy(generator, inputs, edges, exact_range):
    """Each thread, with its fault or else None; or Unsure."""
    code = compile("\n".join([*generator.python, "kernel()"]), "kernel", "exec")
    for index, place in enumerate(np.ndindex(inputs["a"].shape)):
        thread = Thread(place, inputs, edges, generator.has_bits, exact_range)
        try:
            with np.errstate(all="ignore"):
                exec(code, dict(UNIFORMS, np=np, t=thread, thread_index=index,
                                width=inputs["a"].shape[-1]))
            yield thread, None
        except (Fault, Unsure) as trouble:
            yield thread, trouble


def check_fault(message, threads, is_in_order):
    line, index = map(int, re.search(r"k.glsl:(\d+):\d+: thread (\d+)", message).groups())
    thread, trouble = threads[index]
    if thread.left_exact_range and "exact only up to" in message or isinstance(trouble, Unsure):
        return
    assert trouble and line == trouble.args[0] and trouble.args[1] in message, trouble
    assert not (is_in_order and any(isinstance(other, Fault) for _, other in threads[:index]))


def judge(run, seed, profile):
    """Says what came of it, and how many of its threads NumPy was sure of. `run` takes the text,
    the inputs and a's edge rule, and gives z and n, or else a message."""
    random = np.random.default_rng(seed)
    shape = SHAPES[random.integers(len(SHAPES))]
    generator = Generator(seed, len(shape), profile == "gl3" and random.random() < 0.4)
    inputs = {name: np.float32(random.integers(-16, 17, size) / 4)
              for name, size in (("a", shape), ("b", 5))}
    if random.random() < 0.4:
        inputs["a"].flat[random.integers(inputs["a"].size, size=3)] = np.nan, np.inf, -np.inf
    edges = dict(a=random.choice(["error", *PADS, *PADS, *PADS]), b="error")
    threads = list(run_in_numpy(generator, inputs, edges, EXACT[profile]))

    outcome = run("\n".join(generator.glsl), inputs, edges["a"])
    if isinstance(outcome, str):
        # Under rgba8 each number is a texture, and under ES 2 so is each of a local array's.
        if profile != "gl3" and "more than 16 textures" in outcome:
            return "refused", 0
        check_fault(outcome, threads, not generator.has_loops)
        return "fault", 0
    got = np.stack([np.ravel(output) for output in outcome], 1)
    for index, (thread, trouble) in enumerate(threads):
        assert not isinstance(trouble, Fault), (index, trouble)
        assert trouble or np.array_equal(got[index], [thread.z, thread.n], equal_nan=True), (
            index, got[index], thread.z, thread.n)
    return "ran", np.mean([trouble is None for _, trouble in threads])


def try_kernel(fragmill, seed, best="gl3"):
    profile, options, limits = WAYS[seed % len(WAYS)]
    profile = best if profile == "gl3" else profile
    if fragmill.env.get("FRAGMILL_API", "gl") != "gl":
        options = re.sub(r"--dialect \w+", "", options)

    def run(text, inputs, edge):
        (fragmill.folder / "k.glsl").write_text(text)
        for name, array in inputs.items():
            np.save(fragmill.folder / f"{name}.npy", array)
        command = (f"run k.glsl --in a=a.npy --in b=b.npy --edge a={edge} --out z=z.npy "
                   f"--out n=n.npy --set scale=0.5 --set table=2,-1.25,0 --set length=3 --quiet "
                   f"--type z=float32 --type n=float32 --profile {profile} {options}")
        result = fragmill(*command.split(), env={"FRAGMILL_LIMITS": limits}, status=None)
        print(f"seed {seed}: FRAGMILL_LIMITS={limits} fragmill {command}\n{result.stderr}")
        assert result.returncode in (0, 1)
        return result.stderr if result.returncode else [
            np.load(fragmill.folder / f"{name}.npy") for name in "zn"]

    return judge(run, seed, profile)


# The last six found faults in, or traps for, NVIDIA's compiler.
@pytest.mark.parametrize("seed", [*range(4 * len(WAYS)), 826, 1341, 8123, 8550, 8834, 9622])
def test_a_random_kernel(fragmill, seed):
    try_kernel(fragmill, seed)


@pytest.mark.mesa
@pytest.mark.parametrize("seed", [6125, 6193, 7101])
def test_on_softpipe(fragmill, seed):
    """Like a GPU, it runs the fragments that only fill a quad, on nonsense, and ends no loop for
    them. It also misplaces stores into local arrays. On i386 it damages integers, and has gl2."""
    fragmill.env["GALLIUM_DRIVER"] = "softpipe"
    try_kernel(fragmill, seed, fragmill.json("info")["devices"][0]["profile"])


@pytest.mark.full_size
@pytest.mark.parametrize("first", range(0, 10000, 100))
def test_a_hundred_random_kernels(fragmill, first):
    if first % 1000:  # nine in ten spare LLVM's optimiser, which takes most of the time
        fragmill.env.update(GALLIVM_PERF="nopt", LP_NUM_THREADS="0")
    fragmill.env["MESA_SHADER_CACHE_DISABLE"] = "true"
    outcomes = [try_kernel(fragmill, seed) for seed in range(first, first + 100)]
    assert outcomes.count(("refused", 0)) <= 2
    sure = [share for outcome, share in outcomes if outcome == "ran"]
    assert 40 <= len(sure) <= 95 and np.mean(sure) > 0.7
