import io
import re
import tomllib
import zipfile

import pytest
from playwright.sync_api import expect

from tests.server.conftest import serving
from tests.server.people import Server, as_loaded

FLIP = {"take.flip": "yes", "points.flip": "4"}
DERIVATION = {"take.derive_sigmoid_grad": "yes", "points.derive_sigmoid_grad": "2"}


@pytest.fixture(scope="module")
def server(released, tmp_path_factory):
    """Each test brings its own assignment."""
    with serving(released, tmp_path_factory.mktemp("setting")) as running:
        yield running


def make(server, name, **fields):
    response = server.instructor.post("/new", name=name, attempt="latest", **FLIP | fields)
    assert "This is a draft" in response.text
    return server.folder / "assignments" / f"{name}.toml"


def files_in(response):
    with zipfile.ZipFile(io.BytesIO(response.content)) as archive:
        return {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}


def test_an_instructor_sets_the_first_assignment_of_an_empty_class(browser, tmp_path, request):
    (server := Server(tmp_path)).start()
    request.addfinalizer(server.stop)
    context = browser.new_context(viewport={"width": 360, "height": 740}, timezone_id="Asia/Tokyo")
    request.addfinalizer(context.close)
    (page := context.new_page()).goto(server.instructor.link)
    page.get_by_role("link", name="New assignment").click()
    page.get_by_label("Name", exact=True).fill("week 1")
    page.get_by_label("Filter").fill("gini code")
    page.keyboard.press("Enter")
    expect(page.get_by_label("entropy", exact=True)).to_be_hidden()
    page.get_by_label("Preview gini", exact=True).click()
    expect(page.locator(".offer details[open]")).to_contain_text("raise NotImplementedError")
    page.get_by_label("gini", exact=True).check()
    page.get_by_label("Points of gini", exact=True).fill("2.5")
    page.get_by_label("Filter").fill("entropy")
    page.get_by_label("entropy", exact=True).check()
    page.get_by_label("Points of entropy", exact=True).fill("1")
    page.get_by_label("entropy is a bonus", exact=True).check()
    expect(page.locator("#total")).to_have_text("2 exercises, 2.5 points + 1")
    page.get_by_label("Day", exact=True).fill("2099-03-02")
    page.get_by_label("Percent lost a day").fill("10")
    page.get_by_label("Students get").select_option("notebooks")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    page.get_by_role("button", name="Save as a draft").click()
    expect(page.locator("h1")).to_have_text("week 1: set-up")

    terms = tomllib.loads((server.folder / "assignments" / "week 1.toml").read_text())
    assert (terms["points"], terms["bonus"]) == ({"entropy": 1, "gini": 2.5}, ["entropy"])
    assert (terms["due"], terms["late_percent_per_day"]) == ("2099-03-02 23:59 Asia/Tokyo", 10)
    student, tried = server.student(), files_in(server.instructor.get("/class/week 1/release.zip"))
    assert "week 1" not in student.get("/").text
    assert student.get("/work/week 1/release.zip").status_code == 404
    page.get_by_role("button", name="Release").click()
    expect(page.get_by_role("button", name="Close hand-ins")).to_be_visible()
    assert files_in(student.get("/work/week 1/release.zip")) == tried
    assert "09_trees/trees.ipynb" in tried


def test_without_script_a_whole_chapter_is_taken_and_no_solution_is_previewed(server):
    assert "0 - x" not in re.sub("<.*?>", "", server.instructor.get("/new").text)
    fields = {"all.01_signs": "yes", "points.flip": "3", "points.derive_sigmoid_grad": "2"}
    server.instructor.post("/new", name="whole", attempt="best", teams="yes", **fields)
    terms = tomllib.loads((server.folder / "assignments" / "whole.toml").read_text())
    assert (terms["points"], terms["attempt"], terms["teams"]) == ({"flip": 3}, "best", True)


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        ({"name": "HW1"}, "already has hw1"),
        ({"name": "../x"}, "cannot name a file"),
        ({"zone": "Mars/Olympus"}, "no time zone"),
        ({"zone": ""}, "needs its time zone"),
        ({"points.flip": "-1"}, "flip needs a number"),
        ({"take.flop": "yes", "points.flop": "1"}, "no exercise"),
    ],
)
def test_a_slip_is_named_and_what_was_typed_is_kept(server, slip, cause):
    fields = {"name": "slip", "date": "2099-01-02", "zone": "UTC", "attempt": "best", **FLIP}
    before = set((server.folder / "assignments").iterdir())
    response = server.instructor.post("/new", **fields | slip)
    assert response.status_code in (400, 409) and cause in response.text
    assert 'value="2099-01-02"' in response.text
    assert 'name="take.flip" value="yes" checked' in response.text
    assert set((server.folder / "assignments").iterdir()) == before


