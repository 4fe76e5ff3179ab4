"""Finds each student's work in an nbgrader course, and fills their folder under autograded/."""

import filecmp
import fnmatch
import glob
import os
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from grader.course import Chapter
from grader.course.data import shipped_data
from grader.errors import InputError
from grader.files import write_atomically
from grader.learner.workspace import RECORDS
from grader.submissions.uploads import is_junk

_STUDENT = "\0"
_STAMP = "timestamp.txt"


def source_folder(settings: Any) -> Path:
    return _folder(settings, settings.coursedir.source_directory, ".")


def source_data(chapters: Iterable[Chapter]) -> dict[str, Path]:
    """By path in the source folder, where all chapters' notebooks lie beside one `data/`."""
    files: dict[str, Path] = {}
    for name, path in shipped_data(chapters).items():
        other = files.setdefault(name.partition("/")[2], path)
        if not filecmp.cmp(path, other, shallow=False):
            raise InputError(f"{other} and {path} would be one file in nbgrader. Rename one.")
    return files


def _folder(settings: Any, step: str, student: str) -> Path:
    return Path(settings.coursedir.format_path(step, student, settings.coursedir.assignment_id))


def _stamp(folder: Path) -> str:
    if not os.path.isfile(path := folder / _STAMP):
        return ""
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            return file.read(200).strip()
    except OSError:
        return "unreadable"


class Folders:
    def __init__(self, settings: Any) -> None:
        self._settings, self._layout = settings, settings.coursedir
        own = settings.exclude_overwriting.get(self._layout.assignment_id, [])
        self._given = {
            name: path for name, path in self._files(source_folder(settings)) if name not in own
        }
        self.given_modules = {
            name: path.read_bytes() for name, path in self._given.items() if name.endswith(".py")
        }

    def submitted(self, student: str) -> Path:
        return _folder(self._settings, self._layout.submitted_directory, student)

    def autograded(self, student: str) -> Path:
        return _folder(self._settings, self._layout.autograded_directory, student)

    def students(self) -> list[str]:
        template = str(self.submitted(_STUDENT))
        pattern = re.compile(re.escape(template).replace(_STUDENT, "(.+)"), re.DOTALL)
        paths = glob.glob(glob.escape(template).replace(_STUDENT, self._layout.student_id))
        found = (pattern.fullmatch(path) for path in paths if os.path.isdir(path))
        excluded = self._layout.student_id_exclude.split(",")
        return sorted(match[1] for match in found if match and match[1] not in excluded)

    def timestamp(self, student: str) -> datetime | None:
        """Raises ValueError if there is one that cannot be read."""
        from nbgrader.utils import parse_utc

        text = _stamp(self.submitted(student))
        try:
            return parse_utc(text) if text else None
        except (OverflowError, TypeError) as error:
            raise ValueError(text) from error

    def graded_before(self, student: str, notebook: str) -> bytes:
        """The notebook under autograded/. Empty if there is none, or it is of another hand-in."""
        before, now = self.autograded(student), self.submitted(student)
        path = before / f"{notebook}.ipynb"
        return path.read_bytes() if path.is_file() and _stamp(before) == _stamp(now) else b""

    def fill(self, student: str, notebooks: Mapping[str, bytes]) -> None:
        """Write a student's autograded/ folder. A kill never leaves their notebooks missing."""
        folder = self.autograded(student)
        others = dict(self._files(self.submitted(student))) | self._given
        whole = {f"{name}.ipynb": content for name, content in notebooks.items()}
        if stamp := others.pop(_STAMP, None):
            whole[_STAMP] = stamp.read_bytes()
        if self._layout.notebook_id == "*" and folder.exists():
            for old in folder.iterdir():
                if old.is_dir() and not old.is_symlink():
                    shutil.rmtree(old)
                elif old.name not in whole:
                    old.unlink()
        for name, content in whole.items():
            write_atomically(folder / name, content)
        for name, path in others.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).unlink(missing_ok=True)
            shutil.copyfile(path, folder / name)
        self._settings.set_permissions(self._layout.assignment_id, student)

    def _files(self, folder: Path, prefix: str = "") -> Iterator[tuple[str, Path]]:
        """The files that go with the notebooks. Links are skipped, as they could leak any file."""
        ignored = [*self._layout.ignore, "*.ipynb", RECORDS]
        if folder.is_dir():
            for entry in os.scandir(folder):
                if is_junk(entry.name) or any(
                    fnmatch.fnmatch(entry.name, item) for item in ignored
                ):
                    continue
                if entry.is_dir(follow_symlinks=False):
                    yield from self._files(Path(entry.path), f"{prefix}{entry.name}/")
                elif entry.is_file(follow_symlinks=False):
                    yield prefix + entry.name, Path(entry.path)
