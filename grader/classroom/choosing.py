"""Decides which assignment some work is for, so that one homework never replaces another."""

import dataclasses
import re
from collections import Counter
from pathlib import Path

from grader.classroom.assignments import (
    Assignment,
    assignment_text,
    checked_name,
    place_of,
    points_of,
    read_assignment,
)
from grader.classroom.attempted import attempted_by_anyone
from grader.classroom.folder import Classroom
from grader.classroom.history import PendingChange
from grader.course import Course, SourceCourse, load_source_course
from grader.errors import InputError, Needs
from grader.lms.downloads import Download, one_students_work, unknown_download
from grader.text import some, with_only


def choose_assignment(
    classroom: Classroom | None,
    download: Download | None,
    name: str | None,
    only: str | None,
    course_path: Path | None,
    workers: int,
) -> Assignment:
    """The assignment to grade, as it is to be saved. Nothing is changed yet."""
    names = classroom.assignment_names() if classroom else []
    if classroom and name is None and len(names) > 1 and download:
        raise which_assignment("It is unclear which assignment this work is for", names)
    is_new = download and not (classroom and (classroom.find_assignment(name) if name else names))
    if download and is_new:
        course = course_for(classroom, None, course_path)
        _require_students(download, course)
        name = _named_after(download.path) if name is None else checked_name(name)
        exercises = course.select(_attempted(download, course, workers) if only is None else only)
        return Assignment(name, points_of(exercises), place_of(course))
    assert classroom is not None
    assignment = classroom.assignment(name)
    course = course_for(classroom, assignment, course_path)
    if download:
        _require_students(download, course)
    points = current_points(classroom, assignment, course)
    wanted = {} if only is None else points_of(course.select(only))
    if added := wanted.keys() - points.keys():
        if name is None or not points.keys() <= wanted.keys():
            raise which_assignment(
                f"The assignment {assignment.name} does not hold {some(sorted(added), 4)}. To add "
                f"to it, edit {classroom.assignment_file(assignment.name)}",
                names,
            )
        points |= {key: value for key, value in wanted.items() if key in added}
    return dataclasses.replace(assignment, points=points, course=place_of(course))


def chosen_assignment(classroom: Classroom, name: str | None, course: Path | None) -> Assignment:
    """One that the class holds. A chosen course stands in for its own, and is not saved."""
    assignment = classroom.assignment(name)
    if course is None:
        return assignment
    return dataclasses.replace(assignment, course=place_of(load_source_course(course)))


def course_for(
    classroom: Classroom | None, assignment: Assignment | None, chosen: Path | None
) -> SourceCourse:
    """The chosen course, else the assignment's, else the one that the class last set work from."""
    if chosen is None and assignment is None and classroom:
        files = map(classroom.assignment_file, classroom.assignment_names())
        newest = max(files, key=lambda path: path.stat().st_mtime, default=None)
        assignment = read_assignment(newest) if newest else None
        served = classroom.book.get("course")
        chosen = Path(served) if served and assignment is None else None
    return load_source_course(chosen or (assignment.course if assignment else None))


def current_points(
    classroom: Classroom, assignment: Assignment, course: Course
) -> dict[str, float]:
    """The assignment's points. Those that the instructor has not changed follow the course."""
    try:
        now = points_of([course.exercise(name) for name in assignment.points])
    except InputError as error:
        raise InputError(f"{classroom.assignment_file(assignment.name)}: {error}") from None
    then = classroom.book.get(f"course points of {assignment.name}") or {}
    return {
        key: now[key] if then.get(key) == own else own for key, own in assignment.points.items()
    }


def set_assignment(classroom: Classroom, change: PendingChange, assignment: Assignment) -> None:
    course, path = load_source_course(assignment.course), classroom.assignment_file(assignment.name)
    change.files[path] = assignment_text(path, assignment)
    defaults = points_of([course.exercise(name) for name in assignment.points])
    classroom.book.set(f"course points of {assignment.name}", defaults)


def _require_students(download: Download, course: Course) -> None:
    """Refuse a download whose entries are named after chapters, and so are one student's work."""
    chapters = {name for item in course.chapters for name in (item.name, item.folder.name)}
    keys = {hand_in.person.ids[0].value for hand_in in download.hand_ins}
    if keys <= chapters:
        raise one_students_work(download.path)
    ending = re.compile(rf"[-_ ]+({'|'.join(map(re.escape, chapters))})$")
    for stem, count in Counter(ending.sub("", key) for key in keys).items():
        if count > 1 and download.system is None:
            raise unknown_download(download.path, f"{stem} has a file for each of several chapters")


def _attempted(download: Download, course: Course, workers: int) -> set[str]:
    uploads = map(download.preview, download.hand_ins)
    found = attempted_by_anyone(uploads, course, course.ids, workers)
    if not found:
        raise Needs(
            "exercises",
            f"Nobody in {download.path} has attempted an exercise. Is that the right file?",
        )
    return found


def _named_after(path: Path) -> str:
    path = path.resolve()
    name = with_only(path.name if path.is_dir() else path.stem, "_ .+-", "-")
    return name[:80].strip(" .+-") or "assignment"


def which_assignment(cause: str, names: list[str]) -> Needs:
    return Needs(
        "assignment", f"{cause}. Name one of the class's ({', '.join(names)}), or a new name."
    )
