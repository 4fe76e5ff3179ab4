"""The order of background work, and rewriting the files of grades beside other writers."""

import shutil
import threading

import pytest

from grader.classroom.folder import open_class
from grader.operations import refreshing
from grader.server import work_queue
from grader.server.work_queue import Job, WorkQueue
from tests.programs import eventually


@pytest.fixture
def queue(monkeypatch):
    monkeypatch.setattr(work_queue, "kill_all", lambda: None)  # the test run has its own children
    yield (made := WorkQueue())
    made.stop()


def noting(done, lane, owner, name):
    return Job(lane, owner, name, lambda _: done.append(f"{owner} {name}"))


def test_owners_take_turns_their_newest_job_first_and_equal_jobs_are_one(queue):
    lane, done = queue.new_lane(1), []
    for owner, name in [("ann", 1), ("ann", 2), ("ann", 2), ("ann", 3), ("bob", 1), ("cy", 1)]:
        queue.add(noting(done, lane, owner, name))
    queue.start()
    eventually(lambda: not queue.has_work(lane, "ann"))
    assert done == ["ann 3", "bob 1", "cy 1", "ann 2", "ann 1"]


def test_a_job_that_does_not_end_holds_up_only_its_owner_in_its_lane(queue):
    lane, other, done = queue.new_lane(2), queue.new_lane(1), []
    release = threading.Event()
    queue.add(noting(done, lane, "ann", "older"))
    queue.add(Job(lane, "ann", "endless", lambda _: release.wait()))
    queue.add(noting(done, lane, "bob", 1))
    queue.add(noting(done, other, "ann", "elsewhere"))
    queue.start()
    eventually(lambda: len(done) >= 2)
    meanwhile = sorted(done)
    release.set()
    assert meanwhile == ["ann elsewhere", "bob 1"]
    eventually(lambda: "ann older" in done)


def test_a_waiting_job_keeps_its_time_unless_it_is_postponed(queue):
    lane, done = queue.new_lane(1), []
    for owner in ("postponed", "kept"):
        queue.add(noting(done, lane, owner, 1), 0.01)
        queue.add(noting(done, lane, owner, 1), 3600, postpone=owner == "postponed")
    queue.start()
    assert eventually(lambda: done) == ["kept 1"] and queue.has_work(lane, "postponed")


def test_a_job_that_fails_is_tried_again(queue, monkeypatch, caplog):
    monkeypatch.setattr(work_queue, "_RETRY_SECONDS", 0)
    lane, divisors = queue.new_lane(1), [1, 0]
    queue.add(Job(lane, "ann", 1, lambda _: 1 / divisors.pop()))
    queue.start()
    eventually(lambda: not queue.has_work(lane, "ann"))
    assert not divisors and "division by zero" in caplog.text


def test_a_refresh_does_not_replace_newer_grades(released, mlkata, tmp_path, monkeypatch):
    shutil.copytree(released / "mlkata-class", folder := tmp_path / "mlkata-class")
    (tmp_path / "work").mkdir()
    (tmp_path / "work/ann.py").write_text("def flip(x):\n    return x\n")
    mlkata("grade", "work", "--assignment", "hw1", cwd=tmp_path)
    class_table, scores = refreshing.class_table, ["3"]

    def overtaken(*arguments):
        table = class_table(*arguments)
        if scores:  # It could not, if the refresh held the gradebook's lock.
            mlkata("adjust", "ann", "--assignment", "hw1", "--score", scores.pop(), cwd=tmp_path)
        return table

    monkeypatch.setattr(refreshing, "class_table", overtaken)
    with open_class(folder) as classroom:
        (page := classroom.reports_folder("hw1") / "class.html").unlink()
    refreshing.refresh_files(folder, "hw1")
    assert "ann,,3,4" in (folder / "grades.csv").read_text() and page.exists()
