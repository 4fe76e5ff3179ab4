"""How a check says that an answer is wrong, and how it shows values."""

import math
import re
from typing import Any

import numpy as np

from grader.sandbox.arguments import Remote
from grader.sandbox.library_values import FRAME, INDEX, SERIES, SPARSE, LibraryCodec
from grader.sandbox.values import PAST_A_LIMIT, Ref, library_codec, noun_of
from grader.text import one_line, shorten

UNUSABLE = frozenset(["not_an_index", "matrix_for_number", "matrix_for_tuple", "matrix_for_vector"])
"""The mistakes that `unusable` names."""


class Failure(AssertionError):
    """The answer is wrong. `redacted` says how without quoting the case, for a hidden one."""

    wanted: object = None
    """What it was compared with, if that is all that was asked of it."""

    def __init__(self, message: str, mistake: str | None = None, redacted: str = "") -> None:
        super().__init__(message)
        self.mistake, self.redacted = mistake, redacted


def require(condition: Any, message: str, mistake: str | None = None) -> None:
    if not condition:
        raise Failure(message, mistake)


def unusable(name: str, fault: str, fix: str, mistake: str) -> Failure:
    """A value of a type that the statement cannot use. `fault` and `fix` must quote no value."""
    redacted = f"The result, or a part of it, {fault}. {fix}"
    return Failure(sentence(f"{name} {fault}. {fix}"), mistake, redacted)


def returned_none() -> Failure:
    redacted = "The function returned None."
    return Failure(f"{redacted} Is a `return` missing?", "returned_none", redacted)


def not_plain(what: str) -> Failure:
    if what in PAST_A_LIMIT:  # the judge's own words, so they leak no hidden case
        told = f"The result is {what}. That is past the limit on a result's size."
        return Failure(told, None, told)
    redacted = "Return numbers, strings, arrays and frames, or lists, tuples and dicts of them."
    return Failure(f"The result is {shorten(one_line(what), 200)}. {redacted}", None, redacted)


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
        items = value.astype(str) if value.dtype.kind in "mM" else value
        return f"array({_show(items.tolist(), room)})"
    if isinstance(value, np.datetime64 | np.timedelta64):
        return str(value)
    if isinstance(value, np.generic):
        return _show(value.item(), room)
    if isinstance(value, float):
        return re.sub(r"^(-?\d+)$", r"\1.0", f"{value + 0.0:.8g}")  # adding 0 turns -0.0 into 0.0
    if isinstance(value, list | tuple | set | frozenset | dict):
        return _show_items(value, room)
    if isinstance(value, Remote | Ref):
        return f"<{noun_of(getattr(value, '_ref', value))}>"
    if (codec := library_codec(value)) in (FRAME, SERIES, INDEX, SPARSE):
        return _show_table(value, codec, room)
    if callable(value):
        return f"<function {getattr(getattr(value, 'func', value), '__name__', '')}>"
    try:
        return repr(value[:room] if isinstance(value, str | bytes) else value)
    except Exception:  # pandas can hold times that it cannot write
        return f"<{noun_of(value)}>"


def _show_table(value: Any, codec: LibraryCodec | None, room: int) -> str:
    name = type(value).__name__
    if codec is INDEX:
        return f"Index({_show(value[:100].tolist(), room)})"
    if math.prod(value.shape) > 60:
        columns = f", columns {_show(value.columns[:50].tolist(), room)}" if codec is FRAME else ""
        return f"<{name} of shape {value.shape}{columns}>"
    if codec is SPARSE:
        return f"{name}({_show(value.toarray().tolist(), room)})"
    data = {key: x.tolist() for key, x in value.items()} if codec is FRAME else value.tolist()
    labels = value.index.tolist()
    index = "" if labels == list(range(len(value))) else f", index={_show(labels, room)}"
    return f"{name}({_show(data, room)}{index})"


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
        return f"({', '.join(parts)}{',' if len(container) == 1 else ''})"
    return ("[{}]" if isinstance(container, list) else "{{{}}}").format(", ".join(parts))
