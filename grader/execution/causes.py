"""Finds top-level code that may be why an answer failed: an error, a set-up line, a loop."""

import ast
import re
from collections.abc import Iterator

from grader.execution.runtime import Runtime
from grader.sandbox.budget import OUT_OF_MEMORY
from grader.sandbox.display import DISPLAY
from grader.sandbox.protocol import Raised
from grader.submissions.names import BUILTINS
from grader.submissions.sources import Source
from grader.submissions.statements import Statement
from grader.submissions.submission import Answer
from grader.text import IN_NAME, listed, one_line, shorten

_MOST_NAMED = 3
_ALLOWED = "An answer can read the chapter's data/, and has no network, threads or other processes."


def traceback_text(runtime: Runtime, raised: Raised) -> str:
    return "\n".join([_headline(runtime, raised), *quote(runtime, raised.frames)])


def quote(runtime: Runtime, frames: list[tuple[str, int]]) -> list[str]:
    """Quote the student's lines that these traceback frames point to."""
    codebase = runtime.program.submission.codebase
    known = [(path, line) for path, line in frames if path in codebase.texts]
    return list(filter(None, (codebase.source(path).quote(line) for path, line in known)))


def allowed(runtime: Runtime) -> str:
    """The sentence that lists the packages which an answer may import."""
    packages = listed([*runtime.packages, "Python's standard library"])
    return f"This course allows {packages} only, besides the files that you hand in."


def _headline(runtime: Runtime, raised: Raised) -> str:
    if raised.kind == "SystemExit":
        return "It called sys.exit (SystemExit)."
    if raised.kind == "MemoryError":
        return OUT_OF_MEMORY
    if raised.refused:
        return f"The sandbox refuses {shorten(one_line(raised.refused), 200)}. {_ALLOWED}"
    if raised.kind == "ModuleNotFoundError" and raised.text.count("'") == 2:
        module = shorten(one_line(raised.text.split("'")[1]), 100)
        if module in DISPLAY:
            return f"It uses a value from {module}, which draws nothing here. {allowed(runtime)}"
        if module.partition(".")[0] not in runtime.launcher.installed.modules:
            return f"ModuleNotFoundError: {module} is not available. {allowed(runtime)}"
    return shorten(one_line(f"{raised.kind}: {raised.text}"), 500).removesuffix(": ")


def top_level_causes(runtime: Runtime, answer: Answer) -> list[str]:
    """Sentences on top-level code that may have broken the answer.

    They cannot leak a hidden case, because top-level code runs before any case is sent.
    """
    causes = [*_missed(runtime, answer), *_unparsed(answer), *_set_again(runtime, answer)]
    del causes[_MOST_NAMED:]
    below = answer.source.statements[answer.source.statements.index(answer.statement) + 1 :]
    # A line of the function that lost its indentation ends the function early.
    if below and (broken := below[0].broken) and not below[0].binds:
        place = answer.source.quote(broken.error_line)
        causes.append(f"The code below it was left out. {broken.error}\n{place}")
    return causes


def time_advice(answer: Answer) -> str:
    for source, statement in answer.reach:
        for part in statement.parts:
            if isinstance(part, ast.While):
                return f"Look for a loop that never ends, as this may: {source.quote(part.lineno)}"
    return "It has no `while` loop, so it is most likely far too slow."


def _missed(runtime: Runtime, answer: Answer) -> Iterator[str]:
    """Report each statement that the answer needs, and that failed or hung."""
    for source, positions in answer.reach.positions.items():
        for index in sorted(positions):
            statement, place = source.statements[index], (source.path, index)
            line, cause = statement.line, runtime.program.hung.get(place)
            if statement.broken:
                line, cause = statement.broken.error_line, statement.broken.error
            elif raised := runtime.load_failures.get(place):
                cause = _headline(runtime, raised)
            if cause:
                yield f"{_needs(answer, statement)} failed: {cause}\n{source.quote(line)}"


def _unparsed(answer: Answer) -> Iterator[str]:
    """Report each line with a syntax error that mentions a name which the answer lacks."""
    for source, positions in answer.reach.positions.items():
        for index, statement in enumerate(source.statements):
            if statement.broken and not statement.binds and index not in positions:
                words = re.findall(rf"{IN_NAME}+", source.text_of(statement))
                if names := sorted(answer.reach.undefined.intersection(words)):
                    place = source.quote(statement.broken.error_line)
                    yield f"A line with {names[0]} was left out. {statement.broken.error}\n{place}"


def _needs(answer: Answer, statement: Statement) -> str:
    if names := sorted(filter(str.isidentifier, statement.writes & answer.reach.names)):
        return f"It needs {listed(names[:3])}, and the top-level code that defines it"
    return "Top-level code that it may need"


def _set_again(runtime: Runtime, answer: Answer) -> Iterator[str]:
    """Report each global that the answer reads, and that later code sets to something else."""
    exercises = runtime.program.exercises
    for source, positions in answer.reach.positions.items():
        own = [source.statements[index] for index in sorted(positions)]
        for name in sorted(set().union(*(item.reads_later for item in own))):
            if name not in exercises and (line := _last_setting(source, own, name)):
                yield f"It reads {name}, which this line sets anew: {source.quote(line)}"


def _last_setting(source: Source, own: list[Statement], name: str) -> int | None:
    """The last line that sets the name, if it hides a builtin or replaces a value in use."""
    writers = [source.statements[index] for index in source.writers.get(name, ())]
    writers = [item for item in writers if item.role not in ("stub", "broken")]
    if not writers or (last := writers[-1]) not in own:
        return None
    first_reader = next(item for item in own if name in item.reads_later)
    replaces = len({source.text_of(item) for item in writers}) > 1
    is_scratch = name in BUILTINS and last.role in ("code", "constant")
    return last.line if is_scratch or (replaces and last.line > first_reader.line) else None
