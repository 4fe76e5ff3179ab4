"""The staff's page on one student: the work beside its verdicts, and the form to mark it."""

from typing import Any
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from starlette.datastructures import FormData

from grader.classroom.folder import Classroom
from grader.classroom.history import history
from grader.classroom.records import AdjustmentKind, Move
from grader.classroom.standings import Standing, set_time, show_score, standing_of
from grader.course import load_source_course
from grader.errors import Conflict, InputError
from grader.kinds import kind_of
from grader.operations.adjusting import Changes, adjust
from grader.reports import terminal
from grader.reports.examples import example_of
from grader.server import access, store
from grader.server.access import Form, Staff, key_of, text_of
from grader.server.instructor_jobs import ADVICE
from grader.server.site import (
    PARSING,
    actor_of,
    assignment_in,
    attachment,
    class_of,
    go_to,
    page,
    status_of,
    student_in,
)
from grader.server.workers import run_in_subprocess
from grader.submissions import Submission, Upload
from grader.submissions.documents import readable_text
from grader.text import printable, shorten

routes = APIRouter(prefix="/class/{name}/student", dependencies=[Depends(access.staff_with_names)])

_OF_EXERCISE: tuple[AdjustmentKind, ...] = ("score", "comment")
_OF_WHOLE: tuple[AdjustmentKind, ...] = (
    *_OF_EXERCISE,
    "extension",
    "excused",
    "attempt",
    "handed_in",
)
_FILE_CHARACTERS = 100_000
_FILES = 50


# An id goes in the query, since it may hold a slash.
@routes.get("")
def show(request: Request, name: str, id: str, saved: int | None = None) -> Response:
    with class_of(request) as classroom:
        seen = classroom.book.newest_adjustment()
        standing = _standing(classroom, name, id)
        fields = _fields(standing)
        changes = history(classroom.book, 1, f"key = {saved:d}") if saved and saved < 2**63 else []
        moves = None if saved is None else [move for item in changes for move in item.moves]
        return _page(request, classroom, standing, fields, fields, seen, None, moves)


@routes.post("")
def mark(request: Request, name: str, id: str, member: Staff, form: Form) -> Response:
    """Only the fields that were edited are saved, so that an old page undoes nobody's work."""
    with class_of(request) as classroom:
        standing = _standing(classroom, name, id)
        assignment, actor = standing.assignment, actor_of(request, form)
        try:
            changes = {x: _changes(form, x) for x in ("", *assignment.points)}
            if member.role == "assistant" and changes[""]:
                raise HTTPException(403, "The total, times and attempts are for an instructor.")
            _require_same_attempt(form, standing, changes)
            arguments = (classroom.folder, assignment.name, standing.student.id, changes, actor)
            if "attempt" in changes[""]:  # it may have to be judged
                _, outcome = run_in_subprocess(adjust, *arguments, seen=key_of(form, "seen"))
            else:
                with PARSING:
                    _, outcome = adjust(*arguments, seen=key_of(form, "seen"))
        except InputError as error:
            seen = classroom.book.newest_adjustment()
            now = _fields(standing := _standing(classroom, name, id))
            edited = [key for key in now if text_of(form, key) != text_of(form, f"was {key}")]
            typed = now | {key: text_of(form, key) for key in edited}
            if not isinstance(error, Conflict):  # nobody has been told of any newer decision
                seen = key_of(form, "seen") or 0
            return _page(request, classroom, standing, typed, now, seen, error, None)
    query = urlencode({"id": id, "saved": outcome.change or 0})
    return go_to(f"/class/{quote(assignment.name)}/student?{query}")


def _require_same_attempt(form: FormData, standing: Standing, changes: Changes) -> None:
    """Refuse a score if the attempt that counts is no longer the one that was on the page."""
    counting = str(standing.attempt.id if standing.attempt else 0)
    is_scored = any(own.get("score") is not None for own in changes.values())
    if is_scored and text_of(form, "shown") not in ("", counting):
        raise InputError(
            "Another attempt counts by now. It is shown below: save again if the scores fit it."
        )
    if is_scored and "attempt" in changes[""]:
        raise InputError("Choose the attempt first, and then score it.")


