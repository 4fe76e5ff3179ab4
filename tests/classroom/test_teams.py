import pytest

from grader.cli.options import ADVICE
from grader.errors import Conflict, InputError, Needs
from grader.operations import adjusting, exporting, policy
from grader.reports import wording
from tests import moodle
from tests.term import NEGATE, RIGHT, WRONG, moved

ROSTER = "id,team\nann,Red\nbob,red\ncy,Blue\ndi,Blue\ned,-\nfay,-\n"
SWAPPED = "id,team\nann,Red\nbob,Blue\ncy,Red\ndi,Blue\ned,\nfay,\n"


@pytest.fixture
def term(term):
    for name, due in (("hw1", "2026-03-02 12:00 UTC"), ("hw2", None)):
        term.release(name, "double,negate", due, 10)
        term.edit(name, "teams = false", "teams = true")
    term.roster(ROSTER)
    return term


def graded(term, of="hw1"):
    return {student: grade for student, grade in term.grades(of).items() if grade != "missing"}


def at(day, student, code=RIGHT):
    return {f"{student}/a.py": code, f"{student}/timestamp.txt": f"2026-03-{day:02} 12:00 UTC"}


def test_one_member_s_work_is_the_team_s_and_one_with_no_team_works_alone(term):
    assert term.grade({"bob/a.py": RIGHT, "ed/a.py": WRONG}).updates[0].graded == 2
    assert graded(term) == {"ann": "1", "bob": "1", "ed": "0"}
    ann, bob = term.standing("ann"), term.standing("bob")
    assert (ann.team, ann.teammates, ann.attempt.id) == ("Red", [bob.student], bob.attempt.id)
    term.edit("hw1", "teams = true", "teams = false")
    assert moved(term.grade()) == {"ann": ("1", "missing")}


def test_a_team_assignment_with_no_teams_says_why_work_is_missing(term):
    def said(outcome):
        return " ".join(wording.remarks(outcome.updates[0].summary, ADVICE))

    term.roster("id,team\nann,\nbob,\n", yes=True)
    assert "hw1 is for teams, but nobody" in said(term.grade({"ann/a.py": RIGHT}))
    term.roster(ROSTER, yes=True)
    assert "for teams" not in said(term.grade({"ann/a.py": RIGHT}, to="hw2"))


@pytest.mark.parametrize("folder", ["Red", "RED", "team_red"])
def test_a_folder_may_have_the_team_s_name(term, read_csv, folder):
    term.grade({f"{folder}/a.py": RIGHT, "cy/a.py": WRONG})
    assert graded(term) == {"ann": "1", "bob": "1", "cy": "0", "di": "0"}
    assert folder not in read_csv(term.folder / "grades.csv")
    assert moved(term.adjust(folder, "negate", score=1)).keys() == {"ann", "bob"}
    with pytest.raises(InputError, match="is a team"):
        term.adjust(folder, score=1)
    term.roster(SWAPPED.replace("Red", "Green"))
    assert graded(term) == {"ann": "2", "bob": "2", "cy": "0", "di": "0"}


def test_a_stranger_s_number_in_an_lms_names_no_team(term):
    term.roster(ROSTER.replace("Blue", "7"))
    term.grade({"roezoe_7_1001_a.py": RIGHT, "teamred_8_1002_a.py": RIGHT}, to="hw2")
    assert graded(term, "hw2").keys() == {"7", "ann", "bob"}


def test_a_class_s_first_teams_take_the_work_that_it_has(term):
    term.undo()
    term.grade({"red/a.py": RIGHT, "cy/a.py": WRONG})
    term.roster(ROSTER)
    assert graded(term) == {"ann": "1", "bob": "1", "cy": "0", "di": "0"}


def test_a_folder_that_names_a_student_and_another_team_is_asked_about(term):
    term.roster("id,team\n1,2\n2,2\n3,1\n", yes=True)
    with pytest.raises(Needs, match="not of the team 1"):
        term.grade({"1/a.py": RIGHT, "2/a.py": RIGHT})


def test_of_several_members_the_latest_counts_where_that_is_known(term):
    term.grade(at(2, "ann") | at(1, "bob", WRONG) | {"cy/a.py": RIGHT, "di/b.py": f"# Di\n{RIGHT}"})
    assert graded(term) == dict.fromkeys(["ann", "bob", "cy", "di"], "1")
    term.grade({"ann/a.py": RIGHT, "bob/a.py": WRONG}, to="hw2")
    assert graded(term, "hw2") == {"ann": "pending", "bob": "pending"}
    term.adjust("bob", to="hw2", attempt=1)
    assert graded(term, "hw2") == {"ann": "1", "bob": "1"}


def test_a_member_s_part_does_not_replace_the_whole_unasked(term):
    term.grade(at(1, "ann", RIGHT + NEGATE) | at(2, "bob", NEGATE))
    assert graded(term) == {"ann": "pending", "bob": "pending"}
    assert "lacks double" in term.standing("ann").holds[0].cause


def test_marks_on_exercises_are_the_team_s_and_the_rest_is_a_member_s_own(term):
    term.grade({"ann/a.py": RIGHT})
    assert moved(term.adjust("bob", "negate", score=0.5, comment="Close.")).keys() == {"ann", "bob"}
    assert moved(term.adjust("bob", score=0.25, comment="You did little.")).keys() == {"bob"}
    assert moved(term.adjust("ann", excused=True)).keys() == {"ann"}
    assert [(x.kind, x.exercise) for x in term.standing("ann").history if not x.exercise] == [
        ("excused", "")
    ]
    exporting.export(term.folder, "hw1", exporting.ExportRequest(["feedback"]), term.actor())
    ann, bob = (
        (term.folder / f"reports/hw1/feedback/{x}.html").read_text() for x in ("ann", "bob")
    )
    assert ["Close." in ann, "Close." in bob, "You did" in ann, "You did" in bob] == [1, 1, 0, 1]
    with pytest.raises(Conflict):
        adjusting.adjust(term.folder, "hw1", "ann", {"negate": {"score": 1}}, term.actor(), seen=0)


