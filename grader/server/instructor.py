"""An instructor's pages on the class as a whole."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import FileResponse

from grader.classroom import history, publishing
from grader.classroom.assignments import Assignment, TypedTerms
from grader.classroom.folder import Classroom
from grader.classroom.grading import find_backlog
from grader.classroom.standings import standings
from grader.errors import InputError
from grader.operations import assignments, exporting, grading, undoing
from grader.reports import exports, wording
from grader.reports.class_page import class_page_values
from grader.reports.outcome import Outcome
from grader.reports.overview import overview
from grader.server import access, instructor_jobs, store
from grader.server.access import Form, text_of
from grader.server.instructor_jobs import ADVICE, received
from grader.server.site import PARSING, actor_of, assignment_in, class_of, go_to, page, site_of
from grader.server.workers import run_in_subprocess

routes = APIRouter(dependencies=[Depends(access.instructor)])

_CHANGES_SHOWN = 100


def home(request: Request) -> Response:
    with class_of(request) as classroom:
        known = classroom.assignments()
        rows = [
            (overview(item, standings(classroom.book, item)), _state(classroom, item))
            for item in known.values()
            if isinstance(item, Assignment)
        ]
    slips = {name: str(item) for name, item in known.items() if isinstance(item, InputError)}
    return page(request, "instructor_home.html", rows=rows, slips=slips)


@routes.get("/class/{name}")
def class_page(request: Request, name: str) -> Response:
    with class_of(request) as classroom:
        assignment = assignment_in(classroom, name)
        summary = overview(assignment, standings(classroom.book, assignment))
        with PARSING:
            values = class_page_values(classroom.book, summary)
        trouble = site_of(request).hidden.troubles.get(assignment.name)
        state = _state(classroom, assignment)
    notices = list(wording.about_strangers(summary, ADVICE))
    values |= {"state": state, "trouble": trouble, "notices": notices, "advice": ADVICE}
    return page(request, "class.html", **values)


@routes.get("/class/{name}/review")
def review_queue(request: Request, name: str) -> Response:
    with class_of(request) as classroom:
        assignment = assignment_in(classroom, name)
        reviews = overview(assignment, standings(classroom.book, assignment)).reviews
    return page(request, "review.html", assignment=assignment, reviews=reviews, advice=ADVICE)


@routes.get("/class/{name}/grading")
def progress(request: Request, name: str) -> Response:
    hidden = site_of(request).hidden
    with class_of(request) as classroom:
        assignment = assignment_in(classroom, name)
        is_busy = hidden.is_busy_with(assignment.name)
        backlog = find_backlog(classroom, assignment)
        authors = store.authors(classroom.book, assignment.name)
    total, left = len(set(authors.values())), len({authors.get(x[0]) for x in backlog.items})
    values = {"done": total - left, "total": total, "trouble": hidden.troubles.get(assignment.name)}
    regraded = hidden.regrades.get(assignment.name)
    return page(
        request, "grading.html", assignment=assignment, is_busy=is_busy, regraded=regraded, **values
    )


@routes.post("/class/{name}/grading")
def regrade(request: Request, name: str, _: Form) -> Response:
    name = _name(request, name)
    site_of(request).hidden.ask(name, regrade=True)
    return go_to(f"/class/{quote(name)}/grading")


@routes.post("/class/{name}/state")
def change_state(request: Request, name: str, form: Form) -> Response:
    name, folder, actor = _name(request, name), site_of(request).folder, actor_of(request, form)
    if (change := text_of(form, "change")) == "publish":
        with received(folder, form):
            outcome = run_in_subprocess(exporting.publish, folder, name, actor)
        return outcome_page(request, "Published", outcome, name)
    if change == "release":
        run_in_subprocess(assignments.release, folder, assignments.Release(name), actor)
    elif change == "withdraw":
        exporting.withdraw(folder, name, actor)
    elif change in ("open", "close"):
        assignments.set_closed(folder, name, change == "close", actor)
    else:
        raise InputError("Choose publish, withdraw, release, open or close.")
    return go_to(f"/class/{quote(name)}")


@routes.post("/class/{name}/terms")
def set_terms(request: Request, name: str, form: Form) -> Response:
    name, folder, actor = _name(request, name), site_of(request).folder, actor_of(request, form)
    points = {x.partition(".")[2]: text_of(form, x) for x in form if x.startswith("points.")}
    fields = ("due", "late_percent_per_day", "grace_minutes", "attempt")
    terms = TypedTerms(points, **{key: text_of(form, key) for key in fields})
    outcome = run_in_subprocess(assignments.set_terms, folder, name, terms, actor)
    outcome.done.append("The deadline, the late policy and the points are saved.")
    return outcome_page(request, "Terms set", outcome, name)


@routes.post("/class/{name}/removal")
def remove(request: Request, name: str, form: Form) -> Response:
    with received(folder := site_of(request).folder, form):
        outcome = assignments.remove(folder, name, actor_of(request, form))
    return outcome_page(request, "Removed", outcome)


@routes.post("/downloads")
def upload_download(request: Request, form: Form) -> Response:
    name, only = text_of(form, "name") or None, text_of(form, "only") or None
    with received(folder := site_of(request).folder, form) as files:
        if "file" not in files:
            raise InputError("Choose a file first.")
        wanted = grading.Request(files["file"], files.get("roster"), name, only)
        outcome = run_in_subprocess(grading.grade, folder, wanted, actor_of(request, form))
    summary = outcome.updates[0].summary
    remarks = wording.remarks(summary, ADVICE)
    return outcome_page(request, "Work taken in", outcome, summary.assignment.name, remarks)


@routes.post("/class/{name}/exports")
def export(request: Request, name: str, form: Form) -> Response:
    name, folder, kind = _name(request, name), site_of(request).folder, text_of(form, "kind")
    try:
        out_of = float(text) if (text := text_of(form, "out_of").replace(",", ".")) else None
    except ValueError:
        raise InputError('"Out of" needs a number.') from None
    with received(folder, form) as files:
        if kind == "sheet" and "file" in files:
            wanted = exporting.Export((), files["file"], text_of(form, "column") or None, out_of)
        elif kind in exports.WRITERS:
            wanted = exporting.Export([kind])
        else:
            raise InputError(
                "Choose a file first." if kind == "sheet" else "Choose what to export."
            )
        target, actor = _exports_folder(request, name), actor_of(request, form)
        outcome, told, names = run_in_subprocess(
            instructor_jobs.export, folder, name, wanted, target, actor
        )
    return outcome_page(request, "Export", outcome, name, told, names)


@routes.get("/class/{name}/exports/{file}")
def exported_file(request: Request, name: str, file: str) -> Response:
    for path in _exports_folder(request, _name(request, name)).glob("*"):
        if path.name == file:
            return FileResponse(path, filename=file, media_type="application/octet-stream")
    raise HTTPException(404)


@routes.get("/history")
def show_history(request: Request) -> Response:
    with class_of(request) as classroom:
        changes = history.history(classroom.book, _CHANGES_SHOWN)
        last = history.last_change(classroom.book)
    return page(request, "history.html", changes=changes, last=last)


@routes.post("/history/undo")
def undo(request: Request, form: Form) -> Response:
    if not (change := text_of(form, "change")).isdecimal() or len(change) > 18:
        raise InputError("Choose the change on the page of the history.")
    folder, actor = site_of(request).folder, actor_of(request, form)
    outcome = run_in_subprocess(undoing.undo, folder, actor, int(change))
    return outcome_page(request, "Taken back", outcome)


def outcome_page(
    request: Request,
    title: str,
    outcome: Outcome,
    name: str = "",
    more: Iterable[str] = (),
    files: Iterable[str] = (),
) -> Response:
    lines = [*wording.told(outcome, ADVICE), *wording.warnings(outcome)]
    values = {"lines": lines, "moves": outcome.moves, "more": list(more), "files": list(files)}
    return page(request, "done.html", title=title, name=name, **values)


def _name(request: Request, name: str) -> str:
    with class_of(request) as classroom:
        return assignment_in(classroom, name).name


def _exports_folder(request: Request, name: str) -> Path:
    with class_of(request) as classroom:
        return classroom.reports_folder(name) / "downloads"


def _state(classroom: Classroom, assignment: Assignment) -> dict[str, Any]:
    book, name = classroom.book, assignment.name
    return {
        "is_released": classroom.release_file(name).exists(),
        "is_closed": publishing.is_closed(book, name),
        "is_published": publishing.published(book, name) is not None,
        "unpublished": publishing.unpublished_count(book, name),
    }
