"""An assignment's leaderboards: under aliases for students, and with names for the staff."""

from urllib.parse import quote

from fastapi import APIRouter, Depends, HTTPException, Request, Response

from grader.classroom.assignments import Assignment
from grader.classroom.folder import Classroom
from grader.classroom.leaderboards import leaderboards
from grader.classroom.records import Student
from grader.operations.leaderboards import set_leaderboard
from grader.server import access
from grader.server.access import Form, text_of
from grader.server.site import (
    PARSING,
    actor_of,
    assignment_in,
    assignment_name,
    class_of,
    go_to,
    page,
    site_of,
)
from grader.server.workers import run_in_subprocess

routes = APIRouter()


@routes.get("/class/{name}/leaderboard", dependencies=[Depends(access.staff_with_names)])
def for_staff(request: Request, name: str) -> Response:
    with class_of(request) as classroom:
        return leaderboard_page(request, classroom, assignment_in(classroom, name), None)


@routes.post("/class/{name}/leaderboards", dependencies=[Depends(access.instructor)])
def switch(request: Request, name: str, form: Form) -> Response:
    site, name, is_on = site_of(request), assignment_name(request, name), "on" in form
    exercise, actor = text_of(form, "on" if is_on else "off"), actor_of(request, form)
    run_in_subprocess(set_leaderboard, site.folder, name, exercise, is_on, actor)
    if is_on:
        site.measuring.ask(name)
    return go_to(f"/class/{quote(name)}/setup")


def leaderboard_page(
    request: Request, classroom: Classroom, assignment: Assignment, me: Student | None
) -> Response:
    if not assignment.leaderboard:
        raise HTTPException(404, f"{assignment.name} has no leaderboard.")
    with PARSING:
        boards = list(leaderboards(classroom.book, assignment))
    measuring = site_of(request).measuring
    trouble = measuring.troubles.get(assignment.name)
    # Work also comes by download, a measure can be edited, and the server can have been stopped.
    if trouble or any(board.unmeasured for board in boards):
        measuring.ask(assignment.name)
    values = {"boards": boards, "me": me and me.owner, "trouble": trouble}
    return page(request, "leaderboard.html", assignment=assignment, **values)
