"""An assignment's set-up page: releasing it, its switches, and publishing its grades."""

import functools
from pathlib import Path
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Depends, Request, Response

from grader.classroom import publishing, releases
from grader.classroom.assignments import Assignment
from grader.classroom.folder import Classroom
from grader.course import load_source_course
from grader.course.leaderboards import has_measure
from grader.errors import GraderFault, InputError
from grader.operations import assignments, exporting
from grader.server import access
from grader.server.access import Form, text_of
from grader.server.instructor_jobs import outcome_page, received
from grader.server.site import (
    PARSING,
    actor_of,
    assignment_in,
    assignment_name,
    attachment,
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
        book, name = classroom.book, assignment.name
        values = {
            "state": state_of(classroom, assignment),
            "file": classroom.assignment_file(name).relative_to(classroom.folder).as_posix(),
            "notebooks": releases.gives_notebooks(classroom, assignment),
            "hides_names": publishing.hides_names(book, name),
            "takes_requests": publishing.takes_requests(book, name),
            "is_out_of_date": False,
            "has_course_changed": False,
            "problem": "",
            "measured": sorted(assignment.leaderboard),
        }
        try:
            with PARSING:
                values["is_out_of_date"] = releases.is_out_of_date(classroom, assignment)
                exercises = load_source_course(assignment.course).select(assignment.points)
                sources = releases.sources_digest(assignment)
            measured = (item.id for item in exercises if has_measure(item))
            values["measured"] = sorted(assignment.leaderboard.union(measured))
            file = classroom.release_file(name)
            is_in_doubt = file.exists() and sources != releases.released_sources(book, name)
            if is_in_doubt and not values["is_out_of_date"]:
                versions = sources, file.stat().st_mtime_ns, repr(assignment)
                values["has_course_changed"] = _would_differ(classroom.folder, name, versions)
        except (InputError, GraderFault) as error:  # the switches work without the course
            values["problem"] = str(error)
    return page(request, "setup.html", assignment=assignment, **values)


@functools.lru_cache(maxsize=64)
def _would_differ(folder: Path, name: str, _versions: object) -> bool:
    """Many edits, as to a hidden case, leave the zip as it is. Only making it again tells."""
    return run_in_subprocess(assignments.would_release_differ, folder, name)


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
        run_in_subprocess(assignments.release_as_set, folder, name, actor)
    elif change == "withdraw":
        exporting.withdraw(folder, name, actor)
    elif change in ("open", "close"):
        assignments.set_closed(folder, name, change == "close", actor)
    elif change in ("hide names", "show names"):
        assignments.set_hides_names(folder, name, change == "hide names", actor)
    elif change in ("open requests", "close requests"):
        assignments.set_takes_requests(folder, name, change == "open requests", actor)
    else:
        raise InputError("Choose what to change.")
    return go_to(f"/class/{quote(name)}/setup")


@routes.get("/class/{name}/release.zip")
def release(request: Request, name: str) -> Response:
    with class_of(request) as classroom:
        path = classroom.release_file(assignment_in(classroom, name).name)
    if path.exists():
        return attachment(path.name, path.read_bytes())
    content = run_in_subprocess(assignments.trial_release, classroom.folder, path.stem)
    return attachment(path.name, content)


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
