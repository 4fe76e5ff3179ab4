"""A class on a small course, and an instructor who uses the operations on it."""

import dataclasses
import itertools
import re
import shutil
import sys

from grader.classroom.folder import open_class
from grader.classroom.gradebook import digest_of
from grader.classroom.people import Directory
from grader.classroom.standings import standing_of, standings
from grader.judge.pool import grade_all
from grader.operations import adjusting, assignments, exporting, grading, students, undoing
from grader.operations.updating import Actor

RIGHT = "def double(x):\n    return 2 * x\n"
WRONG = "def double(x):\n    return 3 * x\n"
NEGATE = "def negate(x):\n    return -x\n"

_results = {}


def _grader(setting, jobs):
    """The real one. What it has said of some work under one reference is not asked twice."""
    reference = (setting.course.parent / "reference/sums.py").read_text()
    keyed = [((reference, digest_of(job.upload), job.ids), job) for job in jobs]
    new = {key: dataclasses.replace(job, key=key) for key, job in keyed if key not in _results}
    _results.update(grade_all(setting, new.values(), workers=1) if new else ())
    return ((job.key, _results[key]) for key, job in keyed)


def moved(outcome):
    return {move.student: (move.before, move.after) for move in outcome.moves}


class Term:
    def __init__(self, home, course):
        self.home, self.course, self.folder = home, course, home / "mlkata-class"
        self._numbers = itertools.count(1)

    def actor(self, yes=False):
        return Actor("instructor", _grader, is_confirmed=yes)

    def file(self, content, name="sheet.csv"):
        path = self.home / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def download(self, files, name=None):
        shutil.rmtree(root := self.home / (name or f"download{next(self._numbers)}"), True)
        for path, text in files.items():
            (root / path).parent.mkdir(parents=True, exist_ok=True)
            (root / path).write_text(text, "utf-8")
        return root

    def release(self, name="hw1", only="double", due=None, percent=0):
        wanted = assignments.ReleaseRequest(name, only, course=self.course)
        assignments.release(self.folder, wanted, self.actor())
        if due:
            self.edit(name, 'due = ""', f'due = "{due}"')
        self.edit(name, "day = 0", f"day = {percent}")

    def grade(self, files=None, roster=None, to="hw1", only=None, yes=False):
        """`files` are a download, or the files of one. `roster` is a file's text."""
        download = self.download(files) if isinstance(files, dict) else files
        roster = roster and self.file(roster, "roster.csv")
        request = grading.GradeRequest(download, roster, to, only, self.course, not (files or to))
        return grading.grade(self.folder, request, self.actor(yes))

    def roster(self, text, yes=False):
        return students.set_roster(self.folder, self.file(text), None, self.actor(yes))

    def adjust(self, student, exercise="", to="hw1", **changes):
        return adjusting.adjust(self.folder, to, student, {exercise: changes}, self.actor())[1]

    def undo(self):
        return undoing.undo(self.folder, self.actor())

    def edit(self, name, old, new):
        path = self.folder / f"assignments/{name}.toml"
        assert old in (text := path.read_text("utf-8"))
        path.write_text(text.replace(old, new, 1), "utf-8")

    def set_slip_days(self, days):
        (self.folder / "class.toml").write_text(f"slip_days = {days}\n")

    def set_factor(self, factor):
        """Edits the reference, so that `double` is right if it multiplies by this."""
        path = self.course.parent / "reference/sums.py"
        path.write_text(re.sub(r"return .*", f"return {factor} * x", path.read_text(), count=1))
        # Each real command is a new process, and has not imported it yet.
        for name, module in list(sys.modules.items()):
            if name.startswith("_course_") and getattr(module, "__file__", None) == str(path):
                del sys.modules[name]

    def fill(self, sheet, of="hw1", **options):
        """The filled sheet's text."""
        wanted = exporting.ExportRequest(sheet=self.file(sheet), out=self.home, **options)
        exporting.export(self.folder, of, wanted, self.actor())
        return (self.home / "sheet-filled.csv").read_text("utf-8")

    def grades(self, of="hw1"):
        with open_class(self.folder) as classroom:
            found = standings(classroom.book, classroom.assignment(of))
            return {item.student.id: item.grade for item in found}

    def standing(self, student, of="hw1"):
        with open_class(self.folder) as classroom:
            key = Directory(classroom.book).meant_by(student).key
            return standing_of(classroom.book, classroom.assignment(of), key)
