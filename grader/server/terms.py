"""An instructor makes an assignment, and edits its exercises and terms."""

import contextlib
import dataclasses
import functools
import json
import zoneinfo
from typing import NamedTuple
from urllib.parse import quote

import msgspec
from fastapi import APIRouter, Depends, Request, Response
from markupsafe import Markup
from starlette.datastructures import FormData

from grader.classroom.assignments import Assignment, checked_name, place_of
from grader.classroom.choosing import course_for
from grader.classroom.folder import Classroom
from grader.classroom.releases import gives_notebooks
from grader.classroom.times import local_zone, show_time
from grader.errors import Conflict, InputError, Needs
from grader.operations import assignments
from grader.server import access, terms_form
from grader.server.access import Form, text_of
from grader.server.catalogue import Offer, Section, catalogue
from grader.server.instructor_jobs import outcome_page
from grader.server.site import (
    PARSING,
    actor_of,
    assignment_in,
    class_of,
    go_to,
    page,
    site_of,
    status_of,
)
from grader.server.terms_form import Fields
from grader.server.workers import run_in_subprocess

routes = APIRouter(dependencies=[Depends(access.instructor)])


class _Stored(NamedTuple):
    """The stored assignment, which the form starts from."""

    assignment: Assignment
    """A new one has no name and no exercises."""
    notebooks: bool | None
    sections: list[Section]
    zone: str
    """That of the class's last deadline."""

    @property
    def fields(self) -> Fields:
        return terms_form.fields_of(self.assignment, bool(self.notebooks))


@routes.get("/new")
def show_new(request: Request) -> Response:
    stored = _stored(request, None)
    return _form(request, stored, stored.fields)


@routes.post("/new")
def make(request: Request, form: Form) -> Response:
    stored, name = _stored(request, None), text_of(form, "name")
    typed = terms_form.typed_in(form, stored.sections)
    try:
        named = dataclasses.replace(stored.assignment, name=checked_name(name))
        wanted = terms_form.with_terms(named, typed, None)
        with PARSING:
            assignments.make_draft(site_of(request).folder, wanted, actor_of(request, form))
    except InputError as error:
        return _form(request, stored, typed | {"name": name}, error)
    return go_to(f"/class/{quote(name)}/setup")


@routes.get("/class/{name}/terms")
def show(request: Request, name: str) -> Response:
    stored = _stored(request, name)
    return _form(request, stored, stored.fields)


@routes.post("/class/{name}/terms")
def save(request: Request, name: str, form: Form) -> Response:
    stored, seen = _stored(request, name), _seen(form)
    typed, earlier = terms_form.typed_in(form, stored.sections), stored.assignment
    dropped = " ".join(sorted(earlier.points.keys() - terms_form.chosen(typed)))
    # An agreement holds for the exercises that it was asked about.
    is_confirmed = text_of(form, "confirmed") == dropped
    actor = dataclasses.replace(actor_of(request, form), is_confirmed=is_confirmed)
    try:
        if seen != stored.fields:
            raise Conflict("The terms have been changed since you loaded this page.")
        wanted = terms_form.with_terms(earlier, typed, stored.notebooks)
        folder = site_of(request).folder
        outcome = run_in_subprocess(assignments.set_terms, folder, earlier, wanted, actor)
    except Conflict as conflict:
        stored = _stored(request, name)
        fields = terms_form.merged(seen, typed, stored.fields)
        return _form(request, stored, fields, conflict, [*terms_form.changes(seen, stored.fields)])
    except InputError as error:
        is_asked = isinstance(error, Needs) and error.field == "confirmation"
        return _form(request, stored, typed, error, dropped=dropped if is_asked else "")
    if outcome.moves or outcome.unwritten or outcome.done[1:]:
        return outcome_page(request, "Terms set", outcome, earlier.name)
    return go_to(f"/class/{quote(earlier.name)}/setup")


def _seen(form: FormData) -> Fields:
    try:
        return msgspec.json.decode(text_of(form, "seen"), type=Fields)
    except msgspec.DecodeError:
        return {}


def _stored(request: Request, name: str | None) -> _Stored:
    with class_of(request) as classroom:
        found = None if name is None else assignment_in(classroom, name)
        with PARSING:
            course = course_for(classroom, found, None)
        notebooks = gives_notebooks(classroom, found) if found else None
        zone = _last_zone(classroom)
    assignment, sections = found or Assignment("", {}, place_of(course)), catalogue(course)
    known = {offer.id for section in sections for offer in section.offers}
    lost = [Offer(x, "", "", y, Markup()) for x, y in assignment.points.items() if x not in known]
    if lost:
        sections = [Section("", "No longer in the course", lost), *sections]
    return _Stored(assignment, notebooks, sections, zone)


def _last_zone(classroom: Classroom) -> str:
    dues = [x.due for x in classroom.assignments().values() if isinstance(x, Assignment) and x.due]
    return show_time(max(dues)).split()[-1] if dues else ""


def _own_zone() -> str:
    with contextlib.suppress(InputError):
        return getattr(local_zone(), "key", "UTC").removeprefix("Etc/")
    return "UTC"


@functools.cache
def _zones() -> list[str]:
    places = (x for x in zoneinfo.available_timezones() if "/" in x and not x.startswith("Etc/"))
    return ["UTC", *sorted(places)]


def _form(
    request: Request,
    stored: _Stored,
    fields: Fields,
    problem: InputError | None = None,
    changes: list[str] | None = None,
    dropped: str = "",
) -> Response:
    return page(
        request,
        "terms.html",
        409 if dropped else status_of(problem),
        assignment=stored.assignment if stored.assignment.name else None,
        sections=stored.sections,
        fields={"time": "23:59", "zone": stored.zone or _own_zone()} | fields,
        is_zone_guessed=not (stored.zone or "zone" in fields),
        zones=_zones(),
        chosen=set(terms_form.chosen(fields)),
        seen=json.dumps(stored.fields),
        problem=problem,
        changes=changes,
        dropped=dropped,
    )
