"""Tells which part of a class exercise owns which method, so that a mistake in one costs once."""

import ast
from collections.abc import Collection, Iterable

from grader.checks.plans import Plan
from grader.course import Exercise
from grader.course.definitions import definitions_of, methods_of
from grader.submissions.submission import Answer


def methods_of_parts(exercise: Exercise, plan: Plan, parts: Collection[str]) -> list[str]:
    """The methods of these parts that the reference can replace, as `Class.method`.

    The part "" stands for the whole class.
    """
    bodies = definitions_of(exercise.chapter)[exercise.id].bodies
    owners = _owners(exercise, plan)
    own = (x for x in bodies if not x.is_decorated and owners.get(x.name, "") in parts)
    return [f"{exercise.id}.{body.name}" for body in own]


def needed_from(
    exercise: Exercise, plan: Plan, part: str, failed: Collection[str], reached: Collection[str]
) -> list[str]:
    """The methods of the other `failed` parts that this part has `reached`."""
    own = {name for name, owner in _owners(exercise, plan).items() if owner == part}
    if not own & _used(plan.parts[part]):
        return []  # with every method replaced, its tests would try nothing of the student's
    others = methods_of_parts(exercise, plan, [name for name in failed if name != part])
    return [name for name in others if name.partition(".")[2] in reached]


def reached_by(plan: Plan, answer: Answer) -> set[str]:
    """The names and attributes that a part's tests may lead the student's class to use."""
    node = answer.statement.node
    methods = list(methods_of(node)) if isinstance(node, ast.ClassDef) else []
    in_methods = {id(part) for method in methods for part in ast.walk(method)}
    elsewhere = (x for _, item in answer.reach for x in item.parts if id(x) not in in_methods)
    words = _used(plan) | _words(elsewhere)
    while called := [method for method in methods if method.name in words]:
        methods = [method for method in methods if method not in called]
        words |= _words(part for method in called for part in ast.walk(method))
    return words


def _words(parts: Iterable[ast.AST]) -> set[str]:
    """The names, attributes and strings in these nodes. A string may be meant for `getattr`."""
    found = (vars(x).get(key) for x in parts for key in ("id", "attr", "value"))
    return {word for word in found if isinstance(word, str)}


def _owners(exercise: Exercise, plan: Plan) -> dict[str, str]:
    """Each method's part: the one with its name, or else the first whose tests call it."""
    owners = {}
    for body in definitions_of(exercise.chapter)[exercise.id].bodies:
        named = [part for part in plan.parts if part.strip("_") == body.name.strip("_")]
        for part in (named or [x for x in plan.parts if body.name in _used(plan.parts[x])])[:1]:
            owners[body.name] = part
    return owners


def _used(plan: Plan) -> set[str]:
    return {"__init__", *plan.attributes}
