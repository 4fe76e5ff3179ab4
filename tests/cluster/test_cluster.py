import contextlib
import json
import shutil
import socket
import sqlite3
import subprocess

import pytest

from grader.cluster.client import grade_on_cluster
from grader.course import load_course
from grader.errors import InputError
from grader.judge.judge import Judge
from grader.judge.pool import GradingJob, JudgeConfig
from grader.sandbox.processes import Launcher
from grader.submissions import Upload
from tests.cluster.machines import Cluster
from tests.programs import ENVIRONMENT, MLKATA, ROOT, eventually

COURSE = {
    "course.toml": 'name = "own"\nreference = "../answers"\ntake = ["gini"]\n',
    "01_halves/lesson.md": "# Halves\n",
    "01_halves/checks.py": (
        "from grader.checks import public\n\n\ndef test_halve(student):\n"
        "    student.halve.check(lambda rng: [public(2), *rng.integers(3, 10**6, 5)])\n"
    ),
    "../answers/halves.py": 'def halve(x):\n    """Return x / 2."""\n    return x * 0.5\n',
}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        made = Cluster(tmp_path_factory.mktemp("cluster"), stack)
        made.steady = stack.enter_context(made.worker("steady", threads=2))
        yield made


@pytest.fixture
def own_course(tmp_path, write_files):
    (tmp_path / "own").mkdir()
    return write_files(tmp_path / "own", COURSE)


def halving(body):
    return Upload({"work.py": f"def halve(x):\n    {body}\n".encode()})


def test_a_class_gets_the_grades_and_feedback_that_one_machine_gives(cluster, mlkata, tmp_path):
    command = [
        "grade",
        ROOT / "examples/class",
        "--only",
        "entropy,info_gain,derive_adaboost_alpha",
    ]
    there = mlkata(*command, "--json", "--cluster", cluster.address)
    assert there.returncode == 0, there.stderr
    assert "Graded 6 submissions" in there.stderr
    # The same class, and so the same seed, with its verdicts taken away.
    with contextlib.closing(sqlite3.connect(tmp_path / "mlkata-class/gradebook.sqlite")) as db, db:
        db.execute("UPDATE attempts SET judged = '{}'")
    here = mlkata(*command, "--json", "--jobs", 1)
    assert "Graded 6 submissions" in here.stderr
    assert here.stdout == there.stdout
    assert {"passed", "failed"} <= {
        item["status"] for row in json.loads(here.stdout)["students"] for item in row["results"]
    }


def test_the_course_and_seed_travel_and_are_taken_back(cluster, own_course, solution):
    setting = JudgeConfig(own_course, b"one seed")
    uploads = [
        halving("return x / 2"),
        halving("return 1"),
        halving(f"return float(open({str(ROOT / 'reference/trees.py')!r}).read() > '')"),
        Upload({"trees.py": solution("gini").encode()}),
    ]

    def jobs():
        shutil.move(own_course, own_course.with_name("gone"))
        yield from (GradingJob(key, item, ("halve", "gini")) for key, item in enumerate(uploads))

    there = dict(grade_on_cluster(setting, jobs(), cluster.address))
    statuses = [[mark.verdict.status for mark in there[key].marks] for key in range(4)]
    assert statuses == [[own, "todo"] for own in ("passed", "failed", "error")] + [
        ["todo", "passed"]
    ]
    assert not list(cluster.folder.rglob("checks.py")) and not cluster.steady.children()

    shutil.move(own_course.with_name("gone"), own_course)
    course = load_course(own_course)
    with Judge(
        course, Launcher(course.packages, trusted=False), b"one seed", own_work=False
    ) as judge:
        exercises = [course.exercise("halve"), course.exercise("gini")]
        assert there == {key: judge.grade(item, exercises) for key, item in enumerate(uploads)}


def test_a_killed_worker_or_judge_loses_and_doubles_nothing(cluster, own_course):
    pause = "import time; time.sleep(0.01); "
    bodies = [f"{pause}return x / {2 + key % 2}" for key in range(120)]
    jobs = (GradingJob(key, halving(body), ("halve",)) for key, body in enumerate(bodies))
    scores, family = [], []
    with cluster.worker("doomed") as doomed:
        for key, result in grade_on_cluster(
            JudgeConfig(own_course, b"seed"), jobs, cluster.address
        ):
            scores.append((key, result.score, result.pending))
            if len(scores) == 20:
                family = doomed.children(recursive=True)
                doomed.kill()
                cluster.steady.children()[0].kill()
    assert sorted(scores) == [(key, 1 - key % 2, 0) for key in range(120)]
    assert family
    eventually(lambda: all(not p.is_running() or p.status() == "zombie" for p in family))


def test_a_run_that_is_killed_leaves_nothing_on_the_cluster(cluster, own_course, write_files):
    home = write_files(own_course.parent, {"inbox/a/a.py": "def halve(x):\n    while True: pass"})
    command = [*MLKATA, "grade", "inbox", "--course", own_course, "--cluster", cluster.address]
    before = set(cluster.folder.rglob("checks.py"))
    with subprocess.Popen(command, cwd=home, env=ENVIRONMENT) as run:
        eventually(cluster.steady.children)
        (held,) = set(cluster.folder.rglob("checks.py")) - before
        run.kill()
    eventually(lambda: not (cluster.steady.children() or held.exists()))


def test_a_worker_with_another_mlkata_is_refused_by_name(cluster, mlkata, tmp_path):
    for name in ("grader", "course", "reference"):
        shutil.copytree(ROOT / name, tmp_path / "other" / name)
    with (tmp_path / "other/reference/trees.py").open("a") as file:
        file.write("# changed\n")
    with cluster.worker("stale", PYTHONPATH=str(tmp_path / "other")):
        done = mlkata(
            "grade", ROOT / "examples/class", "--only", "gini", "--cluster", cluster.address
        )
    assert done.returncode == 2
    (line,) = done.stderr.splitlines()
    assert "worker stale (tcp://127.0.0.1" in line and "It has mlkata " in line


def test_a_worker_with_no_sandbox_is_refused_even_if_it_joins_late(cluster, own_course):
    with contextlib.ExitStack() as stack:

        def jobs():
            stack.enter_context(cluster.worker("open", MLKATA_SANDBOX="spawned"))
            yield from (GradingJob(key, halving("return x / 2"), ("halve",)) for key in range(200))

        with pytest.raises(InputError, match="worker open .* cannot confine"):
            list(grade_on_cluster(JudgeConfig(own_course, b"seed"), jobs(), cluster.address))


def test_an_address_with_no_scheduler_is_named(own_course, monkeypatch):
    monkeypatch.setattr("grader.cluster.client._CONNECT_SECONDS", 0.5)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{unused.getsockname()[1]}", "nonsense://", ""):
            with pytest.raises(InputError, match="No Dask scheduler"):
                list(grade_on_cluster(JudgeConfig(own_course, b"seed"), [], address))
