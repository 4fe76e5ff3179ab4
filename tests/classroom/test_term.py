"""What happens after the first run: changes, deadlines, rosters and further assignments."""

import shutil
import sqlite3

from grader.operations.assignments import set_course
from grader.operations.updating import Actor
from tests.term import NEGATE, RIGHT, WRONG


def edit(path, old, new):
    assert old in (text := path.read_text())
    path.write_text(text.replace(old, new))


def scores(students):
    return {key: item["score"] for key, item in students.items()}


def test_a_regrade_follows_each_change_and_keeps_manual_scores(
    tmp_path, mlkata, grade, write_files, small_course
):
    work = write_files(tmp_path / "hw1", {"a.py": RIGHT, "b.py": WRONG, "c.py": WRONG + "\n"})
    assert scores(grade(work, "--course", small_course)[0]) == {"a": 1, "b": 0, "c": 0}
    assert mlkata("adjust", "c", "double", "--score", 0.5, "--comment", "Close.").returncode == 0

    (work / "b.py").write_text(RIGHT)
    students, said = grade(work)
    assert "Graded 1 submission " in said and "1 score moved in hw1:\n  b: 0 -> 1" in said
    assert students["b"]["attempts"] == 2

    edit(small_course / "01_sums/checks.py", "    student.double", "    1 / 0\n    student.double")
    students, said = grade()
    assert [item["pending"] for item in students.values()] == [1, 1, 0]
    assert "Graded 3 submissions" in grade()[1]  # the grader's faults are tried again

    edit(small_course / "01_sums/checks.py", "    1 / 0\n", "")
    edit(small_course.parent / "reference/sums.py", "x + x", "x + x + x")
    edit(small_course / "01_sums/exercises.toml", "[quad", "[double]\npoints = 4\n[quad")
    students, _ = grade()
    assert scores(students) == {"a": 0, "b": 0, "c": 2}
    result = students["c"]["results"][0]
    assert (result["automatic_score"], result["comment"]) == (4, "Close.")

    history = mlkata("adjust", "c", "double", "--clear", "score").stdout
    assert "c, hw1: 4 of 4" in history
    assert "score of double: 0.5" in history and "score of double: taken back" in history
    edit(tmp_path / "mlkata-class/assignments/hw1.toml", "double = 4", "double = 6")
    said = grade()[1]
    assert "Graded 0 submissions" in said and "c: 4 -> 6" in said


def test_late_penalties_follow_the_current_deadline(
    tmp_path, mlkata, grade, write_files, small_course
):
    stamps = {"a": "2026-03-03 03:30:00.0 UTC", "b": "2026-03-03 04:59:59 UTC"}
    stamps |= {"c": "2026-03-03 05:00 UTC", "d": "2026-03-05 00:00"}
    files = {f"{key}/timestamp.txt": text for key, text in stamps.items()}
    write_files(tmp_path / "hw1", files | {f"{key}/x.py": RIGHT for key in stamps})
    write_files(tmp_path / "hw1", {"e/timestamp.txt": "soon", "e/x.py": RIGHT})
    assert "e/timestamp.txt: 'soon' is no time" in grade("hw1", "--course", small_course)[1]
    file = tmp_path / "mlkata-class/assignments/hw1.toml"
    edit(file, 'due = ""', 'due = "2026-03-02 23:59 America/New_York"')
    edit(file, "day = 0", "day = 10")
    students = grade()[0]
    assert scores(students) == {"a": 1, "b": 1, "c": 0.9, "d": 0.7, "e": 1}
    assert [key for key, item in students.items() if item["pending"]] == ["e"]
    mlkata("adjust", "d", "--extension", "2026-03-04")
    edit(file, 'due = "2026-03-02', 'due = "2026-03-03')
    assert scores(grade("hw1")[0]) == {"a": 1, "b": 1, "c": 1, "d": 0.9, "e": 1}


def test_canvas_work_that_is_late_by_an_unknown_time_waits(
    tmp_path, mlkata, grade, write_files, small_course
):
    mlkata("release", "hw1", "--only", "double", "--due", "2026-03-02", "--course", small_course)
    edit(tmp_path / "mlkata-class/assignments/hw1.toml", "day = 0", "day = 10")
    write_files(tmp_path, {"new/a_LATE_11_502_x.py": RIGHT, "old/a_11_501_x.py": WRONG})
    grade("new")
    student = grade("old")[0]["11"]
    assert (student["score"], student["pending"], student["attempts"]) == (1, 1, 2)
    assert "11, hw1: 0.8 of 1" in mlkata("adjust", "11", "--handed-in", "2026-03-04 09:00").stdout
    assert "11: 0.8 -> 0" in mlkata("adjust", "11", "--attempt", 2).stdout
    student = grade()[0]["11"]
    assert (student["score"], student["pending"], student["late"]) == (0, 0, False)


