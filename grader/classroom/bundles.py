"""The zips that pass between an instructor and the students."""

import io
import zipfile
from collections.abc import Iterable
from pathlib import Path

from grader.course.settings import read_toml
from grader.errors import InputError
from grader.learner.workspace import MARKER, Marker, find_workspace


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
