"""Moodle's downloads and worksheets, through to the grades that are uploaded."""

import dataclasses
import zipfile

import pytest

from grader.errors import InputError, Needs
from grader.operations import exporting
from tests import moodle
from tests.moodle import Participant
from tests.term import RIGHT, WRONG

CLASS = [
    Participant(4, "Ann Lee", RIGHT),
    Participant(2, "Bob O'Ray", RIGHT + "#", 25.5),
    Participant(9, "Çy Day", WRONG, -10),
    Participant(3, "Di Fox"),
]
GRADES = ["20.00", "16.00", "0.00", ""]
TEAMS = [
    Participant(1, "Ann Lee", RIGHT, 25.5, team=(2, "Team_Red")),
    Participant(2, "Bob Ray", WRONG, team=(1, "第二组")),
    Participant(3, "Cy Day", RIGHT, 25.5, team=(2, "Team_Red")),
    Participant(4, "Di Fox", RIGHT + "#", team=(None, "Default group")),
    Participant(5, "Ed Poe", team=(3, "Team Idle")),
]


@pytest.fixture
def uploaded(term):
    """Grades a class of participants. Returns the grades that go back to Moodle."""
    term.release(due=f"{moodle.DUE:%Y-%m-%d %H:%M} {moodle.ZONE}", percent=10)

    def run(people, sheet=None, apart=False, **layout):
        sheet = sheet or moodle.worksheet(people)
        work = term.file(moodle.download(people, **layout), "download.zip")
        term.grade(work, None if apart else sheet)
        if apart:
            term.roster(sheet)
        return moodle.grades_in(term.fill(sheet))

    return run


@pytest.mark.parametrize("language", moodle.LANGUAGES)
@pytest.mark.parametrize("hours_ahead", [0, -3, 5.5])
def test_a_worksheet_in_any_language_and_zone(uploaded, language, hours_ahead):
    assert uploaded(CLASS, moodle.worksheet(CLASS, language, hours_ahead=hours_ahead)) == GRADES


def test_lateness_that_fits_no_reading_of_the_deadline_waits(term, uploaded):
    term.edit("hw1", "23:59", "20:07")
    work = term.download({"Bob O'Ray_2_assignsubmission_file/sums.py": RIGHT})
    term.grade(work, moodle.worksheet(CLASS[1:2], hours_ahead=-9))
    assert term.standing("bob@example.edu").grade == "pending"


@pytest.mark.parametrize("language", ["en", "de"])
def test_an_extension_and_an_override_count(uploaded, language):
    people = [
        Participant(1, "Ann Lee", RIGHT, 58, extension=3),
        Participant(2, "Bob Ray", RIGHT, 58, override=3),
        Participant(3, "Cy Day", RIGHT, 58, extension=1),
        Participant(4, "Di Fox", RIGHT, 58),
    ]
    found = uploaded(people, moodle.worksheet(people, language))
    assert found == ["20.00", "20.00", "16.00", "14.00"]


def test_a_draft_and_a_reopened_attempt_are_the_teacher_s_call(term, uploaded):
    draft = Participant(1, "Ann Lee", RIGHT, status="Draft (not submitted)")
    reopened = Participant(2, "Bob Ray", None, 30, status="Reopened")
    assert uploaded([draft, reopened, CLASS[2]]) == ["", "", "0.00"]
    assert "Draft" in term.standing("Ann Lee").holds[0].cause
    assert "Reopened" in term.standing("Bob Ray").holds[0].cause
    assert uploaded([dataclasses.replace(draft, status=None), reopened, CLASS[2]])[0] == "20.00"


def test_work_that_was_graded_before_it_was_reopened_keeps_its_grade_and_time(term, uploaded):
    uploaded(CLASS)
    reopened = Participant(4, "Ann Lee", None, 30, status="Reopened")
    assert uploaded([reopened, *CLASS[1:]]) == GRADES
    assert term.standing("Ann Lee").notes == ['Moodle says "Reopened"']


def test_new_work_never_gets_the_time_of_an_earlier_worksheet(term, uploaded):
    uploaded(CLASS)
    later = [*CLASS[:2], dataclasses.replace(CLASS[2], code=RIGHT, hours_late=3), CLASS[3]]
    assert uploaded(later, moodle.worksheet(CLASS)) == ["20.00", "16.00", "", ""]
    assert "older than this work" in term.standing("Çy Day").holds[0].cause
    assert uploaded(later) == ["20.00", "16.00", "18.00", ""]
    assert uploaded(CLASS) == ["20.00", "16.00", "18.00", ""]


