"""The plugin that a pytest.ini names. It tells a learner's folder from an author's."""

import pytest

from grader.course import load_source_course
from grader.course.loading import find_course
from grader.errors import InputError
from grader.learner.workspace import find_workspace


def pytest_configure(config: pytest.Config) -> None:
    try:
        config.pluginmanager.register(_plugin_for(config))
    except InputError as error:
        raise pytest.UsageError(str(error)) from None


def _plugin_for(config: pytest.Config) -> object:
    for folder in (config.rootpath, config.invocation_params.dir):
        if course := find_course(folder):
            from grader.pytests.checks import AuthorsChecks

            return AuthorsChecks(load_source_course(course))
        if workspace := find_workspace(folder):
            from grader.pytests.exercises import WorkspacePlugin

            return WorkspacePlugin(workspace)
    raise InputError(f"{config.rootpath} holds neither an mlkata.toml nor a course.toml.")
