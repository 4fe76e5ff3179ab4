"""A student's pages. Only `feedback` may read a hidden verdict, or what follows from one."""

import asyncio
import logging
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse
from starlette.datastructures import FormData

from grader.classroom import publishing
from grader.classroom.assignments import Assignment
from grader.classroom.bundles import zipped
from grader.classroom.draws import given_draws
from grader.classroom.folder import Classroom
from grader.classroom.gradebook import digest_of
from grader.classroom.lateness import count_days_late
from grader.classroom.own_releases import own_release
from grader.classroom.records import Attempt, Student
from grader.classroom.regrade_requests import requests_of
from grader.classroom.standings import Standing, ledger_of, standing_of
from grader.classroom.times import in_utc, show_time
from grader.course import load_source_course
from grader.errors import GraderFault, InputError
from grader.reports.student_page import student_page_values
from grader.server import access, limits, store
from grader.server.access import Form, Me
from grader.server.leaderboards import leaderboard_page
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
from grader.server.workers import run_in_subprocess
from grader.submissions.uploads import Upload, read_files
from grader.text import some

routes = APIRouter(prefix="/work/{name}", dependencies=[Depends(access.student)])

_log = logging.getLogger("mlkata")
_WAIT_SECONDS = 2


def home(request: Request, me: Student) -> Response:
    with class_of(request) as classroom:
        ledger = ledger_of(classroom.book)
        rows = [
            # An assignment's error is not shown, since it can quote the class's files.
            _facts(classroom, standing_of(classroom.book, assignment, me.key, ledger=ledger))
            if isinstance(assignment, Assignment)
            else {"name": name, "assignment": None, "is_open": False}
            for name, assignment in classroom.assignments().items()
            if _is_set(classroom, name)
        ]
        left = ledger.to_show(classroom.book.student(me.key))
    if wants_json(request):
        return JSONResponse({"open": [row["name"] for row in rows if row["is_open"]]})
    return page(request, "student_home.html", rows=rows, slip_days_left=left)


@routes.get("")
def attempts(request: Request, name: str, me: Me) -> Response:
    with class_of(request) as classroom:
        standing = standing_of(classroom.book, _assignment(classroom, name), me.key)
        receipts = [_receipt(classroom, standing, item) for item in reversed(standing.attempts)]
        values = _facts(classroom, standing) | _slip_days(classroom, standing)
        return page(request, "work.html", receipts=receipts, **values)


@routes.post("")
async def hand_in(
    request: Request, name: str, me: Me, form: Form, anyway: bool = False
) -> Response:
    now = datetime.now(UTC)  # before any wait, which is not the student's fault
    async with site_of(request).turns[me.owner]:
        return await run_in_threadpool(_receive, request, name, me, form, now, anyway)


@routes.post("/anyway")
def hand_in_anyway(request: Request, name: str, me: Me, form: Form) -> Response:
    """The upload that the student was asked about."""
    now = datetime.now(UTC)
    with class_of(request) as classroom:
        assignment = _open_standing(classroom, name, me).assignment
        upload = store.unconfirmed(classroom.book, assignment.name, me.key)
        if upload is None or digest_of(upload) != access.text_of(form, "upload"):
            raise HTTPException(409, "That page is out of date.")
        return _keep(request, classroom, assignment, me, upload, now)


def _receive(
    request: Request, name: str, me: Student, form: FormData, now: datetime, anyway: bool
) -> Response:
    with class_of(request) as classroom:
        standing = _open_standing(classroom, name, me)
        book, assignment = classroom.book, standing.assignment
        sent = ((item.filename or "", item.file.read()) for item in access.files_of(form))
        upload = read_files(sent, limits.HAND_IN_BYTES)
        counting = _counting(standing) or next(reversed(standing.attempts), None)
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
        store.keep_unconfirmed(book, assignment.name, me.key, upload)
    values = {
        "name": assignment.name,
        "files": [*upload.files, *upload.attachments],
        "digest": digest_of(upload),
    }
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
    number, new = store.hand_in(
        classroom.book, assignment.name, me.key, upload, now, has_teams=assignment.teams
    )
    if new:
        site_of(request).public.add(new)
        site_of(request).hidden.grade_hand_ins(assignment.name)
        if assignment.leaderboard:
            site_of(request).measuring.ask(assignment.name)
    if wants_json(request):
        return _as_json(classroom, *_attempt(classroom, assignment.name, me, number))
    return go_to(f"/work/{quote(assignment.name)}/attempts/{number}")


