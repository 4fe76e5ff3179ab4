"""Who is who: ids decide, contradictions are refused, and a join can be taken back."""

import pytest

from grader.errors import InputError, Needs
from tests.term import NEGATE, RIGHT, WRONG, moved

WORKSHEET = (
    "Identifier,Full name,Email address,Status,Grade,Maximum Grade\n"
    "Participant {},Sam Lee,one@example.edu,,,10\nParticipant {},Sam Lee,two@example.edu,,,10\n"
)
CANVAS = (
    "Student,ID,SIS Login ID,hw1 (9)\nPoints Possible,,,10\n"
    '"Lee, Ann",101,ann,{}\n"Ray, Bob",102,bob,{}\n'
)


@pytest.mark.parametrize("is_roster_late", [False, True])
def test_two_moodle_students_of_one_name_are_two(term, is_roster_late):
    sheets = {"hw1": WORKSHEET.format(1, 2), "hw2": WORKSHEET.format(11, 12)}
    work = {"hw1": (1, RIGHT), "hw2": (12, NEGATE)}
    for name, (number, code) in work.items():
        files = {f"Sam Lee_{number}_assignsubmission_file/a.py": code}
        term.grade(files, None if is_roster_late else sheets[name], name)
    for name in work if is_roster_late else ():
        term.grade(None, sheets[name], name)
    found = [[term.standing(f"{x}@example.edu", hw).grade for hw in work] for x in ("one", "two")]
    assert found == [["1", "missing"], ["missing", "1"]]
    assert len(term.grades()) == 2


def test_a_worksheet_gives_namesakes_of_the_roster_their_own_work(term):
    term.release()
    term.roster("id,name,email\none,Sam Lee,one@example.edu\ntwo,Sam Lee,two@example.edu\n")
    term.grade({"Sam Lee_2_assignsubmission_file/a.py": RIGHT})
    assert list(term.grades().values()).count("missing") == 2
    term.grade(None, WORKSHEET.format(1, 2))
    assert term.grades() == {"one": "missing", "two": "1"}


@pytest.mark.parametrize(
    ("columns", "row"),
    [
        ("id,name", "{n},{name}"),
        ("id,name,email", "{n},{name},{name}@x.edu"),
        ("id,email", "{n},{name}@x.edu"),
    ],
)
def test_a_renumbered_roster_is_refused(term, columns, row):
    def roster(*names):
        return "\n".join([columns, *(row.format(n=n, name=x) for n, x in enumerate(names, 1))])

    term.grade({"1.py": RIGHT, "2.py": WRONG, "3.py": RIGHT + "\n"}, roster("Ann", "Bob", "Cy"))
    before = term.grades()
    with pytest.raises(InputError, match="contradicts what the class knows. Line 3 .*Cy"):
        term.roster(roster("Ann", "Cy"), yes=True)
    assert term.grades() == before == {"1": "1", "2": "0", "3": "1"}


def test_a_running_number_goes_to_a_newcomer_only_if_that_is_meant(term):
    term.grade({"1.py": RIGHT, "2.py": RIGHT}, "id,name\n1,Ann Lee\n2,Bob Ray\n")
    with pytest.raises(Needs, match="Line 3 gives the work of 2 .Bob Ray. to Cy Day"):
        term.roster("id,name\n1,Ann Lee\n2,Cy Day\n")
    term.roster("id,name\n1,Ann Day\n2,Bob Ray\n")
    assert term.standing("1").student.name == "Ann Day"


def test_a_join_of_two_students_with_work_is_asked_and_can_be_undone(term):
    term.grade({"ann.py": RIGHT, "bob.py": WRONG})
    slip = "id,username\nann,bob\n"
    with pytest.raises(Needs, match="Line 2 makes one student of ann and bob, who both have work"):
        term.roster(slip)
    assert term.grades() == {"ann": "1", "bob": "0"}
    assert moved(term.roster(slip, yes=True)) == {"ann": ("1", "0")}
    assert term.grades() == {"ann": "0"}
    assert moved(term.undo()) == {"ann": ("0", "1"), "bob": ("missing", "0")}
    assert term.grades() == {"ann": "1", "bob": "0"}


def test_a_later_roster_parts_what_an_earlier_one_joined(term):
    term.grade({"ann.py": RIGHT, "bob.py": WRONG})
    term.roster("id,username\nann,bob\n", yes=True)
    term.grade({"ann.py": NEGATE}, to="hw2")
    term.roster("id\nann\nbob\n", yes=True)
    assert term.grades() == {"ann": "1", "bob": "0"}
    assert term.grades("hw2") == {"ann": "1", "bob": "missing"}


def test_an_lms_s_sheet_joins_two_ids_keeps_the_known_one_and_moves_no_score(term):
    term.grade({"ann.py": RIGHT}, "username\nann\nbob\n")
    term.grade({"leeann_101_51_a.py": NEGATE}, to="hw2")
    outcome = term.roster(CANVAS.format("", ""))
    assert outcome.enrolment.joined == [("101", "ann")] and not outcome.moves
    assert term.grades() == term.grades("hw2") == {"ann": "1", "bob": "missing"}


