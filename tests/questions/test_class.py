"""A release, and the routes by which its answers are graded."""

import contextlib
import json
import shutil
import subprocess
import sys

import nbformat
import pytest

from tests.classroom.test_lone_notebooks import kernel_in
from tests.cluster.machines import Cluster
from tests.integrations.gradescope.layout import hand_in, stand_in_for_setup, unpack
from tests.integrations.nbgrader.courses import CourseFolder
from tests.programs import ENVIRONMENT
from tests.questions.quiz import PICTURE, SECRETS, area_in, filled, mlkata, statuses, unzipped

RIGHT = dict.fromkeys(["bits", "metric", "convex", "area"], "passed") | {"why": "review"}
WRONG = {"bits": 0.673, "metric": "'a'", "convex": "'a'", "area": 1}


def release(home, *options):
    mlkata(home, "release", "hw", "--only", "quiz", "--course", ".", *options)
    shutil.unpack_archive(file := home / "mlkata-class/releases/hw.zip", home)
    assert not [x for x in SECRETS if x in "".join(unzipped(file).values())]
    return home / "hw"


def grade(home, *options):
    found = json.loads(mlkata(home, "grade", *options, "--json"))["students"]
    return {item["student"]: statuses(json.dumps(item)) for item in found}


def test_a_release_tells_nothing_and_fails_nothing_that_is_answered(home):
    file = (folder := release(home)) / "02_quiz/quiz.py"
    stub, told = file.read_text(), []
    for values in ({}, WRONG):
        file.write_text(filled(stub, **values))
        result = json.loads(mlkata(folder, "check", "--json"))
        told.append([item | {"message": item["message"][-38:]} for item in result["results"]])
    assert told[0] == told[1]
    assert {(item["status"], item["score"]) for item in told[0]} == {("answered", 0)}
    assert "5 answered, for up to 8 points more." in mlkata(folder, "submit")
    assert "graded on the numbers that you were given" in mlkata(folder, "draw", "area", status=2)
    file.write_text(filled(stub, bits="'1,500'"))
    command = [sys.executable, "-m", "pytest", "-q"]
    done = subprocess.run(command, cwd=folder, env=ENVIRONMENT, capture_output=True, text=True)
    assert "'1,500' may mean 1.5 or 1500" in done.stdout
    assert "1 failed, 4 skipped" in done.stdout

    (home / "why.pdf").write_bytes(b"%PDF")
    file.unlink()
    assert "Wrote" in mlkata(home, "submit", "why.pdf", "--course", folder / ".assignment")


def test_grade_and_dask_go_by_the_stored_draw(home, write_files, tmp_path):
    mlkata(home, "build")
    stub = (release(home) / "02_quiz/quiz.py").read_text()
    assert (release(home) / "02_quiz/quiz.py").read_text() == stub
    shutil.copytree(home / "hw", home / "inbox/untouched")
    work = {
        "right/quiz.py": filled(stub),
        "wrong/quiz.py": filled(stub, **WRONG),
        "bare/work.py": f"area = {area_in(stub)}\n",
        "other/quiz.py": (home / "solutions/02_quiz/quiz.py").read_text(),
    }
    write_files(home / "inbox", work)
    untouched = dict.fromkeys(RIGHT, "todo")
    wanted = {
        "right": RIGHT,
        "wrong": RIGHT | dict.fromkeys(WRONG, "failed"),
        "bare": untouched | {"area": "passed"},
        "other": RIGHT | {"area": "review"},
        "untouched": untouched,
    }
    assert grade(home, "inbox") == wanted
    generator = home / "course/02_quiz/generators.py"
    generator.write_text(generator.read_text().replace("100,", "200,"))
    with contextlib.ExitStack() as stack:
        cluster = Cluster(tmp_path, stack)
        with cluster.worker("one"):
            assert grade(home, "--cluster", cluster.address) == wanted


def test_a_mark_lasts_while_the_answer_does(home, write_files):
    stub = (release(home, "--notebooks") / "02_quiz/quiz.ipynb").read_text()
    essay = " ".join(f"Sentence {word} says that a deep tree fits noise." for word in "abcdefghij")

    def why(**files):
        write_files(home / "inbox", files)
        students = json.loads(mlkata(home, "grade", "inbox", "--assignment", "hw", "--json"))[
            "students"
        ]
        return {x["student"]: (x["pending"], x["results"][-1]["score"]) for x in students}

    long = filled(stub).replace("It learns the noise.", f"<b>{essay}</b>")
    work = {"ann/quiz.ipynb": long, "bob/quiz.ipynb": long, "cy/why.pdf": "%PDF one"}
    assert why(**work) == dict.fromkeys(["ann", "bob", "cy"], (1, 0))
    mlkata(home, "export")
    assert "Sentence j" in (home / "mlkata-class/reports/hw/similarity.html").read_text()
    page = (home / "mlkata-class/reports/hw/feedback/ann.html").read_text()
    assert "&lt;b&gt;Sentence a" in page
    assert "MODEL" not in page
    for student in ("ann", "bob", "cy"):
        mlkata(home, "adjust", student, "why", "--score", 2)
    picture = f"noise.</b> ![](data:image/png;base64,{PICTURE})"
    work = {
        "ann/quiz.ipynb": long.replace("0.971", "0.5"),
        "bob/quiz.ipynb": long.replace("noise.</b>", picture),
        "cy/why.pdf": "%PDF two",
    }
    assert why(**work) == {"ann": (0, 2), "bob": (1, 0), "cy": (1, 0)}
    lacking = long.replace("bits = 0.971", "bits = None")
    assert why(**{"ann/quiz.ipynb": lacking})["ann"] == (1, 2)