async def _results_or_a_moment(request: Request, me: Me) -> None:
    if pending := site_of(request).public.pending(me.key):
        await asyncio.wait([asyncio.wrap_future(pending[-1])], timeout=_WAIT_SECONDS)


@routes.get("/attempts/{number}", dependencies=[Depends(_results_or_a_moment)])
def receipt(request: Request, name: str, number: int, me: Me) -> Response:
    with class_of(request) as classroom:
        standing, attempt = _attempt(classroom, name, me, number)
        if wants_json(request):
            return _as_json(classroom, standing, attempt)
        values = _receipt(classroom, standing, attempt) | _slip_days(classroom, standing)
        return page(request, "receipt.html", upload=classroom.book.upload(attempt.upload), **values)


@routes.get("/attempts/{number}/files.zip")
def files(request: Request, name: str, number: int, me: Me) -> Response:
    with class_of(request) as classroom:
        upload = classroom.book.upload(_attempt(classroom, name, me, number)[1].upload)
    files = (upload.files | upload.attachments).items()
    named = ((path.replace(".zip/", "/"), content) for path, content in files)
    return attachment(f"{name}-attempt-{number}.zip", zipped(named))


@routes.get("/attempts/{number}/file")
def file(request: Request, name: str, number: int, me: Me, path: str = "") -> Response:
    with class_of(request) as classroom:
        upload = classroom.book.upload(_attempt(classroom, name, me, number)[1].upload)
    if (content := (upload.files | upload.attachments).get(path)) is None:
        raise HTTPException(404)
    return attachment(path.rpartition("/")[2], content)


@routes.get("/leaderboard")
def leaderboard(request: Request, name: str, me: Me) -> Response:
    with class_of(request) as classroom:
        return leaderboard_page(request, classroom, _assignment(classroom, name), me)


@routes.get("/release.zip")
async def release(request: Request, name: str, me: Me) -> Response:
    site = site_of(request)
    path, content = await run_in_threadpool(_shared_release, request, name)
    if content is not None:
        return attachment(path.name, content)
    try:
        async with site.turns[me.owner], site.drawing:
            content = await run_in_threadpool(
                run_in_subprocess, own_release, site.folder, path.stem, me.key
            )
    except (InputError, GraderFault) as error:  # its text can quote the generator
        _log.error("The draws of %s cannot be made: %s", name, error)
        raise HTTPException(503, "Your copy cannot be made now. Tell your instructor.") from None
    return attachment(path.name, content)


def _shared_release(request: Request, name: str) -> tuple[Path, bytes | None]:
    """The release's path and content. The content is None if each student gets own draws."""
    with class_of(request) as classroom:
        if not (path := classroom.release_file(_assignment(classroom, name).name)).exists():
            raise HTTPException(404)
        return path, None if given_draws(classroom.book, path.stem) else path.read_bytes()


@routes.get("/feedback")
def feedback(request: Request, name: str, me: Me) -> Response:
    with class_of(request) as classroom:
        then = published_standing(classroom, name, me)
        book, assignment = classroom.book, then.assignment
        later = len(standing_of(book, assignment, me.key).attempts) - len(then.attempts)
        with PARSING:
            values = student_page_values(book, load_source_course(assignment.course), then)
        values["requests"] = requests_of(book, then)
        values["takes_requests"] = publishing.takes_requests(book, assignment.name)
    if then.attempt:
        number = _number(then, then.attempt)
        values["file_link"] = f"/work/{quote(assignment.name)}/attempts/{number}/file?"
    return page(request, "feedback.html", later=later, **values)


def published_standing(classroom: Classroom, name: str, me: Student) -> Standing:
    """The standing on the attempts that had come when the grades were published."""
    book, assignment = classroom.book, _assignment(classroom, name)
    if reason := _why_unpublished(classroom, standing_of(book, assignment, me.key)):
        raise HTTPException(404, reason)
    return standing_of(book, assignment, me.key, publishing.published(book, assignment.name))


def _why_unpublished(classroom: Classroom, standing: Standing) -> str | None:
    """Why this student may see no hidden result."""
    if (up_to := publishing.published(classroom.book, standing.assignment.name)) is None:
        return "Your instructor has not published this yet."
    if _is_extended(standing):
        assert standing.timing.due is not None
        return f"Your grade is shown once your extension ends, at {show_time(standing.timing.due)}."
    if standing.attempts and standing.attempts[0].id > up_to:
        return "You handed in after the grades were published. Yours is shown when they next are."
    return None


def _is_extended(standing: Standing) -> bool:
    has_own = standing.decisions.keys() & {
        ("extension", ""),
        ("team_extension", ""),
        ("moodle_due", ""),
    }
    return bool(has_own and standing.timing.due) and not _is_past_due(standing)


