"""Reads a release's draws from the statements in its files, the only place that has them."""

import dataclasses
import re

from grader.course import Exercise
from grader.course.questions import PLACEHOLDER, Draw
from grader.errors import InputError
from grader.kinds import kind_of
from grader.kinds.questions.draws import is_drawn
from grader.kinds.questions.question import Question
from grader.submissions import Submission


def with_stated_draw(work: Submission, exercise: Exercise) -> Exercise:
    """Of `work` it takes the draw's name and values alone, never an answer or a remark."""
    if not (is_drawn(exercise) and isinstance(kind := kind_of(exercise), Question)):
        return exercise
    for section in kind.sections(work, exercise):
        for in_notebook in (False, True):
            parts = (
                exercise.spec["statement"],
                *kind.instructions(exercise, in_notebook=in_notebook),
            )
            found = re.search(_pattern("\n".join(parts)), section.statement, re.DOTALL)
            if found and len(section.draws) == 1:
                values = dict(zip(PLACEHOLDER.findall(parts[0]), found.groups(), strict=True))
                return dataclasses.replace(exercise, draw=Draw(min(section.draws), values, 0, {}))
    raise InputError(f"The statement of {exercise.id} is not as released. Unzip the release anew.")


def _pattern(template: str) -> str:
    """Lines may have been broken at other places."""
    texts = PLACEHOLDER.split(template)[::2]
    return r"\s*(.+?)\s*".join(r"\s*".join(map(re.escape, text.split())) for text in texts)
