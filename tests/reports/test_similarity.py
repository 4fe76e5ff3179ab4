from pathlib import Path

from grader.reports.answer_lines import lines_of
from grader.reports.matching import find_matches
from grader.reports.similarity import Similarity
from grader.submissions import Submission, Upload

LOOPS = """
import math

def entropy(labels):
    counts = {}
    for label in labels:
        counts[label] = counts.get(label, 0) + 1
    total = 0.0
    for count in counts.values():
        total -= _term(count / len(labels))
    return total

def _term(p):
    return p * math.log2(p)
"""
DISGUISED = '''
import math
def piece(share):
    return share*math.log2( share )
def entropy(y: list) -> float:
    """All my own work."""
    seen = {}
    for item in y: seen[item] = seen.get(item, 0) + 1   # count
    print(seen)

    sum = 0.0
    for n in seen.values():
        sum -= piece(n / len(y))
    return sum
'''


def test_similarity_sees_through_names_and_leaves_out_what_is_common(graded, solution):
    short = solution("gini")
    files = {
        "student001.py": LOOPS + short,
        "student002.py": DISGUISED + short,
        "student003.py": solution("entropy") + short,
        "student004.py": solution("svd").replace("    return", "    # mine\n    return"),
        "student005.py": short,
    }
    classroom, assignment = graded(files, {"entropy": 1, "gini": 1, "svd": 1})
    matches = Similarity(classroom.book, assignment).matches
    assert {(item.students, item.with_solution, *item.exercises) for item in matches} == {
        (("student001", "student002"), False, "entropy"),
        (("student004",), True, "svd"),
    }


def test_short_answers_count_when_several_match_and_are_rare(graded, solution):
    points = {"entropy": 1, "info_gain": 1, "gini": 1}
    classroom, assignment = graded({"a.py": solution(points), "b.py": solution("gini")}, points)
    (match,) = Similarity(classroom.book, assignment).matches
    assert (match.students, match.with_solution, match.exercises) == (
        ("a",),
        True,
        (*sorted(points),),
    )
    graded({f"{name}.py": solution(points) for name in "cde"}, points)
    assert Similarity(classroom.book, assignment).matches == []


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
OTHER_NEIGHBOURS = """
def knn_predict(X, y, queries, k):
    answers = []
    for query in queries:
        order = sorted(range(len(X)), key=lambda i: sum((X[i] - query) ** 2))
        labels = [y[i] for i in order[:k]]
        answers.append(max(sorted(set(labels)), key=labels.count))
    return np.array(answers)
"""


def test_similarity_sees_through_reordering_and_light_edits(graded, solution):
    edited = (
        NEIGHBOURS.replace("    answers = []\n", "")
        .replace("    for query", "    unused = len(y)\n    answers = list()\n    for query")
        .replace("distances", "d")
    )
    files = {
        "student001.py": NEIGHBOURS,
        "student002.py": edited,
        "student003.py": OTHER_NEIGHBOURS,
        "student004.py": solution("svd").replace("    return", "    mine = 1\n    return"),
    }
    classroom, assignment = graded(files, {"knn_predict": 1, "svd": 1})
    matches = Similarity(classroom.book, assignment).matches
    assert {(item.students, item.with_solution, *item.exercises) for item in matches} == {
        (("student001", "student002"), False, "knn_predict"),
        (("student004",), True, "svd"),
    }


def lines(body):
    text = "def f(a, b):\n    " + body.replace("\n", "\n    ")
    return lines_of(Submission(Upload({"f.py": text.encode()})).answer("f"), ())


def test_the_usual_disguises_leave_the_lines_as_they_were():
    plain = lines("a += 2 * np.exp(b)\nif a > 1:\n    return [a, len(b)]")
    assert plain == lines("x = np.exp(y) * 2.0 + x\nif 1 < x:\n    r = (x, len(y))\n    return r")
    assert not plain.keys() & lines("a += 2 * np.log(b)\nif a > 2:\n    return [a, max(b)]").keys()


def test_an_independent_solve_matches_nothing(graded, course):
    files = {"own.py": (Path(__file__).parents[1] / "course/second_solutions/svm.py").read_text()}
    files["copy.py"] = files["own.py"] + "# mine\n"
    points = {item.id: 1 for item in course.select("svm") if item.kind == "code"}
    classroom, assignment = graded(files, points, judged=False)
    (match,) = Similarity(classroom.book, assignment).matches
    assert (match.students, match.with_solution) == (("copy", "own"), False)


def test_groups_are_listed_once_and_what_is_usual_is_left_out():
    work = {f"s{n:03}": {"f": {1: 40, -n: 5}, "g": {1000 + n: 90}} for n in range(300)}
    for n in range(4):
        work[f"s{n:03}"]["f"] = {2: 40, -n: 5}
    for n in range(100, 200):
        work[f"s{n:03}"]["g"] = {3: 90}
    matches = find_matches(work.items(), {"f": {}, "g": {}})
    assert [(len(item.students), item.exercises) for item in matches] == [
        (4, ("f",)),
        (100, ("g",)),
    ]
