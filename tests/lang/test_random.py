"""fm_random and fm_normal."""
import itertools
import subprocess

import numpy as np
import pytest
from scipy import stats

from app.test_run import SMALL

STRIDE = 0x9E3779B97F4A7C15
ALL = 2**64 - 1


def split_mix(bits):
    bits = bits + STRIDE & ALL
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & ALL
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & ALL
    return bits ^ bits >> 31


def key_of(seed, step):
    halves = []
    for choices in (first := split_mix(split_mix(seed) + step & ALL)), split_mix(first):
        choices, last = divmod(choices, 8)
        digits, half = [digit for digit in range(1, 16) if digit != 2 * last + 1], 2 * last + 1
        for shift in range(4, 32, 4):
            choices, place = divmod(choices, len(digits))
            half |= digits[place] << shift
            digits[place] = digits[-1]
            digits.pop()
        halves.append(half)
    return halves[1] << 32 | halves[0]


def squares(counter, key):
    x = y = np.uint64(counter) * np.uint64(key)
    half = np.uint64(32)
    for more in y, y + np.uint64(key), y, y + np.uint64(key):
        x = x * x + more
        x = x << half | x >> half
    return np.uint32(x)


def test_the_reference_gives_the_published_answers():
    assert list(squares([0, 1, 2], 0x548c9decbce65297)) == [0x36d88366, 0x944716e0, 0xc8a8f4e0]
    assert split_mix(0) == 0xE220A8397B1DCDAF


@pytest.mark.parametrize("way, env", [
    ("gl3", {}), ("gl3 --variant 2x2", SMALL), ("gl2", SMALL), ("gl2 --variant 2x2", {}),
    ("sm2", {"FRAGMILL_LIMITS": "operations=500"}), ("rgba8", {}), ("rgba8 --dialect es100", {})])
def test_each_device_draws_the_same_numbers(fragmill, way, env):
    first, last = fragmill.kernel("""void kernel() {
            first = fm_random();
            if (thread_index % 3 == 1) fm_random();
            for (int i = 0; i < 300; i++) last = fm_random();
        }""", "--shape", "331,3,5", "--seed", 2**53 - 1, "--steps", 2, "--profile", *way.split(),
                                  env=env, outputs="first last")
    thread, key = np.arange(first.size, dtype=np.uint64), key_of(2**53 - 1, 1)
    drawn = np.uint64(300 + (thread % 3 == 1)) * np.uint64(STRIDE)
    assert np.array_equal(first.ravel() * 2**24, squares(thread, key) >> 8)
    assert np.array_equal(last.ravel() * 2**24, squares(thread + drawn, key) >> 8)


def test_a_million_threads_under_sm2(fragmill):
    z = fragmill.kernel("void kernel() { z = fm_random(); }", "--shape", "1000,1000",
                        "--profile", "sm2")
    assert np.array_equal(z.ravel() * 2**24, squares(np.arange(10**6), key_of(0, 0)) >> 8)


def test_normal_numbers(fragmill):
    text = "void kernel() { z = fm_normal(); y = fm_normal(); }"
    z, y = fragmill.kernel(text, "--shape", 400000, outputs="z y")
    other, _ = fragmill.kernel(text, "--shape", 400000, "--seed", 1, outputs="z y")
    assert stats.kstest(np.r_[z, y, other], "norm").pvalue > 0.01
    correlations = np.corrcoef([z, y, other, np.roll(z, 1), abs(y)]) - np.eye(5)
    assert abs(correlations).max() < 0.006 and 4 < z.max() < 5.8


COUNT = 1 << 20
STREAMS = {
    "threads": lambda block: squares(np.arange(COUNT) + block * COUNT, key_of(0, 0)),
    "draws": lambda block: squares(np.uint64(np.arange(COUNT) + block * COUNT) * np.uint64(STRIDE),
                                   key_of(0, 0)),
    # In these two, each number comes from the next key, and each thread makes a lap of them.
    "steps": lambda block: squares(np.arange(256)[:, None] + 256 * block, KEYS["steps"]),
    "seeds": lambda block: squares(np.arange(256)[:, None] + 256 * block, KEYS["seeds"]),
}
KEYS = {"steps": [key_of(0, i) for i in range(4096)], "seeds": [key_of(i, 0) for i in range(4096)]}


@pytest.mark.full_size
@pytest.mark.parametrize("stream", STREAMS)
def test_dieharder(stream):
    """On the 24 bits that the shaders keep, from the quicker reference that they equal."""
    for number in 0, 1, 3, 4, 8, 9, 10, 11, 12, 13, 15, 100, 101, 102, 202, 204, 206:
        with subprocess.Popen(["dieharder", "-g", "200", "-d", str(number), "-p", "25"], bufsize=0,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE) as suite:
            with pytest.raises(BrokenPipeError):
                for block in itertools.count():
                    words = STREAMS[stream](block).astype("<u4").reshape(-1, 1).view(np.uint8)
                    suite.stdin.write(words[:, 1:].tobytes())
            verdicts = suite.stdout.read().decode()
        print(*(line for line in verdicts.splitlines() if "PASSED" in line or "WEAK" in line),
              sep="\n")
        assert "FAILED" not in verdicts and ("PASSED" in verdicts or "WEAK" in verdicts), verdicts
