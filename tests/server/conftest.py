import contextlib
import csv
import io
import itertools
import os
import re
import shutil
import subprocess
import sys
import time
from pathlib import Path

import httpx
import psutil
import pytest

ROOT = Path(__file__).parents[2]
MLKATA = [sys.executable, "-P", "-m", "grader"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(ROOT)}
JSON = {"Accept": "application/json"}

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


class Person:
    """Somebody with a browser's cookies, who fills in the forms of the pages."""

    def __init__(self, link):
        self.link, self.token = link, link.rpartition("=")[2]
        address = link.partition("/signin")[0]
        self.http = httpx.Client(
            base_url=address, follow_redirects=True, timeout=120, trust_env=False, verify=False
        )
        self.get = self.http.get
        self.key = re.search(r'name="csrf" value="(\w+)"', self.get(link).text)[1]

    def post(self, path, files=None, headers=None, **fields):
        return self.http.post(path, data={"csrf": self.key, **fields}, files=files, headers=headers)

    def hand_in(self, body, to="hw1"):
        """Hands in a `flip` with this body."""
        files = {"files": ("signs.py", f"def flip(x):\n    {body}\n".encode())}
        return self.post(f"/work/{to}", files, JSON)

    def public(self, attempt, of="hw1"):
        path = f"/work/{of}/attempts/{attempt}"
        return eventually(lambda: self.get(path, headers=JSON).json()["public"])


class Server:
    """The real command, on a free port."""

    def __init__(self, home):
        self.home, self.folder, self.log = home, home / "mlkata-class", home / "log"
        self._people, self._numbers, self._port = [], itertools.count(1), 0

    def start(self):
        with self.log.open("a") as log:
            self.process = psutil.Popen(
                [*MLKATA, "serve", "--port", str(self._port), "--jobs", "1"],
                cwd=self.home,
                env=ENVIRONMENT,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        said = self.process.stdout.readline() + self.process.stdout.readline()
        assert (link := re.search(r"(http://127\.0\.0\.1:(\d+))\S+", said)), self.log.read_text()
        self.address, self._port = link[1], int(link[2])
        self.instructor = self.sign_in(link[0])

    def stop(self):
        self.process.terminate()
        with self.log.open("a") as log:
            log.write(self.process.communicate(timeout=60)[0])
        for person in self._people:
            person.http.close()

    def sign_in(self, link):
        self._people.append(Person(link))
        return self._people[-1]

    def student(self, key=None):
        key = key or f"student{next(self._numbers):03}"
        assert self.instructor.post("/students", id=key).status_code == 200
        text = self.instructor.post("/students/link", id=key).text
        person = self.sign_in(re.search(r"<pre>(.+)</pre>", text)[1])
        person.id = key
        return person

    def wait_for_grading(self, name="hw1"):
        eventually(lambda: "under way" not in self.instructor.get(f"/class/{name}/grading").text)

    def grades(self, name="hw1"):
        """What grades.csv holds once the server has nothing left to do."""
        self.wait_for_grading(name)
        text = (self.folder / "grades.csv").read_text(encoding="utf-8-sig")
        return {row["student"]: row[name] for row in csv.DictReader(io.StringIO(text))}


def eventually(look):
    for _ in range(600):
        if found := look():
            return found
        time.sleep(0.25)
    pytest.fail("It never happened.")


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
def own_server(released, tmp_path):
    with serving(released, tmp_path / "own") as running:
        yield running
