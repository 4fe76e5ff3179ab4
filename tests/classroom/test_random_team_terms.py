"""Random terms with teams and slip days, against a plain model of grades.csv and of the moves."""

import copy
import os
import random
from datetime import datetime, timedelta

import pytest

from grader.operations import policy
from tests.term import RIGHT, WRONG

STUDENTS = ("ann", "bob", "cy", "di")
# In the order of the deadlines. Each has whether it is for teams, and whether the best counts.
HOMEWORK = {"b": (True, False), "c": (False, True), "a": (True, True)}
DUE = {name: datetime(2026, 3, 1 + 7 * week, 12) for week, name in enumerate(HOMEWORK)}


class Model:
    def __init__(self):
        self.roster = dict(zip(STUDENTS, ["red", "red", "blue", ""], strict=True))
        self.teams = {name: dict(self.roster) for name in HOMEWORK}
        self.attempts = {name: [] for name in HOMEWORK}
        """Each has its author, its hours after the deadline and its score."""
        self.extensions, self.excused, self.extra = {}, set(), {}

    def team(self, name, student):
        teams = self.teams[name]
        is_in_one = HOMEWORK[name][0] and teams[student]
        return [x for x in STUDENTS if teams[x] == teams[student]] if is_in_one else [student]

    def row(self, student, slip_days):
        left, row = slip_days + self.extra.get(student, 0), {}
        for name, (_, takes_best) in HOMEWORK.items():
            team = self.team(name, student)
            longest = max(self.extensions.get((name, x), 0) for x in team)
            work = [
                (max(-(-hours // 24) - longest, 0), score)
                for author, hours, score in self.attempts[name]
                if author in team
            ]
            if (name, student) in self.excused or not work:
                row[name] = "excused" if (name, student) in self.excused else "missing"
                continue
            scores = [score * (1 - max(days - left, 0) / 10) for days, score in work]
            row[name] = f"{max(scores) if takes_best else scores[-1]:g}"
            left = max(left - work[-1][0], 0)
        return row | {"slip days left": str(left)}


class TeamTerm:
    def __init__(self, term, seed):
        self.term, self.rng, self.model, self.earlier = term, random.Random(seed), Model(), []
        for name, (has_teams, takes_best) in HOMEWORK.items():
            term.release(name, due=f"{DUE[name]} UTC", percent=10)
            term.edit(name, "teams = false", f"teams = {str(has_teams).lower()}")
            term.edit(name, '"latest"\n', '"best"\n' if takes_best else '"latest"\n')
        term.set_slip_days(2)
        self.set_roster()
        self.hours = dict.fromkeys(HOMEWORK, -10)
        for name in HOMEWORK:  # from now on, each keeps its teams and every new grade is a move
            self.hand_in(name, "ann")

    def set_roster(self):
        rows = (f"{student},{team}\n" for student, team in self.model.roster.items())
        return self.term.roster("id,team\n" + "".join(rows))

    def hand_in(self, name, student):
        self.hours[name] += self.rng.choice([1, 7, 15]) if self.hours[name] < 150 else 1
        score, hours = self.rng.randrange(2), self.hours[name]
        self.model.attempts[name].append((student, hours, score))
        time = f"{DUE[name] + timedelta(hours=hours)} UTC"
        files = {f"{student}/a.py": [WRONG, RIGHT][score], f"{student}/timestamp.txt": time}
        return self.term.grade(files, to=name, yes=True)

    def new_roster(self, _, student):
        self.model.roster[student] = self.rng.choice(["red", "blue", ""])
        return self.set_roster()

    def correct_a_team(self, name, student):
        name, team = name if HOMEWORK[name][0] else "a", self.rng.choice(["red", "blue"])
        self.model.teams[name][student] = team
        return policy.set_team(self.term.folder, name, student, team, self.term.actor())

    def extend(self, name, student):
        days = self.model.extensions[name, student] = self.rng.randrange(1, 4)
        return self.term.adjust(student, to=name, extension=str(DUE[name] + timedelta(days=days)))

    def excuse(self, name, student):
        self.model.excused ^= {(name, student)}
        return self.term.adjust(student, to=name, excused=(name, student) in self.model.excused)

    def give_days(self, _, student):
        days = self.model.extra[student] = self.rng.randrange(1, 4)
        return policy.set_extra_slip_days(self.term.folder, student, days, self.term.actor())

    def step(self):
        if self.earlier and self.rng.random() < 0.15:
            self.model = self.earlier.pop()
            return self.term.undo()
        actions = [self.new_roster, self.correct_a_team, self.extend, self.excuse, self.give_days]
        action = self.rng.choice([*actions, *[self.hand_in] * 4])
        before = copy.deepcopy(self.model)
        outcome = action(self.rng.choice(list(HOMEWORK)), self.rng.choice(STUDENTS))
        if outcome.change:
            self.earlier.append(before)
        return outcome

    def rows(self):
        return {student: self.model.row(student, 2) for student in STUDENTS}


@pytest.mark.parametrize("seed", range(int(os.environ.get("MLKATA_TERMS", "3"))))
def test_every_cell_and_every_move_is_the_model_s(term, read_csv, seed):
    running = TeamTerm(term, seed)
    for _ in range(40):
        before, outcome, after = running.rows(), running.step(), running.rows()
        table = read_csv(term.folder / "grades.csv")
        assert {x: {key: table[x][key] for key in after[x]} for x in STUDENTS} == after
        cells = [(x, y, before[y][x], after[y][x]) for x in HOMEWORK for y in STUDENTS]
        assert set(outcome.moves) == {cell for cell in cells if cell[2] != cell[3]}