def test_the_second_homework_never_replaces_the_first(
    tmp_path, mlkata, grade, write_files, small_course, read_csv
):
    work = write_files(tmp_path / "submissions", {"a.py": RIGHT, "b.py": RIGHT})
    grade(work, "--course", small_course)
    for second, args in [(NEGATE, []), (WRONG + NEGATE, []), (NEGATE, ["--only", "negate"])]:
        write_files(work, {"a.py": second, "b.py": second})
        refused = mlkata("grade", work, *args)
        assert refused.returncode == 2 and "(submissions), or a new name" in refused.stderr
    (work / "b.py").unlink()
    grade(work, "--assignment", "hw2")
    rows = read_csv(tmp_path / "mlkata-class/grades.csv")
    assert [(row["submissions"], row["hw2"]) for row in rows.values()] == [
        ("1", "1"),
        ("1", "missing"),
    ]
    assert "(hw2, submissions)" in mlkata("grade", work).stderr


def test_a_roster_joins_ids_and_lists_who_is_missing(
    tmp_path, mlkata, grade, write_files, small_course, read_csv
):
    files = {
        "hw1/one_1001_51_x.py": RIGHT,
        "hw1/stranger_1009_52_x.py": RIGHT,
        "hw2/Student001.py": NEGATE,
        "roster.csv": "Student,ID,SIS Login ID\nOne,1001,student001\nTwo,1002,student002\n",
    }
    write_files(tmp_path, files)
    grade("hw1", "--course", small_course)
    grade("hw2", "--assignment", "hw2")
    mlkata("adjust", "Student001", "--score", 0.25, "--assignment", "hw2")
    students, said = grade("--assignment", "hw1", "--roster", "roster.csv")
    assert "Nothing from: 1002." in said and "not on the roster: 1009." in said
    assert students["1002"]["missing"]
    rows = read_csv(tmp_path / "mlkata-class/grades.csv")
    assert {key: (row["name"], row["hw1"], row["hw2"]) for key, row in rows.items()} == {
        "1001": ("One", "1", "0.25"),
        "1002": ("Two", "missing", "missing"),
        "1009": ("stranger", "1", "missing"),
    }


def test_moodle_people_last_across_assignments_and_the_worksheet_gives_times(
    tmp_path, grade, write_files, small_course, read_csv
):
    files = {
        "hw1/Student One_3001_assignsubmission_file/x.py": RIGHT,
        "hw2/Student One_4001_assignsubmission_file/x.py": NEGATE,
        "other/Student One_4002_assignsubmission_file/x.py": NEGATE + "\n",
        "sheet.csv": "Identifier,Full name,Last modified (submission)\n"
        'Participant 3001,Student One,"Tuesday, 3 March 2026, 9:00 AM"\n',
    }
    write_files(tmp_path, files)
    assert "worksheet as --roster" in grade("hw1", "--course", small_course)[1]
    edit(tmp_path / "mlkata-class/assignments/hw1.toml", 'due = ""', 'due = "2026-03-02 UTC"')
    student = grade("hw1", "--roster", "sheet.csv")[0]["Student One"]
    assert (student["days_late"], student["attempts"]) == (1, 1)
    grade("hw2", "--assignment", "hw2")
    grade("other", "--assignment", "hw2")
    rows = read_csv(tmp_path / "mlkata-class/grades.csv")
    assert {key: (row["hw1"], row["hw2"]) for key, row in rows.items()} == {
        "Student One": ("1", "1"),
        "Student One (Participant 4002)": ("missing", "1"),
    }


def test_which_attempt_counts(tmp_path, grade, write_files, small_course):
    name = "bb/HW_a_attempt_2026-03-0{}-10-00-00_x.py"
    write_files(tmp_path, {name.format(1): RIGHT, name.format(2): WRONG, "one/b.py": WRONG})
    write_files(tmp_path, {"two/b.py": RIGHT})
    grade("bb", "--course", small_course)
    grade("one")
    grade("two")
    assert scores(grade("one")[0]) == {"a": 0, "b": 1}
    edit(tmp_path / "mlkata-class/assignments/bb.toml", 'attempt = "latest"', 'attempt = "best"')
    assert scores(grade()[0]) == {"a": 1, "b": 1}


