"""All that the page asks, as JSON in and out. It loads under Pyodide too.

A request is `{"op": "check", "id": "entropy"}` or the like: the name of a function here, and its
arguments. A refusal is `{"error": "..."}`. frontend/src/api.ts has the types.
"""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path

import msgspec

from grader.errors import GraderFault, InputError
from grader.judge.own_work import own_judge
from grader.web import handing_in, helping, running, saving
from grader.web.catalogue import Catalogue, Json
from grader.web.work import MakeJudge, OpenWorkspace

COURSE_OPS = ("course", "chapter", "exercise")
"""The requests that read only the course, and need no numpy."""

_WORK_OPS: dict[str, Callable[..., Json]] = {
    "progress": helping.progress,
    "hint": helping.hint,
    "solution": helping.solution,
    "reset": helping.reset,
    "open": saving.load,
    "save": saving.save,
    "prepare": running.prepare,
    "check": running.check,
    "preview": running.preview,
    "run": running.run,
    "project": running.project,
    "package": handing_in.package,
    "submit": handing_in.submit,
}


class Api:
    """Not thread-safe, except for the requests in `COURSE_OPS`."""

    def __init__(self, workspace: Path, make_judge: MakeJudge = own_judge) -> None:
        self._work = work = OpenWorkspace(workspace, make_judge)
        self._catalogue = Catalogue(work.course, work.exercises, work.assignment)
        self._ops: dict[str, Callable[..., Json]] = {
            **{name: getattr(self._catalogue, name) for name in COURSE_OPS},
            **{name: functools.partial(op, work) for name, op in _WORK_OPS.items()},
        }

    def course_requests(self) -> list[Json]:
        """Every request whose answer is the same for all learners."""
        return self._catalogue.requests()

    def handle(self, request: Json) -> Json:
        fields = dict(request)
        try:
            if (op := self._ops.get(str(fields.pop("op", "")))) is None:
                raise InputError("There is no such request.")
            _validate(op, fields)
            return op(**fields)
        except (InputError, GraderFault) as error:
            return {"error": str(error)}
        except OSError as error:
            return {"error": f"{error.filename or 'A file'}: {error.strerror or error}."}

    def close(self) -> None:
        self._work.close()


def _validate(op: Callable[..., Json], fields: Json) -> None:
    signature = inspect.signature(op)
    try:
        for name, value in signature.bind(**fields).arguments.items():
            msgspec.convert(value, signature.parameters[name].annotation)
    except (TypeError, msgspec.ValidationError) as error:
        raise InputError(f"The request is malformed: {error}.") from None
