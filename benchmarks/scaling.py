"""Time and memory of `grade` as the class grows. Arguments: the class sizes."""

import sys
import tempfile
import time
from pathlib import Path

from classes import HEADLINE, make_class
from measure import MLKATA, machine, peak_megabytes


def main() -> None:
    print(machine())
    for students in map(int, sys.argv[1:] or ["300", "3000"]):
        with tempfile.TemporaryDirectory() as name:
            make_class(Path(name, "work"), students)
            started = time.perf_counter()
            command = [*MLKATA, "grade", "work", "--only", ",".join(HEADLINE)]
            own, worker = peak_megabytes(command, Path(name))
            each = (time.perf_counter() - started) / students
            rows = (
                Path(name, "mlkata-class/grades.csv").read_text(encoding="utf-8").count("student")
            )
            assert rows >= students, "the class was not graded"
            print(
                f"{students:6} students  {each * 1000:5.1f} ms each  main process {own:4.0f} MB  "
                f"a worker with its sandboxes {worker:4.0f} MB"
            )


if __name__ == "__main__":
    main()
