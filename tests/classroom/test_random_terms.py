"""Random terms through the operations, against a plain model of each student's grade."""

import copy
import csv
import io
import math
import os
import random
from dataclasses import dataclass, field
from datetime import timedelta

import pytest

from grader.classroom.folder import open_class
from grader.classroom.history import last_change
from grader.errors import InputError
from tests import moodle

NAMES = {"ann": "Ann Lee", "sam1": "Sam Ray", "sam2": "Sam Ray", "cy": "Çy Day"}
NUMBERS = {login: number for number, login in enumerate(NAMES, 101)}
EXERCISES = ("double", "negate")
HOMEWORK = ("hw1", "hw2")
CODE = "def double(x):\n    return {} * x\n\ndef negate(x):\n    return {} * x\n"

SYSTEMS = ("folders", "Canvas", "Blackboard", "Moodle")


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

    def days_late(self, is_timed):
        """Not a number if Canvas says only that it is late."""
        if self.is_excused or not self.attempts:
            return 0
        hours = self.attempts[self.counting - 1][1]
        if not is_timed:
            return math.nan if hours > 0 and not self.extension else 0
        return max(math.ceil(hours / 24) - self.extension, 0)

    def percent(self, points, most, factor, is_timed, slip_days):
        if self.is_excused or not self.attempts:
            return math.nan
        if (total := self.share("", None)) is not None:
            return 100 * total
        factors = self.attempts[self.counting - 1][0]
        right = (factors[0] == factor, factors[1] == -1)
        score = sum(map(lambda x, y, most: self.share(x, y) * most, EXERCISES, right, points))
        return 100 * score / most * (1 - max(self.days_late(is_timed) - slip_days, 0) / 10)


