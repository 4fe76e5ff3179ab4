"""Splits a folder or an LMS's download into hand-ins. Their files are read only when asked for."""

import contextlib
import hashlib
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from grader.errors import InputError
from grader.lms.names import (
    DownloadEntry,
    read_lms_names,
    read_plain_names,
    unknown_layout,
    without_clash_marks,
)
from grader.lms.outputs import without_outputs
from grader.lms.people import Person
from grader.lms.trees import Archive, Folder, Tree
from grader.submissions.uploads import Upload, UploadBuilder
from grader.text import one_line

ONE_STUDENT = b"mlkata submit"
"""The comment of a zip that holds one student's work."""
TIMESTAMP = "timestamp.txt"
_ADVICE = "Give a folder with a folder or a file for each student, or your LMS's zip."


@dataclass(frozen=True, slots=True)
class HandIn:
    """One attempt of one person."""

    person: Person
    entries: tuple[tuple[str, str], ...]
    """Its names in the download, each with the name that the student gave it."""
    time: datetime | None
    serial: int | None
    marked_late: bool
    unread_time: str


@dataclass
class Download:
    path: Path
    system: str | None
    """Canvas, Moodle, Blackboard or Brightspace. None for a folder or a file for each student."""
    hand_ins: list[HandIn]
    unknown: list[str]
    """The names that belong to nobody."""
    tree: Tree
    dropbox: str
    _previewed: dict[HandIn, Upload] = field(default_factory=dict)
    _room: int = 8 * 2**20

    def preview(self, hand_in: HandIn) -> Upload:
        """Like `read`, but it caches the upload, so that a class of the usual size is read once."""
        upload = self.read(hand_in)
        self._room -= 1000 + upload.size
        if self._room > 0:
            self._previewed[hand_in] = upload
        return upload

    def read(self, hand_in: HandIn) -> Upload:
        if previewed := self._previewed.pop(hand_in, None):
            return previewed
        builder = UploadBuilder()
        for entry in hand_in.entries:
            self.tree.gather(*entry, builder)
        upload = without_outputs(builder.upload())
        if self.system is None:  # it is the collector's, and correcting it changes no work
            upload.attachments.pop(TIMESTAMP, None)
        return upload

    def signature(self, hand_in: HandIn, salt: object) -> str:
        """A digest that stays the same for as long as what `read` gives does."""
        marks = [self.tree.signature(name) for name, _ in hand_in.entries]
        text = ascii((salt, hand_in.entries, hand_in.person.ids, hand_in.time, marks))
        return hashlib.sha256(text.encode()).hexdigest()[:24]

    def saved(self, hand_in: HandIn) -> datetime | None:
        """When Moodle got the last of its files, on the site's clock. Only its zip tells."""
        names = (name for name, _ in hand_in.entries if "_assignsubmission_file" in name)
        return max(filter(None, map(self.tree.saved, names)), default=None)

    def timestamp(self, hand_in: HandIn) -> str:
        """The timestamp.txt that a collecting tool put in a student's folder, as nbgrader does.

        In an LMS's download, such a file could only be the student's own.
        """
        if self.system or not self.tree.is_folder(name := hand_in.entries[0][0]):
            return ""
        return self.tree.text(f"{name}/{TIMESTAMP}").strip()


@contextlib.contextmanager
def open_download(path: Path, ignored: Path) -> Iterator[Download]:
    """`ignored` is a folder that may lie among the students' and is none of them."""
    if not path.exists():
        raise InputError(f"{path} does not exist. {_ADVICE}")
    with contextlib.ExitStack() as stack:
        if path.is_dir():
            tree: Tree = Folder(path, ignored.resolve())
            is_one_student = "mlkata.toml" in tree.names
        else:
            try:
                archive = stack.enter_context(zipfile.ZipFile(path))
                tree = _unwrapped(Archive(archive), path)
                is_one_student = archive.comment == ONE_STUDENT or "mlkata.toml" in tree.names
            except (zipfile.BadZipFile, ValueError, NotImplementedError):
                raise InputError(f"{path} is no folder and no whole zip. {_ADVICE}") from None
        if is_one_student:  # or else each chapter would become a student
            raise one_students_work(path)
        yield _split(path, tree)


def one_students_work(path: Path) -> InputError:
    return InputError(
        f"{path} is one student's work. Name it after the student, put it in a folder, "
        "alone or with the others' work, and grade that folder."
    )


def unknown_download(path: Path, sign: str) -> InputError:
    return InputError(
        f"{path} is in no layout that mlkata knows: {sign}. Put each student's work in one folder, "
        "named after them, or give the zip of Canvas, Moodle, Blackboard or Brightspace as it is."
    )


def _split(path: Path, tree: Tree) -> Download:
    system, parts = read_lms_names(tree.names, tree.text) or (
        None,
        read_plain_names(tree.names, tree.is_folder),
    )
    if not parts:
        raise InputError(f"{path} holds no work. {_ADVICE}")
    if system is None and (sign := unknown_layout(tree.names, parts)):
        raise unknown_download(path, sign)
    unknown = [one_line(name) for name in tree.names if name not in parts]
    dropbox = next(iter(parts.values())).dropbox
    return Download(path, system, _hand_ins(parts, system), unknown, tree, dropbox)


def _unwrapped(archive: Archive, path: Path) -> Archive:
    """Strip the outer folder that zipping a folder puts around the students' folders."""
    if len(archive.names) != 1 or not archive.is_folder(name := archive.names[0]):
        return archive
    if read_lms_names(archive.names, archive.text):
        return archive
    inner = archive.inside(name)
    is_wrapper = name == path.stem or len(inner.names) > 1
    return inner if is_wrapper or read_lms_names(inner.names, inner.text) else archive


def _hand_ins(parts: dict[str, DownloadEntry], system: str | None) -> list[HandIn]:
    groups: dict[tuple[Person, datetime | None, str], list[str]] = defaultdict(list)
    for name, part in parts.items():
        groups[part.person, part.time, part.unread_time].append(name)
    hand_ins = []
    for (person, time, unread_time), names in groups.items():
        own = [parts[name] for name in names]
        files = [part.file for part in own]
        files = without_clash_marks(files) if system == "Canvas" else files
        serial = max((part.serial for part in own if part.serial), default=None)
        late = any(part.marked_late for part in own)
        entries = tuple(zip(names, files, strict=True))
        hand_ins.append(HandIn(person, entries, time, serial, late, unread_time))
    return hand_ins
