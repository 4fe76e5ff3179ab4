import openpyxl
import pytest

from grader.errors import InputError
from grader.lms import workbooks
from grader.lms.rosters import read_roster

CLEAN = 'id,name,email\n007,"Één, Student",a@example.edu\n008,Two,b@example.edu\n'
PEOPLE = [("007", "a@example.edu", "Één, Student"), ("008", "b@example.edu", "Two")]


def people(roster):
    return [(*(own.value for own in person.ids), person.name) for person in roster.lines]


@pytest.fixture
def read(tmp_path):
    def run(content):
        content = content.encode() if isinstance(content, str) else content
        (tmp_path / "roster.csv").write_bytes(content)
        return read_roster(tmp_path / "roster.csv")

    return run


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        "sep=;\nID;Name;E-mail\n007;Één, Student;a@example.edu\n008;Two;b@example.edu",
        "Email\tFull name\tStudent ID\na@example.edu\tÉén, Student\t007\nb@example.edu\tTwo\t008\n",
        "Class list,,\n\n" + CLEAN.replace("\n008", "\n,,\n008") + "Total,2,\n",
        CLEAN.replace("007", '="007"').replace("008,", "'008 , "),
        f"```\n{CLEAN}```\n",
        CLEAN + "008,Two,b@example.edu\n",
    ],
)
def test_a_roster_reads_the_same_however_it_is_saved(read, content):
    roster = read(content)
    assert people(roster) == PEOPLE
    unchanged = roster.table.with_cells(0, {})
    assert unchanged == (content.encode() if isinstance(content, str) else content)


def test_utf_8_is_never_taken_for_another_encoding(read):
    assert people(read("id,name\n1," + "劫茨梗抵" * 9)) == [("1", "劫茨梗抵" * 9)]


def test_a_moodle_worksheet_with_its_columns_moved(read):
    roster = read("Full name,Identifier,Grade\n,,points\nOne,Participant 3001,\n")
    assert people(roster) == [("Participant 3001", "One")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "no header"),
        ("007,One\n008,Two\n", "no header"),
        ("id,name\n", "lists nobody"),
        ("id,ID\n1,2\n", "two columns called id"),
        ("id,name\n1,One\n1,Two\n", "lines 2 and 3"),
        ("id,name\n1.23457E+11,One\n", "line 2: a spreadsheet has rounded"),
        ("id,name\n1,One\n,Two\n", "line 3: Two has no id"),
        ('id,name\n1,"One\n2,Two\n', "each quote is closed"),
        (b"PK\3\4abc", "no whole workbook"),
        (b"\xd0\xcf\x11\xe0", "Save it as CSV"),
    ],
)
def test_an_unclear_roster_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


def test_a_workbook_may_have_as_many_cells_as_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(workbooks, "_MAX_CELLS", 4)
    workbook, path = openpyxl.Workbook(), tmp_path / "roster.xlsx"
    for row in (["id", "name"], ["ann", "Ann"]):
        workbook.active.append(row)
    workbook.save(path)
    assert people(read_roster(path)) == [("ann", "Ann")]
    workbook.active.append(["bob"])
    workbook.save(path)
    with pytest.raises(InputError, match="limit of 4 cells"):
        read_roster(path)
