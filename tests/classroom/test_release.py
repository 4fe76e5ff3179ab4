import json
import sqlite3
import zipfile

import pytest

SECRETS = (b"SECRET", b"987654")


def unpacked(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_from_release_to_feedback_nothing_secret_reaches_a_student(
    tmp_path, mlkata, grade, write_files, small_course
):
    due = "2026-03-02 23:59 America/New_York"
    made = mlkata("release", "hw1", "--only", "quadruple", "--due", due, "--course", small_course)
    assert made.returncode == 0, made.stderr
    files = unpacked(tmp_path / "mlkata-class/releases/hw1.zip")
    assert due in files["hw1/README.md"].decode()
    assert b"def double" in files["hw1/01_sums/sums.py"]
    assert b"def negate" not in files["hw1/01_sums/sums.py"]

    small_course.parent.rename(tmp_path / "away")
    workspace = write_files(tmp_path / "home", files) / "hw1"
    untouched = mlkata("submit", cwd=workspace)
    assert "Untouched, so worth nothing: quadruple." in untouched.stdout
    (workspace / "01_sums/sums.py").write_text(
        "def quadruple(x):\n    print(x)\n    assert x < 100, x\n    return 4 * x\n"
    )
    submitted = mlkata("submit", cwd=workspace / "01_sums")
    checked = mlkata("check", "--json", cwd=workspace)
    assert (submitted.returncode, json.loads(checked.stdout)["score"]) == (0, 2)

    (tmp_path / "away").rename(small_course.parent)
    (tmp_path / "work").mkdir()
    (tmp_path / "home/hw1-submission.zip").rename(tmp_path / "work/student001.zip")
    students, _ = grade("work")
    assert students["student001"]["results"][0]["status"] == "error"
    assert mlkata("export").returncode == 0
    reports = tmp_path / "mlkata-class/reports/hw1"
    assert b"987654" in (reports / "class.html").read_bytes()

    book = sqlite3.connect(tmp_path / "mlkata-class/gradebook.sqlite")
    (seed,) = book.execute("SELECT value FROM settings WHERE key = 'seed'").fetchone()
    book.close()
    said = submitted.stdout + submitted.stderr + checked.stdout + json.dumps(students)
    seen = [*files.values(), said.encode(), (reports / "feedback/student001.html").read_bytes()]
    for secret in (*SECRETS, json.loads(seed).encode(), (987654).to_bytes(4, "big")):
        assert not any(secret in content for content in seen), secret


def test_a_release_as_notebooks_keeps_the_instructors_edits(tmp_path, mlkata):
    mlkata("release", "hw1", "--only", "gini,derive_sigmoid_grad")
    file = tmp_path / "mlkata-class/assignments/hw1.toml"
    file.write_text(file.read_text().replace("gini = 1", "gini = 7  # the hard one"))
    done = mlkata("release", "HW1", "--notebooks", "--due", "2026-03-02", env={"TZ": "Asia/Tokyo"})
    assert "due 2026-03-02 23:59 Asia/Tokyo" in done.stdout
    assert "gini = 7  # the hard one" in file.read_text()
    files = unpacked(tmp_path / "mlkata-class/releases/hw1.zip")
    assert b"7 points" in files["hw1/09_trees/trees.ipynb"]
    assert not any(b"s (1 - s)" in content for name, content in files.items() if "toml" in name)


@pytest.mark.parametrize(
    "args",
    [["hw1"], ["../hw1", "--only", "gini"], ["hw1", "--only", "gini", "--due", "02/03/2026"]],
)
def test_a_bad_release_changes_nothing(tmp_path, mlkata, args):
    done = mlkata("release", *args)
    assert (done.returncode, done.stderr.count("\n"), list(tmp_path.iterdir())) == (2, 1, [])
