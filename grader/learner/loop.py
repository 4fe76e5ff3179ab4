"""The bare `mlkata`: one exercise on the screen, checked at each save."""

import ast
import re
import sys
from collections.abc import Callable
from pathlib import Path

import click

from grader.course import Exercise
from grader.course.study_order import in_lesson_order, next_to_do
from grader.files import shown_path
from grader.kinds import kind_of
from grader.learner import keys, terminal
from grader.learner.saves import saves
from grader.learner.session import Session
from grader.results import DONE
from grader.submissions import Upload
from grader.submissions.sources import Source
from grader.submissions.statements import Statement
from grader.submissions.submission import Answer
from grader.text import counted, printable

_KEYS = ("hint", "list", "next", "open lesson", "quit")
_BAR = 30
_WRAPPED = re.compile(
    r"^((?!>>>|\.\.\.).{77,})\n *(?=\S)(?![-*>]|\d+\. |[\w, ]{1,20}:)", re.MULTILINE
)
"""Matches a line break inside a paragraph, since the terminal may be narrower than the file."""


class Loop:
    def __init__(
        self, session: Session, workspace: Path, show_lesson: Callable[[Exercise], str]
    ) -> None:
        self._show_lesson = show_lesson
        self._session, self._progress, self._workspace = session, session.progress, workspace
        self._exercises = in_lesson_order(session.exercises)
        self._statuses = {item.id: self._status(item) for item in self._exercises}
        self._waiting: list[Exercise] = []
        """Changed exercises that are not on the screen. They are checked while the learner reads.
        """
        self._is_list_shown = False
        self._check([item for item in self._exercises if self._statuses[item.id] == "edited"])
        left = [item for item in self._unfinished if item.id == self._progress.current]
        self._current = left[0] if left else self._after(None) or self._exercises[0]

    def run(self) -> None:
        with keys.single_keys():
            self._turn_to(self._current)
            for upload in saves(self._workspace, self._session.upload, self._exercises):
                if upload is not None:
                    self._on_save(upload)
                elif self._waiting:
                    self._check_next_waiting()
                for key in keys.pressed().lower():
                    if key in ("q", keys.END):
                        return
                    self._on_key(key)

    @property
    def _unfinished(self) -> list[Exercise]:
        return [item for item in self._exercises if self._statuses[item.id] not in DONE]

    @property
    def _next(self) -> Exercise | None:
        return self._after(self._current.id)

    def _after(self, current: str | None) -> Exercise | None:
        done = {name for name, status in self._statuses.items() if status in DONE}
        return next_to_do(self._exercises, done, current)

    def _on_save(self, upload: Upload) -> None:
        changed = self._session.take(upload)
        self._waiting += [item for item in changed if item not in self._waiting]
        # The screen follows the learner to the exercise that was edited.
        attempted = [item for item in changed if self._status(item) != "todo"]
        self._turn_to(
            self._current if self._current in attempted or not attempted else attempted[0]
        )

    def _check_next_waiting(self) -> None:
        before = self._statuses[(exercise := self._waiting[0]).id]
        self._check([exercise])
        if self._statuses[exercise.id] != before and not self._is_list_shown:
            self._draw()

    def _on_key(self, key: str) -> None:
        if key == "h":
            self._progress.take_hint(self._current)
            self._draw(wants_hint=True)
        elif key == "l":
            self._is_list_shown = True
            _clear()
            terminal.print_chapters(self._exercises, self._statuses, self._current)
            click.echo("\nAny other key goes back. `mlkata list` shows every exercise.")
        elif key == "n":
            self._turn_to(self._next or self._current)
        elif key == "o":
            told = self._show_lesson(self._current)
            self._draw()
            click.echo(f"\n{told}")
        elif sys.stdin.isatty():
            self._draw()

    def _turn_to(self, exercise: Exercise) -> None:
        self._current = exercise
        if sys.stdout.isatty():  # a loop that never ends takes its whole time limit
            click.echo(f"\nChecking {exercise.id}...")
        self._check([exercise])
        self._draw()
        self._progress.turn_to(exercise)
        self._session.prepare(exercise)

    def _check(self, exercises: list[Exercise]) -> None:
        self._waiting = [item for item in self._waiting if item not in exercises]
        for mark in self._session.check(exercises).marks:
            self._statuses[mark.id] = mark.verdict.status

    def _status(self, exercise: Exercise) -> str:
        return self._progress.status(self._session.submission, exercise)

    def _draw(self, wants_hint: bool = False) -> None:
        exercise, mark = self._current, self._session.marks[self._current.id]
        kind, submission, total = kind_of(exercise), self._session.submission, len(self._exercises)
        bar = "#" * (_BAR * (total - len(self._unfinished)) // total)
        self._is_list_shown = False
        _clear()
        click.echo(f"[{bar:-<{_BAR}}] {terminal.tally(self._exercises, self._statuses)}\n")
        title = click.style(exercise.id, bold=True)
        facts = [exercise.chapter.name, counted(exercise.points, "point"), exercise.level]
        click.echo(f"{title} ({', '.join(filter(None, facts))})")
        place, stated = self._place(), kind.statement(submission, exercise)
        if place:
            source, statement = place
            click.echo(f"Edit {self._shown(source.where(statement.line))}")
            stated = stated or ("", _statement(*place))
        elif stated:
            click.echo(f"Edit {self._shown(stated[0])}")
        if (self._workspace / (lesson := f"{exercise.chapter.folder.name}/lesson.md")).exists():
            click.echo(f"Read {self._shown(lesson)}")
        click.echo()
        is_attempted = kind.has_attempted(submission, exercise)
        if stated and mark.verdict.status in ("todo", "review") and not is_attempted:
            terminal.print_indented(printable(_WRAPPED.sub(r"\1 ", stated[1])))
            click.echo("\nEach save is checked.\n")
        else:
            terminal.print_mark(mark)
        if mark.verdict.status in DONE:
            click.echo(f"\nPress n for {self._next.id}.\n" if self._next else "\nAll are done.\n")
        elif wants_hint or self._progress.hints_taken(exercise):
            terminal.print_hints(exercise, self._progress.hints_taken(exercise))
            click.echo()
        click.echo("   ".join(f"{click.style(word[0], bold=True)} {word}" for word in _KEYS))

    def _place(self) -> tuple[Source, Statement] | None:
        submission, kind = self._session.submission, kind_of(self._current)
        if isinstance(answer := kind.find(submission, self._current), Answer):
            return answer.source, answer.statement
        found = [item for item in kind.places(submission, self._current) if item[1]]
        return (found[0][0], found[0][1][-1]) if found else None

    def _shown(self, place: str) -> str:
        return shown_path(self._workspace / place)


def _statement(source: Source, stub: Statement) -> str:
    """A stub's docstring, or the comment above it."""
    if isinstance(stub.node, ast.FunctionDef | ast.ClassDef):
        return ast.get_docstring(stub.node) or ""
    above = source.text.split("\n")[: stub.line - 1]
    comment: list[str] = []
    while above and above[-1].startswith("#"):
        comment.insert(0, above.pop()[2:])
    return "\n".join(comment)


def _clear() -> None:
    if sys.stdout.isatty():
        click.clear()
    else:
        click.echo()
