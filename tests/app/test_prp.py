"""prp, ll and pm1 against Python's integers and published residues; savefiles; their lines."""
import json
import shutil
import signal

import pytest

import published
from app.test_work import AID, get, put, results


def prp(p, iterations=None):
    m = 2 ** p - 1
    return pow(3, m - 1 if iterations is None else 2 ** iterations, m)


def ll(p, iterations=None):
    s = 4
    for _ in range(iterations or p - 2):
        s = (s * s - 2) % (2 ** p - 1)
    return s


def res64(residue):
    return f"{residue % 2 ** 64:016X}"


@pytest.mark.parametrize("test", [prp, ll])
@pytest.mark.parametrize("p, profile, status", [(3, "gl3", "P"), (5, "gl3", "P"), (11, "gl2", "C"),
                                                (521, "gl2", "P"), (523, "gl3", "C")])
def test_whole_tests(fragmill, test, p, profile, status):
    report = fragmill.json(test.__name__, p, "--profile", profile)
    assert (report["res64"], report["status"], report["errors"]) == (res64(test(p)), status, 0)
    [line] = results(fragmill)
    assert list(line)[:4] == ["status", "exponent", "worktype", "res64"]
    assert (line["status"], line["res64"], line["program"]["name"]) == (status, report["res64"],
                                                                        "fragmill")
    assert test is ll or (line["res2048"], line["residue-type"]) == (f"{prp(p):0512X}", 1)
    assert not list(fragmill.folder.glob("M*"))


@pytest.mark.parametrize("test", [prp, ll])
def test_a_run_may_change_profile_and_length(fragmill, test):
    p = 3 * 7 * 101  # odd is enough, and 7 divides an early s
    for iterations, options in (7, ()), (150, ("--profile", "gl2")), (333, ("--fft", 160)):
        result = fragmill(test.__name__, p, "--iterations", iterations, "--json", *options)
        report = json.loads(result.stdout)
        assert report["res64"] == res64(test(p, iterations)) and "status" not in report
        assert ("resuming" in result.stderr) == (iterations > 7) and "warning" not in result.stderr
    saved = (fragmill.folder / f"M{p}.{test.__name__}").read_bytes()
    assert int.from_bytes(saved.split(b"\n", 2)[2][:-4], "little") == test(p, 333)
    assert fragmill.json(test.__name__, p, "--iterations", 5)["res64"] == res64(test(p, 5))
    assert (fragmill.folder / f"M{p}.{test.__name__}").read_bytes() == saved
    assert not results(fragmill)


def test_round_off_leads_to_a_longer_transform(fragmill):
    result = fragmill("prp", 21377, "--fft", "1K", "--iterations", 300, "--json")
    report = json.loads(result.stdout)
    assert "round-off is too high with 1024 words" in result.stderr
    assert report["res64"] == res64(prp(21377, 300)) and report["fft_length"] > 1024


def test_a_damaged_savefile_falls_back_to_the_one_before(fragmill):
    for iterations in 50, 90:
        fragmill("prp", 1009, "--iterations", iterations)
    path = fragmill.folder / "M1009.prp"
    good = path.read_bytes()
    path.write_bytes(good.replace(b"checkpoint 1", b"checkpoint 2"))
    assert "later fragmill" in fragmill("prp", 1009, status=2).stderr
    path.write_bytes(good[:-9] + bytes([good[-9] ^ 4]) + good[-8:])
    result = fragmill("prp", 1009, "--iterations", 99)
    assert "M1009.prp is damaged" in result.stderr and "from M1009.prp.bak" in result.stderr
    assert res64(prp(1009, 99)) in result.stdout


@pytest.mark.parametrize("command, key, expected", [
    (("prp", 523), "res64", res64(prp(523))), (("ll", 523), "res64", res64(ll(523))),
    (("pm1", 67, "--b1", 100, "--b2", 3000), "factors", ["193707721"])], ids=["prp", "ll", "pm1"])
def test_version_1_still_opens(fragmill, command, key, expected):
    """The first two are byte for byte what an NVIDIA GPU writes, so a run may change device."""
    shutil.copytree(fragmill.root / "tests/samples/savefile-1", fragmill.folder, dirs_exist_ok=True)
    result = fragmill(*command, "--json")
    assert "resuming" in result.stderr and json.loads(result.stdout)[key] == expected


