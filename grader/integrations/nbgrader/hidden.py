"""Grades a notebook for its own test cells, as `nbgrader autograde` has just saved it.

It prints a line of JSON for the exercise that it is asked for, and for each one below that.
"""

import itertools
import json
import os
import sys
from pathlib import Path

from grader.classroom.draws import given_draws
from grader.classroom.folder import is_class, open_class
from grader.course import load_source_course
from grader.integrations.nbgrader.notebooks import for_the_judge, read_cells, verdict_text
from grader.integrations.nbgrader.template import recognise
from grader.judge.pool import JudgeConfig, grade_upload
from grader.submissions import Upload, read_path


def class_in(root: Path) -> Path:
    """The class folder of an nbgrader course. It is there for its secret seed."""
    return root if is_class(root) else root / "mlkata-class"


def draws_key(assignment: str) -> str:
    """The key of an nbgrader assignment's draws. No assignment of the class can have this name."""
    return f"nbgrader/{assignment}"


def _is_root(folder: Path) -> bool:
    """Whether this is the nbgrader course's folder. A class above it would have another seed."""
    signs = ("nbgrader_config.py", "gradebook.db")
    return is_class(class_in(folder)) or any((folder / name).exists() for name in signs)


def main(folder: Path, first: str, course: str) -> None:
    root = next(parent for parent in folder.parents if _is_root(parent))
    with open_class(class_in(root)) as classroom:
        place = load_source_course(root / course if course else None).folder
        config = JudgeConfig(place, classroom.seed, unconfined=True)
        # A course chooses which of the folders on the way is named after the assignment.
        keys = map(draws_key, reversed(folder.relative_to(root).parts))
        draws = next(filter(None, (given_draws(classroom.book, key) for key in keys)), {})
    files = read_path(folder).files
    modules = {path: files[path] for path in files if path.endswith(".py")}
    # A print in a check must not land among the answers.
    answers = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    for path in sorted(files.keys() - modules.keys()):
        cells = read_cells(files[path]) or []
        tests = [(recognise(cell.source), cell.points) for cell in cells if cell.is_test]
        points = {test.exercise: worth for test, worth in tests if test}
        if first not in points:
            continue
        upload = Upload({path: for_the_judge(cells)}, libraries=modules, draws=draws)
        for name in itertools.dropwhile(lambda name: name != first, points):
            verdict = grade_upload(config, upload, (name,)).marks[0].verdict
            score = None if verdict.status == "review" else verdict.credit * points[name]
            answer = {"id": name, "score": score, "text": verdict_text(name, verdict)}
            print(json.dumps(answer), file=answers, flush=True)
        return


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
