"""Regrade requests: a student makes one, and the staff have a queue of them."""

from urllib.parse import quote

from fastapi import APIRouter, Request, Response

from grader.classroom import publishing
from grader.classroom.regrade_requests import add_request, requests_on
from grader.classroom.standings import standing_of
from grader.errors import InputError
from grader.reports.marking_queue import entry_maker
from grader.server.access import Form, Me, Staff, text_of
from grader.server.history import saved_notice
from grader.server.site import assignment_in, class_of, go_to, page
from grader.server.student import published_standing

routes = APIRouter()


@routes.post("/work/{name}/requests")
def ask(request: Request, name: str, me: Me, form: Form) -> Response:
    exercise, text = text_of(form, "exercise"), text_of(form, "text")
    with class_of(request) as classroom:
        standing = published_standing(classroom, name, me)
        name = standing.assignment.name
        try:
            if not publishing.takes_requests(classroom.book, name):
                raise InputError(f"{name} takes no more regrade requests.")
            add_request(classroom.book, standing, exercise, text)
        except InputError as error:
            return page(
                request, "refusal.html", 400, message=f"{error} Nothing was sent.", typed=text
            )
    return go_to(f"/work/{quote(name)}/feedback#request-{quote(exercise)}")


@routes.get("/class/{name}/requests")
def queue(request: Request, name: str, member: Staff, saved: int = -1) -> Response:
    with class_of(request) as classroom:
        book, assignment = classroom.book, assignment_in(classroom, name)
        entry = entry_maker(classroom, assignment)
        rows = [
            (item, entry(standing_of(book, assignment, item.student), item.exercise))
            for item in requests_on(book, assignment.name)
            if item.exercise in assignment.points
        ]
        notice = saved_notice(book, member, saved)
    return page(request, "requests.html", assignment=assignment, rows=rows, notice=notice)