def test_a_row_with_the_ids_of_two_students_gets_a_grade_only_if_one_of_them_has_none(term):
    term.grade({"leeann_101_51_a.py": NEGATE}, to="hw2")
    term.grade({"ann.py": RIGHT})
    assert term.fill(CANVAS.format("", "")) == CANVAS.format("10.00", "")
    term.grade({"leeann_101_52_a.py": WRONG})
    with pytest.raises(Needs, match="line 3, is both 101 and ann, who each have a grade"):
        term.fill(CANVAS.format("", ""))


@pytest.mark.parametrize("order", ["roster first", "download first", "sheet"])
def test_running_numbers_are_not_taken_for_canvas_s_ids_of_other_students(term, order):
    work = {"leeann_1_51_a.py": RIGHT, "raybob_2_52_a.py": WRONG}
    table = "id,name,hw1\n1,Bob Ray,\n2,Ann Lee,\n"
    with pytest.raises(InputError, match="gives (the id )?1 to"):
        term.grade(work, table if order == "roster first" else None)
        term.fill(table, out_of=1) if order == "sheet" else term.roster(table)


def test_a_corrected_roster_takes_the_work_along_with_each_id(term):
    roster = "id,name,email\n1,Ann Lee,{}@example.edu\n2,Bob Ray,{}@example.edu\n"
    term.grade(
        {"ann@example.edu.py": RIGHT, "bob@example.edu.py": WRONG}, roster.format("bob", "ann")
    )
    term.grade({"1.py": NEGATE}, to="hw2")
    term.adjust("bob@example.edu", "double", score=0.5)
    with pytest.raises(Needs, match="Line 2 takes ann@example.edu, and the work"):
        term.roster(roster.format("ann", "bob"))
    outcome = term.roster(roster.format("ann", "bob"), yes=True)
    assert moved(outcome) == {"1": ("0.5", "1"), "2": ("1", "0.5")}
    assert term.grades("hw2") == {"1": "1", "2": "missing"}
    assert moved(term.undo()) == {"1": ("1", "0.5"), "2": ("0.5", "1")}


@pytest.mark.parametrize("is_typed", [False, True])
def test_a_student_whose_e_mail_has_changed_can_be_joined(term, is_typed):
    sheet = "Identifier,Full name,Email address,Grade\nParticipant {},Ann Lee,{}@example.edu,\n"
    term.grade({"Ann Lee_1_assignsubmission_file/a.py": RIGHT}, sheet.format(1, "old"))
    work = {"Ann Lee_7_assignsubmission_file/a.py": NEGATE}
    term.grade(work, sheet.format(7, "new"), "hw2", yes=True)
    both = "id,email\nold@example.edu,new@example.edu\n" if is_typed else sheet.format(1, "new")
    with pytest.raises(Needs, match="makes one student of .* who are .*old@example.edu"):
        term.roster(both)
    term.roster(both, yes=True)
    assert term.grades() == term.grades("hw2") and list(term.grades().values()) == ["1"]


def test_a_sheet_that_gives_an_id_to_somebody_else_gets_no_grade_for_them(term):
    term.grade({"1.py": RIGHT, "2.py": RIGHT}, "id,name\n1,Ann Lee\n2,Bob Ray\n")
    sheet = "id,name,hw1\n1,Cy Day,\n2,Bob Ray,{}\n"
    assert term.fill(sheet.format(""), out_of=1) == sheet.format("1.00")


def test_equal_ids_of_two_namespaces_are_two_people(term):
    term.release()
    term.roster("Student,ID,SIS User ID,SIS Login ID\nAnn,101,555,ann\nBob,102,777,bob\n")
    term.grade({"stranger_555_51_a.py": RIGHT, "bob_102_52_a.py": WRONG})
    assert term.grades() == {"101": "missing", "102": "0", "555": "1"}


@pytest.mark.parametrize("order", [1, -1])
def test_canvas_s_anonymous_names_join_the_named_ones(term, order):
    anonymous = {"anon_aB3dE_51_a.py": RIGHT, "anon_Zz9yX_52_a.py": WRONG}
    named = {"leeann_101_51_a.py": RIGHT, "raybob_102_52_a.py": WRONG}
    first, second = [anonymous, named][::order]
    term.grade(first)
    outcome = term.grade(second, to=None)
    assert (outcome.intake.new, outcome.moves) == (0, [])
    assert term.grades() == {"101": "1", "102": "0"}
    assert term.fill(CANVAS.format("", "")) == CANVAS.format("10.00", "0.00")


def test_a_roster_that_drops_most_of_the_class_is_asked(term):
    ids = [f"s{n:02}" for n in range(40)]
    term.grade({"s05.py": RIGHT}, "\n".join(["id", *ids]))
    with pytest.raises(Needs, match="drops 38 of the 40 students"):
        term.roster("id\ns00\ns01\n")
    assert term.roster("\n".join(["id", *ids[1:]])).enrolment.dropped == ["s00"]
    term.roster("id\ns00\ns01\n", yes=True)
    assert term.grades() == {"s00": "missing", "s01": "missing", "s05": "1"}
