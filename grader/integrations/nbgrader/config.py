"""Loads the course's nbgrader_config.py, by nbgrader's own rules."""

import logging
from typing import Any

from grader.errors import InputError, explain
from grader.extras import require_extra


def load_settings(assignment: str) -> Any:
    """nbgrader's `Autograde`, set up for the assignment but never started."""
    require_extra("nbgrader", "nbgrader")
    if not assignment.strip(". ") or any(char in assignment for char in "/\\+*?["):
        raise InputError(f"{assignment!r} cannot name an assignment. Call it something like hw1.")
    from nbgrader.apps import AutogradeApp
    from nbgrader.converters import Autograde

    # Left to itself, nbgrader logs an error in the file and goes on with its defaults.
    app = AutogradeApp(raise_config_file_errors=True, log_level=logging.ERROR)
    try:
        app.initialize([])
        app.coursedir.assignment_id = assignment
        return Autograde(coursedir=app.coursedir, parent=app)
    except Exception as error:
        raise InputError(f"nbgrader's settings cannot be loaded: {explain(error)}") from None
