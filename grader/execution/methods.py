"""Which part of a class answers for which method, so that a slip in one is charged once."""

import re
from collections.abc import Collection

from grader.checks.plans import Plan
from grader.course import Exercise
from grader.course.definitions import definitions_of


def methods_of_parts(exercise: Exercise, plan: Plan, parts: Collection[str]) -> list[str]:
    """As `Class.method`, all that the reference can stand in for. No part is the whole class."""
    bodies = definitions_of(exercise.chapter)[exercise.id].bodies
    owners = _owners(exercise, plan)
    own = (x for x in bodies if not x.is_decorated and owners.get(x.name, "") in parts)
    return [f"{exercise.id}.{body.name}" for body in own]


def needed_from(exercise: Exercise, plan: Plan, part: str, failed: Collection[str]) -> list[str]:
    """The methods of those other parts that this one's tests or own methods call."""
    own = {name for name, owner in _owners(exercise, plan).items() if owner == part}
    if not own & (needed := _used(plan.parts[part])):
        return []  # with every method replaced, its tests would try nothing of the student's
    bodies, count = definitions_of(exercise.chapter)[exercise.id].bodies, 0
    while count < (count := len(needed)):
        for body in bodies:
            needed.update(re.findall(r"\.(\w+)\(", body.text) if body.name in needed else ())
    others = methods_of_parts(exercise, plan, [name for name in failed if name != part])
    return [name for name in others if name.partition(".")[2] in needed]


def _owners(exercise: Exercise, plan: Plan) -> dict[str, str]:
    """The part of the method's name, or else the first whose tests call it."""
    owners = {}
    for body in definitions_of(exercise.chapter)[exercise.id].bodies:
        named = [part for part in plan.parts if part.strip("_") == body.name.strip("_")]
        for part in (named or [x for x in plan.parts if body.name in _used(plan.parts[x])])[:1]:
            owners[body.name] = part
    return owners


def _used(plan: Plan) -> set[str]:
    return {"__init__"}.union(*(test.attributes for test in plan.tests))
