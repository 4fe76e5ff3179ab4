"""Puts the routes together, and runs them."""

import contextlib
import logging
import os
import socket
from collections.abc import AsyncIterator, Callable
from pathlib import Path
from urllib.parse import quote

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from grader.classroom.folder import open_class
from grader.classroom.staff import OWNER
from grader.errors import GraderFault, InputError, Needs
from grader.reports import pages
from grader.server import (
    access,
    class_pages,
    exports,
    grading,
    history,
    leaderboards,
    marking,
    marking_overview,
    people,
    policy,
    regrade_requests,
    setup,
    staff,
    store,
    student,
    student_record,
    terms,
    tokens,
)
from grader.server.access import Anyone
from grader.server.instructor_jobs import ADVICE, InputRequest
from grader.server.site import TEMPLATES, Site, page, status_of, wants_json

ROUTES = [
    access.routes,
    class_pages.routes,
    exports.routes,
    grading.routes,
    history.routes,
    leaderboards.routes,
    marking.routes,
    people.routes,
    policy.routes,
    marking_overview.routes,
    regrade_requests.routes,
    setup.routes,
    staff.routes,
    student.routes,
    student_record.routes,
    terms.routes,
]

_log = logging.getLogger("mlkata")
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "form-action 'self'; frame-ancestors 'none'; base-uri 'none'; "
    + pages.script_policy(pages.TEMPLATES, TEMPLATES),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


def serve(
    folder: Path, host: str, port: int, cores: int, unconfined: bool, tell: Callable[[str], None]
) -> None:
    """Run until stopped. `tell` is given the instructor's link, which replaces the last one."""
    is_v6 = ":" in host
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if is_v6 else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror
        raise InputError(f"{host}, port {port}: {cause}. Give another --host or --port.") from None
    # asyncio sets this only on sockets of its own making. Without it each page waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    with open_class(folder, create=True) as classroom, classroom.book.transaction():
        tokens.revoke(classroom.book, OWNER)
        token = tokens.new_token(classroom.book, OWNER)
    shown = {"0.0.0.0": "127.0.0.1", "::": "[::1]"}.get(host, f"[{host}]" if is_v6 else host)
    tell(access.link(f"http://{shown}:{listener.getsockname()[1]}", token))
    logging.getLogger("python_multipart").setLevel(logging.ERROR)  # else strangers fill the log
    config = uvicorn.Config(
        make_app(Site(folder.resolve(), cores, unconfined=unconfined)),
        access_log=False,  # a link's token is in its address
        log_level="warning",
        headers=list(_HEADERS.items()),
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=5,
    )
    uvicorn.Server(config).run([listener])


def make_app(site: Site) -> FastAPI:
    @contextlib.asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        site.start()
        try:
            yield
        finally:
            site.stop()

    app = FastAPI(lifespan=lifespan, openapi_url=None, redirect_slashes=False)
    app.state.site = site
    app.get("/")(_home)
    for routes in ROUTES:
        app.include_router(routes)
    expected = (HTTPException, RequestValidationError, ClientDisconnect, store.TooMany)
    for kind in (*expected, InputError, GraderFault, OSError):
        app.add_exception_handler(kind, _refuse)
    app.add_exception_handler(InputRequest, _ask)
    return app


def _home(request: Request, visitor: Anyone) -> Response:
    if visitor is None and not wants_json(request):
        return page(request, "signin.html", problem="", other=None)
    if visitor is None:
        raise HTTPException(401, access.NO_SUCH_LINK)
    return student.home(request, visitor.student) if visitor.student else class_pages.home(request)


def _ask(request: Request, question: Exception) -> Response:
    assert isinstance(question, InputRequest)
    need, typed = question.need, question.form.multi_items()
    fields = {x: y for x, y in typed if isinstance(y, str) and x not in ("csrf", "kept")}
    values = {"fields": fields, "kept": question.kept, "advice": ADVICE[need.field]}
    status = 409 if need.field == "confirmation" else 400
    return page(
        request, "question.html", status, need=need, action=quote(request.url.path), **values
    )


def _refuse(request: Request, error: Exception) -> Response:
    status, message = _reason(request, error)
    if status in (404, 405) and access.identify(request) is None:
        status, message = 401, ""
    if request.scope.get("endpoint") in (student.hand_in, student.hand_in_anyway):
        message = f"{message or 'You are signed out.'} Nothing was handed in."
    if wants_json(request):
        return JSONResponse({"error": message or "Sign in first."}, status)
    if status == 401:
        return page(request, "signin.html", status, problem=message, other=None)
    return page(request, "refusal.html", status, message=message)


def _reason(request: Request, error: Exception) -> tuple[int, str]:
    if isinstance(error, HTTPException):
        plain = {"Not Found": "There is no such page or assignment."}
        return error.status_code, plain.get(error.detail, error.detail)
    if isinstance(error, store.TooMany):
        return 429, str(error)
    if isinstance(error, RequestValidationError | ClientDisconnect):
        return 400, "The request is incomplete."
    visitor = getattr(request.state, "visitor", None)
    if visitor and visitor.member:
        advice = f" {ADVICE[error.field]}" if isinstance(error, Needs) else ""
        return status_of(error) if isinstance(error, InputError) else 503, f"{error}{advice}"
    # Such a message can quote the class's files or the course.
    _log.error("%s", error)
    return 503, "The server could not do that. Try again, and tell your instructor if it lasts."
