import re

import pytest

from grader.authoring.build import build
from grader.authoring.lint import chapter_faults, lint_course
from grader.authoring.verify import verify
from grader.course import load_course
from grader.course.findings import Advice
from grader.course.pictures import MAX_PICTURE_BYTES
from grader.errors import InputError

CHECKS, RULES = "course/01_sums/checks.py", "course/01_sums/rules.py"
MISTAKES, REFERENCE = "course/01_sums/mistakes.toml", "reference/sums.py"
COURSE, EXERCISES = "course/course.toml", "course/01_sums/exercises.toml"
DERIVATIONS = "course/01_sums/derivations.toml"
PROJECT = "course/01_sums/project_halves.py"
RUN = '"""Halves."""\ndef run(student, figure):\n    yield student.'
APPLY = "student.apply.check(shifts)"


def findings_of(path, only=None):
    course = load_course(path)
    build(course, course.exercises)
    return list(verify(course, course.select(only)))


def assert_names(findings, where, words):
    """One finding starts with the file and the line, and holds the words."""
    pattern = rf"\S*/{re.escape(where)}: .*{re.escape(words)}"
    assert any(re.match(pattern, finding, re.DOTALL) for finding in findings), findings


def test_a_sound_course_has_no_fault(toy):
    assert findings_of(toy()) == []


@pytest.mark.parametrize(
    ("file", "old", "new", "where", "words"),
    [
        (COURSE, '"toy"', "toy", "course.toml:1", "not valid TOML"),
        (COURSE, '"toy"', "“toy”", "course.toml:1", "left double quotation mark"),
        (COURSE, "name =", "name\xa0=", "course.toml:1", "no-break space"),
        pytest.param(COURSE, '"toy"', "[" * 999, "course.toml:1", "too deeply", id="nested"),
        (RULES, "\n\n", "\n\0\n", "rules.py:1", "syntax error"),
        (DERIVATIONS, "", '["derive it"]\n', "derivations.toml:1", "a Python name"),
        (COURSE, "reference =", "referense =", "course.toml:2", "Did you mean reference?"),
        (COURSE, "../reference", "../ref", "course.toml:2", "is no folder"),
        (COURSE, "\n", '\npackages = ["scikit-learn"]\n', "course.toml:2", "as `import` does"),
        (COURSE, "\n", '\ntake = ["entrpy"]\n', "course.toml:2", "Did you mean entropy?"),
        (EXERCISES, "= 2", '= "two"', "exercises.toml:2", "Expected `float`"),
        (EXERCISES, "points", "point", "exercises.toml:2", "Did you mean points?"),
        (EXERCISES, "[twice]", "[twise]", "exercises.toml:1", "Did you mean twice?"),
        (EXERCISES, "[twice]\n", "", "exercises.toml:1", "under a line"),
        (EXERCISES, "[twice]", '[apply]\nuses = ["twice"]\n[twice]', "exercises.toml:2", "cycle"),
        (EXERCISES, '"apply"', '"twice"', "exercises.toml:3", "cycle"),
        (EXERCISES, '"apply"', '"aply"', "exercises.toml:3", "Did you mean apply?"),
        (EXERCISES, 'uses = ["apply"]', "", "sums.py:10", "Add it to `uses`"),
        (MISTAKES, '"apply(f, x)"', '"apply"', "mistakes.toml:1", "stands 2 times"),
        (MISTAKES, '"x"', '"x x"', "mistakes.toml:1", "is no Python"),
        (MISTAKES, "twice.once", "twice", "mistakes.toml:1", "name the mistake"),
        (MISTAKES, "Apply it", r"\sum it", "mistakes.toml:2", "'single quotes'"),
        (DERIVATIONS, "", "\n[derive_it]\n", "derivations.toml:2", "Give it `start`"),
        (DERIVATIONS, "", "[twice]\n", "derivations.toml:1", "Rename one"),
        (REFERENCE, '    """Return f(x)."""\n', "", "sums.py:4", "has no docstring"),
        (REFERENCE, "value = f(x)", "value = = 1", "sums.py:6", "syntax error"),
        (REFERENCE, "def split", "async def split", "sums.py:15", "Drop `async`"),
        (REFERENCE, "def split", "def apply", "sums.py:15", "Rename one"),
        (REFERENCE, "    return n // 2, n - n // 2", "", "sums.py:15", "no body"),
        (REFERENCE, "\n\n", "\nimport scipy.stats\n", "sums.py:2", 'add "scipy" to `packages`'),
        (REFERENCE, "\n\n", "\nfrom . import more\n", "sums.py:2", "imports no other"),
        (REFERENCE, '"""Sums."""', "twice = 2", "sums.py:1", "twice is an exercise's id"),
        (REFERENCE, "return n //", "return _f(n)\ndef _f(n): return n //", "sums.py:22", "whole"),
        (RULES, "\n\n", "\nfrom ..reference import sums\n", "rules.py:2", "imports no other"),
        (CHECKS, "import pytest", "import pytest(", "checks.py:3", "syntax error"),
        (CHECKS, "def test_twice", "def test_apply", "checks.py:20", "replaces the one at line 16"),
        (CHECKS, "rng.integers(1, ", "np.random.randint(1, ", "checks.py:12", "Draw from `rng`"),
        ("course/01_sums/lesson.md", "\n", "\n\nreturn n//2,\n n - n//2", "lesson.md:3", "answer"),
        ("course/01_sums/derivation.toml", "", "", "derivation.toml:1", "Rename it derivations"),
        ("course/02_gone/checks.py", "", "", "02_gone/checks.py:1", "Give it a lesson.md"),
        ("course/02_new/lesson.md", "", "", "02_new/lesson.md:1", "has no exercise"),
        (PROJECT, "", RUN + "spilt(1)", "project_halves.py:1", "Did you mean split?"),
        ("course/02_sums/lesson.md", "", "", "_sums:", "another chapter has this name"),
        ("reference/gone.py", "", "", "gone.py:1", "no chapter is called gone"),
    ],
)
def test_a_fault_in_the_text_has_a_file_a_line_and_a_fix(toy, file, old, new, where, words):
    try:
        course = load_course(toy(file, old, new))
        findings = list(lint_course(course, course.select(list(course.ids))))
    except InputError as error:
        findings = [str(error)]
    assert any(f"{where}" in item and words in item for item in findings), findings


