"""Every file that is handed in can be opened, and what is not is named."""

import dataclasses
import zipfile

from grader.classroom.folder import open_class
from grader.submissions import Upload
from tests.hand_ins.faults import work

PDF = b"%PDF-1.7 \0 proof"
STUB = "def gini(labels):\n    raise NotImplementedError\n"


def statuses(student):
    return {row["id"]: row["status"] for row in student["results"]}


def test_submit_packs_documents_and_says_what_it_could_not_read(
    tmp_path, mlkata, grade, write_files
):
    mlkata("release", "hw1", "--only", "gini")
    (tmp_path / "work").mkdir()
    more = {
        "ann": {"report.pdf": PDF, "plots/plot.png": b"\x89PNG\0"},
        "bob": {"mine.zip": b"PK"},
        "cy": {},
    }
    said = {}
    for student, files in more.items():
        zipfile.ZipFile(tmp_path / "mlkata-class/releases/hw1.zip").extractall(tmp_path / student)
        home = write_files(tmp_path / student / "hw1", files)
        said[student] = mlkata("submit", "--out", tmp_path / f"work/{student}.zip", cwd=home).stdout
        assert mlkata("check", cwd=home).stdout.startswith("review" if files else "todo")
    assert "plots/plot.png and report.pdf" in said["ann"] and "mine.zip cannot be" in said["bob"]
    students, _ = grade("work")
    found = {key: statuses(item)["gini"] for key, item in students.items()}
    assert found == {"ann": "review", "bob": "review", "cy": "todo"}
    assert mlkata("export", "--work").returncode == 0
    kept = [path.read_bytes() for path in tmp_path.glob("mlkata-class/reports/hw1/work/*/*/*")]
    assert PDF in kept and b"PK" in kept


def test_a_picture_in_a_learners_own_workspace_holds_up_nothing(tmp_path, mlkata):
    mlkata("start", "ml")
    (tmp_path / "ml/09_trees/project_watermelons.png").write_bytes(b"\x89PNG\0")
    assert mlkata("check", "ml", "--only", "gini").stdout.startswith("todo")


def test_code_in_blackboards_text_field_waits_and_is_shown(tmp_path, grade, write_files):
    stem = "Homework 1_{}_attempt_2026-03-02-21-00-05"
    receipt = "Name: A Student ({})\nAssignment: Homework 1\n\nSubmission Field:\n{}\n"
    files = {
        stem.format("ann") + ".txt": receipt.format("ann", "<p>def gini(y):</p><p> return 7</p>"),
        stem.format("bob") + ".txt": receipt.format("bob", "There is no text."),
        stem.format("bob") + "_trees.py": STUB,
    }
    students, _ = grade(write_files(tmp_path / "download", files), "--only", "gini")
    (ann,) = students["ann"]["results"]
    assert ann["status"] == "review" and "def gini(y)" in ann["message"]
    assert statuses(students["bob"]) == {"gini": "todo"}


def test_an_attempt_that_was_kept_without_its_documents_gains_them(tmp_path, grade, write_files):
    folder = write_files(tmp_path / "work", {"ann/trees.py": work(), "ann/report.pdf": PDF})
    grade(folder, "--only", "gini")
    with open_class(tmp_path / "mlkata-class") as classroom, classroom.book.transaction():
        book = classroom.book
        (attempt,) = book.attempts("work", 1)
        bare = book.save_upload(Upload({"trees.py": work().encode()}, ("report.pdf",)))
        book.save_attempt("work", dataclasses.replace(attempt, upload=bare))
        classroom.book.set("last download of work", {})
    grade(folder)
    with open_class(tmp_path / "mlkata-class") as classroom:
        (attempt,) = classroom.book.attempts("work", 1)
        assert classroom.book.upload(attempt.upload).attachments == {"report.pdf": PDF}
