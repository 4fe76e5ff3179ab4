"""How a check says that an answer is wrong, and how it shows values."""

import re
from typing import Any

import numpy as np

from grader.text import one_line, shorten

UNUSABLE = frozenset(["not_an_index", "matrix_for_number", "matrix_for_tuple", "matrix_for_vector"])
"""The mistakes that `unusable` names."""


class Failure(AssertionError):
    """The answer is wrong. `gist` says how without quoting the case, so it fits a hidden one."""

    wanted: object = None
    """What it was compared with, if that is all that was asked of it."""

    def __init__(self, message: str, mistake: str | None = None, gist: str = "") -> None:
        super().__init__(message)
        self.mistake, self.gist = mistake, gist


def require(condition: Any, message: str, mistake: str | None = None) -> None:
    if not condition:
        raise Failure(message, mistake)


def unusable(name: str, fault: str, fix: str, mistake: str) -> Failure:
    """A value of a type that the statement cannot use. `fault` and `fix` must quote no value."""
    gist = f"The result, or a part of it, {fault}. {fix}"
    return Failure(sentence(f"{name} {fault}. {fix}"), mistake, gist)


def sentence(text: str) -> str:
    return "The " + text[4:] if text.startswith("the ") else text


def show(value: Any, limit: int = 400) -> str:
    """A value on one line, as a learner would type it."""
    return shorten(one_line(_show(value, limit)), limit)


def _show(value: Any, room: int) -> str:
    if room <= 0:
        return "..."
    if isinstance(value, np.ndarray):
        if value.size > 100:
            return f"<array of shape {value.shape}>"
        return f"array({_show(value.tolist(), room)})"
    if isinstance(value, np.generic):
        return _show(value.item(), room)
    if isinstance(value, float):
        return re.sub(r"^(-?\d+)$", r"\1.0", f"{value:.8g}")
    if isinstance(value, list | tuple | set | frozenset | dict):
        return _show_items(value, room)
    if callable(value):
        return f"<function {getattr(getattr(value, 'func', value), '__name__', '')}>"
    return repr(value[:room] if isinstance(value, str | bytes) else value)


def _show_items(container: Any, room: int) -> str:
    parts = []
    for item in container:
        part = _show(item, room - 1)
        if isinstance(container, dict):
            part += ": " + _show(container[item], room - len(part))
        parts.append(part)
        if (room := room - len(part) - 2) <= 0:
            break
    if isinstance(container, tuple):
        return f"({', '.join(parts)}{',' * (len(container) == 1)})"
    return ("[{}]" if isinstance(container, list) else "{{{}}}").format(", ".join(parts))
