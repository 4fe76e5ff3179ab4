"""Writing a file so that it is never left half written, and naming it for the user."""

import contextlib
import os
import stat
import sys
from collections.abc import Iterable
from pathlib import Path


def write_atomically(
    path: Path, content: bytes | Iterable[bytes], *, durable: bool = False
) -> None:
    """Replace a file in one step, so that a kill or a full disk leaves the old one.

    `durable` waits for the disk, so that a power cut does too.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with temporary.open("wb") as file:
            with contextlib.suppress(OSError):  # a private file stays private
                temporary.chmod(path.stat().st_mode)
            file.writelines([content] if isinstance(content, bytes) else content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        _replace(temporary, path)
    except BaseException as error:
        with contextlib.suppress(OSError):
            temporary.chmod(stat.S_IWRITE)  # Windows deletes no read-only file
        with contextlib.suppress(OSError):
            temporary.unlink()
        if isinstance(error, OSError):
            error.filename, error.filename2 = str(path), None
        raise


def _replace(temporary: Path, path: Path) -> None:
    try:
        temporary.replace(path)
    except PermissionError as error:
        if sys.platform == "win32":  # which says only "Access is denied"
            error.strerror = "It is open in another program, such as Excel, or is read-only"
        raise


def shown_path(path: Path) -> str:
    """The shortest relative path from the current folder, or the whole path if there is none.

    On Windows no relative path leads to another drive, and a mapped drive's folder has two names.
    """
    ways = []
    for here in (os.getcwd(), os.path.realpath(os.curdir)):
        with contextlib.suppress(ValueError):
            way = os.path.relpath(path, here)  # noqa: TID251
            if os.path.realpath(way) == os.path.realpath(path):
                ways.append(way)
    return min(ways, key=len, default=str(path))
