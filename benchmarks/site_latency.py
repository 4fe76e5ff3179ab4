"""Times a site in Chromium, and counts what a first visit downloads.

    python benchmarks/site_latency.py

The host compresses text, as GitHub Pages does. It is on this machine, so no time is the network's.
"""

import contextlib
import functools
import gzip
import http.server
import shutil
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from measure import MLKATA, machine, timed
from playwright.sync_api import Browser, Page, sync_playwright

from grader.course import Exercise, load_course
from grader.kinds import kind_of

ROUNDS = 9
PAUSE = 0.7
"""Longer than the page takes to save by itself, so that rounds do not overlap."""
VERDICT_SECONDS, LINE_SECONDS, MEGABYTES = 0.5, 0.1, 15
DERIVATION = "derive_sigmoid_grad"

EDITS = {
    "a right answer": ("entropy", "np.log2", "np.log2"),
    "a known mistake": ("entropy", "np.log2", "np.log"),
    "an unknown mistake": ("entropy", "np.log2", "{n} + np.sin"),
    "a derivation": (DERIVATION, "= s (1 - s)", "= s (1 - s) + {n} - {n}\n= s (1 - s)"),
}
VERDICT = ".outcome:not([aria-busy=true]) .verdict"

# The page times itself, from the key to the moment at which `isDone` holds.
STOPWATCH = """(isDone) => {
    const test = new Function(`return ${isDone}`);
    globalThis.lap = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
        const watch = new MutationObserver(() => {
            if (!test()) return;
            watch.disconnect();
            resolve((performance.now() - timeStamp) / 1000);
        });
        watch.observe(document.body, { subtree: true, childList: true, attributes: true });
    }, { once: true, capture: true }));
}"""


class Host(http.server.SimpleHTTPRequestHandler):
    def log_request(self, *_: object) -> None:
        path = Path(self.translate_path(self.path))
        content = (path / "index.html" if path.is_dir() else path).read_bytes()
        is_text = path.is_dir() or path.suffix in (".js", ".css", ".json")
        self.server.sent[path] = len(gzip.compress(content, 6) if is_text else content)


@contextlib.contextmanager
def hosted(folder: Path) -> Iterator[http.server.HTTPServer]:
    handler = functools.partial(Host, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


def address(server: http.server.HTTPServer, exercise: Exercise) -> str:
    return f"http://127.0.0.1:{server.server_port}/#/{exercise.chapter.name}/{exercise.id}"


def write(page: Page, text: str) -> None:
    page.locator(".cm-content").first.click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)


def lap(page: Page, key: str, is_done: str) -> float:
    page.evaluate(STOPWATCH, is_done)
    page.keyboard.press(key)
    return page.evaluate("lap")


def time_check(page: Page) -> float:
    fresh = f"document.querySelector('{VERDICT}')?.textContent.includes('last edit') === false"
    return lap(page, "Control+Enter", fresh)


def solution_of(exercise: Exercise) -> str:
    if exercise.kind == "derivation":
        return exercise.spec["solution"]
    return kind_of(exercise).solution(exercise)


def first_visit(browser: Browser, server: http.server.HTTPServer, exercise: Exercise) -> bool:
    server.sent = {}
    with browser.new_context() as context:
        page, started = context.new_page(), time.perf_counter()
        page.goto(address(server, exercise))
        page.wait_for_selector(".katex")
        lesson = time.perf_counter() - started
        is_early = "Saved in" not in page.locator("main").inner_text()
        write(page, solution_of(exercise))
        time_check(page)
        verdict, size = time.perf_counter() - started, sum(server.sent.values()) / 1e6
    print(
        f"A first visit to {exercise.id}: the lesson in {lesson:.1f} s, "
        f"{'before' if is_early else 'after'} Python; a verdict in {verdict:.1f} s, "
        f"with {size:.1f} MB. The goal is {MEGABYTES} MB."
    )
    return is_early and size < MEGABYTES


def report(label: str, times: list[float], goal: float) -> bool:
    median = statistics.median(times)
    print(f"{label:20} {median:8.3f} {max(times):8.3f} {goal:8}")
    return median <= goal


def warm_checks(page: Page, exercise: Exercise, old: str, new: str) -> list[float]:
    times = []
    for n in range(ROUNDS + 1):
        time.sleep(PAUSE)
        edited = new.format(n=n + 1).join(solution_of(exercise).rsplit(old, 1))
        write(page, f"{edited.rstrip()}  # {n} {time.time()}")
        times.append(time_check(page))
    return times[1:]


def typed_lines(page: Page) -> list[float]:
    """The last key makes a true line of a false one."""
    times = []
    for n in range(1, ROUNDS + 1):
        write(page, f"d/dz 1/(1 + e^-z)\n= e^-z / (1 + e^-z)^2 + {n}0 - {n}")
        page.wait_for_selector(".step.false")
        time.sleep(PAUSE)
        times.append(lap(page, "0", "!document.querySelector('.step.false')"))
    return times


def main() -> int:
    course = load_course()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        timed([*MLKATA, "site", "site"], Path(folder))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        print(f"{machine()}, Chromium {browser.version}")
        with hosted(Path(folder, "site")) as server:
            met = [
                first_visit(browser, server, course.exercise(x)) for x in ("entropy", DERIVATION)
            ]
            page = browser.new_page()
            print(f"{'seconds':20} {'median':>8} {'slowest':>8} {'goal':>8}")
            for label, (name, old, new) in EDITS.items():
                page.goto(address(server, exercise := course.exercise(name)))
                page.wait_for_selector(f".workbench h2:text-is('{name}')")
                met.append(report(label, warm_checks(page, exercise, old, new), VERDICT_SECONDS))
            met.append(report("a typed line", typed_lines(page), LINE_SECONDS))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
