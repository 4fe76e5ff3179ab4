"""What students type, and the verdict of grading on it."""

import json

import pytest

from grader.course import load_course
from grader.judge.judge import Judge
from grader.kinds.handouts import chapter_file
from grader.learner.notebooks import chapter_notebooks
from grader.lms.outputs import without_outputs
from grader.sandbox.processes import Launcher
from grader.submissions import read_files
from tests.questions.quiz import COURSE, PICTURE, PNG


@pytest.fixture(scope="module")
def judge(tmp_path_factory, write_files):
    course = load_course(write_files(tmp_path_factory.mktemp("quiz"), COURSE))
    with Judge(course, Launcher(course.packages, trusted=False), b"", own_work=False) as made:
        yield made


@pytest.fixture(scope="module")
def verdict(judge):
    def of(name, files):
        files = {"work.py": files + "\n"} if isinstance(files, str) else files
        encoded = ((x, own.encode() if isinstance(own, str) else own) for x, own in files.items())
        upload = without_outputs(read_files(encoded))
        return judge.grade(upload, judge.course.select(name)).marks[0].verdict

    return of


@pytest.fixture(scope="module")
def stub(judge):
    chapter = judge.course.chapters[1]
    return chapter_file(chapter, chapter.exercises, solved=False)


@pytest.fixture(scope="module")
def notebook(judge):
    """The released notebook, with cells added below the one that holds a text."""
    (text,) = chapter_notebooks(judge.course.select("quiz")).values()

    def with_cells(below="", *added):
        cells = json.loads(text)["cells"]
        at = next(i for i, cell in enumerate(cells, 1) if below in "".join(cell["source"]))
        cells[at:at] = [{"cell_type": "markdown", **item} for item in added]
        return {"quiz.ipynb": json.dumps({"cells": cells})}

    return with_cells


NUMBERS = {
    "passed": [
        "0.971", "0.972", "0.970", "0.971 + 0.001", "1 - 0.03", '"0.971"', '" $0.971$ "', "0,971",
        '"0,971"', "97.1 %", '"97.1%"', '"971/1000"', "971e-3", "[0.971]", "np.float64(0.971)",
        "np.float32(0.972)", "np.array([[0.971]])", "-sum(p * np.log2(p) for p in (0.4, 0.6))",
        "-sum(p * np.log2(p) for p in np.loadtxt('data/shares.txt'))",
        "__import__('fractions').Fraction(971, 1000)",
    ],
    "failed": ["0.9721", "0.9699999", "97.1", '"1,000"', "50 %", "10 ** 400"],
    "error": ["[0.9, 0.971]", "True", "float('nan')", "np.ones(3)", "1 / 0", "unknown", "len"],
    "review": ['"about one"', "0.971 bits", "0.971 %", "0, 971", "float(input())", '"1e99999"'],
    "todo": ["None", "...", '""', ""],
}  # fmt: skip
CHOICES = {
    ("metric", "passed"): [
        '"b"', '"B"', '"b)"', '"(b)"', '" B. "', '["b"]', '"F1 score"', '"(b) f1 score"', "b", "b)",
        'np.array(["b"])',
    ],
    ("metric", "failed"): ['"a"', '"Accuracy"'],
    ("metric", "error"): ['"e"', '"a, b"', '["a", "b"]', "0.93", "[]"],
    ("metric", "review"): ['"the second"', "2", '"a) F1 score"', '"b or c"'],
    ("convex", "passed"): [
        '["a", "c"]', '"a, c"', '"ac"', '"CA"', '{"c", "a"}', '"a", "c"', '"(a) and (c)"', "a, c",
        '["Hinge", "c"]', '[]\nconvex.append("a")\nconvex += ["c"]',
    ],
    ("convex", "failed"): ['"a"', '"abc"'],
}  # fmt: skip


def test_each_way_to_type_a_value(verdict):
    wanted = CHOICES | {("bits", status): texts for status, texts in NUMBERS.items()}
    wanted = {f"{x} = {text}": status for (x, status), texts in wanted.items() for text in texts}
    found = {x: verdict(x.split()[0], f"import numpy as np\n{x}").status for x in wanted}
    assert found == wanted


def test_feedback_explains_the_wrong_answer_and_keeps_the_right_one(verdict):
    nats, other = verdict("bits", "bits = 0.6731"), verdict("bits", "bits = 0.5")
    assert (nats.mistake, nats.credit) == ("nats", 0)
    assert nats.message == "NATS is the unit that you used.\n0.6731 is not right."
    assert (other.mistake, other.message) == (None, "0.5 is not right.")
    assert verdict("metric", 'metric = "A"').message == (
        "MAJORITY guessing scores well on it.\nYou chose (a), which is not right."
    )
    assert "ZeroDivisionError" in verdict("bits", "p = 1 / 0\nbits = p").message


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("bits = 0.5\nbits = 0.971", "passed"),
        ("bits = 0.971\nbits = None", "passed"),
        ("bits = 0.971\nfor bits in range(3):\n    print(bits)", "passed"),
        ("bits = 0.971\nbits = [0, 1, 1]", "passed"),
        ("bits = 0\nfor p in (0.9, 0.071):\n    bits += p", "passed"),
        ("p = 0.971\nif p > 0:\n    bits = p\nelse:\n    bits = 0\np = 5", "passed"),
        ("bits, other = 0.971, 1\nwhile True:\n    pass", "passed"),
        ("bits = 0.971\nbits = 8", "review"),
        ("bits = 0.5\nbits = 8", "failed"),
        ("def bits():\n    return 0.971", "review"),
        ("for bits in range(3):\n    pass", "todo"),
    ],
)
def test_the_id_may_be_a_scratch_variable_too(verdict, text, status):
    assert verdict("bits", text).status == status


