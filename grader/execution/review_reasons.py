"""Finds why a failed answer may have worked for its author. Such an answer waits for review."""

import ast
import posixpath
import re
import sys
from collections.abc import Iterator

from grader.execution.runtime import Runtime
from grader.sandbox.display import DISPLAY
from grader.sandbox.protocol import REFUSE
from grader.submissions.documents import is_visual_document
from grader.submissions.names import BUILTINS
from grader.submissions.sources import Source
from grader.submissions.statements import Statement
from grader.submissions.submission import Answer, Submission

_HISTORY = re.compile(r"Out|_+|_\d+")
"""IPython's names for the output of earlier cells."""
_REFUSALS = ("PermissionError", "OSError")


def review_reason(runtime: Runtime, answer: Answer) -> str | None:
    """The first such reason, as a sentence, or None if the failure stands."""
    return next(_review_reasons(runtime, answer), None)


def _review_reasons(runtime: Runtime, answer: Answer) -> Iterator[str]:
    submission, reach = runtime.program.submission, answer.reach
    yield from (submission.codebase.unreadable[path] for path in sorted(reach.unreadable))
    if answer.inner:
        yield f"The answer may instead be the function of that name in {answer.inner}."
    for module in sorted(reach.external_modules):
        top = posixpath.basename(module).partition(".")[0]
        if not (
            top in runtime.launcher.installed.modules
            or top in DISPLAY
            or top in sys.stdlib_module_names
        ):
            causes = _where_module_may_be(submission, module, top)
            yield from (f"It needs {module}, which was not found. {cause}" for cause in causes)
    for name in sorted(reach.undefined):
        if place := submission.documents.defining(name):
            yield f"It needs {name}, which stands in text that is not run: {place}"
    paths = [*submission.documents.names, *submission.codebase.texts.keys() - {answer.source.path}]
    files = {posixpath.basename(path): path for path in paths if not is_visual_document(path)}
    for source, positions in reach.positions.items():
        for index in sorted(positions):
            statement = source.statements[index]
            if cause := _not_run_as_typed(runtime, answer, source, index) or _opens(
                statement, files
            ):
                yield f"{cause}: {source.quote(statement.line)}"


def _where_module_may_be(submission: Submission, module: str, top: str) -> Iterator[str]:
    yield from submission.problems
    for path in submission.documents.names:
        if posixpath.basename(path).startswith(top):
            yield f"{path} is not read as code."
    for path, code in submission.codebase.texts.items():
        # A line that runs the file names it too, and does not count.
        if len(re.findall(rf"(?m)^[^#\n]*\b{re.escape(top)}\.py\b", code.text)) > (".py" in module):
            yield f"{path} may have made or fetched it."


def _not_run_as_typed(runtime: Runtime, answer: Answer, source: Source, index: int) -> str | None:
    """Why this statement did not run in the sandbox as it did for its author, if so."""
    statement = source.statements[index]
    if runtime.program.is_dropped(source, index):
        return "Slow top-level code above it kept this from running"
    if answer.variables and (cause := runtime.program.hung.get((source.path, index))):
        return f"Slow code may well give the right value. {cause.rstrip('.')}"
    first_set = (source.writers.get(x, [0])[0] for x in statement.reads_now - BUILTINS)
    if answer.variables and any(position > index for position in first_set):
        return "It needs a later cell, so the order in which its author ran them is not known"
    history = filter(_HISTORY.fullmatch, statement.reads_now & answer.reach.undefined)
    awaits = statement.broken and any(isinstance(part, ast.Await) for part in statement.parts)
    if any(history) or awaits or not statement.reads_now.isdisjoint(["input", REFUSE]):
        return "It needs what only its author's own session had"
    if (raised := runtime.load_failures.get((source.path, index))) is None:
        return None
    if not answer.statement.writes.intersection(runtime.program.answers):
        return "Code that may have defined it has failed"
    is_library = any(
        x.module.partition(".")[0] in sys.stdlib_module_names for x in statement.imports
    )
    if (
        raised.refused
        or raised.kind in _REFUSALS
        or (is_library and "shared object" in raised.text)
    ):
        return "It needs top-level code that the sandbox cannot run"
    # A name that appears only once was only read, and just not handed in.
    named = (text for text in statement.strings if text and text in raised.text)
    if raised.kind == "FileNotFoundError" and any(source.code.text.count(x) > 1 for x in named):
        return "It needs a file that other top-level code may have made"
    return None


def _opens(statement: Statement, files: dict[str, str]) -> str | None:
    """A reason for review if the statement names another file of the submission."""
    if any(item.is_run for item in statement.imports):
        return None
    names = (re.split(r"[\\/]", text)[-1] for text in statement.strings if len(text) < 1000)
    path = next((files[name] for name in names if name in files), None)
    return path and f"It may read {path}, and an answer can open only the course's data here"
