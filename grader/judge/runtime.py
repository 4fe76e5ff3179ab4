"""A submission running in a sandbox. A process that dies is replaced at the next call."""

import functools
from collections.abc import Iterable, Mapping, Sequence

from grader.sandbox.budget import Budget, Stopped
from grader.sandbox.processes import Launcher
from grader.sandbox.protocol import Load, Outcome, Raised
from grader.sandbox.session import Arguments, Session
from grader.sandbox.values import Function
from grader.submissions import Submission, Upload
from grader.submissions.program import Program

LOAD_SECONDS = 3.0
"""For all the top-level code of a submission."""
_MAX_HUNG = 8


class Runtime:
    def __init__(
        self,
        launcher: Launcher,
        program: Program,
        watched: Iterable[str] = (),
        replacements: Mapping[str, Function] | None = None,
    ) -> None:
        self.program = program
        self.load_failures: list[tuple[str, int, Raised]] = []
        self._launcher, self._watched = launcher, sorted(set(watched))
        self._replacements = replacements or {}
        self._session: Session | None = None
        self._hopeless: Stopped | None = None

    @staticmethod
    def of_text(launcher: Launcher, text: str, names: Iterable[str]) -> "Runtime":
        """Course code gets a sandbox too, where it may be wrong or gets a student's arguments."""
        return Runtime(launcher, Program(_parsed(text), names))

    def call(
        self, name: str, cases: Sequence[Arguments], budget: Budget, barred: Sequence[str] = ()
    ) -> list[Outcome]:
        outcomes = self._running().call(name, cases, barred, budget)
        if any(outcome.raised and outcome.raised.kind == "MemoryError" for outcome in outcomes):
            self.close()  # it may still hold what it filled
        return outcomes

    def close(self) -> None:
        if self._session is not None:
            self._session.close()

    def _running(self) -> Session:
        while self._session is None or not self._session.is_open:
            if self._hopeless is not None:
                raise self._hopeless
            self._session = Session(self._launcher, self.program.find)
            self._load(self._session)
        return self._session

    def _load(self, session: Session) -> None:
        homes = {name: answer.source.path for name, answer in self.program.answers.items()}
        request = Load(self.program.modules(), homes, list(self._replacements), self._watched)
        try:
            loaded = session.load(request, list(self._replacements.values()), Budget(LOAD_SECONDS))
            self.load_failures = loaded.failures
        except Stopped as error:
            started = session.last_started
            place = started and (started.path, started.line)
            if not place or place in self.program.hung or len(self.program.hung) >= _MAX_HUNG:
                self._hopeless = Stopped(error.status, f"The top-level code failed. {error}")
            else:
                self.program.hung[place] = str(error)


@functools.lru_cache(maxsize=16)
def _parsed(text: str) -> Submission:
    return Submission(Upload({"reference.py": text.encode()}))
