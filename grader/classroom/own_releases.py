"""A student's own copy of a release, in which each drawn question has a draw of theirs.

The members of a team get the same one.
"""

import dataclasses
import io
import zipfile
from pathlib import Path

from grader.classroom.bundles import zipped
from grader.classroom.draws import given_draws, issue_draws
from grader.classroom.folder import open_class
from grader.classroom.standings import standing_of
from grader.course import load_source_course
from grader.kinds.questions.draws import with_draw
from grader.learner.restating import restate


def own_release(folder: Path, name: str, student: int) -> bytes:
    """The release's course holds no draw, so only the files to answer in differ."""
    with open_class(folder) as classroom:
        assignment, book = classroom.assignment(name), classroom.book
        content = classroom.release_file(assignment.name).read_bytes()
        shared, course = given_draws(book, assignment.name), load_source_course(assignment.course)
        exercises = [
            dataclasses.replace(
                item, points=assignment.points[item.id], is_bonus=item.id in assignment.bonus
            )
            for item in course.select(assignment.points)
            if item.id in shared
        ]
        own = issue_draws(
            book, assignment.name, exercises, standing_of(book, assignment, student).keys
        )
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        files = {path: archive.read(path) for path in archive.namelist()}
    for exercise in (with_draw(item, own[item.id]) for item in exercises if item.id in own):
        stem = f"{assignment.name}/{exercise.chapter.folder.name}/{exercise.chapter.name}"
        for path in files.keys() & {f"{stem}.py", f"{stem}.ipynb"}:
            files[path] = restate(path, files[path], exercise)
    return zipped(files.items())
