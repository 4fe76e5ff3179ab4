"""Redirects `open`, `os.stat` and similar calls to the working folder, once there is one."""

import builtins
import functools
import io
import os
import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from grader.sandbox.inside.working_folder import WorkingFolder

_folder: "Callable[[], WorkingFolder] | None" = None


def intercept() -> None:
    """Call this before libraries are imported: some, as numpy does, keep their own alias."""
    builtins.open = io.open = _Redirected(io.open, _open)
    for name, replacement in _OS_CALLS.items():
        setattr(os, name, _Redirected(getattr(os, name), replacement))
    if sys.platform == "win32":  # where these go straight to the system
        import genericpath

        os.path.abspath = _Redirected(os.path.abspath, _abspath)
        for name in ("exists", "isdir", "isfile"):
            setattr(os.path, name, getattr(genericpath, name))


def mount(make: "Callable[[], WorkingFolder]") -> None:
    """Set the working folder. It is made on first use, as most answers touch no file."""
    global _folder
    _folder = functools.cache(make)


class _Redirected:
    """A class, because a function would become a method if another class kept it."""

    def __init__(self, original: Callable[..., Any], replacement: Callable[..., Any]) -> None:
        functools.update_wrapper(self, original)
        self._original, self._replacement = original, replacement

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if _folder is None or (args and isinstance(args[0], int)):
            return self._original(*args, **kwargs)
        return self._replacement(_folder(), *args, **kwargs)


def _open(
    folder: "WorkingFolder",
    file: Any,
    mode: str = "r",
    buffering: int = -1,
    encoding: str | None = None,
    errors: str | None = None,
    newline: str | None = None,
    closefd: bool = True,
    opener: Any = None,
) -> Any:
    if set(mode) - set("rwaxbt+") or sum(map(mode.count, "rwax")) != 1:
        raise ValueError(f"invalid mode: {mode!r}")
    raw = folder.open(file, mode)
    raw.name = os.fspath(file)
    kind = io.BufferedRandom if "+" in mode else io.BufferedReader if "r" in mode else None
    binary = (kind or io.BufferedWriter)(raw)
    if "b" in mode:
        return binary
    text = io.TextIOWrapper(binary, encoding or "utf-8", errors, newline)
    text.mode = mode  # type: ignore[misc]
    return text


class _Entry:
    """An `os.DirEntry`, which cannot be made from Python."""

    def __init__(self, folder: Any, name: Any) -> None:
        self.name, self.path = name, os.path.join(folder, name)

    def __fspath__(self) -> Any:
        return self.path

    def stat(self, **_: Any) -> os.stat_result:
        return os.stat(self.path)

    def is_dir(self, **_: Any) -> bool:
        return os.path.isdir(self.path)

    def is_file(self, **_: Any) -> bool:
        return os.path.isfile(self.path)

    def is_symlink(self) -> bool:
        return False

    is_junction = is_symlink


class _Scan(Iterator[_Entry]):
    def __init__(self, folder: "WorkingFolder", path: Any = None) -> None:
        self._entries = iter([_Entry(path or ".", name) for name in _listdir(folder, path)])

    def __next__(self) -> _Entry:
        return next(self._entries)

    def __enter__(self) -> "_Scan":
        return self

    def close(self, *_: Any) -> None:
        """Nothing is held open."""

    __exit__ = close


def _listdir(folder: "WorkingFolder", path: Any = None) -> list[Any]:
    names = folder.listdir("." if path is None else path)
    return list(map(os.fsencode, names)) if isinstance(path, bytes) else names


def _abspath(folder: "WorkingFolder", path: Any) -> Any:
    return os.path.normpath(os.path.join(folder.current, path))


_OS_CALLS: dict[str, Callable[..., Any]] = {
    "stat": lambda folder, path, **_: folder.stat(path),
    "lstat": lambda folder, path, **_: folder.stat(path),
    "access": lambda folder, path, mode, **_: os.path.exists(path),
    "listdir": _listdir,
    "scandir": _Scan,
    "mkdir": lambda folder, path, mode=0, **_: folder.mkdir(path),
    "remove": lambda folder, path, **_: folder.remove(path),
    "unlink": lambda folder, path, **_: folder.remove(path),
    "chdir": lambda folder, path: folder.chdir(path),
    "getcwd": lambda folder: folder.current,
}
