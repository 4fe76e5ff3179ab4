import csv
import json

import pytest

from tests.term import Term


@pytest.fixture
def grade(mlkata):
    """Runs `grade --json`. Returns the students by id, and what was said beside the JSON."""

    def run(*args, **options):
        done = mlkata("grade", *args, "--json", "--jobs", 1, **options)
        assert done.returncode == 0, done.stderr
        return {item["student"]: item for item in json.loads(done.stdout)["students"]}, done.stderr

    return run


@pytest.fixture(scope="session")
def read_csv():
    def read(path):
        with path.open(encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    return read


SMALL_COURSE = {
    "course/course.toml": 'name = "small"\nreference = "../reference"\n',
    "course/01_sums/lesson.md": "# Sums\n",
    "course/01_sums/exercises.toml": '[quadruple]\npoints = 2\nuses = ["double"]\n',
    "course/01_sums/checks.py": """from grader.checks import public


def numbers(rng):  # SECRET_CHECK
    return [public(1), 987654, *rng.integers(1, 99, 20)]


def test_double(student):
    student.double.check(numbers)


def test_quadruple(student):
    student.quadruple.check(numbers)


def test_negate(student):
    student.negate.check(numbers)
""",
    "reference/sums.py": '''def double(x):
    """Return 2 x."""
    return x + x  # SECRET_REFERENCE


def quadruple(x):
    """Return 4 x."""
    return double(double(x))  # SECRET_REFERENCE


def negate(x):
    """Return -x."""
    return 0 - x  # SECRET_REFERENCE
''',
}


@pytest.fixture
def small_course(tmp_path, write_files):
    return write_files(tmp_path / "small", SMALL_COURSE) / "course"


@pytest.fixture
def term(tmp_path, small_course):
    return Term(tmp_path, small_course)
