"""The bundle that students get: lessons, stubs and public cases, and nothing that is secret."""

import dataclasses
import hashlib
import zipfile
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path

from grader.authoring.release import public_course, with_helpers
from grader.classroom.assignments import (
    Assignment,
    checked_name,
    place_of,
    points_of,
)
from grader.classroom.bundles import zipped
from grader.classroom.choosing import course_for, current_points
from grader.classroom.fingerprints import fingerprints
from grader.classroom.folder import Classroom
from grader.classroom.gradebook import Gradebook
from grader.classroom.notebook_releases import released_notebooks
from grader.classroom.standings import show_points
from grader.classroom.times import show_time
from grader.course import Chapter, Course, Exercise, load_source_course, pytest_settings
from grader.course.data import large_files, shipped_data, with_digests
from grader.course.generated import stamped
from grader.course.model import DATA
from grader.course.parsing import as_toml
from grader.course.pictures import with_pictures_from
from grader.course.questions import Draw
from grader.errors import InputError, Needs
from grader.judge.own_work import own_judge
from grader.kinds.handouts import chapter_files
from grader.learner import workspace
from grader.text import listed

_COURSE = ".assignment"
"""The release's course folder. It is hidden, so that its files never count as the student's."""

_README = """\
# {name}

{terms}

| exercise | worth | in |
|---|---|---|
{table}
{helpers}
Read each chapter's lesson, then fill in its exercises. In this folder, run:

    mlkata web       # opens it in your browser, if you like
    mlkata check     # tries your answers on the public cases
    mlkata submit    # writes the one zip to hand in

Grading tries further cases, so follow all that each statement says.
"""


@dataclasses.dataclass(frozen=True)
class DataFile:
    path: str
    size: int
    is_large: bool
    """Whether a notebook cannot carry it."""


def plan_release(
    classroom: Classroom | None,
    name: str,
    only: str | None,
    due: datetime | None,
    course_path: Path | None,
) -> Assignment:
    """The assignment as it is to be saved. Nothing is changed yet."""
    earlier = classroom.find_assignment(checked_name(name)) if classroom else None
    course = course_for(classroom, earlier, course_path)
    if classroom is None or earlier is None:
        if only is None:
            raise Needs("exercises", f"{name} is new, and has no exercises yet.")
        return Assignment(checked_name(name), points_of(course.select(only)), place_of(course), due)
    points = current_points(classroom, earlier, course)
    if only is not None:
        wanted = points_of(course.select(only))
        if (dropped := points.keys() - wanted.keys()) and classroom.book.is_active(earlier.name):
            raise InputError(
                f"{earlier.name} has been graded with {listed(sorted(dropped))}. Give the new "
                f"assignment another name, or edit {classroom.assignment_file(earlier.name)}."
            )
        points = {key: points.get(key, value) for key, value in wanted.items()}
    return dataclasses.replace(
        earlier, points=points, course=place_of(course), due=due or earlier.due
    )


def bundle(assignment: Assignment, draws: Mapping[str, Draw], *, notebooks: bool) -> bytes:
    """The zip. It is made without the class's seed, which therefore cannot be in it."""
    course = load_source_course(assignment.course)
    exercises = [
        dataclasses.replace(item, draw=draws.get(item.id)) for item in _shipped(course, assignment)
    ]
    chapters = dict.fromkeys(item.chapter for item in exercises)
    files = {name: path.read_bytes() for name, path in shipped_data(chapters).items()}
    with own_judge(course) as judge:
        public = public_course(judge, exercises)
    for chapter in chapters:
        public = with_digests(public, chapter)
    files |= {f"{_COURSE}/{path}": data for path, data in public.items()}
    config = workspace.WorkspaceConfig(
        workspace.FORMAT, _COURSE, tuple(assignment.points), assignment.name
    )
    if notebooks:
        texts, config = released_notebooks(assignment, exercises, public, config)
    else:
        texts = chapter_files(exercises, solved=False, lesson_of=_lesson)
    texts[pytest_settings.SETTINGS_FILE] = pytest_settings.SETTINGS
    texts["README.md"] = _readme(assignment, exercises)
    if any(item.takes_files for item in exercises):
        # By the stamp, a marker is spared those documents in which nobody has written.
        texts |= {path: stamped(path, x) for path, x in texts.items() if path.endswith(".md")}
    files |= {path: text.encode() for path, text in texts.items()}
    files[workspace.WORKSPACE_FILE] = as_toml(config)
    return zipped((f"{assignment.name}/{path}", data) for path, data in sorted(files.items()))


