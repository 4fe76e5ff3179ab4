import re
import sqlite3

import pytest

from grader.authoring.verify import verify
from grader.checks.measures import validated_measure
from grader.course import load_course
from grader.errors import InputError
from tests.programs import eventually
from tests.server.people import Server

CHECKS = """
import numpy as np
from grader.checks import award, public

ROWS = np.loadtxt("hidden/rows.txt")


def test_guess(student, rng):
    student.guess.check([public(0.0)], rule=None, tolerance=1e9)
    error = np.mean([abs(student.guess(x) - 2 * x) for x in [*ROWS, rng.random()]])
    award(2 - error, "Near enough.")
"""
MEASURE = """
import numpy as np
from grader.checks import measure

ROWS = np.loadtxt("leaderboard/rows.txt")


@measure("mean error", best="lowest")
def guess(student, rng):
    return np.mean([abs(student.guess(x) - 2 * x) for x in [*ROWS, rng.random()]])
"""
COURSE = {
    "course/course.toml": 'name = "guesses"\ntake = ["gini"]\n',
    "course/01_guesses/lesson.md": "# Guesses\n",
    "course/01_guesses/checks.py": CHECKS,
    "course/01_guesses/hidden/rows.txt": "1\n2\n",
    "course/01_guesses/leaderboard.py": MEASURE,
    "course/01_guesses/leaderboard/rows.txt": "10\n20\n",
    "reference/guesses.py": 'def guess(x):\n    """Guess."""\n    return x + x\n',
}
# Its error is the sum of all that it has been shown.
TELLING = "seen = []\ndef guess(x):\n    seen.append(x)\n    return 2 * x + sum(seen)\n"


def off_by(error):
    return f"def guess(x):\n    return 2 * x + {error}\n"


def test_the_board_is_the_same_whatever_rows_and_seed_decide_the_grade(
    tmp_path, write_files, mlkata
):
    work = {"ann": off_by(0.5), "bob": off_by(0.25), "cy": off_by(0.5), "di": off_by("y")}
    work |= {"eve": TELLING}
    write_files(tmp_path, COURSE | {f"work/{x}/answers.py": y for x, y in work.items()})
    folder, grade = tmp_path / "mlkata-class", ["grade", "--assignment", "hw", "--jobs", "1"]
    mlkata(*grade, "work", "--only", "guess", "--course", "course")
    file = folder / "assignments" / "hw.toml"
    text = file.read_text().replace("leaderboard = []", 'leaderboard = ["guess"]')
    file.write_text(text.replace('attempt = "latest"', 'attempt = "best"'))
    board, grades = mlkata("leaderboard").stdout, (folder / "grades.csv").read_text()
    rows = [(x[0], x[1], x[-1]) for x in map(str.split, board.splitlines()[1:])]
    assert rows[0] == ("1", "0.25", "bob")
    assert sorted(rows[1:3]) == [("2", "0.5", "ann"), ("2", "0.5", "cy")]
    assert rows[3][2] == "eve" and 70 / 3 < float(rows[3][1]) < 71 / 3
    assert rows[4] == ("-", "error", "di")

    write_files(tmp_path, {"course/01_guesses/hidden/rows.txt": "0.1\n0.2\n"})
    with sqlite3.connect(folder / "gradebook.sqlite") as db:
        db.execute("UPDATE settings SET value = '\"another\"' WHERE key = 'seed'")
        db.execute("DELETE FROM measurements")  # so that all is measured again
    db.close()
    mlkata(*grade)
    assert (folder / "grades.csv").read_text() != grades
    assert mlkata("leaderboard").stdout == board

    write_files(tmp_path, {"course/01_guesses/leaderboard/rows.txt": "100\n200\n"})
    shown = mlkata("leaderboard", "--no-names").stdout
    assert re.search(r"4 +233\.\d+ ", shown) and not re.search(r"\beve\b", shown)


