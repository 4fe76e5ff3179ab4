"""Work goes out and comes in as the zip that `mlkata submit` writes."""

from pathlib import PurePosixPath

from grader.classroom.bundles import submission_zip, work_to_submit
from grader.course import Course
from grader.course.generated import is_unedited
from grader.errors import InputError
from grader.files import write_whole
from grader.learner.progress import fingerprint
from grader.learner.workspace import read_work
from grader.site.browser.mirror import Mirror
from grader.submissions import Submission
from grader.submissions.uploads import read_files


def export_zip(mirror: Mirror, course: Course) -> bytes:
    return submission_zip(work_to_submit(mirror.root, course))


def import_zip(mirror: Mirror, course: Course, content: bytes) -> list[str]:
    """Writes its files. Returns the exercises, or else the files, whose earlier work has gone."""
    upload = read_files([("work.zip", content)])
    if not _begun(Submission(upload, course.ids), course):
        cause = upload.problems[0] if upload.problems else "It holds no answer to this course."
        raise InputError(f"{cause} Nothing was changed.")
    before, edits = Submission(read_work(mirror.root), course.ids), mirror.edits()
    versions = {name: fingerprint(before, name) for name in _begun(before, course)}
    for name, data in _placed(upload.files, list(mirror.given)).items():
        # An untouched file is no work, and must not displace any.
        if data != mirror.given.get(name) and not is_unedited(data.decode(errors="replace")):
            write_whole(mirror.root / name, data)
    after, now = Submission(read_work(mirror.root), course.ids), mirror.edits()
    changed = [name for name, version in versions.items() if fingerprint(after, name) != version]
    return changed or [name for name, text in edits.items() if now.get(name) != text]


def _begun(work: Submission, course: Course) -> list[str]:
    statuses = {name: getattr(work.answer(name), "status", "") for name in course.ids}
    return [name for name, status in statuses.items() if status not in ("todo", "review")]


def _placed(files: dict[str, bytes], given: list[str]) -> dict[str, bytes]:
    """By path in the workspace, whatever folders the zip has around it."""
    homes = {PurePosixPath(name).name: name for name in given}
    # The reader puts the zip's own name first.
    paths = {PurePosixPath(name.removeprefix("work.zip/")): data for name, data in files.items()}
    roots = [x.parents[1] for x in paths if "/".join(x.parts[-2:]) in given]
    root = min(roots, key=lambda path: len(path.parts), default=PurePosixPath())
    placed = {str(x.relative_to(root) if root in x.parents else x): y for x, y in paths.items()}
    for name in list(placed):
        if (home := homes.get(PurePosixPath(name).name, name)) not in placed:
            placed[home] = placed.pop(name)
    return placed
