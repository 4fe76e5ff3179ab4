"""Faults that real classes hand in. Those that run code do so in each mode of the sandbox."""

import pytest

from grader.execution import runtime
from grader.submissions import Submission, Upload
from tests.hand_ins import faults


def statuses(verdicts):
    return {name: verdict.status for name, verdict in verdicts.items()}


BOTH_PASS = {"entropy": "passed", "gini": "passed"}


@pytest.mark.parametrize(("body", "status", "cause"), faults.FAULTS)
def test_a_fault_in_one_function_costs_that_one(grade_in_each_mode, work, body, status, cause):
    verdicts = grade_in_each_mode(work(body), seconds=0.3 if status == "timeout" else 3)
    assert statuses(verdicts) == {"entropy": "passed", "gini": status}
    assert cause in verdicts["gini"].message


def test_memory_that_one_function_hoards_is_not_missed_by_the_next(grade, work):
    hoard = "def entropy(labels):\n    while True: kept.append(np.empty(10**6))"
    verdicts = grade(work(before="np.empty(10**7)", above="kept = []", below=hoard))
    assert statuses(verdicts) == {"entropy": "error", "gini": "passed"}


@pytest.mark.parametrize(("body", "line"), faults.SYNTAX_ERRORS)
def test_a_syntax_error_costs_one_function(grade, work, body, line):
    verdicts = grade(work(body, below='def other():\n    """A docstring."""'))
    assert statuses(verdicts) == {"entropy": "passed", "gini": "error"}
    assert f"trees.py, line {line}" in verdicts["gini"].message


def test_a_line_that_lost_its_indentation_is_pointed_at(grade, work):
    verdicts = grade(work("x = 1").replace("    x = 1\n", "    x = 1\nreturn x\n"))
    assert "trees.py, line 8" in verdicts["gini"].message


@pytest.mark.parametrize("scratch", faults.SCRATCH)
def test_top_level_code_costs_nothing(grade_in_each_mode, work, scratch, monkeypatch):
    monkeypatch.setattr(runtime, "LOAD_SECONDS", 0.3)
    # The table makes the top-level code run: a function needs some of what it does.
    text = work(before="TABLE['one']", above="TABLE = {}", below=f"{scratch}\nTABLE.update(one=1)")
    assert statuses(grade_in_each_mode(text)) == BOTH_PASS


def test_top_level_code_that_no_function_needs_does_not_run(grade, work):
    assert statuses(grade(work(below="np.sum = None"))) == {"entropy": "error", "gini": "error"}
    assert statuses(grade(work(below="kept = [np.__dict__.update(sum=None)]"))) == BOTH_PASS


@pytest.mark.parametrize(("above", "cause"), faults.NEEDED)
def test_a_function_that_needs_failed_top_level_code_is_told(
    grade_in_each_mode, work, above, cause, monkeypatch
):
    monkeypatch.setattr(runtime, "LOAD_SECONDS", 0.3)
    verdicts = grade_in_each_mode(work("return ONE", above=above))
    assert statuses(verdicts) == {"entropy": "passed", "gini": "error"}
    assert "It needs ONE" in verdicts["gini"].message
    assert cause in verdicts["gini"].message


@pytest.mark.parametrize("noise", faults.NOISE)
def test_noise_and_late_imports_cost_nothing(grade_in_each_mode, work, noise):
    assert statuses(grade_in_each_mode(work(before=noise))) == BOTH_PASS


def test_what_a_wrong_answer_prints_is_capped_and_made_harmless(grade, work):
    message = grade(work("print('\\x1b[2J' + 'x' * 10**7); return 7"))["gini"].message
    assert "\\x1b[2Jxxx" in message
    assert len(message) < 2000


@pytest.mark.parametrize("wrap", faults.NUMBERS)
def test_any_reasonable_number_passes(grade_in_each_mode, work, wrap):
    body = f"g = 1 - np.sum(_shares(labels) ** 2)\nreturn {wrap}"
    assert statuses(grade_in_each_mode(work(body, above="from fractions import *"))) == BOTH_PASS


