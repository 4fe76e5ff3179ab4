"""Gathers one student's files from a folder, a file or an archive, within limits."""

import contextlib
import hashlib
import io
import os
import re
from collections import deque
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from grader.course.questions import Draws
from grader.errors import InputError
from grader.submissions.archives import ARCHIVE, ArchiveMember, members
from grader.text import listed, one_line, shorten

MAX_BYTES = 128 * 2**20
"""The limit on code and notebooks when unpacked, and separately on archives."""
MAX_FILES = 5_000
MAX_NESTING = 3
MAX_ATTACHED_BYTES = 64 * 2**20
MAX_ATTACHMENTS = 1_000
_NAMED = 5

LEFT_OUT = "mlkata-left-out.txt"
"""A file in the zip that `submit` writes, which lists what it could not pack."""
SITE_RECORD = "mlkata-site.txt"
"""Marks a folder that `mlkata site` wrote. Its stubs and solutions are nobody's work."""

_NOT_WORK = ("pyvenv.cfg", "conda-meta", SITE_RECORD)
_CODE = re.compile(r"\.(py|ipynb)(\.txt|\.json| ?\(\d+\))?$", re.IGNORECASE)
_NOTEBOOK = re.compile(rb'(\xef\xbb\xbf)?\s*\{\s*"(cells|metadata|nbformat)"\s*:')
_FUNCTION = re.compile(rb"^def \w+\(", re.MULTILINE)
_ENVIRONMENT = re.compile(rf"(.+/)(pyvenv\.cfg$|conda-meta/|{re.escape(SITE_RECORD)}$)")
_JUNK = {"__MACOSX", "__pycache__", "node_modules", "site-packages", "dist-packages", "Thumbs.db"}


@dataclass(frozen=True)
class Upload:
    """What one student handed in, not yet parsed. Archives have been opened."""

    files: dict[str, bytes]
    """Python files and notebooks, by relative path."""
    others: tuple[str, ...] = ()
    """The names of further files that there was no room to keep."""
    problems: tuple[str, ...] = ()
    """A sentence for each archive, link or code file that could not be read, and for `others`."""
    attachments: dict[str, bytes] = field(default_factory=dict)
    """The further files that are kept: documents, pictures, data, and what could not be read."""
    libraries: dict[str, bytes] = field(default_factory=dict)
    """Python files that may be imported, but are not searched for answers."""
    draws: Draws = field(default_factory=dict)
    """The draws that the class gave this student. They are never read from the files."""

    @property
    def size(self) -> int:
        return sum(map(len, [*self.files.values(), *self.attachments.values()]))


def read_path(path: Path, *, code_only: bool = False, stems: Collection[str] = ()) -> Upload:
    """Read a folder or a file. Links inside a folder are never followed.

    With `code_only`, other files are passed over, but for those that have one of the `stems`.
    """
    if not path.exists():
        raise InputError(f"{one_line(str(path))} does not exist. Check the path.")
    builder = UploadBuilder(stems={stem.lower() for stem in stems} if code_only else None)
    builder.add_path(path, path.name)
    return builder.upload()


def read_files(files: Iterable[tuple[str, bytes]], room: int = MAX_ATTACHED_BYTES) -> Upload:
    """Read files that are in memory, given as (name, content). `room` is for attachments."""
    builder = UploadBuilder(room)
    for name, content in files:
        if not is_junk(name):
            builder.add(name, len(content), io.BytesIO(content).read)
    return builder.upload()


def stem_of(path: str) -> str:
    """The file's name up to its first dot, in lower case."""
    return path.rpartition("/")[2].partition(".")[0].lower()


def is_junk(name: str) -> bool:
    """Whether a relative path is something that a tool left behind."""
    parts = (part for part in name.split("/") if part not in ("", ".", ".."))
    return any(part in _JUNK or part.startswith((".", "~$")) for part in parts)


