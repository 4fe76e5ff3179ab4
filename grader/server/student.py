"""A student's pages. Only `feedback` may read a hidden verdict, or what follows from one."""

import asyncio
import contextlib
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from starlette.datastructures import FormData

from grader.classroom.adjusting import standing_of
from grader.classroom.assignments import Assignment, teaching_course
from grader.classroom.bundles import zipped
from grader.classroom.folder import Classroom
from grader.classroom.gradebook import digest_of
from grader.classroom.records import Attempt, Student
from grader.classroom.releases import release_file
from grader.classroom.standings import Standing, count_days_late, standings
from grader.classroom.times import in_utc, show_time
from grader.errors import InputError
from grader.reports.student_page import student_page_values
from grader.server import access, limits, store
from grader.server.access import Form, Me
from grader.server.screening import screen
from grader.server.site import (
    PARSING,
    assignment_in,
    attachment,
    class_of,
    go_to,
    page,
    site_of,
    wants_json,
)
from grader.submissions.uploads import Upload, read_files
from grader.text import some

routes = APIRouter(prefix="/work/{name}", dependencies=[Depends(access.student)])

_WAIT_SECONDS = 2


def home(request: Request, me: Student) -> Response:
    with class_of(request) as classroom:
        names = [name for name in classroom.assignment_names() if _is_set(classroom, name)]
        if wants_json(request):
            return JSONResponse({"open": [name for name in names if _is_open(classroom, name)]})
        rows = []
        for name in names:
            # A slip in one assignment's file must not bar the way to the others.
            with contextlib.suppress(InputError):
                standing = standing_of(classroom.book, classroom.assignment(name), me.id)
                rows.append(_facts(classroom, standing))
    return page(request, "student_home.html", rows=rows)


@routes.get("")
def attempts(request: Request, name: str, me: Me) -> Response:
    with class_of(request) as classroom:
        assignment = _assignment(classroom, name)
        standing = standing_of(classroom.book, assignment, me.id)
        receipts = [_receipt(classroom, standing, item) for item in reversed(standing.attempts)]
        return page(request, "work.html", receipts=receipts, **_facts(classroom, standing))


@routes.post("")
async def hand_in(
    request: Request, name: str, me: Me, form: Form, anyway: bool = False
) -> Response:
    now = datetime.now(UTC)  # before any wait, which is not the student's fault
    async with site_of(request).turns[me.id]:
        return await run_in_threadpool(_receive, request, name, me, form, now, anyway)


@routes.post("/anyway")
def hand_in_anyway(request: Request, name: str, me: Me, form: Form) -> Response:
    """The upload that the student was asked about."""
    now = datetime.now(UTC)
    with class_of(request) as classroom:
        assignment = _open_assignment(classroom, name)
        upload = store.unconfirmed(classroom.book, assignment.name, me.id)
        if upload is None or digest_of(upload) != access.text_of(form, "upload"):
            raise HTTPException(409, "That page is out of date. Nothing was handed in by it.")
        return _keep(request, classroom, assignment, me, upload, now)


def _receive(
    request: Request, name: str, me: Student, form: FormData, now: datetime, anyway: bool
) -> Response:
    with class_of(request) as classroom:
        book, assignment = classroom.book, _open_assignment(classroom, name)
        sent = ((item.filename or "", item.file.read()) for item in access.files_of(form))
        upload = read_files(sent, limits.HAND_IN_BYTES)
        standing = standing_of(book, assignment, me.id)
        # Which attempt is the best follows from hidden verdicts, which the question must not tell.
        counting = standing.attempt
        if assignment.attempt == "best" and standing.attempts:
            counting = standing.attempts[-1]
        earlier = book.upload(counting.upload) if counting and not anyway else None
        if not (lacking := screen(upload, assignment, earlier)):
            return _keep(request, classroom, assignment, me, upload, now)
        assert counting is not None
        message = (
            f"Your attempt {_number(standing, counting)} answers {some(lacking, 10)}, and this "
            "upload does not. Nothing was handed in."
        )
        if wants_json(request):
            return JSONResponse({"error": message, "lacking": lacking}, 409)
        store.keep_unconfirmed(book, assignment.name, me.id, upload)
    values = {"name": assignment.name, "files": list(upload.files), "digest": digest_of(upload)}
    return page(request, "lacking.html", 409, message=message, **values)


def _keep(
    request: Request,
    classroom: Classroom,
    assignment: Assignment,
    me: Student,
    upload: Upload,
    now: datetime,
) -> Response:
    now = now.astimezone(assignment.due.tzinfo if assignment.due else None)
    number, new = store.hand_in(classroom.book, assignment.name, me.id, upload, now)
    if new:
        site_of(request).public.add(new)
        site_of(request).hidden.ask(assignment.name)
    if wants_json(request):
        return _as_json(_receipt(classroom, *_attempt(classroom, assignment.name, me, number)))
    return go_to(f"/work/{quote(assignment.name)}/attempts/{number}")


