"""Writes what `export` is asked for. Each writer returns the message to print."""

import dataclasses
import hashlib
import re
import shutil
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from grader.classroom.assignments import Assignment
from grader.classroom.bundles import zipped
from grader.classroom.folder import Classroom
from grader.classroom.standings import Standing, ledger_of, standings
from grader.course import load_source_course
from grader.files import write_atomically
from grader.lms.names import moodle_folder
from grader.lms.rosters import Roster
from grader.reports.pages import render
from grader.reports.sheets import Filled
from grader.reports.student_page import student_page_values
from grader.reports.tables import assignment_table
from grader.text import counted, is_in_a_word, some

_OURS = b'<meta name="generator" content="mlkata">'
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.IGNORECASE)
"""Windows keeps these names for its devices."""


def write_sheet(sheet: Roster, filled: Filled, out: Path) -> str:
    source = sheet.table.path
    write_atomically(target := out / f"{source.stem}-filled{source.suffix}", filled.content)
    return "\n".join([*filled.remarks, f"Sheet to upload: {target}"])


def write_csv(classroom: Classroom, assignment: Assignment, out: Path) -> str:
    table = assignment_table(assignment, standings(classroom.book, assignment))
    write_atomically(target := out / "scores.csv", table)
    return f"Scores: {target}"


def write_feedback(classroom: Classroom, assignment: Assignment, out: Path) -> str:
    course, written = load_source_course(assignment.course), set[Path]()
    ledger = ledger_of(classroom.book)
    by_label: dict[str, list[tuple[Standing, Path]]] = defaultdict(list)

    def page(standing: Standing) -> bytes:
        return render(
            "student.html", **student_page_values(classroom.book, course, standing, ledger)
        )

    for name, standing in _with_file_names(classroom, assignment):
        write_atomically(path := out / "feedback" / f"{name}.html", page(standing))
        written.add(path)
        labels = [item.arrival.label for item in standing.attempts if item.arrival.label]
        if labels and re.fullmatch(r"Participant \d+", labels[-1]):
            by_label[labels[-1]].append((standing, path))
    # Such as that of an id which has since been joined to another.
    for path in _others(written, (out / "feedback").glob("*.html")):
        if _OURS in path.read_bytes()[:500]:
            path.unlink()
    told = [f"Feedback, {counted(len(written), 'page')}: {out / 'feedback'}"]
    pages, apart = {}, []
    for label, members in by_label.items():
        standing, path = members[0]
        if not (team := standing.decisions.get(("moodle_team", ""))):
            pages[moodle_folder(standing.student.name, label)] = path.read_bytes()
            continue
        # Moodle gives a team's file to every member, so it may hold nothing of one alone.
        student = dataclasses.replace(standing.student, id=team, name=team)
        alike = {
            page(
                dataclasses.replace(own, student=student, slip=own.slip if own.days_late else None)
            )
            for own, _ in members
        }
        if len(alike) == 1:
            pages[moodle_folder(team, label)] = alike.pop()
        else:
            apart.append(team)
    if pages:
        content = zipped((f"{folder}/feedback.html", data) for folder, data in pages.items())
        write_atomically(target := out / "moodle-feedback.zip", content)
        told.append(f"Feedback to upload to Moodle: {target}")
    if apart:
        told.append(f"Left out of that, as their members' feedback differs: {some(apart)}.")
    return "\n".join(told)


def write_similarity(classroom: Classroom, assignment: Assignment, out: Path) -> str:
    # Only this export needs numpy.
    from grader.reports.similarity.comparison import ClassComparison
    from grader.reports.similarity.page import page_values

    comparison = ClassComparison(classroom.book, assignment)
    groups = comparison.groups()
    page = render("similarity.html", **page_values(comparison, groups))
    write_atomically(target := out / "similarity.html", page)
    return f"Similarity, {counted(len(groups), 'group')} more alike than chance explains: {target}"


def write_work(classroom: Classroom, assignment: Assignment, out: Path) -> str:
    folders, contents = set[Path](), set[bytes]()
    for name, standing in _with_file_names(classroom, assignment):
        for number, attempt in enumerate(standing.attempts, 1):
            taken: set[str] = set()
            upload = classroom.book.upload(attempt.upload)
            for path, content in (upload.files | upload.attachments).items():
                flat = path.replace("/", " - ")
                suffix = found[0] if (found := re.search(r"\.[A-Za-z0-9]{1,10}$", flat)) else ""
                file = _file_name(flat.removesuffix(suffix), taken) + suffix
                write_atomically(out / "work" / name / f"attempt {number}" / file, content)
                folders.add(out / "work" / name)
                contents.add(hashlib.sha256(content).digest())
    # That of an id which has since been joined to another, unless somebody has worked in it.
    for folder in _others(folders, {path.parent for path in (out / "work").glob("*/attempt 1")}):
        files = (path for path in folder.rglob("*") if path.is_file())
        if all(hashlib.sha256(path.read_bytes()).digest() in contents for path in files):
            shutil.rmtree(folder, ignore_errors=True)
    return f"Work: {out / 'work'}"


WRITERS: dict[str, Callable[[Classroom, Assignment, Path], str]] = {
    "csv": write_csv,
    "feedback": write_feedback,
    "similarity": write_similarity,
    "work": write_work,
}


def _others(written: Iterable[Path], found: Iterable[Path]) -> list[Path]:
    """The found files that were not written.

    It compares inodes, as two spellings may be one file.
    """
    own = {path.stat().st_ino for path in written}
    return [path for path in found if path.exists() and path.stat().st_ino not in own]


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
    kept = (char if is_in_a_word(char) or char in " .,@()-" else "_" for char in storable[:50])
    name = "".join(kept).strip(" .-")
    if name != text or name.casefold() in taken or _DEVICE.fullmatch(name):
        stem = f"_{name}" if _DEVICE.fullmatch(name) else name
        name = f"{stem}_{hashlib.sha256(text.encode()).hexdigest()[:8]}"
    taken.add(name.casefold())
    return name