@pytest.mark.parametrize(
    ("file", "old", "new", "only", "where", "words"),
    [
        (CHECKS, APPLY, "student.apply(abs, 1) + 1", "apply", "checks.py:16", "no assertion"),
        (CHECKS, APPLY, "assert [student.apply(abs, 1), 1]", "apply", "checks.py:16", "can fail"),
        (CHECKS, APPLY, "assert True", "apply", "checks.py:16", "no test calls apply"),
        (CHECKS, "assert first + s", "assert 1 or s", "split", "checks.py:33", "can fail"),
        (CHECKS, APPLY, "assert student.apply(abs, 1) == 2", "apply", "checks.py:16", "sums.py:4"),
        (CHECKS, APPLY, "assert student.apply(abs, 0) == 0", "apply", "checks.py:16", "return 0"),
        (CHECKS, "public(partial(shifted, 2),", "public(abs,", "apply", "checks.py:16", "rules.py"),
        (CHECKS, "def test_apply", "def test_aply", "apply", "checks.py:16", "mean test_apply?"),
        (CHECKS, "apply(student)", "apply(studnet)", "apply", "checks.py:16", "no fixture"),
        (CHECKS, "import pytest", "import pytests", "apply", "checks.py:3", "cannot be imported"),
        (RULES, "expect(got", "print(got", "split", "checks.py:24", "accepts every value"),
        (RULES, "expect(got[0]", "expect(1 / got[0]", "split", "sums.py:15", "does not pass"),
        (RULES, "def adds", "from grader.checks import *\n@free_form\ndef adds", "split", "checks.py:24", "crashes"),  # noqa: E501
        (REFERENCE, "n - n // 2", "n // 2", "split", "sums.py:15", "solution of split"),
        (REFERENCE, "    3\n", "    4\n", "split", "sums.py:15", "an example of split is wrong"),
        (PROJECT, "", RUN + "split(1)[2]", "sums", "project_halves.py:1", "project_halves.py:3"),
        (PROJECT, "", RUN + "split('')", "sums", "project_halves.py:1", "the solution of split"),
        (CHECKS, "check(shifts)", "check(shifts, 0.1)", "apply", "checks.py:16", "tolerance="),
        (EXERCISES, "points = 2", 'barred = ["np.sum"]', "twice", "exercises.toml:2", "in full"),
        (MISTAKES, '"x"', '"f(x)"', "twice", "mistakes.toml:1", "[twice.once] is not caught"),
    ],
)  # fmt: skip
def test_a_fault_in_a_check_has_a_file_a_line_and_a_fix(toy, file, old, new, only, where, words):
    faults = [item for item in findings_of(toy(file, old, new), only) if type(item) is not Advice]
    assert_names(faults, where, words)


