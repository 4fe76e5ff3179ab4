"""Work goes out and comes in as the zip that `mlkata submit` writes."""

import dataclasses
import tempfile
from pathlib import Path, PurePosixPath

from grader.classroom.bundles import submission_zip, work_to_submit
from grader.classroom.packing import files_under
from grader.course import Course, Exercise
from grader.course.generated import is_unedited
from grader.errors import InputError
from grader.files import write_atomically
from grader.kinds import kind_of
from grader.learner.editing import add_missing_stubs, keep_copies, reset
from grader.learner.progress import fingerprint
from grader.learner.workspace import RECORDS, WORKSPACE_FILE, read_work
from grader.site.browser.mirror import Mirror
from grader.submissions import Submission, Upload

_COPIES = f"{RECORDS}/replaced"
_NAME = "work.zip"
"""The zip's name, which `read_path` puts before each path in it."""


def export_zip(mirror: Mirror, course: Course) -> bytes:
    """The work as a zip, with the copies of replaced files. Those are hidden from every judge."""
    upload = work_to_submit(mirror.root, course)
    copies = dict(files_under(mirror.root / _COPIES, _COPIES))
    return submission_zip(dataclasses.replace(upload, attachments=upload.attachments | copies))


def import_zip(mirror: Mirror, course: Course, content: bytes) -> list[str]:
    """Write the zip's files. Returns the exercises, or else the files, whose work was replaced."""
    upload = _read(content, course)
    if upload.problems or not (incoming := _attempted(Submission(upload, course.ids), course)):
        cause = upload.problems[0] if upload.problems else "It holds no answer to this course."
        raise InputError(f"{cause} Nothing was changed.")
    before, edits = _work(mirror, course), mirror.edits()
    versions = {item: fingerprint(before, item) for item in _attempted(before, course)}
    files = _own_files(upload, mirror.given)
    for exercise in versions.keys() & incoming:
        if any(x.path not in files for x, _ in kind_of(exercise).places(before, exercise)):
            reset(mirror.root, course, exercise)  # or there would be two answers
    own = {name: (mirror.root / name).read_bytes() for name in files.keys() & edits.keys()}
    keep_copies(mirror.root, {name: data for name, data in own.items() if data != files[name]})
    for name, data in files.items():
        write_atomically(mirror.root / name, data)
    add_missing_stubs(mirror.root, course, course.exercises)
    after, now = _work(mirror, course), mirror.edits()
    changed = [item.id for item, version in versions.items() if fingerprint(after, item) != version]
    return changed or [name for name, text in edits.items() if now.get(name) != text]


def _read(content: bytes, course: Course) -> Upload:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, _NAME)).write_bytes(content)
        return work_to_submit(path, course)


def _work(mirror: Mirror, course: Course) -> Submission:
    return Submission(read_work(mirror.root, course.exercises), course.ids)


def _attempted(work: Submission, course: Course) -> list[Exercise]:
    return [item for item in course.exercises if kind_of(item).has_attempted(work, item)]


def _own_files(upload: Upload, given: dict[str, bytes]) -> dict[str, bytes]:
    """The files that differ from the stubs. An untouched file must not replace any work."""
    return {
        name: data
        for name, data in _placed(upload.files | upload.attachments, list(given)).items()
        if data != given.get(name) and not is_unedited(data.decode(errors="replace"))
        if PurePosixPath(name).name != WORKSPACE_FILE
    }


def _placed(files: dict[str, bytes], given: list[str]) -> dict[str, bytes]:
    """The files by their path in the workspace, whatever folders the zip has around them."""
    homes = {PurePosixPath(name).name: name for name in given}
    paths = {PurePosixPath(name.removeprefix(f"{_NAME}/")): data for name, data in files.items()}
    roots = [x.parents[1] for x in paths if "/".join(x.parts[-2:]) in given]
    root = min(roots, key=lambda path: len(path.parts), default=PurePosixPath())
    placed = {str(x.relative_to(root) if root in x.parents else x): y for x, y in paths.items()}
    for name in list(placed):
        if (home := homes.get(PurePosixPath(name).name, name)) not in placed:
            placed[home] = placed.pop(name)
    return placed
