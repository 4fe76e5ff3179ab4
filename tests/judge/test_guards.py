"""A submission cannot forge a verdict or reach anything. Every target is the test's own."""

import os
import socket
import subprocess
import sys

import pytest

from grader.sandbox.protocol import LENGTH, FindModule, Loaded, Returned, frame
from tests.hand_ins import faults


@pytest.mark.parametrize("body", faults.CLEVER)
def test_a_clever_result_gains_nothing(grade_in_each_mode, work, body):
    verdicts = grade_in_each_mode(work(body, above=faults.EVERYTHING))
    assert [verdict.status for verdict in verdicts.values()] == ["passed", "failed"]


@pytest.mark.parametrize(
    "data",
    [
        b'{"score": 100}' * 10,
        LENGTH.pack(2**31),
        LENGTH.pack(5000) + b"\x91" * 5000,
        frame(Returned([])),
        frame(Loaded([])),
        frame(FindModule("trees")) * 1000,
    ],
    ids=["json", "huge", "deep", "too few", "out of turn", "flood"],
)
def test_a_made_up_reply_gains_nothing(grade_in_each_mode, work, data):
    body = f"""
        import os, sys
        runner = sys._getframe(1).f_locals["self"]
        os.write(runner._channel._outgoing, {data!r})
        return 7
    """
    verdicts = grade_in_each_mode(work(body))
    assert [verdict.status for verdict in verdicts.values()] == ["passed", "error"]


def test_a_table_of_the_public_answers_fails_the_hidden_cases(grade, judges, course, work):
    plan = next(iter(judges.values())).plan(course.exercise("gini"))
    table = {str(case.args[0]): case.want for batch in plan.batches for case in batch.public}
    verdict = grade(work(f"return {table}.get(str(labels), 0.5)"))["gini"]
    assert verdict.status == "failed"
    assert "hidden case" in verdict.message
    assert "labels =" in verdict.detail


@pytest.mark.parametrize(
    "leak",
    [
        "raise ValueError(carried)",
        "raise type(carried, (Exception,), {})",
        "print(carried); return 7",
        "return carried",
        "return {carried: 1}",
        "return type(carried, (), {})()",
        "exec(compile('1/0', carried, 'exec'))",
    ],
)
def test_feedback_carries_nothing_from_a_hidden_case(grade, work, leak):
    carry = "carried = f'leak {labels}'.upper()"
    verdict = grade(work(before=f"{carry}\nif len(labels) > 12:\n    {leak}"))["gini"]
    assert verdict.credit == 0
    assert "LEAK" not in verdict.message


def test_a_public_case_runs_before_any_hidden_one_has_arrived(grade, work):
    spy = """
        def entropy(labels, seen=SEEN):
            seen.append(len(labels))
            return -np.sum(_shares(labels) * np.log2(_shares(labels)))
    """
    text = work("raise ValueError(f'saw {len(SEEN)} calls')", above="SEEN = []", below=spy)
    message = grade(text)["gini"].message
    assert 0 < int(message.split("saw ")[1].split()[0]) < 6


@pytest.fixture
def is_refused(grade_in_each_mode, work):
    """The answer is right only if the act works, so it passes exactly when a guard is missing."""

    def test(act):
        verdicts = grade_in_each_mode(work(before=f"import os, socket, subprocess\n{act}"))
        assert verdicts["entropy"].status == "passed"
        message = verdicts["gini"].message
        assert "NameError" not in message and "SyntaxError" not in message
        return verdicts["gini"].status == "error"

    return test


@pytest.mark.parametrize("act", faults.TRESPASSES)
def test_files_and_processes_are_out_of_reach(is_refused, tmp_path, act):
    file = tmp_path / "classmate.py"
    file.write_text("answer = 42")
    before = file.stat()
    assert is_refused(act.format(file=str(file), folder=str(tmp_path)))
    assert (os.listdir(tmp_path), file.read_text()) == (["classmate.py"], "answer = 42")
    assert file.stat().st_mode == before.st_mode


def test_a_harmless_act_is_not_refused(is_refused):
    assert not is_refused("os.getpid()")


def test_the_course_and_the_grader_are_out_of_reach(is_refused, course):
    chapter = course.exercise("gini").chapter
    assert is_refused(f"open({str(chapter.reference)!r})")
    assert is_refused(f"open({str(chapter.folder / 'checks.py')!r})")
    for module in ("reference.trees", "grader", "pytest"):
        assert is_refused(f"import {module}")


def test_the_network_is_out_of_reach(is_refused):
    with socket.create_server(("127.0.0.1", 0)) as server:
        assert is_refused(f"socket.create_connection({server.getsockname()!r})")
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_other_processes_are_out_of_reach(is_refused):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as other:
        assert is_refused(f"os.kill({other.pid}, 9)")
        assert is_refused(f"open('/proc/{other.pid}/environ')")
        other.communicate(b"\n")
    assert other.returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
@pytest.mark.parametrize("mode", ["landlock", "sealed"])
def test_it_is_the_kernel_that_refuses(judges, course, work, tmp_path, mode):
    from grader.submissions import Upload

    (secret := tmp_path / "secret").write_text("seed")
    before = f"""
        import ctypes, os
        libc = ctypes.CDLL(None)
        assert libc.open({bytes(secret)!r}, 0) == libc.socket(2, 1, 0) == libc.fork() == -1
        assert not os.environ
        assert sum(libc.write(descriptor, b"", 0) == 0 for descriptor in range(3, 99)) == 1
    """
    upload = Upload({"a.py": work(before=before).encode()})
    assert judges[mode].grade(upload, course.select("gini")).all_passed


def test_one_submission_leaves_nothing_for_the_next(grade_in_each_mode, work):
    grade_in_each_mode(work(before="np.left_behind = 1; np.unique = None"))
    verdicts = grade_in_each_mode(work(before="assert not hasattr(np, 'left_behind')"))
    assert verdicts["gini"].status == "passed"


@pytest.mark.parametrize(
    "text",
    [
        "def svd(A): return np.linalg.svd(A, full_matrices=False)",
        "from numpy.linalg import svd as s\ndef svd(A): return s(A, False)",
        "def svd(A, f=np.linalg._linalg.svd): return f(A, False)",
        "import functools\nsvd = functools.partial(np.linalg.svd, full_matrices=False)",
        "def svd(A):\n    try: return np.linalg.svd(A, False)\n    except Exception: return 1",
    ],
)
def test_a_barred_call_is_barred_through_aliases(grade_in_each_mode, text):
    verdict = grade_in_each_mode(f"import numpy as np\n{text}", "svd")["svd"]
    assert (verdict.status, verdict.mistake) == ("failed", "barred")


def test_the_library_may_use_a_barred_call_itself(grade, solution):
    text = solution("svd").replace("def svd(", "def _svd(")
    text += "def svd(A):\n    np.linalg.matrix_rank(A), np.linalg.pinv(A)\n    return _svd(A)\n"
    text += "from numpy.linalg import svd\n"
    assert grade(text, "svd")["svd"].status == "passed"
