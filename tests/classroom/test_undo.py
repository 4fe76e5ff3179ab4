"""The history of a class, taking changes back, and what keeps one homework from another."""

from datetime import UTC, datetime

import pytest

from grader.classroom.folder import open_class
from grader.classroom.people import Directory
from grader.errors import InputError, Needs
from grader.operations import assignments, undoing
from grader.server import store
from grader.submissions import Upload
from tests.term import NEGATE, RIGHT, WRONG, moved

QUADRUPLE = "def quadruple(x):\n    return 4 * x\n"


def test_the_commands_tell_whose_grades_move_and_take_each_change_back(
    tmp_path, mlkata, grade, write_files, small_course, read_csv
):
    write_files(tmp_path, {"hw1/ann.py": RIGHT, "hw1/bob.py": WRONG, "late/bob.py": RIGHT})
    grade("hw1", "--course", small_course)
    grade("late")
    assert "ann: 1 -> 0.5" in mlkata("adjust", "ann", "--score", 0.5).stdout
    assert "Took back: Adjusted ann on hw1: score.\n1 score moved in hw1:\n  ann: 0.5 -> 1" in (
        mlkata("undo").stdout
    )
    assert "bob: 1 -> 0" in mlkata("undo").stdout
    assert read_csv(tmp_path / "mlkata-class/grades.csv")["bob"]["hw1"] == "0"
    history = mlkata("history").stdout
    assert (
        "Took in late for hw1 (taken back)\n    1 score moved in hw1:\n      bob: 0 -> 1" in history
    )

    refused = mlkata("remove", "hw1")
    assert refused.returncode == 2 and "with the work of 2 students" in refused.stderr
    assert "ann: 1 -> missing" in mlkata("remove", "hw1", "--yes").stdout
    assert "ann: missing -> 1" not in mlkata("history").stdout
    mlkata("undo")
    assert read_csv(tmp_path / "mlkata-class/grades.csv")["ann"]["hw1"] == "1"
    assert "hw1 is no assignment any more" in mlkata("undo").stdout
    assert "no change to take back" in mlkata("undo").stderr


def test_another_homework_under_the_first_one_s_name_is_held_and_can_be_undone(term):
    term.grade({f"s{n}.py": RIGHT + NEGATE for n in range(5)})
    second = {f"s{n}.py": WRONG + QUADRUPLE for n in range(5)}
    with pytest.raises(Needs, match="replaces the work of 5 students on hw1.*answers quadruple"):
        term.grade(second)
    assert set(term.grades().values()) == {"2"}
    assert set(moved(term.grade(second, yes=True)).values()) == {("2", "pending")}
    assert set(moved(term.undo()).values()) == {("pending", "2")}
    assert len(term.standing("s0").attempts) == 1


def test_an_attempt_that_lacks_an_answer_does_not_replace_one_that_has_it(term):
    term.grade({"ann.py": RIGHT + NEGATE})
    term.grade({"ann.py": RIGHT})
    (hold,) = term.standing("ann").holds
    assert "lacks negate" in hold.cause
    assert moved(term.adjust("ann", attempt=2)) == {"ann": ("pending", "1")}


def test_a_mistyped_assignment_is_removed_and_nothing_else(term):
    term.grade(work := term.download({"ann.py": RIGHT}))
    term.grade(work, to="hw11")
    term.adjust("ann", to="hw11", comment="Oops.")
    assignments.remove(term.folder, "HW11", term.actor(yes=True))
    assert "hw11" not in (term.folder / "grades.csv").read_text("utf-8-sig")
    assert term.grades() == {"ann": "1"}
    term.grade({"ann.py": WRONG}, to="hw11")
    again = term.standing("ann", "hw11")
    assert (len(again.attempts), again.comment) == (1, "")


def test_what_changes_nothing_is_no_step_of_undo(term):
    term.grade(work := term.download({"ann.py": RIGHT}), "id\nann\n")
    term.adjust("ann", score=0.5)
    term.grade(work, "id\nann\n")
    term.adjust("ann", score=0.5)
    term.fill("id,hw1\nann,\n", out_of=1)
    with pytest.raises(InputError, match="from 0 to 1"):
        term.adjust("ann", comment="Half of it.", score=7)
    assert moved(term.undo()) == {"ann": ("0.5", "1")}


def test_undo_leaves_an_assignment_s_file_that_has_been_edited(term):
    term.grade({"ann.py": RIGHT})
    term.edit("hw1", "double = 1", "double = 77")
    assert "hw1.toml stays" in term.undo().done[1]
    assert term.grades() == {}
    term.grade({"ann.py": RIGHT})
    assert term.grades() == {"ann": "77"}


def hand_in(term, student, code):
    with open_class(term.folder) as classroom:
        key = Directory(classroom.book).meant_by(student).key
        store.hand_in(
            classroom.book, "hw1", key, Upload({"a.py": code.encode()}), datetime.now(UTC)
        )


def test_work_that_was_handed_in_since_keeps_its_author_when_a_roster_is_undone(term):
    term.release()
    term.roster(roster := "id,name,email\nann,Ann Lee,a@example.edu\nbob,Bob Ray,b@example.edu\n")
    hand_in(term, "ann", RIGHT)
    term.undo()
    assert term.grades() == {"ann": "1"}
    assert term.standing("a@example.edu").student.name == "Ann Lee"
    term.roster(roster)
    assert term.grades() == {"ann": "1", "bob": "missing"}


def test_a_removed_assignment_comes_back_whole_over_a_later_one_of_its_name(term):
    term.grade({"ann.py": RIGHT + NEGATE}, "id\nann\nbob\n")
    assignments.remove(term.folder, "hw1", term.actor(yes=True))
    term.release(only="double")
    hand_in(term, "bob", RIGHT)
    term.undo()
    term.undo()
    term.grade()
    assert term.grades() == {"ann": "2", "bob": "1"}


def test_the_same_folder_twice_is_one_attempt_and_a_part_of_it_may_change(term):
    files = {f"s{n}.py": WRONG for n in range(4)}
    term.grade(term.download(files, "submissions"), to=None)
    assert term.grade(term.download(files, "submissions"), to=None).intake.new == 0
    mended = files | {f"s{n}.py": RIGHT for n in range(3)}
    assert len(term.grade(term.download(mended, "submissions"), to=None).moves) == 3
    with pytest.raises(Needs, match="also answers negate"):
        term.grade(term.download(mended | {"s0.py": RIGHT + NEGATE}, "submissions"), to=None)


def interrupt(*_):
    raise KeyboardInterrupt


def test_repeating_an_interrupted_undo_takes_back_no_second_change(term, monkeypatch):
    term.release()
    term.grade({"ann/a.py": RIGHT})
    term.adjust("ann", score=0.5)
    term.adjust("ann", score=0.25)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(undoing, "conclude", interrupt)
        term.undo()
    assert moved(term.undo()) == {"ann": ("0.25", "0.5")}
    assert moved(term.undo()) == {"ann": ("0.5", "1")}


@pytest.mark.parametrize("step", ["add_entry", "_replace"], ids=["uncommitted", "committed"])
def test_an_interrupted_removal_loses_no_assignment(term, monkeypatch, step):
    term.release()
    term.grade({"ann/a.py": RIGHT})
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(f"grader.classroom.history.{step}", interrupt)
        assignments.remove(term.folder, "hw1", term.actor(yes=True))
    if step == "_replace":
        term.undo()
    assert term.grades() == {"ann": "1"} and (term.folder / "releases/hw1.zip").exists()