def content_key(content: bytes) -> tuple[int, bytes]:
    return len(content), hashlib.sha256(content).digest()


def no_room_for(names: Sequence[str], count: int, limit: str) -> str:
    """The problem of an upload that lacks `count` files, of which `names` are the first."""
    more = [f"{count - _NAMED:,} more"] if count > _NAMED else []
    return f"{listed([*names[:_NAMED], *more])} did not fit in the limit of {limit}."


class UploadBuilder:
    """Collects an upload within the limits. Given `stems`, it ignores other attachments.

    It passes over each file, other than code, whose `content_key` is among the `given`.
    """

    def __init__(
        self,
        room: int = MAX_ATTACHED_BYTES,
        stems: Collection[str] | None = None,
        given: Collection[tuple[int, bytes]] = (),
    ) -> None:
        self._files: dict[str, bytes] = {}
        self._attachments: dict[str, bytes] = {}
        self._others: list[str] = []
        self._problems: list[str] = []
        self._refusal = ""
        self._count = self._left_out = 0
        self._code_room = self._archive_room = MAX_BYTES
        self._room, self._stems = room, stems
        self._limit = f"{room >> 20} MB and {MAX_ATTACHMENTS:,} files besides code"
        self._given, self._given_sizes = given, {size for size, _ in given}

    def upload(self) -> Upload:
        if self._refusal:
            return Upload({}, problems=(self._refusal,))
        files, attachments = (dict(sorted(x.items())) for x in (self._files, self._attachments))
        problems = list(dict.fromkeys(self._problems))
        if self._left_out:  # Nobody has looked for an answer in them.
            problems.append(no_room_for(self._others, self._left_out, self._limit))
        return Upload(files, tuple(self._others), tuple(problems), attachments)

    def add(self, name: str, size: int, read: Callable[[], bytes], depth: int = 0) -> None:
        if self._refusal:
            return
        name = shorten(one_line(name), 1000)
        if size in self._given_sizes and not _CODE.search(name):
            with self.reading(name):
                if content_key(content := read()) in self._given:
                    return
                read = io.BytesIO(content).read
        if _CODE.search(name):
            if self._admits(name, size):
                with self.reading(name):
                    self._add_code(name, read())
        elif ARCHIVE.search(name):
            if self._admits(name, 0):
                with self.reading(name):
                    self._add_archive(name, size, read, depth + 1)
        elif name.rpartition("/")[2] == LEFT_OUT and size < 2**20:
            with self.reading(name):
                lines = read().decode(errors="replace").splitlines()[:20]
                self._problems += (shorten(one_line(line), 1000) for line in lines)
        else:
            self._attach(name, size, read)

    def add_path(self, path: Path, called: str) -> None:
        """Add a folder's content, in the order of `_turn`, or a file under the name `called`."""
        if not path.is_dir():
            self.add(called, path.stat().st_size, path.read_bytes)
            return
        folders = deque([""])
        archives = []
        while folders and not self._refusal:
            prefix, entries = folders.popleft(), []
            with self.reading(prefix or path.name):
                entries = sorted(os.scandir(path / prefix), key=lambda entry: entry.name)
            if prefix and any(item.name in _NOT_WORK for item in entries):
                continue
            for entry in (item for item in entries if not is_junk(item.name)):
                name = prefix + entry.name
                if entry.is_dir(follow_symlinks=False):
                    folders.append(name + "/")
                elif entry.is_file(follow_symlinks=False):
                    file = name, entry.stat().st_size, Path(entry.path).read_bytes
                    if ARCHIVE.search(name):
                        archives.append(file)
                    else:
                        self.add(*file)
                elif _CODE.search(name) or self._stems is None:
                    self.refuse_link(name)
        for file in archives:
            self.add(*file)

    def add_members(self, prefix: str, found: Iterable[ArchiveMember], depth: int = 0) -> None:
        """Add an archive's files. If any is unsafe to unpack, raise ValueError and add none."""
        by_path = {item.path: item for item in found}
        matches = filter(None, map(_ENVIRONMENT.match, by_path))
        environments = tuple(dict.fromkeys(match[1] for match in matches))[:20]
        wanted = []
        for path, item in sorted(by_path.items()):
            if path.startswith("/") or ".." in path.split("/"):
                raise ValueError(f"it holds a path that leads out of it, {path}")
            if path[-1:] in ("", "/") or is_junk(path) or path.startswith(environments):
                continue
            if item.is_link:
                raise ValueError(f"it holds a link, {path}")
            wanted.append(item)
        for item in sorted(wanted, key=lambda item: _turn(item.path)):
            self.add(prefix + item.path, item.size, item.read, depth)

    def refuse_link(self, name: str) -> None:
        self._problems.append(f"{one_line(name)} is a link or a device, not a file.")

    @contextlib.contextmanager
    def reading(self, name: str) -> Iterator[None]:
        """Turn any error into a problem of this upload, so that it cannot stop the class."""
        try:
            yield
        except Exception as error:
            cause = shorten(str(getattr(error, "strerror", None) or error), 200)
            self._problems.append(one_line(f"{name} cannot be read: {cause}."))

    def _admits(self, name: str, size: int) -> bool:
        self._count += 1
        self._code_room -= size
        if self._count > MAX_FILES:
            self._refusal = f"There are more than {MAX_FILES:,} code files and archives, the limit."
        elif self._code_room < 0:
            self._refusal = f"With {name}, the work is past the limit of {MAX_BYTES >> 20} MB."
        return not self._refusal

    def _add_code(self, name: str, content: bytes) -> None:
        name = _CODE.sub(lambda match: "." + match[1].lower(), name)
        if name.endswith(".py") and _NOTEBOOK.match(content):
            name += ".ipynb"  # renamed, where it should have been exported
        _keep(self._files, name, content)

    def _add_archive(self, name: str, size: int, read: Callable[[], bytes], depth: int) -> None:
        if depth > MAX_NESTING:
            raise ValueError(f"archives are nested more than {MAX_NESTING} deep")
        if size > self._archive_room:
            raise ValueError(f"it is past the limit of {MAX_BYTES >> 20} MB of archives")
        content, problems = read(), len(self._problems)
        room = self._archive_room - size
        # Charge half of what is left in advance: a failure may unpack up to the limit.
        self._archive_room = room // 2
        with self.reading(name):
            found, unpacked = members(name, content, room)
            self._archive_room = room - unpacked
            self.add_members(f"{name}/", found, depth)
        if len(self._problems) > problems:  # a person may get more out of it
            self._attach(name, size, lambda: content)

    def _attach(self, name: str, size: int, read: Callable[[], bytes]) -> None:
        if self._stems is not None and stem_of(name) not in self._stems:
            return
        if size <= self._room and len(self._attachments) < MAX_ATTACHMENTS:
            self._room -= size
            with self.reading(name):
                content = read()
                if "." in name.rpartition("/")[2] or not _is_script(content):
                    _keep(self._attachments, name, content)
                elif self._admits(name, size):
                    self._add_code(f"{name}.py", content)
        else:
            self._left_out += 1
            if len(self._others) < MAX_ATTACHMENTS:
                self._others.append(name)


def _turn(path: str) -> tuple[bool, int]:
    """Archives and deep folders go last, so that a data set does not crowd out a report."""
    return bool(ARCHIVE.search(path)), path.count("/")


def _is_script(content: bytes) -> bool:
    """Whether a file that was saved with no extension is Python or a notebook."""
    return b"\0" not in content and bool(_NOTEBOOK.match(content) or _FUNCTION.search(content))


def _keep(files: dict[str, bytes], name: str, content: bytes) -> None:
    while files.setdefault(name, content) != content:
        name = f"copy of {name}"
