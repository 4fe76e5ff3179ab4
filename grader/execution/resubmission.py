"""Tells which verdicts on code still hold for a later attempt. In doubt, none does.

Answers run in one process, so one may leave state for another. No verdict is kept if an answer may
have a side effect on what all share. State in the student's own variables is seen only by the
answers that reach it, so those are judged each time.
"""

import ast
import re
from collections.abc import Mapping, Sequence
from enum import Enum, auto

from grader.course import Exercise
from grader.execution.causes import top_level_causes
from grader.execution.review_reasons import review_reason
from grader.execution.runtime import Runtime
from grader.execution.task_runner import called_helpers
from grader.results import DONE, PASSED, Verdict
from grader.sandbox.processes import Launcher
from grader.submissions import Submission
from grader.submissions.program import Program, RunMode, may_differ
from grader.submissions.reach import Reach, reach_of_statements
from grader.submissions.side_effects import SideEffects
from grader.submissions.sources import Source
from grader.submissions.statements import Statement
from grader.submissions.submission import Answer
from grader.text import printable

_REPEATABLE = (*DONE, "failed")
"""The statuses that a second run would give again. An error or a review may be passing."""
_MAKES_OBJECT = (ast.Call, ast.List, ast.Dict, ast.Set, ast.comprehension)
_LINE_NUMBER = re.compile(r"\bline \d")


class _Finding(Enum):
    """What a statement may leave behind."""

    PLAIN = auto()
    STATE = auto()
    """A value in a variable of the student's."""
    SIDE_EFFECT = auto()


def still_valid(
    launcher: Launcher,
    submission: Submission,
    earlier: Submission,
    verdicts: Mapping[str, Verdict],
    exercises: Sequence[Exercise],
) -> set[str]:
    """The ids among `exercises` whose verdicts on `earlier` need not be judged again."""
    now, before = (_Keys(launcher, item, exercises) for item in (submission, earlier))
    before.share_findings_with(now)
    if now.has_side_effects() or before.has_side_effects() or now.shared() != before.shared():
        return set()
    kept = set()
    for name in (x.id for x in exercises if x.id in verdicts and _is_repeatable(verdicts[x.id])):
        if (key := now.own(name, verdicts[name])) and key == before.own(name, verdicts[name]):
            kept.add(name)
    # A mistake costs only once, so a verdict depends on those of the helpers.
    helpers = {item.id: called_helpers(submission, item).keys() for item in exercises}
    while lost := {x for x in kept if not kept.issuperset([*helpers[x], *verdicts[x].also_calls])}:
        kept -= lost
    # Whatever is judged again runs beside its faulty helpers, as it does in a first attempt.
    beside = {helper for name in helpers.keys() - kept for helper in helpers[name]}
    return {name for name in kept if name not in beside or verdicts[name] == PASSED}


def _is_repeatable(verdict: Verdict) -> bool:
    statuses = {verdict.status, *(part.status for part in verdict.parts if part.status != "todo")}
    return statuses.issubset(_REPEATABLE)


