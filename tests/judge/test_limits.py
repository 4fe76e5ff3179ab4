"""Each limit of docs/security.md, from both sides."""

import json

import pytest

from grader.judge.own_work import own_judge
from grader.sandbox.deadline import Deadline, DeadlinePassed
from grader.sandbox.protocol import MAX_PRINTED
from grader.submissions import archives, read_files, read_path, uploads
from grader.submissions.decoding import MAX_CODE, MAX_TEXT
from grader.submissions.notebooks import MAX_CELLS, MAX_ITEMS
from tests.hand_ins.packagings import notebook, zipped

BURN = """
    import time
    if not hasattr(gini, "has_run"):
        gini.has_run = start = time.process_time()
        while time.process_time() < start + {}: pass
"""
NAP = "import time\nif not hasattr(gini, 'has_run'): gini.has_run = time.sleep({})"
NEST = "__import__('functools').reduce(lambda inner, _: [inner], range({}), 0)"
FILL = "np.empty({} * 2**20, np.uint8)"


@pytest.mark.parametrize(
    ("code", "below", "above", "status"),
    [(BURN, 0.4, 0.8, "timeout"), (NAP, 0.4, 1.5, "timeout"), (FILL, 450, 520, "error")],
    ids=["cpu", "sleep", "memory"],
)
def test_time_and_memory(grade, work, code, below, above, status):
    def verdict(amount):
        return grade(work(before=code.format(amount)), "gini", seconds=0.5)["gini"].status

    assert (verdict(below), verdict(above)) == ("passed", status)


def test_memory_at_the_top_level(grade_in_each_mode, work):
    def verdict(amount):
        text = work(before="TABLE.size", above=f"TABLE = {FILL.format(amount)}")
        return grade_in_each_mode(text, "gini")["gini"]

    past = verdict(520)
    assert (verdict(450).status, past.status) == ("passed", "error")
    assert "ran out of memory" in past.message


@pytest.mark.parametrize(
    ("result", "below", "above", "cause"),
    [
        ("np.zeros(({}, 0))", 4_000_000, 4_000_001, "too large"),
        ("np.zeros({})", 500_000, 530_000, "far too large"),
        ("dict.fromkeys(range({}))", 20_000, 20_001, "more than 20,000 keys"),
        ("set(range({}))", 20_000, 20_001, "more than 20,000 keys"),
        (NEST, 200, 201, "more than 200 deep"),
    ],
    ids=["empty rows", "bytes", "keys", "set", "levels"],
)
def test_the_size_of_a_result(grade, work, result, below, above, cause):
    def message(size):
        once = f"if not hasattr(gini, 'has_run'):\n    gini.has_run = 1\n    return {result}"
        verdict = grade(work(before=once.format(size)), "gini")["gini"]
        assert verdict.status == "failed"
        return verdict.message

    assert "number." in message(below) and cause not in message(below)
    assert cause in message(above)


def test_a_hidden_case_names_the_limit_that_its_result_is_past(grade, work):
    verdict = grade(work(before="if len(labels) > 12: return set(range(20_001))"), "gini")["gini"]
    assert "hidden case" in verdict.message and "more than 20,000 keys" in verdict.message


@pytest.mark.parametrize(
    ("padding", "limit"),
    [("#{}", MAX_CODE), ('x = """{}"""', MAX_TEXT), ('#"""\n#{}\n#"""', MAX_CODE)],
    ids=["code", "strings", "quotes in comments"],
)
def test_the_size_of_a_file(grade, work, padding, limit):
    def verdict(size):
        return grade({"a.py": (work() + padding.format("x" * size)).encode()}, "gini")["gini"]

    assert verdict(limit - 1000).status == "passed"
    assert (verdict(limit).status, f"{limit:,}" in verdict(limit).message) == ("review", True)


def with_cells(code, count):
    return notebook(*[""] * (count - 1), code)


def with_braces(code, count):
    def book(text):
        cell = {"source": code, "outputs": [{"text": text}]}
        return json.dumps({"cells": [cell]}).encode()

    return book("{" * (count - book("").count(b"{") - book("").count(b'"')))


