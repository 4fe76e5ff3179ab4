"""Random terms through the operations, against a plain model of each student's grade."""

import copy
import csv
import io
import math
import os
import shutil
import tempfile
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from grader.classroom.folder import open_class
from grader.classroom.history import last_change
from grader.errors import InputError
from tests import moodle
from tests.term import Term

NAMES = {"ann": "Ann Lee", "sam1": "Sam Ray", "sam2": "Sam Ray", "cy": "Çy Day"}
NUMBERS = {login: number for number, login in enumerate(NAMES, 101)}
EXERCISES = ("double", "negate")
HOMEWORK = ("hw1", "hw2")

logins, homework = st.sampled_from(list(NAMES)), st.sampled_from(HOMEWORK)
parts = st.sampled_from([*EXERCISES, ""])
answers = st.tuples(st.sampled_from([2, 3]), st.sampled_from([-1, 1]))


@dataclass
class Record:
    """One student on one homework."""

    attempts: list = field(default_factory=list)
    """Each has the factor of each answer, and the hours after the deadline."""
    marks: list = field(default_factory=list)
    """The exercise, the number of the attempt and the share."""
    chosen: int = 0
    extension: int = 0
    is_excused: bool = False

    @property
    def counting(self):
        return self.chosen or len(self.attempts)

    def answer(self, number, exercise):
        factors = self.attempts[number - 1][0]
        return factors[EXERCISES.index(exercise)] if exercise else factors

    def share(self, exercise, automatic):
        """Not a number while it waits."""
        own = [(number, share) for name, number, share in self.marks if name == exercise]
        for number, share in reversed(own):
            if self.answer(number, exercise) == self.answer(self.counting, exercise):
                return share
        return math.nan if any(number < self.counting for number, _ in own) else automatic

    def percent(self, points, factor, is_timed):
        if self.is_excused or not self.attempts:
            return math.nan
        if (total := self.share("", None)) is not None:
            return 100 * total
        factors, hours = self.attempts[self.counting - 1]
        right = (factors[0] == factor, factors[1] == -1)
        score = sum(map(lambda x, y, most: self.share(x, y) * most, EXERCISES, right, points))
        if not is_timed:  # Canvas says only that it is late
            days = math.nan if hours > 0 and not self.extension else 0
        else:
            days = max(math.ceil(hours / 24) - self.extension, 0)
        return 100 * score / sum(points) * (1 - days / 10)


