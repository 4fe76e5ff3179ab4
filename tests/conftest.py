import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from grader.course import load_course
from grader.kinds.handouts import chapter_file

ROOT = Path(__file__).parents[1]

# Two threads for a 3 x 3 matrix only get in each other's way.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# A background job ignores Ctrl-C, and the commands that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def _own_settings(tmp_path_factory):
    """No test writes among the settings of whoever runs it."""
    os.environ["XDG_CONFIG_HOME"] = str(tmp_path_factory.mktemp("settings"))


@pytest.fixture
def mlkata(tmp_path):
    """Runs the real command in `tmp_path`, or in `cwd`."""

    def run(*args, cwd=tmp_path, env=None, input=""):
        return subprocess.run(
            [sys.executable, "-P", "-m", "grader", *map(str, args)],
            cwd=cwd,
            env={**os.environ, "PYTHONPATH": str(ROOT), **(env or {})},
            input=input,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )

    return run


@pytest.fixture(scope="session")
def course():
    return load_course()


@pytest.fixture(scope="session")
def solution(course):
    """The text of a file that answers the given exercises rightly."""

    def text(ids):
        exercises = course.select(ids)
        return "\n\n".join(
            chapter_file(chapter, [e for e in exercises if e.chapter == chapter], solved=True)
            for chapter in dict.fromkeys(exercise.chapter for exercise in exercises)
        )

    return text


@pytest.fixture(scope="session")
def write_files():
    """Writes {relative path: text or bytes} under a folder, and returns the folder."""

    def write(root, files):
        for name, content in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return root

    return write


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import expect, sync_playwright

    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser"])), None)
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not installed.")
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """Twice the cores, since many tests spend their time waiting for a server or a time limit."""
    return 2 * (os.cpu_count() or 1)
