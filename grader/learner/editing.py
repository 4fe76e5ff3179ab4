"""The two edits that are ever made to a learner's files: adding new stubs, and resetting one."""

import io
import itertools
import json
import shutil
import tempfile
import time
import tokenize
from collections.abc import Sequence
from pathlib import Path

from grader.course import Chapter, Exercise
from grader.course.handouts import chapter_file, exercise_text
from grader.files import write_whole
from grader.learner.notebooks import exercise_cells, with_cells
from grader.learner.workspace import RECORDS
from grader.submissions import Submission, read_path
from grader.submissions.notebooks import cell_lines
from grader.submissions.sources import Source, parse
from grader.submissions.statements import Statement


def places(submission: Submission, name: str) -> list[tuple[Source, list[Statement]]]:
    """Each file that defines the name, as a stub or in earnest, with the statements that do."""
    found = []
    for source in submission.mentioning(name):
        named = [item for item in source.statements if name in item.binds]
        # Beside a definition, `gini = gini(y)` is scratch work.
        if definitions := [item for item in named if item.role != "scratch"] or named:
            found.append((source, definitions))
    return found


def add_missing_stubs(workspace: Path, exercises: Sequence[Exercise]) -> list[Path]:
    """Append each exercise that no file defines to its chapter's file, and return those files."""
    submission = Submission(read_path(workspace))
    missing = [item for item in exercises if not places(submission, item.id)]
    written = []
    for chapter, group in itertools.groupby(missing, lambda item: item.chapter):
        own, stem = list(group), f"{chapter.folder.name}/{chapter.name}"
        for name in {f"{stem}.py", f"{stem}.ipynb"} & submission.texts.keys():
            _append(workspace / name, _missing_given(chapter, submission.source(name)), own)
            written.append(workspace / name)
    return written


def reset(workspace: Path, exercise: Exercise) -> list[Path]:
    """Put the stub back wherever the exercise is answered. Returns the copies of those files."""
    stub = exercise_text(exercise, solved=False)
    stub = "".join(itertools.dropwhile(lambda line: line[0] == "#", stub.splitlines(True)))
    edits = {}
    for source, statements in places(Submission(read_path(workspace)), exercise.id):
        spans = [item.lines for item in statements]
        lines = source.text.split("\n")
        is_untouched = all("\n".join(lines[span]) == stub.rstrip("\n") for span in spans)
        if (workspace / source.path).is_file() and not is_untouched:
            replace = _replace_in_notebook if source.cells else _replace_in_file
            edits[source.path] = replace(workspace, source, spans, stub)
    if not edits:
        return []
    (workspace / RECORDS / "replaced").mkdir(parents=True, exist_ok=True)
    prefix = time.strftime("%Y%m%d-%H%M%S-")
    folder = Path(tempfile.mkdtemp(prefix=prefix, dir=workspace / RECORDS / "replaced"))
    for name, content in edits.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(workspace / name, folder / name)
        write_whole(workspace / name, content)
    return [folder / name for name in edits]


def _missing_given(chapter: Chapter, source: Source) -> str:
    """The imports and helpers of the chapter that the learner's file lacks."""
    given = parse("", chapter_file(chapter, [], solved=False), [])
    present = set().union(*(item.touches for item in source.statements))
    lines = given.text.split("\n")
    return "\n\n\n".join(
        "\n".join(lines[item.lines]) for item in given.statements if item.touches - present
    )


def _append(path: Path, given: str, exercises: list[Exercise]) -> None:
    content = path.read_bytes()
    if path.suffix == ".ipynb":
        cells = [cell for exercise in exercises for cell in exercise_cells(exercise)]
        content = with_cells(json.loads(content), [("code", given)] * bool(given) + cells).encode()
    else:
        parts = [given, *(exercise_text(item, solved=False).rstrip() for item in exercises)]
        content += _encoded_like(content, "".join(f"\n\n{part}\n" for part in parts if part))
    write_whole(path, content)


def _replace_in_file(workspace: Path, source: Source, spans: list[slice], stub: str) -> bytes:
    """The stub takes the place of the first span. The others go."""
    content = (workspace / source.path).read_bytes()
    lines = content.splitlines(keepends=True)
    for span in reversed(spans):
        lines[span] = [_encoded_like(content, stub)] * (span is spans[0])
    return b"".join(lines)


def _replace_in_notebook(workspace: Path, source: Source, spans: list[slice], stub: str) -> bytes:
    notebook = json.loads((workspace / source.path).read_bytes())
    changes = {index: "" for span in spans for index in range(span.start, span.stop)}
    changes[spans[0].start] = stub
    for first, number in source.cells:
        cell = notebook["cells"][number - 1]
        lines = dict(enumerate(cell_lines(cell.get("source", "")), first - 1))
        if lines.keys() & changes.keys():
            text = "".join(changes.get(index, f"{line}\n") for index, line in lines.items())
            cell["source"] = text.removesuffix("\n").splitlines(keepends=True)
    return with_cells(notebook, []).encode()


def _encoded_like(content: bytes, text: str) -> bytes:
    encoding = tokenize.detect_encoding(io.BytesIO(content).readline)[0].removesuffix("-sig")
    text = text.replace("\n", "\r\n") if b"\r\n" in content else text
    return text.encode(encoding, errors="replace")
