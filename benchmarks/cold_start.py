"""A cold `check`, of one exercise and of the whole course, against the imports that it needs."""

import sys
import tempfile
from pathlib import Path

from measure import MLKATA, machine, medians, timed

SOLUTIONS = Path(__file__).parents[1] / "solutions"


def main() -> None:
    print(machine())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for title, options, imports, rounds, goal in [
            ("check entropy", ["--only", "entropy"], "numpy", 15, 5),
            ("check svd", ["--only", "svd"], "numpy", 15, 5),
            ("check, whole course", [], "numpy, sympy, pytest", 3, 30),
        ]:
            check = [*MLKATA, "check", SOLUTIONS, *options]
            timed(check, folder)  # fills the bytecode caches, as an install does
            ours, floor = medians(
                [check, [sys.executable, "-c", f"import {imports}"]], folder, rounds
            )
            print(
                f"{title:20} {ours:6.2f} s  {ours / floor:4.1f}x `import {imports}` (goal {goal}x)"
            )


if __name__ == "__main__":
    main()
