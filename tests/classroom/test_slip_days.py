from datetime import datetime, timedelta

import pytest

from grader.classroom.folder import open_class
from grader.classroom.gradebook import Gradebook
from grader.errors import InputError
from grader.integrations.gradescope.autograder import write_autograder
from grader.operations import assignments, exporting, policy
from grader.reports import wording
from tests.term import RIGHT, WRONG

# The names are in another order than the deadlines.
DUE = {"b": datetime(2026, 3, 2, 12), "a": datetime(2026, 3, 9, 12), "c": datetime(2026, 3, 16, 12)}


@pytest.fixture
def term(term):
    for name, due in DUE.items():
        term.release(name, due=f"{due} UTC", percent=10)
    term.set_slip_days(3)
    return term


def hand_in(term, to, days, code=RIGHT, student="ann"):
    time = DUE[to] + timedelta(days=days)
    files = {f"{student}/a.py": code, f"{student}/timestamp.txt": f"{time} UTC"}
    return term.grade(files, to=to, yes=True)


def grades(term):
    return [term.grades(name).get("ann") for name in DUE]


def moves(outcome):
    return {move.assignment: move.after for move in outcome.moves}


def test_days_go_by_the_deadlines_in_whatever_order_the_work_is_graded(term, read_csv):
    hand_in(term, "c", 1)
    hand_in(term, "a", 2)
    assert grades(term) == [None, "1", "1"]
    assert moves(hand_in(term, "b", 2)) == {"a": "0.9", "c": "0.9"}
    row = read_csv(term.folder / "grades.csv")["ann"]
    assert (row["b"], row["a"], row["c"], row["slip days left"]) == ("1", "0.9", "0.9", "0")
    assert row["a note"] == "2 days late, less 0.1; 1 slip day used"
    shown = term.standing("ann", "a").to_json()
    assert (shown["days_late"], shown["slip_days_used"], shown["late_penalty"]) == (2, 1, 0.1)
    assert moves(term.undo()) == {"b": "missing", "a": "1", "c": "1"}


@pytest.mark.parametrize(
    "change",
    [{"excused": True}, {"extension": "2026-03-04 12:00"}, {"handed_in": "2026-03-02 12:00"}],
)
def test_a_decision_on_one_assignment_moves_the_next(term, read_csv, change):
    hand_in(term, "b", 3)
    hand_in(term, "a", 2)
    assert moves(term.adjust("ann", to="b", **change))["a"] == "1"
    assert read_csv(term.folder / "grades.csv")["ann"]["a"] == "1"
    assert moves(term.undo())["a"] == "0.8"


def test_a_move_names_its_assignment_even_if_no_other_moved(term):
    hand_in(term, "b", 3)
    hand_in(term, "a", 2)
    outcome = term.adjust("ann", to="b", extension="2026-03-04 12:00")
    assert list(wording.moves(outcome.moves)) == ["1 score moved in a:", "  ann: 0.8 -> 1"]


def test_a_total_gives_no_days_back_and_a_removal_does(term):
    hand_in(term, "b", 3)
    hand_in(term, "a", 2)
    assert moves(term.adjust("ann", to="b", score=0.5)) == {"b": "0.5"}
    assert moves(assignments.remove(term.folder, "b", term.actor(yes=True)))["a"] == "1"


def test_edited_files_move_every_grade_that_they_touch(term):
    hand_in(term, "b", 3)
    hand_in(term, "a", 2)
    term.edit("b", "day = 10", "day = 0")  # with no penalty, it takes no days
    assert moves(term.grade(to="b")) == {"a": "1"}
    term.edit("b", "day = 0", "day = 10")
    term.set_slip_days(0)
    assert moves(term.grade(to="b")) == {"b": "0.7", "a": "0.8"}
    term.set_slip_days(3)
    term.edit("b", '"2026-03-02 12:00:00 UTC"', '""')
    assert moves(term.grade(to=None)) == {"b": "1", "a": "1"}


def test_of_one_deadline_the_first_name_comes_first(term):
    term.edit("b", "03-02 12", "03-09 12")
    hand_in(term, "b", 7 + 2)
    hand_in(term, "a", 2)
    assert grades(term)[:2] == ["0.9", "1"]


@pytest.mark.parametrize(("early", "late"), [(RIGHT, WRONG), (WRONG, RIGHT)])
def test_what_the_best_attempt_spends_tells_of_no_verdict(term, early, late):
    term.edit("b", '"latest"\n', '"best"\n')
    hand_in(term, "b", 0, early)
    hand_in(term, "b", 2, late)
    hand_in(term, "a", 3)
    assert grades(term)[:2] == ["1", "0.8"]
    assert moves(term.adjust("ann", to="b", attempt=1))["a"] == "1"


