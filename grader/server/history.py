"""The class's history, and taking back the last change."""

from typing import NamedTuple

from fastapi import APIRouter, Depends, HTTPException, Request, Response

from grader.classroom import history
from grader.classroom.gradebook import Gradebook
from grader.classroom.records import Change
from grader.classroom.staff import StaffMember
from grader.errors import InputError
from grader.operations import undoing
from grader.reports.outcome import Outcome
from grader.server import access
from grader.server.access import Form, key_of
from grader.server.instructor_jobs import outcome_page
from grader.server.site import actor_of, class_of, page, site_of
from grader.server.workers import run_in_subprocess

routes = APIRouter(dependencies=[Depends(access.staff)])


_CHANGES_SHOWN = 100
_MARKING = {"adjustments", "regrade_requests", "rubric_items"}
"""The tables that an assistant writes to."""


@routes.get("/history", dependencies=[Depends(access.staff_with_names)])
def show_history(request: Request, member: access.Staff) -> Response:
    with class_of(request) as classroom:
        changes = history.history(classroom.book, _CHANGES_SHOWN)
        last = may_undo(classroom.book, member)
    return page(request, "history.html", changes=changes, last=last)


@routes.post("/history/undo")
def undo(request: Request, member: access.Staff, form: Form) -> Response:
    if (change := key_of(form, "change")) is None:
        raise InputError("Choose the change on the page of the history.")
    with class_of(request) as classroom:
        last = may_undo(classroom.book, member)
    if member.role == "assistant" and not (last and last.id == change):
        raise HTTPException(403, "An assistant can take back the last change if it is their mark.")
    folder, actor = site_of(request).folder, actor_of(request, form)
    outcome = run_in_subprocess(undoing.undo, folder, actor, change)
    if member.role == "assistant":  # the outcome names students, who may be hidden
        outcome = Outcome(done=["Your last change is taken back."])
    return outcome_page(request, "Taken back", outcome)


def may_undo(book: Gradebook, member: StaffMember) -> Change | None:
    """The last change, if they may take it back."""
    last = history.last_change(book)
    if last is None or member.role == "instructor":
        return last
    return last if last.author == member.name and history.places(book, last) <= _MARKING else None


class Notice(NamedTuple):
    """What a marker is told of the change that they have just saved. It names no student."""

    change: Change | None
    may_undo: bool


def saved_notice(book: Gradebook, member: StaffMember, key: int) -> Notice | None:
    """The notice for the change `key`. 0 means no change, and below 0 that nothing was saved."""
    if not 0 <= key < 2**63:
        return None
    change = next(iter(history.history(book, 1, f"key = {key:d}")), None)
    return Notice(change, change is not None and change == may_undo(book, member))
