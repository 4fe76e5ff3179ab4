"""Edits a learner's files: adds new stubs and lessons, resets a stub, and replaces lines."""

import codecs
import itertools
import json
import tempfile
import textwrap
import time
from collections.abc import Sequence
from pathlib import Path

from grader.course import Chapter, Course, Exercise, Release
from grader.errors import InputError
from grader.files import write_atomically
from grader.kinds import kind_of
from grader.kinds.handouts import chapter_file, exercise_text
from grader.kinds.questions.draws import fresh, is_drawn, with_draw
from grader.learner.lesson_cells import with_newest_lesson
from grader.learner.notebooks import exercise_cells, notebook_path
from grader.learner.restating import encoded_like, notebook_bytes, restate
from grader.learner.workspace import RECORDS, read_work
from grader.submissions import Submission, Upload
from grader.submissions.decoding import FileText
from grader.submissions.headings import has_heading
from grader.submissions.notebooks import cell_lines
from grader.submissions.sources import Source, parse
from grader.text import some


def add_missing_stubs(workspace: Path, course: Course, exercises: Sequence[Exercise]) -> list[Path]:
    """Append each exercise that no file defines to its chapter's file, and return those files."""
    submission = Submission(upload := read_work(workspace), course.ids)
    missing = [item for item in exercises if not kind_of(item).places(submission, item)]
    return _append(workspace, upload, submission, missing)


def renew_lessons(workspace: Path, course: Course) -> list[Path]:
    """Update the lesson in each notebook that has an older one, and return those notebooks."""
    upload, edits = read_work(workspace), {}
    for chapter in course.chapters:
        content = upload.files.get(name := notebook_path(chapter))
        if content and (notebook := with_newest_lesson(content, chapter)):
            edits[name] = notebook_bytes(notebook)
    rewrite(workspace, upload, edits)
    return [workspace / name for name in edits]


def reset(workspace: Path, course: Course, exercise: Exercise) -> list[Path]:
    """Put the stub back wherever the exercise is answered. Returns the copies of those files.

    A question's statement is rewritten too, unless it has a generator and `exercise` has no draw.
    """
    kind, upload = kind_of(exercise), read_work(workspace)
    submission, gap = Submission(upload, course.ids), kind.gap(exercise)
    edits, is_stated = dict(upload.files), bool(kind.statement(submission, exercise))
    for source, statements in kind.places(submission, exercise):
        if source.path not in edits:
            continue
        if any(source.text_of(item) != gap.rstrip("\n") for item in statements):
            spans = [item.lines for item in statements]
            first = source.lines[spans[0].start]
            margin = first.removesuffix(first.lstrip()) if statements[0].condition else ""
            replace = _replace_in_notebook if source.code.cells else _replace_in_file
            content = upload.files[source.path]
            edits[source.path] = replace(content, source, spans, textwrap.indent(gap, margin))
        if cells := [x.cell for home, x in kind.markdown(submission, exercise) if home is source]:
            edits[source.path] = _without_markdown(edits[source.path], cells, exercise)
        if is_stated and (exercise.draw or not is_drawn(exercise)):
            edits[source.path] = restate(source.path, edits[source.path], exercise)
    edits = {
        x: new for x, new in edits.items() if new != upload.files[x] and (workspace / x).is_file()
    }
    copies = keep_copies(workspace, {name: upload.files[name] for name in edits})
    rewrite(workspace, upload, edits)
    if exercise.draw and not is_stated:  # its heading was deleted, and the draw has to be named
        upload = read_work(workspace)
        _append(workspace, upload, Submission(upload, course.ids), [exercise])
    return copies


def redrawn(workspace: Path, course: Course, exercise: Exercise) -> Exercise:
    """The question with other numbers than the workspace has. `reset` writes them."""
    name = exercise.id
    if not is_drawn(exercise):
        raise InputError(f"{name} is the same for everyone. `mlkata reset {name}` brings its stub.")
    if isinstance(course, Release):
        raise InputError(f"In an assignment, {name} is graded on the numbers that you were given.")
    work = Submission(read_work(workspace), course.ids)
    return with_draw(
        exercise, fresh(exercise, unlike=kind_of(exercise).as_stated(work, exercise).draw)
    )


