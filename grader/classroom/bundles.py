"""The zips that pass between an instructor and the students."""

import dataclasses
import io
import zipfile
from collections.abc import Iterable
from pathlib import Path

from grader.course.pytest_settings import SETTINGS_FILE
from grader.course.settings import read_toml
from grader.errors import InputError
from grader.learner.workspace import MARKER, Marker, find_workspace
from grader.lms.downloads import ONE_STUDENT
from grader.submissions.uploads import LEFT_OUT, Upload

_OVERHEAD = 1000
"""Bytes for a file's headers in a zip."""


class Released(Marker, omit_defaults=True):
    """The marker of a workspace that came as a release."""

    assignment: str | None = None


def zipped(files: Iterable[tuple[str, bytes]], comment: bytes = b"") -> bytes:
    """The same files always give the same bytes. A script is executable."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.comment = comment
        for name, content in files:
            member = zipfile.ZipInfo(name, (2000, 1, 1, 0, 0, 0))
            member.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def without_settings(upload: Upload) -> Upload:
    """With them, the work would pass for a workspace wherever it is unpacked."""
    kept = {x: data for x, data in upload.attachments.items() if x not in (MARKER, SETTINGS_FILE)}
    return dataclasses.replace(upload, attachments=kept)


def submission_zip(upload: Upload) -> bytes:
    """It says what it lacks, so that an answer in there waits for review."""
    lacking = [*upload.problems, *(f"{name} was too large to pack." for name in upload.others)]
    note = {LEFT_OUT: "\n".join(lacking).encode()} if lacking else {}
    return zipped((upload.files | upload.attachments | note).items(), ONE_STUDENT)


def within(upload: Upload, size: int) -> Upload:
    """Without the largest attachments, as far as it takes to keep to this many bytes."""
    room = size - sum(len(data) + _OVERHEAD for data in upload.files.values())
    kept = {}
    for name, data in sorted(upload.attachments.items(), key=lambda item: len(item[1])):
        if (room := room - len(data) - _OVERHEAD) > size // 100:
            kept[name] = data
    others = (*upload.others, *(name for name in upload.attachments if name not in kept))
    return Upload(upload.files, others, upload.problems, dict(sorted(kept.items())))


def assignment_at(path: Path) -> str | None:
    """The assignment whose release holds `path`."""
    workspace = find_workspace(path)
    return read_toml(workspace / MARKER, Released).assignment if workspace else None


def submission_file(path: Path, chosen: Path | None) -> Path:
    """Beside the folder of work: inside, the next check would find two versions of each answer."""
    root = find_workspace(path) or path.resolve()
    if chosen is None:
        name = Path(assignment_at(path) or (root.name if root.is_dir() else root.stem)).name
        return root.parent / f"{name}-submission.zip"
    if chosen.resolve().is_relative_to(root):
        raise InputError(f"Give --out a place outside {root}, or the zip would count as your work.")
    if chosen.suffix.lower() != ".zip":
        raise InputError(f"Give --out a name that ends in .zip, not {chosen.name}.")
    return chosen
