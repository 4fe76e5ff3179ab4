"""Times the learner's loop from a save to its verdict, as a ratio to importing numpy.

    python benchmarks/watch_latency.py

The workspace holds the whole course, solved, which is the most there can be to look through.
"""

import contextlib
import itertools
import queue
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import IO

from grader.course import Course, load_course
from grader.kinds.handouts import chapter_files, exercise_text
from grader.learner.starting import start

SAVES = 9
PAUSE = 0.5
GOAL = 2.0
LAST_LINE = "q quit"
"""Ends each screen of the loop."""

EDITS = {
    "a right answer": ("entropy", "np.log2", "np.log2"),
    "a known mistake": ("entropy", "np.log2", "np.log"),
    "an unknown mistake": ("entropy", "np.log2", "{n} + np.sin"),
    "a derivation": ("derive_sigmoid_grad", '\n"""', '\n= s (1 - s) + {n} - {n}\n"""'),
}


def import_numpy() -> float:
    started = time.perf_counter()
    subprocess.run([sys.executable, "-c", "import numpy"], check=True)
    return time.perf_counter() - started


def read_screens(output: IO[str], screens: queue.Queue) -> None:
    """Each screen of the loop, with the time at which it was complete."""
    while screen := "".join(itertools.takewhile(lambda line: LAST_LINE not in line, output)):
        screens.put((time.perf_counter(), screen))


def time_save(path: Path, text: str, name: str, screens: queue.Queue) -> float:
    # A learner reads for longer than the loop takes to check the exercises that call this one.
    with contextlib.suppress(queue.Empty):
        while screens.get(timeout=PAUSE):
            pass
    started = time.perf_counter()
    path.write_text(text, encoding="utf-8")
    shown, screen = screens.get(timeout=60)
    assert f"{name} (" in screen, screen
    return shown - started


def measure(course: Course, workspace: Path, files: dict[str, str], screens: queue.Queue) -> float:
    """Prints a row for each kind of save, and returns the worst ratio."""
    ratios = []
    print(f"{'saved':20} {'median':>8} {'slowest':>8} {'numpy':>8}  ratio")
    for label, (name, old, new) in EDITS.items():
        exercise = course.exercise(name)
        path = f"{exercise.chapter.folder.name}/{exercise.chapter.name}.py"
        right = exercise_text(exercise, solved=True)
        saves, imports = [], []
        for n in range(1, SAVES + 1):
            edited = new.format(n=n).join(right.rsplit(old, 1)).rstrip() + f"  # {n}\n"
            text = files[path].replace(right, edited)
            saves.append(time_save(workspace / path, text, name, screens))
            time.sleep(PAUSE)
            imports.append(import_numpy())
        save, numpy = statistics.median(saves), statistics.median(imports)
        ratios.append(save / numpy)
        times = " ".join(f"{1000 * seconds:5.0f} ms" for seconds in (save, max(saves), numpy))
        print(f"{label:20} {times}  {ratios[-1]:.2f}")
    return max(ratios)


def main() -> int:
    course = load_course()
    files = chapter_files(course.exercises, solved=True)
    with tempfile.TemporaryDirectory() as folder:
        start(workspace := Path(folder), course)
        for name, text in files.items():
            (workspace / name).write_text(text, encoding="utf-8")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
        with subprocess.Popen([sys.executable, "-m", "grader"], cwd=workspace, **pipes) as loop:
            screens = queue.Queue()
            threading.Thread(target=read_screens, args=(loop.stdout, screens)).start()
            try:
                screens.get(timeout=600)
                worst = measure(course, workspace, files, screens)
            finally:
                loop.stdin.close()
    print(f"The worst ratio is {worst:.2f}, and the goal is {GOAL:g} at most.")
    return int(worst > GOAL)


if __name__ == "__main__":
    sys.exit(main())
