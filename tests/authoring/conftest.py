import pytest

TOY = {
    "course/course.toml": 'name = "toy"\nreference = "../reference"\n',
    "course/01_sums/lesson.md": "# Sums\n",
    "reference/sums.py": '''"""Sums."""


def apply(f, x):
    """Return f(x)."""
    value = f(x)  # SECRET_REFERENCE
    return value


def twice(f, x):
    """Return f(f(x))."""
    return apply(f, apply(f, x))


def split(n):
    """Return two integers that add up to n.

    >>> sum(split(3))
    3
    """
    return n // 2, n - n // 2
''',
    "course/01_sums/exercises.toml": '[twice]\npoints = 2\nuses = ["apply"]\n',
    "course/01_sums/mistakes.toml": (
        '[twice.once]\nsays = "Apply it again."\nswap = [["apply(f, x)", "x"]]\n'
    ),
    "course/01_sums/rules.py": """from grader.checks import expect


def shifted(by, x):
    return x + by


def adds_up(got, want, n):
    expect(got[0] + got[1], n, "the sum")
""",
    "course/01_sums/checks.py": """from functools import partial

import pytest

from grader.checks import public

from .rules import adds_up, shifted


def shifts(rng):  # SECRET_CHECK
    yield public(partial(shifted, 2), 1)
    for by in rng.integers(1, 99, 20):
        yield partial(shifted, by), 987654


def test_apply(student):
    student.apply.check(shifts)


def test_twice(student):
    student.twice.check(shifts)


def test_split(student):
    student.split.check(lambda rng: [public(3), *range(20)], adds_up)


@pytest.fixture
def large(rng):
    return int(rng.integers(1000, 2000))


@pytest.mark.parametrize("sign", [1, -1])
def test_split_directly(student, large, sign):
    first, second = student.split(sign * large)
    assert first + second == pytest.approx(sign * large), "SECRET_MESSAGE"
""",
}


@pytest.fixture
def toy(tmp_path, write_files):
    """Writes a small course, with one edit if that is given, and returns its path."""

    def write(name=None, old="", new=""):
        text = TOY.get(name, "")
        assert old in text
        edit = {name: text.replace(old, new, 1)} if name else {}
        return write_files(tmp_path / "toy", TOY | edit) / "course"

    return write