@routes.get("/file")
def file(request: Request, name: str, id: str, path: str) -> Response:
    """Send a file as a download, so that a student's HTML never runs as part of this site."""
    with class_of(request) as classroom:
        attempt = _standing(classroom, name, id).attempt
        upload = classroom.book.upload(attempt.upload) if attempt else Upload({})
    if (content := (upload.files | upload.attachments).get(path)) is None:
        raise HTTPException(404)
    return attachment(path.rpartition("/")[2], content)


def _standing(classroom: Classroom, name: str, student: str) -> Standing:
    return standing_of(
        classroom.book, assignment_in(classroom, name), student_in(classroom, student).key
    )


def _key(kind: AdjustmentKind, exercise: str) -> str:
    return f"{kind}.{exercise}" if exercise else kind


def _fields(standing: Standing) -> dict[str, str]:
    """The decisions in force, as the form shows them."""
    numbers = {attempt.id: str(number) for number, attempt in enumerate(standing.attempts, 1)}
    scores = {"": standing.manual} | {line.id: line.manual for line in standing.lines}
    fields = {}
    for exercise in ("", *standing.assignment.points):
        for kind in _OF_EXERCISE if exercise else _OF_WHOLE:
            value = standing.decisions.get((kind, exercise))
            if kind == "score":
                value = None if (score := scores[exercise]) is None else show_score(score)
            elif kind == "attempt":
                value = numbers.get(value or 0)
            elif kind == "handed_in":
                value = standing.attempt and set_time(standing.history, standing.attempt)
            fields[_key(kind, exercise)] = "yes" if value is True else value or ""
    return fields


def _changes(form: FormData, exercise: str) -> dict[AdjustmentKind, Any]:
    changes: dict[AdjustmentKind, Any] = {}
    for kind in _OF_EXERCISE if exercise else _OF_WHOLE:
        key = _key(kind, exercise)
        if (text := text_of(form, key)) != text_of(form, f"was {key}"):
            read = {"score": float, "attempt": int}.get(kind, str)
            try:
                changes[kind] = read(text) if text else None
            except ValueError:
                raise InputError(f"{shorten(text, 40)!r} is no number.") from None
    if text_of(form, f"clear {_key('score', exercise)}"):
        changes.setdefault("score", None)
    return changes


def _page(
    request: Request,
    classroom: Classroom,
    standing: Standing,
    fields: dict[str, str],
    before: dict[str, str],
    seen: int,
    problem: InputError | None,
    moves: list[Move] | None,
) -> Response:
    upload = classroom.book.upload(standing.attempt.upload) if standing.attempt else Upload({})
    course = load_source_course(standing.assignment.course)
    submission = Submission(upload, course.ids)
    exercises = [course.exercise(line.id) for line in standing.lines]
    with PARSING:
        answers = [example_of(submission, item, standing.assignment.points) for item in exercises]
    texts = {path: code.text for path, code in submission.codebase.texts.items()}
    texts |= {path: readable_text(path, data) or "" for path, data in upload.attachments.items()}
    kept = list(upload.files | upload.attachments)
    files = [
        (path, printable(shorten(texts.get(path, "") if index < _FILES else "", _FILE_CHARACTERS)))
        for index, path in enumerate(kept)
    ]
    return page(
        request,
        "student_record.html",
        status_of(problem),
        standing=standing,
        assignment=standing.assignment,
        answers=answers,
        guides=[kind_of(item).guide(item) for item in exercises],
        files=files,
        not_kept=upload.others,
        receipts=[store.receipt_code(attempt) for attempt in standing.attempts],
        record=list(terminal.record(standing)),
        fields=fields,
        before=before,
        seen=seen,
        problem=problem,
        moves=moves,
        advice=ADVICE,
    )
