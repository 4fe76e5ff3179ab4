"""Finds the loops that a call runs, where the exercise bars them. This is no security measure.

It traces what runs, so a loop elsewhere in the file costs nothing. However a loop is written, it
brings the student's code twice to the same instruction, from the same caller.
"""

import dis
import functools
import inspect
import sys
from collections.abc import Callable, Container
from types import CodeType, FrameType
from typing import Any, NoReturn

import numpy as np

from grader.sandbox.protocol import FoundLoop, LoopKind

# Given a function that is not the student's, these repeat none of the student's code.
_NUMPY_LOOPS: dict[CodeType, LoopKind] = {
    np.vectorize.__call__.__code__: "np.vectorize",
    inspect.unwrap(np.apply_along_axis).__code__: "np.apply_along_axis",
}


class LoopWatch:
    def __init__(self, sources: Container[str], may_loop: Container[str]) -> None:
        self.found: FoundLoop | None = None
        self._sources, self._may_loop = sources, may_loop
        self._seen: dict[FrameType | None, set[object]] = {}
        """For each of the student's running frames, the places that it has been to."""
        self._is_paused, self._last_line = False, 0

    def call(self, function: Callable[..., Any], /, *args: Any, **keywords: Any) -> Any:
        self._seen, self._is_paused = {None: set()}, False
        sys.settrace(trace := self._on_call)
        try:
            return function(*args, **keywords)
        finally:
            if sys.gettrace() is not trace and self.found is None and not sys.exception():
                self.found = FoundLoop("sys.settrace", "", 0)
            sys.settrace(None)

    def _on_call(self, frame: FrameType, *_: Any) -> Any:
        code = frame.f_code
        if self._is_paused:
            return None
        if code.co_filename not in self._sources:
            back = frame.f_back
            if code in _NUMPY_LOOPS and (back in self._seen or len(self._seen) == 1):
                self._refuse(_NUMPY_LOOPS[code], back)
            return None
        if code.co_name in self._may_loop:
            self._is_paused, frame.f_trace_lines = True, False
            return self._in_free_function
        caller = next(reversed(self._seen))
        if any(other and other.f_code is code for other in self._seen):
            self._refuse("recursion", caller)
        self._visit(caller, (code, caller and caller.f_lasti), caller or frame)
        if (line := _line_of_map(code)) and "map" not in frame.f_globals:
            self._refuse("map", frame, line)
        self._seen[frame] = set()
        return self._in_watched_function

    def _in_watched_function(self, frame: FrameType, event: str, _: Any) -> Any:
        if event == "line":
            # The line before the first one that runs again is the head of the loop.
            self._visit(frame, frame.f_lasti, frame, min(frame.f_lineno, self._last_line))
            self._last_line = frame.f_lineno
        elif event == "return":
            del self._seen[frame]
        return self._in_watched_function

    def _in_free_function(self, frame: FrameType, event: str, _: Any) -> Any:
        self._is_paused = event != "return"
        return self._in_free_function

    def _visit(
        self, frame: FrameType | None, place: object, shown: FrameType, line: int = 0
    ) -> None:
        if place in self._seen[frame]:
            self._refuse("a loop", shown, line if line >= shown.f_code.co_firstlineno else 0)
        self._seen[frame].add(place)

    def _refuse(self, kind: LoopKind, frame: FrameType | None, line: int = 0) -> NoReturn:
        path, at = (frame.f_code.co_filename, frame.f_lineno) if frame else ("", 0)
        self.found = FoundLoop(kind, path if path in self._sources else "", line or at)
        raise RuntimeError(f"{kind} is barred in this exercise")


@functools.cache
def _line_of_map(code: CodeType) -> int | None:
    if "map" in code.co_names:
        for item in dis.get_instructions(code):
            if (item.opname, item.argval) == ("LOAD_GLOBAL", "map") and item.positions:
                return item.positions.lineno
    return None
