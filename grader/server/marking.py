"""The page on which an answer, or a group of answers, is marked beside the rubric."""

import contextlib
from collections.abc import Sequence
from typing import Any

from fastapi import APIRouter, BackgroundTasks, Depends, HTTPException, Request, Response
from starlette.datastructures import FormData

from grader.classroom.adjusting import ByRubric
from grader.classroom.regrade_requests import RegradeRequest, requests_of
from grader.classroom.rubrics import rubric
from grader.course import load_source_course
from grader.errors import Conflict, InputError
from grader.kinds import kind_of
from grader.operations import marking
from grader.reports.marking_queue import AnswerGroup, QueueEntry
from grader.server import access
from grader.server.access import Form, Staff, key_of, number_of, text_of
from grader.server.history import saved_notice
from grader.server.marking_overview import MarkedExercise
from grader.server.shown_answers import ShownAnswer, file_labels, shown_answer, upload_of
from grader.server.site import actor_of, attachment, class_of, go_to, page, site_of, status_of

routes = APIRouter(prefix="/class/{name}/mark/{exercise}", dependencies=[Depends(access.staff)])

_SHOWN_OF_A_GROUP = 40
"""The others are a link away."""


@routes.get("/next")
def first_unmarked(request: Request, name: str, exercise: str, of: str = "pending") -> Response:
    with class_of(request) as classroom:
        return go_to(_next(request, MarkedExercise.load(classroom, name, exercise), None, of, -1))


@routes.get("/answers/{answer}")
def show_answer(
    request: Request,
    name: str,
    exercise: str,
    answer: str,
    member: Staff,
    later: BackgroundTasks,
    of: str = "",
    saved: int = -1,
) -> Response:
    with class_of(request) as classroom:
        entry = _entry(marked := MarkedExercise.load(classroom, name, exercise), answer)
        if upcoming := next((x for x in marked.queue.after(entry) if x.state == "pending"), None):
            later.add_task(_draw_ahead, request, marked, upcoming)
        values: dict[str, Any] = {"notice": saved_notice(classroom.book, member, saved)}
        if of:
            values["of"] = of
        return _answer_page(request, marked, entry, **values)


@routes.post("/answers/{answer}")
def mark_answer(request: Request, name: str, exercise: str, answer: str, form: Form) -> Response:
    with class_of(request) as classroom:
        entry = _entry(marked := MarkedExercise.load(classroom, name, exercise), answer)
        try:
            change = _save(request, marked, [entry], form)
        except InputError as error:
            entry = _entry(marked := MarkedExercise.load(classroom, name, exercise), answer)
            return _answer_page(request, marked, entry, **_as_typed(marked, form, error))
        return go_to(_next(request, marked, entry, text_of(form, "of"), change))


@routes.get("/answers/{answer}/files/{number}")
def file(request: Request, name: str, exercise: str, answer: str, number: int) -> Response:
    """Send a file as a download, so that a student's HTML never runs as part of this site."""
    with class_of(request) as classroom:
        marked = MarkedExercise.load(classroom, name, exercise)
        upload = upload_of(classroom.book, _entry(marked, answer))
        labels = file_labels(upload, marked.hides_names)
    for own, (path, content) in enumerate((upload.files | upload.attachments).items(), 1):
        if own == number:
            return attachment(labels[path].rpartition("/")[2], content)
    raise HTTPException(404)


@routes.get("/groups/{group}")
def show_group(request: Request, name: str, exercise: str, group: str) -> Response:
    with class_of(request) as classroom:
        marked = MarkedExercise.load(classroom, name, exercise)
        return _group_page(request, marked, _group(marked, group))


@routes.post("/groups/{group}")
def mark_group(request: Request, name: str, exercise: str, group: str, form: Form) -> Response:
    with class_of(request) as classroom:
        marked, ticked = MarkedExercise.load(classroom, name, exercise), form.getlist("answer")
        try:
            if not ticked:
                raise InputError("Tick the answers to mark.")
            change = _save(request, marked, [_entry(marked, str(x)) for x in ticked], form)
        except InputError as error:
            marked = MarkedExercise.load(classroom, name, exercise)
            typed = _as_typed(marked, form, error)
            # After a conflict, those that are marked by now have to be ticked anew.
            typed |= {} if isinstance(error, Conflict) else {"chosen": set(ticked)}
            return _group_page(request, marked, _group(marked, group), **typed)
    return go_to(f"{marked.path}?saved={change}")


def _entry(marked: MarkedExercise, alias: str) -> QueueEntry:
    if entry := marked.queue.by_alias.get(alias):
        return entry
    raise HTTPException(404, "There is no such answer.")


def _group(marked: MarkedExercise, key: str) -> AnswerGroup:
    for find in (marked.queue.wrong_groups, marked.identical_groups):
        if group := next((item for item in find() if item.key == key), None):
            return group
    raise HTTPException(404, "No answer is in that group any more.")


