"""Times the page in Chromium: from a key press to its verdict, and to a typed line's mark.

    python benchmarks/web_latency.py

The workspace holds the whole course, solved, which is the most there can be to look through. Each
check follows an edit at once, so its time includes the save.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import MLKATA, machine
from playwright.sync_api import Page, sync_playwright

from grader.course import Course, load_course
from grader.kinds.handouts import chapter_files
from grader.learner.starting import start

ROUNDS = 15
PAUSE_MS = 300
VERDICT_GOAL, LINE_GOAL = 0.2, 0.1
DERIVATION = "derive_sigmoid_grad"
CHECKS = {
    "a right answer": ("entropy", "  # {n}"),
    "a wrong answer": ("gini", " + {n}"),
    "a derivation": (DERIVATION, "\n= s (1 - s) + {n} - {n}"),
}
# From the next key press to the first frame in which the element has changed and is not busy.
STOPWATCH = """selector => {
  const element = document.querySelector(selector);
  window.elapsed = new Promise((resolve) => {
    const watch = ({ timeStamp }) => new MutationObserver((_, observer) => {
      if (element.getAttribute("aria-busy") === "true") return;
      observer.disconnect();
      requestAnimationFrame(() => resolve((performance.now() - timeStamp) / 1000));
    }).observe(element, { subtree: true, childList: true, attributes: true });
    addEventListener("keydown", watch, { once: true, capture: true });
  });
}"""


def turn_to(page: Page, link: str, course: Course, name: str) -> None:
    page.goto(f"{link}#/{course.ids[name].name}/{name}")
    page.get_by_role("textbox", name="Your answer").press("Control+End")
    page.wait_for_timeout(3000)  # the learner reads


def timed(page: Page, key: str, selector: str) -> float:
    page.evaluate(STOPWATCH, selector)
    page.keyboard.press(key)
    seconds = page.evaluate("window.elapsed")
    page.wait_for_timeout(PAUSE_MS)
    return seconds


def checks(page: Page, edit: str) -> Iterator[float]:
    for n in range(1, ROUNDS + 1):
        page.keyboard.insert_text(edit.format(n=n))
        yield timed(page, "Control+Enter", ".outcome")


def lines(page: Page) -> Iterator[float]:
    for n in range(1, ROUNDS + 1):
        page.keyboard.insert_text(f"\n= {n} s (1 - s) / {n} + ")
        page.wait_for_timeout(PAUSE_MS)
        yield timed(page, "0", ".sheet")


def is_met(label: str, times: list[float], goal: float) -> bool:
    figures = (statistics.median(times), times[0], max(times), goal)
    print(f"{label:18}" + "".join(f"{1000 * seconds:6.0f} ms" for seconds in figures))
    return statistics.median(times) <= goal


def measure(page: Page, link: str, course: Course, goal: float = VERDICT_GOAL) -> bool:
    print(f"{machine()}\n{'':18}{'median':>9}{'first':>9}{'slowest':>9}{'goal':>9}")
    met = []
    for label, (name, edit) in CHECKS.items():
        turn_to(page, link, course, name)
        met.append(is_met(label, list(checks(page, edit)), goal))
    return is_met("a typed line", list(lines(page)), LINE_GOAL) and all(met)


def main() -> int:
    course = load_course()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        start(workspace := Path(folder), course)
        for name, text in chapter_files(course.exercises, solved=True).items():
            (workspace / name).write_text(text, encoding="utf-8")
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        command = [*MLKATA, "web", "--no-browser"]
        with subprocess.Popen(command, cwd=workspace, stdout=subprocess.PIPE, text=True) as server:
            try:
                return int(not measure(page, server.stdout.readline().strip(), course))
            finally:
                server.terminate()


if __name__ == "__main__":
    sys.exit(main())