class Terms(RuleBasedStateMachine):
    template = None

    @initialize(
        systems=st.tuples(*[st.sampled_from(["folders", "Canvas", "Blackboard", "Moodle"])] * 2)
    )
    def begin(self, systems):
        self.home = Path(tempfile.mkdtemp(dir=self.template.parent))
        course = shutil.copytree(self.template, self.home / "small") / "course"
        self.term, self.systems = Term(self.home, course), dict(zip(HOMEWORK, systems, strict=True))
        for name in HOMEWORK:
            self.term.release(name, "double,negate", f"{moodle.DUE} {moodle.ZONE}", 10)
        self.points, self.factor, self.hours = {name: [1, 1] for name in HOMEWORK}, 2, -5.5
        self.records = {(name, login): Record() for name in HOMEWORK for login in NAMES}
        self.steps = [(self.last_change(), copy.deepcopy(self.records))]

    def last_change(self):
        with open_class(self.term.folder) as classroom:
            return last_change(classroom.book).id

    def done(self):
        """After an operation. One that changed the model must be a step of undo."""
        if (change := self.last_change()) != self.steps[-1][0]:
            self.steps.append((change, copy.deepcopy(self.records)))
        assert self.records == self.steps[-1][1]

    @rule(
        name=homework,
        work=st.dictionaries(logins, answers, min_size=1),
        hours=st.sampled_from([1, 11]),
    )
    def download(self, name, work, hours):
        self.hours += hours if self.hours < 70 else 0.25
        for login, factors in work.items():
            attempts = self.records[name, login].attempts
            if not attempts or attempts[-1][0] != factors:
                attempts.append((factors, self.hours))
        self.download_again(name)

    @rule(name=homework)
    def download_again(self, name):
        """As an LMS gives it: everybody's latest work."""
        people, files, system = [], {}, self.systems[name]
        for login, number in NUMBERS.items():
            attempts = self.records[name, login].attempts
            factors, hours = attempts[-1] if attempts else (None, 0)
            code = (
                factors
                and "def double(x): return {} * x\ndef negate(x): return {} * x\n".format(*factors)
            )
            participant = number + 100 * HOMEWORK.index(name)
            people.append(
                person := moodle.Participant(participant, NAMES[login], code, hours, login=login)
            )
            if code and system == "folders":
                files |= {f"{login}/a.py": code, f"{login}/timestamp.txt": f"{person.time:%F %R}"}
            elif code and system == "Canvas":
                serial = f"{round(hours * 100) + 10_000}{number}"
                files[f"x{login}_{'LATE_' * (hours > 0)}{number}_{serial}_a.py"] = code
            elif code:
                files[f"HW_{login}_attempt_{person.time:%F-%H-%M-00}_a.py"] = code
        if files and system == "Moodle":
            work = self.term.file(moodle.download(people), "download.zip")
            self.term.grade(work, moodle.worksheet(people), name, yes=True)
        elif files:
            self.term.grade(files, None, name, yes=True)
        self.done()

    def table(self, listed, column=""):
        rows = [["Student", "ID", "SIS Login ID", "Email", column]]
        rows += [[NAMES[x], NUMBERS[x], x, f"{x}@example.edu", ""] for x in listed]
        csv.writer(text := io.StringIO()).writerows(rows)
        return text.getvalue()

    @rule(listed=st.lists(logins, min_size=1, unique=True))
    def roster(self, listed):
        self.term.roster(self.table(listed), yes=True)
        self.done()

    @rule(pair=st.lists(logins, min_size=2, max_size=2, unique=True))
    def roster_with_a_slip(self, pair):
        """It is refused, or else taken back."""
        try:
            self.term.roster(f"id,email\n{pair[0]},{pair[1]}@example.edu\n", yes=True)
        except InputError:
            assert self.last_change() == self.steps[-1][0]
        else:
            self.done()
            self.undo()

    @rule(name=homework, index=st.sampled_from([0, 1]), points=st.sampled_from([1, 3, 50]))
    def edit_points(self, name, index, points):
        line = f"\n{EXERCISES[index]} = "
        self.term.edit(name, f"{line}{self.points[name][index]}", f"{line}{points}")
        self.points[name][index] = points

    @rule()
    def edit_the_check(self):
        self.factor = 5 - self.factor
        self.term.set_factor(self.factor)

    @rule()
    def regrade(self):
        self.term.grade(to=None)
        self.done()

    def having_work(self):
        return [key for key, record in self.records.items() if record.attempts]

    def adjust(self, key, exercise="", **changes):
        name, login = key
        ids = {"Canvas": str(NUMBERS[login]), "Moodle": f"{login}@example.edu"}
        self.term.adjust(ids.get(self.systems[name], login), exercise, name, **changes)
        self.done()

    @precondition(having_work)
    @rule(data=st.data(), exercise=parts, share=st.sampled_from([None, 0, 0.5, 1]))
    def mark(self, data, exercise, share):
        record = self.records[key := data.draw(st.sampled_from(self.having_work()))]
        points = self.points[key[0]]
        most = points[EXERCISES.index(exercise)] if exercise else sum(points)
        own = [mark for mark in record.marks if mark[0] == exercise]
        if share is None:
            record.marks = [mark for mark in record.marks if mark not in own]
        elif own[-1:] != [mark := (exercise, record.counting, share)]:
            record.marks.append(mark)
        self.adjust(key, exercise, score=None if share is None else share * most)

    @precondition(having_work)
    @rule(
        data=st.data(),
        kind=st.sampled_from(["attempt", "extension", "excused"]),
        n=st.integers(0, 2),
    )
    def decide(self, data, kind, n):
        record = self.records[key := data.draw(st.sampled_from(self.having_work()))]
        if kind == "attempt":
            value = record.chosen = min(n, len(record.attempts))
        elif kind == "extension":
            record.extension, value = n, n and str(moodle.DUE + timedelta(days=n))
        else:
            value = record.is_excused = n == 1
        self.adjust(key, **{kind: value or None})

    @precondition(lambda self: len(self.steps) > 1)
    @rule()
    def undo(self):
        self.term.undo()
        self.steps.pop()
        self.records = copy.deepcopy(self.steps[-1][1])
        assert self.last_change() == self.steps[-1][0]

    @rule(name=homework)
    def export(self, name):
        if not any(key[0] == name for key in self.having_work()):
            return
        filled = self.term.fill(self.table(NAMES, name), name, out_of=100)
        self.done()
        for login, row in zip(NAMES, csv.DictReader(io.StringIO(filled)), strict=True):
            record, is_timed = self.records[name, login], self.systems[name] != "Canvas"
            right = record.percent(self.points[name], self.factor, is_timed)
            assert (row[name] == "EX") == record.is_excused
            cell = float(row[name].replace("EX", "") or "nan")
            assert cell == pytest.approx(right, abs=0.0051, nan_ok=True), login

    def teardown(self):
        for name in HOMEWORK if hasattr(self, "steps") else ():
            self.export(name)


def test_every_exported_cell_is_the_model_s(small_course):
    Terms.template = small_course.parent
    options = settings(
        max_examples=int(os.environ.get("MLKATA_TERMS", "25")),
        stateful_step_count=30,
        deadline=None,
        derandomize=True,
        database=None,
        phases=[Phase.generate],  # shrinking a term takes minutes
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(Terms, settings=options)
