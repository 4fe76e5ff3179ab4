"""Reads files on a sandbox's behalf: one data folder, Python's library and the packages."""

import errno
import functools
import os
import stat
from pathlib import Path

from grader.sandbox.inside.readable_paths import readable_paths
from grader.sandbox.library import STANDARD_LIBRARY
from grader.sandbox.packages import Packages
from grader.sandbox.protocol import BLOCK_BYTES, ReadFile, ReadResult


class FileServer:
    def __init__(self, packages: Packages, data: Path | None) -> None:
        self._packages, self._data = packages, data

    @property
    def has_data(self) -> bool:
        return self._data is not None and self._data.is_dir()

    @functools.cached_property
    def _libraries(self) -> list[str]:
        return readable_paths(self._packages.paths, [STANDARD_LIBRARY])

    def read(self, request: ReadFile) -> ReadResult:
        try:
            root, path = self._locate(os.fsdecode(request.path))
            if not _stays_within(root, path):
                raise PermissionError
            status = os.stat(path)
            if stat.S_ISDIR(status.st_mode):
                return ReadResult(names=[] if request.offset is None else _names(root, path))
            if not stat.S_ISREG(status.st_mode):  # a pipe would hang the judge
                raise PermissionError
            if request.offset is None:
                return ReadResult(size=status.st_size)
            with open(path, "rb") as file:
                file.seek(min(request.offset, status.st_size))
                return ReadResult(size=status.st_size, block=file.read(BLOCK_BYTES))
        except OSError as error:
            return ReadResult(error=error.errno or errno.EACCES)
        except ValueError:  # no file can have such a name
            return ReadResult(error=errno.ENOENT)

    def _locate(self, path: str) -> tuple[str, str]:
        """The allowed root and the full path. No file is touched, so a refusal leaks nothing."""
        if os.path.isabs(path):
            roots = self._libraries
        elif self._data is not None:
            roots = [os.path.abspath(self._data)]
            path = os.path.join(roots[0], path)
        else:
            raise PermissionError
        path = os.path.normpath(path)
        for root in roots:
            if _is_within(root, path):
                return root, path
        raise PermissionError


def _is_within(root: str, path: str) -> bool:
    return (path + os.sep).startswith(root + os.sep)


def _stays_within(root: str, path: str) -> bool:
    """Whether the path is still inside the root once its links are followed."""
    return _is_within(os.path.realpath(root), os.path.realpath(path))


def _names(root: str, folder: str) -> list[bytes]:
    with os.scandir(folder) as entries:
        kept = (item for item in entries if not item.is_symlink() or _stays_within(root, item.path))
        return sorted(os.fsencode(item.name) for item in kept)
