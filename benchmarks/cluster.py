"""One class, graded on this machine's cores directly and through Dask. Prints what Dask costs."""

import argparse
import contextlib
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from classes import HEADLINE, make_class
from distributed import Client
from measure import CORES, MLKATA, machine, timed

from grader.classroom.folder import open_class

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@contextlib.contextmanager
def dask(*args: object) -> Iterator[None]:
    command = [sys.executable, "-m", "dask", *map(str, args), *LOOPBACK]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            yield
        finally:
            process.terminate()


@contextlib.contextmanager
def cluster(file: Path) -> Iterator[str]:
    """A scheduler, and a worker with a thread for each core. Yields the address."""
    with (
        dask("scheduler", "--port", 0, "--scheduler-file", file),
        dask("worker", "--scheduler-file", file, "--nthreads", CORES),
    ):
        with Client(scheduler_file=file) as client:
            client.wait_for_workers(1, timeout=120)
        yield json.loads(file.read_text())["address"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=3000)
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        make_class(folder / "work", options.students)
        with open_class(folder / "empty", create=True):
            pass  # every run starts from a copy, and so has the same seed

        def grade(*more: str) -> tuple[float, str]:
            shutil.rmtree(folder / "mlkata-class", ignore_errors=True)
            shutil.copytree(folder / "empty", folder / "mlkata-class")
            command = [*MLKATA, "grade", "work", "--only", ",".join(HEADLINE), "--json", *more]
            return timed(command, folder)

        local, spread = [], []
        for number in range(options.rounds):
            local.append(grade())
            with cluster(folder / f"scheduler{number}.json") as address:
                spread.append(grade("--cluster", address))
    if len({output for _, output in local + spread}) != 1:
        sys.exit("The runs' results differ.")
    here, there = (statistics.median(seconds for seconds, _ in runs) for runs in (local, spread))
    print(f"{options.students} students, {len(HEADLINE)} exercises, {machine()}")
    print(f"local      {here:6.1f} s")
    print(f"with Dask  {there:6.1f} s  {there / here - 1:+.0%}  (goal: at most +30%)")
    each = there * CORES / options.students
    print(
        f"The results are equal. 100,000 submissions need {each * 100_000 / 60:.0f} core-minutes."
    )


if __name__ == "__main__":
    main()