def test_a_download_brings_the_questions_that_it_attempts(home, write_files):
    work = {"ann/work.py": 'bits = 0.5\nmetric = "euclidean"\n', "bob/why.pdf": "%PDF"}
    write_files(home / "inbox", work)
    assert list(grade(home, "inbox", "--course", ".")["ann"]) == ["bits", "why"]


def test_a_class_is_attempted_once_a_method_is_written(home, write_files):
    tally = 'class Tally:\n    """Counts."""\n\n    def total(self):\n        {}\n'
    test = "def test_Tally(student):\n    assert student.Tally().total() == 0\n"
    write_files(
        home,
        {
            "course/03_tally/lesson.md": "# Tally\n",
            "course/03_tally/checks.py": test,
            "reference/tally.py": tally.format("return 1 - 1"),
            "stubs/ann/work.py": tally.format("raise NotImplementedError") + "bits = 1\n",
            "work/ann/work.py": tally.format("return 0"),
            "work/bob/work.txt": tally.format("return 0"),
            "work/bob/work.py": "import math\n",
        },
    )
    assert grade(home, "stubs", "--course", ".") == {"ann": {"bits": "failed"}}
    found = grade(home, "work", "--assignment", "second")
    assert found == {"ann": {"Tally": "passed"}, "bob": {"Tally": "review"}}


def test_the_notebook_call_alone_and_with_the_whole_course(home):
    text = (release(home, "--notebooks") / "02_quiz/quiz.ipynb").read_text()
    mlkata(home, "start", "work", "--course", ".", "--notebooks")
    mlkata(home / "work", "draw", "area")

    def code_of(text):
        return [x.source for x in nbformat.reads(filled(text), 4).cells if x.cell_type == "code"]

    with kernel_in(home / "colab") as run:
        shown = run(*code_of(text))
        assert f"answered area  ?/1\n    Read as {area_in(text)}." in shown
        assert "todo     why  0/3\n    No answer is seen." in shown
        (home / "colab/quiz.ipynb").write_text(filled(text))
        assert "5 answered" in run("check()")
    assert set(statuses(mlkata(home, "check", "colab/quiz.ipynb", "--json")).values()) == {
        "answered"
    }
    assert grade(home, shutil.copytree(home / "colab", home / "inbox/ann").parent)["ann"] == RIGHT
    with kernel_in(home / "work/02_quiz") as run:
        run(*code_of((home / "work/02_quiz/quiz.ipynb").read_text()))
        shown = run("import numpy as np\nbits = np.log2([1.96])\nwhy = 'Noise.'", "check()")
        assert "4 of 5 exercises passed: 5 of 8 points. 1 answered" in shown


@pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")
def test_gradescope(home):
    stub = (release(home) / "02_quiz/quiz.py").read_text()
    mlkata(home, "export", "--gradescope")
    root = stand_in_for_setup(unpack(home / "mlkata-class", home / "autograder"))
    results = hand_in(root, filled(stub, metric="'a'", bits="0.9 + 0.07"))
    assert [test["score"] for test in results["tests"]] == [2, 0, 1, 1, 0]
    assert results["extra_data"] == {"pending": ["why"]}
    assert results["output"].count("\nanswered: ") == 5
    assert not [x for x in SECRETS if x in results["output"]]


def test_nbgrader(home):
    folder = CourseFolder(home)
    folder.configure('c.CourseDirectory.submitted_directory = "inbox"')
    folder.mlkata("source", "hw", "--only", "quiz", "--course", ".")
    folder.nbgrader("generate_assignment", "hw")
    files = [path for path in (home / "release").rglob("*") if path.is_file()]
    assert not [x for x in SECRETS for path in files if x in path.read_text()]
    area = area_in((home / "release/hw/quiz.ipynb").read_text())
    answers = {"bits": "bits = 0.971", "metric": "metric = 'a'", "convex": "convex = 'ac'"}
    work = folder.hand_in("ann", answers | {"area": f"area = {area}", "why": "Noise."})
    assert "passes all the tests" in folder.nbgrader("validate", work / "quiz.ipynb")
    assert set(statuses(mlkata(work, "check", "--json")).values()) == {"answered"}
    scores = {"test-bits": 2, "test-metric": 0, "test-convex": 1, "test-area": 1}
    wanted = {name: (score, False) for name, score in scores.items()}
    wanted["why"] = (None, True)
    folder.mlkata("autograde", "hw")
    assert folder.scores() == {"ann": wanted}
    folder.nbgrader("autograde", "hw", "--force")
    assert folder.scores() == {"ann": wanted}
    folder.nbgrader("export", "--exporter", "grader.integrations.nbgrader.pending.Export")
    assert (home / "grades.csv").read_text().splitlines()[1].split(",")[-2] == ""
