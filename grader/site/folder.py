"""Writes a site's folder. Of what is there, it replaces only what an earlier build wrote."""

import contextlib
from pathlib import Path

from grader.errors import InputError
from grader.files import write_atomically
from grader.submissions.uploads import SITE_RECORD

MANIFEST = "site.json"


def require_replaceable(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a new folder.")
    if folder.is_dir() and any(folder.iterdir()) and not (folder / SITE_RECORD).is_file():
        raise InputError(f"{folder} holds files, and is no earlier site. Name a new folder.")


def write_site(folder: Path, files: dict[str, bytes]) -> None:
    record = folder / SITE_RECORD  # the files of the last build, one a line
    folder.mkdir(parents=True, exist_ok=True)
    record.touch()  # before any temporary file, which would make the folder look like another's
    earlier = set(record.read_text(encoding="utf-8").splitlines())
    _write_record(record, earlier | files.keys())  # so that a build which is cut short can rerun
    for name, content in files.items():
        write_atomically(folder / name, content)
    for path in (folder / name for name in earlier - files.keys()):
        if path.resolve().is_relative_to(folder.resolve()) and path.is_file():
            path.unlink()
            with contextlib.suppress(OSError):
                path.parent.rmdir()
    _write_record(record, set(files))


def _write_record(record: Path, names: set[str]) -> None:
    write_atomically(record, "".join(f"{name}\n" for name in sorted(names)).encode())
