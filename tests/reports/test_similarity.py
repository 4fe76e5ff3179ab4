import random
import re
import textwrap
from datetime import UTC, datetime
from pathlib import Path

import pytest

from grader.classroom.records import Adjustment
from grader.course import load_source_course
from grader.kinds.handouts import chapter_file
from grader.reports.exports import write_similarity
from grader.reports.similarity.closeness import keys_of
from grader.reports.similarity.comparison import ranked_pairs
from grader.reports.similarity.features import FeatureType, of_code
from grader.reports.similarity.parts import Splitter
from grader.reports.similarity.ranking import rank
from grader.submissions.uploads import read_files
from tests.questions.quiz import COURSE

NEIGHBOURS = """
def knn_predict(X, y, queries, k):
    answers = []
    low = X.min(axis=0) - 0.0
    scale = np.maximum(X.max(axis=0) - low, 1e-9)
    for query in queries:
        distances = np.sqrt((((X - query) / scale) ** 2).sum(axis=1))
        nearest = np.argsort(distances, kind="stable")[:k]
        classes, votes = np.unique(y[nearest], return_counts=True)
        answers.append(classes[int(np.argmax(votes))])
    return np.array(answers)
"""
DISGUISED = """
def vote(labels):
    kinds, counts = np.unique(labels, return_counts=True)
    return kinds[counts.argmax()]

def knn_predict(X, y, queries, k):
    unused = len(y)
    span = np.max(X, axis=0) - (np.min(X, axis=0) - 0)  # all my own work
    def closest(row):
        gaps = (X - row) / np.maximum(1e-9, span)
        return (np.sum(gaps * gaps, axis=1) ** 0.5).argsort(kind="stable")[:k]
    return np.asarray([vote(y[closest(queries[i])]) for i in range(len(queries))])
"""
ESSAY = (
    "A deep tree memorises every accident of its sample, much as a parrot repeats a speach. "
    "Pruning throws such branches away, so fresh melons get judged more soberly than before."
)


def own_answer(name, seed):
    """Three lines of numpy, which are the same for the same name and seed."""
    pick = random.Random(f"{name} {seed}").choice
    calls = ("sum", "mean", "exp", "log", "abs", "sqrt", "sort", "cumsum", "max", "sign", "diff")

    def term():
        return f"np.{pick(calls)}({pick('ab')} {pick('+-*/@')} {pick('ab123')})"

    rows = (f"{start} {term()} {pick('+-*/')} {term()}" for start in ("a =", "b =", "return"))
    return f"def {name}(a, b):\n" + "".join(f"    {row}\n" for row in rows)


def honest(count, *names):
    return {f"s{n:03}.py": "".join(own_answer(x, n) for x in names) for n in range(count)}


@pytest.fixture
def listed(graded):
    """The listed pairs in their order, with "" for the solutions."""

    def run(files, *names, judged=False):
        classroom, assignment = graded(files, dict.fromkeys(names, 1), judged)
        pairs = ranked_pairs(classroom.book, assignment)
        return [("+".join(x.one), "+".join(x.other)) for x in pairs if x.is_listed]

    return run


@pytest.fixture
def page(graded, tmp_path):
    def run(files, *names, judged=False):
        write_similarity(*graded(files, dict.fromkeys(names, 1), judged), tmp_path)
        return (tmp_path / "similarity.html").read_text(encoding="utf-8")

    return run


def steps(body):
    found = of_code("def f(a, b):\n" + textwrap.indent(body, "    "))
    return {feature for feature in found if feature[0] == FeatureType.STEP}


