"""Variables as exercises: the steps of a notebook, each read where it ends."""

import json

import nbformat
import pytest

from grader.authoring.build import build
from grader.authoring.verify import verify
from grader.course import load_course
from grader.errors import InputError
from grader.learner.notebooks import exercise_cells
from grader.submissions import Upload

REFERENCE = '''import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

days = pd.read_csv("data/days.csv")


def spread(values):
    """The largest less the smallest."""
    return max(values) - min(values)


# Assign: train, test
# The first six days, and the rest.
cut = 6  # SECRET

train, test = days[:cut].copy(), days[cut:].copy()


# Assign: model
# Centre `train.x` in place, and fit Ridge to y.
train["x"] -= train["x"].mean()
model = Ridge()
model.fit(train[["x"]], train["y"])

# Given
slope = model.coef_[0]


# Assign: reach
# The slope times the spread of x in `test`.
reach = slope * spread(test["x"])
'''
CHECKS = """import pandas as pd

from grader.checks import expect, public


def test_spread(student):
    student.spread.check([public([1, 4]), *(([0, n],) for n in range(20))])


def test_train(student, reference):
    expect(student.train, reference.train)
    expect(student.test, reference.test)


def test_model(student, reference, rng):
    X = pd.DataFrame({"x": rng.normal(size=5)})
    expect(student.model.predict(X), reference.model.predict(X))


def test_reach(student, reference):
    expect(student.reach, reference.reach)
"""
FILES = {
    "course/course.toml": 'name = "steps"\npackages = ["pandas", "sklearn"]\n',
    "course/01_days/lesson.md": "# Days\n",
    "course/01_days/data/days.csv": "x,y\n" + "".join(f"{n * n},{3 * n}\n" for n in range(9)),
    "course/01_days/checks.py": CHECKS,
    "course/01_days/exercises.toml": "[train]\nseconds = 0.1\n[model]\npoints = 2\n",
    "course/01_days/mistakes.toml": """[train.five]
says = "That is five days."
swap = [["cut = 6", "cut = 5"]]
""",
    "course/01_days/questions.toml": '[why]\nkind = "written"\nstatement = "Why centre?"\n',
    "reference/days.py": REFERENCE,
}
IDS = "train,model,reach"
SPLIT = "train, test = days[:cut].copy(), days[cut:].copy()\n"
REACH = 'reach = slope * spread(test["x"])\n'


@pytest.fixture(scope="module")
def trial(trial_of):
    return trial_of(FILES)


def verdicts(trial, *swaps, text=None, files=None):
    text = text or trial.text()
    for old, new in swaps:
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    upload = Upload({name: x.encode() for name, x in (files or {"work.py": text}).items()})
    return [mark.verdict for mark in trial.judge.grade(upload, trial.course.select(IDS)).marks]


def statuses(*args, **options):
    return " ".join(verdict.status for verdict in verdicts(*args, **options))


def test_the_course_is_sound(trial):
    build(trial.course, trial.course.exercises)
    assert list(verify(trial.course, trial.course.exercises)) == []


def test_a_stub_has_the_statement_and_what_is_given(trial):
    text = trial.text(solved=False)
    assert "# The first six days, and the rest.\ntrain = ...\ntest = ...\n\n\n# Assign" in text
    assert "model = ...\n\n# Given\nslope = model.coef_[0]\n" in text
    assert "SECRET" not in text and "Ridge()" not in text
    assert statuses(trial, text=text) == "todo todo todo"


@pytest.mark.parametrize(
    "swaps",
    [
        [],
        [(SPLIT, "train = ...\ntest = ...\ntrain = days.head(6).copy()\ntest = days.tail(3)\n")],
        [(SPLIT, f"{SPLIT}train = ...\n")],
        [(REACH, f"{REACH}\n# Question why\ntrain = model = reach = None\n")],
        [("model.fit(", "score = model.fit(")],
        [("model = Ridge()", "def make():\n    global model\n    model = Ridge()\nmake()")],
        [("# Assign: reach\n", ""), ("# Assign: train, test\n", "# Assign: train,test \n")],
    ],
)
def test_a_variable_is_read_where_its_exercise_ends(trial, swaps):
    assert statuses(trial, *swaps) == "passed passed passed"


