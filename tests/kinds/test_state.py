"""A class whose methods lean on each other and on its state, as a K-means homework's do."""

import pytest

from grader.authoring.build import build
from grader.authoring.verify import verify
from grader.course.findings import Advice

REFERENCE = '''import numpy as np


def norm(x):
    """The length."""
    return np.sqrt(x @ x)


class Centre:
    """`centre` starts at the first point, and `move` takes it half way to the mean."""

    def __init__(self, points):
        self.points, self.centre, self.parent = points, None, None
        self.start()

    def start(self):
        self.centre = self.points[0].copy()
        return self.centre

    def move(self):
        print("NOISE")
        self.centre = (self.centre + self.points.mean(0)) / 2
        return self.centre

    def __call__(self):
        return norm(self.move())


class Link:
    def __init__(self, value, rest=None):
        self.value, self.rest = value, rest


def chain(values):
    """The values as links."""
    return Link(values[0], chain(values[1:]) if values[1:] else None)
'''
CHECKS = """import numpy as np

from grader.checks import public


def cases(rng):
    yield public(np.array([[1.0], [3.0]]), np.array([8.0]))
    for n in range(2, 22):
        yield rng.normal(size=(n, 2)), rng.normal(size=2)


def test_norm(student):
    student.norm.check(cases, script=lambda X, c: student.norm(c))


def test_Centre_start(student):
    student.Centre.check(cases, script=lambda X, c: student.Centre(X).start())


def test_Centre_move(student):
    def script(X, c):
        model = student.Centre(X)
        model.centre = c
        return model.move()

    student.Centre.check(cases, script=script)


def test_Centre___call__(student):
    student.Centre.check(cases, script=lambda X, c: student.Centre(X)())


def test_chain(student):
    student.chain.check([public([1.0, 2.0])], script=lambda x: student.chain(x).rest.value)


def test_chain_end(student):
    link = student.chain([1.5, 2.5, 3.5])
    while link.rest is not None:
        link = link.rest
    assert abs(link.value - 3.5) < 1e-9
"""
FILES = {
    "course/course.toml": 'name = "state"\n',
    "course/01_state/lesson.md": "# State\n",
    "course/01_state/checks.py": CHECKS,
    "course/01_state/exercises.toml": """[Link]
given = true
[Centre]
given = ["__init__"]
uses = ["norm"]
parts = { start = 1, move = 2, __call__ = 4 }
""",
    "reference/state.py": REFERENCE,
}
START = "self.centre = self.points[0].copy()"
MOVE = "self.centre = (self.centre + self.points.mean(0)) / 2"


@pytest.fixture(scope="module")
def trial(trial_of):
    return trial_of(FILES)


def test_a_test_that_walks_through_objects_can_fail(trial):
    build(trial.course, trial.course.exercises)
    findings = verify(trial.course, trial.course.exercises)
    assert [item for item in findings if not isinstance(item, Advice)] == []


def test_the_solutions_prints_are_not_shown(trial_of, capfd):
    assert trial_of(FILES).mark("Centre").score == 7
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("slip", ["raise NotImplementedError", "1 / 0"])
def test_a_method_that_the_constructor_calls_costs_only_its_own_part(trial, slip):
    assert trial.mark("Centre", (START, slip)).score == 6


def test_an_object_may_change_an_attribute_that_it_was_given(trial, trial_of):
    swap = (MOVE, "self.centre[:] = (self.centre + self.points.mean(0)) / 2")
    assert trial.mark("Centre", swap).score == 7
    assert trial_of(trial).mark("Centre", swap, text=trial.text()).score == 7
    assert trial.mark("Centre", (START, "self.centre = self.points[0]"), swap).score < 7


def test_only_what_a_part_calls_is_named(trial, trial_of):
    swaps = [(START, f"{START} + 1"), ("np.sqrt(x @ x)", "x @ x"), ("norm(self.move())", "norm(1)")]
    for judge in (trial, trial_of(trial)):
        message = judge.verdict("Centre", *swaps, text=trial.text()).message
        start = message.partition("Part start:")[2].partition("\nPart")[0]
        assert start and "norm" not in start and "__call__" not in start


def test_an_attribute_that_is_none_is_not_put_down_to_a_return(trial):
    verdict = trial.verdict("chain", ("if values[1:] else", "if values[9:] else"))
    assert "The .rest before it is None" in verdict.message


def test_students_see_what_each_part_is_worth(trial):
    assert trial.course.exercise("Centre").worth == "7 points: start 1, move 2, __call__ 4"
