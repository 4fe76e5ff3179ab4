"""A submission running in a sandbox. A process that dies is replaced at the next call."""

import functools
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

from grader.course import Chapter, Exercise
from grader.course.data import data_folder
from grader.course.definitions import reference_for
from grader.sandbox.arguments import Arguments
from grader.sandbox.budget import Budget, Stopped
from grader.sandbox.processes import IS_BROWSER, Launcher
from grader.sandbox.protocol import (
    RESULT_BYTES,
    CallOutcome,
    Load,
    Raised,
    Redefine,
    Restrictions,
    Returned,
)
from grader.sandbox.sandbox import Sandbox
from grader.sandbox.values import Function
from grader.submissions import Submission, Upload
from grader.submissions.program import Place, Program, RunMode

LOAD_SECONDS = 3.0
"""The time limit of one top-level statement. All together may take twice as long."""
_MAX_HUNG = 8
_UNRESTRICTED = Restrictions()


class Runtime:
    def __init__(
        self,
        launcher: Launcher,
        program: Program,
        watched: Iterable[str] = (),
        replacements: Mapping[str, Function] | None = None,
        data: Path | None = None,
    ) -> None:
        self.launcher, self.program, self.packages = launcher, program, launcher.packages
        self.load_failures: dict[Place, Raised] = {}
        self._watched, self._data = sorted(set(watched)), data
        self.replacements = replacements or {}
        self._sandbox: Sandbox | None = None
        self._load_error: Stopped | None = None

    @staticmethod
    def of_text(
        launcher: Launcher, text: str, names: Iterable[str], chapter: Chapter | None = None
    ) -> "Runtime":
        """A runtime for the course's own code, when that may be wrong or gets a student's
        arguments.
        """
        program = Program(
            _parsed(text, chapter if chapter and chapter.variables else None),
            names,
            RunMode.IMPORTED,
        )
        return Runtime(launcher, program, data=data_folder(chapter) if chapter else None)

    @staticmethod
    def of_solution(launcher: Launcher, exercise: Exercise, names: Collection[str]) -> "Runtime":
        source = reference_for(exercise.chapter, " ".join(names))
        return Runtime.of_text(launcher, source, names, exercise.chapter)

    def fresh(self) -> "Runtime":
        return Runtime(self.launcher, self.program, self._watched, self.replacements, self._data)

    def call(
        self,
        name: str,
        cases: Sequence[Arguments],
        budget: Budget,
        restrictions: Restrictions = _UNRESTRICTED,
        room: int = RESULT_BYTES,
    ) -> list[CallOutcome]:
        outcomes: list[CallOutcome] = []
        while len(outcomes) < len(cases):
            outcomes += self.call_some(
                name, cases[len(outcomes) :], budget, restrictions, room
            ).outcomes
        return outcomes

    def call_some(
        self,
        name: str,
        cases: Sequence[Arguments],
        budget: Budget,
        restrictions: Restrictions = _UNRESTRICTED,
        room: int = RESULT_BYTES,
    ) -> Returned:
        """Make one round trip. It covers all the cases, unless they are slow."""
        returned = self._running().call(name, cases, restrictions, budget, room)
        if any(item.raised and item.raised.kind == "MemoryError" for item in returned.outcomes):
            self.close()  # it may still hold what it filled
        return returned

    def redefine(self, request: Redefine, budget: Budget) -> bool:
        """Replace a definition for the life of this process. Returns whether the new one ran."""
        return not self._running().redefine(request, budget).failures

    def cpu_seconds(self) -> float:
        """The CPU time that the process has used. It is started first, if need be."""
        return self._running().cpu_seconds()

    def close(self) -> None:
        if self._sandbox is not None:
            self._sandbox.close()

    def _running(self) -> Sandbox:
        while self._sandbox is None or not self._sandbox.is_open:
            if self._load_error is not None:
                raise self._load_error
            self._sandbox = _new_sandbox(self.launcher, self._data)
            self._load(self._sandbox)
        return self._sandbox

    def _load(self, sandbox: Sandbox) -> None:
        program, replaced = self.program, list(self.replacements)
        modules, names = program.modules(replaced), program.exercises
        request = Load(modules, program.homes, names, replaced, self._watched, program.variables)
        # WHOLE runs scratch work just in case, which must not delay a wrong answer for long.
        least = LOAD_SECONDS / 6 if program.mode is RunMode.WHOLE else LOAD_SECONDS
        budget = Budget(max(least, program.seconds))
        try:
            loaded = sandbox.load(request, list(self.replacements.values()), budget)
            self.load_failures = {(path, index): raised for path, index, raised in loaded.failures}
        except Stopped as error:
            started = sandbox.last_started
            place = started and (started.path, started.index)
            if not place or place in program.hung or len(program.hung) >= _MAX_HUNG:
                self._load_error = Stopped(error.status, f"The top-level code failed. {error}")
            else:
                program.hung[place] = str(error)


def _new_sandbox(launcher: Launcher, data: Path | None) -> Sandbox:
    if not IS_BROWSER:
        return Sandbox(launcher, data)
    from grader.sandbox.inline.sandbox import InlineSandbox

    return InlineSandbox(launcher, data)


@functools.lru_cache(maxsize=16)
def _parsed(text: str, chapter: Chapter | None) -> Submission:
    homes = dict.fromkeys(chapter.ids, chapter) if chapter else None
    return Submission(Upload({"reference.py": text.encode()}), homes)
