"""Hands in a release, as `mlkata submit` does."""

import sys

from grader.course.pictures import data_url
from grader.errors import InputError
from grader.submissions import Upload
from grader.web.catalogue import Json
from grader.web.work import OpenWorkspace

_CAN_SEND = sys.platform != "emscripten"


def package(work: OpenWorkspace) -> Json:
    upload = _upload(work)
    return {"files": [*upload.files, *upload.attachments], "can_send": _CAN_SEND}


def submit(work: OpenWorkspace, link: str, anyway: bool) -> Json:
    """Send the work to the class server of that sign-in link. With no link, return the zip."""
    from grader.classroom.bundles import omissions, submission_file, submission_zip

    upload = _upload(work)
    if link and _CAN_SEND:
        return _send(work, upload, link, anyway)
    url = data_url("application/zip", submission_zip(upload))
    download = {"name": submission_file(work.root, None).name, "url": url}
    return {"download": download, "notes": omissions(upload), "marks": _marks(work)}


def _upload(work: OpenWorkspace) -> Upload:
    from grader.classroom.bundles import why_empty, work_to_submit

    upload = work_to_submit(work.root, work.course)
    if cause := why_empty(work.root, upload, any(item.takes_files for item in work.counted)):
        raise InputError(f"{cause} There is nothing to hand in.")
    return upload


def _send(work: OpenWorkspace, upload: Upload, link: str, anyway: bool) -> Json:
    """Send the work before checking it, since the deadline may be seconds away."""
    from grader.classroom.bundles import omissions, submission_zip, trimmed_to
    from grader.server.client import Client, Lacking
    from grader.server.limits import HAND_IN_BYTES

    if not (link.strip().startswith(("http://", "https://")) and "token=" in link):
        raise InputError("That is no sign-in link. Paste the whole of the one that you got.")
    client, upload = Client(link, lambda: ""), trimmed_to(upload, HAND_IN_BYTES)
    try:
        receipt = client.hand_in(work.assignment or None, submission_zip(upload), anyway=anyway)
    except Lacking as refusal:
        return {"lacking": str(refusal), "notes": [], "marks": []}
    notes = list(filter(None, [receipt.warning, *omissions(upload)]))
    return {"receipt": receipt.summary, "notes": notes, "marks": _marks(work)}


def _marks(work: OpenWorkspace) -> list[Json]:
    return [mark.to_json() for mark in work.check(work.read(), work.counted).marks]