def test_the_file_that_states_the_question_counts_first(verdict, stub):
    right = stub.replace("bits = None", "bits = 0.971")
    assert verdict("bits", {"quiz.py": stub, "mine.py": "bits = 0.971\n"}).status == "passed"
    assert verdict("bits", {"quiz.py": right, "a.py": "bits = 8\n"}).status == "passed"
    two = verdict("bits", {"a.py": "bits = 0.971\n", "b.py": "bits = 8\n"})
    assert two.message == "There are different answers in a.py, line 1 and b.py, line 1. Keep one."


@pytest.mark.parametrize(
    "typed",
    ["bits == 0.971", "bits ≈ 0.971", "bits: 0.971", "Bits = 0.971", " bits = 0.971"]
    + ["bits =\n0.971", "bits = None\n0.971"],
)
def test_a_mistyped_assignment_waits_and_is_quoted(verdict, stub, typed):
    found = verdict("bits", {"quiz.py": stub.replace("bits = None", typed)})
    assert found.status == "review"
    assert found.message.startswith("Write bits = ") and "0.971" in found.message


@pytest.mark.parametrize(
    ("name", "value"), [("metric", '"b"'), ("metric", '["a", "b"]'), ("bits", "-1 / 3")]
)
def test_a_value_on_the_line_below_waits(verdict, stub, name, value):
    work = stub.replace(f"{name} = None", f"{name} =\n{value}")
    assert verdict(name, {"quiz.py": work}).status == "review"


def test_looking_at_an_untouched_variable_is_no_answer(verdict, stub):
    work = stub.replace("bits = None", "bits = None\nprint(bits)\nbits\nbits_seen = 2")
    assert verdict("bits", {"quiz.py": work}).status == "todo"


def test_untouched_is_todo_and_text_that_is_not_run_waits(verdict, stub, notebook):
    for name in ("bits", "metric", "area", "why"):
        files = {"lesson.md": "# Quiz\r\n", "pytest.ini": "[pytest]"}
        assert verdict(name, files | {"quiz.py": stub + "print(1)\n# a note\n"}).status == "todo"
        assert verdict(name, files | notebook()).status == "todo"
    for name, files in [
        ("bits", notebook("bits = None", {"source": "It is 0.971."})),
        ("metric", stub.replace("metric = None", "metric = None\n# b")),
        ("metric", stub.replace("metric = None", "metric = None  # b")),
        ("bits", {"quiz.py": stub, "answers.txt": "bits: 0.971"}),
        ("bits", {"quiz.py": stub, "scan.pdf": b"%PDF"}),
        ("why", stub + "# Because of the noise.\n"),
        ("why", {"quiz.py": stub, "essay.txt": "Noise."}),
    ]:
        assert verdict(name, files).status == "review"
    assert verdict("metric", notebook("bits = None", {"source": "0.971"})).status == "todo"


def test_a_written_answer_waits_for_its_marker_in_every_form(verdict, stub, notebook):
    plot = {"cell_type": "code", "source": "plot()", "outputs": [{"data": {"image/png": PICTURE}}]}
    own = [{"cell_type": "markdown", "source": x} for x in (
        "Why does a deep tree overfit?\n1. Name a cause.\n2. Name a cure.", "Noise.")
    ]  # fmt: skip
    for files in [
        'why = """# Noise"""',
        "why = 'No' + 'ise'",
        notebook("Why does", {"source": "Noise."}),
        notebook('check("why")', {"source": "Noise."}),
        notebook("YOUR ANSWER", plot),
        {"mine.ipynb": json.dumps({"cells": own})},
        {"quiz.py": stub, "Why.PDF": b"%PDF"},
        {"why.png": PNG},
    ]:
        found = verdict("why", files)
        assert (found.status, found.message) == ("review", "A written answer waits for its marker.")


def test_a_notebook_of_ones_own_may_answer_a_question_that_it_does_not_state(judge, verdict):
    own = {"mine.ipynb": json.dumps({"cells": [{"cell_type": "markdown", "source": "5) Noise."}]})}
    assert verdict("why", own).status == "review"
    (other,) = chapter_notebooks(judge.course.select("double")).values()
    assert verdict("why", {"other.ipynb": other}).status == "todo"


def test_a_file_that_a_question_claims_holds_no_other_answer(verdict, stub):
    for name in ("double", "bits"):
        assert verdict(name, {"quiz.py": stub, "why.pdf": b"%PDF"}).status == "todo"
        assert verdict(name, {"why.pdf": b"%PDF"}).status == "todo"
        assert verdict(name, {"quiz.py": stub, "all.pdf": b"%PDF"}).status == "review"
    assert "all.pdf" in verdict("why", {"quiz.py": stub, "all.pdf": b"%PDF"}).message
