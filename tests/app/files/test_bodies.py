"""Tables of bodies as people save them."""
import csv

import pytest

CLEAN = "name,m,x,y,z,vx,vy,vz\nSun,2.5,0,0,0,0,0,0\nEarth,0.01,1.5,0,-0.25,0,1,0\n"
FORMS = {
    "Excel": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "German": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "blanks": CLEAN.replace(",", "  "),
    "spaced": CLEAN.replace(",", ", "),
    "title": "Two bodies, in 2026\n# a comment\n\n" + CLEAN + "\n,,,,,,,\n",
    "margin": CLEAN.replace("\n", ",,\n"),
    "R": CLEAN.replace("Sun", '"1","Sun"').replace("Earth", '"2","Earth"'),
}


def final(fragmill, text, *options, status=0):
    (fragmill.folder / "b.csv").write_bytes(text.encode())
    got = fragmill("nbody", "b.csv", "--dt", 0.01, "--steps", 1, "-o", "run", "--overwrite",
                   *options, status=status)
    if status:
        return got.stderr
    with open(fragmill.folder / "run/final.csv", newline="") as file:
        return list(csv.reader(file))


def test_forms(fragmill):
    expected = final(fragmill, CLEAN)
    assert [row[0] for row in expected] == ["name", "Sun", "Earth"]
    assert float(expected[2][3]) == pytest.approx(0.01, rel=1e-4)
    for name, text in FORMS.items():
        assert final(fragmill, text) == expected, name


def test_columns_keep_their_order_and_their_text(fragmill):
    clean = final(fragmill, CLEAN)
    rows = final(fragmill, ',VZ,vy,Vx,z,y,X,M,Name,note\n0,0,0,0,0,0,0,2.5,"Söl, ""A"" #1",=1+1\n'
                           "1,0,1,0,-0.25,0,1.5,0.01,,-3\n")
    assert rows[0] == ["", "VZ", "vy", "Vx", "z", "y", "X", "M", "Name", "note"]
    assert rows[1] == ["0", *clean[1][:0:-1], 'Söl, "A" #1', "'=1+1"]
    assert rows[2] == ["1", *clean[2][:0:-1], "", "-3"]
    again = final(fragmill, (fragmill.folder / "run/final.csv").read_text())
    assert [row[8:] for row in again] == [row[8:] for row in rows]


@pytest.mark.parametrize("old, new, words", [
    (",m,", ",mass,", "line 1 has no column 'm'"),
    ("name,", "x,", "more than one column 'x'"),
    ("name,m,x,y,z,vx,vy,vz\n", "", "line 1 holds numbers, and above it a header"),
    (CLEAN, "", "no bodies"),
    ("1.5", "", "line 3, column 3 is empty"),
    ("1.5", "NA", "line 3, column 3: 'NA' marks a missing value"),
    ("1.5", "1.5 AU", "line 3, column 3: '1.5 AU' is not a plain number"),
    ("1.5", "inf", "not finite"),
    ("2.5", "-2.5", "line 2, column 2: '-2.5' is a negative mass"),
    ("2.5", "2,5", "line 2 has 9 cells, and the header on line 1 has 8"),
    ("Sun,2.5", '"Sun",2,5', "line 2 has 9 cells"),
    (",1,0\n", "\n", "line 3 has 6 cells"),
    ("1.5,0,-0.25", "0,0,0", "'Sun' on line 2 and 'Earth' on line 3"),
    ("0,1,0\n", "0,1,0\nTotal,2.51,1.5,0,-0.25,0,1,0\n", "line 4, column 1: 'Total'"),
    ("2.5", "2e60", "Check the units")])
def test_refusals(fragmill, old, new, words):
    assert words in final(fragmill, CLEAN.replace(old, new), status=2)
    assert not (fragmill.folder / "run").exists()


def test_an_ambiguous_mark_needs_an_option(fragmill):
    text = "m;x;y;z;vx;vy;vz\n1.500;0;0;0;0;0;0\n"
    assert "--decimal point" in final(fragmill, text, status=2)
    assert final(fragmill, text, "--decimal", "point")[1][0] == "1.5"


def test_thousands_are_not_taken_for_decimals(fragmill):
    text = "m;x;y;z;vx;vy;vz\n1.989e30;0;0;0;0;0;0\n5.972e24;1.496e11;0;0;0;29.772;0\n"
    assert "'29.772' is ambiguous" in final(fragmill, text, status=2)


@pytest.mark.parametrize("name", ["2014 AA", "#3", "Star #1", "2024-01-01 12:00:00"])
def test_names(fragmill, name):
    rows = final(fragmill, CLEAN.replace("Earth", name))
    assert [row[0] for row in rows] == ["name", "Sun", name]


def test_a_name_that_may_be_a_comment(fragmill):
    assert "may be a name" in final(fragmill, CLEAN.replace("Earth", "#1 comet"), status=2)


def test_numpys_header(fragmill):
    rows = final(fragmill, "# m x y z vx vy vz\n2.5 0 0 0 0 0 0\n0.01 1.5 0 -0.25 0 1 0\n")
    assert rows == [row[1:] for row in final(fragmill, CLEAN)]