@pytest.mark.parametrize(
    "wrap", ["[U.tolist(), list(s), Vt.tolist()]", "np.matrix(U), s, np.matrix(Vt)"]
)
def test_any_reasonable_container_passes(grade, solution, wrap):
    text = solution("svd").replace("def svd(", "def _svd(")
    text += f"def svd(A):\n    U, s, Vt = _svd(A)\n    return {wrap}\n"
    assert grade(text, "svd")["svd"].status == "passed"


def test_own_helpers_classes_and_modules_work(grade_in_each_mode):
    assert statuses(grade_in_each_mode(faults.OWN_MODULES)) == BOTH_PASS


STUB = 'def gini(labels):\n    """The statement."""\n    raise NotImplementedError\n'


def test_the_last_definition_that_is_no_stub_counts(grade, work):
    wrong = "def gini(labels): return 7\n"
    assert grade(work(above=wrong, below=STUB))["gini"].status == "passed"
    assert grade(work(above=STUB, below=wrong))["gini"].status == "failed"
    assert grade({"a.py": STUB, "b.py": work()})["gini"].status == "passed"
    assert statuses(grade(STUB)) == {"entropy": "todo", "gini": "todo"}


def test_another_chapters_helper_is_no_second_answer(grade, solution):
    network = "def sigmoid(z): return 0.5\ndef _layer(z): return sigmoid(z)\n"
    files = {"a.py": network + "def forward(x): return _layer(x)", "b.py": solution("sigmoid")}
    assert grade(files, "sigmoid")["sigmoid"].status == "passed"
    files["a.py"] = network + "def sigmoid_grad(z): return _layer(z)"
    assert grade(files, "sigmoid")["sigmoid"].status == "review"


def test_scratch_work_under_an_exercises_name_is_no_attempt():
    text = b"auc = score(y)\nfor pca in []: pass\ngini = lambda y: 0\ndef svd(A): return A"
    submission = Submission(Upload({"a.py": text}))
    assert list(filter(submission.has_attempted, ["auc", "pca", "gini", "svd"])) == ["gini", "svd"]


def test_only_a_real_conflict_between_files_is_reported(grade, work):
    verdicts = grade({"a.py": work(), "b.py": "# a copy\n" + work("return 7")})
    assert statuses(verdicts) == {"entropy": "passed", "gini": "review"}
    assert "a.py, line 5 and b.py, line 6" in verdicts["gini"].message


@pytest.mark.parametrize(("header", "encoding", "newline"), faults.ENCODINGS)
def test_encodings_give_the_same_score(grade, work, header, encoding, newline):
    content = f"{header}\n{work()}".replace("\n", newline).encode(encoding)
    assert statuses(grade({"trees.py": content})) == BOTH_PASS


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    faults.UNREADABLE,
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_waits_for_review(grade, name, content, cause):
    verdict = grade({name: content})["gini"]
    assert (verdict.status, verdict.credit) == ("review", 0)
    assert cause in verdict.message


def test_an_unreadable_helper_is_no_zero(grade, work):
    files = {"a.py": work("return utils.f()", above="import utils"), "utils.py": b"\n\n# \xe9"}
    assert statuses(grade(files)) == {"entropy": "passed", "gini": "review"}


def test_a_file_of_nothing_but_errors_is_read_to_its_end(grade, work):
    assert statuses(grade(work(below="print 'x'\n" * 20_000))) == BOTH_PASS


def test_every_solution_passes_in_each_mode(grade_in_each_mode, course):
    code = [exercise.id for exercise in course.exercises if exercise.kind == "code"]
    files = {f"{chapter.name}.py": chapter.source for chapter in course.chapters}
    verdicts = grade_in_each_mode(files, code, seconds=10)
    assert statuses(verdicts) == dict.fromkeys(code, "passed")
