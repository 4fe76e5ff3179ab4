"""A verdict that is kept from an earlier attempt is the one that judging it whole would give."""

import dataclasses
import json
import os
import random

import pytest

from grader.course import load_course
from grader.judge.judge import Judge
from grader.judge.resubmission import EarlierAttempt, kept_verdicts
from grader.kinds.handouts import chapter_file
from grader.results import PASSED, Part, Verdict
from grader.sandbox.processes import Launcher
from grader.submissions import Submission, read_files
from grader.submissions.side_effects import SideEffects

COURSE = {
    "course.toml": 'name = "toy"\nreference = "reference"\ntake = ["derive_sigmoid_grad"]\n',
    "one/lesson.md": "# One\n",
    "one/exercises.toml": (
        'quadruple = { uses = ["double"] }\n'
        'Box = { uses = ["double"], parts = { get = 1, twice = 1 } }\n'
    ),
    "one/questions.toml": '[six]\nkind = "number"\nstatement = "2*3"\nanswer = 6\ntolerance = 0\n',
    "reference/one.py": '''
def double(n):
    """Return 2 n."""
    return 2 * n


def quadruple(n):
    """Return 4 n."""
    return double(double(n))


def negate(n):
    """Return -n."""
    return -n


def halve(n):
    """Undo `double`."""
    return n / 2


class Box:
    """Holds a number."""

    def __init__(self, n):
        """Keep n."""
        self.n = n

    def get(self):
        """Return n."""
        return self.n

    def twice(self):
        """Return 2 n."""
        return double(self.get())
''',
    "one/checks.py": """
from grader.checks import public

def cases(rng):
    return [public(3), 0, *map(int, rng.integers(4, 99, 4))]

def test_double(student):
    student.double.check(cases)

def test_quadruple(student):
    student.quadruple.check(cases)

def test_negate(student):
    student.negate.check(cases)

def test_halve(student):
    assert student.halve(student.double(5)) == 5

def test_Box_get(student):
    assert student.Box(3).get() == 3

def test_Box_twice(student):
    assert student.Box(3).twice() == 6
""",
}
BOX = """class Box:
    def __init__(self, n):
        self.n = n
    def get(self):
        return {}
    def twice(self):
        return {}"""
CHAIN = 'derive_sigmoid_grad = r"""\nd/dz 1/(1 + e^-z)\n= e^-z / (1 + e^-z)^2\n= {}\n"""'


def function(name, *bodies):
    return [f"def {name}(n):\n    " + body.replace("\n", "\n    ") for body in bodies]


# A hand-in has one text from each list. The first ones make a right hand-in.
PIECES = {
    "imports": ["import numpy as np", "import math\nimport numpy as np", ""],
    "comment": ["", "# one\n# two"],
    "constant": ["TWO = 2", "TWO = 3", "TWO = int(np.sqrt(4))", "TWO = 1 / 0", "TWO = (", ""],
    "helper": [
        *function("_times", "return TWO * n", "return 2 * n", "return n + 1"),
        "from utils import _times",
        "def _times(n, seen=[]):\n    seen.append(n)\n    return 2 * n * (len(seen) < 15)",
        "",
    ],
    "double": function(
        "double",
        *["return _times(n)", "return n + n", "return n - n", "return 2 * n if n else 1"],
        *["return (", "raise NotImplementedError", "return np.doubled(n)", "return n * n / n * 2"],
    ),
    "quadruple": function(
        "quadruple",
        *["return double(double(n))", "return 4 * n", "return double(n)", "return 2 * _times(n)"],
        "global TWO\nTWO = 5\nreturn 4 * n",
        "np.seterr(all='raise')\nreturn 4 * n",
        "return 4 * n + 0 * np.random.rand()",
        "m = np\nm.negative = abs\nreturn 4 * n",
    ),
    "negate": function(
        "negate",
        *["return -n", "return +n", "return -TWO * n / 2", "return -n + np.random.rand()"],
        *["return -n + 1 / np.inf ** (np.float64(1) / 0)", "return minus(n)", "return 0 + n"],
        "total = 0\nfor _ in range(n):\n    total -= 1\n    return total\nreturn total",
        "try:\n    import extra\nexcept ImportError:\n    return n\nreturn -n",
        "return int(np.negative(n))",
    ),
    "halve": [*function("halve", "return n / 2", "return 5", "return n"), ""],
    "Box": [
        BOX.format(get, twice)
        for get in ("self.n", "-self.n")
        for twice in ("double(self.get())", "2 * self.n")
    ],
    "derivation": [CHAIN.format(end) for end in ("s*(1 - s)", "s - s^2", "s*(1 + s)")],
    "question": ["six = 6", "six = 7", "six = 3 * TWO"],
    "scratch": [
        *["", "print(double(2))", "TWO = 4", "TWO += 1", "raise ValueError", "    return n"],
        *["alias = np\nalias.doubled = lambda n: 2 * n", "def negate(n):\n    return n * 1"],
        *["if __name__ == '__main__':\n    TWO = 7", "def minus(n):\n    return -n"],
    ],
    "name": ["one.py", "mine.py", "one.ipynb"],
    "utils.py": ["", *function("_times", "return 2 * n", "return 3 * n")],
    "extra.pdf": ["", "%PDF"],
    "notes.txt": ["", "def minus(n):\n    return -n"],
}
FILES = ("utils.py", "extra.pdf", "notes.txt")
RIGHT = {key: texts[0] for key, texts in PIECES.items()}
IDS = "double,quadruple,negate,halve,Box,derive_sigmoid_grad,six"


