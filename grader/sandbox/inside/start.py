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
from collections.abc import Callable, Iterable, Iterator
from importlib.machinery import EXTENSION_SUFFIXES
from typing import NoReturn

import numpy as np

from grader.sandbox.inside.runner import Runner
from grader.sandbox.protocol import ORDER

# Loaded once, here, so that no student pays for them. The last ones link to system libraries,
# which a confined process cannot open.
_COMMON = """collections copy dataclasses fractions functools heapq itertools math operator random
    statistics typing numpy.linalg numpy.ma numpy.random bz2 ctypes hashlib lzma zlib""".split()  # noqa: SIM905
_NOT_FOR_EXERCISES = ("_test", "_tkinter", "_curses", "_ctypes_test", "_xx", "xx", "readline")
_NOT_LIBRARY = {"test", "tests", "testing", "conftest", "distutils", "f2py", "__pycache__"}


def main(mode: str, packages: list[str], memory: int, library_paths: list[str]) -> None:
    warnings.simplefilter("ignore")
    _import_all([*packages, *_COMMON])
    # numpy's own late imports are light, and work under confinement.
    _import_all(name for package in packages if package != "numpy" for name in _parts(package))
    _load_kernels()
    # The collector would otherwise touch, and so copy, every page that a child inherits.
    gc.freeze()
    gc.enable()
    if mode == "spawned":
        _run_spawned(packages, memory, library_paths)
    control = socket.socket(fileno=os.dup(0))
    try:
        from grader.sandbox.inside import confinement

        sealed = mode == "sealed" or not confinement.has_landlock()
        if sealed:
            _import_all(_compiled_modules(library_paths))
        _forget_the_installation(library_paths)
        confine = confinement.prepare(packages, memory, library_paths, sealed=sealed)
    except Exception as error:
        sys.exit(f"{type(error).__name__}: {error}")
    _silence(0, 1, 2)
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


def _run_spawned(packages: list[str], memory: int, library_paths: list[str]) -> NoReturn:
    from grader.sandbox.inside import audit_hook

    incoming, outgoing = os.dup(0), os.dup(1)
    if sys.platform == "win32":
        import msvcrt

        for descriptor in (incoming, outgoing):
            msvcrt.setmode(descriptor, os.O_BINARY)
    _silence(0, 1, 2)
    _forget_the_installation(library_paths)
    audit_hook.imitate_confinement(packages, memory, library_paths)
    try:
        Runner(incoming, outgoing, sealed=False).serve()
    finally:
        os._exit(1)


def _import_all(names: Iterable[str]) -> None:
    for name in names:
        # An optional part of a package may refuse in any way.
        with contextlib.suppress(Exception):
            importlib.import_module(name)


def _load_kernels() -> None:
    """MKL, which conda's numpy may use, opens a library at the first call of each kind."""
    square = np.eye(128) + 1
    np.linalg.eigh(square @ square)
    np.exp(square), np.log(square), np.fft.fft(square)


def _parts(package: str) -> Iterator[str]:
    """A package's public sub-packages, and its compiled modules at any depth.

    Imported later, they would cost a student's time, start threads or need a file opened.
    """
    for root in getattr(sys.modules.get(package), "__path__", []):
        for folder, inner, files in os.walk(root):
            inner[:] = sorted(set(filter(str.isidentifier, inner)) - _NOT_LIBRARY)
            name = package + folder.removeprefix(root).replace(os.sep, ".")
            if "__init__.py" in files and "._" not in name:
                yield name
            for file in sorted(files):
                if file.endswith(tuple(EXTENSION_SUFFIXES)) and "test" not in file:
                    yield f"{name}.{file.partition('.')[0]}"


def _compiled_modules(library_paths: list[str]) -> list[str]:
    """What to import now, because a shared library cannot be sent over the channel later."""
    compiled = [path for path in library_paths if path.endswith("lib-dynload")]
    names = [module.name for module in pkgutil.iter_modules(compiled)]
    names += [
        f"numpy.{part.name}"
        for part in pkgutil.iter_modules(sys.modules["numpy"].__path__)
        if part.ispkg and not (part.name.startswith("_") or part.name in _NOT_LIBRARY)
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
    one_thread = [name for name in os.environ if name.endswith("_THREADS")]
    os.environ.clear()
    for name in one_thread:
        os.putenv(name, "1")  # for a library that starts its threads at the first call


def _silence(*descriptors: int) -> None:
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in descriptors:
        os.dup2(nowhere, descriptor)
    os.close(nowhere)
