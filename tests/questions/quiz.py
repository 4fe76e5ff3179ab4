"""A course with every kind of question, and ways to answer them."""

import base64
import json
import re
import zipfile

from grader.cli import main
from tests.programs import forked

QUESTIONS = r'''
[bits]
kind = "number"
points = 2
statement = """
A coin shows heads with probability 0.4.

What is its "entropy", in bits?
"""
answer = 0.971
tolerance = 0.001
mistakes.nats = { answer = 0.673, says = "NATS is the unit that you used." }

[metric]
kind = "choice"
statement = 'Which suits a class with $p = \frac{1}{100}$?'
options = { a = "Accuracy", b = "F1 score", c = "Mean squared error" }
answer = "b"
mistakes.majority = { answer = "a", says = "MAJORITY guessing scores well on it." }

[convex]
kind = "choice"
statement = "Which losses are convex?"
options = { a = "Hinge", b = "Zero-one", c = "Logistic" }
answer = ["a", "c"]

[area]
kind = "number"
statement = 'What is the area of a rectangle of {{width}} by $\frac{{{height}}}{1}$?'
generator = "rectangle"
mistakes.perimeter.says = "PERIMETER is the way around."

[why]
kind = "written"
points = 3
statement = """
Why does a deep tree overfit?

1. Name a cause.
2. Name a cure.
"""
answer = "MODEL: it fits the noise, so prune it."
'''
GENERATORS = """def rectangle(rng):  # GENERATOR
    width, height = rng.integers(100, 10_000, 2)
    mistakes = {"perimeter": 2 * (width + height)}
    return {"width": width, "height": height, "answer": width * height, "mistakes": mistakes}
"""
COURSE = {
    "course/course.toml": 'name = "quiz"\n',
    "course/01_sums/lesson.md": "# Sums\n",
    "course/01_sums/checks.py": (
        "from grader.checks import public\n\n\ndef test_double(student):\n"
        "    student.double.check([public(1), *range(2, 30)])\n"
    ),
    "reference/sums.py": 'def double(x):\n    """Return 2 x."""\n    return x + x\n',
    "course/02_quiz/lesson.md": "# Quiz\n",
    "course/02_quiz/data/shares.txt": "0.4 0.6\n",
    "course/02_quiz/questions.toml": QUESTIONS,
    "course/02_quiz/generators.py": GENERATORS,
}
SECRETS = ("0.971", "0.673", "NATS", "MAJORITY", "PERIMETER", "MODEL", "GENERATOR", "rectangle(")
PNG = base64.b64decode(
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
)
PICTURE = base64.b64encode(PNG).decode()


def mlkata(folder, *args, status=0):
    found, out, errors = forked(main, args, folder)
    assert found == status, out + errors
    return out if "--json" in args else out + errors


def statuses(output):
    return {item["id"]: item["status"] for item in json.loads(output)["results"]}


def area_in(text):
    width, height = re.search(r"of (\d+) by \$\\+frac\{(\d+)\}", text).groups()
    return int(width) * int(height)


def filled(text, **values):
    """A script or a notebook with the right values, or with these."""
    right = {"bits": 0.971, "metric": "'b'", "convex": "['a', 'c']", "area": area_in(text)}
    for name, value in (right | values).items():
        text = text.replace(f"{name} = None", f"{name} = {value}")
    text = text.replace('why = r"""\n', 'why = r"""\nIt learns the noise.')
    return text.replace("YOUR ANSWER HERE", "It learns the noise.")


def unzipped(file):
    with zipfile.ZipFile(file) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}
