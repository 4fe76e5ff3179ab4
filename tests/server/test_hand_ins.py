import html
import io
import re
import sqlite3
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime

import psutil
import pytest

from grader.classroom.bundles import zipped
from grader.classroom.folder import open_class
from grader.classroom.people import Directory
from grader.errors import InputError
from grader.lms.people import Id, Person
from grader.server import limits, store
from grader.server.client import Client
from grader.submissions import Upload
from tests.hand_ins.packagings import notebook

JSON = {"Accept": "application/json"}
ONLY_IN_PUBLIC = "return -1"
STUB = b"def flip(x):\n    raise NotImplementedError\n"
ENDLESS = "while True: pass"


def statuses(public):
    return [item["status"] for item in public["results"]]


def test_a_release_is_downloaded_and_submitted_from(server, mlkata, tmp_path):
    person = server.student()
    zipfile.ZipFile(io.BytesIO(person.get("/work/hw1/release.zip").content)).extractall(tmp_path)
    (tmp_path / "hw1/01_signs/signs.py").write_text("def flip(x):\n    return x\n")
    done = mlkata("submit", "--to", person.link, cwd=tmp_path / "hw1")
    assert done.returncode == 0, done.stderr
    assert re.search(rf"hw1 as {person.id}: attempt 1, .* Receipt \S+", done.stdout)
    assert re.search(r"failed +flip +0/4", done.stdout)
    again = mlkata("submit", "hw1", "--to", server.address, env={"MLKATA_TOKEN": person.token})
    assert again.stdout == done.stdout
    assert person.token not in done.stdout + done.stderr


def test_submit_says_why_it_cannot(server, mlkata, tmp_path):
    (tmp_path / "signs.py").write_text("def flip(x):\n    return -x\n")
    for url, cause in [
        (server.student().link, "hw0 and hw1 are open"),
        (f"{server.address}/signin?token=abc", "not valid"),
        (server.address, "MLKATA_TOKEN"),
    ]:
        done = mlkata("submit", "--to", url)
        assert (done.returncode, done.stdout) == (2, "")
        assert cause in done.stderr


def test_nothing_that_a_student_sees_depends_on_a_hidden_case_until_it_is_published(own_server):
    server = own_server
    right, wrong = server.student("aaa"), server.student("bbb")
    right.hand_in("return -x")
    wrong.hand_in(ONLY_IN_PUBLIC)
    assert server.grades() == {"aaa": "4", "bbb": "0"}
    server.instructor.post("/class/hw1/student?id=bbb", comment="A REMARK")

    def view(person):
        person.public(1)
        paths = ["/", "/work/hw1", "/work/hw1/attempts/1", "/work/hw1/feedback"]
        text = "".join(person.get(p, headers=h).text for p in paths for h in ({}, JSON))
        return re.sub(rf"{person.id}|{person.key}|\d+-[0-9a-f]{{10}}|\d\d:\d\d(:\d\d)?", "", text)

    assert view(right) == view(wrong)

    server.instructor.post("/class/hw1/state", change="publish")
    assert "4 of 4" in right.get("/work/hw1/feedback").text
    wrong.hand_in("return -x")
    assert server.grades()["bbb"] == "4"
    feedback = wrong.get("/work/hw1/feedback").text
    assert "0 of 4" in feedback and "A REMARK" in feedback and "1 attempt since" in feedback
    assert "4 of 4" not in feedback and "987654" not in feedback

    server.instructor.post("/class/hw1/student?id=aaa", extension="2999-01-01")
    assert right.get("/work/hw1/feedback").status_code == 404
    server.instructor.post("/class/hw1/state", change="publish")
    assert "4 of 4" in wrong.get("/work/hw1/feedback").text
    server.instructor.post("/class/hw1/state", change="withdraw")
    assert wrong.get("/work/hw1/feedback").status_code == 404

    # An edited check changes no verdict until the instructor asks for it.
    (server.home / "reference/signs.py").write_text('def flip(x):\n    """-1"""\n    return -1\n')
    server.student("ccc").hand_in(ONLY_IN_PUBLIC)
    assert server.grades() == {"aaa": "4", "bbb": "4", "ccc": "4"}
    assert "1 of 3 students" in server.instructor.get("/class/hw1/grading").text
    server.instructor.post("/class/hw1/grading")
    assert server.grades() == {"aaa": "0", "bbb": "0", "ccc": "4"}