@pytest.mark.beyond_es2
def test_ctrl_c_saves_a_checked_state(fragmill):
    run = fragmill.start("prp", 44497)
    fragmill.wait_for(run, (fragmill.folder / "M44497.prp").exists)
    assert "another fragmill" in fragmill("prp", 44497, status=1).stderr
    run.send_signal(signal.SIGINT)
    message = run.communicate()[1]
    saved = json.loads((fragmill.folder / "M44497.prp").read_bytes().split(b"\n")[1])["steps"]
    assert run.returncode == 130 and f"stopped at iteration {saved};" in message
    report = fragmill.json("prp", 44497, "--iterations", saved + 3)
    assert report["res64"] == res64(prp(44497, saved + 3))


# 193707721 - 1 is 2^3 3^3 5 67 2677, and 167 - 1 is 2 83.
@pytest.mark.parametrize("p, b1, b2, factors", [
    (67, 27, 2677, ["193707721"]), (67, 26, 2677, []), (67, 27, 2676, []), (83, 2, 2, ["167"]),
    (29, 2, 19, ["1103"]), (29, 3, 30, ["1103"])])
def test_p_minus_1_keeps_to_its_bounds(fragmill, p, b1, b2, factors):
    assert fragmill.json("pm1", p, "--b1", b1, "--b2", b2)["factors"] == factors
    [line] = results(fragmill)
    assert (line["status"], line.get("factors", []), line["B1"]) == ("F" if factors else "NF",
                                                                     factors, b1)
    assert line.get("B2", b1) == b2


def test_the_number_itself_is_no_factor(fragmill):
    report = fragmill.json("pm1", 11, "--b1", 100, status=1)
    assert report["factors"] == [] and "itself" in report["error"] and not results(fragmill)


@pytest.mark.parametrize("arguments, words, status", [
    (("prp", 9), "not prime", 2), (("ll", 1000, "--iterations", 5), "not prime", 2),
    (("prp", 2), "between 3 and", 2), (("prp", "x"), "not a whole number", 2),
    (("pm1", 67), "--b1", 2), (("pm1", 67, "--b1", 50, "--b2", 49), "--b2", 2),
    (("prp", 86243, "--fft", "4K"), "too short", 2), (("prp", 1009, "--fft", 66), "has 72", 2),
    (("prp", 1009, "--fft", "big"), "such as", 2),
    (("prp", 4294967291), "too large", 1), (("ll", 1009, "--profile", "sm2"), "gl3 or gl2", 1)])
def test_refusals(fragmill, arguments, words, status):
    assert words in fragmill(*arguments, status=status).stderr
    assert not list(fragmill.folder.glob("M*"))


FOREIGN = (f'Cert={AID},1,2,86243,-1,100\r\nPRP=1,2,11,-1,"23"\r\nPRP=3,2,11,1\r\n'
           "PRP=1,2,11,-1,60,0,5,1\r\n")


def test_work_takes_every_kind_of_line(fragmill):
    put(fragmill, "worktodo.txt", (
        f"PRP={AID},1,2,127,-1,60,0\r\n{FOREIGN}PRPDC=N/A,1,2,11,-1,60,0,3,1 // again\r\n"
        f"Test=0,107\r\nDoubleCheck={AID},109,60,1\r\nFactor=11,1,7\r\n"
        "pminus1 = 1, 2, 67, -1, 30, 2700\r\nB1=40,B2=50;Pfactor=1,2,67,-1,60,2\r\n"))
    put(fragmill, "mfaktc.ini", "V5UserID=me\n")
    assert fragmill("work").stderr.count("is left as it is") == 4
    assert (fragmill.folder / "worktodo.txt").read_bytes() == FOREIGN.encode()
    assert [(line["worktype"], line["exponent"], line["status"], line.get("aid"), line.get("B2"))
            for line in results(fragmill) if line["user"] == "me"] == [
        ("PRP-3", 127, "P", AID, None), ("PRP-3", 11, "C", None, None),
        ("LL", 107, "P", None, None), ("LL", 109, "C", AID, None), ("TF", 11, "F", None, None),
        ("PM1", 67, "F", None, 2700), ("PM1", 67, "NF", None, 50)]


def test_faulty_lines_are_named_and_kept(fragmill):
    faulty = "PRP=1,2,9,-1\nTest=\nTest=11x\nPminus1=1,2,67,-1\nPminus1=1,2,67,-1,1,5\nPRP=11\n"
    put(fragmill, "worktodo.txt", faulty)
    assert fragmill("work", status=2).stderr.count("is left as it is") == 6
    assert get(fragmill, "worktodo.txt") == faulty


