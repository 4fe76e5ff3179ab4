"""A class hands in a chapter, and then again with one answer changed: the cost of the second time.

One answer in five is wrong. Each student mends one of their wrong answers, or else rewrites a right
one. It times a warm judge alone, `mlkata grade`, and the server.
"""

import argparse
import csv
import io
import random
import sys
import tempfile
import time
from pathlib import Path

from classes import Passes, make_chapter_class, wrong_grades
from deadline_rush import archive_of, fetch, serving
from measure import MLKATA, machine, timed

from grader.classroom.folder import open_class
from grader.classroom.standings import standings
from grader.course import Chapter, load_course
from grader.judge.judge import Judge
from grader.judge.resubmission import EarlierAttempt
from grader.kinds.handouts import exercise_text
from grader.sandbox.processes import Launcher
from grader.server.client import Client
from grader.submissions import Submission, read_path

ROUTES = ["judge", "grade", "server"]


def change_one_answer(work: Path, chapter: Chapter, truth: Passes) -> None:
    rng, exercises = random.Random(0), {item.id: item for item in chapter.exercises}
    for student, right in truth.items():
        name = rng.choice([x for x in right if not right[x]] or list(right))
        answer = Submission(read_path(work / student)).answer(name)
        lines = answer.source.lines
        lines[answer.statement.lines] = exercise_text(exercises[name], solved=True).splitlines()
        (work / student / answer.source.path).write_text("\n".join(lines), encoding="utf-8")
        right[name] = True


def require_true_grades(folder: Path, truth: Passes) -> None:
    with open_class(folder / "mlkata-class") as classroom:
        passes = {
            row.student.id: {line.id: line.status == "passed" for line in row.lines}
            for row in standings(classroom.book, classroom.assignment("hw1"))
        }
    if wrong := wrong_grades(passes, truth, folder / "work", load_course(), is_peer=False):
        sys.exit(f"mlkata graded wrongly: {', '.join(wrong)}")


def by_command(folder: Path, chapter: Chapter, truth: Passes) -> list[float]:
    command, seconds = [*MLKATA, "grade", "work", "--assignment", "hw1"], []
    for _ in range(2):
        seconds.append(timed([*command, "--only", ",".join(next(iter(truth.values())))], folder)[0])
        require_true_grades(folder, truth)
        change_one_answer(folder / "work", chapter, truth)
    return seconds


def by_server(folder: Path, chapter: Chapter, truth: Passes) -> tuple[list[float], list[float]]:
    """Until all have their public results, and from then until all are graded."""
    (folder / "roster.csv").write_text("\n".join(["id", *truth]))
    only = ",".join(next(iter(truth.values())))
    timed([*MLKATA, "release", "hw1", "--only", only, "--roster", "roster.csv"], folder)
    public, hidden = [], []
    with serving(folder) as teacher:
        table = csv.DictReader(io.StringIO(fetch(teacher, "/students/links.csv", b"")))
        clients = {row["student"]: Client(row["link"], str) for row in table}
        time.sleep(8)  # for the workers to warm up
        for _ in range(2):
            started = time.monotonic()
            for student, client in clients.items():
                receipt = client.hand_in("hw1", archive_of(folder / "work" / student, False))
                client.public_result(receipt)
            public.append(time.monotonic() - started)
            while "under way" in fetch(teacher, "/class/hw1/grading"):
                time.sleep(0.25)
            hidden.append(time.monotonic() - started - public[-1] - 1)  # less the lull
            require_true_grades(folder, truth)
            change_one_answer(folder / "work", chapter, truth)
    return public, hidden


def by_judge(folder: Path, chapter: Chapter, truth: Passes) -> list[float]:
    """A warm judge alone: what each further student costs in a large class."""
    course = load_course()
    exercises = course.select(next(iter(truth.values())))
    first = [read_path(folder / "work" / student) for student in truth]
    change_one_answer(folder / "work", chapter, truth)
    second = [read_path(folder / "work" / student) for student in truth]
    with Judge(course, Launcher(course.packages, trusted=False), b"", own_work=False) as judge:
        make_chapter_class(folder / "others", chapter, 10, seed=1, share_wrong=0.5)
        for path in (folder / "others").iterdir():
            judge.grade(read_path(path), exercises)
        seconds = [0.0, 0.0]
        for old, new in zip(first, second, strict=True):
            started = time.perf_counter()
            verdicts = {mark.id: mark.verdict for mark in judge.grade(old, exercises).marks}
            between = time.perf_counter()
            judge.grade(new, exercises, earlier=EarlierAttempt(old, verdicts))
            seconds[0] += between - started
            seconds[1] += time.perf_counter() - between
    return seconds


def report(title: str, seconds: list[float]) -> None:
    first, second = seconds
    print(f"  {title:16} {first:6.2f} s, then {second:5.2f} s: {second / first:.2f} of the first")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chapters", nargs="*", default=["trees"])
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--through", nargs="+", choices=ROUTES, default=ROUTES)
    options = parser.parse_args()
    print(f"{machine()}, {options.students} students")
    for chapter in (x for x in load_course().chapters if x.name in options.chapters):
        print(chapter.name)
        for route in options.through:
            with tempfile.TemporaryDirectory() as name:
                truth = make_chapter_class(Path(name, "work"), chapter, options.students)
                if route == "server":
                    public, hidden = by_server(Path(name), chapter, truth)
                    report("public results", public)
                    report("hidden grading", hidden)
                else:
                    measure = by_judge if route == "judge" else by_command
                    report(route, measure(Path(name), chapter, truth))


if __name__ == "__main__":
    main()
