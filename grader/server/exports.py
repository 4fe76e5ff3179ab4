"""An instructor's exports, as downloads."""

from pathlib import Path

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import FileResponse

from grader.errors import InputError
from grader.operations import exporting
from grader.reports import exports
from grader.server import access, instructor_jobs
from grader.server.access import Form, number_of, text_of
from grader.server.instructor_jobs import outcome_page, received
from grader.server.site import actor_of, assignment_in, assignment_name, class_of, page, site_of
from grader.server.workers import run_in_subprocess

routes = APIRouter(dependencies=[Depends(access.instructor)])


@routes.get("/class/{name}/exports")
def show(request: Request, name: str) -> Response:
    with class_of(request) as classroom:
        return page(request, "exports.html", assignment=assignment_in(classroom, name))


@routes.post("/class/{name}/exports")
def export(request: Request, name: str, form: Form) -> Response:
    name, folder, kind = (
        assignment_name(request, name),
        site_of(request).folder,
        text_of(form, "kind"),
    )
    out_of = number_of(form, "out_of")
    with received(folder, form) as files:
        if kind == "sheet" and "file" in files:
            wanted = exporting.ExportRequest(
                (), files["file"], text_of(form, "column") or None, out_of
            )
        elif kind in exports.WRITERS:
            wanted = exporting.ExportRequest([kind])
        else:
            raise InputError(
                "Choose a file first." if kind == "sheet" else "Choose what to export."
            )
        target, actor = _exports_folder(request, name), actor_of(request, form)
        outcome, told, names = run_in_subprocess(
            instructor_jobs.export, folder, name, wanted, target, actor
        )
    return outcome_page(request, "Export", outcome, name, told, names)


@routes.get("/class/{name}/exports/{file}")
def exported_file(request: Request, name: str, file: str) -> Response:
    for path in _exports_folder(request, assignment_name(request, name)).glob("*"):
        if path.name == file:
            return FileResponse(path, filename=file, media_type="application/octet-stream")
    raise HTTPException(404)


def _exports_folder(request: Request, name: str) -> Path:
    with class_of(request) as classroom:
        return classroom.reports_folder(name) / "downloads"
