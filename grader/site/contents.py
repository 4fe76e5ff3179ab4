"""The files that a site's Python works with: the engine, the course, and a new workspace."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec

import grader
from grader.classroom.packing import files_under, packed_course
from grader.course import Course, Exercise, Release, SourceCourse, load_course, load_source_course
from grader.course.data import data_folder
from grader.course.loading import find_course
from grader.course.model import bundled_course
from grader.course.parsing import as_toml
from grader.errors import InputError
from grader.kinds import kind_of
from grader.kinds.handouts import chapter_files
from grader.learner import workspace
from grader.learner.workspace import WORKSPACE_FILE, WorkspaceConfig
from grader.submissions import Submission

WORK = "work"
_BUNDLED = "grader/bundled"
# The first two hold solutions. A browser has no use for the rest.
_LEFT_OUT = ("bundled/", "authoring/starter/", "web/static/", "server/", "integrations/", "cli/")


@dataclass(frozen=True)
class SiteSource:
    """The course or release that a site is built from."""

    course: Course
    config: WorkspaceConfig
    """The workspace's settings. A release's name the exercises that count."""
    exercises: Sequence[Exercise]
    """The exercises. In a release, each drawn question has its stated draw."""

    @property
    def is_bundled(self) -> bool:
        return self.course.folder == bundled_course()

    @property
    def gives_away_solutions(self) -> bool:
        return not (self.is_bundled or isinstance(self.course, Release))


def find_source(here: Path, chosen: Path | None) -> SiteSource:
    """`chosen` is a course, or the folder of a release. With none, the nearest around `here`."""
    if chosen and chosen.suffix.lower() == ".zip" and chosen.is_file():
        raise InputError(f"Unzip {chosen}, and give --course the folder that it holds.")
    around = (x for x in (here, *here.parents) if (x / WORKSPACE_FILE).is_file() or find_course(x))
    place = chosen or next(around, None)
    if place and (place / WORKSPACE_FILE).is_file():
        course, _ = workspace.course_at(place, None)
    else:
        course = load_course(place)
    if isinstance(course, SourceCourse):
        # In a clone of mlkata, the course is the bundled one under another path.
        bundled = load_source_course()
        course = bundled if packed_course(course) == packed_course(bundled) else course
        return SiteSource(course, WorkspaceConfig(workspace.FORMAT), course.exercises)
    if (root := workspace.find_workspace(course.folder)) is None:
        raise InputError(f"{course.folder} is only a part of a release. Unzip the release anew.")
    work = Submission(workspace.read_work(root), course.ids)
    exercises = [kind_of(item).as_released(work, item) for item in course.exercises]
    return SiteSource(course, workspace.read_workspace_config(root), exercises)


def site_files(source: SiteSource) -> dict[str, bytes]:
    """The site's Python files, by path below one folder, which is on the browser's `sys.path`."""
    course, files = source.course, _engine()
    if isinstance(course, SourceCourse) and (source.is_bundled or course.base):
        # The pages hold the figures, so the first verdict need not wait for them.
        packed = packed_course(load_source_course()).items()
        files |= _below(_BUNDLED, {x: data for x, data in packed if "/figures/" not in x})
    if not source.is_bundled:
        files |= _below("own", _course_files(course))
    place = None if source.is_bundled else "../own/course"
    config = msgspec.structs.replace(source.config, course=place)
    # Cut anew, since the folder of a release may hold somebody's answers.
    stubs = chapter_files(source.exercises, solved=False)
    work = {name: text.encode() for name, text in stubs.items() if name.endswith(".py")}
    return files | _below(WORK, work | {WORKSPACE_FILE: as_toml(config)})


def _engine() -> dict[str, bytes]:
    left_out = tuple(f"grader/{name}" for name in _LEFT_OUT)
    files = files_under(Path(grader.__file__).parent, "grader")
    return {x: data for x, data in files if x.endswith(".py") and not x.startswith(left_out)}


def _course_files(course: Course) -> dict[str, bytes]:
    if isinstance(course, SourceCourse):
        return packed_course(course)
    for chapter in course.chapters:
        data_folder(chapter)  # copies in the large files, which a release keeps with the stubs
    return dict(files_under(course.folder, "course"))


def _below(folder: str, files: dict[str, bytes]) -> dict[str, bytes]:
    return {f"{folder}/{name}": content for name, content in files.items()}
