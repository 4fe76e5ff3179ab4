"""Writes what `export` is asked for. Each writer returns what there is to tell."""

import hashlib
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

from grader.classroom.assignments import Assignment, teaching_course
from grader.classroom.bundles import zipped
from grader.classroom.folder import Classroom
from grader.classroom.grading import find_backlog
from grader.classroom.standings import Standing, standings
from grader.errors import InputError
from grader.files import write_whole
from grader.lms.names import moodle_folder
from grader.lms.rosters import read_roster
from grader.reports.pages import render
from grader.reports.sheets import fill_sheet
from grader.reports.similarity import Similarity
from grader.reports.student_page import student_page_values
from grader.reports.tables import assignment_table
from grader.text import counted

_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
"""Windows keeps these names for its devices."""


def write_sheet(
    classroom: Classroom, assignment: Assignment, out: Path, sheet: Path, column: str | None
) -> str:
    filled = fill_sheet(classroom.book, assignment, read_roster(sheet), column)
    write_whole(target := out / f"{sheet.stem}-filled{sheet.suffix}", filled.content)
    return "\n".join([*filled.remarks, f"Sheet to upload: {target}"])


def write_csv(classroom: Classroom, assignment: Assignment, out: Path) -> str:
    table = assignment_table(assignment, standings(classroom.book, assignment))
    write_whole(target := out / "scores.csv", table)
    return f"Scores: {target}"


def write_feedback(classroom: Classroom, assignment: Assignment, out: Path) -> str:
    course, count, for_moodle = teaching_course(assignment.course), 0, {}
    for name, standing in _with_file_names(classroom, assignment):
        page = render("student.html", **student_page_values(classroom.book, course, standing))
        write_whole(path := out / "feedback" / f"{name}.html", page)
        count += 1
        if labels := [item.arrival.label for item in standing.attempts if item.arrival.label]:
            for_moodle[f"{moodle_folder(standing.student.name, labels[-1])}/feedback.html"] = path
    told = f"Feedback, {counted(count, 'page')}: {out / 'feedback'}"
    if not for_moodle:
        return told
    content = zipped((name, path.read_bytes()) for name, path in for_moodle.items())
    write_whole(target := out / "moodle-feedback.zip", content)
    return f"{told}\nFeedback to upload to Moodle: {target}"


def write_similarity(classroom: Classroom, assignment: Assignment, out: Path) -> str:
    similarity = Similarity(classroom.book, assignment)
    page = render("similarity.html", **similarity.page_values())
    write_whole(target := out / "similarity.html", page)
    copies = sum(len(match.students) for match in similarity.matches if match.with_solution)
    groups = counted(sum(not match.with_solution for match in similarity.matches), "group")
    return f"Similarity, {groups} of students alike and {copies} like the solutions: {target}"


def write_work(classroom: Classroom, assignment: Assignment, out: Path) -> str:
    for name, standing in _with_file_names(classroom, assignment):
        for number, attempt in enumerate(standing.attempts, 1):
            taken: set[str] = set()
            upload = classroom.book.upload(attempt.upload)
            for path, content in (upload.files | upload.attachments).items():
                flat = path.replace("/", " - ")
                suffix = found[0] if (found := re.search(r"\.[A-Za-z0-9]{1,10}$", flat)) else ""
                file = _file_name(flat.removesuffix(suffix), taken) + suffix
                write_whole(out / "work" / name / f"attempt {number}" / file, content)
    return f"Work: {out / 'work'}"


WRITERS: dict[str, Callable[[Classroom, Assignment, Path], str]] = {
    "csv": write_csv,
    "feedback": write_feedback,
    "similarity": write_similarity,
    "work": write_work,
}


def require_work(classroom: Classroom, assignment: Assignment) -> None:
    if not classroom.book.is_begun(assignment.name):
        raise InputError(
            f"Nothing has been graded for {assignment.name}. Run `mlkata grade` first."
        )


def outdated(classroom: Classroom, assignment: Assignment) -> str:
    """What to say if `grade` could give other scores than those exported. Else empty."""
    try:
        count = len(find_backlog(classroom, assignment).items)
    except InputError:  # the grades can be had without the course
        return ""
    if not count:
        return ""
    return (
        f"The verdicts of {counted(count, 'submission')} are missing, or older than a change to "
        "the course or to mlkata. Run `mlkata grade`, and export again."
    )


def _with_file_names(
    classroom: Classroom, assignment: Assignment
) -> Iterator[tuple[str, Standing]]:
    taken: set[str] = set()
    for standing in standings(classroom.book, assignment):
        yield _file_name(standing.student.id, taken), standing


def _file_name(text: str, taken: set[str]) -> str:
    """The text itself where that is safe, and in any case a name that is not yet taken."""
    encoding = sys.getfilesystemencoding()
    storable = text.encode(encoding, "replace").decode(encoding)
    name = re.sub(r"[^\w .,@()-]", "_", storable)[:50].strip(" .-")
    if name != text or name.casefold() in taken or _DEVICE.fullmatch(name):
        stem = f"_{name}" if _DEVICE.fullmatch(name) else name
        name = f"{stem}_{hashlib.sha256(text.encode()).hexdigest()[:8]}"
    taken.add(name.casefold())
    return name