def gives_notebooks(classroom: Classroom, assignment: Assignment) -> bool:
    """As its file says, or else as it was last released."""
    if assignment.notebooks is not None:
        return assignment.notebooks
    return _stated(classroom, assignment.name)[1]


def is_out_of_date(classroom: Classroom, assignment: Assignment) -> bool:
    """Whether a zip was released that states other terms than these."""
    if not classroom.release_file(assignment.name).exists():
        return False
    readme = _readme(assignment, _shipped(load_source_course(assignment.course), assignment))
    stated, has_notebooks = _stated(classroom, assignment.name)  # it may begin with a stamp
    return not stated.endswith(readme) or has_notebooks != gives_notebooks(classroom, assignment)


def sources_digest(assignment: Assignment) -> str:
    """A digest of all in the course and in mlkata that the assignment's zip is made from."""
    course = load_source_course(assignment.course)
    shipped = _shipped(course, assignment)
    lessons = sorted({item.chapter.lesson for item in shipped})
    sources = [sorted(fingerprints(course, shipped, b"").items()), lessons]
    return hashlib.sha256(repr(sources).encode()).hexdigest()


def released_sources(book: Gradebook, name: str) -> str | None:
    digest: str | None = book.get(f"sources of {name}")
    return digest


def set_released_sources(book: Gradebook, name: str, digest: str | None) -> None:
    book.set(f"sources of {name}", digest)


def _stated(classroom: Classroom, name: str) -> tuple[str, bool]:
    """The README of the released zip, and whether that has notebooks."""
    try:
        with zipfile.ZipFile(classroom.release_file(name)) as archive:
            paths = archive.namelist()  # one among a chapter's data lies deeper
            has_notebooks = any(x.endswith(".ipynb") and x.count("/") == 2 for x in paths)
            return archive.read(f"{name}/README.md").decode(errors="replace"), has_notebooks
    except (FileNotFoundError, KeyError, zipfile.BadZipFile):
        return "", False


def _shipped(course: Course, assignment: Assignment) -> list[Exercise]:
    """The assignment's exercises, and the helpers that they call, which are worth no points."""
    ids = [item.id for item in with_helpers(course.select(assignment.points))]
    return [
        dataclasses.replace(
            item, points=assignment.points.get(item.id, 0.0), is_bonus=item.id in assignment.bonus
        )
        for item in course.select(ids)
    ]


def _lesson(chapter: Chapter) -> str:
    """The lesson, with its pictures in the hidden folder, so that none comes back as
    a student's.
    """
    prefix = f"../{_COURSE}/{chapter.folder.name}"
    return with_pictures_from(chapter.lesson, chapter.lesson_folder, prefix)


def released_data(assignment: Assignment) -> list[DataFile]:
    chapters = {
        item.chapter for item in load_source_course(assignment.course).select(assignment.points)
    }
    large = {f"{item.folder.name}/{DATA}/{name}" for item in chapters for name in large_files(item)}
    shipped = sorted(shipped_data(chapters).items())
    return [DataFile(name, path.stat().st_size, name in large) for name, path in shipped]


def _readme(assignment: Assignment, shipped: list[Exercise]) -> str:
    exercises = {item.id: item for item in shipped}
    terms = [f"{show_points(assignment)}."]
    if assignment.due:
        terms.append(f"Due {show_time(assignment.due)}.")
    if assignment.due and (percent := assignment.late_percent_per_day):
        terms.append(f"Late work loses {percent:g}% of its score for each day or part of a day.")
    if assignment.teams:
        terms.append("What any member of your team hands in counts for all of you.")
    whose = "team's " if assignment.teams else ""
    terms.append(f"Your {whose}{assignment.attempt} attempt counts.")
    rows = (
        f"| `{x.id}` | {x.worth} | {x.chapter.folder.name} |"
        for x in map(exercises.__getitem__, assignment.points)
    )
    helpers = [f"`{name}`" for name in exercises if name not in assignment.points]
    note = f"\nYour answers may call {listed(helpers)}, worth no points here.\n" if helpers else ""
    return _README.format(
        name=assignment.name, terms=" ".join(terms), table="\n".join(rows), helpers=note
    )
