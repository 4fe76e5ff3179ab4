"""Finds the top-level statements that give a question's variable its value.

Each is a possible answer, so that a wrong value can wait for review if another is right.
"""

import ast
import re

from grader.submissions.reach import Reach, reach_of_statements
from grader.submissions.sources import Source
from grader.submissions.statements import Statement
from grader.submissions.submission import Answer, Submission

UNANSWERED = "YOUR ANSWER HERE"
"""What a Markdown cell for an answer holds at first, in our notebooks and in nbgrader's."""


def bindings_of(submission: Submission, name: str) -> list[Answer]:
    """One answer for each statement that sets the name, in order. Stubs and loops do not count."""
    found = []
    for source in submission.codebase.mentioning(name):
        since_reset: list[int] = []
        for index in sorted({*source.writers.get(name, ()), *source.changers.get(name, ())}):
            statement = source.statements[index]
            if is_stub(source, statement, name):
                continue
            if _replaces(statement, name):
                since_reset = [index]
            elif _assigns(statement, name) or (since_reset and _changes(statement, name)):
                since_reset = [*since_reset, index]
            else:
                continue
            if since_reset == [index] and not statement.reads:
                reach = Reach({source: {index}})
            else:
                codebase, exercises = submission.codebase, submission.chapters
                reach = reach_of_statements(codebase, source, since_reset, exercises)
            found.append(Answer(source, statement, source, reach))
    return found


def is_stub(source: Source, statement: Statement, name: str) -> bool:
    if name not in statement.binds:
        return False
    if statement.broken:
        return typed_value(source, statement) == ""
    if not isinstance(statement.node, ast.Assign | ast.AnnAssign):
        return False
    value = statement.value
    if isinstance(value, ast.Constant) and isinstance(value.value, str):
        return value.value.strip() in ("", UNANSWERED)
    return value is None or (isinstance(value, ast.Constant) and value.value in (None, ...))


def is_mistyped(source: Source, statement: Statement, name: str) -> bool:
    """Whether a statement that gives the name no value may be meant to, as `Bits == 1` may."""
    text = source.text_of(statement).strip()
    if isinstance(statement.node, ast.Expr):
        parts = list(ast.walk(statement.node))
        if not any(isinstance(part, ast.Name) for part in parts):  # a value that stands alone
            return any(isinstance(x, ast.Constant) and x.value not in (None, ...) for x in parts)
    if is_stub(source, statement, name) and "=" in text:
        return False
    return re.match(rf"(?i){name}\b[ \t]*[^\s#]", text) is not None


def typed_value(source: Source, statement: Statement) -> str:
    """What stands after the equals sign, without comments."""
    if statement.value is not None:
        return ast.get_source_segment(source.text, statement.value) or ""
    return re.sub(r"(?m)(?<!\S)#.*", "", source.text_of(statement).partition("=")[2]).strip()


def plain_value(statement: Statement) -> ast.expr | None:
    """The expression, if the statement does nothing but assign it."""
    match statement.node:
        case ast.Assign(targets) if all(isinstance(item, ast.Name) for item in targets):
            return None if statement.condition else statement.value
        case ast.AnnAssign(ast.Name()):
            return None if statement.condition else statement.value
    return None


def _replaces(statement: Statement, name: str) -> bool:
    if name not in statement.binds:
        return False
    if statement.broken:
        return re.match(rf"{name}\s*=", statement.broken.text) is not None
    return plain_value(statement) is not None and name not in statement.reads


def _assigns(statement: Statement, name: str) -> bool:
    if name in statement.binds:
        for part in statement.parts:
            if isinstance(part, ast.Assign | ast.AugAssign | ast.AnnAssign | ast.NamedExpr):
                targets = part.targets if isinstance(part, ast.Assign) else [part.target]
                if any(getattr(x, "id", "") == name for item in targets for x in ast.walk(item)):
                    return True
    return False


def _changes(statement: Statement, name: str) -> bool:
    """Whether the statement changes the value in place, as `chosen.append("a")` does."""
    if name in statement.reads_now:
        for part in statement.parts:
            match part:
                case ast.Expr(ast.Call(ast.Attribute(ast.Name(owner)))) if owner == name:
                    return True
    return name in statement.effects.stores
