"""Tells which verdicts on code still hold for a later attempt. In doubt, none does.

Answers run in one process, so one may leave state for another. A verdict is kept only for an answer
made of plain definitions, and only while all the code that may leave state is as it was.
"""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence

from grader.course import Exercise
from grader.execution.causes import top_level_causes
from grader.execution.review_reasons import review_reason
from grader.execution.runtime import Runtime
from grader.execution.task_runner import called_helpers
from grader.results import DONE, PASSED, Verdict
from grader.sandbox.processes import Launcher
from grader.submissions import Submission
from grader.submissions.names import effects_of_calls
from grader.submissions.program import Program, RunMode, may_differ
from grader.submissions.sources import Source
from grader.submissions.statements import SETTINGS, Statement
from grader.submissions.submission import Answer
from grader.text import printable

_REPEATABLE = (*DONE, "failed")
"""The statuses that a second run would give again. An error or a review may be passing."""
_MAKES_OBJECT = (ast.Call, ast.List, ast.Dict, ast.Set, ast.comprehension)
_LINE_NUMBER = re.compile(r"\bline \d")


def still_valid(
    launcher: Launcher,
    submission: Submission,
    earlier: Submission,
    verdicts: Mapping[str, Verdict],
    exercises: Sequence[Exercise],
) -> set[str]:
    """The ids among `exercises` whose verdicts on `earlier` need not be judged again."""
    is_plain: dict[object, bool] = {}
    now, before = (_Keys(launcher, item, is_plain) for item in (submission, earlier))
    if now.shared(exercises) != before.shared(exercises):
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
        self, launcher: Launcher, submission: Submission, is_plain: dict[object, bool]
    ) -> None:
        """`is_plain` is shared by the two attempts, which have most statements in common."""
        self._launcher, self._submission, self._known_plain = launcher, submission, is_plain
        self._texts: dict[Source, list[object]] = {}

    def shared(self, exercises: Sequence[Exercise]) -> object:
        """The key that all verdicts share: the code that may leave state, and its users."""
        found = {item.id: self._submission.answer(item.id) for item in exercises}
        answers = {name: item for name, item in found.items() if isinstance(item, Answer)}
        sources = {x.path: x for answer in answers.values() for x in answer.reach.positions}
        files: dict[str, object] = {}
        for path, code in self._submission.codebase.texts.items():
            if source := sources.get(path):
                places = range(len(source.statements))
                files[path] = [self._text(source, x) for x in places if not self._plain(source, x)]
            else:  # scratch work may import it
                files[path] = code.text
        stateful = {x: self._reached(y) for x, y in answers.items() if self._has_state(y)}
        return files, stateful

    def own(self, name: str, verdict: Verdict) -> object | None:
        """The key of one answer's verdict, or None if the answer must be judged every time."""
        answer = self._submission.answer(name)
        if not isinstance(answer, Answer) or not self._stands_alone(answer):
            return None
        reach = answer.reach
        imports = {source.path: modules for source, modules in reach.modules.items() if modules}
        key = [self._reached(answer), answer.source.path, answer.home.path, imports]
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
        if any(item.broken or _may_draw(item) for _, item in reach):
            return False
        return not may_differ(answer, RunMode.ABORTING, "failed")

    def _has_state(self, answer: Answer) -> bool:
        positions = answer.reach.positions.items()
        return not all(self._plain(source, index) for source, own in positions for index in own)

    def _reached(self, answer: Answer) -> object:
        """The answer's statements by file, with shadowed definitions, which can
        affect a diagnosis.
        """
        found = {}
        for source, own in answer.reach.positions.items():
            hidden = (x for name in answer.reach.names for x in source.writers.get(name, ()))
            found[source.path] = [
                (self._text(source, x), x in own) for x in sorted(own | {*hidden})
            ]
        return found

    def _plain(self, source: Source, index: int) -> bool:
        if (text := self._text(source, index)) not in self._known_plain:
            self._known_plain[text] = _is_plain(source.statements[index])
        return self._known_plain[text]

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
    """Whether the statement only defines something, and calling that leaves no state either."""
    node = statement.node
    if statement.broken:  # it never runs
        return True
    if statement.condition or not statement.words.isdisjoint([*SETTINGS, "setattr"]):
        return False
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        effects = effects_of_calls(list(_statements_and_targets(node)), statement.reads_later)
        return _only_defines(node) and not effects.stores
    return statement.role in ("import", "constant")


def _statements_and_targets(node: ast.AST) -> Iterator[ast.AST]:
    """Yield the nodes that can store a value. A full walk would cost as much as parsing."""
    yield node
    fields = vars(node)
    for target in filter(None, [*fields.get("targets", ()), fields.get("target")]):
        yield from () if isinstance(target, ast.Name) else ast.walk(target)
    for block in ("body", "orelse", "finalbody", "handlers", "cases"):
        for inner in fields.get(block, ()):
            yield from _statements_and_targets(inner)


def _only_defines(node: ast.stmt) -> bool:
    """False if a default or a class attribute is an object, such as a list, that calls share."""
    if isinstance(node, ast.ClassDef):
        return all(map(_only_defines, node.body))
    if isinstance(node, ast.FunctionDef):
        values: list[ast.expr | None] = [*node.args.defaults, *node.args.kw_defaults]
    elif isinstance(node, ast.Assign | ast.AnnAssign | ast.Expr):
        values = [node.value]
    else:
        return isinstance(node, ast.Pass)
    return not any(isinstance(x, _MAKES_OBJECT) for item in values if item for x in ast.walk(item))


def _may_draw(statement: Statement) -> bool:
    """Whether it may use a global stream of random numbers, which a process's answers share."""
    if not any("random" in word for word in statement.words):
        return False
    if "random" in statement.reads or any("random" in str(item) for item in statement.imports):
        return True
    parts = statement.parts
    attributes = [x for x in parts if isinstance(x, ast.Attribute)]
    # As in `rng.random()` and `np.random.default_rng()`.
    harmless = {x.func for x in parts if isinstance(x, ast.Call)}
    harmless.update(x.value for x in attributes if x.attr in ("default_rng", "Generator"))
    return any(x.attr == "random" and x not in harmless for x in attributes)


def _may_quote_a_place(verdict: Verdict, answer: Answer) -> bool:
    text = f"{verdict.message}\n{verdict.detail}"
    paths = (printable(source.path) for source in answer.reach.positions)
    return bool(_LINE_NUMBER.search(text)) or any(path in text for path in paths)
