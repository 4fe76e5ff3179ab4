"""Loads and saves what a field of the page holds. Its `id` is an exercise's, or a text's name.

A save names the entry that it means to replace, and is a conflict if the file has another. It is
written only if it reads back, and leaves the file's other answers as they are. Otherwise it is
held as a draft.
"""

import dataclasses
from typing import Literal

from grader.course import Release
from grader.errors import InputError
from grader.kinds import kind_of
from grader.kinds.questions.draws import is_drawn
from grader.learner.editing import add_missing_stubs, keep_copies, rewrite
from grader.submissions import Submission
from grader.submissions.submission import Answer
from grader.text import as_markdown, listed
from grader.web import lessons
from grader.web.catalogue import Json
from grader.web.drafts import drop_draft, keep_draft, read_draft
from grader.web.regions import Region, answer_region, other_answers, trimmed, whole_region
from grader.web.texts import text_at, text_named
from grader.web.work import OpenWorkspace

_CANNOT_HOLD = "The file cannot hold this text as it is. Look for stray quotes or characters."


def load(work: OpenWorkspace, id: str) -> Json:
    return _stored(work, work.read(), id) | {"draft": read_draft(work.root, id)}


def save(
    work: OpenWorkspace,
    id: str,
    base: str,
    text: str,
    keep: Literal["mine", "theirs"] | None = None,
) -> Json:
    """Save a field. `keep` settles a conflict, and the losing text is kept as a copy."""
    submission, entry = work.read(), trimmed(text)
    region = _region(work, submission, id)
    present = _entry(work, region, id)
    outcome: Json = {}
    if keep == "theirs":
        name = id.rpartition("/")[2]
        keep_copies(work.root, {f"{name}.txt": text.encode(errors="backslashreplace")})
    elif present.strip() not in (entry.strip(), base.strip()) and keep is None:
        outcome = {"conflict": True}
    elif present != entry:
        if region and keep:
            keep_copies(work.root, {region.text.path: region.text.content})
        if obstacle := _write(work, submission, id, region, entry):
            outcome, base = {"held": obstacle}, present
    if outcome:
        keep_draft(work.root, id, base, text)
    else:
        drop_draft(work.root, id)
    return _stored(work, work.read(), id) | outcome


def _region(work: OpenWorkspace, submission: Submission, id: str) -> Region | None:
    if id.isidentifier():
        return answer_region(submission, work.course, work.course.exercise(id))
    text = text_named(submission, id)
    return whole_region(text) if text else None


def _entry(work: OpenWorkspace, region: Region | None, id: str) -> str:
    if region or not id.isidentifier():
        return region.entry if region else ""
    return kind_of(exercise := work.course.exercise(id)).form(exercise).blank


def _write(
    work: OpenWorkspace, submission: Submission, id: str, region: Region | None, entry: str
) -> str:
    """Write the entry, and return "". If it cannot be written, return the reason."""
    if region is None and id.isidentifier():
        try:
            add_missing_stubs(work.root, work.course, [work.course.exercise(id)])
        except InputError as error:
            return str(error)
        region = _region(work, submission := work.read(), id)
    if region is None or not (work.root / region.text.path).is_file():
        return " ".join([f"There is no file for {id} in the workspace.", *submission.problems[:1]])
    upload, edits = submission.upload, {region.text.path: region.filled(entry)}
    changed = work.parse(dataclasses.replace(upload, files=upload.files | edits))
    if not (obstacle := _obstacle(work, submission, changed, id, region, entry)):
        rewrite(work.root, upload, edits)
    return obstacle


def _obstacle(
    work: OpenWorkspace, before: Submission, after: Submission, id: str, region: Region, entry: str
) -> str:
    if (path := region.text.path) in after.codebase.unreadable:
        return _CANNOT_HOLD
    written = dataclasses.replace(region.text, content=after.upload.files[path])
    if region.as_lines(entry) not in "\n".join(written.lines):
        return _CANNOT_HOLD
    if not id.isidentifier():
        return ""
    exercise = work.course.exercise(id)

    def others(submission: Submission) -> list[tuple[str, str]]:
        source = submission.codebase.source(path)
        found = other_answers(submission, source, work.course, exercise)
        return [(name, source.text_of(statement)) for name, statement in found]

    old, new = others(before), others(after)
    if old != new:
        names = {x[0] for x in old + new if old.count(x) != new.count(x)} or {"another answer"}
        fix = "Close any open quotes, or edit the whole file."
        return f"It would also change {listed(sorted(names)[:3])}. {fix}"
    found = _region(work, after, id)
    if region.widget != "code":
        is_same = found and (found.widget, found.entry.strip()) == (region.widget, entry.strip())
        return "" if is_same else _CANNOT_HOLD
    is_here = found and found.text.name == region.text.name
    return "" if is_here else f"It does not define {id}."


def _stored(work: OpenWorkspace, submission: Submission, id: str) -> Json:
    region = _region(work, submission, id)
    stored = {
        "text": _entry(work, region, id),
        "widget": region and region.widget,
        "place": region.text.name if region else "",
        "line": region.span.start + 1 if region else 1,
    }
    if not id.isidentifier():
        return stored
    exercise = work.course.exercise(id)
    statement = kind_of(exercise).own_statement(submission, exercise)
    hints = exercise.hints[: work.progress().hints_taken(exercise)]
    return stored | {
        "statement": lessons.rendered(statement, exercise.chapter.folder),
        "hints": [lessons.rendered_line(as_markdown(hint)) for hint in hints],
        "can_draw": is_drawn(exercise) and not isinstance(work.course, Release),
        "texts": _related_texts(work, submission, id, region),
    }


def _related_texts(
    work: OpenWorkspace, submission: Submission, id: str, region: Region | None
) -> list[str]:
    """The answer's own script, and the other scripts and cells that it needs."""
    exercise = work.course.exercise(id)
    home = f"{exercise.chapter.folder.name}/{exercise.chapter.name}.py"
    names = [region.text.path if region else home]
    if isinstance(answer := kind_of(exercise).find(submission, exercise), Answer):
        reached = (x for x in answer.reach if x[0].path in submission.upload.files)
        names += [text_at(submission, source, item.line).name for source, item in reached]
    own_cell = region.text.name if region and region.text.cell and region.widget == "code" else ""
    return [x for x in dict.fromkeys(names) if x != own_cell and text_named(submission, x)]
