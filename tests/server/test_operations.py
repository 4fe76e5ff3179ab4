"""Whatever the terminal does to a class, the browser does, and says in its own words."""

import html
import re

import pytest

from grader.classroom.bundles import zipped
from grader.cli import options
from grader.server import instructor_jobs
from tests import moodle
from tests.moodle import Participant
from tests.server.people import Server

RIGHT, WRONG = "def flip(x):\n    return -x\n", "def flip(x):\n    return x\n"
CANVAS = "Student,ID,SIS Login ID,hw1 (9),Quiz (8)\nPoints Possible,,,{},5\nAnn,101,ann,,\n"


def words(response):
    """What the page says. It never names a command or an option."""
    body = response.text.partition("<body")[2]
    text = " ".join(html.unescape(re.sub(r"<[^>]+>", " ", body)).split())
    assert not re.search(r"--[a-z]|mlkata (grade|adjust|export|release|undo)", text), text
    return text


def answer(teacher, question, **fields):
    """Sends a question's form again, without its files."""
    action, form = re.search(
        r'(?s)action="([^"]+)">(.*?name="kept".*?)</form>',
        question.text[question.text.index('role="alert"') :],
    ).groups()
    hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form)
    return teacher.post(action, **{x: html.unescape(y) for x, y in hidden if x != "csrf"} | fields)


def upload(teacher, files, roster=None, **fields):
    content = (
        files if isinstance(files, bytes) else zipped((x, y.encode()) for x, y in files.items())
    )
    sent = {"file": ("work.zip", content)} | (
        {"roster": ("r.csv", roster.encode())} if roster else {}
    )
    return teacher.post("/downloads", sent, **fields)


def set_roster(teacher, text):
    return teacher.post("/students/roster", {"file": ("roster.csv", text.encode())})


def edit(path, old, new):
    assert old in (text := path.read_text())
    path.write_text(text.replace(old, new))


def test_each_front_has_words_for_every_need_and_every_hold():
    assert instructor_jobs.ADVICE.keys() == options.ADVICE.keys()


def test_canvas_over_usernames_is_said_matched_regraded_exported_and_undone(own_server):
    teacher = own_server.instructor
    set_roster(teacher, "username\nann\nbob\n")
    question = upload(teacher, {"leeann_101_51_a.py": WRONG})
    assert 'Fill in "Assignment"' in words(question)
    said = words(answer(teacher, question, name="hw1"))
    assert "not on the roster: 101" in said and '"Set the roster"' in said
    assert "not on the roster: 101" in words(teacher.get("/class/hw1"))
    assert "would read that they handed in nothing" in words(
        teacher.post("/class/hw1/state", change="publish")
    )
    assert "Joined: 101 is ann" in words(set_roster(teacher, CANVAS.format(4) + "Bob,102,bob,,\n"))
    assert own_server.grades() == {"ann": "0", "bob": "missing"}

    edit(reference := own_server.home / "reference/signs.py", "0 - x", "0 + x")
    question = teacher.post(
        "/class/hw1/exports", {"file": ("s.csv", CANVAS.format("").encode())}, kind="sheet"
    )
    assert (
        's.csv does not say what hw1 (9) is out of. If it is a column of points, fill in "Out of"'
        in words(question)
    )
    assert "Filled in 1 cell" in words(answer(teacher, question, out_of="25"))
    assert "Ann,101,ann,25.00\n" in teacher.get("/class/hw1/exports/s-filled.csv").text

    edit(reference, "0 + x", "0 - x")
    teacher.post("/class/hw1/grading")
    own_server.wait_for_grading()
    assert "ann 4 0" in words(teacher.get("/class/hw1/grading"))

    page = teacher.get("/history")
    assert "Takes back: Set the roster roster.csv" in words(page) and "ann 0 4" in words(page)
    change = re.search(r'name="change" value="(\d+)"', page.text)[1]
    assert "Took back: Set the roster" in words(teacher.post("/history/undo", change=change))
    assert "by now another" in words(teacher.post("/history/undo", change=change))
    assert own_server.grades() == {"101": "0", "ann": "missing", "bob": "missing"}

    question = teacher.post("/class/hw1/removal")
    assert "removes hw1 with the work of 1 student" in words(question)
    assert "Removed hw1" in words(answer(teacher, question, confirmed="yes"))
    assert teacher.get("/class/hw1").status_code == 404


