"""What all requests share, and how a page or a file is sent."""

import asyncio
import dataclasses
import functools
import hashlib
import hmac
import threading
import time
from collections import defaultdict, deque
from contextlib import AbstractContextManager, ExitStack
from pathlib import Path
from urllib.parse import quote

import jinja2
from fastapi import HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.datastructures import FormData

from grader.classroom.assignments import Assignment
from grader.classroom.folder import Classroom, open_class
from grader.classroom.records import Student
from grader.errors import Conflict, InputError
from grader.judge.pool import grade_all
from grader.operations.updating import Actor
from grader.reports import pages
from grader.server import workers
from grader.server.hidden import HiddenGrading
from grader.server.limits import UPLOADS_A_MINUTE
from grader.server.measuring import Measuring
from grader.server.open_answers import OpenAnswers
from grader.server.public import PublicChecks
from grader.server.tokens import Visitor
from grader.server.work_queue import WorkQueue

TEMPLATES = Path(__file__).with_name("templates")
PARSING = threading.Lock()
"""The readers of courses and derivations are for one thread at a time."""


class Site:
    def __init__(self, folder: Path, cores: int, *, unconfined: bool) -> None:
        self.folder = folder
        self.queue = WorkQueue()
        self.public = PublicChecks(self.queue, folder, cores, unconfined=unconfined)
        grader = functools.partial(grade_all, workers=cores)
        self.actor = Actor("the server", grader, cores, unconfined)
        self.hidden = HiddenGrading(self.queue, folder, self.actor)
        self.measuring = Measuring(self.queue, folder, self.actor)
        self.open_answers = OpenAnswers()
        self.turns: dict[int, asyncio.Lock] = defaultdict(asyncio.Lock)
        """A student's uploads are unpacked one at a time, which bounds their share of memory."""
        self.drawing = asyncio.Semaphore(cores)
        """A generator runs in a process of its own, and a whole class may download at once."""
        self._held = ExitStack()
        self._uploads: dict[int, deque[float]] = defaultdict(lambda: deque(maxlen=UPLOADS_A_MINUTE))

    def start(self) -> None:
        # Else each request would be the last to close the gradebook, and wait for a checkpoint.
        self._held.enter_context(open_class(self.folder))
        workers.start_fork_server()
        self.public.resume()
        self.hidden.resume()
        self.queue.start()

    def stop(self) -> None:
        self.queue.stop()
        self._held.close()

    def may_upload(self, student: int) -> bool:
        """Whether the student is within the rate limit. If so, this counts as an upload."""
        recent, now = self._uploads[student], time.monotonic()
        if len(recent) == UPLOADS_A_MINUTE and now - recent[0] < 60:
            return False
        recent.append(now)
        return True


def site_of(request: Request) -> Site:
    return request.app.state.site


def actor_of(request: Request, form: FormData) -> Actor:
    author, is_confirmed = request.state.visitor.member.name, bool(form.get("confirmed"))
    return dataclasses.replace(site_of(request).actor, author=author, is_confirmed=is_confirmed)


def class_of(request: Request) -> AbstractContextManager[Classroom]:
    return open_class(site_of(request).folder)


def assignment_in(classroom: Classroom, name: str) -> Assignment:
    if assignment := classroom.find_assignment(name):
        return assignment
    raise HTTPException(404)


def assignment_name(request: Request, name: str) -> str:
    """The assignment's name as the class spells it."""
    with class_of(request) as classroom:
        return assignment_in(classroom, name).name


def student_in(classroom: Classroom, shown: str) -> Student:
    query = "SELECT key FROM students WHERE id = ? AND key = owner AND status != 'team'"
    if (key := classroom.book.one(query, shown)) is None:
        raise HTTPException(404, f"There is no student {shown!r}.")
    return classroom.book.student(key)


def form_key(visitor: Visitor) -> str:
    """The CSRF token of every form. It does not give the visitor's own token away."""
    return hmac.new(visitor.token.encode(), b"form", hashlib.sha256).hexdigest()


def wants_json(request: Request) -> bool:
    return request.headers.get("accept", "").startswith("application/json")


def page(request: Request, template: str, status: int = 200, /, **values: object) -> Response:
    visitor = getattr(request.state, "visitor", None)
    values |= {"visitor": visitor, "form_key": form_key(visitor) if visitor else ""}
    values["own_path"] = quote(request.url.path)
    return HTMLResponse(_environment().get_template(template).render(values), status)


def status_of(problem: InputError | None) -> int:
    """The HTTP status of a page that may be shown again with what was typed."""
    return 409 if isinstance(problem, Conflict) else 400 if problem else 200


def go_to(path: str) -> Response:
    return RedirectResponse(path, 303)


def attachment(name: str, content: bytes) -> Response:
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(content, headers=headers, media_type="application/octet-stream")


@functools.cache
def _environment() -> jinja2.Environment:
    """The reports' templates are served as they are, inside this package's own page.html."""
    reports = jinja2.FileSystemLoader(pages.TEMPLATES)
    own = jinja2.FileSystemLoader(TEMPLATES)
    loader = jinja2.ChoiceLoader([own, jinja2.PrefixLoader({"reports": reports}), reports])
    return pages.environment().overlay(loader=loader, cache_size=100)