class RandomTerm:
    """Each step acts on the class and on the model."""

    def __init__(self, term, seed):
        self.term, self.rng = term, random.Random(seed)
        self.systems = {"hw1": SYSTEMS[seed % 4], "hw2": self.rng.choice(SYSTEMS)}
        for name in HOMEWORK:
            term.release(name, "double,negate", f"{moodle.DUE} {moodle.ZONE}", 10)
        self.points, self.factor, self.hours = {name: [1, 1] for name in HOMEWORK}, 2, -12.5
        self.slip_days, self.bonus = 0, self.rng.sample(HOMEWORK, seed % 3)
        self.has_slip_days = seed % 12 >= 4
        for name in self.bonus:
            term.edit(name, "bonus = []", 'bonus = ["negate"]')
        self.records = {(name, login): Record() for name in HOMEWORK for login in NAMES}
        self.changes = [(self.last_change(), copy.deepcopy(self.records))]

    def step(self):
        weights = {
            self.download: 5, self.download_again: 1, self.roster: 2, self.roster_with_a_slip: 1,
            self.edit_points: 2, self.edit_the_check: 2, self.regrade: 1, self.mark: 5,
            self.decide: 4, self.undo: 3, self.edit_slip_days: 2,
        }  # fmt: skip
        (action,) = self.rng.choices(list(weights), list(weights.values()))
        name = self.rng.choice(HOMEWORK)
        print(action.__name__, name)
        action(name)
        if self.rng.random() < 0.5:  # not always, or nothing would stay out of date for long
            self.export(self.rng.choice(HOMEWORK))

    def last_change(self):
        with open_class(self.term.folder) as classroom:
            return last_change(classroom.book).id

    def done(self):
        """After an operation. One that changed the model must be a step of undo."""
        if (change := self.last_change()) != self.changes[-1][0]:
            self.changes.append((change, copy.deepcopy(self.records)))
        assert self.records == self.changes[-1][1]

    def some_students(self):
        return self.rng.sample(list(NAMES), self.rng.randint(1, len(NAMES)))

    def download(self, name):
        self.hours += self.rng.choice([1, 11]) if self.hours < 70 else 0.25
        for login in self.some_students():
            attempts = self.records[name, login].attempts
            factors = self.rng.choice([2, 3]), self.rng.choice([-1, 1])
            if not attempts or attempts[-1][0] != factors:
                attempts.append((factors, self.hours))
        self.download_again(name)

    def download_again(self, name):
        """As an LMS gives it: everybody's latest work."""
        people, files, system = [], {}, self.systems[name]
        for login, number in NUMBERS.items():
            attempts = self.records[name, login].attempts
            factors, hours = attempts[-1] if attempts else (None, 0)
            code = factors and CODE.format(*factors)
            participant = number + 100 * HOMEWORK.index(name)
            person = moodle.Participant(participant, NAMES[login], code, hours, login=login)
            people.append(person)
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

    def roster(self, _):
        self.term.roster(sheet_of(self.some_students()), yes=True)
        self.done()

    def roster_with_a_slip(self, name):
        """It is refused, or else taken back."""
        one, other = self.rng.sample(list(NAMES), 2)
        try:
            self.term.roster(f"id,email\n{one},{other}@example.edu\n", yes=True)
        except InputError:
            assert self.last_change() == self.changes[-1][0]
        else:
            self.done()
            self.undo(name)

    def edit_points(self, name):
        index, points = self.rng.randrange(2), self.rng.choice([1, 3, 50])
        line = f"\n{EXERCISES[index]} = "
        self.term.edit(name, f"{line}{self.points[name][index]}", f"{line}{points}")
        self.points[name][index] = points

    def edit_slip_days(self, _):
        self.slip_days = self.rng.randrange(5) if self.has_slip_days else 0
        self.term.set_slip_days(self.slip_days)

    def out_of(self, name):
        return self.points[name][0] if name in self.bonus else sum(self.points[name])

    def percent(self, name, login):
        """hw1 spends its days first, by its name. A grade is known if every reading gives it."""
        spent = self.records["hw1", login].days_late(self.systems["hw1"] != "Canvas")
        readings = [0] if name == "hw1" else range(9) if math.isnan(spent) else [spent]
        terms = self.points[name], self.out_of(name), self.factor, self.systems[name] != "Canvas"
        record = self.records[name, login]
        found = {record.percent(*terms, max(self.slip_days - days, 0)) for days in readings}
        return found.pop() if len(found) == 1 else math.nan

    def edit_the_check(self, _):
        self.factor = 5 - self.factor
        self.term.set_factor(self.factor)

    def regrade(self, _):
        self.term.grade(to=None)
        self.done()

    def one_with_work(self, name):
        logins = [login for login in NAMES if self.records[name, login].attempts]
        return self.rng.choice(logins) if logins else None

    def adjust(self, name, login, exercise="", **changes):
        ids = {"Canvas": str(NUMBERS[login]), "Moodle": f"{login}@example.edu"}
        self.term.adjust(ids.get(self.systems[name], login), exercise, name, **changes)
        self.done()

    def mark(self, name):
        if not (login := self.one_with_work(name)):
            return
        record, points = self.records[name, login], self.points[name]
        whole = ("", self.out_of(name))
        exercise, most = self.rng.choice([*zip(EXERCISES, points, strict=True), whole])
        own = [mark for mark in record.marks if mark[0] == exercise]
        if (share := self.rng.choice([None, 0, 0.5, 1])) is None:
            record.marks = [mark for mark in record.marks if mark not in own]
        elif own[-1:] != [mark := (exercise, record.counting, share)]:
            record.marks.append(mark)
        self.adjust(name, login, exercise, score=None if share is None else share * most)

    def decide(self, name):
        if not (login := self.one_with_work(name)):
            return
        record, n = self.records[name, login], self.rng.randrange(3)
        if (kind := self.rng.choice(["attempt", "attempt", "extension", "excused"])) == "attempt":
            value = record.chosen = min(n, len(record.attempts))
        elif kind == "extension":
            record.extension, value = n, n and str(moodle.DUE + timedelta(days=n))
        else:
            value = record.is_excused = n == 1
        self.adjust(name, login, **{kind: value or None})

    def undo(self, _):
        if len(self.changes) > 1:
            self.term.undo()
            self.changes.pop()
            self.records = copy.deepcopy(self.changes[-1][1])
            assert self.last_change() == self.changes[-1][0]

    def export(self, name):
        if not self.one_with_work(name):
            return
        if self.slip_days:  # they are one budget only once the homeworks' ids are joined
            self.term.roster(sheet_of(NAMES), yes=True)
            self.done()
        filled = self.term.fill(sheet_of(NAMES, name), name, out_of=100)
        self.done()
        for login, row in zip(NAMES, csv.DictReader(io.StringIO(filled)), strict=True):
            record, right = self.records[name, login], self.percent(name, login)
            assert (row[name] == "EX") == record.is_excused
            cell = float(row[name].replace("EX", "") or "nan")
            assert cell == pytest.approx(right, abs=0.0051, nan_ok=True), (name, login, record)


def sheet_of(logins, column=""):
    rows = [["Student", "ID", "SIS Login ID", "Email", column]]
    rows += [[NAMES[x], NUMBERS[x], x, f"{x}@example.edu", ""] for x in logins]
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


@pytest.mark.parametrize("seed", range(int(os.environ.get("MLKATA_TERMS", "12"))))
def test_every_exported_cell_is_the_model_s(term, seed):
    running = RandomTerm(term, seed)
    for _ in range(60):
        running.step()
    for name in HOMEWORK:
        running.export(name)