def _save(
    request: Request, marked: MarkedExercise, entries: Sequence[QueueEntry], form: FormData
) -> int:
    """Save the mark. Returns the key of the change, or 0 if nothing has changed."""
    text, points = text_of(form, "new text"), number_of(form, "new points")
    comment = text_of(form, "comment")
    asked = _requests(marked, entries[0]) if len(entries) == 1 else []
    wanted = marking.Marking(
        marked.exercise,
        {x.standing.student.key: key_of(form, f"attempt {x.alias}") or 0 for x in entries},
        key_of(form, "seen") or 0,
        ByRubric(number_of(form, "start"), _ticked_items(form)),
        None if comment == text_of(form, "was comment") else comment,
        (text, points or 0.0) if text or points else None,
        {x.key: reply for x in asked if (reply := text_of(form, f"reply {x.key}"))},
    )
    name, actor = marked.assignment.name, actor_of(request, form)
    outcome = marking.mark(marked.classroom.folder, name, wanted, actor)
    site_of(request).hidden.refresh(name)
    return outcome.change or 0


def _ticked_items(form: FormData) -> tuple[int, ...]:
    keys = (str(value) for value in form.getlist("item"))
    return tuple(int(key) for key in keys if key.isdecimal() and len(key) <= 18)


def _next(
    request: Request, marked: MarkedExercise, current: QueueEntry | None, state: str, saved: int
) -> str:
    """Where the next answer in that state is, which no other marker has open."""
    if state == "requests":
        return f"{marked.path.rpartition('/mark/')[0]}/requests?saved={saved}"
    for entry in marked.queue.after(current):
        if entry.state == state and not _open(request, marked, entry, shares=False):
            return f"{marked.path}/answers/{entry.alias}?of={entry.state}&saved={saved}"
    return f"{marked.path}?saved={saved}"


def _open(
    request: Request, marked: MarkedExercise, entry: QueueEntry, *, shares: bool
) -> list[str]:
    answer = marked.exercise, entry.attempt
    return site_of(request).open_answers.open(request.state.visitor, answer, shares=shares)


def _requests(marked: MarkedExercise, entry: QueueEntry) -> list[RegradeRequest]:
    found = requests_of(marked.classroom.book, entry.standing)
    return [item for item in found if item.exercise == marked.exercise]


def _shown(marked: MarkedExercise, entries: Sequence[QueueEntry]) -> list[ShownAnswer]:
    """The answers to show. Only the first gets its PDFs, which are slow to draw."""
    book, course = marked.classroom.book, load_source_course(marked.assignment.course)
    return [
        shown_answer(upload_of(book, x), course, x, hides_names=marked.hides_names, with_pdfs=not n)
        for n, x in enumerate(entries)
    ]


def _draw_ahead(request: Request, marked: MarkedExercise, entry: QueueEntry) -> None:
    """Draw the next answer's PDFs into the cache, before the marker comes to it."""
    with class_of(request) as classroom, contextlib.suppress(InputError):
        upload, course = upload_of(classroom.book, entry), marked.assignment.course
        if upload.attachments:
            shown_answer(
                upload, load_source_course(course), entry, hides_names=False, with_pdfs=True
            )


def _as_typed(marked: MarkedExercise, form: FormData, problem: InputError) -> dict[str, Any]:
    fields = {key: text_of(form, key) for key in form}
    # Only after a conflict has the marker been told of what is new.
    seen = marked.seen if isinstance(problem, Conflict) else key_of(form, "seen") or 0
    return {
        "fields": fields,
        "items": _ticked_items(form),
        "seen": seen,
        "problem": problem,
        "of": text_of(form, "of"),
    }


def _first_start(marked: MarkedExercise, entry: QueueEntry) -> str:
    """The score to start from if the judge has none: full marks, or 0 if the rubric only adds."""
    if entry.line.verdict.status != "review":
        return ""
    shares = [
        x.share for x in rubric(marked.classroom.book, marked.assignment.name, marked.exercise)
    ]
    only_adds = min(shares, default=0) >= 0 and max(shares, default=0) > 0
    return "0" if only_adds else f"{entry.line.max_score:.12g}"


def _answer_page(
    request: Request, marked: MarkedExercise, entry: QueueEntry, **typed: Any
) -> Response:
    line, others = entry.line, marked.queue.after(entry)
    start = _first_start(marked, entry)
    if mark := line.marked:
        start = "" if mark.start is None else f"{mark.start * line.max_score:.12g}"
    values = {
        "fields": {"start": start, "comment": line.comment},
        "items": [item.key for item in mark.items] if mark else [],
        "of": "pending" if entry.state == "marked" else entry.state,
        "group": None,
        "entry": entry,
        "answer": _shown(marked, [entry])[0],
        "neighbours": (others[-1], others[0]) if others else None,
        "also_open": _open(request, marked, entry, shares=True),
        "requests": _requests(marked, entry),
    }
    return _page(request, "answer.html", marked, values | typed)


def _group_page(
    request: Request, marked: MarkedExercise, group: AnswerGroup, **typed: Any
) -> Response:
    values = {
        "fields": {"start": _first_start(marked, group.entries[0])},
        "items": [],
        "group": group,
        "answers": _shown(marked, group.entries[:_SHOWN_OF_A_GROUP]),
        "chosen": {entry.alias for entry in group.entries if entry.state != "marked"},
    }
    return _page(request, "group.html", marked, values | typed)


def _page(
    request: Request, template: str, marked: MarkedExercise, values: dict[str, Any]
) -> Response:
    exercise = load_source_course(marked.assignment.course).exercise(marked.exercise)
    status = status_of(values.get("problem"))
    common = {
        "seen": marked.seen,
        "problem": None,
        "notice": None,
        "hides_names": marked.hides_names,
    }
    values = marked.page_values() | common | {"guide": kind_of(exercise).guide(exercise)} | values
    return page(request, template, status, **values)