def test_cells_out_of_order_cost_nothing(trial):
    head, *steps = trial.text().partition("# Question")[0].split("# Assign")
    cells = [head, *(f"# Assign{step}" for step in steps)]
    cells[1:] = [cells[1].replace("cut = 6", ""), *cells[2:], "cut = 6"]
    book = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)))
    assert statuses(trial, files={"work.ipynb": json.dumps(book)}) == "passed review passed"


def test_a_slip_is_named_and_charged_once(trial):
    train, model, reach = verdicts(trial, ("cut = 6", "cut = 5"))
    assert (train.status, train.mistake) == ("failed", "five")
    assert "in place of yours" in model.message and model.credit == reach.credit == 1
    assert statuses(trial, ("max(values) -", "max(values) +")) == "passed passed passed"
    assert statuses(trial, (SPLIT, "train = ...\ntest = ...\n")) == "todo passed passed"
    assert statuses(trial, (SPLIT, "train, test = days[:6\n")) == "error passed passed"
    assert statuses(trial, ("Ridge()", "Ridge(900)")) == "passed failed passed"


def test_feedback_never_quotes_the_courses_value(trial):
    spy = 'reach = 1 / {}[" ".join(map(str, test["x"]))]\n'
    *_, reach = verdicts(trial, (SPLIT, "train = test = days[:2]\n"), (REACH, spy))
    assert "KeyError" in reach.message and "36 49" not in reach.message + reach.detail


def test_a_guess_among_several_waits(trial):
    *_, reach = verdicts(trial, (REACH, f"{REACH}reach = 2\n"))
    assert reach.status == "review" and "reach = slope *" in reach.message
    late = (REACH, f"reach = 2\n# Question why\n{REACH}")
    assert statuses(trial, late) == "passed passed review"
    assert statuses(trial, (REACH, "reach = 1\nreach = 2\n")) == "passed passed failed"
    assert statuses(trial, (REACH, "reach = 1\n" * 300)) == "passed passed review"


def test_a_later_change_in_place_costs_nothing(trial):
    headless = "".join(x for x in trial.text().splitlines(True) if not x.startswith("#"))
    popped = headless.replace('train["x"] -=', 'model = None\ntrain["x"] -=')
    assert statuses(trial, text=popped) == "passed passed passed"
    assert statuses(trial, text=headless) == "review passed passed"
    scratch = (SPLIT, f"{SPLIT}train.sort_values('y', ascending=False, inplace=True)\n")
    assert statuses(trial, scratch) == "review passed passed"


def test_a_value_that_needs_an_earlier_seed_passes(trial):
    seeded = ("cut = 6", "np.random.seed(1)\ncut = 1 + np.random.randint(10)")
    assert statuses(trial, seeded) == "passed passed passed"


def test_a_value_that_was_read_off_a_slip_waits(trial):
    assert statuses(trial, (REACH, "reach = 3.5\n")) == "passed passed failed"
    assert statuses(trial, (REACH, "reach = 3.5\n"), ("cut = 6", "cut = 5")).endswith("review")


def test_a_given_value_is_filled_in_with_a_given_function(trial_of):
    given = "# Given\nseen = []\n\n\ndef twice(x):\n    return 2 * x\n\n\n"
    reference = f"{REFERENCE}\n{given}# Assign: seen\n# Add twice 4.\nseen.append(twice(4))\n"
    checks = f"{CHECKS}\n\ndef test_seen(student):\n    assert student.seen == [8]\n"
    own = trial_of(FILES | {"reference/days.py": reference, "course/01_days/checks.py": checks})
    stubs = own.text(solved=False)
    assert f"{given}# Assign: seen\n# Add twice 4.\n...\n" in stubs
    assert own.verdict("seen", text=stubs).status == "todo"
    assert own.verdict("seen", ("4.\n...", "4.\nseen += [8]"), text=stubs).status == "passed"
    assert own.verdict("seen").status == "passed"
    cells = exercise_cells(own.course.exercise("reach"))
    assert "The slope times" in cells[0][1] and cells[2] == ("code", given.strip())
    assert trial_of(own).verdict("seen", text=own.text()).status == "answered"


