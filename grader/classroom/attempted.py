"""Finds which exercises have been attempted, without running anything."""

import contextlib
import functools
import re
from collections import deque
from collections.abc import Collection, Iterable
from concurrent.futures import Future
from pathlib import Path

from grader.course import Course, Exercise, load_source_course
from grader.errors import InputError
from grader.judge.workers import worker_pool
from grader.kinds import kind_of
from grader.submissions import Submission, Upload
from grader.submissions.uploads import stem_of
from grader.text import IN_NAME

_ESCAPE = re.compile(r"\\u([0-9a-f]{4})")
_DEFINITION = re.compile(rf"(?:def|class)\s+({IN_NAME}+)")
_VALUE = re.compile(r"""=[ (]*(?:lambda|[rR]?\\?["'])""")
_TARGET = re.compile(r"\b(\w+) *(?:: *\w+ *)?$")
_WORTH_A_POOL = 8


class UploadAnswers:
    """What an upload answers. Without the course, only functions and strings are found."""

    def __init__(self, upload: Upload, course: Course | None) -> None:
        self._course, self.submission = course, Submission(upload, course.ids if course else None)

    def has_attempted(self, name: str) -> bool:
        if exercise := self._exercise(name):
            return kind_of(exercise).has_attempted(self.submission, exercise)
        return self.submission.has_attempted(name)

    def may_answer(self, name: str) -> bool:
        if exercise := self._exercise(name):
            return kind_of(exercise).may_answer(self.submission, exercise)
        return self.submission.may_answer(name)

    def version(self, name: str) -> object | None:
        """None if that cannot be told without the course."""
        if exercise := self._exercise(name):
            return kind_of(exercise).version(self.submission, exercise)
        return self.submission.version(name) if self.submission.has_attempted(name) else None

    def _exercise(self, name: str) -> Exercise | None:
        return self._course.exercise(name) if self._course and name in self._course.ids else None


def readable_course(path: Path | None, ids: Iterable[str]) -> Course | None:
    """The course, or None if it is missing or half edited. That must not block work or grades."""
    with contextlib.suppress(InputError):
        (course := load_source_course(path)).select(ids)
        return course
    return None


def attempted_in(upload: Upload, course: Course, ids: Collection[str]) -> set[str]:
    answers = UploadAnswers(upload, course)
    return {name for name in _named(upload, course, ids) if answers.has_attempted(name)}


def attempted_by_anyone(
    uploads: Iterable[Upload], course: Course, ids: Iterable[str], workers: int
) -> set[str]:
    """The ids that any upload attempts. Only uploads that name an id not yet found are parsed."""
    unseen = set(ids)
    found: set[str] = set()
    running: deque[Future[set[str]]] = deque()
    parsed = 0
    with worker_pool(workers) if workers > 1 else contextlib.nullcontext() as pool:
        for upload in uploads:
            if not unseen:
                break
            if named := _named(upload, course, unseen):
                parsed += 1
                if pool is None or parsed <= _WORTH_A_POOL:
                    found |= attempted_in(upload, course, named)
                else:
                    lean = Upload(upload.files, (*upload.attachments, *upload.others))
                    running.append(pool.submit(_attempted_there, lean, course.folder, named))
                if len(running) > 4 * workers:
                    found |= running.popleft().result()
                unseen -= found
        return found.union(*(future.result() for future in running))


def _attempted_there(upload: Upload, folder: Path, ids: Collection[str]) -> set[str]:
    return attempted_in(upload, _workers_course(folder), ids)


_workers_course = functools.cache(load_source_course)


def _named(upload: Upload, course: Course, ids: Collection[str]) -> set[str]:
    """The ids that the text seems to define. `accuracy = hits / n` is no answer to `accuracy`."""
    questions = [x for item in course.chapters for x in item.question_ids if x in ids]
    values = [*questions, *(x for item in course.chapters for x in item.variables if x in ids)]
    stems = set(map(stem_of, [*upload.files, *upload.attachments, *upload.others]))
    found = {name for name in questions if name.lower() in stems}
    for content in upload.files.values():
        # A notebook may write a Greek letter as an escape.
        text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), content.decode(errors="replace"))
        found.update(_DEFINITION.findall(text), (name for name in values if name in text))
        for value in _VALUE.finditer(text):
            found.update(_TARGET.findall(text[max(value.start() - 100, 0) : value.start()]))
    # And its line breaks are a backslash and an n.
    return {name for word in found for name in (word, word.removeprefix("n")) if name in ids}
