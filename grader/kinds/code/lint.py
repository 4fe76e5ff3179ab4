"""The faults of a code exercise that show without running it."""

import ast
from collections.abc import Iterator

from grader.course import Exercise
from grader.course.definitions import definitions_of
from grader.course.findings import Advice
from grader.course.mistakes import known_mistakes
from grader.course.settings import place


def findings(exercise: Exercise) -> Iterator[str]:
    yield from _undeclared_uses(exercise)
    yield from _broken_mistakes(exercise)


def _undeclared_uses(exercise: Exercise) -> Iterator[str]:
    functions = definitions_of(exercise.chapter)
    function = functions[exercise.id]
    known = {exercise.id, *function.parameters, *(item.id for item in exercise.helpers)}
    calls = (node for node in ast.walk(ast.parse(function.text)) if type(node) is ast.Call)
    called = {call.func.id for call in calls if type(call.func) is ast.Name}
    for name in sorted((called & functions.keys()) - known):
        yield Advice(
            f"{exercise.place}: {exercise.id} calls {name}, so a slip there would cost twice. "
            f"Add it to `uses` under [{exercise.id}] in exercises.toml."
        )


def _broken_mistakes(exercise: Exercise) -> Iterator[str]:
    for mistake in known_mistakes(exercise):
        try:
            ast.parse(mistake.source)
        except SyntaxError as error:
            yield (
                f"{place(mistake.file, exercise.id, mistake.name)}: this edit is no Python: "
                f"{error.msg} in `{(error.text or '').strip()}`. Mend it."
            )
