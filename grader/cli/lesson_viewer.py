"""Shows lessons in a browser for the terminal loop."""

import contextlib
import html
import subprocess
import sys
import tempfile
import threading
import webbrowser
from pathlib import Path

from grader.course import Exercise
from grader.learner.workspace import RECORDS


class LessonViewer:
    """Starts `mlkata web` for the first lesson, as a process, since its judge needs a
    main thread.
    """

    def __init__(self, workspace: Path) -> None:
        self._workspace, self._link = workspace, ""
        self._server: subprocess.Popen[str] | None = None

    def show(self, exercise: Exercise) -> str:
        """Open the lesson, and return a message with its link, in case there is no browser."""
        if self._server is None or self._server.poll() is not None:
            self._server = subprocess.Popen(
                [sys.executable, "-P", "-m", "grader", "web", "--no-browser"],
                cwd=self._workspace,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                encoding="utf-8",
            )
            assert self._server.stdout
            self._link = self._server.stdout.readline().strip()
        if not self._link:
            return "The lesson could not be opened. `mlkata web` says why."
        open_in_browser(
            link := f"{self._link}#/{exercise.chapter.name}/{exercise.id}", self._workspace
        )
        return f"The lesson is open at\n{link}"

    def close(self) -> None:
        if self._server:
            self._server.terminate()
            self._server.communicate()


def open_in_browser(link: str, workspace: Path) -> None:
    """Open the link through a private file, since other users can read a command line."""
    with contextlib.suppress(OSError):  # the link is printed too
        (folder := workspace / RECORDS).mkdir(exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=folder, delete=False) as page:
            page.write(f'<meta http-equiv="refresh" content="0; url={html.escape(link)}">')
        path = Path(page.name).replace(folder / "open.html")
        # Some browsers return only when they are closed.
        threading.Thread(target=webbrowser.open, args=[path.as_uri()], daemon=True).start()
