"""Grades the one submission under Gradescope's folder. `run_autograder` starts this."""

import dataclasses
import json
import sys
from collections.abc import Sequence
from pathlib import Path

import msgspec

from grader.course import Exercise, load_course
from grader.files import write_atomically
from grader.integrations.gradescope.results import results
from grader.integrations.gradescope.terms import TERMS_FILE, AutograderTerms, days_late
from grader.judge.judge import Judge
from grader.results import Verdict
from grader.sandbox.processes import Launcher
from grader.submissions import Submission, read_path

# Gradescope's smallest container has 384 MB. Code that fills memory must meet its own limit before
# the container's, which would end the grader too.
_STUDENTS_MEMORY = 160 * 2**20


def run(root: Path) -> None:
    """Writes results.json after each chapter, so that what is done survives a kill."""
    source = root / "source"
    terms = msgspec.json.decode((source / TERMS_FILE).read_bytes(), type=AutograderTerms)
    late = days_late(terms, root / "submission_metadata.json")
    teaching = load_course(source if (source / "course").is_dir() else None)
    upload = dataclasses.replace(read_path(root / "submission"), draws=terms.draws)
    submission = Submission(upload, teaching.ids)
    graded: dict[str, Verdict] = {}
    public: dict[str, Verdict] = {}
    launcher = Launcher(teaching.packages, trusted=False, memory=_STUDENTS_MEMORY)
    with (
        Judge(teaching, launcher, terms.seed, own_work=False) as on_all_cases,
        Judge(load_course(source / "public"), launcher, b"", own_work=False) as in_public,
    ):
        for judge, verdicts in ((on_all_cases, graded), (in_public, public)):
            for exercises in _by_chapter(judge.course.select(terms.points)):
                marks = judge.grade(submission, exercises).marks
                verdicts |= {mark.id: mark.verdict for mark in marks}
                text = json.dumps(results(terms, graded, public, late), indent=2)
                write_atomically(root / "results" / "results.json", text.encode())
    for name, verdict in graded.items():
        if verdict.detail:
            print(f"{name}: {verdict.detail}\n")  # Only the course's staff see what is printed.


def _by_chapter(exercises: Sequence[Exercise]) -> list[list[Exercise]]:
    chapters = dict.fromkeys(exercise.chapter for exercise in exercises)
    return [[item for item in exercises if item.chapter == chapter] for chapter in chapters]


if __name__ == "__main__":
    run(Path(sys.argv[1]))
