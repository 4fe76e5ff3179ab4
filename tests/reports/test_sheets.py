import zipfile

import pytest

from grader.errors import InputError
from grader.operations.exporting import ExportRequest, export
from grader.operations.updating import Actor
from grader.reports.exports import write_feedback

POINTS = {"entropy": 7.5, "gini": 2.5}
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (2000),Homework 1 (2001),Current Score
,,,,,,Manual Posting,
    Points Possible,,,,,5.00,10.00,(read only)
"One, Student",1001,S001,student001,"Section ""A"", north",4.00,{},85.00
"Twó, Student",1002,S002,student002,Section A,,{},
"Three, Student",1003,S003,student003,Section A,,3.00,
"Four, Student",1004,S004,student004,Section A,,{},
"Five, Student",1005,S005,student005,Section A,,,
"Six, Student",1006,S006,student006,Section A,,EX,
"""
FILLED = """\
Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (2001)
,,,,,Manual Posting
    Points Possible,,,,,10.00
"One, Student",1001,S001,student001,"Section ""A"", north",10.00
"Twó, Student",1002,S002,student002,Section A,2.50
"Three, Student",1003,S003,student003,Section A,3.00
"Four, Student",1004,S004,student004,Section A,EX
"Five, Student",1005,S005,student005,Section A,
"Six, Student",1006,S006,student006,Section A,EX
"""
MOODLE = """\
Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",\
"Last modified (submission)","Last modified (grade)","Feedback comments"
"Participant 3001","Same Name",a@example.edu,Submitted,{},100.00,Yes,-,-,"two
lines"
"Participant 3002","Same Name",b@example.edu,Submitted,{},100.00,Yes,-,-,
"""


@pytest.fixture
def fill(tmp_path):
    def run(classroom, assignment, content, column=None, out_of=None):
        (tmp_path / "sheet.csv").write_bytes(content)
        wanted = ExportRequest((), tmp_path / "sheet.csv", column, out_of, tmp_path)
        _, said = export(classroom.folder, assignment.name, wanted, Actor("", lambda *_: iter(())))
        return (tmp_path / "sheet-filled.csv").read_bytes(), "\n".join(said)

    return run


def german(text):
    fields = text.replace(", ", "\0").replace(",", ";").replace("\0", ", ")
    return fields.replace(".", ",").replace("\n", "\r\n").encode("cp1252")


@pytest.mark.parametrize("saved", [str.encode, lambda text: text.encode("utf-8-sig"), german])
def test_a_canvas_sheet_keeps_its_ids_and_our_column(graded, adjust, fill, solution, saved):
    files = {
        "one_1001_51_a.py": solution("entropy,gini"),
        "two_1002_52_a.py": solution("gini"),
        "three_1003_53_a.pdf": "%PDF",
        "four_1004_54_a.py": solution("gini"),
        "six_1006_56_a.py": solution("gini"),
        "seven_1007_57_a.py": solution("gini"),
    }
    classroom, assignment = graded(files, POINTS)
    adjust("1004", "", excused=True)
    filled, said = fill(classroom, assignment, saved(CANVAS.format("1.00", "", "")))
    assert filled == saved(FILLED)
    assert "Pending review, so left as they were: 1003." in said
    assert "Five, Student" in said and "not in the sheet: 1007." in said


def test_moodle_namesakes_are_told_apart_and_scaled(tmp_path, graded, fill, solution):
    files = {
        "Same Name_3001_assignsubmission_file/a.py": solution("entropy"),
        "Same Name_3002_assignsubmission_file/a.py": solution("gini"),
    }
    classroom, assignment = graded(files, POINTS)
    filled, said = fill(classroom, assignment, MOODLE.format("", "").encode())
    assert filled.decode() == MOODLE.format("75.00", "25.00")
    assert "Scaled from 10 points to its 100." in said

    translated = (
        "ID,Name,E-Mail,Status,Bewertung,Bestwertung,Geändert (Abgabe),Geändert (Bewertung)\n"
        'Teilnehmer/in3002,Same Name,b@example.edu,Abgegeben,{},"10,00",-,-\n'
    )
    filled, _ = fill(classroom, assignment, translated.format("").encode())
    assert filled.decode() == translated.format('"2,50"')
    with pytest.raises(InputError, match="not the worksheet of hw1"):
        fill(classroom, assignment, MOODLE.format("", "").replace("300", "400").encode())

    write_feedback(classroom, assignment, tmp_path)
    with zipfile.ZipFile(tmp_path / "moodle-feedback.zip") as archive:
        assert b"2.5 of 10" in archive.read("Same Name_3002_assignsubmission_file_/feedback.html")


def test_a_blackboard_sheet_in_utf_16(graded, fill, solution):
    classroom, assignment = graded(
        {"HW_s1_attempt_2026-03-02-21-00-05_a.py": solution("gini")}, POINTS
    )
    sheet = (
        '"Last Name"\t"First Name"\t"Username"\t"Student ID"\t"Total [Total Pts: up to 10] |1"'
        '\t"Trees [Total Pts: 10 Score] |2"\r\n"One"\t"Student"\t"s1"\t"007"\t""\t"{}"\r\n'
    )
    filled, _ = fill(classroom, assignment, sheet.format("Needs Grading").encode("utf-16"))
    assert filled == sheet.format("2.50").encode("utf-16")


@pytest.mark.parametrize(
    ("sheet", "column", "cause"),
    [
        (CANVAS.replace("Homework 1", "Trees"), None, "'Quiz .2000.', 'Trees .2001.'"),
        ("Student,ID,Homework 2 (9)\nOne,1001,\n", None, "unclear which column is for hw1"),
        (CANVAS, "Essay", "No column is called 'Essay'"),
        (CANVAS, "ID", "says who the students are"),
        (CANVAS.replace("10.00", "1.000"), None, "no plain number"),
        (CANVAS.replace("100", "900"), None, "lists none of the students"),
    ],
)
def test_nothing_is_written_where_it_is_unclear(tmp_path, graded, fill, sheet, column, cause):
    classroom, assignment = graded({"one_1001_51_a.py": "x = 1\n"}, POINTS)
    with pytest.raises(InputError, match=cause):
        fill(classroom, assignment, sheet.replace("{}", "").encode(), column)
    assert not (tmp_path / "sheet-filled.csv").exists()
