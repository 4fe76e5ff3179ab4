import contextlib
import shutil
import subprocess

import pytest

from tests.programs import ENVIRONMENT, MLKATA
from tests.server import marking_class
from tests.server.people import Server

COURSE = {
    "course/course.toml": 'name = "signs"\ntake = ["derive_sigmoid_grad"]\n',
    "course/01_signs/lesson.md": "# Signs\n",
    "course/01_signs/exercises.toml": "[flip]\npoints = 4\nseconds = 1.5\n",
    "course/01_signs/checks.py": (
        "from grader.checks import public\n\n\ndef test_flip(student):\n"
        "    student.flip.check(lambda rng: [public(1), 987654, *rng.integers(2, 99, 5)])\n"
    ),
    "reference/signs.py": 'def flip(x):\n    """Return -x."""\n    return 0 - x\n',
}


@pytest.fixture(scope="session")
def released(tmp_path_factory, write_files):
    """A class with hw1, and a past hw0 that also holds a derivation."""
    home = write_files(tmp_path_factory.mktemp("released"), COURSE)
    for release in (
        ["hw0", "--only", "flip,derive_sigmoid_grad", "--due", "2020-03-02 23:59 Asia/Tokyo"],
        ["hw1", "--only", "flip"],
    ):
        command = [*MLKATA, "release", *release, "--course", "course"]
        subprocess.run(command, cwd=home, env=ENVIRONMENT, check=True, capture_output=True)
    return home


@pytest.fixture(scope="session")
def graded(tmp_path_factory, write_files):
    """A class whose hw1 has been handed in, and waits for its markers."""
    roster = "".join(f"{key},{name}\n" for key, name in marking_class.NAMES.items())
    more = {"course/01_signs/questions.toml": marking_class.QUESTION, "r.csv": f"id,name\n{roster}"}
    home = write_files(tmp_path_factory.mktemp("graded"), COURSE | more)
    for student, files in marking_class.work().items():
        for name, content in files.items():
            (path := home / "work" / student / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    for command in (
        ["release", "hw1", "--only", "flip,why", "--course", "course", "--roster", "r.csv"],
        ["grade", "work", "--jobs", "1"],
    ):
        subprocess.run([*MLKATA, *command], cwd=home, env=ENVIRONMENT, capture_output=True)
    return home


@contextlib.contextmanager
def serving(released, home):
    shutil.copytree(released, home, dirs_exist_ok=True)
    for file in (home / "mlkata-class" / "assignments").iterdir():
        file.write_text(file.read_text().replace(str(released), str(home)))
    server = Server(home)
    server.start()
    try:
        yield server
    finally:
        server.stop()
    assert "Traceback" not in server.log.read_text()


@pytest.fixture(scope="session")
def server(released, tmp_path_factory):
    """Shared: a test brings its own students, and leaves grades unpublished."""
    with serving(released, tmp_path_factory.mktemp("shared")) as running:
        yield running


@pytest.fixture
def graded_server(graded, tmp_path):
    with serving(graded, tmp_path / "graded") as running:
        yield running


@pytest.fixture
def own_server(released, tmp_path):
    with serving(released, tmp_path / "own") as running:
        yield running