class _Keys:
    """What the verdicts on one attempt depend on, as values to compare with another's."""

    def __init__(
        self, launcher: Launcher, submission: Submission, exercises: Sequence[Exercise]
    ) -> None:
        self._launcher, self._submission = launcher, submission
        # A check may call an exercise that is not graded.
        graded, codebase = {item.id for item in exercises}, submission.codebase
        names = (x for x in submission.chapters if x in graded or codebase.mentioning(x))
        found = {name: submission.answer(name) for name in names}
        self._answers = {name: item for name, item in found.items() if isinstance(item, Answer)}
        reaches = [answer.reach for answer in self._answers.values()]
        self._sources = {source.path: source for reach in reaches for source in reach.positions}
        self._side_effects = SideEffects(
            (statement for source in self._sources.values() for statement in source.statements),
            {module for reach in reaches for own in reach.modules.values() for module in own},
        )
        self._findings: dict[object, _Finding] = {}
        self._texts: dict[Source, list[object]] = {}

    def share_findings_with(self, other: "_Keys") -> None:
        """Two attempts have most statements in common."""
        if self._side_effects.names() == other._side_effects.names():
            self._findings = other._findings

    def has_side_effects(self) -> bool:
        return any(_Finding.SIDE_EFFECT in self._found_in(x.reach) for x in self._answers.values())

    def shared(self) -> object:
        """The key that all verdicts share: the code that may leave state, and its users."""
        files: dict[str, object] = {}
        found = {
            source: {x: self._finding(source, x) for x in range(len(source.statements))}
            for source in self._sources.values()
        }
        for path, code in self._submission.codebase.texts.items():
            if source := self._sources.get(path):
                places = [x for x, item in found[source].items() if item is not _Finding.PLAIN]
                files[path] = [self._text(source, x) for x in places]
                # Scratch work runs where an answer fails, and may patch a library with any helper.
                if any(_Finding.SIDE_EFFECT in own.values() for own in found.values()):
                    reach = reach_of_statements(self._submission.codebase, source, places, ())
                    files[path] = files[path], self._reached(reach)
            else:  # scratch work may import it
                files[path] = code.text
        answers = self._answers.items()
        return files, {x: self._reached(y.reach) for x, y in answers if self._has_state(y)}

    def own(self, name: str, verdict: Verdict) -> object | None:
        """The key of one answer's verdict, or None if the answer must be judged every time."""
        answer = self._submission.answer(name)
        if not isinstance(answer, Answer) or not self._stands_alone(answer):
            return None
        reach = answer.reach
        imports = {source.path: modules for source, modules in reach.modules.items() if modules}
        key = [self._reached(reach), answer.source.path, answer.home.path, imports]
        if verdict != PASSED:
            # With no process yet, these tell what the files alone add to a failure.
            unstarted = Runtime(self._launcher, Program(self._submission, [name]))
            key += [review_reason(unstarted, answer), top_level_causes(unstarted, answer)]
        if _may_quote_a_place(verdict, answer):
            key.append({(x.path, item.line, tuple(x.code.cells)) for x, item in reach})
        return key

    def _stands_alone(self, answer: Answer) -> bool:
        """Whether it gives the same results, whichever other answers run beside it."""
        reach = answer.reach
        if self._has_state(answer) or reach.undefined or reach.unreadable:
            return False
        if any(item.broken for _, item in reach):
            return False
        return not may_differ(answer, RunMode.ABORTING, "failed")

    def _has_state(self, answer: Answer) -> bool:
        return self._found_in(answer.reach) != {_Finding.PLAIN}

    def _found_in(self, reach: Reach) -> set[_Finding]:
        return {self._finding(source, x) for source, own in reach.positions.items() for x in own}

    def _reached(self, reach: Reach) -> object:
        """Its statements by file, with shadowed definitions, which can affect a diagnosis."""
        found = {}
        for source, own in reach.positions.items():
            hidden = (x for name in reach.names for x in source.writers.get(name, ()))
            found[source.path] = [
                (self._text(source, x), x in own) for x in sorted(own | {*hidden})
            ]
        return found

    def _finding(self, source: Source, index: int) -> _Finding:
        if (text := self._text(source, index)) not in self._findings:
            if self._side_effects.may_have(statement := source.statements[index]):
                self._findings[text] = _Finding.SIDE_EFFECT
            else:
                self._findings[text] = _Finding.PLAIN if _is_plain(statement) else _Finding.STATE
        return self._findings[text]

    def _text(self, source: Source, index: int) -> object:
        """A key for a statement: its text as run and as typed, and its place on the line."""
        if source not in self._texts:
            typed = source.code.text.split("\n")
            self._texts[source] = [
                (source.text_of(x), *typed[x.lines], x.role, x.condition, x.outcome)
                + (frozenset(x.writes), getattr(x.node, "col_offset", 0))
                for x in source.statements
            ]
        return self._texts[source][index]


def _is_plain(statement: Statement) -> bool:
    """Whether it only defines something, and makes no object that a call could change."""
    if statement.broken:  # it never runs
        return True
    if isinstance(statement.node, ast.FunctionDef | ast.ClassDef):
        return not statement.condition and _only_defines(statement.node)
    return not statement.condition and statement.role in ("import", "constant")


def _only_defines(node: ast.stmt) -> bool:
    """A default that is a list, say, outlives a call, and so does a decorator's cache."""
    decorators = getattr(node, "decorator_list", ())
    if any(getattr(item, "id", "") not in ("property", "staticmethod") for item in decorators):
        return False
    if isinstance(node, ast.ClassDef):
        return all(map(_only_defines, node.body))
    if isinstance(node, ast.FunctionDef):
        values: list[ast.expr | None] = [*node.args.defaults, *node.args.kw_defaults]
    elif isinstance(node, ast.Assign | ast.AnnAssign | ast.Expr):
        values = [node.value]
    else:
        return isinstance(node, ast.Pass)
    return not any(isinstance(x, _MAKES_OBJECT) for item in values if item for x in ast.walk(item))


def _may_quote_a_place(verdict: Verdict, answer: Answer) -> bool:
    text = f"{verdict.message}\n{verdict.detail}"
    paths = (printable(source.path) for source in answer.reach.positions)
    return bool(_LINE_NUMBER.search(text)) or any(path in text for path in paths)