def test_earlier_work_never_gets_the_time_of_a_later_worksheet(term, uploaded):
    uploaded(CLASS)
    later = [*CLASS[:2], dataclasses.replace(CLASS[2], code=RIGHT, hours_late=3), CLASS[3]]
    assert moodle.grades_in(term.fill(moodle.worksheet(later))) == ["20.00", "16.00", "", ""]
    assert term.grades()["Çy Day"] == "0"
    term.roster(moodle.worksheet(later))
    assert "tells of later work" in term.standing("Çy Day").holds[0].cause
    assert uploaded(later) == ["20.00", "16.00", "18.00", ""]


def test_a_sheet_that_shows_a_new_extension_does_not_get_the_late_grade(term, uploaded):
    uploaded(CLASS)
    sheet = moodle.worksheet([CLASS[0], dataclasses.replace(CLASS[1], extension=2), *CLASS[2:]])
    assert moodle.grades_in(term.fill(sheet)) == ["20.00", "", "0.00", ""]
    term.roster(sheet)
    assert moodle.grades_in(term.fill(sheet)) == ["20.00", "20.00", "0.00", ""]


def test_whoever_changes_team_has_the_new_team_s_grade(uploaded):
    uploaded(TEAMS)
    moved = [
        dataclasses.replace(TEAMS[n], number=x.number, name=x.name)
        for n, x in [(1, TEAMS[0]), (4, TEAMS[3])]
    ]
    people = [moved[0], TEAMS[1], TEAMS[2], moved[1], TEAMS[4]]
    assert uploaded(people) == ["0.00", "0.00", "16.00", "", ""]


@pytest.mark.parametrize("apart", [False, True])
@pytest.mark.parametrize("flat", [False, True])
def test_each_member_gets_the_team_s_grade_whatever_its_number(term, uploaded, apart, flat):
    assert uploaded(TEAMS, apart=apart, flat=flat) == ["16.00", "0.00", "16.00", "20.00", ""]
    assert list(term.grades()) == [item.name for item in TEAMS]
    wanted = exporting.ExportRequest(["feedback"], out=term.home)
    exporting.export(term.folder, "hw1", wanted, term.actor())
    with zipfile.ZipFile(term.home / "moodle-feedback.zip") as archive:
        page = archive.read("Team Red_2_assignsubmission_file_/feedback.html")
    assert b"0.8 of 1" in page and b"Ann" not in page


def test_a_team_s_number_is_never_taken_for_a_participant_s(term):
    term.grade(term.file(moodle.download(TEAMS), "download.zip"))
    with pytest.raises(Needs, match="handed in by teams"):
        term.fill(moodle.worksheet(TEAMS))


def test_anonymous_marking_and_the_names_after_it(term, uploaded):
    term.roster(
        "email,name\n" + "".join(f"{x.name.split()[0]}@example.edu,{x.name}\n" for x in CLASS)
    )
    assert uploaded(CLASS, moodle.worksheet(CLASS, anonymous=True), anonymous=True) == GRADES
    assert uploaded(CLASS) == GRADES
    assert len(term.grades()) == 4 and len(term.standing("Ann Lee").attempts) == 1


def test_the_worksheet_of_another_assignment_is_refused(uploaded):
    swapped = [
        dataclasses.replace(x, number=y.number) for x, y in zip(CLASS, CLASS[::-1], strict=True)
    ]
    with pytest.raises(InputError, match="not the worksheet of hw1"):
        uploaded(CLASS, moodle.worksheet(swapped))


def test_the_gradebook_s_export_is_filled_only_once_its_maximum_is_given(term, uploaded):
    uploaded(CLASS)
    sheet = (
        "First name,Last name,ID number,Email address,Assignment: hw1 (Real),Course total (Real),"
        "Last downloaded from this course\nAnn,Lee,,ann@example.edu,{},-,1770000000\n"
    )
    with pytest.raises(Needs, match="does not say what Assignment: hw1 .Real. is out of"):
        term.fill(sheet.format("-"))
    assert term.fill(sheet.format("-"), out_of=25) == sheet.format("25.00")
