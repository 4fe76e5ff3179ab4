"""A real class server, and the people who use it."""

import csv
import html
import io
import itertools
import json
import re
import subprocess

import httpx
import psutil

from tests.programs import ENVIRONMENT, MLKATA, eventually

JSON = {"Accept": "application/json"}


def as_loaded(response):
    """The fields that a browser would send back, if the page was not shown again."""
    seen = html.unescape(re.search(r'name="seen" value="(.*?)"', response.text)[1])
    return {"seen": seen, **json.loads(seen)}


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

    def set_terms(self, name, without=(), **fields):
        loaded = as_loaded(self.get(path := f"/class/{name}/terms"))
        kept = {key: value for key, value in loaded.items() if key not in without}
        return self.post(path, **kept | fields)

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

    def start(self, *options):
        with self.log.open("a") as log:
            self.process = psutil.Popen(
                [*MLKATA, "serve", "--port", str(self._port), "--jobs", "1", *options],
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
        return self.sign_in_as(key)

    def sign_in_as(self, key):
        text = self.instructor.post("/students/link", id=key).text
        person = self.sign_in(re.search(r"<pre>(.+)</pre>", text)[1])
        person.id = key
        return person

    def member(self, name, role="assistant"):
        text = self.instructor.post("/staff", name=name, role=role).text
        return self.sign_in(re.search(r"<pre>(.+)</pre>", text)[1])

    def wait_for_grading(self, name="hw1"):
        eventually(lambda: "under way" not in self.instructor.get(f"/class/{name}/grading").text)

    def grades(self, name="hw1"):
        """What grades.csv holds once the server has nothing left to do."""
        self.wait_for_grading(name)
        text = (self.folder / "grades.csv").read_text(encoding="utf-8-sig")
        return {row["student"]: row[name] for row in csv.DictReader(io.StringIO(text))}
