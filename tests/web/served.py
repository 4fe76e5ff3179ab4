"""A course with something of everything, and the real `mlkata web` on a folder."""

import subprocess

import httpx

from tests.programs import ENVIRONMENT, MLKATA
from tests.questions import quiz

SCRIPT = "<img src=x onerror=window.hacked=1><script>window.hacked=1</script>"
FIGURE = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="40">'
    '<script>top.hacked=1</script><rect width="90" height="40" fill="teal"/></svg>'
)
LESSON = f"""# Sums

{SCRIPT} [A link](javascript:window.hacked=1) $\\href{{javascript:window.hacked=1}}{{x}}$

## Running totals

![The steps](steps.svg) ![A case](hidden/case.svg) ![Elsewhere](../outside.svg)

The totals are $t_k = \\sum_{{i \\le k}} x_i$.

## Twice

<!-- exercises: double -->
"""
REFERENCE = '''import numpy as np


def double(x):
    """Return 2 x.

    >>> double(21)
    42
    """
    return x + x


def totals(x):
    """Return the running totals of x."""
    return np.cumsum(x)


class Scale:
    """Multiplies by a factor."""

    def __init__(self, factor):
        self.factor = factor

    def up(self, x):
        """Return x times the factor."""
        return x * self.factor

    def down(self, x):
        """Return x over the factor."""
        return x / self.factor


# Assign: low, high
# The least and the largest of 3, 1 and 2.
low, high = 1, 3

# Given
gap = high - low


# Assign: middle
# Halfway between them.
middle = low + gap / 2
'''
CHECKS = """import numpy as np

from grader.checks import expect, public


def test_double(student):
    student.double.check([public(1), 987654, *range(2, 30)])


def test_totals(student):
    student.totals.check([public(np.array([1.0, 0.0, 3.0])), np.arange(9.0)])


def test_Scale_up(student):
    expect(student.Scale(2.0).up(3.0), 6.0)


def test_Scale_down(student):
    expect(student.Scale(2.0).down(3.0), 1.5)


def test_low(student, reference):
    expect((student.low, student.high), (reference.low, reference.high))


def test_middle(student, reference):
    expect(student.middle, reference.middle)
"""
PROJECT = '''"""Doubling."""


def run(student, figure):
    figure.subplots().plot([student.double(x) for x in range(3)])
    return [f"Twice 4 is {student.double(4)}."]
'''
COURSE = quiz.COURSE | {
    "course/course.toml": 'name = "quiz"\ntake = ["derive_sigmoid_grad"]\n',
    "course/outside.svg": FIGURE,
    "course/01_sums/lesson.md": LESSON,
    "course/01_sums/steps.svg": FIGURE,
    "course/01_sums/hidden/case.svg": FIGURE,
    "course/01_sums/checks.py": CHECKS,
    "course/01_sums/project_doubling.py": PROJECT,
    "course/01_sums/exercises.toml": (
        '[double]\nhints = ["Try 2*x*1.", "Add."]\n'
        '[Scale]\ngiven = ["__init__"]\nparts = { up = 1, down = 1 }\n'
    ),
    "reference/sums.py": REFERENCE,
}
GAP = "raise NotImplementedError"


class Served:
    def __init__(self, folder):
        self.folder, self.port = folder, 0
        self.sums = folder / "01_sums" / "sums.py"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        command = [*MLKATA, "web", "--no-browser", "--port", str(self.port)]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        self._process = subprocess.Popen(command, cwd=self.folder, env=ENVIRONMENT, **pipes)
        self.link = self._process.stdout.readline().strip()
        self.address, _, self.token = self.link.partition("/?token=")
        self.port = int(self.address.rpartition(":")[2])
        headers = {"Authorization": f"Bearer {self.token}"}
        self.http = httpx.Client(
            base_url=self.address, headers=headers, timeout=120, trust_env=False, verify=False
        )

    def stop(self):
        self.http.close()
        self._process.kill()
        assert "Traceback" not in self._process.communicate(timeout=60)[0]

    def ask(self, op, **fields):
        return self.http.post("/api", json={"op": op, **fields}).json()

    def enter(self, name, text):
        return self.ask("save", id=name, base=self.ask("open", id=name)["text"], text=text)

    def fill(self, name, body):
        """Saves the stub with this in its first gap."""
        blank = self.ask("exercise", id=name)["form"]["blank"]
        return self.enter(name, blank.replace(GAP, body, 1))

    def copies(self):
        return [x.read_text() for x in self.folder.glob(".mlkata/replaced/**/*") if x.is_file()]
