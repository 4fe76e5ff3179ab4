"""The work on which a site's verdicts are compared with the native ones."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from grader.course.definitions import definitions_of
from grader.course.mistakes import known_mistakes
from grader.kinds.handouts import chapter_file

SECOND_SOLUTIONS = Path(__file__).parents[1] / "course" / "second_solutions"


class Trial(NamedTuple):
    name: str
    text: str
    """Of the chapter's file."""
    id: str
    is_right: bool | None
    """None for a derivation's other route, which may stop early."""


def chapter_trials(chapter) -> Iterator[Trial]:
    solved = chapter_file(chapter, chapter.exercises, solved=True)
    code = [item for item in chapter.exercises if item.kind == "code"]
    for exercise in chapter.exercises:
        yield Trial("solution", solved, exercise.id, True)
    for path in SECOND_SOLUTIONS.glob(f"{chapter.name}.py"):
        for exercise in code:
            yield Trial("second solution", path.read_text(encoding="utf-8"), exercise.id, True)
    for exercise in code:
        for mistake in known_mistakes(exercise):
            text = solved.replace(definitions_of(chapter)[exercise.id].text, mistake.source)
            yield Trial(mistake.name, text, exercise.id, False)
    for exercise in (item for item in chapter.exercises if item.kind == "derivation"):
        chains = [("route", lines, None) for lines in exercise.spec.get("routes", ())]
        chains += [("broken", lines, False) for lines in [exercise.spec.get("broken")] if lines]
        for name, lines, is_right in chains:
            yield Trial(name, f'{exercise.id} = r"""\n{lines}"""\n', exercise.id, is_right)
