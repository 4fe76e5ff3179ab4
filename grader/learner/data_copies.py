"""Puts a course's data among a learner's files, and never over a file that they have changed."""

import contextlib
import hashlib
from collections.abc import Mapping
from pathlib import Path

import msgspec

from grader.files import write_atomically
from grader.learner.workspace import RECORDS

_RECORD = f"{RECORDS}/data.json"


def copy_data(folder: Path, files: Mapping[str, Path | bytes]) -> tuple[list[Path], list[Path]]:
    """Copy the files. Returns those written, and those left because the learner changed them."""
    copied = _copied(folder)
    written, changed, before = [], [], dict(copied)
    for name, source in files.items():
        path, content = folder / name, source.read_bytes() if isinstance(source, Path) else source
        present, newest = _digest_at(path), hashlib.sha256(content).hexdigest()
        if present not in (None, newest, copied.get(name)):
            changed.append(path)
            continue
        if present != newest:
            write_atomically(path, content)
            written.append(path)
        copied[name] = newest
    if copied != before:
        write_atomically(folder / _RECORD, msgspec.json.encode(copied))
    return written, changed


def has_changed_any(folder: Path, files: Mapping[str, bytes]) -> bool:
    """Whether any of the files is neither as it was copied, nor as the course has it now."""
    copied = _copied(folder)
    return any(
        _digest_at(folder / name) not in (None, copied.get(name), hashlib.sha256(x).hexdigest())
        for name, x in files.items()
    )


def _copied(folder: Path) -> dict[str, str]:
    """The digest of each file as it was last copied there."""
    with contextlib.suppress(OSError, msgspec.DecodeError, UnicodeError):
        return msgspec.json.decode((folder / _RECORD).read_bytes(), type=dict[str, str])
    return {}


def _digest_at(path: Path) -> str | None:
    """The file's digest, or None if it is missing.

    A link or a folder gives "", which equals none.
    """
    if path.is_symlink() or path.is_dir():
        return ""
    return hashlib.sha256(path.read_bytes()).hexdigest() if path.exists() else None
