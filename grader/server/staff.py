"""The instructor's page of staff, and their sign-in links.

These changes are in the history, but `undo` passes over them: it must never let somebody back in.
"""

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from starlette.datastructures import FormData

from grader.classroom import history, staff
from grader.classroom.gradebook import Gradebook
from grader.classroom.staff import StaffMember
from grader.server import access, tokens
from grader.server.access import Form, Staff, text_of
from grader.server.site import class_of, go_to, page

routes = APIRouter(prefix="/staff", dependencies=[Depends(access.instructor)])


@routes.get("")
def show(request: Request) -> Response:
    with class_of(request) as classroom:
        return page(request, "staff.html", members=staff.members(classroom.book))


@routes.post("")
def add(request: Request, me: Staff, form: Form) -> Response:
    with class_of(request) as classroom, (book := classroom.book).transaction():
        member = staff.add_member(book, text_of(form, "name"), text_of(form, "role"))
        history.add_entry(book, me.name, f"Added {member.name} to the staff, as {member.role}")
        return _new_link(request, book, member)


@routes.post("/link")
def replace_link(request: Request, me: Staff, form: Form) -> Response:
    with class_of(request) as classroom, (book := classroom.book).transaction():
        tokens.revoke(book, member := _chosen(book, form))
        history.add_entry(book, me.name, f"Replaced the link of {member.name}")
        return _new_link(request, book, member)


@routes.post("/role")
def set_role(request: Request, me: Staff, form: Form) -> Response:
    with class_of(request) as classroom, (book := classroom.book).transaction():
        staff.set_role(book, member := _chosen(book, form), role := text_of(form, "role"))
        history.add_entry(book, me.name, f"Made {member.name} an {role}")
    return go_to("/staff")


@routes.post("/removal")
def remove(request: Request, me: Staff, form: Form) -> Response:
    with class_of(request) as classroom, (book := classroom.book).transaction():
        tokens.revoke(book, member := _chosen(book, form))
        staff.remove_member(book, member)
        history.add_entry(book, me.name, f"Removed {member.name} from the staff")
    return go_to("/staff")


def _chosen(book: Gradebook, form: FormData) -> StaffMember:
    for member in staff.members(book):
        if str(member.key) == text_of(form, "member"):
            return member
    raise HTTPException(404, "That person is no longer on the staff.")


def _new_link(request: Request, book: Gradebook, member: StaffMember) -> Response:
    link = access.link(request.base_url, tokens.new_token(book, member))
    return page(request, "link.html", holder=member.name, link=link)
