"""A site as learners use it. Each start of Python takes seconds, so a test tells a whole story."""

import contextlib
import json
import shutil
import zipfile

import pytest
from playwright.sync_api import expect

from grader.course import load_course
from grader.kinds.handouts import chapter_files
from grader.learner.starting import start
from grader.results import DONE
from tests.programs import ROOT
from tests.questions.quiz import COURSE, area_in, mlkata, statuses
from tests.site.trials import Comparison, chapter_trials

DOUBLE = "def double(x):\n    return 2 * x"
SAMPLE = ("entropy", "simulated_annealing", "derive_sigmoid_grad")


def test_a_first_visit(context, visit, bundled_site, course, tmp_path):
    held = []
    context.route("**/python/mlkata-*", lambda route: held.append(route))
    visitor = visit(bundled_site)
    visitor.turn_to("trees", "entropy")
    expect(visitor.page.locator(".katex").first).to_be_visible()
    expect(visitor.page.get_by_text("Loading Python")).to_be_visible()
    visitor.type("def entropy(labels):\n    while True:\n        pass")
    context.unroute_all(behavior="ignoreErrors")
    visitor.page.reload()
    expect(visitor.editor).to_contain_text("while True")

    expect(visitor.press_check("timeout")).to_contain_text("Look for a loop that never ends")

    start(tmp_path, course)
    with contextlib.closing(Comparison(visitor, tmp_path)) as comparison:
        for exercise in course.select(SAMPLE):
            trials = [x for x in chapter_trials(exercise.chapter) if x.id == exercise.id]
            assert comparison.differences(exercise.chapter, trials[:3]) == []


def test_a_release_is_answered_in_two_tabs_and_handed_in(
    visit, quiz, quiz_release, quiz_site, www, tmp_path
):
    first, second = visit(quiz_site), visit(quiz_site)
    first.turn_to("sums", "double")
    first.type(DOUBLE)
    first.press_check("passed")
    area = area_in((quiz_release / "02_quiz/quiz.py").read_text())
    # Both are in one file, and neither tab waits for the other.
    for visitor, name, text in [(first, "bits", "0.971"), (second, "area", str(area))]:
        request = {"op": "save", "id": name, "base": "", "text": text}
        visitor.page.evaluate("request => { globalThis.saving = mlkata.call(request) }", request)
    assert [x.page.evaluate("saving")["text"] for x in (first, second)] == ["0.971", str(area)]
    assert second.text("double") == DOUBLE

    shutil.copytree(quiz_site, www / "another class")
    assert set(visit(www / "another class").call("progress")["standings"].values()) == {"todo"}

    (tmp_path / "in").mkdir()
    zip_file = first.download(tmp_path / "in/ada.zip")
    course = ("--course", quiz)
    checked = mlkata(tmp_path, "check", zip_file, *course, "--only", "double,bits", "--json")
    assert statuses(checked) == {"double": "passed", "bits": "passed"}
    (student,) = json.loads(mlkata(quiz, "grade", tmp_path / "in", "--json"))["students"]
    passed = {item["id"] for item in student["results"] if item["status"] == "passed"}
    assert passed == {"double", "bits", "area"}


