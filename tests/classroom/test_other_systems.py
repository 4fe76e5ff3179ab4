"""Brightspace, workbooks, and the layouts and columns that mlkata must not guess at."""

import openpyxl
import pytest

from grader.errors import InputError, Needs
from grader.operations import exporting, grading
from tests.term import RIGHT, WRONG

BRIGHTSPACE = (
    "OrgDefinedId,Username,Last Name,First Name,{}hw1 Points Grade <Numeric MaxPoints:25>,"
    "End-of-Line Indicator\n#007,#ann,Lee,Ann,{}{},#\n#008,#bob,Ray,Bob,{}{},#\n"
)
QUIZ = "Quiz Points Grade <Numeric MaxPoints:5 Weight:10>,"
CANVAS = "Student,ID,SIS Login ID,hw1 (9)\nPoints Possible,,,{}\nAnn,101,ann,\nBob,102,bob,{}\n"


@pytest.mark.parametrize(
    "pattern", ["{} - {} - Sep {}, 2024 926 PM/a.py", "{} - {} - Sep {}, 2024 926 PM - a.py"]
)
@pytest.mark.parametrize("has_roster", [True, False])
def test_brightspace_in_and_out(term, pattern, has_roster):
    term.release(due="2024-09-24 23:59 America/Toronto", percent=10)
    files = {
        pattern.format("101-900", "Ann Lee", 23): WRONG,
        pattern.format("101-900", "Ann Lee", 24): RIGHT,
        pattern.format("102-900", "Bob Ray", 25): RIGHT,
        "index.html": "<html>",
    }
    sheet = BRIGHTSPACE.format(QUIZ, "3,", "", "4,", "")
    term.grade(files, sheet if has_roster else None)
    assert list(term.grades().values()) == ["1", "0.9"]
    assert len(term.standing("Ann Lee").attempts) == 2
    assert term.fill(sheet) == BRIGHTSPACE.format("", "", "25.00", "", "22.50")


@pytest.mark.parametrize(
    "names",
    [
        ["Lee, Ann(ann)/2024-09-24 21-26/a.py", "metadata.yml"],
        ["ann_2024-09-24_2126/a.py", "bob_2024-09-25_0900/a.py"],
        ["ann/a.py", "ann (2)/a.py", "bob/a.py"],
        ["Ann Lee - attempt 1.py", "Ann Lee - attempt 2.py", "Bob Ray - attempt 1.py"],
        ["s1/a.py", "s2/a.py", "index.html"],
    ],
)
def test_an_unknown_layout_is_never_read_as_students(term, names):
    with pytest.raises(InputError, match="no layout that mlkata knows"):
        term.grade(dict.fromkeys(names, RIGHT))
    assert not term.folder.exists()


@pytest.mark.parametrize(
    ("sheet", "cause"),
    [
        (CANVAS.format(10, "complete"), "no column of points, as it holds 'complete'"),
        (CANVAS.format(10, "B+"), "no column of points"),
        (CANVAS.format("", ""), "does not say what hw1 .9. is out of"),
        ("id,hw1\nann,\n", "does not say what hw1 is out of"),
        ("Username,hw1 Points Grade,End-of-Line Indicator\n#ann,,#\n", "does not say"),
        ("Username,hw1 Scheme Symbol,End-of-Line Indicator\n#ann,,#\n", "no column of points"),
        ("Username,Last Access,hw1 [Total Pts: 10 Letter] |2\nann,,\n", "it shows 'Letter'"),
    ],
)
def test_a_column_of_unknown_kind_or_maximum_is_not_filled(term, sheet, cause):
    term.grade({"ann.py": RIGHT})
    with pytest.raises(InputError, match=cause):
        term.fill(sheet)
    assert not list(term.home.glob("*filled*"))


def test_a_namesake_who_first_appears_in_the_sheet_leaves_both_cells_empty(term):
    sheet = BRIGHTSPACE.format("", "", "", "", "")
    term.grade({"101-900 - Ann Lee - Sep 24, 2024 926 PM/a.py": RIGHT}, sheet)
    assert term.fill(more := sheet + "#009,#ann2,Lee,Ann,,#\n") == more


@pytest.mark.parametrize("system", ["Brightspace", "Blackboard"])
def test_the_lms_s_own_name_for_an_assignment_gives_another_homework_away(term, system):
    def work(number, code):
        if system == "Brightspace":
            return {f"101-90{number} - Ann Lee - Sep 2{number}, 2024 926 PM/a.py": code}
        stem = f"HW {number}_ann_attempt_2024-09-2{number}-21-00-05"
        return {f"{stem}.txt": "Name: Ann Lee (ann)\n", f"{stem}_a.py": code}

    term.grade(work(1, RIGHT))
    for name, field in [(None, "assignment"), ("hw1", "confirmation")]:
        with pytest.raises(Needs, match=f"{system} calls it") as raised:
            term.grade(work(2, WRONG), to=name)
        assert raised.value.field == field
    term.grade(work(2, WRONG), yes=True)
    assert list(term.grades().values()) == ["0"]


def test_a_sheet_in_capitals_with_a_number_in_scientific_notation(term):
    term.grade({"ann.py": RIGHT})
    sheet = BRIGHTSPACE.upper().format("", "", "{}", "", "1.25E+01")
    assert term.fill(sheet.format("")) == sheet.format("25.00")


def test_a_workbook_is_a_roster_and_a_sheet(term):
    book = openpyxl.Workbook()
    book.active.append(["Remember to publish"])
    sheet = book.create_sheet("Class")
    for row in [
        ["Spring"],
        [],
        ["ID", "Name", "hw1", "Twice"],
        [7, "Ann"],
        ["008", "=Bob"],
        [9.0, "Cy"],
    ]:
        sheet.append(row)
    sheet["B5"].data_type, sheet["D4"] = "s", "=2*C4"
    book.save(path := term.home / "class.xlsx")
    work = term.download({"7.py": RIGHT, "008.py": WRONG})
    grading.grade(
        term.folder, grading.GradeRequest(work, path, "hw1", None, term.course), term.actor()
    )
    assert term.grades() == {"008": "0", "7": "1", "9": "missing"}
    wanted = exporting.ExportRequest(sheet=path, out_of=20, out=term.home)
    exporting.export(term.folder, "hw1", wanted, term.actor())
    filled = openpyxl.load_workbook(term.home / "class-filled.xlsx")["Class"]
    assert list(filled.values)[3:] == [
        (7, "Ann", 20, "=2*C4"),
        ("008", "=Bob", 0, None),
        (9, "Cy", None, None),
    ]
    assert filled["B5"].data_type == "s"
