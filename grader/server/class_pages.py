"""The staff's pages on the class as a whole."""

from fastapi import APIRouter, Depends, Request, Response

from grader.classroom.assignments import Assignment
from grader.classroom.standings import standings
from grader.errors import InputError
from grader.reports import wording
from grader.reports.class_page import class_page_values
from grader.reports.overview import overview
from grader.server import access
from grader.server.instructor_jobs import ADVICE
from grader.server.setup import state_of
from grader.server.site import PARSING, assignment_in, class_of, page, site_of

routes = APIRouter(dependencies=[Depends(access.staff_with_names)])


def home(request: Request) -> Response:
    with class_of(request) as classroom:
        known = classroom.assignments()
        rows = [
            (overview(item, standings(classroom.book, item)), state_of(classroom, item))
            for item in known.values()
            if isinstance(item, Assignment)
        ]
    slips = {name: str(item) for name, item in known.items() if isinstance(item, InputError)}
    return page(request, "staff_home.html", rows=rows, slips=slips)


@routes.get("/class/{name}")
def class_page(request: Request, name: str) -> Response:
    with class_of(request) as classroom:
        assignment = assignment_in(classroom, name)
        summary = overview(assignment, standings(classroom.book, assignment))
        with PARSING:
            values = class_page_values(classroom.book, summary)
        trouble = site_of(request).hidden.trouble(assignment.name)
    notices = list(wording.about_strangers(summary, ADVICE))
    values |= {"trouble": trouble, "notices": notices, "advice": ADVICE}
    return page(request, "class.html", **values)


@routes.get("/class/{name}/review")
def review_queue(request: Request, name: str) -> Response:
    with class_of(request) as classroom:
        assignment = assignment_in(classroom, name)
        reviews = overview(assignment, standings(classroom.book, assignment)).reviews
    return page(request, "review.html", assignment=assignment, reviews=reviews, advice=ADVICE)