@pytest.mark.parametrize("is_apart", [False, True])
def test_moodle_under_a_late_policy(own_server, is_apart):
    teacher = own_server.instructor
    day, time = str(moodle.DUE).split()
    terms = {"date": day, "time": time, "zone": str(moodle.ZONE), "late_percent_per_day": "10"}
    assert "are saved" in words(teacher.set_terms("hw1", **terms))
    people = [Participant(1, "Ann Lee", RIGHT), Participant(2, "Bob Ray", RIGHT, 25.5)]
    sheet = moodle.worksheet(people)
    said = words(upload(teacher, moodle.download(people), None if is_apart else sheet, name="hw1"))
    if is_apart:
        assert "Pending: 2 students. Give the current worksheet to" in said
        for path in ("/class/hw1", "/class/hw1/review", "/class/hw1/student?id=Ann Lee"):
            assert "worksheet" in words(teacher.get(path))
        assert "Bob Ray pending 3.2" in words(set_roster(teacher, sheet))
    assert own_server.grades() == {"Ann Lee": "4", "Bob Ray": "3.2"}
    assert "Bob Ray 3.2 8" in words(teacher.set_terms("hw1", **{"points.flip": "10"}))
    change = re.search(r'name="change" value="(\d+)"', teacher.get("/history").text)[1]
    assert "Bob Ray 8 3.2" in words(teacher.post("/history/undo", change=change))


def test_a_short_roster_is_asked_and_those_whom_it_drops_cannot_hand_in(own_server):
    teacher, people = own_server.instructor, [own_server.student() for _ in range(5)]
    assert own_server.student("added").get("/work/hw1").status_code == 200
    page = teacher.get("/class/hw1")
    assert "added" in words(page) and "/class/hw1/student?id=added" in page.text
    question = set_roster(teacher, "id\nstudent001\n")
    assert question.status_code == 409 and "drops 5 of the 6 students" in words(question)
    assert people[1].hand_in("return x").status_code == 200
    assert "No longer on it, with their work kept" in words(
        answer(teacher, question, confirmed="yes")
    )
    refused = people[1].hand_in("return -x")
    assert refused.json()["error"].endswith("roster of this class. Nothing was handed in.")
    assert people[0].hand_in("return -x").status_code == 200


def test_a_card_shows_the_manual_score_beside_the_judge_s(server):
    person = server.student()
    person.hand_in("return x")
    server.wait_for_grading()
    said = words(
        server.instructor.post(f"/class/hw1/student?id={person.id}", **{"score.flip": "3"})
    )
    assert "3 of 4, by hand (instructor; the judge: failed, 0 of 4)" in said


def test_a_slip_in_one_file_takes_that_assignment_alone_from_the_home_pages(own_server):
    person = own_server.student()
    edit(own_server.folder / "assignments/hw0.toml", "day = 0", "day = ten")
    home = own_server.instructor.get("/")
    assert "hw0.toml" in words(home) and "/class/hw1" in home.text
    said = words(person.get("/"))
    assert "hw0 This cannot be shown now" in said and "hw1" in said and "toml" not in said


def test_an_empty_class_is_served_on_the_course_that_is_named(released, tmp_path):
    (server := Server(tmp_path)).start("--course", released / "course")
    try:
        upload(server.instructor, {"ann.py": RIGHT, "bob.py": WRONG}, name="hw1")
        assert server.grades() == {"ann": "4", "bob": "0"}
    finally:
        server.stop()