def _is_past_due(standing: Standing) -> bool:
    return count_days_late(standing.assignment, datetime.now(UTC), standing.timing.due) > 0


def _is_set(classroom: Classroom, name: str) -> bool:
    """Whether students are to know of it."""
    is_published = publishing.published(classroom.book, name) is not None
    return is_published or classroom.release_file(name).exists()


def _why_closed(classroom: Classroom, standing: Standing) -> str | None:
    name = standing.assignment.name
    if standing.student.status == "dropped":
        return "You are no longer on the roster of this class."
    is_closed = publishing.is_closed(classroom.book, name) and not _is_extended(standing)
    if is_closed or not classroom.release_file(name).exists():
        return f"{name} takes no hand-ins now."
    return None


def _counting(standing: Standing) -> Attempt | None:
    """The attempt that counts, or None if naming it would give away hidden verdicts."""
    return None if standing.takes_the_best else standing.attempt


def _assignment(classroom: Classroom, name: str) -> Assignment:
    assignment = assignment_in(classroom, name)
    if not _is_set(classroom, assignment.name):
        raise HTTPException(404)
    return assignment


def _open_standing(classroom: Classroom, name: str, me: Student) -> Standing:
    standing = standing_of(classroom.book, _assignment(classroom, name), me.key)
    if reason := _why_closed(classroom, standing):
        raise HTTPException(403, reason)
    return standing


def _number(standing: Standing, attempt: Attempt) -> int:
    return 1 + sum(item.id < attempt.id for item in standing.attempts)


def _attempt(classroom: Classroom, name: str, me: Student, number: int) -> tuple[Standing, Attempt]:
    standing = standing_of(classroom.book, _assignment(classroom, name), me.key)
    if not 1 <= number <= len(standing.attempts):
        raise HTTPException(404)
    return standing, standing.attempts[number - 1]


def _facts(classroom: Classroom, standing: Standing) -> dict[str, Any]:
    assignment, counting = standing.assignment, _counting(standing)
    why_closed = _why_closed(classroom, standing)
    return {
        "name": assignment.name,
        "assignment": assignment,
        "due": standing.timing.due,
        "is_past_due": _is_past_due(standing),
        "count": len(standing.attempts),
        "team": standing.team,
        "teammates": [member.name or member.id for member in standing.teammates],
        "slip_days_used": standing.slip and standing.slip.spent.known,
        "chosen": ("attempt", "") in standing.decisions
        and counting
        and _number(standing, counting),
        "is_released": classroom.release_file(assignment.name).exists(),
        "is_open": not why_closed,
        "why_closed": why_closed,
        "has_feedback": not _why_unpublished(classroom, standing),
    }


def _slip_days(classroom: Classroom, standing: Standing) -> dict[str, Any]:
    """Those left for the term, and those that a late attempt here can draw on."""
    ledger, student = ledger_of(classroom.book), standing.student
    left = ledger.to_show(student)
    available = ledger.left(student, standing.assignment).known if left else None
    is_spending = standing.assignment.late_percent_per_day and not standing.excused
    return {"slip_days_left": left, "available": available if is_spending else None}


def _receipt(classroom: Classroom, standing: Standing, attempt: Attempt) -> dict[str, Any]:
    assignment, timing = standing.assignment, standing.timing_of(attempt)
    zone, counting = assignment.due.tzinfo if assignment.due else None, _counting(standing)
    return {
        "assignment": assignment.name,
        "student": standing.student.id,
        "team": standing.team,
        "author": _author(standing, attempt),
        "attempt": _number(standing, attempt),
        "counting": counting and _number(standing, counting),
        "receipt": store.receipt_code(attempt),
        "handed_in": timing.handed_in
        and show_time(in_utc(timing.handed_in, zone).astimezone(zone)),
        "days_late": timing.days_late or 0,
        "came_here": attempt.arrival.origin == store.ORIGIN,
        "public": store.public_result(classroom.book, attempt.id),
    }


def _author(standing: Standing, attempt: Attempt) -> str:
    """The teammate who handed the attempt in, or empty if it was no teammate."""
    author = standing.authors.get(attempt.id)
    return author.name or author.id if author and author in standing.teammates else ""


def _as_json(classroom: Classroom, standing: Standing, attempt: Attempt) -> Response:
    receipt = _receipt(classroom, standing, attempt)
    left = ledger_of(classroom.book).to_show(standing.student)
    public = receipt["public"] and receipt["public"].to_json()
    return JSONResponse(receipt | {"public": public, "slip_days_left": left and left.known})
