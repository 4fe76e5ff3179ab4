"""Names what was refused. The kernel says no more than "Operation not permitted"."""

import errno
import functools
import os
import socket
import subprocess
import threading
from collections.abc import Callable
from typing import Any

_OPERATIONS: list[tuple[object, str, str]] = [
    (socket.socket, "__init__", "opening a network socket"),
    (socket, "getaddrinfo gethostbyname socketpair", "opening a network socket"),
    (subprocess.Popen, "__init__", "starting a process"),
    (os, "fork forkpty execv execve posix_spawn posix_spawnp system", "starting a process"),
    (os, "pipe", "opening a pipe to another process"),
    (os, "kill killpg", "signalling a process"),
    (threading.Thread, "start", "starting a thread"),
]


class _Refusal(PermissionError):
    what = ""


class _Unreadable(_Refusal, FileNotFoundError):
    """Also a FileNotFoundError, so that code which handles a missing file handles this."""


def refusal(what: str, *, is_missing: bool = False) -> PermissionError:
    error_type = _Unreadable if is_missing else _Refusal
    error = error_type(errno.EACCES, f"The sandbox refuses {what}")
    error.what = what
    return error


def what_was_refused(error: BaseException | None) -> str:
    """What the sandbox refused, even if a library has wrapped that in an error of its own."""
    for _ in range(10):  # a chain can be a loop
        if isinstance(error, _Refusal):
            return str(error.what)
        if isinstance(error, PermissionError) and isinstance(error.filename, str | os.PathLike):
            return f"access to {error.filename}"
        if isinstance(error, OSError | RuntimeError) and os.strerror(errno.EPERM) in str(error):
            return "a system call"  # compiled code made it, as it does to start a thread
        if error is None:
            break
        error = error.__cause__ or error.__context__
    return ""


def name_refused_operations() -> None:
    """Wrap calls that the kernel refuses, to word their errors. This guards nothing."""
    for owner, names, what in _OPERATIONS:
        for name in filter(functools.partial(hasattr, owner), names.split()):
            setattr(owner, name, _naming(getattr(owner, name), what))


def _naming(function: Callable[..., Any], what: str) -> Callable[..., Any]:
    @functools.wraps(function)
    def named(*args: Any, **kwargs: Any) -> Any:
        try:
            return function(*args, **kwargs)
        except (OSError, RuntimeError):
            raise refusal(what) from None

    return named
