"""A folder or a zip of many students' work, read one top-level entry at a time."""

import os
import secrets
import stat
import time
import zipfile
import zlib
from collections import defaultdict
from datetime import datetime
from pathlib import Path
from typing import Protocol

from grader.submissions.archives import read_zipped, zip_member, zipped_path
from grader.submissions.uploads import UploadBuilder, is_junk

_SMALL = 4096
_UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


class Tree(Protocol):
    names: list[str]

    def is_folder(self, name: str) -> bool: ...

    def text(self, path: str) -> str:
        """The start of a file. Empty if there is none."""

    def gather(self, name: str, called: str, builder: UploadBuilder) -> None:
        """Add what an entry holds. A file gets the name `called`, which the student gave it."""

    def signature(self, name: str) -> object:
        """A value that changes whenever the entry's content does, found without reading it."""

    def saved(self, name: str) -> datetime | None:
        """The latest time that an archive gives a file of the entry."""


class Folder:
    def __init__(self, root: Path, ignored: Path) -> None:
        self._root, self._opened = root, time.time()
        entries = [entry for entry in os.scandir(root) if not is_junk(entry.name)]
        skipped = ignored.name if ignored.parent == root.resolve() else None
        self._links = {entry.name for entry in entries if entry.is_symlink()}
        self._folders = {entry.name for entry in entries if entry.is_dir()}
        self.names = sorted(entry.name for entry in entries if entry.name != skipped)

    def is_folder(self, name: str) -> bool:
        return name in self._folders

    def text(self, path: str) -> str:
        file = os.path.join(self._root, path)
        if not os.path.isfile(file) or os.path.islink(file):
            return ""
        with open(file, "rb") as stream:
            return stream.read(_SMALL).decode("utf-8-sig", "replace")

    def gather(self, name: str, called: str, builder: UploadBuilder) -> None:
        path = self._root / name
        if name in self._links or not (name in self._folders or path.is_file()):
            builder.refuse_link(name)
        else:
            builder.add_path(path, called or name)

    def signature(self, name: str) -> object:
        marks: list[object] = []
        pending = [os.path.join(self._root, name)]
        try:
            while pending:
                status = os.lstat(path := pending.pop())
                if _may_change_unseen(status, self._opened):
                    return secrets.token_hex()
                marks.append((status.st_ino, status.st_size, status.st_mtime, status.st_ctime_ns))
                if stat.S_ISDIR(status.st_mode):
                    inner = sorted(item for item in os.listdir(path) if item[0] != ".")
                    pending += [f"{path}/{item}" for item in inner]
        except OSError:
            return secrets.token_hex()
        return marks

    def saved(self, name: str) -> None:
        """None, since unpacking or copying may have set the files' times."""


class Archive:
    def __init__(self, archive: zipfile.ZipFile, root: str = "") -> None:
        self._archive, self._root = archive, root
        self._entries: dict[str, dict[str, zipfile.ZipInfo]] = defaultdict(dict)
        for member in archive.infolist():
            path = zipped_path(member)
            if path.startswith(root) and not is_junk(path):
                name, slash, inner = path.removeprefix(root).lstrip("/").partition("/")
                self._entries[name][slash + inner] = member
        self.names = sorted(filter(None, self._entries))

    def inside(self, name: str) -> "Archive":
        return Archive(self._archive, f"{self._root}{name}/")

    def is_folder(self, name: str) -> bool:
        return "" not in self._entries[name]

    def text(self, path: str) -> str:
        name, slash, inner = path.partition("/")
        try:
            member = self._entries[name][slash + inner]
            return read_zipped(self._archive, member, _SMALL).decode("utf-8-sig", "replace")
        except (KeyError, *_UNREADABLE):
            return ""

    def gather(self, name: str, called: str, builder: UploadBuilder) -> None:
        found = (
            zip_member(self._archive, item)._replace(path=inner[1:] if inner else called or name)
            for inner, item in self._entries[name].items()
        )
        with builder.reading(called or name):
            if name == "..":
                raise ValueError("it leads out of the archive")
            builder.add_members("", found)

    def signature(self, name: str) -> object:
        return [(inner, item.file_size, item.CRC) for inner, item in self._entries[name].items()]

    def saved(self, name: str) -> datetime | None:
        try:
            return max(datetime(*item.date_time) for item in self._entries[name].values())
        except ValueError:
            return None


def _may_change_unseen(status: os.stat_result, since: float) -> bool:
    """Whether the file is so new that another change could leave its times as they are."""
    tick = 0.05 if status.st_ctime_ns % 10**7 else 2
    return since - status.st_ctime < tick
