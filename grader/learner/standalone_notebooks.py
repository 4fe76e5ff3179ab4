"""Finds and unpacks the assignment that a released notebook carries, for use without its folder."""

import base64
import hashlib
import io
import tempfile
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple

import click
import msgspec

from grader.course.model import bundled_course
from grader.errors import InputError
from grader.submissions.notebooks import FileTooLarge, notebook_cells
from grader.submissions.released_cells import Label, labels_in, packed_in
from grader.submissions.uploads import MAX_BYTES, read_path
from grader.text import listed


class EmbeddedRelease(NamedTuple):
    label: Label
    packed: list[str]
    """The zip from each set-up cell. They differ only in their chapters' data."""


def embedded_release_at(path: Path) -> EmbeddedRelease | None:
    """The release embedded in a file, or in the notebooks directly in a folder."""
    paths = sorted(path.glob("[!.]*.ipynb")) if path.is_dir() else [path]
    uploads = (read_path(item, code_only=True) for item in paths if item.is_file())
    found: dict[Label, list[str]] = {}
    for name, content in (item for upload in uploads for item in upload.files.items()):
        for text in _code(name, content):
            for label in labels_in(text):
                found.setdefault(label, []).extend(filter(None, [packed_in(text)]))
    # A cell that was pasted from another notebook brings its label, and no set-up.
    labels = [label for label, packed in found.items() if packed] or list(found)
    if len(labels) > 1:
        names = listed(f"{label.assignment} [{label.release}]" for label in labels)
        raise InputError(f"{path} holds several assignments, {names}. Name one's notebook.")
    return EmbeddedRelease(labels[0], found[labels[0]]) if labels else None


def unpack(embedded: EmbeddedRelease, *, is_trusted: bool = False) -> Path:
    """Unpack the release into a workspace among the user's settings. It holds none of the work."""
    fix = "Copy that cell from the notebook as it was released."
    if not embedded.packed:
        raise InputError(f"The set-up cell of {embedded.label.assignment} is missing. {fix}")
    home = Path(click.get_app_dir("mlkata"), "assignments")
    root = home / hashlib.sha256(" ".join(embedded.packed).encode()).hexdigest()[:32]
    if not (is_trusted or root.is_dir()):
        root = root.with_suffix(".untrusted")
    if root.is_dir():
        return root
    home.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home) as draft:
        try:
            _extract(embedded.packed, whole := Path(draft, "whole"))
        except (ValueError, RuntimeError, EOFError, zipfile.BadZipFile, zlib.error):
            name = embedded.label.assignment
            raise InputError(f"The set-up cell of {name} is damaged. {fix}") from None
        if not is_trusted:
            _remove_foreign_code(whole)
        try:
            whole.rename(root)
        except OSError:
            if not root.is_dir():  # else another kernel was quicker
                raise
    return root


def is_released(name: str, content: bytes) -> bool:
    return any(map(packed_in, _code(name, content)))


def _extract(packed: list[str], folder: Path) -> None:
    room = MAX_BYTES
    for text in packed:
        with zipfile.ZipFile(io.BytesIO(base64.b64decode(text))) as archive:
            if (room := room - sum(item.file_size for item in archive.infolist())) < 0:
                raise ValueError("too large")
            archive.extractall(folder)


def _remove_foreign_code(folder: Path) -> None:
    bundled = {path.read_bytes() for path in bundled_course().glob("*/rules.py")}
    for path in list(folder.rglob("*")):
        is_code = path.suffix.lower() in (".py", ".pyc") and path.is_file()
        if is_code and path.read_bytes() not in bundled:
            path.unlink()


def _code(name: str, content: bytes) -> list[str]:
    if b"# mlkata: " not in content:
        return []
    if name.endswith(".ipynb"):
        try:
            return [text for kind, text in notebook_cells(content) if kind == "code"]
        except (msgspec.DecodeError, UnicodeError, FileTooLarge, RecursionError):
            return []  # the judge says what is wrong with it
    return [content.decode(errors="replace").replace("\r\n", "\n")]
