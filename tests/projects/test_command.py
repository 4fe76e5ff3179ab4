"""`mlkata project`, on a course that has no machine learning in it."""

import sys

import pytest
from click.testing import CliRunner

from grader.cli import cli
from grader.course import load_course
from grader.errors import GraderFault, InputError
from grader.projects import running
from grader.projects.catalogue import course_projects

DOUBLE = "def double(x):\n    return 2 * x\n"
QUADRUPLE = "def quadruple(x):\n    return double(double(x))\n"
PROJECT = '''"""Growth.

The numbers are synthetic.
"""
from grader.checks import as_number

def run(student, figure):
    yield "It begins."
    figure.subplots().plot([1000, result := as_number(student.quadruple(1000))])
    yield f"It grows to {result:g}."
'''
COURSE = {
    "course/course.toml": 'name = "sums"\nreference = "../reference"',
    "course/01_sums/lesson.md": "# Sums",
    "course/01_sums/exercises.toml": '[quadruple]\nuses = ["double"]',
    "course/01_sums/checks.py": "".join(
        f"def test_{name}(student):\n    student.{name}.check(lambda rng: iter(range(20)))\n"
        for name in ("double", "quadruple")
    ),
    "course/01_sums/project_growth.py": PROJECT,
    "reference/sums.py": (DOUBLE + QUADRUPLE).replace(":\n", ':\n    """Return it."""\n'),
}


def invoke(*args):
    arguments = list(map(str, args))
    return CliRunner().invoke(cli, arguments, standalone_mode=False, catch_exceptions=False)


@pytest.fixture
def work(tmp_path, write_files, monkeypatch):
    """The chapter's folder in a new workspace, which is the current folder."""
    write_files(tmp_path / "sums", COURSE)
    invoke("start", tmp_path / "work", "--course", tmp_path / "sums")
    monkeypatch.chdir(tmp_path / "work")
    return tmp_path / "work" / "01_sums"


def test_with_no_name_it_lists(work):
    assert invoke("project").output == "growth  sums  Growth\n"


def test_it_prints_the_findings_and_draws_into_the_chapters_folder(work, mlkata):
    (work / "sums.py").write_text(DOUBLE + QUADRUPLE)
    (elsewhere := work.parent / "notes").mkdir()
    done = mlkata("project", "growth", cwd=elsewhere)
    assert (done.returncode, done.stderr) == (0, "")
    assert "synthetic" in done.stdout and "It grows to 4000." in done.stdout
    assert (work / "project_growth.png").read_bytes().startswith(b"\x89PNG")


def on_large(code):
    return f"def quadruple(x):\n    if x > 99:\n        {code}\n    return 4 * x\n"


@pytest.mark.parametrize(
    ("answers", "blamed", "words"),
    [
        (None, "quadruple", "Not started"),
        (on_large("pass").replace("4", "5"), "quadruple", "should be"),
        # The check of quadruple passes here, with the course's double.
        (DOUBLE.replace("2", "3") + QUADRUPLE, "double", "should be"),
        (on_large("1 / 0"), "quadruple", "sums.py, line 3"),
        (on_large("return 'many'"), "quadruple", "should be a number"),
        (on_large("return object()"), "quadruple", "type object"),
        (on_large("while True: pass"), "quadruple", "still running"),
    ],
)
def test_a_fault_is_named_and_nothing_is_shown(work, monkeypatch, answers, blamed, words):
    monkeypatch.setattr(running, "SECONDS", 0.2)
    if answers:
        (work / "sums.py").write_text(answers)
    result = invoke("project", "growth")
    assert result.return_value == 1
    assert words in result.output and f"mend {blamed}, then" in result.output
    assert "It begins" not in result.output and not list(work.parent.rglob("*.png"))


def test_a_helper_that_is_not_called_need_not_be_done(work):
    (work / "sums.py").write_text(on_large("pass"))
    assert invoke("project", "growth").return_value == 0


def test_without_matplotlib_it_gives_the_install_command(work, monkeypatch):
    (work / "sums.py").write_text(DOUBLE + QUADRUPLE)
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(InputError, match=r"pip install .*\[plots\]"):
        invoke("project", "growth")


@pytest.mark.parametrize("name", ["Growht", "sums"])
def test_a_near_name_or_a_chapters_gets_a_suggestion(work, name):
    with pytest.raises(InputError, match="Did you mean growth"):
        invoke("project", name)


@pytest.mark.parametrize(
    ("old", "new", "error", "words"),
    [
        ("figure.subplots", "figure.subplods", GraderFault, "project_growth.py:9"),
        ("student.quadruple", "student.triple", InputError, "triple is no exercise"),
        ("def run", "def run run", InputError, "project_growth.py:7"),
        ('"""Growth', 'x = """Growth', InputError, "docstring"),
    ],
)
def test_a_fault_of_the_project_is_not_the_learners(work, tmp_path, old, new, error, words):
    (work / "sums.py").write_text(DOUBLE + QUADRUPLE)
    (tmp_path / "sums/course/01_sums/project_growth.py").write_text(PROJECT.replace(old, new))
    with pytest.raises(error, match=words):
        invoke("project", "growth")


def test_a_course_gets_the_bundled_projects_whose_exercises_it_takes(tmp_path, write_files):
    settings = 'name = "part"\nreference = "../reference"\ntake = ["knn_predict", "ensembles"]'
    write_files(tmp_path, {"course/course.toml": settings, "reference/.keep": ""})
    assert [project.name for project in course_projects(load_course(tmp_path))][:1] == [
        "digits_knn"
    ]
    assert "boosting" not in [project.name for project in course_projects(load_course(tmp_path))]
