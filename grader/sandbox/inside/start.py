"""Entry points: the fork server, and the process that is spawned where there is none."""

import gc
import os
import signal
import socket
import sys
import time
import warnings
from collections.abc import Callable
from typing import NoReturn

from grader.sandbox.inside import preload
from grader.sandbox.inside.channel import Descriptors
from grader.sandbox.inside.imports import Libraries
from grader.sandbox.inside.refusals import name_refused_operations
from grader.sandbox.inside.runner import Runner
from grader.sandbox.packages import Packages
from grader.sandbox.protocol import FORK_MESSAGE


def main(mode: str, packages: Packages, memory: int, library_paths: list[str]) -> None:
    warnings.simplefilter("ignore")
    os.chdir("/")  # the current folder may be a student's, with settings for a package in it
    preload.load_packages(packages, library_paths)
    # The collector would otherwise touch, and so copy, every page that a child inherits.
    gc.freeze()
    gc.enable()
    if mode == "spawned":
        _run_spawned(packages, memory, library_paths)
    control = socket.socket(fileno=os.dup(0))
    try:
        from grader.sandbox.inside import confinement

        sealed = mode == "sealed" or not confinement.has_landlock()
        preload.map_shared_libraries(packages)
        if sealed:
            preload.load_compiled_modules(library_paths)
        _restrict_imports(library_paths)
        confine = confinement.prepare(packages.paths, memory, library_paths, sealed=sealed)
    except Exception as error:
        sys.exit(f"{type(error).__name__}: {error}")
    _silence(0, 1, 2)
    name_refused_operations()
    gc.freeze()
    _serve_forks(control, confine)


def _serve_forks(control: socket.socket, confine: Callable[[], None]) -> NoReturn:
    children: set[int] = set()
    try:
        control.sendall(FORK_MESSAGE.pack(b"r", 0))
        while True:
            request, descriptors, _, _ = socket.recv_fds(control, FORK_MESSAGE.size, 1)
            letter, pid = FORK_MESSAGE.unpack(request)
            if letter == b"f":
                if (answer := os.fork()) == 0:
                    _run_forked(descriptors[0], confine)
                children.add(answer)
                os.close(descriptors[0])
            else:
                children.remove(pid)
                answer = _end(pid, has_hung_up=letter == b"h")
            control.sendall(FORK_MESSAGE.pack(letter, answer))
    finally:
        for pid in children:
            os.kill(pid, signal.SIGKILL)
        os._exit(0)


def _end(pid: int, has_hung_up: bool) -> int:
    """The exit code of a child that died by itself, or 0 for one that is killed here."""
    for _ in range(500 if has_hung_up else 0):
        dead, status = os.waitpid(pid, os.WNOHANG)
        if dead:
            return os.waitstatus_to_exitcode(status)
        time.sleep(0.002)
    os.kill(pid, signal.SIGKILL)
    os.waitpid(pid, 0)
    return 0


def _run_forked(channel: int, confine: Callable[[], None]) -> NoReturn:
    try:
        os.closerange(3, channel)
        os.closerange(channel + 1, 1024)
        confine()
        Runner(Descriptors(channel, channel), Libraries()).serve()
    finally:
        os._exit(1)


def _run_spawned(packages: Packages, memory: int, library_paths: list[str]) -> NoReturn:
    from grader.sandbox.inside import audit_hook

    incoming, outgoing = os.dup(0), os.dup(1)
    if sys.platform == "win32":
        import msvcrt

        for descriptor in (incoming, outgoing):
            msvcrt.setmode(descriptor, os.O_BINARY)
    _silence(0, 1, 2)
    _restrict_imports(library_paths)
    audit_hook.imitate_confinement(packages.paths, memory, library_paths)
    name_refused_operations()
    try:
        Runner(Descriptors(incoming, outgoing), Libraries()).serve()
    finally:
        os._exit(1)


def _restrict_imports(library_paths: list[str]) -> None:
    """Leave only Python's own modules and the allowed packages importable."""
    sys.path[:] = library_paths
    sys.argv[:] = [""]
    sys.dont_write_bytecode = True
    for name in list(sys.modules):
        if name.partition(".")[0] in ("grader", "msgspec", "landlock", "pyseccomp"):
            del sys.modules[name]
    one_thread = [name for name in os.environ if name.endswith("_THREADS")]
    os.environ.clear()
    for name in one_thread:
        os.putenv(name, "1")  # for a library that starts its threads at the first call


def _silence(*descriptors: int) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in descriptors:
        os.dup2(nowhere, descriptor)
    os.close(nowhere)