def upload_of(pieces):
    cells = [text for key, text in pieces.items() if text and key not in ("name", *FILES)]
    text = "\n\n".join(cells) + "\n"
    if pieces["name"].endswith(".ipynb"):
        text = json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})
    files = {pieces["name"]: text} | {name: pieces[name] for name in FILES if pieces[name]}
    return read_files((name, text.encode()) for name, text in files.items())


@pytest.fixture(scope="module")
def judge(tmp_path_factory, write_files):
    course = load_course(write_files(tmp_path_factory.mktemp("toy"), COURSE))
    with Judge(course, Launcher(course.packages, trusted=True), b"seed", own_work=False) as made:
        yield made


def attempt_of(judge, pieces, earlier=None):
    result = judge.grade(upload := upload_of(pieces), judge.course.select(IDS), earlier=earlier)
    return EarlierAttempt(upload, {mark.id: mark.verdict for mark in result.marks})


def kept(judge, earlier, pieces):
    submission = Submission(upload_of(pieces), judge.course.ids)
    return set(kept_verdicts(judge.context, submission, earlier, judge.course.select(IDS)))


@pytest.mark.parametrize("seed", range(int(os.environ.get("MLKATA_RESUBMISSIONS", 4))))
def test_random_edits_get_the_verdicts_of_a_first_attempt(judge, seed):
    rng, pieces = random.Random(seed), RIGHT
    earlier, count = attempt_of(judge, pieces), 0
    for _ in range(20):
        # Going back to the right text now and then keeps the work from being all wrong.
        key = rng.choice(list(PIECES))
        pieces = pieces | {key: rng.choice(PIECES[key])}
        pieces |= {key: RIGHT[key] for key in rng.sample(list(PIECES), rng.randrange(3))}
        count += len(kept(judge, earlier, pieces))
        earlier = attempt_of(judge, pieces, earlier)
        assert earlier.verdicts == attempt_of(judge, pieces).verdicts, pieces
    assert count > 20


@pytest.mark.parametrize(
    ("key", "variant", "judged"),
    [
        ("comment", 1, ""),
        ("negate", 1, "negate"),
        ("derivation", 1, "derive_sigmoid_grad"),
        ("quadruple", 1, "quadruple"),
        ("constant", 1, "double,quadruple,halve,Box"),  # the check of halve calls double
        ("scratch", 1, "double,quadruple,negate,halve,Box"),
    ],
)
def test_only_what_an_edit_can_touch_is_judged_again(judge, key, variant, judged):
    earlier = attempt_of(judge, RIGHT)
    assert all(verdict.status == "passed" for verdict in earlier.verdicts.values())
    again = set(IDS.split(",")) - kept(judge, earlier, RIGHT | {key: PIECES[key][variant]})
    assert again == {"six", *filter(None, judged.split(","))}


@pytest.mark.parametrize(
    ("before", "edit"),
    [
        ({"negate": 7}, {"comment": 1}),
        ({"negate": 7}, {"name": 1}),
        ({"negate": 3}, {"quadruple": 6}),
        ({"negate": 2}, {"quadruple": 4}),
        ({"double": 6, "scratch": 6}, {"scratch": 0}),
        ({"negate": 9}, {"quadruple": 7}),
    ],
    ids=["quoted line", "quoted file", "random stream", "global", "alias", "local alias"],
)
def test_an_edit_elsewhere_can_change_a_verdict(judge, before, edit):
    first = RIGHT | {key: PIECES[key][variant] for key, variant in before.items()}
    second = first | {key: PIECES[key][variant] for key, variant in edit.items()}
    earlier, whole = attempt_of(judge, first), attempt_of(judge, second)
    assert earlier.verdicts[name := next(iter(before))] != whole.verdicts[name]
    assert attempt_of(judge, second, earlier).verdicts == whole.verdicts


