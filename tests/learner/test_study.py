"""The core path, and a lesson's pictures wherever the lesson goes."""

import json
import re
import zipfile

import pytest

from grader.course import load_course
from grader.course.study_order import in_lesson_order, next_to_do
from grader.learner.starting import start
from tests.projects.test_command import COURSE, DOUBLE, invoke

PICTURE = b"\x89PNG\r\n\x1a\n\0 a line"
LESSON = "# Sums\n\n![A line](figures/line.png)\n\n<!-- exercises: warm_up, double -->\n"
FILES = COURSE | {
    "course/01_sums/lesson.md": LESSON,
    "course/01_sums/exercises.toml": '[double]\ncore = false\ndifficulty = "hard"\n',
    "course/01_sums/questions.toml": '[warm_up]\nkind = "number"\nstatement = "1 + 1?"\nanswer = 2',
}


@pytest.fixture
def sums(tmp_path, write_files, monkeypatch):
    write_files(tmp_path / "sums", FILES)
    (tmp_path / "sums/course/01_sums/figures").mkdir()
    (tmp_path / "sums/course/01_sums/figures/line.png").write_bytes(PICTURE)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "sums"


def test_the_core_comes_first_in_the_lessons_order(sums):
    taught = in_lesson_order(load_course(sums).exercises)
    done, current = [], None
    while following := next_to_do(taught, done, current):
        done.append(current := following.id)
    assert done == ["warm_up", "quadruple", "double"]
    assert re.search(r"double +code +1 +hard, optional", invoke("list", "--course", sums).output)


def pictured(lesson):
    return (lesson.parent / re.search(r"\]\((.*)\)", lesson.read_text())[1]).read_bytes()


def test_a_picture_goes_with_its_lesson_and_is_nobodys_answer(sums, tmp_path):
    invoke("build", "--course", sums)
    invoke("start", "class/ada", "--course", sums)
    invoke("release", "hw", "--only", "sums", "--course", sums, "--class-dir", "mine")
    zipfile.ZipFile("mine/releases/hw.zip").extractall("class")
    for folder in (sums / "exercises", tmp_path / "class/ada", tmp_path / "class/hw"):
        assert pictured(folder / "01_sums/lesson.md") == PICTURE
    graded = json.loads(invoke("grade", "class", "--class-dir", "mine", "--json").stdout)
    assert {x["status"] for own in graded["students"] for x in own["results"]} == {"todo"}


def test_a_notebook_holds_the_picture_and_gets_a_newer_lesson(sums, tmp_path):
    start(tmp_path / "work", load_course(sums), notebooks=True)
    path = tmp_path / "work/01_sums/sums.ipynb"
    book = json.loads(path.read_text())
    assert "](data:image/png;base64," in "".join(book["cells"][0]["source"])
    book["cells"].append(book["cells"][-1] | {"source": DOUBLE, "id": "mine"})

    def upgraded(words):
        path.write_text(json.dumps(book))
        (sums / "course/01_sums/lesson.md").write_text(LESSON + words)
        start(tmp_path / "work", load_course(sums))
        cells = json.loads(path.read_text())["cells"]
        assert cells[1:] == book["cells"][1:]
        return "".join(cells[0]["source"])

    assert upgraded("More.").endswith("More.")
    book["cells"][0]["source"] = [*book["cells"][0]["source"], "My own note."]
    assert upgraded("Still more.").endswith("My own note.")


def test_a_course_keeps_an_id_that_a_taken_chapter_has_too(tmp_path, write_files):
    files = {name: text.replace("double", "gini") for name, text in COURSE.items()}
    files["course/course.toml"] += '\ntake = ["trees"]'
    course = load_course(write_files(tmp_path, files))
    assert course.ids["gini"].name == "sums" and course.ids["entropy"].name == "trees"
    assert "gini_index" not in course.ids
