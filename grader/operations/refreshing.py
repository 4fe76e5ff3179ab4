"""Rewrites grades.csv and the pages beside it, while others go on changing the class."""

import os
from pathlib import Path

from grader.classroom.folder import open_class
from grader.classroom.standings import standings
from grader.reports import refresh
from grader.reports.outcome import Outcome
from grader.reports.overview import overview
from grader.reports.tables import class_table
from grader.reports.term import read_term


def refresh_files(place: Path, name: str) -> Outcome:
    """Rewrite the files. It judges nothing, and locks only to write, so no hand-in waits."""
    outcome = Outcome()
    with open_class(place) as classroom:
        book, path = classroom.book, classroom.folder / "grades.csv"
        while True:
            with book.transaction(synced=False):  # whoever has written the file has committed too
                before = _stamp(path)
            with book.snapshot():
                assignment = classroom.assignment(name)
                summary = overview(assignment, standings(book, assignment))
                table = class_table(term := read_term(classroom, [summary]))
            with book.transaction(synced=False):
                if _stamp(path) == before:  # else it may be newer than `table`
                    outcome.unwritten |= refresh.try_writing(path, table)
                    break
        outcome.unwritten |= refresh.write_pages(classroom, term, [summary])
    return outcome


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns
