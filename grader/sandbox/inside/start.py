"""Entry points: the small parent that forks sandboxes, and the process spawned in its place."""

import contextlib
import gc
import importlib
import os
import pkgutil
import signal
import socket
import sys
import time
import warnings
from collections.abc import Callable
from typing import NoReturn

from grader.sandbox.inside.runner import Runner
from grader.sandbox.protocol import ORDER

# Loaded once, here, so that no student pays for them. The last ones link to system libraries,
# which a confined process cannot open.
_COMMON = """collections copy dataclasses fractions functools heapq itertools math operator random
    statistics typing numpy.linalg numpy.ma numpy.random bz2 ctypes hashlib lzma zlib""".split()  # noqa: SIM905
_NOT_FOR_EXERCISES = ("_test", "_tkinter", "_curses", "_ctypes_test", "_xx", "xx", "readline")


def main(mode: str, packages: list[str], library_paths: list[str]) -> None:
    warnings.simplefilter("ignore")
    _import_all([*packages, *_COMMON])
    if mode == "spawned":
        _run_spawned(packages, library_paths)
    control = socket.socket(fileno=os.dup(0))
    try:
        from grader.sandbox.inside import confinement

        sealed = mode == "sealed" or not confinement.has_landlock()
        if sealed:
            _import_all(_compiled_modules(packages, library_paths))
        _forget_the_installation(library_paths)
        confine = confinement.prepare(packages, library_paths, sealed=sealed)
    except Exception as error:
        sys.exit(f"{type(error).__name__}: {error}")
    _silence(0, 1, 2)
    # The collector would otherwise touch, and so copy, every page that a child inherits.
    gc.freeze()
    _fork_on_order(control, confine, sealed)


def _fork_on_order(control: socket.socket, confine: Callable[[], None], sealed: bool) -> NoReturn:
    children: set[int] = set()
    try:
        control.sendall(ORDER.pack(b"r", 0))
        while True:
            order, descriptors, _, _ = socket.recv_fds(control, ORDER.size, 1)
            letter, pid = ORDER.unpack(order)
            if letter == b"f":
                if (answer := os.fork()) == 0:
                    _run_forked(descriptors[0], confine, sealed)
                children.add(answer)
                os.close(descriptors[0])
            else:
                children.remove(pid)
                answer = _end(pid, has_hung_up=letter == b"h")
            control.sendall(ORDER.pack(letter, answer))
    finally:
        for pid in children:
            os.kill(pid, signal.SIGKILL)
        os._exit(0)


def _end(pid: int, has_hung_up: bool) -> int:
    """The exit code of a child that died by itself, or 0 for one that is killed here."""
    for _ in range(500 * has_hung_up):
        dead, status = os.waitpid(pid, os.WNOHANG)
        if dead:
            return os.waitstatus_to_exitcode(status)
        time.sleep(0.002)
    os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)
    return 0


def _run_forked(channel: int, confine: Callable[[], None], sealed: bool) -> NoReturn:
    try:
        os.closerange(3, channel)
        os.closerange(channel + 1, 1024)
        confine()
        Runner(channel, channel, sealed).serve()
    finally:
        os._exit(1)


def _run_spawned(packages: list[str], library_paths: list[str]) -> NoReturn:
    from grader.sandbox.inside import courtesy

    incoming, outgoing = os.dup(0), os.dup(1)
    if sys.platform == "win32":
        import msvcrt

        for descriptor in (incoming, outgoing):
            msvcrt.setmode(descriptor, os.O_BINARY)
    _silence(0, 1, 2)
    _forget_the_installation(library_paths)
    courtesy.imitate_confinement(packages, library_paths)
    try:
        Runner(incoming, outgoing, sealed=False).serve()
    finally:
        os._exit(1)


def _import_all(names: list[str]) -> None:
    for name in names:
        with contextlib.suppress(ImportError):
            importlib.import_module(name)


def _compiled_modules(packages: list[str], library_paths: list[str]) -> list[str]:
    """What to import now, because a shared library cannot be sent over the channel later."""
    compiled = [path for path in library_paths if path.endswith("lib-dynload")]
    names = [module.name for module in pkgutil.iter_modules(compiled)]
    for package in packages:
        parts = pkgutil.iter_modules(getattr(sys.modules.get(package), "__path__", []))
        names += [
            f"{package}.{part.name}"
            for part in parts
            if part.ispkg and not part.name.startswith(("_", "test", "distutils", "f2py"))
        ]
    return [name for name in names if not name.startswith(_NOT_FOR_EXERCISES)]


def _forget_the_installation(library_paths: list[str]) -> None:
    """Leave only Python's own modules and the allowed packages importable."""
    sys.path[:] = library_paths
    sys.argv[:] = [""]
    sys.dont_write_bytecode = True
    for name in list(sys.modules):
        if name.partition(".")[0] in ("grader", "msgspec", "landlock", "pyseccomp"):
            del sys.modules[name]
    os.environ.clear()


def _silence(*descriptors: int) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in descriptors:
        os.dup2(nowhere, descriptor)
    os.close(nowhere)