def test_what_makes_no_grade_wrong_is_advice(toy, mlkata):
    plain = "assert student.apply(abs, -0.3) == reference.apply(abs, -0.3)"
    path = toy(CHECKS, f"(student):\n    {APPLY}", f"(student, reference):\n    {plain}")
    findings = findings_of(path, "apply")
    assert all(type(item) is Advice for item in findings)
    for words in ("has 1 case", "no public case", "pytest.approx"):
        assert_names(findings, "checks.py:16", words)
    assert mlkata("verify", "--only", "apply", cwd=path / "01_sums").returncode == 0
    assert mlkata("verify", "--only", "apply", "--strict", cwd=path).returncode == 1


def test_a_picture_that_is_too_large_to_ship_is_named(toy):
    path = toy("course/01_sums/lesson.md", "", "![a](fits.png) ![b](large.png)\n")
    for name, size in (("fits.png", MAX_PICTURE_BYTES), ("large.png", MAX_PICTURE_BYTES + 1)):
        (path / "01_sums" / name).write_bytes(bytes(size))
    course = load_course(path)
    (finding,) = chapter_faults(course, course.chapters[0])
    assert_names([finding], "large.png:1", "limit of 5 MB")


def test_a_derivation_is_found_however_its_table_is_written(toy):
    course = load_course(toy(DERIVATIONS, "", '  [derive_it]\nstatement = """\n[W] is given.\n"""'))
    assert [item.id for item in course.select("sums")] == ["apply", "twice", "split", "derive_it"]


def test_any_style_of_function_is_cut_whole(toy):
    styled = (
        'import functools\n\n\n@functools.cache\ndef split (n):\n\t"""Split n."""\n'
        "\treturn n // 2, n - n // 2\n\t# SECRET last words\n\n\ndef _unused(n):"
    )
    path = toy(REFERENCE, "def split(n):", styled)
    (path.parent / REFERENCE).write_text(
        (path.parent / REFERENCE).read_text().rpartition("return")[0] + "return 0\n"
    )
    assert findings_of(path, "split") == []
    stubs = (path.parent / "exercises/01_sums/sums.py").read_text()
    assert '@functools.cache\ndef split (n):\n\t"""Split n."""\n\traise NotImpl' in stubs
    assert "SECRET" not in stubs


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

    (path / "01_sums").rename(path / "02_sums")
    assert_names(findings_of(path), "exercises/01_sums/sums.py:1", "left over")
    assert stub.read_text() == mine
    assert not (path.parent / "solutions/01_sums").exists()


def test_build_writes_nothing_from_a_faulty_source(toy, mlkata):
    path = toy("course/01_sums/lesson.md", "\n", "\nreturn n // 2, n - n // 2")
    done = mlkata("build", cwd=path.parent)
    assert done.returncode == 1
    assert done.stdout.startswith("course/01_sums/lesson.md:2: ")
    assert not (path.parent / "exercises").exists()


def test_more_seeds_find_a_mistake_that_is_caught_only_by_chance(toy):
    def faults(path, seeds):
        course = load_course(path)
        build(course, course.exercises)
        return [item for item in verify(course, course.select("twice"), seeds) if type(item) is str]

    assert faults(toy(), 3) == []
    lucky = "student.twice.check(lambda rng: [(partial(shifted, int(rng.integers(2))), 1)])"
    path = toy(CHECKS, "student.twice.check(shifts)", lucky)
    assert faults(path, 1) == []
    found = faults(path, 6)
    assert 0 < len(found) < 5
    assert all(re.search(r"twice.once\] is not caught.*\[seed \d\]$", item) for item in found)


def test_a_check_that_ends_the_process_is_a_fault(toy):
    (finding,) = findings_of(toy(CHECKS, APPLY, "__import__('os')._exit(1)"))
    assert "made Python exit" in finding