def test_a_team_has_its_longest_extension_and_each_member_their_own_slip_days(term):
    term.grade(at(6, "ann"))
    assert graded(term) == {"ann": "0.6", "bob": "0.6"}
    term.adjust("bob", extension="2026-03-04 12:00")
    term.adjust("ann", extension="2026-03-03 12:00")
    assert graded(term) == {"ann": "0.8", "bob": "0.8"}
    term.set_slip_days(1)
    policy.set_extra_slip_days(term.folder, "bob", 1, term.actor())
    assert graded(term) == {"ann": "0.9", "bob": "1"}


@pytest.mark.parametrize(
    "roster", [SWAPPED, "id\nann\ncy\ndi\ned\n", "id,team\nbob,\ncy,Red\ndi,\n"]
)
def test_a_new_roster_leaves_the_work_that_was_handed_in(term, roster):
    for name in ("hw1", "hw2"):
        term.grade({"ann/a.py": RIGHT}, to=name)
    assert not term.roster(roster, yes=True).moves
    assert graded(term) == graded(term, "hw2") == {"ann": "1", "bob": "1"}


def test_new_teams_hold_where_neither_team_has_work_and_the_deadline_is_ahead(term):
    for name in ("hw1", "hw2"):
        term.grade({"ann/a.py": RIGHT}, to=name)
    outcome = term.roster(ROSTER.replace("ed,-", "ed,Blue"))
    assert outcome.regrouping.kept == {"hw1": ["ed"]}
    assert [term.standing("ed", name).team for name in ("hw1", "hw2")] == ["", "Blue"]


def test_a_download_with_a_new_roster_takes_the_new_teams(term):
    term.grade({"ann/a.py": RIGHT})
    term.grade({"ann/a.py": RIGHT}, SWAPPED, "hw2")
    assert (graded(term).keys(), graded(term, "hw2").keys()) == ({"ann", "bob"}, {"ann", "cy"})


def test_a_mistaken_team_is_corrected_for_one_or_by_a_roster(term, mlkata):
    term.grade({"ann/a.py": RIGHT})
    term.adjust("bob", "negate", score=1)
    options = ("--assignment", "hw1", "--class-dir", term.folder)
    assert "bob: 2 -> missing" in mlkata("adjust", "bob", "--team", "blue", *options).stdout
    assert graded(term) == {"ann": "2"}
    term.undo()
    with pytest.raises(Needs, match="bob and cy in other teams"):
        term.grade(roster=SWAPPED)
    term.grade(roster=SWAPPED, yes=True)
    assert graded(term) == {"ann": "2", "cy": "2"}
    term.undo()
    assert graded(term) == {"ann": "2", "bob": "2"}


def test_a_roster_has_each_student_in_one_team(term):
    with pytest.raises(InputError, match="ann is in two teams"):
        term.roster(ROSTER + "ann,Blue\n")


@pytest.mark.parametrize("name", ["Red.", "R ed", "\uff32ed"])
def test_names_of_teams_that_are_nearly_one_are_asked_about(term, name):
    with pytest.raises(Needs, match="taken as different teams"):
        term.roster(ROSTER.replace("bob,red", f"bob,{name}"))


def test_an_lms_s_download_counts_for_the_team(term):
    term.roster("id,name,email,team\nann,Ann Lee,ann@example.edu,Red\nbob,Bob Ray,,Red\n", yes=True)
    term.grade({"HW_bob_attempt_2026-03-03-11-00-00_a.py": RIGHT})
    assert graded(term) == {"ann": "0.9", "bob": "0.9"}
    people = [moodle.Participant(7, "Ann Lee", RIGHT, -1, login="ann")]
    term.grade(term.file(moodle.download(people), "download.zip"), to="hw2")
    assert graded(term, "hw2") == {"ann": "1", "bob": "1"}


def roster_of(*cells):
    return "id,team\n" + "".join(f"s{number},{cell}\n" for number, cell in enumerate(cells))


@pytest.mark.parametrize(
    "cells",
    [
        ["N/A"] * 2,
        ["red", "blue", "n.a."] * 2,
        ["Team 1", "Team 2", "none"] * 2,
        ["red", "blue"] * 2 + ["keins"] * 5,
    ],
)
def test_a_cell_that_may_mean_no_team_is_asked_about_once(term, cells):
    term.undo()
    with pytest.raises(Needs, match=f"'{cells[-1]}' is taken as a team of"):
        term.roster(roster_of(*cells))
    term.roster(roster_of(*cells), yes=True)
    term.roster(roster_of(*cells))
    with pytest.raises(Needs, match="leave the cell empty"):
        term.roster(roster_of(*cells, cells[-1]))


@pytest.mark.parametrize(
    ("cells", "told"),
    [
        (["red", "Red", "blue", "N/A", "?", "-"], "3 teams: red (2), blue (1) and N/A (1)."),
        (["a"] * 2 + ["b"] * 4, "2 teams: b (4) and a (2)."),
        (["#1", "#2"] * 2, "2 teams: #1 (2) and #2 (2)."),
    ],
)
def test_a_roster_s_teams_are_listed_with_their_sizes(term, cells, told):
    term.undo()
    assert f"It has {told}" in wording.told(term.roster(roster_of(*cells)), ADVICE)