def test_a_retried_upload_is_no_second_attempt_but_going_back_is(server):
    person = server.student()
    with ThreadPoolExecutor(4) as pool:
        replies = [item.json() for item in pool.map(person.hand_in, ["return -x"] * 4)]
    assert len({(item["attempt"], item["receipt"], item["handed_in"]) for item in replies}) == 1
    assert [person.hand_in(body).json()["attempt"] for body in ("return x", "return -x")] == [2, 3]


def test_slow_work_gets_its_whole_time_and_keeps_nobody_waiting(server):
    loopers, other = [server.student() for _ in range(2)], server.student()
    loopers[0].hand_in(ENDLESS)
    loopers[1].hand_in("import time\n    while time.process_time() < 0.8: pass\n    return -x")
    other.hand_in("return -x")
    assert statuses(other.public(1)) == ["passed"]
    with open_class(server.folder) as classroom:
        waiting = [classroom.book.student(x.student).id for x in store.unchecked(classroom.book)]
    assert loopers[1].id in waiting
    assert [statuses(person.public(1)) for person in loopers] == [["timeout"], ["passed"]]


def test_a_slip_in_one_assignments_file_bars_no_other_and_is_not_shown_to_students(server):
    person, file = server.student(), server.folder / "assignments/hw0.toml"
    text = file.read_text()
    file.write_text("due = =")
    home, broken = person.get("/"), person.get("/work/hw0")
    told = server.instructor.get("/class/hw0")
    file.write_text(text)
    assert "hw1" in home.text and "hw0.toml:1" in told.text
    assert broken.status_code == 503 and "hw0.toml" not in broken.text


def test_public_checks_are_confined(server):
    person = server.student()
    person.hand_in(f"raise ValueError(open({str(server.home / 'reference/signs.py')!r}).read())")
    (result,) = person.public(1)["results"]
    assert result["status"] == "error" and "0 - x" not in result["message"]


def test_every_receipted_hand_in_survives_a_kill_and_is_graded(own_server):
    people = [own_server.student() for _ in range(4)]
    receipts = [person.hand_in("return -x").json()["receipt"] for person in people]
    family = own_server.process.children(recursive=True)
    own_server.process.kill()
    own_server.process.communicate()
    old = own_server.instructor
    own_server.start()
    for person, receipt in zip(people, receipts, strict=True):
        assert receipt in person.get("/work/hw1/attempts/1").text
        assert statuses(person.public(1)) == ["passed"]
    assert own_server.grades() == {person.id: "4" for person in people}
    assert old.get("/students").status_code == 401
    assert all(not item.is_running() or item.status() == psutil.STATUS_ZOMBIE for item in family)

    (fork_server,) = (x for x in own_server.process.children() if "forkserver" in str(x.cmdline()))
    for process in [*fork_server.children(), fork_server]:
        process.kill()
    people[0].hand_in("return x")
    assert statuses(people[0].public(2)) == ["failed"]


def test_no_receipt_is_sent_before_the_work_is_stored(server):
    person = server.student()
    with closing(sqlite3.connect(server.folder / "gradebook.sqlite", timeout=60)) as db:
        db.execute("BEGIN IMMEDIATE")
        with ThreadPoolExecutor(1) as pool:
            reply = pool.submit(person.hand_in, "return -x")
            time.sleep(0.5)
            assert person.get("/work/hw1").status_code == 200
            was_answered = reply.done()
            db.rollback()
    assert not was_answered and reply.result().json()["attempt"] == 1


def test_lateness_goes_by_the_servers_clock_and_the_students_extension(server):
    person, other = server.student(), server.student()
    receipt = person.hand_in("return -x", to="hw0").json()
    assert receipt["days_late"] > 365 and receipt["handed_in"].endswith("Asia/Tokyo")
    server.instructor.post(f"/class/hw0/student?id={person.id}", extension="2999-01-01")
    assert person.get("/work/hw0/attempts/1", headers=JSON).json()["days_late"] == 0
    server.instructor.post("/class/hw0/state", change="close")
    extended, refused = (x.hand_in("return x", to="hw0") for x in (person, other))
    homes = [x.get("/").text for x in (person, other)]
    server.instructor.post("/class/hw0/state", change="open")
    assert (extended.status_code, refused.status_code) == (200, 403)
    assert "Nothing was handed in." in refused.json()["error"]
    assert ["hw0 takes no hand-ins now" in text for text in homes] == [False, True]