@pytest.mark.site
def test_work_comes_in_and_displaces_none_unasked(visit, quiz_site, quiz_release, tmp_path):
    visitor, theirs = visit(quiz_site), "def double(x):\n    return x * 2"
    visitor.save("double", DOUBLE)
    visitor.save("bits", "0.5")
    stubs = {"hw1/02_quiz/quiz.py": (quiz_release / "02_quiz/quiz.py").read_text()}
    assert "holds no answer" in visitor.bring(stubs)["error"]
    assert "cannot be read" in visitor.call("import", zip="UEsDBA==", may_replace=[])["error"]
    assert "leads out" in visitor.bring({"../a.py": theirs})["error"]
    files = stubs | {"hw1/mine.py": theirs, "hw1/why.md": "Noise.", "hw1/mlkata.toml": "format = 9"}
    assert visitor.bring(files) == {"would_replace": ["double"]}
    assert visitor.text("double") == DOUBLE

    with zipfile.ZipFile(tmp_path / "theirs.zip", "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    visitor.turn_to("sums", "double")
    visitor.page.on("dialog", lambda dialog: dialog.accept())
    visitor.page.locator("input[type=file]").set_input_files(tmp_path / "theirs.zip")
    expect(visitor.editor).to_contain_text("x * 2")
    assert visitor.text("bits") == "0.5"
    assert visitor.call("check", id="double")["status"] == "passed"

    with zipfile.ZipFile(visitor.download(tmp_path / "out.zip")) as archive:
        (copy,) = (name for name in archive.namelist() if name.startswith(".mlkata/replaced/"))
        assert DOUBLE in archive.read(copy).decode()
        assert archive.read("why.md") == b"Noise."
        archive.extractall(folder := shutil.copytree(quiz_release, tmp_path / "hw1"))
    checked = mlkata(folder, "check", "--only", "double", "--json")
    assert statuses(checked) == {"double": "passed"}


@pytest.mark.site
def test_work_outlasts_a_rebuild_that_adds_an_exercise(visit, www, tmp_path, write_files):
    mlkata(write_files(tmp_path, COURSE), "site", www / "growing", "--with-solutions")
    visitor = visit(www / "growing")
    visitor.save("double", DOUBLE)
    more = {
        "reference/sums.py": '\n\ndef half(x):\n    """Return x / 2."""\n    return x / 2\n',
        "course/01_sums/checks.py": "\n\ndef test_half(student):\n    student.half.check([1, 2])\n",
    }
    write_files(tmp_path, {name: COURSE[name] + text for name, text in more.items()})
    mlkata(tmp_path, "site", www / "growing", "--with-solutions")
    visitor.page.goto(f"{visitor.url}index.html")
    assert visitor.text("double") == DOUBLE
    assert "Return x / 2." in visitor.text("half")
    assert visitor.check("half", "def half(x):\n    return 0.5 * x")["status"] == "passed"


@pytest.mark.site
def test_a_failed_download_fails_nobody_and_loses_nothing(context, visit, bundled_site):
    visitor = visit(bundled_site)
    context.route("**/python/pytest-*", lambda route: route.abort())
    visitor.turn_to("trees", "entropy")
    visitor.type("def entropy(labels):\n    return 0.25")
    visitor.page.keyboard.press("Control+Enter")
    expect(visitor.page.locator(".outcome")).to_contain_text("Go online")
    assert visitor.page.locator(".verdict").count() == 0
    context.unroute_all()
    visitor.page.reload()
    expect(visitor.editor).to_contain_text("return 0.25")
    visitor.press_check("failed")


@pytest.mark.site
def test_nobody_fails_for_what_a_browser_lacks(visit, www, tmp_path, write_files):
    settings = {"course/course.toml": 'name = "quiz"\npackages = ["numpy", "scipy"]\n'}
    mlkata(write_files(tmp_path, COURSE | settings), "site", www / "scipy", "--with-solutions")
    visitor = visit(www / "scipy")
    cases = [
        ("from scipy import special\n    return 2 * x", "review", "lacks scipy"),
        ("import numpy\n    return int(numpy.int_(x) * 2**41 // 2**40)", "review", "32 bits"),
        ("import pandas\n    return 2 * x", "error", "pandas"),
        ("return 3 * x", "failed", "should be"),
    ]
    for body, status, told in cases:
        mark = visitor.check("double", f"def double(x):\n    {body}")
        assert (mark["status"], told in mark["message"]) == (status, True), mark


@pytest.mark.site
@pytest.mark.parametrize("is_release", [False, True])
def test_an_assignment_for_pandas_waits(visit, www, release, tmp_path, is_release):
    example = load_course(ROOT / "examples/dataframes")
    only = ",".join(chapter.name for chapter in example.chapters)
    folder = release(tmp_path, only, "--course", example.folder) if is_release else example.folder
    told = mlkata(folder, "site", site := www / f"frames{is_release}", "--with-solutions")
    visitor = visit(site)
    assert visitor.bring(chapter_files(example.exercises, solved=True)) == {}
    marks = [
        visitor.call("check", id=x.id) for x in example.exercises if x.kind in ("code", "variable")
    ]
    assert {mark["status"] for mark in marks} - set(DONE) == {"review"}
    for mark in (item for item in marks if item["status"] == "review"):
        assert mark["id"] in told and "This site lacks" in mark["message"]