def test_a_reference_that_fails_makes_work_wait(trial, trial_of):
    broken = trial_of(FILES | {"reference/days.py": REFERENCE.replace("days.csv", "gone.csv")})
    assert statuses(broken, text=trial.text()) == "review review review"


def test_a_missing_variable_is_named(trial):
    train, *_ = verdicts(trial, (SPLIT, "train = days[:6].copy()\ntest = ...\n"))
    assert train.status == "error" and "test has no value" in train.detail


def test_the_file_that_states_the_exercise_counts(trial):
    files = {"work.py": trial.text(), "scratch.py": "model = 3\n"}
    assert statuses(trial, files=files) == "passed passed passed"
    files["copy.py"] = trial.text().replace("slope * spread", "spread")
    assert statuses(trial, files=files) == "passed passed review"


def test_slow_code_waits(trial):
    upload = Upload({"work.py": b"train = test = [sum(range(10**11))]\n"})
    (mark,) = trial.judge.grade(upload, trial.course.select("train")).marks
    assert mark.verdict.status == "review"


def test_a_release_runs_the_code_and_knows_no_value(trial, trial_of):
    release = trial_of(trial, own_work=True)
    assert statuses(release, text=trial.text()) == "answered answered answered"
    wrong = trial.text().replace("cut = 6", "cut = 5").replace("slope * spread", "slop * spread")
    *others, reach = verdicts(release, text=wrong)
    assert {item.status for item in others} == {"answered"}
    assert reach.status == "error" and "'slop' is not defined" in reach.message
    shipped = b"".join(x.read_bytes() for x in release.folder.rglob("*") if x.is_file())
    assert b"SECRET" not in shipped and b"Ridge()" not in shipped and b"five" not in shipped


def test_a_learner_answers_and_resets(trial, mlkata, tmp_path):
    mlkata("start", "own", "--course", trial.folder)
    (path,) = (tmp_path / "own").glob("*/days.py")
    path.write_text(trial.text())
    assert mlkata("check", "--only", IDS, cwd=path.parent).returncode == 0
    mlkata("reset", "model", cwd=path.parent)
    results = json.loads(mlkata("check", "--json", "--only", IDS, cwd=path.parent).stdout)
    assert [item["status"] for item in results["results"]] == ["passed", "todo", "passed"]
    assert "y.\nmodel = ...\n\n# Given\nslope =" in path.read_text() and SPLIT in path.read_text()


@pytest.mark.parametrize(
    ("name", "old", "new", "fault"),
    [
        ("reference/days.py", "# The first six days, and the rest.\n", "", "has no statement"),
        ("reference/days.py", "train, test\n", "train, tset\n", "does not assign tset"),
        ("reference/days.py", "reach\n# The slope", "reach, test\n# The\ntest = 1\n#", "two exer"),
        ("course/01_days/exercises.toml", "points = 2", "loops = false", "holds only for calls"),
        ("course/01_days/checks.py", "expect(student.reach, reference.reach)", "", None),
    ],
)
def test_an_authors_slip_is_named(write_files, tmp_path, name, old, new, fault):
    new = new or ("" if fault else "student.reach")
    course = load_course(write_files(tmp_path, FILES | {name: FILES[name].replace(old, new)}))
    try:
        found = list(verify(course, course.select("train,model" if fault else "reach")))
    except InputError as error:
        found = [str(error)]
    assert any((fault or "no assertion that can fail") in item for item in found), found
