"""All that the page asks, as JSON in and out. It loads under Pyodide too.

A request is `{"op": "check", "id": "entropy"}` or the like. A refusal is `{"error": "..."}`.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from grader.errors import GraderFault, InputError
from grader.files import write_whole
from grader.judge.own_work import own_judge
from grader.learner.editing import _replace_in_file, places
from grader.learner.progress import Progress, standings
from grader.learner.workspace import course_at, read_marker, read_work
from grader.submissions import Submission
from grader.web.catalogue import Catalogue, Json

COURSE_OPS = ("course", "chapter", "exercise")
"""They read the course alone, and need no numpy. `Api.course_requests` lists all of them."""


class Api:
    """One thread at a time may use it, but any may ask what is in `COURSE_OPS`."""

    def __init__(self, workspace: Path, make_judge: Any = own_judge) -> None:
        self._make_judge = make_judge
        self._root = workspace
        self._course, counted = course_at(workspace, None)
        self._exercises = self._course.select(counted)
        assignment = read_marker(workspace).assignment or ""
        self._catalogue = Catalogue(self._course, self._exercises, assignment)
        self._judge: Any = None

    def course_requests(self) -> list[Json]:
        """Every request whose answer is the same for all learners."""
        return self._catalogue.requests()

    def handle(self, request: Json) -> Json:
        ops: dict[str, Callable[[], Json]] = {
            "course": self._catalogue.course,
            "chapter": lambda: self._catalogue.chapter(request["chapter"]),
            "exercise": lambda: self._catalogue.exercise(self._course.exercise(request["id"])),
            "progress": lambda: {"standings": standings(self._root, self._exercises)},
            "open": lambda: self._edit(request["id"], None),
            "save": lambda: self._edit(request["id"], request["text"]),
            "check": lambda: self._check(request["id"]),
        }
        try:
            return ops[request["op"]]()
        except (InputError, GraderFault) as error:
            return {"error": str(error)}

    def close(self) -> None:
        if self._judge:
            self._judge.close()

    def _edit(self, name: str, text: str | None) -> Json:
        work = Submission(upload := read_work(self._root), self._course.ids)
        (source, statements), *_ = places(work, self._course.exercise(name))
        if text is None:
            return {"text": source.text_of(statements[-1])}
        old = upload.files[source.path]
        new = _replace_in_file(old, source, [statements[-1].lines], text + "\n")
        write_whole(self._root / source.path, new)
        return {"text": text}

    def _check(self, name: str) -> Json:
        self._judge = self._judge or self._make_judge(self._course)
        work = Submission(read_work(self._root), self._course.ids)
        result = self._judge.grade(work, [self._course.exercise(name)])
        Progress(self._root).remember(work, result)
        return result.marks[0].to_json()
