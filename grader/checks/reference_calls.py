"""Calls a module in this process, just as a sandbox calls an answer."""

import copy
import operator
from types import ModuleType
from typing import Any

import numpy as np

from grader.checks.time_limit import with_time_limit
from grader.course import Chapter, Course
from grader.course.modules import import_reference, working_in
from grader.sandbox.arguments import Arguments
from grader.sandbox.scripts import Objects, run_script
from grader.sandbox.values import Function, NotPlain, Ref, noun_of, pack, unpack


class LocalCalls:
    def __init__(self, module: ModuleType) -> None:
        self.module, self._objects = module, Objects()

    def result(self, name: str, arguments: Arguments, call: Function = operator.call) -> Any:
        own = arguments.resolver()

        def resolve(ref: Ref) -> Any:
            return self._objects[ref.handle] if ref.kind == "yours" else own(ref)

        args = unpack(arguments.data, resolve)
        if arguments.script is None:
            return call(getattr(self.module, name), *args)
        call = self._objects.keeping_instances(call)
        return run_script(arguments.script, args, self._look_up, resolve, call)

    def _look_up(self, name: str) -> Any:
        return value if callable(value := getattr(self.module, name)) else copy.deepcopy(value)

    def packed(self, value: Any) -> bytes:
        """Pack a value, with handles in place of the objects in it."""
        return pack(self._objects.known(value), self._objects.keep)


class ReferenceCalls(LocalCalls):
    def __init__(self, course: Course, chapter: Chapter) -> None:
        super().__init__(import_reference(course, chapter))
        self._chapter = chapter
        # Any exercise's test may make the call. That test has its own limit too.
        self._seconds = max((item.seconds for item in chapter.exercises), default=0)

    def __call__(self, name: str, arguments: Arguments) -> bytes:
        with working_in(self._chapter), np.errstate(all="ignore"):
            result = with_time_limit(self.result, name, arguments, extra_seconds=self._seconds)
            return self.packed(result)

    def data(self, name: str, arguments: Arguments) -> bytes:
        """The packed result of a case, which has to be data."""

        def refuse(value: Any) -> Ref:
            raise NotPlain(
                f"{name} gives {noun_of(value)}, which cannot be compared. Give `check` a "
                "`script` that calls it and returns data"
            )

        with np.errstate(all="ignore"):
            return pack(self.result(name, arguments), refuse)