async def _results_or_a_moment(request: Request, me: Me) -> None:
    if pending := site_of(request).public.pending(me.id):
        await asyncio.wait([asyncio.wrap_future(pending[-1])], timeout=_WAIT_SECONDS)


@routes.get("/attempts/{number}", dependencies=[Depends(_results_or_a_moment)])
def receipt(request: Request, name: str, number: int, me: Me) -> Response:
    with class_of(request) as classroom:
        standing, attempt = _attempt(classroom, name, me, number)
        values = _receipt(classroom, standing, attempt)
        if wants_json(request):
            return _as_json(values)
        return page(request, "receipt.html", upload=classroom.book.upload(attempt.upload), **values)


@routes.get("/attempts/{number}/files.zip")
def files(request: Request, name: str, number: int, me: Me) -> Response:
    with class_of(request) as classroom:
        upload = classroom.book.upload(_attempt(classroom, name, me, number)[1].upload)
    files = (upload.files | upload.attachments).items()
    named = ((path.replace(".zip/", "/"), content) for path, content in files)
    return attachment(f"{name}-attempt-{number}.zip", zipped(named))


@routes.get("/release.zip")
def release(request: Request, name: str) -> Response:
    with class_of(request) as classroom:
        path = release_file(classroom, _assignment(classroom, name).name)
    if not path.exists():
        raise HTTPException(404)
    return attachment(path.name, path.read_bytes())


@routes.get("/feedback")
def feedback(request: Request, name: str, me: Me) -> Response:
    with class_of(request) as classroom:
        book, assignment = classroom.book, _assignment(classroom, name)
        now = standing_of(book, assignment, me.id)
        if (up_to := _published_for(classroom, now)) is None:
            raise HTTPException(404, "Your instructor has not published this yet.")
        (then,) = standings(book, assignment, me.id, up_to)
        with PARSING:
            values = student_page_values(book, teaching_course(assignment.course), then)
    return page(request, "feedback.html", later=len(now.attempts) - len(then.attempts), **values)


def _published_for(classroom: Classroom, standing: Standing) -> int | None:
    """The id of the last attempt whose hidden results this student may see."""
    up_to = store.published(classroom.book, standing.assignment.name)
    is_extended = ("extension", "") in standing.decisions and not _is_past_due(standing)
    if up_to is None or is_extended or (standing.attempts and standing.attempts[0].id > up_to):
        return None
    return up_to


def _is_past_due(standing: Standing) -> bool:
    return count_days_late(standing.assignment, datetime.now(UTC), standing.due) > 0


def _is_set(classroom: Classroom, name: str) -> bool:
    """Whether students are to know of it."""
    is_published = store.published(classroom.book, name) is not None
    return is_published or release_file(classroom, name).exists()


def _is_open(classroom: Classroom, name: str) -> bool:
    return release_file(classroom, name).exists() and not store.is_closed(classroom.book, name)


def _assignment(classroom: Classroom, name: str) -> Assignment:
    assignment = assignment_in(classroom, name)
    if not _is_set(classroom, assignment.name):
        raise HTTPException(404)
    return assignment


def _open_assignment(classroom: Classroom, name: str) -> Assignment:
    assignment = _assignment(classroom, name)
    if not _is_open(classroom, assignment.name):
        raise HTTPException(403, f"{assignment.name} takes no hand-ins now. Nothing was handed in.")
    return assignment


def _number(standing: Standing, attempt: Attempt) -> int:
    return 1 + sum(item.id < attempt.id for item in standing.attempts)


def _attempt(classroom: Classroom, name: str, me: Student, number: int) -> tuple[Standing, Attempt]:
    standing = standing_of(classroom.book, _assignment(classroom, name), me.id)
    if not 1 <= number <= len(standing.attempts):
        raise HTTPException(404)
    return standing, standing.attempts[number - 1]


def _facts(classroom: Classroom, standing: Standing) -> dict[str, Any]:
    assignment = standing.assignment
    return {
        "name": assignment.name,
        "assignment": assignment,
        "due": standing.due,
        "is_past_due": _is_past_due(standing),
        "count": len(standing.attempts),
        "is_released": release_file(classroom, assignment.name).exists(),
        "is_open": _is_open(classroom, assignment.name),
        "has_feedback": _published_for(classroom, standing) is not None,
    }


def _receipt(classroom: Classroom, standing: Standing, attempt: Attempt) -> dict[str, Any]:
    assignment, time = standing.assignment, attempt.arrival.handed_in
    zone = assignment.due.tzinfo if assignment.due else None
    return {
        "assignment": assignment.name,
        "student": standing.student.id,
        "attempt": _number(standing, attempt),
        "receipt": store.receipt_code(attempt),
        "handed_in": time and show_time(in_utc(time, zone).astimezone(zone)),
        "days_late": count_days_late(assignment, time, standing.due),
        "came_here": attempt.arrival.origin == store.ORIGIN,
        "public": store.public_result(classroom.book, attempt.id),
    }


def _as_json(receipt: dict[str, Any]) -> Response:
    return JSONResponse(receipt | {"public": receipt["public"] and receipt["public"].to_json()})