def test_the_file_stays_as_written_and_an_edit_of_it_is_not_overwritten(server):
    file, teacher = make(server, "edited"), server.instructor
    text = file.read_text().replace('due = ""', "due = 2099-01-02T10:00:30+05:30  # agreed")
    file.write_text(text := f'install_from = "mlkata==1"\n{text}')
    assert server.instructor.set_terms("edited").status_code == 200 and file.read_text() == text

    loaded = as_loaded(teacher.get("/class/edited/terms"))
    file.write_text(text := text.replace("flip = 4", "flip = 7"))
    refused = teacher.post("/class/edited/terms", **loaded | {"grace_minutes": "15"})
    assert refused.status_code == 409 and "flip went from 4 to 7" in refused.text
    assert 'name="grace_minutes" value="15"' in refused.text
    assert 'name="points.flip" value="7"' in refused.text and file.read_text() == text
    teacher.post("/class/edited/terms", **as_loaded(refused) | {"grace_minutes": "15"})
    assert file.read_text() == text.replace("grace_minutes = 0", "grace_minutes = 15")


def test_exercises_change_after_the_release_and_the_zip_follows(server):
    file, teacher, student = make(server, "later"), server.instructor, server.student()
    teacher.post("/class/later/state", change="release")
    student.hand_in("return -x", to="later")
    assert server.grades("later")[student.id] == "4"

    assert "The zip is made anew" in server.instructor.set_terms("later", **DERIVATION).text
    assert b"derive_sigmoid" in files_in(student.get("/work/later/release.zip"))["README.md"]
    assert server.grades("later")[student.id] == "4"
    asked = server.instructor.set_terms("later", without=FLIP, confirmed="another")
    assert asked.status_code == 409 and "has been graded with flip" in asked.text
    server.instructor.set_terms("later", without=FLIP, confirmed="flip")
    assert server.grades("later")[student.id] == "0"

    assert "out of date" not in teacher.get("/class/later/setup").text
    file.write_text(file.read_text() + "flip = 9\n")
    assert "The zip is out of date" in teacher.get("/class/later/setup").text
    assert "out of date" not in teacher.post("/class/later/state", change="release").text


def test_a_change_to_the_course_marks_the_zip_if_it_would_change_it(own_server):
    teacher, chapter = own_server.instructor, own_server.folder.parent / "course/01_signs"
    checks = chapter / "checks.py"
    checks.write_text(checks.read_text().replace("987654", "456789"))  # a hidden case
    assert "out of date" not in teacher.get("/class/hw1/setup").text
    (chapter / "lesson.md").write_text("# Signs\n\nMinus times minus is plus.\n")
    assert "the course or mlkata has changed" in teacher.get("/class/hw1/setup").text
    assert "out of date" not in teacher.post("/class/hw1/state", change="release").text
    checks.write_text(checks.read_text().replace("public(1)", "public(2)"))
    assert "the course or mlkata has changed" in teacher.get("/class/hw1/setup").text


def test_switches_and_slip_days_are_changes_in_the_history(server):
    teacher = server.instructor
    assert "Show names" in teacher.post("/class/hw0/state", change="hide names").text
    assert "Take requests" in teacher.post("/class/hw0/state", change="close requests").text
    assert teacher.post("/policy", seen="0", slip_days="3").status_code == 200
    late = teacher.post("/policy", seen="0", slip_days="5")
    assert late.status_code == 409 and "has set 3" in late.text and 'value="5"' in late.text
    assert "slip_days = 3" in (server.folder / "class.toml").read_text()
    history = teacher.get("/history").text
    assert all(x in history for x in ("Hid names", "hw0 for regrade requests", "3 slip days"))
