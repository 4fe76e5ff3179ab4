"""Takes in an LMS's download, shows how far grading is, and regrades."""

from urllib.parse import quote

from fastapi import APIRouter, Depends, Request, Response

from grader.classroom.grading import find_backlog
from grader.errors import InputError
from grader.operations import grading
from grader.reports import wording
from grader.server import access, store
from grader.server.access import Form, text_of
from grader.server.instructor_jobs import ADVICE, outcome_page, received
from grader.server.site import (
    actor_of,
    assignment_in,
    assignment_name,
    class_of,
    go_to,
    page,
    site_of,
)
from grader.server.workers import run_in_subprocess

routes = APIRouter(dependencies=[Depends(access.instructor)])


@routes.get("/class/{name}/grading")
def progress(request: Request, name: str) -> Response:
    hidden = site_of(request).hidden
    with class_of(request) as classroom:
        assignment = assignment_in(classroom, name)
        is_busy = hidden.is_busy_with(assignment.name)
        backlog = find_backlog(classroom, assignment)
        authors = store.authors(classroom.book, assignment.name)
    total, left = len(set(authors.values())), len({authors.get(x[0]) for x in backlog.items})
    values = {"done": total - left, "total": total, "trouble": hidden.trouble(assignment.name)}
    regraded = hidden.regrades.get(assignment.name)
    return page(
        request, "grading.html", assignment=assignment, is_busy=is_busy, regraded=regraded, **values
    )


@routes.post("/class/{name}/grading")
def regrade(request: Request, name: str, _: Form) -> Response:
    name = assignment_name(request, name)
    site_of(request).hidden.regrade(name)
    return go_to(f"/class/{quote(name)}/grading")


@routes.post("/downloads")
def upload_download(request: Request, form: Form) -> Response:
    name, only = text_of(form, "name") or None, text_of(form, "only") or None
    with received(folder := site_of(request).folder, form) as files:
        if "file" not in files:
            raise InputError("Choose a file first.")
        wanted = grading.GradeRequest(files["file"], files.get("roster"), name, only)
        outcome = run_in_subprocess(grading.grade, folder, wanted, actor_of(request, form))
    summary = outcome.updates[0].summary
    remarks = wording.remarks(summary, ADVICE)
    return outcome_page(request, "Work taken in", outcome, summary.assignment.name, remarks)
