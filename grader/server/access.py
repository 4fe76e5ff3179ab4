"""Who is asking, and whether they may. Nothing of a request's body is read before that is known."""

import contextlib
import hmac
import io
import math
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from starlette.datastructures import FormData, UploadFile
from starlette.types import Message

from grader.classroom.publishing import hides_names
from grader.classroom.records import Student
from grader.classroom.staff import StaffMember
from grader.errors import InputError
from grader.server import limits, tokens
from grader.server.site import class_of, form_key, go_to, page, site_of
from grader.server.tokens import Visitor
from grader.text import listed, shorten

routes = APIRouter()

_COOKIE_SECONDS = 180 * 24 * 3600
NO_SUCH_LINK = "That link is not valid. If it was revoked, ask your instructor for a new one."


def link(address: object, token: str) -> str:
    return f"{str(address).rstrip('/')}/signin?token={token}"


def identify(request: Request) -> Visitor | None:
    token = _bearer(request) or request.cookies.get(_cookie_name(request))
    request.state.visitor = _holder(request, token) if token else None
    return request.state.visitor


Anyone = Annotated[Visitor | None, Depends(identify)]


async def signed_in(request: Request, visitor: Anyone) -> Visitor:
    if visitor is None:
        raise HTTPException(401, NO_SUCH_LINK if _bearer(request) else "")
    return visitor


SignedIn = Annotated[Visitor, Depends(signed_in)]


async def student(visitor: SignedIn) -> Student:
    if visitor.student is None:
        raise HTTPException(403, "This is for students. Use a student's link.")
    return visitor.student


async def staff(visitor: SignedIn) -> StaffMember:
    if visitor.member is None:
        raise HTTPException(403, "This is for the staff.")
    return visitor.member


async def instructor(visitor: SignedIn) -> None:
    if not visitor.is_instructor:
        raise HTTPException(403, "This is for instructors.")


Me = Annotated[Student, Depends(student)]
Staff = Annotated[StaffMember, Depends(staff)]


def staff_with_names(request: Request, member: Staff) -> None:
    """Guard a page that names students beside their marks.

    An assistant is refused if the page's assignment hides names, or on a page about the whole
    class, if any assignment does.
    """
    if member.role == "instructor":
        return
    with class_of(request) as classroom:
        own = classroom.stored_name(request.path_params.get("name", ""))
        names = [own] if own else classroom.assignment_names()
        if hidden := [name for name in names if hides_names(classroom.book, name)]:
            raise HTTPException(403, f"Names are hidden on {listed(hidden)}, so mark by question.")


async def _read_form(request: Request, visitor: SignedIn) -> AsyncIterator[FormData]:
    """Read the body within the visitor's limits. A bare zip counts as a form with that file."""
    body = _guarded(
        request, limits.DOWNLOAD_BYTES if visitor.is_instructor else limits.HAND_IN_BYTES
    )
    if visitor.student and not site_of(request).may_upload(visitor.student.owner):
        async for _ in body.stream():  # one who is still sending would never hear why
            pass
        raise HTTPException(429, limits.TOO_OFTEN)
    if _bearer(request) and request.headers.get("content-type") == "application/zip":
        yield FormData(files=UploadFile(io.BytesIO(await body.body()), filename="submission.zip"))
        return
    async with body.form(max_files=limits.FILES, max_fields=limits.FIELDS) as form:
        if not _bearer(request):  # which a browser never sends by itself
            _require_key(form, visitor)
        yield form


Form = Annotated[FormData, Depends(_read_form)]


async def _read_small_form(request: Request) -> FormData:
    return await _guarded(request, limits.SIGN_IN_BYTES).form(max_files=0)


_SmallForm = Annotated[FormData, Depends(_read_small_form)]


def text_of(form: FormData, field: str) -> str:
    value = form.get(field)
    return value.replace("\r\n", "\n").strip() if isinstance(value, str) else ""


def number_of(form: FormData, field: str) -> float | None:
    """A field's number, or None if it is empty. A comma may stand for the point."""
    if not (text := text_of(form, field)):
        return None
    with contextlib.suppress(ValueError):
        if math.isfinite(number := float(text.replace(",", ".").replace("\u2212", "-"))):
            return number
    raise InputError(f"{shorten(text, 40)!r} is no number.")


def key_of(form: FormData, field: str) -> int | None:
    """The key of a row, from a hidden field or a button."""
    text = text_of(form, field)
    return int(text) if text.isdecimal() and len(text) <= 18 else None


def files_of(form: FormData) -> list[UploadFile]:
    return [item for _, item in form.multi_items() if not isinstance(item, str) and item.filename]


@routes.get("/signin")
def follow_link(request: Request, current: Anyone, token: str = "") -> Response:
    if not token:
        return page(request, "signin.html", problem="", other=None)
    found = _holder(request, token)
    if found and current and _owner(found) != _owner(current):
        # Else a classmate's link, followed unawares, would send one's work to their account.
        return page(request, "signin.html", problem="", other=found)
    return _sign_in(request, found)


@routes.post("/signin")
def paste_link(request: Request, form: _SmallForm) -> Response:
    return _sign_in(request, _holder(request, text_of(form, "token").rpartition("=")[2]))


@routes.post("/signout")
def sign_out(request: Request, visitor: SignedIn, form: _SmallForm) -> Response:
    _require_key(form, visitor)
    response = go_to("/")
    response.delete_cookie(_cookie_name(request))
    return response


def _sign_in(request: Request, visitor: Visitor | None) -> Response:
    if visitor is None:
        raise HTTPException(401, NO_SUCH_LINK)
    response = go_to("/")
    response.set_cookie(
        _cookie_name(request),
        visitor.token,
        max_age=_COOKIE_SECONDS if visitor.student else None,
        secure=request.url.scheme == "https",
        httponly=True,
        samesite="lax",
    )
    return response


def _owner(visitor: Visitor) -> int | StaffMember | None:
    return visitor.student.owner if visitor.student else visitor.member


def _holder(request: Request, token: str) -> Visitor | None:
    with class_of(request) as classroom:
        return tokens.visitor_with(classroom.book, token)


def _bearer(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token if scheme.lower() == "bearer" else ""


def _cookie_name(request: Request) -> str:
    """A name with the port in it. Browsers share cookies between the ports of a host."""
    return f"mlkata-{request.scope['server'][1]}"


def _require_key(form: FormData, visitor: Visitor) -> None:
    if not hmac.compare_digest(text_of(form, "csrf").encode(), form_key(visitor).encode()):
        raise HTTPException(403, "That form is out of date. Load its page again.")


def _guarded(request: Request, limit: int) -> Request:
    """The request, if it comes from this site, with a body that breaks off at the limit."""
    headers = request.headers
    if place := headers.get("sec-fetch-site"):
        is_foreign = place not in ("same-origin", "none")
    else:
        is_foreign = headers.get("origin", "").partition("://")[2] != headers.get("host")
        is_foreign &= "origin" in headers
    if is_foreign:
        raise HTTPException(403, "That form was sent from another site.")
    if int(headers.get("content-length", 0)) > limit:
        raise HTTPException(413, limits.too_large(limit))
    size = 0

    async def receive() -> Message:
        nonlocal size
        message = await request.receive()
        size += len(message.get("body", b""))
        if size > limit:
            raise HTTPException(413, limits.too_large(limit))
        return message

    return Request(request.scope, receive)
