"""Calls the reference in the judge's process, just as a sandbox calls an answer."""

import operator
from typing import Any

import numpy as np

from grader.checks.time_limit import in_time
from grader.course import Chapter, Course
from grader.course.modules import import_reference, working_in
from grader.sandbox.arguments import Arguments
from grader.sandbox.scripts import Objects, run_script
from grader.sandbox.values import NotPlain, Ref, noun_of, pack, unpack


class ReferenceCalls:
    def __init__(self, course: Course, chapter: Chapter) -> None:
        self.module, self._chapter = import_reference(course, chapter), chapter
        self._objects = Objects()

    def __call__(self, name: str, arguments: Arguments) -> bytes:
        """The packed result, with handles to the objects in it."""
        with working_in(self._chapter):
            value = in_time(self._result, name, arguments)
            return pack(self._objects.known(value), self._objects.keep)

    def data(self, name: str, arguments: Arguments) -> bytes:
        """The same for a case, whose result has to be data."""

        def refuse(value: Any) -> Ref:
            raise NotPlain(
                f"{name} gives {noun_of(value)}, which cannot be compared. Give `check` a "
                "`script` that calls it and returns data"
            )

        return pack(self._result(name, arguments), refuse)

    def _result(self, name: str, arguments: Arguments) -> Any:
        own = arguments.resolver()

        def resolve(ref: Ref) -> Any:
            return self._objects[ref.handle] if ref.kind == "yours" else own(ref)

        args = unpack(arguments.data, resolve)
        with np.errstate(all="ignore"):
            if arguments.script is None:
                return getattr(self.module, name)(*args)
            call = self._objects.keeping_instances(operator.call)
            return run_script(arguments.script, args, vars(self.module).__getitem__, resolve, call)
