import pytest

from grader.authoring.build import build
from grader.authoring.verify import verify
from grader.course import load_course
from grader.errors import InputError

CHECKS, RULES = "course/01_sums/checks.py", "course/01_sums/rules.py"
MISTAKES, REFERENCE = "course/01_sums/mistakes.toml", "reference/sums.py"


def faults_of(path):
    course = load_course(path)
    build(course, course.exercises)
    return "\n".join(verify(course, course.exercises))


def test_a_sound_course_has_no_fault(toy):
    assert faults_of(toy()) == ""


@pytest.mark.parametrize(
    ("file", "old", "new", "words"),
    [
        (CHECKS, "student.apply.check(shifts)", "student.apply(abs, 1)", "an assertion"),
        (CHECKS, "student.apply.check(shifts)", "pass", "no test calls apply"),
        (CHECKS, "99, 20)", "99, 5)", "has 6 cases"),
        (CHECKS, "public(3), ", "", "no public case"),
        (CHECKS, "public(partial(shifted, 2), 1)", "public(abs, 1)", "function of rules.py"),
        (CHECKS, "def test_apply", "def test_aply", "name test_aply after its exercise"),
        (CHECKS, "import pytest", "import pytests", "cannot be imported"),
        (RULES, "def adds_up", "from grader.checks import *\n@free_form\ndef adds_up", "crashes"),
        (REFERENCE, "n - n // 2", "n // 2", "the solution of split does not pass"),
        (REFERENCE, "    3\n", "    4\n", "an example of split is wrong"),
        (REFERENCE, '"""Sums."""', "twice = 2", "twice is an exercise's id"),
        (MISTAKES, '"x"', '"f(x)"', "[twice.once] is not caught"),
        (MISTAKES, '"apply(f, x)"', '"apply"', "stands 2 times"),
        ("course/01_sums/lesson.md", "# Sums", "return n//2, n - n//2", "the answer to split"),
    ],
)
def test_verify_names_an_authors_fault(toy, file, old, new, words):
    assert words in faults_of(toy(file, old, new))


def test_a_cycle_in_uses_is_refused(toy):
    path = toy("course/01_sums/exercises.toml", "[twice]", '[apply]\nuses = ["twice"]\n[twice]')
    with pytest.raises(InputError, match="no cycle"):
        faults_of(path)


def test_build_renews_what_is_stale_and_keeps_what_was_edited(toy, mlkata):
    path = toy()
    assert "is missing" in mlkata("verify", "--course", path).stdout
    mlkata("--course", path, "build")
    stub = path.parent / "exercises/01_sums/sums.py"
    assert "SECRET" not in stub.read_text()
    stub.write_text(mine := stub.read_text() + "# my work\n")

    toy(REFERENCE, "Return f(x).", "Return f of x.")
    stale = mlkata("verify", cwd=path.parent)
    assert stale.returncode == 1
    assert "is outdated" in stale.stdout
    assert "Kept" in mlkata("build", cwd=path.parent).stdout
    assert stub.read_text() == mine
    assert "f of x" in (path.parent / "solutions/01_sums/sums.py").read_text()
