"""Data and the set-up cell are no part of a student's work."""

import gzip

from grader.course import load_course
from grader.judge.own_work import own_judge
from grader.submissions import Submission, read_files
from tests.classroom.with_data import DATA, TABLE, released


def test_released_data_keeps_nothing_waiting(small_course, write_files):
    packed = gzip.compress(b"\0rows")
    course = load_course(write_files(small_course, DATA | {"01_sums/data/rows.bin.gz": packed}))
    code = b"def negate(x):\n    'table.npz'\n    return len('table.npz')\n"
    with own_judge(course) as judge:
        for table, statuses in ((TABLE, ["todo", "failed"]), (b"\0mine", ["review", "review"])):
            files = {"a.py": code, "table.npz": table, "rows (1).bin.gz": packed}
            result = judge.grade(read_files(files.items()), course.select("double,negate"))
            assert [mark.verdict.status for mark in result.marks] == statuses


def test_the_judge_sees_of_the_set_up_cell_only_what_a_student_wrote(small_course, tmp_path):
    book = (released(small_course, tmp_path) / "01_sums/sums.ipynb").read_bytes()

    def text(content):
        return Submission(read_files([("a.ipynb", content)])).codebase.texts["a.ipynb"].text

    assert "_packed" not in text(book)
    edited = text(book.replace(b"del _set_up", b"MINE = 1; del _set_up"))
    assert "MINE = 1" in edited
    assert edited.count("\n") == text(book).count("\n")
