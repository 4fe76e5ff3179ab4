"""The two edits that are ever made to a learner's files: adding new stubs, and resetting one."""

import io
import itertools
import json
import tempfile
import textwrap
import time
import tokenize
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from grader.course import Chapter, Course, Exercise
from grader.errors import InputError
from grader.files import write_whole
from grader.kinds import kind_of
from grader.kinds.handouts import chapter_file, exercise_text
from grader.learner.notebooks import Cell, exercise_cells, with_cells
from grader.learner.workspace import RECORDS, read_work
from grader.submissions import Submission, Upload
from grader.submissions.decoding import Code
from grader.submissions.notebooks import cell_lines
from grader.submissions.sources import Source, parse
from grader.submissions.statements import Statement
from grader.submissions.submission import Answer


def places(submission: Submission, exercise: Exercise) -> list[tuple[Source, list[Statement]]]:
    """Each file that defines the exercise, as a stub or in earnest, with the statements that do."""
    answer = (kind := kind_of(exercise)).find(submission, exercise)
    judged = answer.statement if isinstance(answer, Answer) else None
    found = {}
    for source in submission.codebase.mentioning(exercise.id):
        named = source.binding(exercise.id)
        if definitions := [item for item in named if kind.is_definition(item) or item is judged]:
            found[source] = definitions
    return [(item, found[item]) for item in submission.without_helpers(exercise.id, list(found))]


def add_missing_stubs(workspace: Path, exercises: Sequence[Exercise]) -> list[Path]:
    """Append each exercise that no file defines to its chapter's file, and return those files."""
    submission = Submission(upload := read_work(workspace))
    missing = [item for item in exercises if not places(submission, item)]
    written = []
    for chapter, group in itertools.groupby(missing, lambda item: item.chapter):
        own, stem = list(group), f"{chapter.folder.name}/{chapter.name}"
        for name in {f"{stem}.py", f"{stem}.ipynb"} & submission.codebase.texts.keys():
            given = _missing_given(chapter, submission.codebase.source(name))
            _rewrite(workspace, upload, {name: _appended(name, upload.files[name], given, own)})
            written.append(workspace / name)
    return written


def reset(workspace: Path, course: Course, exercise: Exercise) -> list[Path]:
    """Put the stub back wherever the exercise is answered. Returns the copies of those files."""
    stub = exercise_text(exercise, solved=False)
    stub = "".join(itertools.dropwhile(lambda line: line[0] == "#", stub.splitlines(True)))
    upload, edits = read_work(workspace), dict[str, bytes]()
    for source, statements in places(Submission(upload, course.ids), exercise):
        is_untouched = all(source.text_of(item) == stub.rstrip("\n") for item in statements)
        if (workspace / source.path).is_file() and not is_untouched:
            spans = [item.lines for item in statements]
            first = source.lines[spans[0].start]
            margin = first.removesuffix(first.lstrip()) if statements[0].condition else ""
            replace = _replace_in_notebook if source.code.cells else _replace_in_file
            content = upload.files[source.path]
            edits[source.path] = replace(content, source, spans, textwrap.indent(stub, margin))
    if not edits:
        return []
    (workspace / RECORDS / "replaced").mkdir(parents=True, exist_ok=True)
    prefix = time.strftime("%Y%m%d-%H%M%S-")
    folder = Path(tempfile.mkdtemp(prefix=prefix, dir=workspace / RECORDS / "replaced"))
    for name in edits:
        write_whole(folder / name, upload.files[name], durable=True)
    _rewrite(workspace, upload, edits)
    return [folder / name for name in edits]


def _rewrite(workspace: Path, upload: Upload, edits: dict[str, bytes]) -> None:
    for name, content in edits.items():
        if (workspace / name).read_bytes() != upload.files[name]:
            raise InputError(f"{workspace / name} was saved just now, and is left so. Try again.")
        write_whole(workspace / name, content, durable=True)


def _missing_given(chapter: Chapter, source: Source) -> str:
    """The imports and helpers of the chapter that the learner's file lacks."""
    given = parse("", Code(chapter_file(chapter, [], solved=False)))
    present = set().union(*(item.writes for item in source.statements))
    missing = (given.text_of(item) for item in given.statements if item.writes - present)
    return "\n\n\n".join(dict.fromkeys(missing))


def _appended(name: str, content: bytes, given: str, exercises: list[Exercise]) -> bytes:
    if name.endswith(".ipynb"):
        cells = [cell for exercise in exercises for cell in exercise_cells(exercise)]
        return _saved(json.loads(content), [("code", given)] * bool(given) + cells)
    parts = [given, *(exercise_text(item, solved=False).rstrip() for item in exercises)]
    return content + _encoded_like(content, "".join(f"\n\n{part}\n" for part in parts if part))


def _replace_in_file(content: bytes, source: Source, spans: list[slice], stub: str) -> bytes:
    """The stub takes the place of the first span. The others go."""
    lines = content.splitlines(keepends=True)
    for span in reversed(spans):
        lines[span] = [_encoded_like(content, stub)] * (span is spans[0])
    return b"".join(lines)


def _replace_in_notebook(content: bytes, source: Source, spans: list[slice], stub: str) -> bytes:
    notebook = json.loads(content)
    changes = {index: "" for span in spans for index in range(span.start, span.stop)}
    changes[spans[0].start] = stub
    for first, number in source.code.cells:
        cell = notebook["cells"][number - 1]
        lines = dict(enumerate(cell_lines(cell.get("source", "")), first - 1))
        if lines.keys() & changes.keys():
            text = "".join(changes.get(index, f"{line}\n") for index, line in lines.items())
            cell["source"] = text.removesuffix("\n").splitlines(keepends=True)
    return _saved(notebook, [])


def _saved(notebook: dict[str, Any], more: list[Cell]) -> bytes:
    # An output may end in half an emoji, which only a JSON escape can spell.
    return with_cells(notebook, more).encode(errors="backslashreplace")


def _encoded_like(content: bytes, text: str) -> bytes:
    encoding = tokenize.detect_encoding(io.BytesIO(content).readline)[0].removesuffix("-sig")
    text = text.replace("\n", "\r\n") if b"\r\n" in content else text
    return text.encode(encoding, errors="replace")