@pytest.mark.parametrize(
    "line",
    [
        "m = np; m.log = abs",
        "(lambda m: m.seterr(all='raise'))(np)",
        "[np][0].set_printoptions(precision=1)",
        "np.set_printoptions(precision=1)",
        "np.random.seed(1)",
        "np.__dict__.update(log=abs)",
        "vars(np).update(log=abs)",
        "np.sctypeDict.clear()",
        "np.errstate(all='raise').__enter__()",
        "import numpy; numpy.seterr(all='raise')",
        "from numpy import seterr as calm",
        "import sys; sys.modules['numpy'].log = abs",
        "import decimal; decimal.getcontext().prec = 2",
        "import fractions; fractions.sys.setrecursionlimit(50)",
        "f = negate; f.calls = 1",
        "negate.__globals__['TWO'] = 3",
        "(x for x in ()).gi_frame.f_globals['TWO'] = 3",
        "Box.__init__(negate, 1)",
        "type(Box(1)).get = abs",
        "open('note', 'w').close()",
    ],
)
def test_nothing_is_kept_beside_a_side_effect(judge, line):
    (changed,) = function("quadruple", f"{line}\nreturn 4 * n")
    plain, other = upload_of(RIGHT), RIGHT | {"quadruple": changed}
    passed = dict.fromkeys(IDS.split(","), PASSED)
    assert "negate" in kept(judge, EarlierAttempt(plain, passed), RIGHT)
    for before, now in [(plain, other), (upload_of(other), RIGHT), (upload_of(other), other)]:
        assert kept(judge, EarlierAttempt(before, passed), now) == {"derive_sigmoid_grad"}


def test_a_library_is_guarded_in_the_students_own_module_too(judge):
    first = RIGHT | {"helper": "import utils\n_times = utils.times"}
    first |= {"utils.py": "import numpy as np\ndef times(n):\n    return int(np.add(n, n))"}
    earlier = attempt_of(judge, first)
    for body, is_kept in [("utils.times(n)", True), ("utils.np.seterr(all='raise')", False)]:
        (changed,) = function("halve", f"{body}\nreturn n / 2")
        assert ("negate" in kept(judge, earlier, first | {"halve": changed})) == is_kept


def test_scratch_work_that_patches_a_library_counts_with_its_helpers(judge):
    scratch = "def twice(n):\n    return {}\nalias = np\nalias.abs = twice"
    first = RIGHT | {"negate": function("negate", "return -np.abs(n, None, None, 1)")[0]}
    first |= {"scratch": scratch.format("n").replace("(n)", "(n, *_)")}
    second = first | {"scratch": first["scratch"].replace("return n", "return 1")}
    earlier = attempt_of(judge, first)
    assert earlier.verdicts["negate"] == PASSED != attempt_of(judge, second).verdicts["negate"]
    assert "negate" not in kept(judge, earlier, second)


def test_the_bundled_solutions_have_no_side_effect():
    """Or else a resubmission would save nothing."""
    course = load_course()
    for chapter in course.chapters:
        text = chapter_file(chapter, chapter.exercises, solved=True)
        source = Submission(read_files([("a.py", text.encode())])).codebase.source("a.py")
        effects = SideEffects(source.statements, ())
        assert [source.text_of(x) for x in source.statements if effects.may_have(x)] == []


def test_a_verdict_goes_with_that_of_its_helper(judge):
    earlier = attempt_of(judge, RIGHT)
    earlier.verdicts["double"] = Verdict("timeout")
    assert kept(judge, earlier, RIGHT) == {"negate", "derive_sigmoid_grad"}


@pytest.mark.parametrize("name", ["negate", "derive_sigmoid_grad"])
def test_what_time_or_a_fault_of_ours_may_have_decided_is_never_kept(judge, name):
    earlier = attempt_of(judge, RIGHT)
    verdicts = [Verdict("timeout"), Verdict("error"), Verdict("review", detail="It died.")]
    verdicts += [Verdict("failed", parts=(Part("a", 1, "timeout", 0),))] * (name == "negate")
    for verdict in [*verdicts, PASSED]:
        other = dataclasses.replace(earlier, verdicts=earlier.verdicts | {name: verdict})
        assert (name in kept(judge, other, RIGHT)) == (verdict == PASSED)