@pytest.mark.beyond_es2
def test_no_other_number_passes_for_the_exponent(fragmill):
    put(fragmill, "worktodo.txt", "Test=M109,61,1\nTest=x107,61,1\n")
    fragmill("work", status=2)
    assert [line["exponent"] for line in results(fragmill)] == [109]


def test_a_gcd_of_the_number_itself_blocks_no_later_line(fragmill):
    put(fragmill, "worktodo.txt", "Pminus1=1,2,29,-1,1e2,0\nTest=13\n")
    assert "M29 itself" in fragmill("work").stderr
    assert [line["exponent"] for line in results(fragmill)] == [13]


def wait_to_record(fragmill, queue):
    put(fragmill, "worktodo.txt", queue)
    put(fragmill, "results.json.txt.lck", "")
    run = fragmill.start("work", "--quiet")
    assert "results.json.txt.lck" in run.stderr.readline()
    return run


@pytest.mark.beyond_es2
@pytest.mark.parametrize("before, after, aids", [
    ("PRP={}1,2,4423,-1\n", "PRP={A},1,2,4423,-1\n", "A"),
    ("PRP={A},1,2,4423,-1\n", "PRPDC={B},1,2,4423,-1\nPRP={A},1,2,4423,-1\n", "AB")])
def test_results_keep_their_aids_through_edits(fragmill, before, after, aids):
    names = dict(A="A" * 32, B="B" * 32)
    put(fragmill, "worktodo.txt", before.format("", **names))
    run = fragmill.start("work")
    fragmill.wait_for(run, (fragmill.folder / "M4423.prp").exists)
    run.send_signal(signal.SIGSTOP)
    put(fragmill, "worktodo.txt", after.format(**names))
    run.send_signal(signal.SIGCONT)
    run.communicate()
    assert [line["aid"] for line in results(fragmill)] == [names[name] for name in aids]


def test_a_finished_savefile_does_not_answer_for_a_larger_b2(fragmill):
    run = wait_to_record(fragmill, "Pminus1=1,2,67,-1,30,100\n")
    run.kill()
    run.communicate()
    (fragmill.folder / "results.json.txt.lck").unlink()
    assert fragmill.json("pm1", 67, "--b1", 30, "--b2", 3000)["factors"] == ["193707721"]


def test_a_device_that_cannot_test_still_factors(fragmill):
    put(fragmill, "worktodo.txt", "Test=107\nFactor=11,1,7\n")
    assert "gl3 or gl2" in fragmill("work", "--profile", "sm2").stderr
    assert get(fragmill, "worktodo.txt") == "Test=107\n" and len(results(fragmill)) == 1


@pytest.mark.parametrize("locked", ["results.json.txt", "worktodo.txt"])
def test_a_kill_around_the_result_gives_one_result(fragmill, locked):
    run = wait_to_record(fragmill, "PRP=1,2,127,-1\n")
    if locked == "worktodo.txt":
        put(fragmill, "worktodo.txt.lck", "")
        (fragmill.folder / "results.json.txt.lck").unlink()
        fragmill.wait_for(run, lambda: results(fragmill))
    run.kill()
    run.communicate()
    (fragmill.folder / f"{locked}.lck").unlink()
    fragmill("work")
    assert len(results(fragmill)) == 1 and get(fragmill, "worktodo.txt") == ""
    assert not list(fragmill.folder.glob("M*"))


@pytest.mark.full_size
@pytest.mark.parametrize("test", ["prp", "ll"])
@pytest.mark.parametrize("p", published.MERSENNE_PRIMES)
def test_published_primes(fragmill, p, test):
    assert fragmill.json(test, p)["status"] == "P"


@pytest.mark.full_size
@pytest.mark.parametrize("p, kind, iteration, expected", [
    (9697, "PRP", 9697, "797E6D157DFD5794"), *published.more("residues.csv")])
def test_tabulated_residues(fragmill, p, kind, iteration, expected):
    assert fragmill.json(kind[:3].lower(), p, "--iterations", iteration)["res64"] == expected


@pytest.mark.full_size
@pytest.mark.parametrize("p, b1, b2, factor", [
    (95531, 5000, 5000, "13803875790740641"),
    (250013, 1000, 32000, "30586418411057"), *(row[:4] for row in published.more("pm1.csv"))])
def test_published_factors(fragmill, p, b1, b2, factor):
    assert fragmill.json("pm1", p, "--b1", b1, "--b2", b2)["factors"] == [factor]