@pytest.mark.parametrize(
    ("name", "content", "status", "cause"),
    [
        ("work.pdf", b"%PDF", 400, "No .py file"),
        ("other.py", b"def entropy(labels): pass", 400, "answers an exercise of hw1"),
        ("other.py", b"def flop(x):\n    return flip(x)  # flip\n", 400, "answers an exercise"),
        ("hw1.zip", zipped([("signs.py", STUB), ("lesson.md", b"flip")]), 400, "answers an"),
        ("a.ipynb", notebook({"source": "x = 1", "outputs": ["iVBflip0"]}), 400, "answers an"),
        ("large.py", STUB + b"x = 1\n" * 20_000, 400, "answers an"),
        ("work.ipynb", b'{"cells": [{"source": "def flip', 400, "no whole notebook"),
        ("work.zip", b"PK", 400, "cannot be read"),
        ("work.zip", zipped([("../a.py", b"flip")]), 400, "leads out"),
        ("work.zip", zipped([("a.py", b"flip" + b" " * limits.HAND_IN_BYTES)]), 413, "20 MB"),
        ("work.py", None, 413, "20 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_work_is_refused_and_is_no_attempt(server, name, content, status, cause):
    person = server.student()
    files = {"files": (name, content or b"flip" + b" " * limits.HAND_IN_BYTES)}
    response = person.post("/work/hw1", files, JSON)
    assert response.status_code == status and cause in response.json()["error"]
    assert person.get("/work/hw1/attempts/1").status_code == 404


FLIP = ("signs.py", b"def flip(x):\n    return -x\n")
DERIVED = ("logistic.py", b'derive_sigmoid_grad = "s (1 - s)"\n')


def test_an_upload_that_lacks_answers_is_asked_about_first(server):
    person, other = server.student(), server.student()
    assert person.post("/work/hw0", [("files", FLIP), ("files", DERIVED)]).status_code == 200
    asked = person.post("/work/hw0", [("files", DERIVED)])
    assert asked.status_code == 409 and "attempt 1 answers flip, and this" in asked.text
    assert person.get("/work/hw0/attempts/2").status_code == 404
    digest = re.search(r'name="upload" value="(\w+)"', asked.text)[1]
    assert other.post("/work/hw0/anyway", upload=digest).status_code == 409
    assert person.post("/work/hw1/anyway", upload=digest).status_code == 409
    assert "attempt 2" in person.post("/work/hw0/anyway", upload=digest).text
    assert statuses(person.public(2, "hw0")).count("todo") == 1
    assert "attempt 3" in person.post("/work/hw0", [("files", DERIVED), ("files", FLIP)]).text
    assert person.post("/work/hw0/anyway", upload=digest).status_code == 409


@pytest.mark.parametrize(("options", "typed"), [(["--yes"], ""), ([], "y\n")])
def test_submit_asks_too(server, mlkata, tmp_path, options, typed):
    person = server.student()
    person.post("/work/hw0", [("files", FLIP), ("files", DERIVED)])
    zipfile.ZipFile(io.BytesIO(person.get("/work/hw0/release.zip").content)).extractall(tmp_path)
    (tmp_path / "hw0/01_signs/signs.py").write_bytes(FLIP[1])
    unasked = mlkata("submit", "hw0", "--to", person.link)
    assert unasked.returncode == 1 and "answers derive_sigmoid_grad" in unasked.stderr
    assert (
        "attempt 2," in mlkata("submit", "hw0", "--to", person.link, *options, input=typed).stdout
    )


def test_submit_names_what_is_too_large_to_send_and_the_answer_waits(server, mlkata, tmp_path):
    person = server.student()
    zipfile.ZipFile(io.BytesIO(person.get("/work/hw0/release.zip").content)).extractall(tmp_path)
    (tmp_path / "hw0/01_signs/signs.py").write_bytes(FLIP[1])
    (tmp_path / "hw0/scan.pdf").write_bytes(bytes(limits.HAND_IN_BYTES))
    done = mlkata("submit", "hw0", "--to", person.link)
    assert "Left out: scan.pdf did not fit in the limit of 20 MB" in done.stdout
    assert sorted(statuses(person.public(1, "hw0"))) == ["passed", "review"]


def test_the_instructor_alone_can_open_what_waits_for_review(server):
    person, page = server.student(), b"<script>alert(1)</script><img>"
    person.post("/work/hw0", [("files", FLIP), ("files", ("my proof.html", page))])
    marking = server.instructor.get("/class/hw0/student", params={"id": person.id}).text
    link = html.unescape(re.search(r'my proof.html: <a href="(.*?)"', marking)[1])
    file = server.instructor.get(link)
    assert file.content == page and file.headers["content-disposition"].startswith("attachment")
    assert person.get(link).status_code == 403


def test_a_body_of_unstated_length_is_cut_off_at_the_limit(server):
    person = server.student()
    headers = {"Authorization": f"Bearer {person.token}", "Content-Type": "application/zip"}
    chunks = (b" " * limits.MB for _ in range(21))
    assert person.http.post("/work/hw1", content=chunks, headers=headers).status_code == 413


def test_the_rate_is_limited_for_each_student(server):
    person = server.student()
    codes = [person.hand_in("return -x").status_code for _ in range(limits.UPLOADS_A_MINUTE + 1)]
    assert codes == [200] * limits.UPLOADS_A_MINUTE + [429]
    assert server.student().hand_in("return -x").status_code == 200
    with pytest.raises(InputError, match="uploads a minute"):
        Client(person.link, str).hand_in("hw1", bytes(10 * limits.MB))


def test_work_at_the_limit_of_size_is_taken(server):
    start, end = b'{"cells": [{"source": "def flip(x): return -x", "outputs": ["', b'"]}]}'
    content = start.ljust(limits.HAND_IN_BYTES - len(end)) + end
    person = server.student()
    person.post("/work/hw1", {"files": ("a.zip", zipped([("a.ipynb", content)]))})
    assert statuses(person.public(1)) == ["passed"]
    assert person.get("/work/hw1/attempts/" + "9" * 5000).status_code == 400


def test_a_days_attempts_are_limited(tmp_path):
    with open_class(tmp_path / "class", create=True) as classroom, classroom.book.transaction():
        ann = Directory(classroom.book).add(Person((Id("id", "ann"),)))
        with pytest.raises(store.TooMany):
            for count in range(limits.ATTEMPTS_A_DAY + 1):
                upload = Upload({"a.py": b"%d" % count})
                store.hand_in(classroom.book, "hw1", ann, upload, datetime.now(UTC))
    assert count == limits.ATTEMPTS_A_DAY


def test_public_results_are_kept_until_the_answer_or_the_release_changes(own_server, mlkata):
    def message_after(person, body, attempt):
        with open_class(own_server.folder) as classroom:
            change = """replace(public, '"message":""', '"message":"kept"')"""
            classroom.book.db.execute(f"UPDATE hand_ins SET public = {change}")
        person.hand_in(body)
        return person.public(attempt)["results"][0]["message"]

    ann, bob = own_server.student(), own_server.student()
    assert message_after(ann, "return -x", 1) == ""
    assert message_after(ann, "return -x\n# done", 2) == "kept"
    assert message_after(bob, "return -x", 1) == ""
    assert message_after(ann, "return 0 - x", 3) == ""
    checks = own_server.home / "course/01_signs/checks.py"
    checks.write_text(checks.read_text().replace("public(1)", "public(2)"))
    assert mlkata("release", "hw1", cwd=own_server.home).returncode == 0
    assert message_after(ann, "return 0 - x\n# done", 4) == ""


def test_a_receipt_names_a_file_of_which_the_first_format_kept_only_the_name(server):
    person, upload = server.student(), Upload(dict([FLIP]), ("answers.pdf",))
    with open_class(server.folder) as classroom, classroom.book.transaction():
        key = Directory(classroom.book).meant_by(person.id).key
        store.hand_in(classroom.book, "hw0", key, upload, datetime.now(UTC))
    assert "Left out: answers.pdf" in person.get("/work/hw0/attempts/1").text
