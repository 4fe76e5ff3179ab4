"""The time of the staff's pages and of the similarity report. Arguments: the class sizes."""

import statistics
import sys
import tempfile
from pathlib import Path

from classes import HEADLINE, make_class
from deadline_rush import page_seconds, serving
from measure import MLKATA, machine, timed

PAGES = {
    "the class": "/class/hw1",
    "marking, by question": "/class/hw1/mark",
    "one question's groups": "/class/hw1/mark/entropy",
    "the next answer": "/class/hw1/mark/entropy/next?of=right",
}


def main() -> None:
    print(machine())
    for students in map(int, sys.argv[1:] or ["300", "3000"]):
        with tempfile.TemporaryDirectory() as name:
            make_class(Path(name, "work"), students)
            terms = ["--assignment", "hw1", "--only", ",".join(HEADLINE)]
            grading = timed([*MLKATA, "grade", "work", *terms], Path(name))[0]
            comparing = timed([*MLKATA, "export", "--similarity"], Path(name))[0]
            print(f"{students} students, graded in {grading:.1f} s")
            print(
                f"  {'export --similarity':24} {comparing:.1f} s, {comparing / grading:.2f} of that"
            )
            with serving(Path(name)) as teacher:
                for title, path in PAGES.items():
                    first, *later = (page_seconds(teacher, path) for _ in range(6))
                    print(f"  {title:24} {first:.2f} s, then {statistics.median(later):.2f} s")


if __name__ == "__main__":
    main()
