"""Runs the reference's method for a student's object, in another sandbox.

The object's attributes go there and back, so the reference's code never comes near the student's.
"""

import contextlib
from typing import Any

from grader.sandbox.values import Function, NotPlain, pack


def replace_method(kind: type, name: str, remote: Function) -> None:
    own = getattr(kind, name, None)
    if getattr(own, "remote", None) is remote:
        return

    def method(self: Any, /, *args: Any, **keywords: Any) -> Any:
        if name == "__init__" and own:
            with contextlib.suppress(Exception):  # it may set up what the other methods need
                own(self, *args, **keywords)
        returns_self, result, attributes = remote(_plain_attributes(self), args, keywords)
        vars(self).update(attributes)
        return self if returns_self else result

    vars(method)["remote"] = remote
    setattr(kind, name, method)


def call_method(
    kind: type, name: str, attributes: dict[str, Any], args: list[Any], keywords: dict[str, Any]
) -> tuple[bool, Any, dict[str, Any]]:
    instance: Any = object.__new__(kind)
    vars(instance).update(attributes)
    before = {key for key, value in attributes.items() if callable(value)}
    result = getattr(instance, name)(*args, **keywords)
    after = {key: x for key, x in vars(instance).items() if key not in before and _is_plain(x)}
    return result is instance, None if result is instance else result, after


def _plain_attributes(instance: Any) -> dict[str, Any]:
    return {key: x for key, x in vars(instance).items() if callable(x) or _is_plain(x)}


def _is_plain(value: Any) -> bool:
    try:
        pack(value)
    except NotPlain:
        return False
    return True
