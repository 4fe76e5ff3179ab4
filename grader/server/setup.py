"""An instructor sets an assignment, releases it and publishes its grades."""

from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, Request, Response

from grader.classroom import publishing
from grader.classroom.assignments import Assignment, TypedTerms
from grader.classroom.folder import Classroom
from grader.errors import InputError
from grader.operations import assignments, exporting
from grader.server import access
from grader.server.access import Form, text_of
from grader.server.instructor_jobs import outcome_page, received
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


@routes.get("/class/{name}/setup")
def show(request: Request, name: str) -> Response:
    with class_of(request) as classroom:
        assignment = assignment_in(classroom, name)
        state = state_of(classroom, assignment)
    return page(request, "setup.html", assignment=assignment, state=state)


@routes.post("/class/{name}/state")
def change_state(request: Request, name: str, form: Form) -> Response:
    name, folder, actor = (
        assignment_name(request, name),
        site_of(request).folder,
        actor_of(request, form),
    )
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
    return go_to(f"/class/{quote(name)}/setup")


@routes.post("/class/{name}/terms")
def set_terms(request: Request, name: str, form: Form) -> Response:
    name, folder, actor = (
        assignment_name(request, name),
        site_of(request).folder,
        actor_of(request, form),
    )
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


def state_of(classroom: Classroom, assignment: Assignment) -> dict[str, Any]:
    book, name = classroom.book, assignment.name
    return {
        "is_released": classroom.release_file(name).exists(),
        "is_closed": publishing.is_closed(book, name),
        "is_published": publishing.published(book, name) is not None,
        "unpublished": publishing.unpublished_count(book, name),
    }
