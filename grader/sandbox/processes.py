"""Starts and ends sandboxed processes, and moves bytes to and from them without ever blocking."""

import contextlib
import json
import os
import queue
import select
import socket
import struct
import subprocess
import sys
import threading
from pathlib import Path
from typing import IO, Any, Protocol

from grader.errors import GraderFault, InputError
from grader.sandbox.deadline import Deadline
from grader.sandbox.packages import Packages, find_packages
from grader.sandbox.protocol import FORK_MESSAGE, MAX_MEMORY_BYTES

IS_BROWSER = sys.platform == "emscripten"
"""There are no processes or threads there, so the sandbox is `inline`."""

_CHUNK = 2**17
_BOOTSTRAP = """
import gc, json, sys
gc.disable()  # while it imports
mode, packages, memory, paths = json.loads(sys.argv[1])
library_paths = sys.path[:]
sys.path += paths
from grader.sandbox.inside.file_calls import intercept
intercept()
from grader.sandbox.inside.start import Packages, main
main(mode, Packages(*packages), memory, library_paths)
"""

ONE_THREAD = dict.fromkeys(
    ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


class NoSandbox(InputError):
    def __str__(self) -> str:
        return (
            f"Students' code cannot be confined here ({self.args[0]}). Grade on Linux with "
            "libseccomp (WSL or a container will do), or pass --no-sandbox to run it unconfined."
        )


class Process(Protocol):
    pid: int

    def write(self, data: bytearray) -> None:
        """Queue bytes for the process."""

    def read(self, timeout: float) -> bytes | None:
        """Some bytes, or b"" if the time ran out, or None once the process has hung up."""

    def end(self) -> int:
        """Kill the process, or return its exit code if it has died by itself."""


def require_confinement() -> None:
    """Refuse, naming the ways out, where other people's code cannot be confined."""
    if _chosen_mode() in ("spawned", "inline"):
        raise NoSandbox("the sandbox needs Linux")
    try:
        import pyseccomp  # noqa: F401
    except (ImportError, OSError, RuntimeError) as error:
        raise NoSandbox(str(error)) from None


def _chosen_mode() -> str:
    if IS_BROWSER:
        return "inline"
    mode = os.environ.get("MLKATA_SANDBOX") or "landlock"
    if mode not in ("landlock", "sealed", "spawned"):
        raise InputError(f"MLKATA_SANDBOX is {mode!r}. Set it to landlock, sealed or spawned.")
    return mode if sys.platform == "linux" else "spawned"


class Launcher:
    """Starts sandboxed processes. Creating it starts the fork server, which loads meanwhile.

    `trusted` allows an unconfined process where the system offers nothing better. `memory` is what
    a student's code may use, in bytes.
    """

    def __init__(
        self, packages: tuple[str, ...], *, trusted: bool, memory: int = MAX_MEMORY_BYTES
    ) -> None:
        # A site fetches a package when it is imported, and tells of those that it lacks.
        self.installed = find_packages(("numpy",) if IS_BROWSER else packages, _search_path())
        self.packages, self._trusted, self._mode = packages, trusted, _chosen_mode()
        self._memory = memory
        self.deadline: Deadline | None = None
        """The deadline of the current grading, which all its sandboxes share."""
        is_forking = self._mode not in ("spawned", "inline")
        if not (is_forking or trusted):
            require_confinement()
        self._fork_server = _ForkServer(self._mode, self.installed, memory) if is_forking else None

    def launch(self) -> Process:
        if self._fork_server is None:
            return _Spawned(self.installed, self._memory)
        if self._fork_server.has_died():
            self._fork_server.close()
            self._fork_server = _ForkServer(self._mode, self.installed, self._memory)
        if not (problem := self._fork_server.wait_until_ready()):
            return _Forked(self._fork_server)
        if not self._trusted:
            raise NoSandbox(problem)
        self.close()
        return self.launch()

    def share_core(self, core: int) -> None:
        """Keep this process and its sandboxes on one core."""
        if sys.platform == "linux" and self._fork_server is not None:
            with contextlib.suppress(OSError):
                os.sched_setaffinity(self._fork_server.pid, {core})
                os.sched_setaffinity(0, {core})

    def close(self) -> None:
        if self._fork_server is not None:
            self._fork_server.close()
            self._fork_server = None


def _environment() -> dict[str, str]:
    """A sandbox's environment: only the variables by which Python and numpy find
    their libraries.
    """
    # Windows looks for libraries along PATH, and conda keeps MKL there.
    search = ("PATH", "SYSTEMROOT") if sys.platform == "win32" else ("LD_LIBRARY_PATH",)
    kept = {
        name: value
        for name, value in os.environ.items()
        if name in (*search, "PYTHONHOME") or name.startswith(("OPENBLAS_", "DYLD_"))
    }
    return kept | ONE_THREAD | {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}


def _search_path() -> tuple[str, ...]:
    """`sys.path` without the current folder, which may be a student's with a numpy.py in it."""
    own = str(Path(__file__).parents[2])
    paths = [
        path for path in sys.path if path == own or os.path.isabs(path) and path != os.getcwd()
    ]
    return (*map(os.path.normpath, paths), own)


def _start_python(
    mode: str, packages: Packages, memory: int, **streams: Any
) -> subprocess.Popen[bytes]:
    """A new interpreter that inherits nothing: no memory, no secret in its environment."""
    settings = json.dumps([mode, packages, memory, _search_path()])
    return subprocess.Popen(
        # On Windows a venv's python.exe only starts the real one, which is the one to measure.
        [getattr(sys, "_base_executable", sys.executable), "-S", "-P", "-c", _BOOTSTRAP, settings],
        env=_environment(),
        start_new_session=True,  # Ctrl-C must not look like a student's crash
        **streams,
    )


class _ForkServer:
    """The small process that forks sandboxes. It never sees what they are sent."""

    def __init__(self, mode: str, packages: Packages, memory: int) -> None:
        self._control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self._process = _start_python(
                mode,
                packages,
                memory,
                stdin=theirs,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
            )
        self.pid = self._process.pid
        self._problem: str | None = None
        self._hang_up = select.poll()
        self._hang_up.register(self._control, select.POLLIN)

    def has_died(self) -> bool:
        """Whether its socket has closed. A forked worker cannot wait for its exit code."""
        return self._problem == "" and bool(self._hang_up.poll(0))

    def wait_until_ready(self) -> str:
        """Returns what went wrong, if anything did."""
        if self._problem is None:
            assert self._process.stderr is not None
            error_lines = self._process.stderr.read().decode(errors="replace").splitlines()
            self._problem = (
                "" if self._control.recv(FORK_MESSAGE.size) else ["it died", *error_lines][-1]
            )
        return self._problem

    def request(self, letter: bytes, pid: int = 0, *descriptors: int) -> int:
        try:
            socket.send_fds(self._control, [FORK_MESSAGE.pack(letter, pid)], descriptors)
            return int(FORK_MESSAGE.unpack(self._control.recv(FORK_MESSAGE.size))[1])
        except (OSError, struct.error) as error:
            raise GraderFault("The sandbox's parent process has gone.") from error

    def close(self) -> None:
        self._control.close()
        self._process.kill()
        self._process.communicate()


class _Forked:
    def __init__(self, fork_server: _ForkServer) -> None:
        self._fork_server = fork_server
        self._socket, theirs = socket.socketpair()
        with theirs:
            self.pid = fork_server.request(b"f", 0, theirs.fileno())
        self._socket.setblocking(False)
        self._unsent = bytearray()
        self._events = select.poll()
        self._hung_up = False

    def write(self, data: bytearray) -> None:
        self._unsent += data

    def read(self, timeout: float) -> bytes | None:
        try:
            while self._unsent:
                try:
                    del self._unsent[: self._socket.send(self._unsent)]
                except BlockingIOError:
                    if not self._is_ready(select.POLLOUT, timeout):
                        return b""
            self._is_ready(select.POLLIN, timeout)
            data = self._socket.recv(_CHUNK)
        except BlockingIOError:
            return b""
        except ConnectionError:
            data = b""
        self._hung_up = not data
        return data or None

    def _is_ready(self, event: int, timeout: float) -> bool:
        self._events.register(self._socket, event)
        return bool(self._events.poll(timeout * 1000))

    def end(self) -> int:
        with self._socket:
            return self._fork_server.request(b"h" if self._hung_up else b"k", self.pid)


class _Spawned:
    """A sandbox that is started with pipes and threads, which every system has."""

    def __init__(self, packages: Packages, memory: int) -> None:
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        self._process = _start_python(
            "spawned", packages, memory, stdin=pipe, stdout=pipe, stderr=nowhere
        )
        self.pid = self._process.pid
        self._unsent: queue.Queue[bytes | bytearray] = queue.Queue()
        self._received: queue.Queue[bytes | None] = queue.Queue(maxsize=16)
        self._hung_up = False
        threading.Thread(target=self._send, args=[self._process.stdin], daemon=True).start()
        threading.Thread(target=self._receive, args=[self._process.stdout], daemon=True).start()

    def write(self, data: bytearray) -> None:
        self._unsent.put(data)

    def read(self, timeout: float) -> bytes | None:
        try:
            data = self._received.get(timeout=timeout)
        except queue.Empty:
            return b""
        self._hung_up = data is None
        return data

    def end(self) -> int:
        code = 0
        if self._hung_up:
            with contextlib.suppress(subprocess.TimeoutExpired):
                code = self._process.wait(1)
        self._process.kill()
        self._unsent.put(b"")
        while not self._hung_up and self.read(1) != b"":
            pass
        self._process.wait()
        return code

    def _send(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while data := self._unsent.get():
                pipe.write(data)
                pipe.flush()

    def _receive(self, pipe: IO[bytes]) -> None:
        with contextlib.suppress(OSError), pipe:
            while data := os.read(pipe.fileno(), _CHUNK):
                self._received.put(data)
        self._received.put(None)
