"""Runs a question's generator.

A draw's name is its seed and a digest of its values. So the name in a learner's file is enough to
make the draw again, and to notice that the generator has changed.
"""

import dataclasses
import functools
import hashlib
import importlib
import re
import secrets
from collections.abc import Callable
from typing import Any

from grader.course import Chapter, Exercise, load_course
from grader.course.modules import module_name
from grader.course.parsing import suggest
from grader.course.questions import GENERATORS, PLACEHOLDER, Draw, is_finite
from grader.errors import InputError, explain

_SEED_DIGITS = 10
_NAME = re.compile(r"[0-9a-f]{16}")
_TRIES = 20


def is_drawn(exercise: Exercise) -> bool:
    return bool(exercise.spec.get("generator") or exercise.spec.get("drawn"))


def with_draw(exercise: Exercise, draw: Draw | None = None) -> Exercise:
    """The exercise with `draw`, or else with the draw that it has, or else with that of seed 0."""
    if not is_drawn(exercise):
        return exercise
    return dataclasses.replace(exercise, draw=draw or exercise.draw or draw_of(exercise, 0))


def statement_of(exercise: Exercise) -> str:
    statement: str = exercise.spec["statement"]
    if (draw := exercise.draw) is None:
        return statement
    return PLACEHOLDER.sub(lambda found: draw.values.get(found[1], found[0]), statement)


def fresh(exercise: Exercise, unlike: Draw | None = None) -> Draw:
    for _ in range(_TRIES):
        draw = draw_of(exercise, secrets.randbits(4 * _SEED_DIGITS))
        if unlike is None or draw.values != unlike.values:
            break
    return draw


def reproduced(exercise: Exercise, name: str) -> Draw | None:
    """The draw of that name, if today's generator makes it."""
    if not _NAME.fullmatch(name):
        return None
    draw = draw_of(exercise, int(name[:_SEED_DIGITS], 16))
    return draw if draw.name == name else None


def draw_of(exercise: Exercise, seed: int) -> Draw:
    import numpy as np

    from grader.checks.time_limit import with_time_limit

    if exercise.spec.get("released"):
        raise InputError(
            f"A release cannot draw the numbers of {exercise.id}. "
            "Copy the question from the assignment as you got it."
        )
    generator = _generator(exercise.chapter, exercise.id, exercise.spec["generator"])
    try:
        made = with_time_limit(generator, np.random.default_rng(seed))
    except (Exception, SystemExit) as error:
        raise fault_in(exercise, f"fails with {explain(error)}. Mend it") from None
    if not (isinstance(made, dict) and isinstance(made.get("mistakes", {}), dict)):
        raise fault_in(exercise, 'must return a dict, such as {"r": 2, "answer": 12.57}')
    values = {str(key): _plain(value) for key, value in made.items() if key != "mistakes"}
    answer = values.pop("answer", None)
    mistakes = {name: _plain(value) for name, value in made.get("mistakes", {}).items()}
    _validate(exercise, values, answer, mistakes)
    shown = {key: str(value) for key, value in sorted(values.items())}
    digest = hashlib.sha256(ascii([exercise.id, shown]).encode()).hexdigest()
    return Draw(f"{seed:0{_SEED_DIGITS}x}{digest[:6]}", shown, answer, mistakes)


def fault_in(exercise: Exercise, fault: str) -> InputError:
    name = exercise.spec["generator"]
    path = exercise.chapter.files(GENERATORS)[-1]
    code = getattr(_generator(exercise.chapter, exercise.id, name), "__code__", None)
    line = code.co_firstlineno if code else 1
    return InputError(f"{path}:{line}: {name}, the generator of {exercise.id}, {fault}.")


def _validate(
    exercise: Exercise, values: dict[str, Any], answer: Any, mistakes: dict[str, Any]
) -> None:
    if not is_finite(answer):
        raise fault_in(exercise, f'gives the answer {answer!r}. Return a number under "answer"')
    if answer % 1 and "tolerance" not in exercise.spec:
        raise fault_in(exercise, f"gives the answer {answer}. Give the question a `tolerance`")
    for name in PLACEHOLDER.findall(exercise.spec["statement"]):
        if name not in values:
            fix = "A statement cannot show that" if name == "answer" else "Return it too"
            raise fault_in(exercise, f"has no value for the statement's {{{{{name}}}}}. {fix}")
    for name, value in mistakes.items():
        if name not in exercise.spec.get("mistakes", ()) or not is_finite(value):
            fix = f"Give it a number here, and `says` under [{exercise.id}.mistakes.{name}]"
            raise fault_in(exercise, f"has the mistake {name}. {fix}")


def _plain(value: Any) -> Any:
    """Convert numpy's numbers to Python's, or `np.float64(...)` would show in the statement."""
    if isinstance(value, list | tuple):
        return (tuple if isinstance(value, tuple) else list)(map(_plain, value))
    return value.tolist() if hasattr(value, "tolist") else value


@functools.cache
def _generator(chapter: Chapter, question: str, name: str) -> Callable[..., Any]:
    from grader.checks.time_limit import with_time_limit

    where = f"{chapter.place('questions.toml', question, 'generator')}: [{question}]"
    if not (paths := chapter.files(GENERATORS)):
        raise InputError(f"{where} needs {chapter.folder / GENERATORS}. Write {name}(rng) there.")
    module = module_name(load_course(chapter.folder.parent), paths[-1])
    try:
        names = vars(with_time_limit(importlib.import_module, module))
    except (Exception, SystemExit) as error:
        line = error.lineno if isinstance(error, SyntaxError) else 1
        cause = f"the file cannot be imported. {explain(error)}. Mend it."
        raise InputError(f"{paths[-1]}:{line}: {cause}") from None
    if not callable(function := names.get(name)):
        fix = suggest(name, names, "Write it there.")
        raise InputError(f"{where} has the generator {name}, which {paths[-1]} lacks. {fix}")
    return function
