"""Chooses between a course's project and the learner's copy of it."""

from pathlib import Path

from grader.course import Course
from grader.learner.data_copies import has_changed_any
from grader.projects.catalogue import Project
from grader.projects.practice import FOLDER, copies_for, own_script


def own_version(course: Course, project: Project, workspace: Path | None) -> Project:
    """The workspace's copy, once the learner has changed it or a file that it needs."""
    if workspace is None or not (script := workspace / FOLDER / project.path.name).is_file():
        return project
    is_changed = has_changed_any(workspace, copies_for(course, project))
    return own_script(course, script) if is_changed else project
