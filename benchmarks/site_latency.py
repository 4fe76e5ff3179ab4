"""Counts what a first visit to a site downloads, and then times it as web_latency.py does.

    python benchmarks/site_latency.py

The host compresses text, as GitHub Pages does. It is on this machine, so no time is the network's.
"""

import contextlib
import functools
import gzip
import http.server
import shutil
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from measure import MLKATA, timed
from playwright.sync_api import Browser, sync_playwright
from web_latency import DERIVATION, measure

from grader.classroom.bundles import zipped
from grader.course import Exercise, load_course
from grader.kinds.handouts import chapter_files

VERDICT_GOAL, MEGABYTES = 0.5, 15
FIRST_ANSWERS = {
    "entropy": "def entropy(labels):\n    return 0.0",
    DERIVATION: "d/dz 1/(1 + e^-z)\n= e^-z / (1 + e^-z)^2\n= s (1 - s)",
}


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


def link_to(server: http.server.HTTPServer) -> str:
    return f"http://127.0.0.1:{server.server_port}/"


def first_visit(browser: Browser, server: http.server.HTTPServer, exercise: Exercise) -> bool:
    server.sent = {}
    with browser.new_context() as context:
        page, started = context.new_page(), time.perf_counter()
        page.set_default_timeout(120_000)
        page.goto(f"{link_to(server)}#/{exercise.chapter.name}/{exercise.id}")
        page.wait_for_selector(".katex")
        lesson = time.perf_counter() - started
        is_early = page.get_by_text("Loading Python").is_visible()
        page.get_by_role("textbox", name="Your answer").press("Control+a")
        page.keyboard.insert_text(FIRST_ANSWERS[exercise.id])
        page.keyboard.press("Control+Enter")
        page.wait_for_selector(".verdict")
        verdict, size = time.perf_counter() - started, sum(server.sent.values()) / 1e6
    print(
        f"A first visit to {exercise.id}: the lesson in {lesson:.1f} s, "
        f"{'before' if is_early else 'after'} Python; a verdict in {verdict:.1f} s, "
        f"with {size:.1f} MB. The goal is {MEGABYTES} MB."
    )
    return is_early and size < MEGABYTES


def main() -> int:
    course = load_course()
    solved = chapter_files(course.exercises, solved=True)
    work = zipped((name, text.encode()) for name, text in solved.items() if name.endswith(".py"))
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        timed([*MLKATA, "site", "site"], Path(folder))
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with hosted(Path(folder, "site")) as server:
            met = [first_visit(browser, server, course.exercise(x)) for x in FIRST_ANSWERS]
            page = browser.new_page()
            page.goto(link_to(server))
            picker = page.locator("input[type=file]")
            picker.set_input_files({"name": "a.zip", "mimeType": "application/zip", "buffer": work})
            page.wait_for_event("dialog", timeout=120_000).accept()
            met.append(measure(page, link_to(server), course, VERDICT_GOAL))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