def start_again(
    workspace: Path, course: Course, exercise: Exercise
) -> tuple[list[str], list[Path]]:
    """Reset the exercise, or add its stub. Returns the messages to show, and the copies made."""
    name, copies = exercise.id, reset(workspace, course, exercise)
    is_new = add_missing_stubs(workspace, course, [exercise]) or copies
    told = [f"{name} is a stub again."] if is_new else []
    files = Submission(read_work(workspace, [exercise]), course.ids).documents.named(name)
    if files and exercise.takes_files:
        told.append(f"{some(files, 5)} still answers {name}. Move it away to start again.")
    return told or [f"There is no answer to {name} to reset."], copies


def _append(
    workspace: Path, upload: Upload, submission: Submission, exercises: Sequence[Exercise]
) -> list[Path]:
    written = []
    for chapter, group in itertools.groupby(exercises, lambda item: item.chapter):
        own, stem = list(group), f"{chapter.folder.name}/{chapter.name}"
        for name in {f"{stem}.py", f"{stem}.ipynb"} & submission.codebase.texts.keys():
            given = _missing_given(chapter, submission.codebase.source(name))
            rewrite(workspace, upload, {name: _appended(name, upload.files[name], given, own)})
            written.append(workspace / name)
    return written


def keep_copies(workspace: Path, files: dict[str, bytes]) -> list[Path]:
    if not files:
        return []
    (workspace / RECORDS / "replaced").mkdir(parents=True, exist_ok=True)
    prefix = time.strftime("%Y%m%d-%H%M%S-")
    folder = Path(tempfile.mkdtemp(prefix=prefix, dir=workspace / RECORDS / "replaced"))
    for name, content in files.items():
        write_atomically(folder / name, content, durable=True)
    return [folder / name for name in files]


def rewrite(workspace: Path, upload: Upload, edits: dict[str, bytes]) -> None:
    for name, content in edits.items():
        if (workspace / name).read_bytes() != upload.files[name]:
            raise InputError(f"{workspace / name} was saved just now, and is left so. Try again.")
        write_atomically(workspace / name, content, durable=True)


def _missing_given(chapter: Chapter, source: Source) -> str:
    """The imports and helpers of the chapter that the learner's file lacks."""
    given = parse("", FileText(chapter_file(chapter, [], solved=False)))
    present = set().union(*(item.writes for item in source.statements))
    missing = (given.text_of(item) for item in given.statements if item.writes - present)
    return "\n\n\n".join(dict.fromkeys(missing))


def _appended(name: str, content: bytes, given: str, exercises: list[Exercise]) -> bytes:
    if name.endswith(".ipynb"):
        cells = [cell for exercise in exercises for cell in exercise_cells(exercise)]
        if given:
            cells.insert(0, ("code", given))
        return notebook_bytes(json.loads(content), cells)
    parts = [given, *(exercise_text(item, solved=False).rstrip() for item in exercises)]
    return content + encoded_like(content, "".join(f"\n\n{part}\n" for part in parts if part))


def _replace_in_file(content: bytes, source: Source, spans: list[slice], stub: str) -> bytes:
    """Replace the first span by the stub, and delete the others."""
    for span in reversed(spans):
        content = replace_lines(content, span, stub if span is spans[0] else "")
    return content


def replace_lines(content: bytes, span: slice, text: str) -> bytes:
    """Replace lines, keeping the script's encoding and line ends. No other byte changes."""
    mark = codecs.BOM_UTF8 if content.startswith(codecs.BOM_UTF8) else b""
    lines = content.removeprefix(mark).splitlines(keepends=True)
    lines[span] = [encoded_like(content, text)]
    return mark + b"".join(lines)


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
    return notebook_bytes(notebook)


def _without_markdown(content: bytes, numbers: list[int], exercise: Exercise) -> bytes:
    """Empty the first of these cells for the next answer, and delete the others."""
    notebook = json.loads(content)
    cells, (statement, gap, *_) = notebook["cells"], exercise_cells(exercise)
    for number in reversed(numbers):
        cell = cells[number - 1]
        cell.pop("attachments", None)
        if has_heading("".join(cell["source"]), exercise.id):
            cell["source"] = statement[1]
        elif number == numbers[0] and gap[0] == "markdown":
            cell["source"] = gap[1]
        else:
            del cells[number - 1]
    return notebook_bytes(notebook)
