"""`fragmill tf` against Python's own pow, and factors that GIMPS (mersenne.org) published."""
import json
import os
import pty
import random
import re
import subprocess
import time
import zlib

import pytest

import published

full_size = pytest.mark.full_size


def around(fragmill, p, factor, *options):
    """Searches a million k, with the factor at a seeded random place among them."""
    first = max(1, factor // (2 * p) - random.Random(factor).randrange(10**6))
    report = fragmill.json("tf", p, "--k-range", f"{first}:{first + 10**6 - 1}", *options)
    return report["factors"] + report["composites"]


@pytest.mark.parametrize("p, low, high, profile", [
    (3, 1, 12, "gl3"), (5, 1, 12, "gl2"), (11, 1, 20, "gl3"), (29, 1, 24, "gl2"),
    (113, 1, 27, "gl3"), (47, 12, 13, "gl3"), (29, 1, 13, "sm2"), (11, 1, 9, "rgba8"),
    (4294967291, 1, 30, "gl3")])
def test_against_brute_force(fragmill, p, low, high, profile):
    divisors = [q for q in range(2 * p + 1, 2**high, 2 * p)
                if q >= 2**low and pow(2, p, q) == 1 and q.bit_length() < p]
    primes = [q for q in divisors if all(q % r for r in range(3, int(q**0.5) + 1))]
    report = fragmill.json("tf", p, low, high, "--profile", profile)
    assert report["factors"] == [str(q) for q in primes]
    assert report["composites"] == [str(q) for q in divisors if q not in primes]


def test_sieve_primes_and_composites_and_the_result_lines(fragmill):
    assert fragmill.json("tf", 100043, 1, 40)["factors"] == ["200087", "9604129", "47420383"]
    report = fragmill.json("tf", 100043, 40, 41)
    assert (report["factors"], report["composites"]) == ([], [str(200087 * 9604129)])

    lines = (fragmill.folder / "results.json.txt").read_text().splitlines()
    for line, status, factors in zip(lines, ["F", "NF"], ["200087,9604129,47420383", ""]):
        r = json.loads(line)
        assert (r["status"], ",".join(r.get("factors", []))) == (status, factors)
        fields = [100043, "TF", factors, "", r["bitlo"], r["bithi"], 1, "", "", "fragmill",
                  *list(r["program"].values())[1:], *r["os"].values(), r["timestamp"]]
        assert r["checksum"]["checksum"] == f"{zlib.crc32(';'.join(map(str, fields)).encode()):08X}"
    assert len(lines) == 2
    assert {path.name for path in fragmill.folder.iterdir()} <= {"cache", "results.json.txt"}


@pytest.mark.parametrize("profile", [
    "gl3", "gl2", pytest.param("sm2", marks=full_size), pytest.param("rgba8", marks=full_size)])
@pytest.mark.parametrize("p, factor", [(51332417, 297892586972172587537),
                                       (51916901, 14887484297004863186953)])
def test_published_factors(fragmill, p, factor, profile):
    assert around(fragmill, p, factor, "--profile", profile) == [str(factor)]
    assert not (fragmill.folder / "results.json.txt").exists()


def test_the_ends_of_a_k_range_count(fragmill):
    for k_range, found in ("48:48", 1), ("2:47", 0), ("49:236", 0), ("0:237", 3):
        report = fragmill.json("tf", 100043, "--k-range", k_range,
                               env={"FRAGMILL_LIMITS": "max_texture=64"})
        assert len(report["factors"]) == found


@pytest.mark.parametrize("arguments, words", [
    ("100001 1 40", "not prime"), ("2 1 9", "between 3"), ("4294967311 1 50", "between 3"),
    ("100043 41 40", "must rise"), ("100043 0 40", "must rise"), ("4294967291 94 96", "at most 95"),
    ("100003 81 82", "highest bit level is 81"), ("100043 64.5 65", "whole number"),
    ("100043 --k-range 9:8", "reversed"), ("100043 --k-range 1:18446744073709551616", "2^64"),
    ("100043 1 40 --shard 0/4", "I/N"), ("100043 40", "BITHI"), ("--merge", "shards")])
def test_bad_usage(fragmill, arguments, words):
    assert words in fragmill("tf", *arguments.split(), status=2).stderr
    assert not list(fragmill.folder.iterdir())


def test_shards_under_gnu_parallel_with_kills(fragmill):
    """Each shard's first try is killed once it has a checkpoint."""
    (fragmill.folder / "mfaktc.ini").write_text("CheckpointDelay=0\n")
    log = fragmill.folder / "jobs.log"
    command = ["parallel", "--will-cite", "-j2", "--joblog", log, "--resume-failed",
               str(fragmill.build / "fragmill") +
               " tf 250013 44 45 --shard {}/3 --json > shard{}.json", ":::", "1", "2", "3"]
    first = subprocess.Popen(command, cwd=fragmill.folder, env=fragmill.env)
    killed = set()
    while first.poll() is None:
        for lock in fragmill.folder.glob("*.ckp.lck"):
            if lock.with_suffix("").exists() and lock.name not in killed:
                killed.add(lock.name)
                os.kill(int(lock.read_text().split()[-1]), 9)
        time.sleep(0.01)
    shards = [f"shard{i}.json" for i in (1, 2, 3)]
    assert len(killed) == 3
    assert "finished shard" in fragmill("tf", "--merge", *shards, status=2).stderr

    (fragmill.folder / "mfaktc.ini").unlink()
    assert fragmill.program(*command).stderr.count("resuming") == 3
    assert not (fragmill.folder / "results.json.txt").exists()
    assert fragmill.json("tf", "--merge", *shards[::-1])["factors"] == ["30586418411057"]
    [line] = (fragmill.folder / "results.json.txt").read_text().splitlines()
    assert json.loads(line)["factors"] == ["30586418411057"] and json.loads(line)["rangecomplete"]


def test_a_shard_whose_report_is_lost_need_not_search_again(fragmill):
    shard = "tf", 100043, 1, 40, "--shard", "1/2"
    with open("/dev/full", "w") as full:
        fragmill(*shard, "--json", stdout=full, status=1)
    assert len(fragmill.json(*shard, "--device", "none is needed")["factors"]) == 3


def test_progress_shows_the_work_its_class_rate_and_time_left(fragmill):
    ours, theirs = pty.openpty()
    run = subprocess.Popen([fragmill.build / "fragmill", "tf", "100000007", "67", "68", "--variant",
                            "float"], cwd=fragmill.folder, env=fragmill.env, stderr=theirs)
    os.close(theirs)
    shown = b""
    while b"left" not in shown:
        shown += os.read(ours, 1000)
    assert "another fragmill" in fragmill("tf", 100000007, 67, 68, status=1).stderr
    run.terminate()
    assert run.wait(60) == 130
    assert re.search(rb"M100000007 2\^67 to 2\^68 class \d+/960 .* GHz-days/day, [\d:]+ left",
                     shown)
    os.close(ours)


SHARD_V1 = {"shard_format": 1, "shard": 1, "shards": 2, "exponent": 11, "bitlo": 1, "bithi": 7,
            "first_k": "1", "last_k": "3", "rangecomplete": True, "factors": ["23"],
            "composites": [], "seconds": 0.5, "finished": 1800000000}


@pytest.mark.parametrize("change, words", [
    ({}, None), ({"shard": 1}, "repeated"), ({"exponent": 13}, "foreign"),
    ({"shards": 3}, "foreign"), ({"last_k": "4"}, "range of k"),
    ({"factors": ["111"]}, "no factor"),
    ({"rangecomplete": False}, "finished shard"), ({"shard_format": 2}, "later version")])
def test_merge_takes_only_the_whole_set(fragmill, change, words):
    second = {**SHARD_V1, "shard": 2, "first_k": "4", "last_k": "5", "factors": ["89"], **change}
    for name, shard in ("1.json", SHARD_V1), ("2.json", second):
        (fragmill.folder / name).write_text(json.dumps(shard))
    assert "shard 2 of 2 is missing" in fragmill("tf", "--merge", "1.json", status=2).stderr
    if words:
        assert words in fragmill("tf", "--merge", "1.json", "2.json", status=2).stderr
        assert not (fragmill.folder / "results.json.txt").exists()
    else:
        for _ in range(2):
            assert fragmill.json("tf", "--merge", "1.json", "2.json")["factors"] == ["23", "89"]
        [line] = (fragmill.folder / "results.json.txt").read_text().splitlines()
        assert json.loads(line)["timestamp"] == "2027-01-15 08:00:00"


def test_bench_reports_each_variant(fragmill):
    rows = fragmill.json("bench", "tf", "--size", 32, "--profile", "gl2")["tf"]["levels"]
    assert [(row["bitlo"], row["variant"]) for row in rows] == [
        (bit, variant) for bit in (64, 70, 75) for variant in ("float", "scalar")]
    assert all(row["ghz_days_per_day"] > 0 for row in rows)


@pytest.mark.parametrize("profile", ["gl3", pytest.param("gl2", marks=full_size)])
@pytest.mark.parametrize("row", [("100043", "40", "41", "", "1921661359223"),
                                 *published.more("tf_ranges.csv")], ids=str)
def test_complete_lists(fragmill, row, profile):
    report = fragmill.json("tf", *row[:3], "--profile", profile)
    assert [report["factors"], report["composites"]] == [row[3].split(), row[4].split()]


KNOWN = [*published.FACTORS,
         *((int(row[0]), int(row[3])) for row in published.more("known_factors.csv"))]


@full_size
@pytest.mark.parametrize("profile", ["gl3", "gl2"])
@pytest.mark.parametrize("p, factor", KNOWN)
def test_known_factors(fragmill, p, factor, profile):
    assert str(factor) in around(fragmill, p, factor, "--profile", profile)


@full_size
def test_every_variant_finds_the_known_factors(fragmill):
    fragmill.program(fragmill.build / "tests/jobs/test_tf", "--listed",
                     input="".join(f"{p} {factor // (2 * p)}\n" for p, factor in KNOWN))


@full_size
def test_a_factor_at_the_far_end_of_the_longest_chunk(fragmill):
    p, factor = 51332417, 297892586972172587537
    k = factor // (2 * p)
    report = fragmill.json("tf", p, "--k-range", f"{k - 4620 * (2**23 - 9)}:{k + 4620}")
    assert report["factors"] == [str(factor)]


@pytest.mark.parametrize("variant", ["wide", "scalar", "halves", "bytes"])
def test_a_device_with_little_memory(fragmill, variant):
    report = fragmill.json("tf", 100043, "--k-range", "40:50", "--variant", variant,
                           env={"FRAGMILL_LIMITS": "memory_mb=1"})
    assert report["factors"] == ["9604129"]


def test_numbers_too_long_for_one_variant_get_the_next(fragmill):
    for p, factor, variant in ((51332417, 297892586972172587537, "scalar"),
                               (600000889, 107654015281203513786125089, "bytes")):
        k = factor // (2 * p)
        report = fragmill.json("tf", p, "--k-range", f"{k - 9}:{k + 9}", "--profile", "rgba8")
        assert (report["factors"], report["variant"]) == ([str(factor)], variant)
