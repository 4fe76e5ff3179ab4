"""Times whole processes, and watches their memory."""

import contextlib
import os
import platform
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import psutil

MLKATA = [sys.executable, "-m", "grader"]
CORES = len(psutil.Process().cpu_affinity()) if sys.platform == "linux" else os.cpu_count() or 1

# nbgrader starts its kernels with the `python` on the PATH, and the environment may not be active.
os.environ["PATH"] = os.pathsep.join([os.path.dirname(sys.executable), *os.get_exec_path()])
# An installed package has its bytecode, so no tool is to compile itself again at each start.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


def machine() -> str:
    return f"{CORES} cores, {platform.machine()}, Python {platform.python_version()}"


def timed(command: Sequence[object], cwd: Path, ok: Sequence[int] = (0,)) -> tuple[float, str]:
    """The wall time of a command, and what it printed."""
    started = time.perf_counter()
    done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
    seconds = time.perf_counter() - started
    if done.returncode not in ok:
        sys.exit(f"{command} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
    return seconds, done.stdout


def medians(commands: Sequence[Sequence[object]], cwd: Path, rounds: int) -> list[float]:
    """Each command's median time. They take turns, so that a busy spell slows them all."""
    times = [[timed(command, cwd)[0] for command in commands] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def peak_megabytes(command: Sequence[object], cwd: Path) -> tuple[float, float]:
    """The most that the command's own process held, and that a worker did with its sandboxes."""
    process = psutil.Popen(list(map(str, command)), cwd=cwd, stdout=subprocess.DEVNULL)
    main = worker = 0
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            main = max(main, process.memory_info().rss)
            sizes = [child.memory_info().rss for child in process.children(recursive=True)]
            worker = max(worker, sum(sizes) // CORES)
        time.sleep(0.1)
    return main / 2**20, worker / 2**20
