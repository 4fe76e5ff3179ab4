import io
import json

import pytest

from tests.questions.quiz import COURSE, PICTURE, SECRETS, area_in, filled, mlkata, unzipped
from tests.server.people import JSON, Server
from tests.server.test_in_a_browser import MARKUP, phone  # noqa: F401


@pytest.fixture(scope="module")
def server(tmp_path_factory, write_files):
    home = write_files(tmp_path_factory.mktemp("served"), COURSE)
    mlkata(home, "release", "hw1", "--only", "quiz", "--course", ".")
    mlkata(home, "release", "hw2", "--only", "quiz", "--course", ".", "--notebooks")
    (running := Server(home)).start()
    yield running
    running.stop()
    assert "Traceback" not in running.log.read_text()


def download(student, name):
    files = unzipped(io.BytesIO(student.get(f"/work/{name}/release.zip").content))
    assert not [x for x in SECRETS if x in "".join(files.values())]
    return next(text for path, text in files.items() if "02_quiz/quiz." in path)


def send(student, name, **files):
    sent = [("files", (path.replace("_", "."), text.encode())) for path, text in files.items()]
    return student.post(f"/work/{name}", sent, JSON)


def test_each_student_is_graded_on_a_draw_of_their_own(server):
    ann, bob, cy, di = map(server.student, ["ann", "bob", "cy", "di"])
    shared = unzipped(server.folder / "releases/hw1.zip")["hw1/02_quiz/quiz.py"]
    own = {student: download(student, "hw1") for student in (ann, bob, cy)}
    assert len({area_in(text) for text in [shared, *own.values()]}) == 4
    assert download(ann, "hw1") == own[ann]
    for student, text in {ann: own[ann], bob: own[ann], cy: shared, di: shared}.items():
        assert send(student, "hw1", quiz_py=filled(text)).status_code == 200
        assert {item["status"] for item in student.public(1)["results"]} == {"answered"}
    assert "0 of 8, 5 answered" in ann.get("/work/hw1").text
    server.wait_for_grading()
    students = json.loads(mlkata(server.home, "grade", "--assignment", "hw1", "--json"))["students"]
    found = {item["student"]: item["results"][3]["status"] for item in students}
    assert found == {"ann": "passed", "bob": "review", "cy": "review", "di": "passed"}

    assert send(ann, "hw1", why_pdf="%PDF").json()["lacking"] == [
        "bits",
        "metric",
        "convex",
        "area",
    ]
    assert send(ann, "hw1", quiz_py=own[ann]).status_code == 400
    assert send(server.student("ed"), "hw1", essay_pdf="%PDF").status_code == 200


def test_a_team_has_one_draw(server):
    mlkata(server.home, "release", "pair", "--only", "quiz", "--course", ".")
    path = server.folder / "assignments/pair.toml"
    path.write_text(path.read_text().replace("teams = false", "teams = true"))
    gus, hal = map(server.student, ["gus", "hal"])
    for student in (gus, hal):
        server.instructor.post("/students/team", id=student.id, name="pair", team="red")
    assert download(gus, "pair") == (text := download(hal, "pair"))
    send(hal, "pair", quiz_py=filled(text))
    server.wait_for_grading("pair")
    shown = json.loads(mlkata(server.home, "grade", "--assignment", "pair", "--json"))["students"]
    assert [x["results"][3]["status"] for x in shown if x["team"]] == ["passed", "passed"]


def test_the_marker_and_the_student_see_the_written_answer(server, phone):  # noqa: F811
    student = server.student("fay")
    notebook = json.loads(filled(download(student, "hw2"), bits=0.673))
    notebook["cells"][-2] |= {
        "source": f"Noise, as $x^2$ shows. {MARKUP}\n\n![plot](attachment:plot.png)",
        "attachments": {"plot.png": {"image/png": PICTURE}},
    }
    send(student, "hw2", quiz_ipynb=json.dumps(notebook), why_pdf="%PDF drawing")
    assert server.grades("hw2")["fay"] == "pending"

    def look(page):
        card = page.locator("section", has=page.locator("h3", has_text="why"))
        assert MARKUP in card.locator("div.writing").first.inner_text()
        assert card.locator("img").evaluate_all("all => all.map(x => x.naturalWidth)") == [1]
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        with page.expect_download() as saved:
            card.get_by_role("link", name="why.pdf").click()
        assert saved.value.path().read_text() == "%PDF drawing"
        return card

    marking = phone(server.instructor.link)
    marking.goto(f"{server.address}/class/hw2/student?id=fay")
    assert "MODEL" in (card := look(marking)).text_content()
    card.get_by_label("Score").fill("2")
    marking.get_by_role("button", name="Save").click()
    assert "moved from pending to 5" in marking.get_by_role("status").inner_text()
    assert server.instructor.post("/class/hw2/state", change="publish").status_code == 200
    feedback = phone(student.link)
    feedback.goto(f"{server.address}/work/hw2/feedback")
    look(feedback)
    assert [x for x in SECRETS if x in feedback.content()] == ["0.673", "NATS"]
