"""The files that an answer sees, alike in every mode.

Its working folder exists only in memory, and holds `data/` and what the answer writes. The judge
serves `data/` and the libraries' files, and decides what may be read. Nothing here is a guard.
"""

import errno
import os
import stat
from collections.abc import Callable, Iterable
from typing import Any

from grader.sandbox.inside.refusals import refusal
from grader.sandbox.inside.streams import MemoryFile, ServedFile
from grader.sandbox.protocol import ReadFile, ReadResult

_ROOT = os.path.abspath("/mlkata-sandbox")


class WorkingFolder:
    def __init__(
        self, ask: Callable[[ReadFile], ReadResult], sources: Iterable[str], has_data: bool
    ) -> None:
        self._ask, self.current = ask, _ROOT
        self._files: dict[str, bytearray] = {}
        self._folders = {_ROOT}
        for source in sources:
            self._make_parents(self._absolute(source))
        # Beside each of the student's files too, for `Path(__file__).parent / "data"`.
        innermost_first = sorted(self._folders, key=len, reverse=True)
        self._data = [os.path.join(folder, "data") for folder in innermost_first if has_data]

    def open(self, name: Any, mode: str) -> ServedFile | MemoryFile:
        path, is_writing = self._absolute(name), not set(mode).isdisjoint("wax+")
        if os.fspath(name) == os.devnull:
            return MemoryFile(bytearray(), mode)
        if is_writing:
            self._require_writable(name)
        if path in self._folders:
            raise _error(errno.EISDIR, name)
        if "x" in mode and path in self._files:
            raise _error(errno.EEXIST, name)
        if "r" not in mode:
            self._make_parents(path)  # its author had them
            self._files.setdefault(path, bytearray())
        if "w" in mode:
            self._files[path].clear()
        if path in self._files:
            return MemoryFile(self._files[path], mode)
        if (first := self._read(name, 0)).names is not None:
            raise _error(errno.EISDIR, name)
        return ServedFile(first, lambda offset: self._read(path, offset))

    def stat(self, name: Any) -> os.stat_result:
        path = self._absolute(name)
        if path in self._files:
            kind, size = stat.S_IFREG, len(self._files[path])
        elif path in self._folders:
            kind, size = stat.S_IFDIR, 0
        else:
            try:
                content = self._read(name, None)
            except PermissionError as error:  # `Path.exists` would raise it
                raise _error(errno.ENOENT, name) from error
            kind, size = stat.S_IFREG if content.names is None else stat.S_IFDIR, content.size
        # After the ten fields come the three times again, as floats and in nanoseconds.
        fields = (kind | 0o755, abs(hash(path)), 1, 1, 0, 0, size, *[0] * 3, *[0.0] * 3, *[0] * 3)
        return os.stat_result(fields)

    def listdir(self, name: Any) -> list[str]:
        path = self._absolute(name)
        if path in self._folders and self._within_data(path) is None:
            known = map(os.path.split, {*self._files, *self._folders, *self._data})
            return sorted(entry for folder, entry in known if folder == path and entry)
        if path in self._files or (names := self._read(name, 0).names) is None:
            raise _error(errno.ENOTDIR, name)
        return list(map(os.fsdecode, names))

    def mkdir(self, name: Any) -> None:
        if os.path.exists(name):
            raise _error(errno.EEXIST, name)
        self._require_writable(name)
        self._make_parents(os.path.join(self._absolute(name), ""))

    def remove(self, name: Any) -> None:
        self._require_writable(name)
        if self._files.pop(self._absolute(name), None) is None:
            raise _error(errno.ENOENT, name)

    def chdir(self, name: Any) -> None:
        path = self._absolute(name)
        if not (path in self._folders or _is_within(_ROOT, path)):
            raise refusal(f"changing to {os.fsdecode(name)}", is_missing=True)
        if not stat.S_ISDIR(self.stat(name).st_mode):
            raise _error(errno.ENOTDIR, name)
        self.current = path

    def _absolute(self, name: Any) -> str:
        # A path that was written on Windows means the same here.
        return os.path.normpath(os.path.join(self.current, os.fsdecode(name).replace("\\", "/")))

    def _within_data(self, path: str) -> str | None:
        """The path relative to the data folder, if it is in there."""
        return next((path[len(data) + 1 :] for data in self._data if _is_within(data, path)), None)

    def _read(self, name: Any, offset: int | None) -> ReadResult:
        path = self._absolute(name)
        if (relative := self._within_data(path)) is not None:
            content = self._ask(ReadFile(os.fsencode(relative), offset))
        elif not _is_within(_ROOT, path):
            content = self._ask(ReadFile(os.fsencode(path), offset))
        else:
            is_climbing = os.pardir in os.fsdecode(name).replace("\\", "/").split("/")
            content = ReadResult(error=errno.EACCES if is_climbing else errno.ENOENT)
        if content.error == errno.EACCES:
            raise refusal(f"reading {os.fsdecode(name)}", is_missing=True)
        if content.error or not os.fspath(name):
            raise _error(content.error or errno.ENOENT, name)
        return content

    def _require_writable(self, name: Any) -> None:
        path = self._absolute(name)
        is_own = _is_within(_ROOT, path) or os.path.dirname(path) in self._folders
        if not is_own or self._within_data(path) is not None:
            raise refusal(f"writing to {os.fsdecode(name)}")

    def _make_parents(self, path: str) -> None:
        self._folders.add(folder := os.path.dirname(path))
        while _is_within(_ROOT, folder := os.path.dirname(folder)):
            self._folders.add(folder)


def _is_within(root: str, path: str) -> bool:
    return (path + os.sep).startswith(root + os.sep)


def _error(code: int, name: Any) -> OSError:
    return OSError(code, os.strerror(code), os.fspath(name))
