"""The faults of a code exercise that show without running it."""

import ast
from collections.abc import Iterable, Iterator

from grader.course import Exercise
from grader.course.definitions import definitions_of
from grader.course.findings import Advice
from grader.course.mistakes import known_mistakes
from grader.course.parsing import place, suggest


def findings(exercise: Exercise) -> Iterator[str]:
    yield from _unknown_names(exercise)
    yield from _undeclared_uses(exercise)
    yield from _broken_mistakes(exercise)


def _unknown_names(exercise: Exercise) -> Iterator[str]:
    """Report misspelt names in exercises.toml, which would silently change the rules."""
    chapter = exercise.chapter
    own = list(ast.walk(ast.parse(definitions_of(chapter)[exercise.id].text)))
    whole = ast.walk(ast.parse(chapter.source)) if exercise.may_loop else ()
    settings = {
        "given": (chapter.given.get(exercise.id, ()), "method", _functions(own[2:])),
        "loops": (exercise.may_loop or (), "function or method", _functions(whole)),
        "in_place": (exercise.in_place, "argument", {x.arg for x in own if type(x) is ast.arg}),
    }
    for key, (names, what, known) in settings.items():
        for name in sorted(set(names) - known):
            where = chapter.place(exercise.file, exercise.id, key)
            yield f"{where}: {name} is no {what} of the solution. {suggest(name, known)}"
    if exercise.id in chapter.given_classes:
        where = chapter.place(exercise.file, exercise.id, "given")
        yield f"{where}: only a class can be given. Start a given function's name with `_`."
    for part in (name for name in exercise.parts if not f"_{name}".isidentifier()):
        where = chapter.place(exercise.file, exercise.id, "parts")
        yield f"{where}: no test can be named after {part!r}. Use letters, digits and `_`."


def _functions(nodes: Iterable[ast.AST]) -> set[str]:
    return {node.name for node in nodes if isinstance(node, ast.FunctionDef)}


def _undeclared_uses(exercise: Exercise) -> Iterator[str]:
    definitions = definitions_of(exercise.chapter)
    own = definitions[exercise.id]
    known = {exercise.id, *own.parameters, *(item.id for item in exercise.helpers)}
    nodes = list(ast.walk(ast.parse(own.text)))
    used = [node.func for node in nodes if type(node) is ast.Call]
    used += [base for node in nodes if type(node) is ast.ClassDef for base in node.bases]
    for name in sorted({x.id for x in used if type(x) is ast.Name} & definitions.keys() - known):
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
