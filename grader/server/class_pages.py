"""The staff's pages on the class as a whole."""

from urllib.parse import quote_plus

from fastapi import APIRouter, Depends, Request, Response

from grader.classroom.assignments import Assignment
from grader.classroom.publishing import hides_names
from grader.classroom.standings import ledger_of, standings
from grader.errors import InputError
from grader.reports import wording
from grader.reports.class_page import class_page_values
from grader.reports.links import Links, in_a_path
from grader.reports.overview import overview
from grader.reports.term import before, load_columns, read_term
from grader.reports.term_page import term_page_values
from grader.server import access
from grader.server.instructor_jobs import ADVICE
from grader.server.setup import state_of
from grader.server.site import PARSING, assignment_in, class_of, page, site_of

routes = APIRouter(dependencies=[Depends(access.staff_with_names)])


class _ServerLinks(Links):
    def term(self) -> str:
        return "/term"

    def assignment(self, name: str) -> str:
        return f"/class/{in_a_path(name)}"

    def student(self, assignment: str, key: int, shown: str) -> str:
        return f"{self.assignment(assignment)}/student?id={quote_plus(shown)}"

    def grade(self, assignment: str, key: int, shown: str) -> str:
        return self.student(assignment, key, shown)

    def exercise(self, assignment: str, exercise: str) -> str:
        return f"{self.assignment(assignment)}/mark/{in_a_path(exercise)}"

    def group(self, assignment: str, exercise: str, key: str) -> str:
        return f"{self.exercise(assignment, exercise)}/groups/{key}"


def home(request: Request) -> Response:
    with class_of(request) as classroom:
        known, ledger = classroom.assignments(), ledger_of(classroom.book)
        rows = [
            (
                overview(item, standings(classroom.book, item, ledger=ledger)),
                state_of(classroom, item),
            )
            for item in known.values()
            if isinstance(item, Assignment)
        ]
    errors = {name: str(item) for name, item in known.items() if isinstance(item, InputError)}
    return page(request, "staff_home.html", rows=rows, errors=errors)


@routes.get("/term")
def term_page(request: Request) -> Response:
    with class_of(request) as classroom:
        term = read_term(classroom)
    with PARSING:
        values = term_page_values(term, _ServerLinks())
    return page(request, "term.html", **values)


@routes.get("/class/{name}")
def class_page(request: Request, name: str, member: access.Staff) -> Response:
    with class_of(request) as classroom:
        assignment = assignment_in(classroom, name)
        summary = overview(assignment, standings(classroom.book, assignment))
        earlier = [
            column
            for column in before(assignment.name, load_columns(classroom))
            if member.role == "instructor" or not hides_names(classroom.book, column.name)
        ]
        with PARSING:
            values = class_page_values(classroom.book, summary, earlier, _ServerLinks())
        trouble = site_of(request).hidden.trouble(assignment.name)
    notices = list(wording.about_strangers(summary, ADVICE))
    values |= {"trouble": trouble, "notices": notices, "advice": ADVICE}
    return page(request, "class.html", **values)


@routes.get("/class/{name}/review")
def review_queue(request: Request, name: str) -> Response:
    with class_of(request) as classroom:
        assignment = assignment_in(classroom, name)
        summary = overview(assignment, standings(classroom.book, assignment))
    names = {row.student: row.name for row in summary.rows}
    values = {"assignment": assignment, "reviews": summary.reviews, "names": names}
    return page(request, "review.html", advice=ADVICE, **values)