@pytest.mark.parametrize(
    ("path", "text", "reason"),
    [
        ("leaderboard.py", MEASURE.replace('"leaderboard/', '"hidden/'), "nor hidden/"),
        (
            "leaderboard.py",
            MEASURE.replace('"leaderboard/', '__file__[:-14] + "hidden/'),
            "nor hidden/",
        ),
        ("leaderboard.py", f"{MEASURE}\nfrom .checks import ROWS\n", "neither checks.py"),
        ("leaderboard/rows.txt", "1\n2\n", "is the same as"),
        ("leaderboard.py", MEASURE.replace("student.guess(x)", "x"), "never calls student.guess"),
        ("leaderboard.py", MEASURE.replace("@measure", "#"), "@measure"),
        ("leaderboard.py", "", "would give away the rows"),
    ],
    ids=["hidden", "by its own path", "checks", "twin", "no call", "unmarked", "none"],
)
def test_a_measure_that_is_unfit_is_refused(tmp_path, write_files, path, text, reason):
    course = load_course(write_files(tmp_path, COURSE | {f"course/01_guesses/{path}": text}))
    with (
        pytest.raises(InputError, match=f"guess can have no leaderboard.*{reason}"),
        validated_measure(course, course.exercise("guess"), b""),
    ):
        pass


def test_verify_tries_the_measure(tmp_path, write_files):
    measure = MEASURE.replace('"leaderboard/', '"hidden/')
    course = load_course(
        write_files(tmp_path, COURSE | {"course/01_guesses/leaderboard.py": measure})
    )
    assert any("no leaderboard" in x for x in verify(course, course.select("guess")))


def test_students_see_aliases_and_the_staff_see_names(tmp_path, write_files, request):
    (server := Server(write_files(tmp_path, COURSE))).start("--course", "course")
    request.addfinalizer(server.stop)
    teacher, ann, bob = server.instructor, server.student("ann-7"), server.student("bob-7")
    fields = {"take.guess": "yes", "points.guess": "1", "take.gini": "yes", "points.gini": "1"}
    assert "Show a leaderboard" in teacher.post("/new", name="hw", attempt="latest", **fields).text
    assert "gini can have no leaderboard" in teacher.post("/class/hw/leaderboards", on="gini").text
    assert "Hide the leaderboard" in teacher.post("/class/hw/leaderboards", on="guess").text
    assert ann.get("/work/hw/leaderboard").status_code == 404  # it is a draft
    teacher.post("/class/hw/state", change="release")

    def board_after(person, text):
        person.post("/work/hw", {"files": ("guesses.py", text.encode())})
        eventually(lambda: "to be measured" not in person.get("/work/hw/leaderboard").text)
        return person.get("/work/hw/leaderboard").text

    alias = re.search("You are <b>(.*?)</b>", board_after(ann, off_by(0.5)))[1]
    seen = board_after(bob, off_by(0.25))
    assert "rank is 1 of 2" in seen and f"<td>2<td>{alias}<td" in seen and "ann-7" not in seen
    assert f"<td>1<td>{alias} (you)" in board_after(ann, off_by(0.125))
    seen = board_after(bob, "def guess(x):\n    raise ValueError(f'<row {x}>')\n")
    assert "raised an error, so it has no rank" in seen and "row 10" not in seen
    staff = teacher.get("/class/hw/leaderboard").text
    assert re.search(f"{alias}.*ann-7", staff) and "&lt;row 10" in staff
    teacher.post("/class/hw/leaderboards", off="guess")
    assert ann.get("/work/hw/leaderboard").status_code == 404

    teacher.post("/class/hw/leaderboards", on="guess")
    roster = b"id,name,team\nann-7,Ann,owls\nbob-7,Bob,owls\n"
    teacher.post("/students/roster", {"file": ("roster.csv", roster)})
    teacher.set_terms("hw", teams="yes")
    board_after(ann, off_by(0.75))
    seen = bob.get("/work/hw/leaderboard").text
    assert f"Your team is <b>{alias}</b>" in seen and "rank is 1 of 1" in seen and "0.75" in seen
