"""Which chapters a piece of work is about, when nobody has said."""

from pathlib import Path

from grader.course import Chapter, Course
from grader.kinds import kind_of
from grader.submissions import Submission


def chapters_at(path: Path, workspace: Path | None, course: Course) -> set[Chapter]:
    """The chapter of the workspace whose folder holds `path`, if there is one."""
    top = path.resolve().relative_to(workspace).parts[:1] if workspace else ()
    return {chapter for chapter in course.chapters if chapter.folder.name in top}


def chapters_in(submission: Submission, course: Course) -> set[Chapter]:
    """The chapters of which it has a stub or an answer. With an unreadable file, all of them."""
    if submission.problems:
        return set(course.chapters)
    codebase = submission.codebase
    chapters = set[Chapter]().union(
        *map(submission.chapters_of, map(codebase.source, codebase.texts))
    )
    for exercise in (course.exercise(x) for x in course.ids if x not in submission.chapters):
        kind = kind_of(exercise)
        if kind.places(submission, exercise) or kind.has_attempted(submission, exercise):
            chapters.add(exercise.chapter)
    return chapters