def test_bad_adjustments_and_newer_classes_are_refused(tmp_path, mlkata, grade, write_files):
    grade(write_files(tmp_path / "hw1", {"student001.py": "x = 1\n"}), "--only", "gini")
    for args, cause in [
        (["student01", "--score", 1], "Did you mean student001"),
        (["student001", "--comment", "Good.", "--score", "nan"], "from 0 to 1"),
        (["student001", "svd", "--score", 1], "has no 'svd'"),
        (["student001", "gini", "--excuse"], "whole assignment"),
        (["student001", "--attempt", 2], "has 1 attempt"),
    ]:
        done = mlkata("adjust", *args)
        assert done.returncode == 2 and cause in done.stderr
    book = sqlite3.connect(tmp_path / "mlkata-class/gradebook.sqlite")
    assert book.execute("SELECT count(*) FROM adjustments").fetchone() == (0,)
    book.execute("PRAGMA user_version = 99")
    book.close()
    assert "newer mlkata" in mlkata("grade", "hw1").stderr


def test_a_homework_on_a_part_of_the_first_does_not_replace_it(
    tmp_path, mlkata, grade, write_files, small_course
):
    work = write_files(tmp_path / "submissions", {"a.py": RIGHT + NEGATE, "b.py": RIGHT + NEGATE})
    grade(work, "--course", small_course)
    refused = mlkata("grade", write_files(work, {"a.py": NEGATE, "b.py": NEGATE}))
    assert refused.returncode == 2 and "replaces the work of 2 students" in refused.stderr
    assert scores(grade(write_files(work, {"b.py": RIGHT + NEGATE}))[0]) == {"a": 1, "b": 2}


def test_a_bare_grade_brings_every_assignment_up_to_date(
    tmp_path, mlkata, grade, write_files, small_course, read_csv
):
    write_files(tmp_path, {"hw1/a.py": RIGHT, "hw2/a.py": NEGATE})
    assert "Made a new class in mlkata-class" in grade("hw1", "--course", small_course)[1]
    assert "new class" not in grade("hw2", "--assignment", "hw2")[1]
    edit(small_course.parent / "reference/sums.py", "x + x", "3 * x")
    edit(tmp_path / "mlkata-class/assignments/hw2.toml", "negate = 1", "negate = 5")
    said = mlkata("grade", "--jobs", 1).stdout
    assert "a: 1 -> 0" in said and "a: 1 -> 5" in said
    row = read_csv(tmp_path / "mlkata-class/grades.csv")["a"]
    assert (row["hw1"], row["hw2"]) == ("0", "5")


def test_a_manual_total_is_no_score_for_a_part_and_a_moved_course_can_be_named(
    tmp_path, mlkata, grade, write_files, small_course
):
    grade(write_files(tmp_path / "hw1", {"a.py": WRONG + NEGATE}), "--course", small_course)
    moved = small_course.parent.rename(tmp_path / "moved") / "course"
    assert mlkata("adjust", "a", "--score", 2, "--course", moved).returncode == 0
    assert mlkata("export", "--course", moved).returncode == 0
    part = grade("--only", "negate", "--course", moved)[0]["a"]
    assert (part["score"], part["max_score"]) == (1, 1)
    assert scores(grade()[0]) == {"a": 2}


def test_a_broken_check_is_reported_once(tmp_path, grade, write_files, small_course):
    edit(small_course / "01_sums/checks.py", "student.double.check(numbers)", "1 / 0")
    work = write_files(tmp_path / "hw1", {"a.py": RIGHT, "b.py": WRONG, "c.py": RIGHT})
    said = grade(work, "--course", small_course)[1]
    assert said.count("Review") == 1 and "Review double for a, b and c: " in said


def test_a_class_can_be_moved_with_its_downloads_and_its_course(
    tmp_path, mlkata, grade, write_files, small_course
):
    autumn = write_files(tmp_path / "autumn", {"hw1/a.py": WRONG, "late/a.py": RIGHT})
    grade("hw1", "--course", small_course, cwd=autumn)
    grade("late", cwd=autumn)
    spring = shutil.copytree(autumn, tmp_path / "spring")
    moved = small_course.parent.rename(tmp_path / "moved")
    set_course(spring / "mlkata-class", moved, Actor("", None))
    assert scores(grade("hw1", cwd=spring)[0]) == {"a": 1}
    assert "from late, counts" in mlkata("adjust", "a", cwd=spring).stdout
