"""A class hands in within a minute, some of it endless loops, while staff mark earlier work."""

import argparse
import contextlib
import csv
import io
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.parse
import urllib.request
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from classes import HEADLINE, make_class
from measure import MLKATA, machine, timed

from grader.classroom.bundles import zipped
from grader.classroom.folder import open_class
from grader.classroom.standings import standings
from grader.server.client import Client, Receipt
from grader.submissions import read_path

LOOP = b"\n\ndef gini(labels):\n    while True:\n        pass\n"
GOAL_SECONDS = 2
MARK_EVERY_SECONDS = 3
_opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@contextlib.contextmanager
def serving(folder: Path) -> Iterator[str]:
    """Yields the instructor's link."""
    command = [*MLKATA, "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield re.search(r"http://\S+", server.stdout.readline() + server.stdout.readline())[0]
        finally:
            server.terminate()


def fetch(link: str, path: str, form: bytes | None = None) -> str:
    address, _, token = link.partition("/signin?token=")
    request = urllib.request.Request(address + path, form, {"Authorization": f"Bearer {token}"})
    with _opener.open(request, timeout=120) as response:
        return response.read().decode()


def archive_of(folder: Path, loops: bool) -> bytes:
    files = read_path(folder).files.items()
    return zipped((name, text + LOOP * (loops and b"def gini" in text)) for name, text in files)


def hand_in(link: str, archive: bytes, at: float, waits: bool) -> tuple[Receipt, float, float]:
    """The receipt, and the seconds from `at` to it and to the public results."""
    client = Client(link, str)
    receipt = client.hand_in("hw1", archive)
    receipted = time.monotonic() - at
    if waits and client.public_result(receipt) is None:
        sys.exit(f"{receipt.student} got no public results.")
    return receipt, receipted, time.monotonic() - at


def page_seconds(link: str, path: str) -> float:
    started = time.monotonic()
    fetch(link, path)
    return time.monotonic() - started


def add_assistant(teacher: str, name: str) -> str:
    form = urllib.parse.urlencode({"name": name, "role": "assistant"}).encode()
    return re.search(r"<pre>(.+)</pre>", fetch(teacher, "/staff", form))[1]


def mark_until(link: str, until: float) -> list[float]:
    """Gives half a point to right answers of hw0. The seconds from each save to the next page."""
    page, seconds = fetch(link, "/class/hw0/mark/entropy/next?of=right"), []
    while time.monotonic() < until and (answer := re.search(r'name="attempt (\w+)"', page)):
        time.sleep(MARK_EVERY_SECONDS)
        fields = dict(re.findall(r'type="hidden" name="([^"]+)" value="([^"]*)"', page))
        form, started = urllib.parse.urlencode(fields | {"start": "0.5"}), time.monotonic()
        page = fetch(link, f"/class/hw0/mark/entropy/answers/{answer[1]}", form.encode())
        seconds.append(time.monotonic() - started)
    return seconds


def spread(seconds: list[float]) -> str:
    high = sorted(seconds)[int(0.95 * (len(seconds) - 1))]
    return f"median {statistics.median(seconds):.2f} s, 95% {high:.2f} s, most {max(seconds):.2f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=500)
    parser.add_argument("--seconds", type=int, default=60)
    parser.add_argument("--loops", type=float, default=0.03, help="the share that never ends")
    parser.add_argument("--markers", type=int, default=4)
    options, rng = parser.parse_args(), random.Random(0)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        truth = make_class(folder / "work", options.students)
        looping = set(rng.sample(sorted(truth), round(options.loops * len(truth))))
        archives = {key: archive_of(folder / "work" / key, key in looping) for key in truth}
        moments = sorted(rng.uniform(0, options.seconds) for _ in truth)
        (folder / "roster.csv").write_text("\n".join(["id", *truth]))
        terms = ["--only", ",".join(HEADLINE), "--roster", "roster.csv"]
        timed([*MLKATA, "grade", "work", "--assignment", "hw0", *terms], folder)
        timed([*MLKATA, "release", "hw1", *terms], folder)
        with serving(folder) as teacher, ThreadPoolExecutor(200) as crowd:
            table = csv.DictReader(io.StringIO(fetch(teacher, "/students/links.csv", b"")))
            links = {row["student"]: row["link"] for row in table}
            staff = [add_assistant(teacher, f"Assistant {n}") for n in range(options.markers)]
            time.sleep(10)  # a server has been up for a while when the deadline comes
            started, sent, own_pages, class_pages = time.monotonic(), {}, [], []
            markers = [crowd.submit(mark_until, x, started + options.seconds) for x in staff]
            for index, (key, moment) in enumerate(zip(truth, moments, strict=True)):
                time.sleep(max(started + moment - time.monotonic(), 0))
                waits = key not in looping
                sent[key] = crowd.submit(
                    hand_in, links[key], archives[key], started + moment, waits
                )
                if index % 4 == 0:
                    own_pages.append(crowd.submit(page_seconds, links[key], "/work/hw1"))
                if index % 25 == 0:
                    class_pages.append(crowd.submit(page_seconds, teacher, "/class/hw1"))
            done = {key: future.result() for key, future in sent.items()}
            marks = [seconds for marker in markers for seconds in marker.result()]
            for key in looping:
                tries = (Client(links[key], str).public_result(done[key][0]) for _ in range(10))
                if "timeout" not in {
                    mark.verdict.status for mark in next(filter(None, tries)).marks
                }:
                    sys.exit(f"The loop of {key} was not named.")
                truth[key]["gini"] = False
            for _ in range(1800):
                if "under way" not in fetch(teacher, "/class/hw1/grading"):
                    break
                time.sleep(1)
            finished = time.monotonic() - started
        with open_class(folder / "mlkata-class") as classroom:
            graded = {
                item.student.id: {line.id: line.status == "passed" for line in item.lines}
                for item in standings(classroom.book, classroom.assignment("hw1"))
                if len(item.attempts) == 1
            }
            earlier = standings(classroom.book, classroom.assignment("hw0"))
            kept = sum(line.manual == 0.5 for item in earlier for line in item.lines)
    if kept != len(marks):
        sys.exit(f"{len(marks)} marks were saved, and {kept} are in the gradebook.")
    if graded != truth:
        sys.exit(f"Lost or graded wrongly: {[k for k in truth if graded.get(k) != truth[k]]}")
    waits = [item[2] for key, item in done.items() if key not in looping]
    in_time = sum(seconds <= GOAL_SECONDS for seconds in waits) / len(truth)
    print(f"{len(truth)} hand-ins in {options.seconds} s, {len(looping)} endless; {machine()}")
    print(f"receipts          {spread([item[1] for item in done.values()])}")
    print(f"public results    {spread(waits)}, the endless ones aside")
    print(f"within {GOAL_SECONDS} s        {in_time:.1%} of all hand-ins  (goal 95%)")
    print(f"a student's page  {spread([item.result() for item in own_pages])}")
    print(f"the class page    {spread([item.result() for item in class_pages])}")
    if marks:
        print(f"a mark, and next  {spread(marks)}, of {len(marks)} by {options.markers} markers")
    print(f"None was lost. Every grade is right, and was in {finished:.0f} s after the start.")


if __name__ == "__main__":
    main()
