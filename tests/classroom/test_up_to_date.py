"""A grade follows today's checks, points and times, and a manual score follows its answer."""

import pytest

from grader.classroom.folder import open_class
from grader.operations import exporting
from tests.term import NEGATE, RIGHT, WRONG, moved

SHEET = "Student,ID,SIS Login ID,hw1 (9)\nPoints Possible,,,100\nAnn,101,ann,{}\n"
DUE = "2026-03-02 23:59 America/New_York"


@pytest.mark.parametrize(("before", "after"), [(1, 50), (50, 1)])
@pytest.mark.parametrize("exercise", ["double", ""])
def test_full_marks_by_hand_stay_full_when_the_points_change(term, before, after, exercise):
    term.grade({"ann.py": WRONG + NEGATE})
    term.edit("hw1", "double = 1", f"double = {before}")
    term.adjust("ann", exercise, score=before + (not exercise))
    term.edit("hw1", f"double = {before}", f"double = {after}")
    assert term.fill(SHEET.format("")) == SHEET.format("100.00")


@pytest.mark.parametrize("exercise", ["double", ""])
def test_a_manual_score_waits_once_its_answer_has_changed(term, exercise):
    term.grade({"ann.py": WRONG})
    term.adjust("ann", exercise, score=0)
    assert moved(term.grade({"ann.py": RIGHT})) == {"ann": ("0", "pending")}
    assert term.fill(SHEET.format("")) == SHEET.format("")
    assert moved(term.adjust("ann", exercise, score=None)) == {"ann": ("pending", "1")}


def test_a_manual_score_carries_over_while_all_that_its_answer_reaches_is_unchanged(term):
    answer = "def double(x):\n    return helper(x)\n\ndef helper(x):\n    return {} * x\n"
    term.grade({"ann.py": answer.format(3) + "def negate(x):\n    return x\n"})
    term.adjust("ann", "double", score=0.5)
    assert moved(term.grade({"ann.py": NEGATE + answer.format(3)})) == {"ann": ("0.5", "1.5")}
    assert moved(term.grade({"ann.py": NEGATE + answer.format(2)})) == {"ann": ("1.5", "pending")}
    assert moved(term.adjust("ann", attempt=2)) == {"ann": ("pending", "1.5")}


def test_a_score_that_was_set_before_any_work_waits_once_there_is_some(term):
    term.grade({"bob.py": RIGHT}, "id\nann\nbob\n")
    term.adjust("ann", score=0)
    assert moved(term.grade({"ann.py": RIGHT})) == {"ann": ("0", "pending")}


def test_export_and_publish_grade_what_is_out_of_date_first(term):
    term.grade({"ann.py": WRONG})
    term.set_factor(3)
    assert term.fill(SHEET.format("")) == SHEET.format("100.00")
    term.set_factor(2)
    assert moved(exporting.publish(term.folder, "hw1", term.actor())) == {"ann": ("1", "0")}


@pytest.mark.parametrize("is_regraded", [True, False])
def test_an_earlier_attempt_is_judged_again_when_it_comes_to_count(term, is_regraded):
    term.grade({"ann.py": WRONG})
    term.grade({"ann.py": "def double(x):\n    return 5 * x\n"})
    term.set_factor(3)
    if is_regraded:
        term.grade()
    assert moved(term.adjust("ann", attempt=1)) == {"ann": ("0", "1")}


def test_an_attempt_that_counts_again_after_undo_is_judged_by_today_s_check(term):
    term.grade({"ann.py": WRONG})
    term.set_factor(3)
    term.grade({"ann.py": RIGHT})
    assert moved(term.undo()) == {"ann": ("0", "1")}


@pytest.mark.parametrize("wrong", ["2026-03-05 12:00", "last Tuesday"])
def test_a_timestamp_can_be_corrected(term, wrong):
    term.release(due=DUE, percent=10)
    term.grade({"ann/a.py": RIGHT, "ann/timestamp.txt": wrong})
    assert term.grades() == {"ann": "pending" if "last" in wrong else "0.7"}
    term.grade({"ann/a.py": RIGHT, "ann/timestamp.txt": "2026-03-02 12:00"})
    assert (term.grades(), len(term.standing("ann").attempts)) == ({"ann": "1"}, 1)


@pytest.mark.parametrize(
    ("due", "handed_in", "days"),
    [
        ("2026-10-31 23:59", "2026-11-01 23:30", 1),
        ("2026-10-31 23:59", "2026-11-02 00:00", 2),
        ("2026-03-07 23:59", "2026-03-08 23:59", 1),
        ("2026-03-07 23:59", "2026-03-09 00:30", 2),
    ],
)
def test_days_are_the_calendar_s_when_the_clocks_change(term, due, handed_in, days):
    term.release(due=f"{due} America/New_York", percent=10)
    term.grade({"ann/a.py": RIGHT, "ann/timestamp.txt": handed_in})
    assert term.standing("ann").days_late == days


def test_an_export_writes_the_class_page_only_if_something_has_changed(term):
    term.grade({"ann.py": RIGHT})
    (page := term.folder / "reports/hw1/class.html").write_text("as it was")
    term.fill(SHEET.format(""))
    assert page.read_text() == "as it was"
    term.edit("hw1", "double = 1", "double = 7")
    term.fill(SHEET.format(""))
    assert "7 points" in page.read_text()


def test_a_verdict_is_kept_only_from_one_s_own_attempt_under_the_same_checks(term):
    def note_verdicts():
        with open_class(term.folder) as classroom:
            change = """replace(judged, '"message":""', '"message":"kept"')"""
            classroom.book.db.execute(f"UPDATE attempts SET judged = {change}")

    def kept(student):
        judged = term.standing(student).attempt.judged
        return [name for name, item in judged.items() if item.verdict.message == "kept"]

    def work(text, number):  # no two alike, since `term` remembers results by the files
        return f"{text}{NEGATE}# resubmission {number}\n"

    term.grade({"ann.py": work(WRONG, 1)})
    note_verdicts()
    term.grade({"ann.py": work(RIGHT, 2), "bob.py": work(WRONG, 3)})
    assert (kept("ann"), kept("bob"), term.grades()) == (["negate"], [], {"ann": "2", "bob": "1"})
    note_verdicts()
    term.set_factor(3)
    term.grade({"ann.py": work(RIGHT, 4)})
    assert (kept("ann"), term.grades()) == ([], {"ann": "1", "bob": "2"})