def test_only_grades_that_depend_on_an_unknown_time_wait(term):
    people = {"late": (1, RIGHT), "timely": (0, RIGHT), "wrong": (1, WRONG)}
    files = {f"{x}/a.py": RIGHT for x in people} | {f"{x}/timestamp.txt": "soon" for x in people}
    term.grade(files, to="b")
    for student, (days, code) in [*people.items(), ("other", (1, RIGHT))]:
        hand_in(term, "a", days, code, student)
    assert term.grades("a") == {"late": "pending", "timely": "1", "wrong": "0", "other": "1"}
    assert "how late b was" in term.standing("late", "a").holds[0].cause
    assert moves(term.adjust("late", to="b", handed_in="2026-03-05 12:00"))["a"] == "0.9"


def test_a_grade_stands_where_the_days_are_gone_in_any_case(term):
    hand_in(term, "b", 3)
    term.grade({"ann/a.py": RIGHT, "ann/timestamp.txt": "soon"}, to="a")
    hand_in(term, "c", 1)
    assert grades(term) == ["1", "pending", "0.9"]


def test_an_attempt_that_may_not_count_holds_what_it_would_cost(term):
    hand_in(term, "b", 0)
    hand_in(term, "b", 3, "x = 1\n")
    hand_in(term, "a", 1)
    assert grades(term)[:2] == ["pending", "pending"]
    assert moves(term.adjust("ann", to="b", attempt=1)) == {"b": "1", "a": "1"}


def test_an_unreadable_assignment_holds_the_late_work_of_those_who_did_it(term):
    hand_in(term, "b", 0)
    hand_in(term, "a", 1)
    hand_in(term, "a", 1, student="bob")
    term.edit("b", "due =", "due")
    assert term.grades("a") == {"ann": "pending", "bob": "1"}
    assert "b.toml" in term.standing("ann", "a").holds[0].cause


@pytest.mark.parametrize("line", ["slip_days = -1", "slip_days = 1.5", "slipdays = 3", "slip_days"])
def test_an_unreadable_class_file_is_named_and_never_guessed(term, line):
    hand_in(term, "b", 1)
    hand_in(term, "b", 0, student="bob")
    (term.folder / "class.toml").write_text(line)
    assert term.grades("b") == {"ann": "pending", "bob": "1"}
    for command in (lambda: term.grade(to="b"), lambda: term.fill("id,b\nann,\n", "b", out_of=1)):
        with pytest.raises(InputError, match=r"class\.toml"):
            command()


def test_days_are_given_to_all_or_to_one_and_taken_back(term, mlkata):
    hand_in(term, "b", 5)
    hand_in(term, "b", 5, student="bob")
    done = mlkata("adjust", "ann", "--extra-slip-days", 1, "--class-dir", term.folder)
    assert "ann: 0.8 -> 0.9" in done.stdout
    policy.set_slip_days(term.folder, 4, term.actor())
    assert term.grades("b") == {"ann": "1", "bob": "0.9"}
    term.undo()
    term.undo()
    assert term.grades("b") == {"ann": "0.8", "bob": "0.8"}


def test_a_sheet_that_would_join_two_budgets_is_not_filled_from_one(term):
    hand_in(term, "b", 3, student="101")
    hand_in(term, "a", 1)
    sheet = "id,login,a\n101,ann,\n"
    assert term.fill(sheet, "a", out_of=1) == sheet
    term.roster(sheet, yes=True)
    assert term.fill(sheet, "a", out_of=1).endswith("ann,0.90\n")


def test_feedback_shows_the_days_and_gradescope_cannot_know_them(term):
    hand_in(term, "b", 2)
    exporting.export(term.folder, "b", exporting.ExportRequest(["feedback"]), term.actor())
    assert "1 slip day left" in (term.folder / "reports/b/feedback/ann.html").read_text()
    with open_class(term.folder) as classroom, pytest.raises(InputError, match="slip days"):
        write_autograder(classroom, classroom.assignment("b"), term.home, 10)


def test_no_student_s_work_is_looked_up_twice_for_the_days(term, monkeypatch):
    for name in DUE:
        hand_in(term, name, 1)
    asked, real = [], Gradebook.attempts
    monkeypatch.setattr(Gradebook, "attempts", lambda *x: asked.append(x[1:]) or real(*x))
    policy.set_slip_days(term.folder, 9, term.actor())
    assert len(asked) == len(set(asked))
