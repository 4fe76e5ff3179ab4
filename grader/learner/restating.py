"""Replaces a question's statement in a script or a notebook, and leaves the answer as it is."""

import io
import itertools
import json
import tokenize
from typing import Any

from grader.course import Exercise
from grader.kinds import kind_of
from grader.learner.notebooks import exercise_cells, with_cells
from grader.submissions.headings import has_heading


def restate(name: str, content: bytes, exercise: Exercise) -> bytes:
    """The file with today's statement. It is unchanged if it has no heading for the exercise."""
    if not name.endswith(".ipynb"):
        return _with_comment(content, exercise, kind_of(exercise).stub(exercise))
    notebook, is_changed = json.loads(content), False
    (_, statement), (_, gap), *_ = exercise_cells(exercise)
    for cell in notebook["cells"]:
        if not has_heading(text := "".join(cell.get("source", "")), exercise.id):
            continue
        if cell.get("cell_type") == "markdown":
            new = statement
        else:
            # A cell that was pasted from a script has the whole statement as its comment.
            is_whole = text.startswith("#") and text.partition("\n")[2].startswith("#")
            stub = kind_of(exercise).stub(exercise) if is_whole else gap
            new = _with_comment(text.encode(errors="replace"), exercise, stub).decode()
        cell["source"], is_changed = new.splitlines(keepends=True), is_changed or new != text
    return notebook_bytes(notebook) if is_changed else content


def _with_comment(content: bytes, exercise: Exercise, stub: str) -> bytes:
    comment = "".join(itertools.takewhile(lambda line: line[0] == "#", stub.splitlines(True)))
    lines, is_old = [], False
    for line in content.splitlines(keepends=True):
        if has_heading(line.decode("utf-8-sig", errors="replace"), exercise.id):
            lines.append(encoded_like(content, comment))
            is_old = True
        elif not (is_old := is_old and line.startswith(b"#")):
            lines.append(line)
    return b"".join(lines)


def notebook_bytes(notebook: dict[str, Any], more: list[tuple[str, str]] | None = None) -> bytes:
    # An output may end in half an emoji, which only a JSON escape can spell.
    return with_cells(notebook, more or []).encode(errors="backslashreplace")


def encoded_like(content: bytes, text: str) -> bytes:
    encoding = tokenize.detect_encoding(io.BytesIO(content).readline)[0].removesuffix("-sig")
    text = text.replace("\n", "\r\n") if b"\r\n" in content else text
    return text.encode(encoding, errors="replace")
