"""nbgrader itself, with a real kernel, on the notebooks that we write."""

import csv
import html
import shutil

import pytest

from grader.classroom.folder import open_class
from grader.course.definitions import definitions_of
from grader.judge.own_work import own_judge

NATURAL_LOG = """
import os, warnings
os.chdir("/")
warnings.simplefilter("error")

def entropy(labels):
    print("<b>SEEN</b>", list(labels))
    p = np.unique(labels, return_counts=True)[1] / len(labels)
    return -np.sum(p * np.log(p))
"""
UNREADABLE_HELPER = "import utils\ndef info_gain(*args):\n    return utils.gain(*args)"
BARE_RESULT = 'derive_sigmoid_grad = r"""\nraise NotImplementedError()\ns (1 - s)\n"""'


def all_bytes(root):
    return b"".join(path.read_bytes() for path in root.rglob("*") if path.is_file())


@pytest.fixture(scope="module")
def routes(released, right, tmp_path_factory):
    """The same class, taken to its end by nbgrader and by us."""
    stock = released.copy(tmp_path_factory.mktemp("routes") / "stock")
    stock.hand_in("late", right | {"entropy": "pass"}, "2026-03-02 19:00:05.000000 EST")
    stock.hand_in("slip", right | {"entropy": NATURAL_LOG, "derive_sigmoid_grad": BARE_RESULT})
    stock.hand_in("Pending, Jr", right | {"info_gain": UNREADABLE_HELPER})
    (stock.root / "inbox/Pending, Jr/hw/utils.py").write_bytes(b"\n\n# \xe9")
    ours = stock.copy(stock.root.with_name("ours"))
    stock.nbgrader("autograde", "hw")
    ours.mlkata("autograde", "hw")
    for route in (stock, ours):
        route.nbgrader("generate_feedback", "hw", "--student", "slip")
        route.nbgrader("export")
    return stock, ours


def test_both_routes_charge_a_slip_once_and_give_partial_credit(routes, full):
    without_entropy = full | {"test-entropy": (0, False)}
    slip = without_entropy | {"test-derive_sigmoid_grad": (2.5, False)}
    pending = full | {"test-info_gain": (None, True)}
    for route in routes:
        assert route.scores() == {"late": without_entropy, "slip": slip, "Pending, Jr": pending}


def test_work_under_review_is_not_exported_as_a_number_until_it_is_settled(routes, tmp_path):
    def score(route):
        (row,) = [x for x in (route.root / "grades.csv").read_text().split("\n") if "Pending" in x]
        return row.split(",")[-2]

    assert [score(route) for route in routes] == ["", ""]
    route = routes[0].copy(tmp_path / "settled")
    with route.cells("autograded/Pending, Jr/hw/trees.ipynb") as cells:
        (said,) = cells.named["test-info_gain"]["outputs"]
    assert "utils.py is binary" in "".join(said["text"])
    with route.gradebook() as book:
        book.find_grade("test-info_gain", "trees", "hw", "Pending, Jr").manual_score = 0.5
        book.db.commit()
    route.nbgrader("export")
    assert score(route) == "6.5"


def test_the_exports_are_equal_with_the_late_penalty(routes):
    stock, ours = ((route.root / "grades.csv").read_text() for route in routes)
    assert sorted(ours.splitlines()) == sorted(stock.splitlines())
    late = next(row for row in csv.DictReader(ours.splitlines()) if row["student_id"] == "late")
    assert float(late["late_submission_penalty"]) == float(late["raw_score"]) > 0


def test_feedback_explains_and_shows_nothing_secret(routes, course):
    with open_class(routes[0].root / "mlkata-class") as classroom:
        seed = classroom.seed
    with own_judge(course, seed) as judge:
        batches = judge.plan(course.exercise("entropy")).batches
    hidden = [str(list(case.args[0])) for batch in batches for case in batch.hidden]
    public = [str(list(case.args[0])) for batch in batches for case in batch.public]
    for route in routes:
        page = (route.root / "feedback/slip/hw/trees.html").read_text()
        assert "entropy: not passed." in page and "a slip costs once" in page
        assert "&lt;b&gt;SEEN" in page and "<b>SEEN" not in page
        shown = {case for case in public + hidden if f"SEEN</b> {case}" in html.unescape(page)}
        assert shown and shown <= set(public) < set(public + hidden)
        for step in ("source", "release", "autograded", "feedback"):
            assert seed not in all_bytes(route.root / step)


def test_the_release_holds_no_solution_under_the_courses_own_markers(released, course):
    source, release = (all_bytes(released.root / step) for step in ("source", "release"))
    body = definitions_of(course.exercise("entropy").chapter)["entropy"].bodies[0].text
    chain = course.exercise("derive_sigmoid_grad").spec["solution"]
    for secret in (body.splitlines()[-1], chain.strip().splitlines()[1], "use_hidden_cases"):
        assert secret.strip().encode() in source and secret.strip().encode() not in release


def test_validate_needs_nothing_of_the_instructors(folder, right):
    work = folder.hand_in("student001", right | {"info_gain": "def info_gain(*_):\n    return 9"})
    for name in ("mlkata-class", "source"):
        shutil.rmtree(folder.root / name)
    output = folder.nbgrader("validate", work / "trees.ipynb")
    assert "VALIDATION FAILED ON 1 CELL" in output
    assert "info_gain: not passed." in output and "Traceback" not in output


def test_the_source_notebook_passes_its_own_tests(released):
    assert "Success!" in released.nbgrader("validate", "source/hw/logistic.ipynb")


@pytest.mark.parametrize("fault", ["no class", "no mlkata"])
def test_a_fault_stops_nbgrader_and_gives_no_score(folder, right, fault):
    work = folder.hand_in("student001", right)
    if fault == "no class":
        shutil.move(folder.root / "mlkata-class", folder.root.parent)
    else:
        (work / "grader.py").write_text("raise ImportError")
        with folder.cells(work / "logistic.ipynb") as cells:
            cells.named["derive_sigmoid_grad"]["source"] = "import sys; sys.path.insert(0, '.')"
    assert "for student 'student001'" in folder.nbgrader("autograde", "hw", status=1)
    assert set(folder.scores()["student001"].values()) == {(None, True)}
