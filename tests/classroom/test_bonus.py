import json
import zipfile

import pytest

from grader.classroom.folder import open_class
from grader.errors import InputError
from grader.integrations.gradescope.results import results
from grader.integrations.gradescope.terms import AutograderTerms
from grader.operations import assignments
from grader.results import PASSED
from tests.term import NEGATE, RIGHT, moved

SHEET = "Student,ID,SIS Login ID,hw1 (7)\nPoints Possible,,,{}\nAnn,1,ann,\nBob,2,bob,\n"


@pytest.fixture
def term(term):
    term.release(only="double,negate", due="2026-03-02 12:00 UTC", percent=10)
    term.edit("hw1", "bonus = []", 'bonus = ["negate"]')
    term.grade({"ann/a.py": RIGHT + NEGATE, "bob/a.py": RIGHT})
    return term


def cells(sheet):
    return [line.rpartition(",")[2] for line in sheet.splitlines()[2:]]


def test_it_adds_to_the_score_and_not_to_the_maximum(term, read_csv):
    shown = term.standing("ann").to_json()
    assert (shown["score"], shown["max_score"]) == (2, 1)
    assert [line.get("bonus") for line in shown["results"]] == [None, True]
    row = read_csv(term.folder / "grades.csv")["ann"]
    assert (row["hw1"], row["hw1 out of"]) == ("2", "1")
    assert cells(term.fill(SHEET.format(10))) == ["20.00", "10.00"]
    assert moved(term.adjust("ann", handed_in="2026-03-03 12:00")) == {"ann": ("2", "1.8")}


def test_a_total_may_be_above_the_maximum_as_far_as_the_bonus_goes(term):
    assert moved(term.adjust("bob", score=1.5)) == {"bob": ("1", "1.5")}
    with pytest.raises(InputError, match="from 0 to 2"):
        term.adjust("bob", score=2.5)
    term.edit("hw1", '["negate"]', "[]")
    assert term.grades() == {"ann": "2", "bob": "pending"}


def test_an_assignment_may_be_all_bonus(term):
    term.edit("hw1", '"negate"]', '"negate", "double"]')
    term.adjust("bob", score=0.5)
    assert term.standing("ann").to_json()["max_score"] == 0
    assert (
        cells(term.fill(SHEET.format(0))) == cells(term.fill(SHEET.format(10))) == ["2.00", "0.50"]
    )


def test_a_bonus_that_waits_holds_the_grade(term):
    term.grade({"cy/a.py": RIGHT + NEGATE, "cy/b.py": "def negate(x):\n    return x\n"})
    assert term.standing("cy").waiting == ["negate"]


def test_the_release_says_so_and_so_does_its_check(term, mlkata):
    assignments.release(term.folder, assignments.ReleaseRequest("hw1"), term.actor())
    zipfile.ZipFile(term.folder / "releases/hw1.zip").extractall(term.home)
    readme = (term.home / "hw1/README.md").read_text()
    assert "1 point, and 1 as a bonus" in readme
    assert "| `negate` | 1 point (bonus) |" in readme
    (term.home / "hw1/01_sums/sums.py").write_text(RIGHT + NEGATE)
    shown = json.loads(mlkata("check", "--json", cwd=term.home / "hw1").stdout)
    assert (shown["score"], shown["max_score"]) == (2, 1)


def test_a_notebook_s_heading_says_so(term):
    assignments.release(
        term.folder, assignments.ReleaseRequest("hw1", notebooks=True), term.actor()
    )
    with zipfile.ZipFile(term.folder / "releases/hw1.zip") as release:
        cells = json.loads(release.read("hw1/01_sums/sums.ipynb"))["cells"]
    texts = ["".join(cell["source"]) for cell in cells]
    assert [x.split()[1] for x in texts if "1 point (bonus)" in x] == ["`negate`"]


def test_gradescope_takes_it_as_points_out_of_none(term):
    with open_class(term.folder) as classroom:
        terms = AutograderTerms.of(classroom.assignment("hw1"), b"", {})
    shown = results(terms, dict.fromkeys(terms.points, PASSED), {}, 0)
    assert shown["score"] == 2
    assert [(test["score"], test["max_score"]) for test in shown["tests"]] == [(1, 1), (1, 0)]