@pytest.mark.parametrize(
    ("plain", "disguised"),
    [
        ("return np.sum(a, axis=0) * b", "t = a.sum(0)\ndead = b + 1\nprint(t)\nreturn b * t"),
        ("return [x + b for x in a]", "r = []\nfor x in a:\n    r.append(b + x)\nreturn r"),
        (
            "return sum(x * y for x, y in zip(a, b))",
            "t = 0.0\nfor i in range(a.shape[0]):\n    t += b[i] * a[i]\nreturn t",
        ),
        ("return a @ b", "t = 0\nfor i in range(len(a)):\n    t += a[i] * b[i]\nreturn t"),
        ("return np.mean(a - b)", "return sum(x - y for x, y in zip(a, b)) / len(a)"),
        ("return np.linalg.norm(a - b)", "d = a - b\nreturn np.sqrt((d * d).sum(axis=-1))"),
        ("return a[b > 1].sum()", "return sum(x for x, y in zip(a, b) if not y <= 1)"),
        ("return [x / b for x in a]", "g = lambda x: x / b\nreturn list(map(g, a))"),
        ("return 1 if a > b else b", "if a <= b:\n    return b\nreturn 1.0"),
        ("return a.T @ b / 2", "def g(m):\n    return np.dot(m.transpose(), b)\nreturn 0.5 * g(a)"),
    ],
)
def test_a_disguise_leaves_the_steps_as_they_were(plain, disguised):
    assert steps(plain) == steps(disguised) != steps(plain.replace("b", "a"))


def test_code_that_is_made_to_explode_is_read():
    assert steps("a = zip(a, a)\nb = b + b\n" * 200 + "return [x for x in a], b")
    assert steps("if np.less(a):\n    b = a\nreturn b")
    calls = "".join(f"def f{n}(x):\n    return f{n + 1}(x) + f{n + 1}(x)\n" for n in range(60))
    assert of_code(calls, 1)
    assert of_code("x = " + "1 - " * 900 + "0x" + "f" * 5000)


def test_a_disguised_copy_of_one_answer_is_listed_and_nobody_else(listed, solution):
    files = honest(20, "entropy", "knn_predict", "svd")
    files["ann.py"] = own_answer("entropy", "ann") + NEIGHBOURS
    files["bob.py"] = own_answer("entropy", "bob") + DISGUISED
    files["cy.py"] = solution("svd").replace("    return", "    mine = 1\n    return")
    found = listed(files, "entropy", "knn_predict", "svd")
    assert sorted(found) == [("ann", "bob"), ("cy", "")]


def test_identical_hand_ins_of_ordinary_answers_are_the_first_pair(listed, course):
    names = [item.id for item in course.exercises if item.kind == "code"][:13]
    rng = random.Random(0)
    files = {
        f"s{n:03}.py": "".join(own_answer(name, rng.randrange(4)) for name in names)
        for n in range(119)
    }
    assert listed(files | {"twin.py": files["s007.py"]}, *names) == [("s007", "twin")]


@pytest.mark.parametrize("others", [0, 30])
def test_many_who_write_one_standard_answer_are_not_listed(listed, solution, others):
    files = honest(others, "ridge", "gini")
    files |= {f"t{n}.py": solution("ridge") + own_answer("gini", -n - 1) for n in range(18)}
    assert listed(files, "ridge", "gini") == []


def test_a_quarter_of_a_class_who_copy_all_the_solutions_are_listed(listed, solution, course):
    names = [item.id for item in course.exercises if item.kind == "code"][:13]
    copiers = {f"c{n}": solution(names) + f"# {n}\n" for n in range(10)}
    found = listed(honest(30, *names) | {f"{x}.py": text for x, text in copiers.items()}, *names)
    assert {one for one, other in found if not other} == copiers.keys()
    assert {name for pair in found for name in pair} == {*copiers, ""}


def test_an_independent_solve_does_not_match_the_solutions(listed, course):
    own = (Path(__file__).parents[1] / "course/second_solutions/svm.py").read_text()
    names = [item.id for item in course.select("svm") if item.kind == "code"]
    assert listed({"own.py": own, "copy.py": own + "# mine\n"}, *names) == [("copy", "own")]


