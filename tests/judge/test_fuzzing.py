"""Seeded damage to the channel and to what is handed in. MLKATA_FUZZ=50 tries 50 times as much."""

import io
import os
import random
import zipfile

import msgspec
import numpy as np
import pytest

from grader.course.definitions import definitions_of
from grader.kinds.handouts import chapter_file
from grader.sandbox import protocol
from grader.sandbox.sandbox import Sandbox
from grader.sandbox.values import NotPlain, pack, unpack
from grader.submissions import Submission, Upload, read_files
from grader.submissions.submission import Answer
from tests.hand_ins.packagings import notebook

EFFORT = int(os.environ.get("MLKATA_FUZZ", "1"))
ODD = [
    *(None, True, -1, 0, 10**6, 10**400, 0.5, -1e308, np.nan, np.inf, 1j, "", "leaf", b"x"),
    *([], (), {}, set(), [[]], [None], {1: 2}, {(1,): []}, [1, [2]], ["a", 1]),
    *(np.zeros(0), np.zeros((0, 3)), np.array(1), np.array(["a"]), np.eye(2).view(np.matrix)),
    np.array([None, {}]),
]


def bent(value, rng):
    """The value with one part of it changed."""
    if isinstance(value, np.ndarray) and value.size and rng.random() < 0.6:
        other = value.astype(object)
        other.flat[rng.randrange(value.size)] = rng.choice(ODD[:14])
        ways = [other, other.tolist(), value.T, value[None], value.ravel()[1:], value.astype(str)]
        return rng.choice(ways)
    if isinstance(value, dict) and value and rng.random() < 0.8:
        key = rng.choice(list(value))
        return value | rng.choice([{key: bent(value[key], rng)}, {rng.choice(ODD[:14]): 1}])
    if isinstance(value, list | tuple) and value and rng.random() < 0.8:
        at = rng.randrange(len(value))
        middle = rng.choice([[bent(value[at], rng)]] * 4 + [[], [value[at]] * 2])
        return [*value[:at], *middle, *value[at + 1 :]]
    return rng.choice(ODD)


def damaged(data, rng, scraps=(b"",)):
    at = rng.randrange(len(data) + 1)
    scrap = rng.choice([rng.randbytes(rng.randint(1, 4)), rng.choice(scraps)])
    return data[:at] + scrap + data[at + rng.choice([0, 1, 1, 4, 50]) :]


@pytest.fixture
def tampered(judges, course, monkeypatch):
    """Grades solutions while `alter` stands between the student's sandbox and the judge."""
    judge, receive, load = next(iter(judges.values())), Sandbox._receive, Sandbox.load
    students = []

    def note(session, request, *rest):
        students[:] = [session] if "work.py" in request.homes.values() else students
        return load(session, request, *rest)

    def grade(exercises, alter):
        def receive_altered(session, **options):
            reply = receive(session, **options)
            return alter(reply) if session in students else reply

        monkeypatch.setattr(Sandbox, "load", note)
        monkeypatch.setattr(Sandbox, "_receive", receive_altered)
        upload = Upload({"work.py": exercises[0].chapter.source.encode()})
        return [mark.verdict for mark in judge.grade(upload, exercises).marks]

    return grade


def test_no_result_however_odd_upsets_a_check(tampered, course):
    rng = random.Random(0)
    code = [exercise for exercise in course.exercises if exercise.kind == "code"]

    def bend(outcome):
        try:
            return protocol.CallOutcome(pack(bent(unpack(outcome.value), rng)))
        except NotPlain:
            return outcome

    def alter(reply):
        is_result = isinstance(reply, protocol.Returned)
        return protocol.Returned(list(map(bend, reply.outcomes))) if is_result else reply

    for exercise in (rng.choice(code) for _ in range(10 * EFFORT)):
        (verdict,) = tampered([exercise], alter)
        assert verdict.status in ("failed", "error"), (exercise.id, verdict.detail)


def test_no_damaged_message_upsets_the_judge(tampered, course):
    rng = random.Random(0)

    def alter(reply):
        # What does not decode never gets this far. An unasked question would go unanswered.
        while rng.random() < 0.9:
            try:
                other = protocol.read_reply(damaged(msgspec.msgpack.encode(reply), rng))
            except (msgspec.DecodeError, ValueError):
                continue
            reply = other if type(other) is type(reply) else reply
        return reply

    statuses = set()
    for _ in range(10 * EFFORT):
        ids = rng.choice(["entropy,info_gain", "svd", "gradient_descent", "id3"])
        for verdict in tampered(course.select(ids), alter):
            assert verdict.status != "review", verdict.detail
            statuses.add(verdict.status)
    assert "failed" in statuses


def test_no_damaged_file_upsets_the_reader(course, solution):
    rng = random.Random(0)
    text = solution("entropy,gini,info_gain")
    with zipfile.ZipFile(archive := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as writer:
        writer.writestr("hw/é.py", "def gini(y): return 0")
        writer.writestr("hw/b.zip", b"PK\5\6" + bytes(18))
    scraps = [b'"""', b"\\", b"\r", b"\f", b"\0", b"(", b"# coding: hex\n", b"\n%", b"@", b"null"]
    book = notebook(*text.split("\n\n\n"))
    files = [("a.py", text.encode()), ("a.ipynb", book), ("a.zip", archive.getvalue())]
    kinds = set()
    for name, content in files * 100 * EFFORT:
        for _ in range(rng.randint(1, 3)):
            content = damaged(content, rng, scraps)
        answer = Submission(read_files([(name, content)]), course.ids).answer("gini")
        kinds.add("answer" if isinstance(answer, Answer) else answer.status)
    assert kinds >= {"answer", "error", "review"}


def test_a_slip_of_the_finger_in_one_function_costs_no_other(course):
    rng = random.Random(0)
    code = [exercise for exercise in course.exercises if exercise.kind == "code"]
    for exercise in (rng.choice(code) for _ in range(25 * EFFORT)):
        chapter = exercise.chapter
        function = definitions_of(chapter)[exercise.id].text
        at = rng.randrange(len(f"def {exercise.id}("), len(function) - 1)
        slip = rng.choice([*"()[]{}'\"\\:\t\n@ ", '"""', "'''", ""])
        broken = function[:at] + slip + function[at + rng.randint(0, 1) :]
        text = chapter_file(chapter, chapter.exercises, solved=True).replace(function, broken)
        submission = Submission(Upload({"a.py": text.encode()}), course.ids)
        for other in (x for x in chapter.exercises if x.id not in chapter.question_ids):
            is_whole = isinstance(submission.answer(other.id), Answer)
            assert is_whole or other == exercise, (other.id, broken)
