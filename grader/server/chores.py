"""An instructor's long jobs. Each runs in a process of its own, so that pages go on answering."""

import os
import shutil
import tempfile
from pathlib import Path

from grader.classroom import choosing, intake
from grader.classroom.assignments import Assignment
from grader.classroom.folder import Classroom, open_class
from grader.errors import InputError
from grader.lms.downloads import open_download
from grader.reports import exports, terminal
from grader.reports.refresh import reports_folder


def take_in(folder: Path, path: Path, name: str) -> tuple[str, list[str]]:
    """Keep the work of an LMS's download. Returns its assignment, and what there is to tell."""
    if not name:
        raise InputError("Name the assignment that this work is for.")
    with open_class(folder) as classroom, open_download(path, folder) as download:
        assignment = choosing.choose_assignment(classroom, download, name, None, None, 1)
        times, remarks = intake.times_of(download, None)
        choosing.set_assignment(classroom, assignment)
        new = intake.take_in(classroom.book, assignment.name, download, times)
        return assignment.name, [*remarks, *terminal.arrivals(download, new)]


def exports_folder(classroom: Classroom, assignment: Assignment) -> Path:
    return reports_folder(classroom, assignment) / "downloads"


def export(
    folder: Path, name: str, kind: str, sheet: Path | None, column: str | None
) -> tuple[list[str], list[str]]:
    """Returns what there is to tell, and the names of the files. A folder becomes a zip."""
    if not sheet and kind not in exports.WRITERS:
        raise InputError("Choose what to export.")
    with open_class(folder) as classroom:
        assignment = classroom.assignment(name)
        exports.require_work(classroom, assignment)
        (target := exports_folder(classroom, assignment)).mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".") as draft:
            out = Path(draft)
            if sheet:
                told = exports.write_sheet(classroom, assignment, out, sheet, column)
            else:
                told = exports.WRITERS[kind](classroom, assignment, out)
            for inner in [path for path in out.iterdir() if path.is_dir()]:
                shutil.make_archive(str(inner), "zip", inner)
            files = [path.replace(target / path.name) for path in out.iterdir() if path.is_file()]
    return told.replace(f"{out}{os.sep}", "").split("\n"), sorted(path.name for path in files)