@pytest.mark.parametrize(("make", "limit"), [(with_cells, MAX_CELLS), (with_braces, MAX_ITEMS)])
def test_the_size_of_a_notebook(grade, work, make, limit):
    within, past = (grade({"a.ipynb": make(work(), n)}, "gini")["gini"] for n in (limit, limit + 1))
    assert (within.status, past.status) == ("passed", "review")
    assert f"past the limit of {limit:,}" in past.message


def test_the_first_of_what_a_call_prints_is_kept(course, work):
    with own_judge(course) as judge:
        for count in (MAX_PRINTED, MAX_PRINTED + 1):
            upload = read_files([("a.py", work(before=f"print(end='x' * {count})").encode())])
            verdict = judge.grade(upload, course.select("gini")).marks[0].verdict
            assert (verdict.status, verdict.evidence.printed) == ("passed", "x" * MAX_PRINTED)


def nested(depth):
    return zipped({"inner.zip": nested(depth - 1)} if depth > 1 else {"a.py": "x = 1"})


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda size: [(f"{i}.py", b"") for i in range(size)], uploads.MAX_FILES),
        (lambda size: [("a.ipynb", bytes(size))], uploads.MAX_BYTES),
        (lambda size: [("a.zip", nested(size))], uploads.MAX_NESTING),
        (lambda size: [("a.zip", zipped({f"{i}.py": "" for i in range(size)}))], 50),
    ],
    ids=["files", "bytes", "nesting", "entries"],
)
def test_the_size_of_a_hand_in(monkeypatch, make, limit):
    monkeypatch.setattr(archives, "MAX_ENTRIES", 50)
    within, past = read_files(make(limit)), read_files(make(limit + 1))
    assert within.files and not within.problems
    assert past.problems and not past.files


@pytest.mark.parametrize(
    ("fill", "limit"),
    [
        (lambda count: {f"{i}.csv": b"1" for i in range(count - 1)}, uploads.MAX_ATTACHMENTS),
        (lambda size: {"a.csv": b"1" * (size - 1)}, uploads.MAX_ATTACHED_BYTES),
    ],
    ids=["files", "bytes"],
)
def test_a_missing_answer_waits_if_any_other_file_is_left_out(grade, work, fill, limit):
    def verdicts(size):
        return grade(fill(size) | {"notes.txt": b"1", "a.py": work()}, "gini,sigmoid")

    within, past = verdicts(limit), verdicts(limit + 1)
    assert [item.status for item in (within["gini"], past["gini"])] == ["passed", "passed"]
    assert (within["sigmoid"].status, past["sigmoid"].status) == ("todo", "review")
    assert "notes.txt did not fit in the limit of 64 MB and 1,000 files" in past["sigmoid"].message


def test_a_data_set_does_not_crowd_out_a_report(monkeypatch, tmp_path, write_files):
    monkeypatch.setattr(uploads, "MAX_ATTACHMENTS", 5)
    pictures = {f"{i}.png": "\0" for i in range(9)}
    files = {f"{home}/set/{name}": "\0" for home in "az" for name in pictures}
    files |= {"a.zip": zipped(pictures), "m/why.pdf": "%PDF"}
    for upload in (read_path(write_files(tmp_path, files)), read_files([("a.zip", zipped(files))])):
        assert any(name.endswith("why.pdf") for name in upload.attachments)
        assert len(upload.others) == 5 and "and 18 more did not fit" in upload.problems[0]


def test_a_deadline_gives_no_verdict_and_leaves_the_judge_as_it_was(judges, work):
    judge = next(iter(judges.values()))
    exercises = judge.course.select("gini")
    upload = read_files([("trees.py", work(before=BURN.format(0.3)).encode())])
    for deadline in (Deadline(seconds=60, cpu_seconds=0.1), Deadline(seconds=0.1, cpu_seconds=60)):
        with pytest.raises(DeadlinePassed):
            judge.grade(upload, exercises, deadline)
    assert judge.grade(upload, exercises).all_passed
