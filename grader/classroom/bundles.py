"""The zips that pass between an instructor and the students."""

import dataclasses
import io
import zipfile
from collections.abc import Iterable
from pathlib import Path

from grader.course import Course
from grader.course.pytest_settings import SETTINGS_FILE
from grader.errors import InputError
from grader.learner.standalone_notebooks import embedded_release_at
from grader.learner.workspace import WORKSPACE_FILE, find_workspace, read_workspace_config
from grader.lms.downloads import ONE_STUDENT
from grader.submissions.given_data import read_without_data
from grader.submissions.uploads import LEFT_OUT, Upload, no_room_for
from grader.text import one_line

_OVERHEAD = 1000
"""Bytes for a file's headers in a zip."""


def zipped(files: Iterable[tuple[str, bytes]], comment: bytes = b"") -> bytes:
    """A reproducible zip: the same files always give the same bytes. A script is executable."""
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.comment = comment
        for name, content in files:
            member = zipfile.ZipInfo(name, (2000, 1, 1, 0, 0, 0))
            member.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return stream.getvalue()


def work_to_submit(path: Path, course: Course | None) -> Upload:
    """Read the work, without the course's data and the workspace's settings files."""
    if not path.exists():
        raise InputError(f"{one_line(str(path))} does not exist. Check the path.")
    upload = read_without_data(path, course.chapters if course else ())
    kept = {
        x: data
        for x, data in upload.attachments.items()
        if x not in (WORKSPACE_FILE, SETTINGS_FILE)
    }
    return dataclasses.replace(upload, attachments=kept)


def why_empty(path: Path, upload: Upload, takes_files: bool) -> str | None:
    """Why the upload has nothing that could be an answer, or None if it has something."""
    if upload.files or (takes_files and upload.attachments):
        return None
    return upload.problems[0] if upload.problems else f"{path} holds no .py file or notebook."


def omissions(upload: Upload) -> list[str]:
    """Sentences that tell the student what was left out."""
    told = [f"Left out: {problem}" for problem in upload.problems]
    if upload.problems:
        told.append("Answers in there cannot be graded. Mend it, and submit again.")
    return told


def submission_zip(upload: Upload) -> bytes:
    """The zip to hand in. It lists what it lacks, so that an answer in there waits for review."""
    note = {LEFT_OUT: "\n".join(upload.problems).encode()} if upload.problems else {}
    return zipped((upload.files | upload.attachments | note).items(), ONE_STUDENT)


def trimmed_to(upload: Upload, size: int) -> Upload:
    """Without the largest attachments, as far as it takes to keep to this many bytes."""
    room = size - sum(len(data) + _OVERHEAD for data in upload.files.values())
    kept = {}
    for name, data in sorted(upload.attachments.items(), key=lambda item: len(item[1])):
        if (room := room - len(data) - _OVERHEAD) > size // 100:
            kept[name] = data
    if not (lost := [name for name in upload.attachments if name not in kept]):
        return upload
    problems = (*upload.problems, no_room_for(lost, len(lost), f"{size >> 20} MB for a hand-in"))
    return Upload(upload.files, (*upload.others, *lost), problems, dict(sorted(kept.items())))


def assignment_at(path: Path) -> str | None:
    """The assignment whose release holds `path`, or that a lone notebook carries."""
    if workspace := find_workspace(path):
        return read_workspace_config(workspace).assignment
    embedded = embedded_release_at(path)
    return embedded.label.assignment if embedded else None


def submission_file(path: Path, chosen: Path | None) -> Path:
    """Where to write the zip. Inside the work's folder, a check would find each answer twice."""
    root = find_workspace(path) or path.resolve()
    if chosen is None:
        name = Path(assignment_at(path) or (root.name if root.is_dir() else root.stem)).name
        return root.parent / f"{name}-submission.zip"
    if chosen.resolve().is_relative_to(root):
        raise InputError(f"Give --out a place outside {root}, or the zip would count as your work.")
    if chosen.suffix.lower() != ".zip":
        raise InputError(f"Give --out a name that ends in .zip, not {chosen.name}.")
    return chosen
