from importlib import metadata

import pytest

from grader.classroom import fingerprints
from grader.course import load_course


def fingerprint(path, seed=b"one"):
    course = load_course(path)
    return fingerprints.fingerprints(course, course.select("double"), seed)["double"]


@pytest.mark.parametrize(
    ("name", "matters"),
    [
        ("01_sums/checks.py", True),
        ("01_sums/rules.py", True),
        ("01_sums/mistakes.toml", True),
        ("01_sums/derivations.toml", True),
        ("01_sums/data/table.csv", True),
        ("conftest.py", True),
        ("../reference/sums.py", True),
        ("01_sums/lesson.md", False),
        ("01_sums/__pycache__/checks.pyc", False),
        ("02_other/lesson.md", False),
        ("mlkata-class/grades.csv", False),
    ],
)
def test_what_a_verdict_depends_on(small_course, name, matters):
    before, path = fingerprint(small_course), small_course / name
    path.parent.mkdir(exist_ok=True)
    with path.open("a") as file:
        file.write("# changed\n")
    assert (fingerprint(small_course) != before) == matters


def test_the_seed_and_the_engine_matter_too(small_course, monkeypatch):
    before = fingerprint(small_course)
    assert fingerprint(small_course, b"two") != before
    monkeypatch.setattr(fingerprints, "engine_version", lambda: "another")
    assert fingerprint(small_course) != before


def test_each_package_has_its_version_whatever_it_is_installed_as():
    versions = " ".join(fingerprints.package_versions(["numpy", "sklearn"]))
    for name in ("numpy", "scikit-learn", "mpmath", "sympy"):
        assert f"{name}-{metadata.version(name)}" in versions
