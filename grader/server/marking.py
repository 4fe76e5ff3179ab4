"""The instructor's page on one student: the work beside its verdicts, and the form to mark it."""

from typing import Any
from urllib.parse import quote, urlencode

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from starlette.datastructures import FormData

from grader.classroom.adjusting import adjust, standing_of
from grader.classroom.assignments import teaching_course
from grader.classroom.folder import Classroom
from grader.classroom.records import Kind
from grader.classroom.standings import Standing, show_score
from grader.errors import InputError
from grader.reports import terminal
from grader.reports.answers import written
from grader.server import access, store
from grader.server.access import Form, text_of
from grader.server.site import PARSING, assignment_in, attachment, class_of, go_to, page, site_of
from grader.submissions import Submission, Upload
from grader.submissions.documents import readable_text
from grader.submissions.submission import Answer
from grader.text import printable, shorten

routes = APIRouter(prefix="/class/{name}/student", dependencies=[Depends(access.instructor)])

_OF_EXERCISE: tuple[Kind, ...] = ("score", "comment")
_OF_WHOLE: tuple[Kind, ...] = (*_OF_EXERCISE, "extension", "excused", "attempt", "handed_in")
_FILE_CHARACTERS = 100_000
_FILES = 50


# An id goes in the query, since it may hold a slash.
@routes.get("")
def show(request: Request, name: str, id: str, saved: bool = False) -> Response:
    with class_of(request) as classroom:
        standing = _standing(classroom, name, id)
        fields = _fields(standing)
        return _page(request, classroom, standing, fields, fields, "", saved)


@routes.post("")
def mark(request: Request, name: str, id: str, form: Form) -> Response:
    """Only the fields that were edited are saved, so that an old page undoes nobody's work."""
    with class_of(request) as classroom:
        standing = _standing(classroom, name, id)
        assignment = standing.assignment
        try:
            with classroom.book.transaction():
                for exercise in ("", *assignment.points):
                    if changes := _changes(form, exercise):
                        adjust(classroom.book, assignment, id, exercise, changes, "instructor")
        except InputError as error:
            typed = {key: text_of(form, key) for key in _fields(standing)}
            before = {key: text_of(form, f"was {key}") for key in typed}
            return _page(request, classroom, standing, typed, before, str(error), False)
    site_of(request).hidden.ask(assignment.name)
    return go_to(f"/class/{quote(assignment.name)}/student?{urlencode({'id': id, 'saved': 1})}")


@routes.get("/file")
def file(request: Request, name: str, id: str, path: str) -> Response:
    """Always as a download, so that a student's page never runs as one of this site's."""
    with class_of(request) as classroom:
        attempt = _standing(classroom, name, id).attempt
        upload = classroom.book.upload(attempt.upload) if attempt else Upload({})
    if (content := (upload.files | upload.attachments).get(path)) is None:
        raise HTTPException(404)
    return attachment(path.rpartition("/")[2], content)


def _standing(classroom: Classroom, name: str, student: str) -> Standing:
    assignment = assignment_in(classroom, name)
    try:
        return standing_of(classroom.book, assignment, student)
    except InputError as error:
        raise HTTPException(404, str(error)) from None


def _key(kind: Kind, exercise: str) -> str:
    return f"{kind}.{exercise}" if exercise else kind


def _fields(standing: Standing) -> dict[str, str]:
    """The decisions in force, as the form shows them."""
    numbers = {attempt.id: str(number) for number, attempt in enumerate(standing.attempts, 1)}
    fields = {}
    for exercise in ("", *standing.assignment.points):
        for kind in _OF_EXERCISE if exercise else _OF_WHOLE:
            if (value := standing.decisions.get((kind, exercise))) is None:
                value = ""
            elif kind == "score":
                value = show_score(value)
            elif kind == "attempt":
                value = numbers.get(value, "")
            elif kind == "handed_in":
                value = value[1] if standing.attempt and standing.attempt.id == value[0] else ""
            fields[_key(kind, exercise)] = "yes" if value is True else value
    return fields


def _changes(form: FormData, exercise: str) -> dict[Kind, Any]:
    changes: dict[Kind, Any] = {}
    for kind in _OF_EXERCISE if exercise else _OF_WHOLE:
        key = _key(kind, exercise)
        if (text := text_of(form, key)) != text_of(form, f"was {key}"):
            read = {"score": float, "attempt": int}.get(kind, str)
            try:
                changes[kind] = read(text) if text else None
            except ValueError:
                raise InputError(f"{shorten(text, 40)!r} is no number.") from None
    return changes


def _page(
    request: Request,
    classroom: Classroom,
    standing: Standing,
    fields: dict[str, str],
    before: dict[str, str],
    problem: str,
    saved: bool,
) -> Response:
    upload = classroom.book.upload(standing.attempt.upload) if standing.attempt else Upload({})
    submission = Submission(upload, teaching_course(standing.assignment.course).ids)
    with PARSING:
        answers = _answers(submission, standing)
    texts = {path: code.text for path, code in submission.codebase.texts.items()}
    texts |= {path: readable_text(path, data) or "" for path, data in upload.attachments.items()}
    kept = list(upload.files | upload.attachments)
    files = [
        (path, printable(shorten(texts.get(path, "") if index < _FILES else "", _FILE_CHARACTERS)))
        for index, path in enumerate(kept)
    ]
    return page(
        request,
        "marking.html",
        400 if problem else 200,
        standing=standing,
        assignment=standing.assignment,
        answers=answers,
        files=files,
        not_kept=upload.others,
        receipts=[store.receipt_code(attempt) for attempt in standing.attempts],
        record=list(terminal.dossier(standing))[1 + len(standing.lines) :],
        fields=fields,
        before=before,
        problem=problem,
        saved=saved,
    )


def _answers(submission: Submission, standing: Standing) -> list[tuple[str, list[Any]]]:
    """For each exercise, what the student wrote, and a derivation's lines typeset."""
    course, answers = teaching_course(standing.assignment.course), []
    for line in standing.lines:
        code, steps = "", []
        if isinstance(answer := submission.answer(line.id), Answer):
            code, exercise = written(answer, course.ids), course.exercise(line.id)
            if exercise.kind == "derivation" and answer.text:
                from grader.reports.derivations import typeset_lines

                steps = typeset_lines(exercise.spec, answer.text)
        answers.append((code, steps))
    return answers