def test_released_text_is_no_evidence(listed, course):
    chapter = course.ids["softmax_rows"]
    stubs = chapter_file(chapter, chapter.exercises, solved=False)
    lesson = "\n".join(re.findall(r">>> (.*)", chapter.lesson))
    examples = "\n".join(re.findall(r">>> (.*)", stubs))
    quoted = textwrap.indent(chapter.lesson[:1500], "# ", lambda _: True)
    assert lesson
    files = honest(20, "softmax_rows")
    for name in ("ann", "bob"):
        files[f"{name}.py"] = "\n".join(
            [stubs, own_answer("softmax_rows", name), lesson, examples, quoted]
        )
    assert listed(files, "softmax_rows") == []


def test_a_group_shows_all_its_members_work_and_why(page):
    remark = "  # <b>neigbours</b> wich vote\n    return"
    copies = {
        "ann.py": NEIGHBOURS.replace("\n    return", remark),
        "bob.py": NEIGHBOURS.replace("\n    return", remark).replace("low", "floor"),
        "cy.py": DISGUISED,
    }
    text = page(honest(20, "knn_predict") | copies, "knn_predict")
    assert "<h2>1. <bdi>ann</bdi>, <bdi>bob</bdi> and <bdi>cy</bdi></h2>" in text
    assert "<h2>2." not in text
    for line in ("    low = X.min", "    floor = X.min", "    span = np.max"):
        assert f"<mark>{line}" in text
    assert "<span>    unused = len(y)</span>" in text
    assert "<q>answers</q> (2" in text
    assert re.search(r"same words: <q>[^<]*neigbours[^<]*</q> \(2 of 23 hand-ins\)", text)
    assert "<b>" not in text


def test_the_same_wrong_behaviour_is_evidence(graded, page):
    copies = {"ann.py": NEIGHBOURS, "bob.py": NEIGHBOURS.replace("low", "floor")}
    files = {x: "import numpy as np\n" + y for x, y in (honest(6, "knn_predict") | copies).items()}
    evidence = []
    for judged in (False, True):
        classroom, assignment = graded(files, {"knn_predict": 1}, judged)
        evidence.append(ranked_pairs(classroom.book, assignment)[0].evidence)
    assert evidence[0] < evidence[1]
    assert "fail the checks in the same way. (2 of 8" in page(files, "knn_predict")


def test_written_answers_and_documents_are_compared(write_files, tmp_path):
    quiz = load_source_course(write_files(tmp_path / "quiz", COURSE))
    splitter = Splitter(quiz, quiz.select("why"))
    words = ESSAY.split() + NEIGHBOURS.split()
    texts = [ESSAY, ESSAY.replace("throws", "casts")]
    texts += [" ".join(random.Random(n).sample(words, 30)) for n in range(10)]
    files = [("why.pdf", f"%PDF {n}") for n in (1, 1, 2)] + [("why.txt", x) for x in texts]
    works = [
        {x: keys_of(splitter.features(part)) for x, part in splitter.parts(upload, {}).items()}
        for upload in (read_files([(name, text.encode())]) for name, text in files)
    ]
    assert {(x.one, x.other) for x in rank(works, {}) if x.is_listed} == {(0, 1), (3, 4)}


def test_a_teams_shared_work_is_one_hand_in(graded):
    files = honest(8, "knn_predict") | {f"{x}/a.py": NEIGHBOURS for x in ("ann", "bob", "cy")}
    classroom, assignment = graded(files, {"knn_predict": 1}, judged=False)
    for student in classroom.book.students():
        if student.id in ("ann", "bob"):
            team = Adjustment(student.key, "", "moodle_team", "Owls", datetime.now(UTC), "Moodle")
            classroom.book.add_adjustment("hw1", team)
    pairs = ranked_pairs(classroom.book, assignment)
    assert [(x.one, x.other) for x in pairs if x.is_listed] == [(("ann", "bob"), ("cy",))]


def test_a_class_with_no_work_has_a_page(page):
    assert "Of 0 hand-ins, none" in page({"ann.py": "x = 1"}, "gini")
