"""The least that grading can cost: a fork a student, which runs their code on the cases.

Nothing is confined, compared or stored, and reading and compiling are left out of the time.
"""

import contextlib
import gc
import os
import sys
import time
import warnings
from pathlib import Path
from types import CodeType

import numpy.ma  # noqa: F401 (np.unique would import it in every fork)
from peer_checks import CASES, OutOfTime, result_of, run_tests, time_limit
from student_code import code_of


def run(program: CodeType) -> None:
    exec(program, answers := {})
    for name, cases in CASES.items():
        with contextlib.suppress(OutOfTime), time_limit(name):
            for function, args, script, *_ in cases:
                with contextlib.suppress(Exception):
                    result_of(answers, function, args, script)
            with contextlib.suppress(BaseException):  # pytest's failures are no Exception
                run_tests(name, answers)


def main() -> None:
    warnings.simplefilter("ignore")
    programs = [compile(code_of(path), "work", "exec") for path in Path(sys.argv[1]).iterdir()]
    with contextlib.suppress(Exception):
        exec(programs[0], {})  # so that the students' libraries are imported once
    cores = sorted(os.sched_getaffinity(0))
    gc.freeze()
    started = time.perf_counter()
    for seat, core in enumerate(cores):
        if os.fork() == 0:
            os.sched_setaffinity(0, {core})
            for program in programs[seat :: len(cores)]:
                if os.fork() == 0:
                    run(program)
                    os._exit(0)
                os.wait()
            os._exit(0)
    for _ in cores:
        os.wait()
    print(time.perf_counter() - started)


if __name__ == "__main__":
    main()
