"""An instructor sets what holds for the whole class."""

from fastapi import APIRouter, Depends, Request, Response

from grader.errors import InputError
from grader.operations import policy
from grader.server import access
from grader.server.access import Form, key_of, text_of
from grader.server.instructor_jobs import outcome_page
from grader.server.site import actor_of, class_of, page, site_of, status_of
from grader.server.workers import run_in_subprocess

routes = APIRouter(dependencies=[Depends(access.instructor)])


@routes.get("/policy")
def show(request: Request) -> Response:
    return _form(request, None, None)


@routes.post("/policy")
def set_slip_days(request: Request, form: Form) -> Response:
    folder, typed, actor = (
        site_of(request).folder,
        text_of(form, "slip_days"),
        actor_of(request, form),
    )
    try:
        outcome = run_in_subprocess(
            policy.set_slip_days, folder, typed, actor, key_of(form, "seen")
        )
    except InputError as error:
        return _form(request, typed, error)
    return outcome_page(request, "Slip days set", outcome)


def _form(request: Request, typed: str | None, problem: InputError | None) -> Response:
    with class_of(request) as classroom:
        seen = classroom.policy().slip_days
    values = {"seen": seen, "typed": seen if typed is None else typed, "problem": problem}
    return page(request, "policy.html", status_of(problem), **values)
