"""Makes a class whose right grades are known, and in which no two answers are alike.

Each answer has a line with a number of its student's own. So answers differ even without their
comments and the names of their variables, and no verdict on one can serve for another.
"""

import ast
import base64
import json
import random
import re
import textwrap
from pathlib import Path

from answers import CHAINS, OWN_LINES, RIGHT, VARIABLES, WRONG, WRONG_ENDS

from grader.course import Chapter, Course, Exercise, load_course
from grader.course.mistakes import known_mistakes
from grader.kinds.handouts import chapter_file, chapter_files, exercise_text
from grader.submissions import Submission, read_path

HEADLINE = [*RIGHT, *CHAINS]
STUB_BODY = "    raise NotImplementedError\n"
Passes = dict[str, dict[str, bool]]
"""For each student, which answers are right."""


def make_class(folder: Path, students: int, seed: int = 0, share_wrong: float = 0.2) -> Passes:
    """Write a folder a student, and return which answers of each are right."""
    exercises = load_course().select(HEADLINE)
    handed_out = chapter_files(exercises, solved=False)
    stubs = {exercise.id: exercise_text(exercise, solved=False) for exercise in exercises}
    rng = random.Random(seed)
    truth = {}
    for number in range(students):
        student = f"student{number:05}"
        truth[student] = {exercise.id: rng.random() >= share_wrong for exercise in exercises}
        (folder / student).mkdir(parents=True)
        for name, text in handed_out.items():
            if name.endswith(".py"):
                for exercise in exercises:
                    stub = stubs[exercise.id]
                    if stub in text:
                        is_right = truth[student][exercise.id]
                        text = text.replace(stub, _filled(exercise, stub, is_right, number, rng))
                (folder / student / Path(name).name).write_text(text, encoding="utf-8")
    return truth


def make_chapter_class(
    folder: Path, chapter: Chapter, students: int, seed: int = 0, share_wrong: float = 0.2
) -> Passes:
    """The same for all the code of a chapter. An answer is the solution or a known mistake."""
    exercises = [item for item in chapter.exercises if item.id in chapter.code_ids]
    solution = chapter_file(chapter, exercises, solved=True)
    mistakes = {exercise.id: known_mistakes(exercise) for exercise in exercises}
    rng = random.Random(seed)
    truth = {}
    for number in range(students):
        student, text = f"student{number:05}", solution
        truth[student] = {x: rng.random() >= share_wrong or not mistakes[x] for x in mistakes}
        for exercise in exercises:
            answer = right = exercise_text(exercise, solved=True)
            if not truth[student][exercise.id]:
                answer = rng.choice(mistakes[exercise.id]).source
            text = text.replace(right, _made_distinct(exercise, answer, number))
        (folder / student).mkdir(parents=True)
        (folder / student / f"{chapter.name}.py").write_text(text, encoding="utf-8")
    return truth


def wrong_grades(
    passes: Passes, truth: Passes, work: Path, course: Course, *, is_peer: bool
) -> list[str]:
    wrong = []
    for student, verdicts in passes.items():
        right, submission = truth[student], Submission(read_path(work / student), course.ids)
        for name in [name for name in right if verdicts[name] != right[name]]:
            # The peers charge a slip again in whatever calls it. And two known mistakes may cancel:
            # a `cart` that takes the largest of an inverted `gini` is right.
            slips = [other for other in right if other != name and not right[other]]
            is_own = not any(submission.calls(name, other) for other in slips)
            if is_own or (not is_peer and (right[name] or name in HEADLINE)):
                wrong.append(f"{name} of {student}")
    return wrong


def as_notebooks(folder: Path) -> None:
    """Turn each file into a notebook with a cell an answer, and a picture of 100 KB."""
    rng = random.Random(0)
    for path in sorted(folder.glob("*/*.py")):
        picture = {"image/png": base64.b64encode(rng.randbytes(75_000)).decode()}
        cells = [
            {"cell_type": "code", "source": text.splitlines(keepends=True), "outputs": []}
            for text in path.read_text("utf-8").split("\n\n\n")
        ]
        cells[-1]["outputs"] = [{"output_type": "display_data", "data": picture, "metadata": {}}]
        path.with_suffix(".ipynb").write_text(json.dumps({"cells": cells}, indent=1))
        path.unlink()


def _filled(exercise: Exercise, stub: str, is_right: bool, number: int, rng: random.Random) -> str:
    if exercise.kind == "derivation":
        lines = [rng.choice(ways) for ways in CHAINS[exercise.id]]
        lines[-1] = lines[-1] if is_right else rng.choice(WRONG_ENDS[exercise.id])
        after, own = OWN_LINES[exercise.id]
        lines.insert(after + 1, own.replace("<n>", str(number + 2)))
        spaced = [
            line.replace(" ", " " * rng.choice([1, 1, 2]), rng.randint(0, 4)) for line in lines
        ]
        return stub.replace('r"""\n', 'r"""\n' + "\n".join(spaced))
    names = {key: rng.choice(options) for key, options in VARIABLES.items()}
    body = textwrap.dedent(rng.choice((RIGHT if is_right else WRONG)[exercise.id])).strip()
    body = re.sub(r"<(\w+)>", lambda match: names[match[1]], body)
    filled = stub.replace(STUB_BODY, textwrap.indent(body, "    ") + "\n")
    return _made_distinct(exercise, filled, number)


def _made_distinct(exercise: Exercise, answer: str, number: int) -> str:
    """With a line that changes no result: in each function and method, or after the variables."""
    if exercise.id in exercise.chapter.variables:
        return f"{answer.rstrip()}\n{exercise.id} = ({exercise.id}, {number})[0]\n"
    top = ast.parse(answer).body
    nodes = [x for node in top for x in (node.body if isinstance(node, ast.ClassDef) else [node])]
    lines = answer.splitlines(keepends=True)
    for function in (node for node in reversed(nodes) if isinstance(node, ast.FunctionDef)):
        last = function.body[-1]
        lines.insert(last.lineno - 1, f"{' ' * last.col_offset}student_number = {number}\n")
    return "".join(lines)
