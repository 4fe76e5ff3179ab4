"""Refuses, in a spawned process or a browser, what the kernel refuses in a confined one.

It keeps the verdicts the same on every system. It is no security boundary.
"""

import errno
import os
import sys
import threading
from collections.abc import Callable
from typing import Any

from grader.sandbox.inside.memory import limit_memory
from grader.sandbox.inside.readable_paths import readable_paths

_REFUSED = (
    *("socket.", "subprocess.", "shutil.", "_thread.start", "_winapi.", "signal.pthread_kill"),
    *("os.ch", "os.exec", "os.fork", "os.kill", "os.link", "os.mkdir", "os.posix_spawn"),
    *("os.remove", "os.rename", "os.rmdir", "os.spawn", "os.startfile", "os.symlink"),
    *("os.system", "os.truncate", "os.utime", "resource.setrlimit", "sqlite3.connect"),
)
_BEYOND_READING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC


def imitate_confinement(package_paths: list[str], memory: int, library_paths: list[str]) -> None:
    limit_memory(memory)
    sys.addaudithook(audit := refusing(package_paths, library_paths))
    # Python 3.11 raises no event for a new thread.
    threading.Thread.start = lambda self: audit("_thread.start", ())  # type: ignore[method-assign]


def refusing(package_paths: list[str], library_paths: list[str]) -> Callable[[str, Any], None]:
    readable = tuple(path + os.sep for path in readable_paths(package_paths, library_paths))

    def may_read(path: Any) -> bool:
        if isinstance(path, int):
            return True
        return (os.path.abspath(os.fsdecode(path or ".")) + os.sep).startswith(readable)

    def audit(event: str, details: tuple[Any, ...]) -> None:
        if event == "open":
            allowed = may_read(details[0]) and not details[2] & _BEYOND_READING
        elif event in ("os.listdir", "os.scandir"):
            allowed = details[0] in library_paths or may_read(details[0])
        else:
            allowed = not event.startswith(_REFUSED)
        if not allowed:
            named = [item for item in details[:1] if isinstance(item, str | os.PathLike)]
            raise PermissionError(errno.EPERM, os.strerror(errno.EPERM), *named)

    return audit
