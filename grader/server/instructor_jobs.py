"""Runs an instructor's operations, each in a process of its own, so that pages go on answering."""

import contextlib
import dataclasses
import os
import secrets
import shutil
import tempfile
import threading
from collections.abc import Iterable, Iterator
from pathlib import Path

from fastapi import HTTPException, Request, Response
from starlette.datastructures import FormData, UploadFile

from grader.errors import InputError, Needs
from grader.operations import exporting
from grader.operations.updating import Actor
from grader.reports import wording
from grader.reports.outcome import Outcome
from grader.server.access import text_of
from grader.server.site import page
from grader.text import with_only

ADVICE = {
    "assignment": 'Fill in "Assignment".',
    "column": 'Fill in "Column".',
    "confirmation": "",
    "course": "Start the server again on that course.",
    "exercises": 'Fill in "Exercises".',
    "maximum": 'If it is a column of points, fill in "Out of".',
    "roster": 'Give that to "Set the roster", under Students.',
    "team": 'To correct a team there, use "Move to a team", under Students.',
    "score": 'Set a score on the student\'s page, or mend the cause and press "Regrade".',
    "rescore": "On the student's page, set the score again or take the judge's.",
    "attempt": 'On the student\'s page, choose the "Attempt that counts".',
    "time": 'On the student\'s page, fill in "Treat as handed in at" or "Extension until".',
    "worksheet": 'Give the current worksheet to "Set the roster", under Students.',
    "download": "Upload a download that has the work, or set a score on the student's page.",
    "slip_days": "Settle the assignment or mend the file that the slip days wait for.",
}
"""How a page supplies each field that an operation needs, and settles each hold."""

_RECEIVING = threading.Lock()


class InputRequest(Exception):
    """An operation needs more. The form is shown again, and its files wait under `kept`."""

    def __init__(self, need: Needs, form: FormData, kept: str = "") -> None:
        self.need, self.form, self.kept = need, form, kept


@contextlib.contextmanager
def received(folder: Path, form: FormData) -> Iterator[dict[str, Path]]:
    """Save the form's files, and yield their paths by field.

    The paths are the same each time, because an attempt records the path that it came from.
    """
    root = folder / ".received"
    with _RECEIVING:
        shutil.rmtree(root, ignore_errors=True)  # what a kill has left
        if kept := text_of(form, "kept"):
            if not (kept.isalnum() and (waiting := folder / f".received-{kept}").is_dir()):
                raise HTTPException(409, "That page is out of date. Choose the file again.")
            waiting.rename(root)
        for stale in folder.glob(".received-*"):
            shutil.rmtree(stale, ignore_errors=True)
        places = {"file": root, "roster": root / "roster"}
        for field, place in places.items():
            place.mkdir(exist_ok=True)
            if isinstance(upload := form.get(field), UploadFile) and upload.filename and not kept:
                name = with_only(upload.filename, "_ .()+-", "_")[-60:].strip(" .")
                with (place / (name if name not in ("", "roster") else "upload")).open(
                    "wb"
                ) as file:
                    shutil.copyfileobj(upload.file, file)
        paths = {
            x: path for x, place in places.items() for path in place.iterdir() if path.is_file()
        }
        try:
            yield paths
        except InputError as error:
            cause = str(error)
            for path in paths.values():
                cause = cause.replace(str(path), path.name)
            if not isinstance(error, Needs):
                raise InputError(cause) from None
            root.rename(folder / f".received-{(kept := secrets.token_hex(8))}")
            raise InputRequest(Needs(error.field, cause), form, kept) from None
        finally:
            shutil.rmtree(root, ignore_errors=True)


def export(
    folder: Path, name: str, wanted: exporting.ExportRequest, target: Path, actor: Actor
) -> tuple[Outcome, list[str], list[str]]:
    """Export into `target`, and also return the files' names. A folder becomes a zip."""
    target.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as draft:
        out = Path(draft)
        outcome, told = exporting.export(folder, name, dataclasses.replace(wanted, out=out), actor)
        for inner in [path for path in out.iterdir() if path.is_dir()]:
            shutil.make_archive(str(inner), "zip", inner)
        files = [path.replace(target / path.name) for path in out.iterdir() if path.is_file()]
    told = [line.replace(f"{out}{os.sep}", "") for line in told]
    return outcome, told, sorted(path.name for path in files)


def outcome_page(
    request: Request,
    title: str,
    outcome: Outcome,
    name: str = "",
    more: Iterable[str] = (),
    files: Iterable[str] = (),
) -> Response:
    lines = [*wording.told(outcome, ADVICE), *wording.warnings(outcome)]
    values = {"lines": lines, "moves": outcome.moves, "more": list(more), "files": list(files)}
    return page(request, "done.html", title=title, name=name, **values)
